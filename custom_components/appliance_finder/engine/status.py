"""What the entities show."""

from dataclasses import dataclass

import numpy as np

from .facts import Appliance
from .grouping import finished_runs
from .home import CHOSEN_ROLES, Role
from .ledger import PLUGS
from .loads import Loads
from .reports import ALWAYS_ON, HOUSE, OTHER, Fault, Run
from .runs.phases import Phase
from .runs.remaining import look_ahead
from .runs.rules import LAUNDRY
from .typical import typical_run
from .units import Floats


@dataclass(frozen=True, slots=True)
class LiveStatus:
    """What changes with every reading. The power is None while nothing measures it."""

    power_w: float | None = None
    running: bool = False


@dataclass(frozen=True, slots=True)
class ProgrammeStatus:
    """One of an appliance's programmes."""

    # A number from 1 up, which stays the same for as long as the programme is known.
    id: str
    name: str | None
    run_count: int
    # The medians of its latest runs. None for a named programme whose runs were all rejected.
    duration_s: float | None
    energy_kwh: float | None


@dataclass(frozen=True, slots=True)
class ApplianceStatus:
    """What changes slowly about an appliance."""

    kind: str
    loads: tuple[str, ...]
    # The plug that measures it; None when it is followed in the mains.
    plug: str | None
    # The plugs that it is on, which after a merge can be several, and all that it has been on.
    plugs_now: tuple[str, ...]
    plugs: tuple[str, ...]
    last_plug: str | None
    # The entities whose states it follows.
    entities: tuple[str, ...]
    confirmed_at: float
    count_began: float | None
    # Its statistics from this hour on must be given to RaiseHours before any is written.
    unchecked_since: float | None
    last_run: Run | None
    # All its finished runs. It falls if one is rejected, or two turn out to be one.
    run_count: int
    # The rest is for a washer, dishwasher or dryer. First comes its run in progress, each part None
    # while it cannot be told. The progress is from 0 to 1.
    remaining_s: float | None
    finishes_at: float | None
    progress: float | None
    # The programme is an id among the programmes.
    programme: str | None
    phase: Phase | None
    programmes: tuple[ProgrammeStatus, ...]
    # Since when it has waited to be emptied.
    waiting_since: float | None


def appliance_status(loads: Loads, key: str) -> ApplianceStatus:
    """Describe a confirmed appliance."""
    appliance = loads.state.appliances[key]
    runs, finished = loads.runs(appliance.loads), finished_runs(loads, appliance)
    current, style = loads.appliance_current(appliance), loads.style(appliance.kind)
    programme = left_s = finishes_at = progress = None
    is_laundry = style in LAUNDRY
    if current and is_laundry:
        programme, left_s = look_ahead(style, current, _telling_runs(appliance, finished))
    if current and left_s is not None:
        finishes_at = current.end + left_s
        progress = current.duration_s / max(current.duration_s + left_s, 1)
    stays = (stay for load in appliance.loads for stay in loads.state.stays.get(load, ()))
    followed = loads.state.state_loads
    return ApplianceStatus(
        kind=appliance.kind,
        loads=tuple(appliance.loads),
        plug=next((found[0] for load in appliance.loads if (found := loads.plug(load))), None),
        plugs_now=tuple(filter(None, map(loads.state.plug_of, appliance.loads))),
        plugs=tuple(dict.fromkeys(plug for _, plug in stays)),
        last_plug=appliance.plug,
        entities=tuple(own.followed for it in appliance.loads if (own := followed.get(it))),
        confirmed_at=appliance.confirmed_at,
        count_began=appliance.count_began,
        unchecked_since=appliance.unchecked_since,
        last_run=last_run(appliance, runs),
        run_count=appliance.older_runs + len(finished),
        remaining_s=left_s,
        finishes_at=finishes_at,
        progress=progress,
        programme=programme,
        phase=_phase(loads, appliance) if current else None,
        programmes=_programmes(appliance, finished) if is_laundry else (),
        waiting_since=appliance.waiting_since if is_laundry and not current else None,
    )


def last_run(appliance: Appliance, runs: list[Run]) -> Run | None:
    """Return the later of the last run that was announced and the last that has settled."""
    return max(filter(None, [appliance.last_run, *runs[-1:]]), key=_end, default=None)


def _telling_runs(appliance: Appliance, runs: list[Run]) -> list[Run]:
    """Return the latest runs of each programme, and those that have a curve but no programme."""
    grouped = [run for it in appliance.programmes.known for run in it.latest(runs)]
    return grouped + [run for run in runs if run.curve_w and not run.programme]


def _phase(loads: Loads, appliance: Appliance) -> Phase | None:
    plugs = filter(None, map(loads.plug, appliance.loads))
    return next(filter(None, (plug.tracker.phase(loads.state.now) for _, plug in plugs)), None)


