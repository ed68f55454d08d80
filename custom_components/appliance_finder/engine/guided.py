"""Teaching by switching: finds the step that the user has just made, or says why there is none."""

from collections.abc import Sequence
from enum import StrEnum

from .home import Role
from .loads import Loads
from .mains.steps import Switching
from .reports import Fault

ROUNDS = 3
# One appliance's steps differ by less than this: a motor draws more as it starts.
_SAME_SHARE = 0.25
# Of two steps at the first try, the user's is taken to be the one this much larger.
_CLEARLY_LARGER = 2.0
_SHORTEST_WAIT_S = 20.0


class Unseen(StrEnum):
    """Why no step was found."""

    METER_UNAVAILABLE = "meter_unavailable"
    METER_SLOW = "meter_slow"
    ON_A_PLUG = "on_a_plug"
    NO_STEP = "no_step"
    SEVERAL_STEPS = "several_steps"
    OTHER_SIZE = "other_size"


def patience_s(loads: Loads) -> float:
    """Return how long the meter may take to show a step and hold it."""
    sources = (loads.state.sources[sensor.id] for sensor in loads.home.with_role(Role.MAINS))
    interval_s = max((source.interval_s or 0 for source in sources), default=0)
    return _SHORTEST_WAIT_S + 3 * min(interval_s, 60)


def find_switching(loads: Loads, since: float, earlier: Sequence[Switching]) -> Switching | Unseen:
    """Return the next step in a series that alternates on and off."""
    state, mains = loads.state, loads.state.mains
    if mains is None or not mains.available:
        return Unseen.METER_UNAVAILABLE
    sign = -1 if len(earlier) % 2 else 1
    after = earlier[-1].time if earlier else 0
    steps = [it for it in mains.switchings(since) if it.delta_w * sign > 0 and it.time > after]
    if not steps:
        runs = (plug.tracker.current(state.now) for plug in state.plugs.values())
        if any(run and run.start >= since for run in runs):
            return Unseen.ON_A_PLUG
        return Unseen.METER_SLOW if Fault.SLOW_METER in mains.faults() else Unseen.NO_STEP
    if earlier:
        size_w = earlier[0].delta_w
        nearest = min(steps, key=lambda it: abs(abs(it.delta_w) - size_w))
        same = abs(abs(nearest.delta_w) - size_w) <= _SAME_SHARE * size_w
        return nearest if same else Unseen.OTHER_SIZE
    *others, largest = sorted(steps, key=lambda it: it.delta_w)
    clear = all(largest.delta_w >= _CLEARLY_LARGER * other.delta_w for other in others)
    return largest if clear else Unseen.SEVERAL_STEPS
