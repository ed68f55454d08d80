"""Plays readings through the engine, as a user who accepts every suggestion."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from custom_components.appliance_finder.engine import (
    BIN_S,
    HOUR_S,
    REVIEW_S,
    WS_PER_KWH,
    Announcement,
    ApplianceStatus,
    Booked,
    Candidate,
    Confirm,
    Engine,
    Event,
    EventType,
    Floats,
    Home,
    Merge,
    Models,
    Moved,
    NamePlug,
    Reading,
    Role,
    Run,
    Settled,
    Suggested,
    Verdict,
    floor_to,
)
from custom_components.appliance_finder.engine.ledger import split
from custom_components.appliance_finder.engine.runs.rejoin import rejoin
from custom_components.appliance_finder.engine.units import BINS_PER_HOUR

from .trace import Trace


@dataclass(frozen=True, slots=True)
class ReplayedRun:
    """A settled run, and when its live events would have fired."""

    run: Run
    start_announced: float | None
    end_announced: float | None


@dataclass(frozen=True, slots=True)
class ReplayedAppliance:
    """The final view of one appliance."""

    id: str
    # The id that the engine and its announcements use.
    key: str
    kind: str
    source: str
    entity: str | None
    suggested_at: float
    energy_kwh: float
    runs: list[ReplayedRun]
    # One-minute means, from Replayed.start on.
    power_w: Floats


@dataclass(frozen=True, slots=True)
class Replayed:
    """What became of a home."""

    start: float
    minutes: int
    total_kwh: float
    always_on_kwh: float
    other_kwh: float
    plugs: dict[str, Verdict]
    appliances: list[ReplayedAppliance]
    events: list[Announcement]
    engine: Engine


def merge(traces: Mapping[str, Trace]) -> list[Reading]:
    """Interleave sensors' readings in order of time."""
    if not traces:
        return []
    times = np.concatenate([trace.times for trace in traces.values()])
    values = np.concatenate([trace.values for trace in traces.values()])
    names = np.repeat(np.array(list(traces), object), [len(it.times) for it in traces.values()])
    readings = values.astype(object)
    readings[np.isnan(values)] = None
    order = np.argsort(times, kind="stable")
    columns = (column[order].tolist() for column in (times, names, readings))
    return list(zip(*columns, strict=True))


@dataclass(slots=True)
class _Record:
    """Keeps all that the engine reports, where the engine itself keeps a month of hours."""

    start: float
    bins: int
    power_w: dict[str, Floats] = field(default_factory=dict)
    runs: defaultdict[str, list[Run]] = field(default_factory=lambda: defaultdict(list))
    announcements: list[Announcement] = field(default_factory=list)

    def take(self, event: Event) -> None:
        match event:
            case Announcement():
                self.announcements.append(event)
            case Settled():
                self.runs[event.load].append(event.run)
            case Booked():
                first = round((event.start - self.start) / BIN_S)
                power_w = event.power_w[max(-first, 0) : self.bins - first]
                self._account(event.load)[max(first, 0) :][: len(power_w)] += power_w
            case Moved():
                edges = (np.array([event.since, event.until]) - self.start) / BIN_S
                span = slice(*np.clip(edges, 0, self.bins).astype(int))
                self._account(event.to)[span] += self._account(event.load)[span]
                self._account(event.load)[span] = 0
                runs = self.runs[event.load]
                self.runs[event.to] += filter(event.takes, runs)
                self.runs[event.load] = [run for run in runs if not event.takes(run)]

    def _account(self, load: str) -> Floats:
        if load not in self.power_w:
            self.power_w[load] = np.zeros(self.bins)
        return self.power_w[load]


def replay(
    home: Home,
    readings: Sequence[Reading],
    models: Models,
    kinds: Mapping[str, str] | None = None,
    progress: Callable[[int], object] = lambda count: None,
) -> Replayed:
    """Replay readings in order of time. `kinds` are the plugs that the user names at the start."""
    engine = Engine(home, models)
    first, last = readings[0][0], readings[-1][0]
    start = floor_to(first, HOUR_S)
    record = _Record(start, (math.floor((last - start) / HOUR_S) + 1) * BINS_PER_HOUR)
    engine.advance(first)
    for plug, kind in (kinds or {}).items():
        engine.command(NamePlug(plug, kind))
    done, boundary = 0, floor_to(first, REVIEW_S)
    while done < len(readings):
        # Suggestions are raised on these boundaries, so the user answers them at once.
        boundary += REVIEW_S
        until = bisect_left(readings, (boundary,), done)
        events = engine.feed(readings[done:until])
        if boundary <= last:
            events += engine.advance(boundary)
        for event in events:
            record.take(event)
            if isinstance(event, Suggested):
                _accept(engine, event.id)
        progress(until - done)
        done = until
    statuses = engine.appliances()
    for event in engine.conclude():
        record.take(event)
    return _summarise(engine, record, kinds or {}, statuses, first, last)


