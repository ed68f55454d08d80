"""What to ask the user about, the most useful first."""

from dataclasses import dataclass, replace

from .events import Event, Suggested
from .home import StateEntity
from .loads import Loads
from .mains.catalogue import kind_load
from .rates import Steady, mean_daily_kwh, steady
from .reports import Run, Verdict
from .runs.rejoin import rejoin
from .runs.rules import LAUNDRY
from .states.load import LIGHTS, WHOLE_HOME
from .typical import Typical, typical_run, varying_w

# People want to know when these finish, so they rank as if they used this much more in a day.
_PROGRAMME_BONUS_KWH = 1.0


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A load that the user has not confirmed, and what has been seen of it."""

    id: str
    verdict: Verdict
    suggested_at: float
    # None for a load in the mains.
    plug: str | None
    # When a plug seems to feed something else: the appliance that it fed, and the known
    # appliance that seems to have moved there.
    replaces: str | None
    moved: str | None
    runs: tuple[Run, ...]
    daily_kwh: float
    # How it usually runs or, for a plug that never switches off, how it has been on.
    typical: Typical | None
    steady: Steady | None
    # For a load in the mains: its range, if it has no one power, and its phase, counted from one.
    varying_w: tuple[float, float] | None = None
    phase: int | None = None
    # For a load that follows a state: its entity, and its mean power while that is on.
    entity: StateEntity | None = None
    usual_w: float | None = None
    # For the one suggestion that stands for all the lights: each of them, the first found first.
    lights: tuple[Suggestion, ...] = ()

    @property
    def kind(self) -> str:
        """Return its likeliest kind."""
        return self.verdict.candidates[0].kind

    @property
    def sensor(self) -> str | None:
        """Return the plug or the entity that shows it."""
        return self.entity.id if self.entity else self.plug

    @property
    def is_question(self) -> bool:
        """Return whether accepting it changes an appliance that the user has."""
        return self.replaces is not None or self.moved is not None


def verdicts_to_ask(loads: Loads) -> dict[str, Verdict]:
    """Return the verdict on everything that is ready to be put to the user, by id."""
    state = loads.state
    owned = state.appliances_by_load()
    verdicts = dict(state.mains.verdicts()) if state.mains else {}
    verdicts |= {it: verdict for it in _unplugged(loads) if (verdict := loads.verdict(it))}
    if any(it.modulation for it in state.state_loads.values()):
        # All that the network can find of one is what its thermostat's load has left.
        verdicts.pop(kind_load("heat_pump"), None)
    questions = {}
    for sensor, plug in state.plugs.items():
        if sensor in state.absent:
            continue
        if plug.question and (change := state.recogniser.change(sensor)):
            if change.verdict.ready or change.load:
                questions[plug.question] = change.verdict
        else:
            verdicts[plug.load] = state.recogniser.verdict(sensor)
    ready = {load: it for load, it in verdicts.items() if it.ready and load not in owned}
    return ready | questions


def _unplugged(loads: Loads) -> list[str]:
    """Return the loads that follow a state, except those for which a plug has its own card."""
    return [id_ for id_, it in loads.state.state_loads.items() if not it.is_on_plug]


def raise_suggestions(loads: Loads, out: list[Event]) -> None:
    """Put to the user whatever has become ready."""
    state = loads.state
    for key in verdicts_to_ask(loads):
        if key not in state.suggested_at:
            state.suggested_at[key] = state.now
            out.append(Suggested(key, state.now))


def list_suggestions(loads: Loads) -> list[Suggestion]:
    """Describe everything that is ready to be put to the user."""
    state = loads.state
    suggestions = [
        _describe(loads, key, verdict)
        for key, verdict in verdicts_to_ask(loads).items()
        if key in state.suggested_at
    ]
    if lights := [it for it in suggestions if _is_light(it.entity)]:
        suggestions = [*(it for it in suggestions if not _is_light(it.entity)), _together(lights)]

    def usefulness(suggestion: Suggestion) -> tuple[bool, bool, float]:
        bonus_kwh = _PROGRAMME_BONUS_KWH * (loads.style(suggestion.kind) in LAUNDRY)
        return suggestion.is_question, suggestion.verdict.sure, suggestion.daily_kwh + bonus_kwh

    return sorted(suggestions, key=usefulness, reverse=True)


def waiting_lights(loads: Loads, area_id: str = WHOLE_HOME) -> list[str]:
    """Return the lights that have not been added, in an area or in the whole home."""
    entities = {it: loads.entity(it) for it in _unplugged(loads) if not loads.state.owner(it)}
    return [
        load
        for load, it in entities.items()
        if it and _is_light(it) and area_id in (WHOLE_HOME, it.area_id)
    ]


def _is_light(entity: StateEntity | None) -> bool:
    return entity is not None and entity.domain == "light"


def _together(lights: list[Suggestion]) -> Suggestion:
    runs = sorted((run for it in lights for run in it.runs), key=lambda run: run.start)
    return replace(
        lights[0],
        id=LIGHTS,
        runs=tuple(runs),
        daily_kwh=sum(it.daily_kwh for it in lights),
        typical=typical_run(runs),
        entity=None,
        usual_w=sum(it.usual_w or 0.0 for it in lights),
        lights=tuple(lights),
    )


def describe_load(loads: Loads, load: str) -> Suggestion | None:
    """Describe a load as it would be suggested, unless nothing is watching it."""
    verdict = loads.verdict(load)
    found = _describe(loads, load, verdict) if verdict else None
    return found and replace(found, replaces=None, moved=None)


def _describe(loads: Loads, key: str, verdict: Verdict) -> Suggestion:
    state = loads.state
    load, since, replaces, moved = key, state.began or 0.0, None, None
    sensor = state.plug_of(key) or state.plug_asking(key)
    if sensor and (change := state.recogniser.change(sensor)) and state.plugs[sensor].question:
        load, since = state.plugs[sensor].load, change.since
        replaces = state.owner(load)
        moved = state.owner(change.load) if change.load else None
    runs = [run for run in state.runs.get(load, ()) if run.end > since]
    on = steady(state, sensor) if sensor else None
    runs = [] if on else rejoin(runs, loads.style(verdict.candidates[0].kind))
    return Suggestion(
        id=key,
        verdict=verdict,
        suggested_at=state.suggested_at.get(key, state.now),
        plug=sensor,
        replaces=replaces,
        moved=moved,
        runs=tuple(runs),
        daily_kwh=mean_daily_kwh(state, load, since),
        typical=typical_run(runs, loads.switched_w(load)),
        steady=on,
        varying_w=None if sensor or loads.switched_w(load) else varying_w(runs),
        phase=loads.phase(load),
        entity=loads.entity(load),
        usual_w=(own.modulation or own).usual_w if (own := state.state_loads.get(load)) else None,
    )
