"""Plays readings through the engine, as a user who accepts every suggestion."""

import math
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, groupby, pairwise

import numpy as np

from custom_components.appliance_finder.engine import (
    DAY_S,
    HOUR_S,
    REVIEW_S,
    Announcement,
    ApplianceStatus,
    Candidate,
    Confirm,
    Engine,
    Event,
    EventType,
    Fault,
    Floats,
    Has,
    Home,
    Merge,
    Models,
    NamePlug,
    Prices,
    Reading,
    Role,
    Run,
    SetTariff,
    Spent,
    Suggested,
    Verdict,
    floor_to,
)
from custom_components.appliance_finder.engine.ledger import QUARTERS, split, split_quarters
from custom_components.appliance_finder.engine.runs.rejoin import rejoin

from .marks import Marker
from .record import Record
from .trace import Trace

# A stream is merged in parts of about 100,000 readings.
_MARK_EVERY = 200
_MARKS_AT_ONCE = 500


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
    # Whether it came from a card that showed its kind's name.
    named: bool
    energy_kwh: float
    runs: list[Run]
    # For each run: when its start and its finish would have been announced.
    announced: list[tuple[float | None, float | None]]
    # Yields one-minute means from Replayed.start on, a day at a time.
    days_w: Callable[[], Iterator[Floats]]

    @property
    def power_w(self) -> Floats:
        """Return all its one-minute means."""
        return np.concatenate(list(self.days_w()))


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
    # What is wrong with the sensors at the end, and whatever one of them did wrong on the way.
    faults: set[tuple[Fault, str | None]]
    engine: Engine
    # With a tariff: its prices, and the cost by appliance's key, and of always-on and other.
    prices: Prices | None = None
    spent: dict[str, Spent] = field(default_factory=dict)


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


def stream(traces: Mapping[str, Trace]) -> Iterator[Reading]:
    """Yield what merge() returns, without holding it all in memory."""
    marks = np.sort(np.concatenate([trace.times[::_MARK_EVERY] for trace in traces.values()]))
    cuts = [-math.inf, *marks[::_MARKS_AT_ONCE], math.inf]
    for span in pairwise(cuts):
        parts = {key: slice(*np.searchsorted(it.times, span)) for key, it in traces.items()}
        yield from merge(
            {key: Trace(traces[key].times[at], traces[key].values[at]) for key, at in parts.items()}
        )


