"""Whether a programme that has fallen silent looks finished, going only by what it has done.

A washer ends with a spin, a dishwasher with a hot rinse, and a dryer with a cool-down.
"""

from enum import Enum, auto

import numpy as np
from numpy.typing import NDArray

from ..kinds import RunStyle
from ..units import MINUTE_S, Floats

# Longer than a soak.
SOAK_S = 16 * MINUTE_S
# A heater draws more than this, even on 120 V, and about twice what any motor beside it does.
_HEATING_W = 700.0
_HEATING_SHARE = 0.5
# Hardly any programme is over in fewer minutes than this.
_QUICK_WASH = 25
# A soak comes before this minute.
_LATE_IN_WASH = 70
# Loosening the load, and unlocking the door, take up to this many minutes after a spin.
_AFTER_SPIN = 9
# The slowest spin draws this much, and this many times what tumbling does.
_SPIN_W = 90.0
_SPIN_OVER_TUMBLE = 1.5
# Ruling out a soak takes a spin that is this much clearer.
_CLEARLY = 1.25
# A top loader's agitator draws more than this, as much as its spin.
_AGITATOR_W = 280.0


class Stage(Enum):
    """What a silence most likely is."""

    ENDING = auto()
    UNCLEAR = auto()
    MIDWAY = auto()


def stage(style: RunStyle, minutes_w: Floats) -> Stage:
    """Judge a silence by the mean power in each minute before it."""
    if style is RunStyle.WASHER:
        return _washer_stage(minutes_w)
    if style is RunStyle.DISHWASHER:
        return _dishwasher_stage(minutes_w)
    cooled = len(minutes_w) >= 15 and minutes_w[-2:].max() < 0.45 * minutes_w.max()
    return Stage.ENDING if cooled else Stage.UNCLEAR


def minutes_since_heating(minutes_w: Floats) -> int:
    """Return how long ago the heater was last on, or the whole length if it never was."""
    heating = np.flatnonzero(_heating(minutes_w))
    return len(minutes_w) - (int(heating[-1]) + 1 if len(heating) else 0)


def _heating(minutes_w: Floats) -> NDArray[np.bool_]:
    return minutes_w > max(_HEATING_W, _HEATING_SHARE * float(minutes_w.max()))


def _washer_stage(minutes_w: Floats) -> Stage:
    if len(minutes_w) < 10:
        return Stage.MIDWAY
    # The minutes next to heating may hold some of it.
    near_heating = np.convolve(_heating(minutes_w), np.ones(3), "same") > 0
    motor_w = np.where(near_heating, 0, minutes_w)
    if near_heating.mean() > 0.6:
        # Only a washer-dryer heats for most of a programme.
        return Stage.UNCLEAR if len(minutes_w) >= 30 else Stage.MIDWAY
    if minutes_since_heating(minutes_w) < 8:
        return Stage.UNCLEAR if len(minutes_w) >= _LATE_IN_WASH else Stage.MIDWAY
    # Wetting the load, before the heater first comes on, is gentler than washing it.
    washing = int(near_heating.argmax())
    tumble_w = float(np.percentile(minutes_w[washing:][~near_heating[washing:]], 40))
    sustained_w = (motor_w[1:] + motor_w[:-1]) / 2
    latest_w, fastest_w = sustained_w[-_AFTER_SPIN:].max(), sustained_w.max()
    spin_w = max(_SPIN_W, _SPIN_OVER_TUMBLE * tumble_w)
    if len(minutes_w) >= _QUICK_WASH and latest_w >= max(spin_w, 0.9 * fastest_w):
        return Stage.ENDING
    # Rinses, with their spins, come after any soak.
    has_spun = fastest_w >= _CLEARLY * spin_w or (tumble_w > _AGITATOR_W and not near_heating.any())
    if len(minutes_w) >= (20 if has_spun else _LATE_IN_WASH):
        return Stage.UNCLEAR
    return Stage.MIDWAY


def _dishwasher_stage(minutes_w: Floats) -> Stage:
    heating = _heating(minutes_w)
    heats = int(heating[0]) + int(np.sum(heating[1:] & ~heating[:-1]))
    since_heating = minutes_since_heating(minutes_w)
    if heats >= 2 and len(minutes_w) >= _QUICK_WASH:
        return Stage.ENDING if since_heating <= 4 else Stage.UNCLEAR
    return Stage.UNCLEAR if len(minutes_w) >= 50 else Stage.MIDWAY
