"""Finds the heating and the spins in a run, and says with hindsight whether a wash was whole."""

from enum import Enum, auto

import numpy as np
from numpy.typing import NDArray

from ..units import MINUTE_S, Floats

# Longer than a soak.
SOAK_S = 16 * MINUTE_S
# A heater draws more than this, even on 120 V, and about twice what any motor beside it does.
_HEATING_W = 700.0
_HEATING_SHARE = 0.5
# Hardly any programme is over in fewer minutes than this.
_QUICK_WASH = 25
# A cold rinse before a wash takes up to this many minutes, and the dishes then soak this long.
_PRE_RINSE = 30
DISH_SOAK_S = 60 * MINUTE_S
# A soak comes before this minute.
_LATE_IN_WASH = 70
# Loosening the load, and unlocking the door, take up to this many minutes after a spin.
_AFTER_SPIN = 9
# The slowest spin draws this much, and this many times what tumbling does.
_SPIN_W = 90.0
_SPIN_OVER_TUMBLE = 1.5
# A wool wash hardly tumbles, and its spin may draw as little as this.
_GENTLE_SPIN_W = 50.0
_SPIN_OVER_ROCKING = 4
# Ruling out a soak takes a spin that is this much clearer.
_CLEARLY = 1.25
# A top loader's agitator draws more than this, as much as its spin.
_AGITATOR_W = 280.0


class Stage(Enum):
    """What a silence most likely is."""

    ENDING = auto()
    UNCLEAR = auto()
    MIDWAY = auto()


def minutes_since_heating(minutes_w: Floats) -> int:
    """Return how long ago the heater was last on, or the whole length if it never was."""
    heated = np.flatnonzero(heating(minutes_w))
    return len(minutes_w) - (int(heated[-1]) + 1 if len(heated) else 0)


def count_heatings(minutes_w: Floats) -> int:
    """Return how many times the heater has come on."""
    heated = heating(minutes_w)
    return int(heated[0]) + int(np.sum(heated[1:] & ~heated[:-1]))


def is_pre_rinse(minutes_w: Floats) -> bool:
    """Return whether a dishwasher has only rinsed cold, which a soak and a wash may follow."""
    return len(minutes_w) <= _PRE_RINSE and not count_heatings(minutes_w)


def heating(minutes_w: Floats) -> NDArray[np.bool_]:
    """Return the minutes in which the heater was on."""
    return minutes_w > max(_HEATING_W, _HEATING_SHARE * float(minutes_w.max()))


def near_heating(minutes_w: Floats) -> NDArray[np.bool_]:
    """Return those minutes and the ones next to them, which may hold some of it."""
    return np.convolve(heating(minutes_w), np.ones(3))[1:-1] > 0


def spinning(minutes_w: Floats) -> NDArray[np.bool_]:
    """Return the minutes in which a washer's motor drew far more than it does to wash."""
    heated = near_heating(minutes_w)
    tumble_w = np.percentile(minutes_w if heated.all() else minutes_w[~heated], 60)
    return ~heated & (minutes_w > max(_SPIN_W, _SPIN_OVER_TUMBLE * float(tumble_w)))


def wash_stage(minutes_w: Floats) -> Stage:
    """Judge a washer's silence by the mean power in each minute before it."""
    if len(minutes_w) < 10:
        return Stage.MIDWAY
    heated = near_heating(minutes_w)
    motor_w = np.where(heated, 0, minutes_w)
    if heated.mean() > 0.6:
        # Only a washer-dryer heats for most of a programme.
        return Stage.UNCLEAR if len(minutes_w) >= 30 else Stage.MIDWAY
    if minutes_since_heating(minutes_w) < 8:
        return Stage.UNCLEAR if len(minutes_w) >= _LATE_IN_WASH else Stage.MIDWAY
    # Wetting the load, before the heater first comes on, is gentler than washing it.
    washing = int(heated.argmax())
    tumble_w = float(np.percentile(minutes_w[washing:][~heated[washing:]], 40))
    sustained_w = (motor_w[1:] + motor_w[:-1]) / 2
    latest_w, fastest_w = sustained_w[-_AFTER_SPIN:].max(), sustained_w.max()
    spin_w = max(_SPIN_W, _SPIN_OVER_TUMBLE * tumble_w)
    last_spin_w = min(spin_w, max(_GENTLE_SPIN_W, _SPIN_OVER_ROCKING * tumble_w))
    if len(minutes_w) >= _QUICK_WASH and latest_w >= max(last_spin_w, 0.9 * fastest_w):
        return Stage.ENDING
    # Rinses, with their spins, come after any soak.
    has_spun = fastest_w >= _CLEARLY * spin_w or (tumble_w > _AGITATOR_W and not heated.any())
    if len(minutes_w) >= (20 if has_spun else _LATE_IN_WASH):
        return Stage.UNCLEAR
    return Stage.MIDWAY


def has_cooled(minutes_w: Floats) -> bool:
    """Return whether a dryer has stopped heating."""
    return len(minutes_w) >= 15 and bool(minutes_w[-2:].max() < 0.45 * minutes_w.max())