def replay(
    home: Home,
    readings: Iterable[Reading],
    models: Models,
    kinds: Mapping[str, str] | None = None,
    progress: Callable[[int], object] = lambda count: None,
    tariff: SetTariff | None = None,
    *,
    has: Collection[str] = (),
    marker: Marker | None = None,
) -> Replayed:
    """Replay readings in order of time.

    At the start, the user names the plugs in `kinds`, and says that the mains `has` some kinds.
    """
    marker = marker or Marker(())
    engine, readings = Engine(home, models), iter(readings)
    opening = next(readings)
    first = last = opening[0]
    record = Record(floor_to(first, HOUR_S))

    def take(events: list[Event]) -> None:
        for event in events:
            record.take(event)
            if isinstance(event, Suggested):
                record.named |= _accept(engine, event.id)

    engine.advance(first)
    if tariff:
        engine.command(tariff)
    for plug, kind in (kinds or {}).items():
        engine.command(NamePlug(plug, kind))
    if has:
        engine.command(Has(dict.fromkeys(has, True)))
    reached = int(first // REVIEW_S)
    for period, group in groupby(chain([opening], readings), lambda it: it[0] // REVIEW_S):
        while reached < period:
            # Suggestions are raised on these boundaries, so the user answers them at once.
            reached += 1
            take(engine.advance(reached * REVIEW_S))
            marker.mark(engine, engine.now)
            if reached * REVIEW_S % HOUR_S == 0:
                record.faults |= {it for it in engine.faults() if it[1]}
            if reached * REVIEW_S % (7 * DAY_S) == 0:
                record.take_prices(engine.prices())
        batch = list(group)
        take(engine.feed(batch))
        last = batch[-1][0]
        progress(len(batch))
    marker.mark(engine, math.inf)
    take(engine.feed([]))
    record.named |= set(marker.appliances.values())
    statuses = engine.appliances()
    for event in engine.conclude():
        record.take(event)
    record.take_prices(engine.prices())
    return _summarise(engine, record, kinds or {}, statuses, first, last)


def _accept(engine: Engine, key: str) -> set[str]:
    """Accept a suggestion, and return its id if its card showed a kind's name."""
    if (seen := engine.describe(key)) and seen.entity:
        # Lights share one card, but each is shown here.
        engine.command(Confirm(key, seen.kind))
        return {key} if seen.verdict.sure else set()
    for suggestion in engine.suggestions():
        if suggestion.id == key:
            moved = suggestion.moved
            engine.command(Merge(moved, key) if moved else Confirm(key, suggestion.kind))
            return {key} if suggestion.verdict.sure else set()
    return set()


def _summarise(
    engine: Engine,
    record: Record,
    kinds: Mapping[str, str],
    statuses: Mapping[str, ApplianceStatus],
    first: float,
    last: float,
) -> Replayed:
    hours = int((last - record.start) // HOUR_S) + 1
    loads = {key: it.loads for key, it in statuses.items()}
    shares = split(record.hourly_kwh(hours), loads, hours)
    minutes = range(int((first - record.start) // 60), int((last - record.start) // 60) + 1)
    appliances: list[ReplayedAppliance] = []
    for key, appliance in statuses.items():
        same_kind = sum(other.kind == appliance.kind for other in appliances)
        runs = _runs(engine, record, key, appliance)
        events = [it for it in record.announcements if it.appliance == key]
        appliances.append(
            ReplayedAppliance(
                id=f"{appliance.kind}_{same_kind + 1}" if same_kind else appliance.kind,
                key=key,
                kind=appliance.kind,
                source="plug" if appliance.plug else "state" if appliance.entities else "mains",
                entity=appliance.last_plug or next(iter(appliance.entities), None),
                suggested_at=appliance.confirmed_at,
                named=key in record.named,
                energy_kwh=float(shares.appliances[key].sum()),
                runs=runs,
                announced=_announced(runs, events),
                days_w=partial(record.minutes_w, appliance.loads, minutes),
            )
        )
    spent = {}
    if prices := record.prices:
        quarters = split_quarters(shares, record.hourly_kwh(hours, QUARTERS), loads)
        spent = {key: prices.spent(kwh, record.start) for key, kwh in quarters.items()}
    plugs = engine.home.with_role(Role.PLUG)
    return Replayed(
        start=floor_to(first, 60),
        minutes=len(minutes),
        total_kwh=float(shares.total.sum()),
        always_on_kwh=float(shares.always_on.sum()),
        other_kwh=float(shares.other.sum()),
        plugs={plug.id: _verdict(engine, plug.id, kinds.get(plug.id)) for plug in plugs},
        appliances=appliances,
        events=record.announcements,
        faults=record.faults | engine.faults(),
        engine=engine,
        prices=prices,
        spent=spent,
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


def _runs(engine: Engine, record: Record, key: str, appliance: ApplianceStatus) -> list[Run]:
    """Return all of an appliance's settled runs."""
    found = [run for load in appliance.loads for run in record.runs[load]]
    runs = rejoin(sorted(found, key=lambda run: run.start), engine.kinds[appliance.kind].runs)
    return [replace(run, programme=engine.programme_of(key, run)) for run in runs]


def _announced(
    runs: list[Run], events: list[Announcement]
) -> list[tuple[float | None, float | None]]:
    """Return the times of the start and the finish of the live run that first overlaps each."""
    live = deque(_live_runs(events))
    times: list[tuple[float | None, float | None]] = []
    for run in runs:
        while live and live[0][0].end <= run.start:
            live.popleft()
        times.append(live.popleft()[1:] if live and live[0][0].start < run.end else (None, None))
    return times


def _live_runs(events: list[Announcement]) -> Iterator[tuple[Run, float | None, float | None]]:
    started: Announcement | None = None
    for event in events:
        if event.type is EventType.STARTED:
            started = event
        elif event.type in (EventType.FINISHED, EventType.CANCELLED):
            if event.type is EventType.FINISHED:
                yield event.run, started.at if started else None, event.at
            started = None
    if started:
        yield Run(started.run.start, math.inf, 0), started.at, None
