"""What to ask the user about, the most useful first."""

from dataclasses import dataclass, replace

from .loads import Loads
from .rates import Steady, mean_daily_kwh, steady
from .reports import Run, Verdict
from .runs.rejoin import rejoin
from .runs.rules import LAUNDRY
from .state import State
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

    @property
    def kind(self) -> str:
        """Return its likeliest kind."""
        return self.verdict.candidates[0].kind

    @property
    def is_question(self) -> bool:
        """Return whether accepting it changes an appliance that the user has."""
        return self.replaces is not None or self.moved is not None


def verdicts_to_ask(state: State) -> dict[str, Verdict]:
    """Return the verdict on everything that is ready to be put to the user, by id."""
    owned = state.appliances_by_load()
    verdicts = dict(state.mains.verdicts()) if state.mains else {}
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


def list_suggestions(loads: Loads) -> list[Suggestion]:
    """Describe everything that is ready to be put to the user."""
    state = loads.state
    suggestions = [
        _describe(loads, key, verdict)
        for key, verdict in verdicts_to_ask(state).items()
        if key in state.suggested_at
    ]

    def usefulness(suggestion: Suggestion) -> tuple[bool, bool, float]:
        bonus_kwh = _PROGRAMME_BONUS_KWH * (loads.style(suggestion.kind) in LAUNDRY)
        return suggestion.is_question, suggestion.verdict.sure, suggestion.daily_kwh + bonus_kwh

    return sorted(suggestions, key=usefulness, reverse=True)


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
    )
