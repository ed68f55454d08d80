"""How long to wait when a programme falls silent, going only by what it has just done.

A washer ends with a spin, a dishwasher with a hot rinse, and a dryer with a cool-down. A silence
that follows one of those is short evidence enough. Any other is more likely a pause.
"""

import numpy as np

from ..kinds import RunStyle
from ..units import MINUTE_S, Floats

# Heaters draw more than this, even on 120 V. Motors and pumps draw less.
HEATING_W = 850.0
# After the usual ending.
_PROMPT_S = 110.0
# Longer than a fill, and shorter than it takes to swap loads.
_CAREFUL_S = 4.5 * MINUTE_S
# Longer than the pauses between a dishwasher's phases.
_PATIENT_S = 8.5 * MINUTE_S
# Longer than a soak.
_SOAK_S = 16 * MINUTE_S
# An eco programme can circulate water for this long on very little power.
_ECO_PHASE_S = 60 * MINUTE_S


def usual_wait_s(style: RunStyle, minutes_w: Floats, humming: bool) -> float:
    """Return the silence that ends a run, given its power minute by minute.

    A humming appliance is drawing too little for work, but more than a display does.
    """
    if style is RunStyle.WASHER:
        return _washer_wait_s(minutes_w, humming)
    if style is RunStyle.DISHWASHER:
        return _dishwasher_wait_s(minutes_w, humming)
    return _dryer_wait_s(minutes_w)


def minutes_since_heating(minutes_w: Floats) -> int:
    """Return how long ago the heater was last on, or the whole length if it never was."""
    heating = np.flatnonzero(minutes_w > HEATING_W)
    return len(minutes_w) - (int(heating[-1]) + 1 if len(heating) else 0)


def _washer_wait_s(minutes_w: Floats, humming: bool) -> float:
    since_heating = minutes_since_heating(minutes_w)
    rinsing_w = minutes_w[len(minutes_w) - since_heating :]
    if since_heating < 12:
        return _SOAK_S if len(minutes_w) < 30 or since_heating < 8 else _PATIENT_S
    # The minute after heating may hold some of it.
    rinsing_w = rinsing_w[1:]
    pairs_w = (rinsing_w[1:] + rinsing_w[:-1]) / 2
    spin_w = pairs_w[-9:].max()
    if spin_w < max(90, 1.5 * float(np.median(rinsing_w))):
        return _SOAK_S
    if len(minutes_w) < 25 or spin_w < 0.9 * pairs_w.max():
        return _PATIENT_S
    return _CAREFUL_S if humming else _PROMPT_S


def _dishwasher_wait_s(minutes_w: Floats, humming: bool) -> float:
    heating = minutes_w > HEATING_W
    heats = int(heating[0]) + int(np.sum(heating[1:] & ~heating[:-1]))
    hot_rinse = heats >= 2 and len(minutes_w) >= 25 and minutes_since_heating(minutes_w) <= 20
    if hot_rinse:
        return _CAREFUL_S if minutes_since_heating(minutes_w) <= 4 else _PATIENT_S
    if humming:
        return _ECO_PHASE_S
    return _PATIENT_S if heats and len(minutes_w) >= 50 else _SOAK_S


def _dryer_wait_s(minutes_w: Floats) -> float:
    cooled = len(minutes_w) >= 15 and minutes_w[-2:].max() < 0.4 * minutes_w.max()
    return _PROMPT_S if cooled else _CAREFUL_S
