"""Finds work that draws no more than a display might: a slow pump, or the end of a charge.

Watts alone cannot tell those from idling, so the line is drawn by what this run has done.
"""

import math

import numpy as np

from ..units import HOUR_S, MINUTE_S, Floats
from .endings import heating, near_heating
from .open_run import OpenRun

# The slowest pump draws more than this.
PUMP_W = 13.0
# A last pump-out draws more than a door or a display does, and this much more than the silence.
_DRAIN_W = 17.0
_DRAIN_STEP_W = 6.0
# Draining takes less than this.
DRAIN_S = 3 * MINUTE_S
# No programme circulates water for this long without heating it.
CIRCULATE_S = 3 * HOUR_S
# A pump's power wanders down to this share of its usual level.
_PUMP_SHARE = 0.7
# A charge tapers if it falls by this share in each such time, and never by this share in a minute.
_TAPER_MINUTES = 5
_TAPER_FALL = 0.02
_SWITCH_FALL = 0.4


def drain_line_w(open_run: OpenRun, now: float) -> float:
    """Return the power above which a dishwasher has begun to pump, after its last minute."""
    return max(float(open_run.last_minutes_w(1, now)[0]) + _DRAIN_STEP_W, _DRAIN_W)


def circulation_line_w(open_run: OpenRun, now: float) -> float:
    """Return a power just under what a dishwasher's pump drew before it last heated."""
    minutes_w = open_run.last_minutes_w(math.ceil((now - open_run.start) / MINUTE_S) or 1, now)
    heated = np.flatnonzero(heating(minutes_w))
    if not len(heated) or (len(minutes_w) - heated[-1]) * MINUTE_S > CIRCULATE_S:
        return math.inf
    before_w = minutes_w[: heated[-1]][~near_heating(minutes_w)[: heated[-1]]]
    pumping_w = np.sort(before_w[before_w > PUMP_W])
    if len(pumping_w) * MINUTE_S <= DRAIN_S:
        return math.inf
    return _PUMP_SHARE * float(pumping_w[len(pumping_w) * 3 // 4])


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
