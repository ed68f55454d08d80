"""Tells what a washer, dishwasher or dryer is doing, from its power so far."""

from enum import StrEnum

import numpy as np

from ..kinds import RunStyle
from ..units import Floats
from .endings import count_heatings, heating, near_heating, spinning
from .low_work import PUMP_W

# A dishwasher rests for fewer minutes than this between two baths.
_REST = 3
# No spin lasts this many minutes, so that is a washer-dryer's heat pump.
_LONGEST_SPIN = 16
# A washer-dryer has washed for at least this many minutes before it dries.
_WASH = 30


class Phase(StrEnum):
    """A part of a run."""

    HEATING = "heating"
    WASHING = "washing"
    SPINNING = "spinning"
    DRYING = "drying"


def phase(style: RunStyle, minutes_w: Floats, power_w: float) -> Phase:
    """Return the phase, given the mean power in each minute until now, and the power now."""
    if style is RunStyle.DRYER or _is_drying(style, minutes_w):
        return Phase.DRYING
    with_now_w = np.append(minutes_w, power_w)
    if heating(with_now_w)[-1] and (style is RunStyle.DISHWASHER or not _has_spun(minutes_w)):
        return Phase.HEATING
    if style is RunStyle.WASHER and spinning(minutes_w)[-1]:
        return Phase.SPINNING
    return Phase.WASHING


def _is_drying(style: RunStyle, minutes_w: Floats) -> bool:
    if style is RunStyle.DISHWASHER:
        return count_heatings(minutes_w) >= 2 and bool(minutes_w[-_REST:].max() < PUMP_W)
    hot = heating(minutes_w)
    starts = np.flatnonzero(hot[1:] & ~hot[:-1])
    if len(starts) and any(_has_spun(minutes_w[:at]) for at in starts):
        return True
    return len(minutes_w) > _WASH + _LONGEST_SPIN and bool(
        np.convolve(spinning(minutes_w)[_WASH:], np.ones(_LONGEST_SPIN)).max() >= _LONGEST_SPIN
    )


def _has_spun(minutes_w: Floats) -> bool:
    """Return whether it has made more spins than a prewash does."""
    if len(minutes_w) < _WASH:
        return False
    spun = spinning(minutes_w) & ~near_heating(minutes_w)
    return int(np.sum(spun[1:] & spun[:-1] & ~np.roll(spun, 1)[:-1])) >= 2