def _programmes(appliance: Appliance, runs: list[Run]) -> tuple[ProgrammeStatus, ...]:
    return tuple(
        ProgrammeStatus(
            id=it.id,
            name=it.name,
            run_count=it.older_runs + sum(run.programme == it.id for run in runs),
            duration_s=typical.duration_s if (typical := typical_run(it.latest(runs))) else None,
            energy_kwh=typical.energy_kwh if typical else None,
        )
        for it in appliance.programmes.known
    )


def live_status(loads: Loads) -> dict[str, LiveStatus]:
    """Describe each appliance, always-on and other."""
    appliances = loads.state.appliances
    return {
        key: LiveStatus(power_w, key in appliances and appliances[key].announcer.is_running)
        for key, power_w in _live_power_w(loads).items()
    }


def _live_power_w(loads: Loads) -> dict[str, float | None]:
    state, mains = loads.state, loads.state.mains
    powers = {key: loads.appliance_power_w(it) for key, it in state.appliances.items()}
    house_w = mains.house_w if mains else _plugs_w(loads)
    always_on_w = mains.always_on_w if mains else None
    if house_w is None:
        return powers | {ALWAYS_ON: None, OTHER: None}
    # Loads in the mains are estimated one by one, so together they may be more than it shows.
    estimated_w = {key: it for key, it in powers.items() if it and _is_estimated(loads, key)}
    if estimated_w:
        share = min(max(house_w - _plugs_w(loads), 0) / sum(estimated_w.values()), 1)
        powers |= {key: share * it for key, it in estimated_w.items()}
    named_w = sum(filter(None, powers.values()))
    return powers | {ALWAYS_ON: always_on_w, OTHER: max(house_w - named_w - (always_on_w or 0), 0)}


def _is_estimated(loads: Loads, key: str) -> bool:
    state = loads.state
    return not any(loads.plug(it) or it in state.state_loads for it in state.appliances[key].loads)


def totals_kwh(loads: Loads) -> dict[str, float]:
    """Return what each energy sensor has counted."""
    state = loads.state
    return {ALWAYS_ON: state.always_on_kwh, OTHER: state.other_kwh} | {
        key: max(it.counted_kwh + loads.unbooked_kwh(it.loads), it.highest_kwh)
        for key, it in state.appliances.items()
    }


def plugged_in(loads: Loads) -> dict[str, str | None]:
    """Return the kind on each plug: the user's word, or a sure guess, or None."""
    state = loads.state
    confirmed = state.kinds_by_load()
    kinds: dict[str, str | None] = {}
    for sensor in loads.home.with_role(Role.PLUG):
        verdict = state.recogniser.verdict(sensor.id)
        guess = verdict.candidates[0].kind if verdict.sure else None
        kinds[sensor.id] = confirmed.get(state.plugs[sensor.id].load, guess)
    return kinds


def faults(loads: Loads) -> set[tuple[Fault, str | None]]:
    """Return what is wrong with the home's sensors, with the sensor if it is one alone."""
    state = loads.state
    found: set[tuple[Fault, str | None]] = {
        (Fault.NONSENSE, sensor.id)
        for sensor in loads.home.with_role(*CHOSEN_ROLES)
        if state.sources[sensor.id].sends_nonsense(state.now)
    }
    found |= {(Fault.FROZEN_MAINS, sensor) for sensor in state.supply.frozen if state.mains}
    found |= {
        (Fault.FALSE_READINGS, sensor)
        for sensor, spikes in state.supply.spikes.items()
        if sensor in state.sources and spikes.recurs(state.now)
    }
    for sensor in loads.home.with_role(Role.PLUG):
        found |= {(fault, sensor.id) for fault in state.plugs[sensor.id].check.faults(state.now)}
    for sensor in loads.home.with_role(Role.COUNTER):
        if plug := state.plugs.get(sensor.parent or ""):
            found |= {(fault, sensor.id) for fault in plug.check.counter_faults(state.now)}
    return found | {
        (fault, _most_in_excess(loads) if fault is Fault.PLUGS_EXCEED_MAINS else None)
        for fault in (state.mains.faults() if state.mains else ())
    }


def _most_in_excess(loads: Loads) -> str | None:
    """Return the plug that used most in the last day's hours in which the plugs were too much."""
    state = loads.state

    def last_day(account: str) -> Floats:
        return state.ledger.accounts.get(account, np.zeros(24))[-24:]

    # Where no whole hour shows it, the plug that used most that day is still the likeliest.
    weights = np.where(last_day(PLUGS) > last_day(HOUSE), 1.0, 0.001) * (last_day(HOUSE) > 0)
    plugs = (it.id for it in loads.home.with_role(Role.PLUG))
    return max(plugs, key=lambda it: float(weights @ last_day(state.plugs[it].load)), default=None)


def _end(run: Run) -> float:
    return run.end


def _plugs_w(loads: Loads) -> float:
    outermost = (sensor for sensor in loads.home.with_role(Role.PLUG) if sensor.parent is None)
    return sum(loads.state.plugs[sensor.id].energy.power_w for sensor in outermost)