def _accept(engine: Engine, key: str) -> None:
    for suggestion in engine.suggestions():
        if suggestion.id == key:
            moved = suggestion.moved
            engine.command(Merge(moved, key) if moved else Confirm(key, suggestion.kind))


def _summarise(
    engine: Engine,
    record: _Record,
    kinds: Mapping[str, str],
    statuses: Mapping[str, ApplianceStatus],
    first: float,
    last: float,
) -> Replayed:
    hourly_kwh = {
        load: power_w.reshape(-1, BINS_PER_HOUR).sum(axis=1) * BIN_S / WS_PER_KWH
        for load, power_w in record.power_w.items()
    }
    loads = {key: it.loads for key, it in statuses.items()}
    shares = split(hourly_kwh, loads, record.bins // BINS_PER_HOUR)
    minutes = slice(int((first - record.start) // 60), int((last - record.start) // 60) + 1)
    appliances: list[ReplayedAppliance] = []
    for key, appliance in statuses.items():
        same_kind = sum(other.kind == appliance.kind for other in appliances)
        booked = (record.power_w[load] for load in appliance.loads if load in record.power_w)
        power_w = np.maximum(sum(booked, np.zeros(record.bins)), 0)
        appliances.append(
            ReplayedAppliance(
                id=f"{appliance.kind}_{same_kind + 1}" if same_kind else appliance.kind,
                key=key,
                kind=appliance.kind,
                source="plug" if appliance.plug else "mains",
                entity=appliance.last_plug,
                suggested_at=appliance.confirmed_at,
                energy_kwh=float(shares.appliances[key].sum()),
                runs=_runs(engine, record, key, appliance),
                power_w=power_w.reshape(-1, 2).mean(axis=1)[minutes],
            )
        )
    plugs = engine.home.with_role(Role.PLUG)
    return Replayed(
        start=floor_to(first, 60),
        minutes=minutes.stop - minutes.start,
        total_kwh=float(shares.total.sum()),
        always_on_kwh=float(shares.always_on.sum()),
        other_kwh=float(shares.other.sum()),
        plugs={plug.id: _verdict(engine, plug.id, kinds.get(plug.id)) for plug in plugs},
        appliances=appliances,
        events=record.announcements,
        engine=engine,
    )


def _verdict(engine: Engine, plug: str, named: str | None) -> Verdict:
    """Return what is on a plug: the user's word for as long as that appliance stays on it."""
    verdict = engine.verdict(plug)
    owner = engine.owner(engine.load_on(plug))
    if named is None or owner is None or engine.appliance(owner).confirmed_at != engine.began:
        return verdict
    kind = engine.appliance(owner).kind
    others = [Candidate(it.kind, 0.0) for it in verdict.candidates if it.kind != kind]
    return Verdict((Candidate(kind, 1.0), *others[:2]), sure=True, ready=True)


def _runs(
    engine: Engine, record: _Record, key: str, appliance: ApplianceStatus
) -> list[ReplayedRun]:
    """Return an appliance's settled runs, each with the live run that overlaps it first."""
    found = [run for load in appliance.loads for run in record.runs[load]]
    runs = rejoin(sorted(found, key=lambda run: run.start), engine.kinds[appliance.kind].runs)
    live = _live_runs([event for event in record.announcements if event.appliance == key])
    replayed, index = [], 0
    for run in runs:
        while index < len(live) and live[index].run.end <= run.start:
            index += 1
        if index < len(live) and live[index].run.start < run.end:
            replayed.append(
                ReplayedRun(run, live[index].start_announced, live[index].end_announced)
            )
            index += 1
        else:
            replayed.append(ReplayedRun(run, None, None))
    return replayed


def _live_runs(events: list[Announcement]) -> list[ReplayedRun]:
    live: list[ReplayedRun] = []
    started: Announcement | None = None
    for event in events:
        if event.type is EventType.STARTED:
            started = event
        elif event.type in (EventType.FINISHED, EventType.CANCELLED):
            if event.type is EventType.FINISHED:
                live.append(ReplayedRun(event.run, started.at if started else None, event.at))
            started = None
    if started:
        live.append(ReplayedRun(Run(started.run.start, math.inf, 0), started.at, None))
    return live
