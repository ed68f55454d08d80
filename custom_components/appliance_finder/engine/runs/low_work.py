"""Finds work that draws no more than a display might: a slow pump, or the end of a charge.

Watts alone cannot tell those from idling, so the line is drawn by what this run has done.
"""

import math

import numpy as np

from ..units import MINUTE_S, Floats
from .open_run import OpenRun

# The slowest pump draws more than this.
PUMP_W = 13.0
# A display, a drum light or a slow pump draws less than this.
HUM_W = 33.0
# A last pump-out draws more than a door or a display does, and this much more than the silence.
DRAIN_W = 17.0
_STEP_W = 6.0
# Draining takes less than this.
DRAIN_S = 3 * MINUTE_S
# A charge tapers if it falls by this share in each such time, and never by this share in a minute.
_TAPER_MINUTES = 5
_TAPER_FALL = 0.02
_SWITCH_FALL = 0.4


def hum_w(open_run: OpenRun, now: float, *, is_flat: bool) -> float | None:
    """Return what it draws, if it has long drawn no more than a display or a slow pump does.

    With `is_flat` it must also be even, because a plug that sends means shows a slow drum so low.
    """
    if now - open_run.busy_since < DRAIN_S:
        return None
    minutes_w = open_run.last_minutes_w(round(DRAIN_S / MINUTE_S), now)
    is_uneven = is_flat and np.ptp(minutes_w) > _STEP_W / 2
    return None if is_uneven or minutes_w.max() >= HUM_W else float(minutes_w.max())


def line_over_w(level_w: float, least_w: float) -> float:
    """Return the power above which it is at work again, after humming or resting at a level."""
    return max(min(level_w, HUM_W) + _STEP_W, least_w)


def taper_line_w(open_run: OpenRun, now: float, *, was_tapering: bool) -> float:
    """Return a power under the present one, for as long as that is falling smoothly."""
    if now - open_run.start < 3 * _TAPER_MINUTES * MINUTE_S:
        return math.inf
    minutes_w: Floats = open_run.last_minutes_w(3 * _TAPER_MINUTES, now)
    first_w, second_w, third_w = minutes_w.reshape(3, -1).mean(axis=1)
    kept = 1 - _TAPER_FALL
    # One small step down is not a taper, but a plug shows the tail of a taper in steps.
    falls = (
        third_w < kept * first_w if was_tapering else third_w < kept * second_w < kept**2 * first_w
    )
    before_w, after_w = minutes_w[:-1], minutes_w[1:]
    is_smooth = np.all((after_w > (1 - _SWITCH_FALL) * before_w) & (after_w < 1.1 * before_w + 1))
    return (1 - _SWITCH_FALL) * float(minutes_w[-1]) if falls and is_smooth else math.inf
