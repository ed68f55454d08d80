"""Why a load is taken for a kind, and what it is used with. The frontend has the words."""

from dataclasses import dataclass
from enum import StrEnum

from ..loads import Loads
from ..plugs.context import Context, log_odds
from ..reports import UNKNOWN
from ..states.load import LIGHTS
from .usage import Usage


class Why(StrEnum):
    """A piece of evidence."""

    PLUG_POWER = "plug_power"
    PLUG_NAME = "plug_name"
    USUAL_ROOM = "usual_room"
    RUNS_AFTER = "runs_after"
    RUNS_WITH = "runs_with"
    MAINS_SHAPE = "mains_shape"
    MAINS_STEPS = "mains_steps"
    STATE = "state"
    USUAL_BLOCK = "usual_block"


@dataclass(frozen=True, slots=True)
class Reason:
    """A piece of evidence, with the plug or area that it names."""

    why: Why
    name: str = ""


@dataclass(frozen=True, slots=True)
class Neighbour:
    """Another plug, and the confirmed appliance on it."""

    plug: str
    appliance: str | None


@dataclass(frozen=True, slots=True)
class Company:
    """Where an appliance on a plug is used, and with what."""

    rooms: list[str]
    runs_with: list[Neighbour]
    runs_after: list[Neighbour]


def company(loads: Loads, plug: str | None) -> Company:
    """Return a plug's habits. The mains shows none."""
    if plug is None:
        return Company([], [], [])
    state, habits = loads.state, loads.state.recogniser.habits(plug)
    names = {sensor.id: sensor.name for sensor in loads.home.sensors}

    def neighbours(plugs: tuple[str, ...]) -> list[Neighbour]:
        present = (it for it in plugs if it in names)
        return [Neighbour(names[it], state.owner(state.plugs[it].load)) for it in present]

    return Company(list(habits.rooms), neighbours(habits.runs_with), neighbours(habits.runs_after))


def plug_reasons(loads: Loads, plug: str, kind: str) -> list[Reason]:
    """Return what speaks for a kind on a plug."""
    table, habits = loads.models.table, loads.state.recogniser.habits(plug)
    sensors = {sensor.id: sensor for sensor in loads.home.sensors}

    def favoured_by(context: Context) -> bool:
        return bool(log_odds(context, [kind], table)[0] > 0)

    def kind_on(other: str) -> frozenset[str]:
        state = loads.state
        if owner := state.owner(state.plugs[other].load):
            return frozenset({state.appliances[owner].kind})
        return frozenset({state.recogniser.verdict(other).candidates[0].kind})

    reasons = [Reason(Why.PLUG_POWER)]
    if sensor := sensors.get(plug):
        if habits.named_for == kind:
            reasons.append(Reason(Why.PLUG_NAME, sensor.name))
        if favoured_by(Context(areas=frozenset({sensor.area}))):
            reasons.append(Reason(Why.USUAL_ROOM, sensor.area))
    for other in sensors.values():
        if other.id in habits.runs_after and favoured_by(Context(runs_after=kind_on(other.id))):
            reasons.append(Reason(Why.RUNS_AFTER, other.name))
        if other.id in habits.runs_with and favoured_by(Context(runs_with=kind_on(other.id))):
            reasons.append(Reason(Why.RUNS_WITH, other.name))
    return reasons


def mains_reasons(loads: Loads, load: str, kind: str, usage: Usage) -> list[Reason]:
    """Return how a load was found in the mains, and what speaks for its kind."""
    kinds = loads.models.table.kinds
    if load == LIGHTS or load in loads.state.state_loads:
        return [Reason(Why.STATE)]
    if load.removeprefix("mains:") in kinds:
        return [Reason(Why.MAINS_SHAPE)]
    row, typical = kinds.get(kind, kinds[UNKNOWN]), usage.typical
    fits = (
        typical
        and row.block_w
        and row.block_s
        and row.block_w[0] <= typical.power_w <= row.block_w[1]
        and row.block_s[0] <= typical.duration_s <= row.block_s[1]
    )
    return [Reason(Why.MAINS_STEPS), *([Reason(Why.USUAL_BLOCK)] if fits else [])]
