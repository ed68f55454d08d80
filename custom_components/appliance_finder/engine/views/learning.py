"""What each sensor makes possible, and what has not been worked out yet."""

from dataclasses import dataclass
from enum import StrEnum

from ..home import Role, Sensor
from ..loads import Loads
from ..mains.network.inputs import KINDS
from ..mains.slow.inputs import KINDS as SLOW_KINDS
from ..rates import Steady, steady
from ..reports import Candidate, Fault
from ..status import faults
from ..suggestions import verdicts_to_ask
from ..typical import Typical, typical_run

# At this interval a kettle's run still has several readings.
_FAST_S = 25.0
# Beyond this, a plug is either slow or simply has nothing new to say.
_MINUTELY_S = 90.0
# The mains holds many faint patterns. These are the ones with the most runs.
_MOST_WATCHED = 5


class Allows(StrEnum):
    """What a sensor is good for, at the rate at which it reports."""

    WAITING = "waiting"
    PLUG_FAST = "plug_fast"
    PLUG_MINUTELY = "plug_minutely"
    PLUG_SELDOM = "plug_seldom"
    MAINS_FAST = "mains_fast"
    MAINS_MINUTELY = "mains_minutely"
    MAINS_SLOW = "mains_slow"
    SUPPLY = "supply"
    MOTORS = "motors"
    EXACT_ENERGY = "exact_energy"


@dataclass(frozen=True, slots=True)
class SensorView:
    """One sensor."""

    name: str
    role: Role
    available: bool
    interval_s: float | None
    allows: Allows
    faults: list[Fault]


@dataclass(frozen=True, slots=True)
class Watched:
    """A plug, or a pattern in the mains, that has not shown enough to be suggested."""

    id: str
    plug: str | None
    run_count: int
    typical: Typical | None
    steady: Steady | None
    candidates: list[Candidate]


@dataclass(frozen=True, slots=True)
class Learning:
    """How the learning stands."""

    sensors: list[SensorView]
    # Those that are not one sensor's alone.
    faults: list[Fault]
    watched: list[Watched]
    # Whether the user has said that the home has each kind that the mains is searched for.
    has: dict[str, bool | None]
    # The suggestions of whose next start the user wants to be told.
    awaited: list[str]


def describe_learning(loads: Loads) -> Learning:
    """Describe the sensors, and what is still unsure."""
    found, names = faults(loads), {sensor.id: sensor.name for sensor in loads.home.sensors}
    sensors = [
        SensorView(
            # A companion is known by the power sensor that it belongs to.
            name=it.name if it.role is Role.PLUG else names.get(it.parent or "", it.name),
            role=it.role,
            available=loads.state.sources[it.id].value is not None,
            interval_s=loads.state.sources[it.id].interval_s,
            allows=_allows(loads, it, (Fault.SLOW_METER, None) in found),
            faults=[fault for fault, sensor in found if sensor == it.id],
        )
        for it in sorted(loads.home.sensors, key=lambda it: (it.role is Role.PLUG, it.name))
        if it.role is not Role.TEMPERATURE
    ]
    general = sorted(fault for fault, sensor in found if sensor is None)
    has = {kind: loads.state.has.get(kind) for kind in (*KINDS, *SLOW_KINDS)}
    return Learning(sensors, general, _watched(loads), has, list(loads.state.awaited))


def _allows(loads: Loads, sensor: Sensor, meter_is_slow: bool) -> Allows:
    interval_s = loads.state.sources[sensor.id].interval_s
    if interval_s is None:
        return Allows.WAITING
    match sensor.role:
        case Role.PLUG if interval_s <= _FAST_S:
            return Allows.PLUG_FAST
        case Role.PLUG:
            return Allows.PLUG_MINUTELY if interval_s <= _MINUTELY_S else Allows.PLUG_SELDOM
        case Role.MAINS if meter_is_slow:
            return Allows.MAINS_SLOW
        case Role.MAINS:
            return Allows.MAINS_FAST if interval_s <= _FAST_S else Allows.MAINS_MINUTELY
        case Role.EXPORT | Role.SOLAR | Role.BATTERY:
            return Allows.SUPPLY
        case Role.COUNTER:
            return Allows.EXACT_ENERGY
    return Allows.MOTORS


def _watched(loads: Loads) -> list[Watched]:
    state = loads.state
    asked = verdicts_to_ask(loads).keys() & state.suggested_at.keys()

    def watch(load: str, plug: Sensor | None) -> Watched | None:
        verdict = loads.verdict(load)
        if verdict is None or load in asked or state.owner(load):
            return None
        runs = loads.runs([load])
        on = steady(state, plug.id) if plug else None
        typical = typical_run(runs, loads.switched_w(load))
        candidates = list(verdict.candidates) if runs else []
        return Watched(load, plug.name if plug else None, len(runs), typical, on, candidates)

    on_plugs = [watch(state.plugs[it.id].load, it) for it in loads.home.with_role(Role.PLUG)]
    in_mains = [watch(load, None) for load in (state.mains.verdicts() if state.mains else ())]
    seen = sorted((it for it in in_mains if it and it.run_count), key=lambda it: -it.run_count)
    return [*filter(None, on_plugs), *seen[:_MOST_WATCHED]]
