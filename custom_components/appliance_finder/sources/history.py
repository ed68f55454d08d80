"""Reads the sources' past from the recorder, a little at a time."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import compress, pairwise, product
from typing import cast

from homeassistant.components.recorder import history
from homeassistant.components.recorder.const import SupportedDialect
from homeassistant.components.recorder.db_schema import RecorderRuns, StateAttributes, States
from homeassistant.components.recorder.models import process_timestamp
from homeassistant.components.recorder.tasks import SynchronizeTask
from homeassistant.core import HomeAssistant, State
from homeassistant.helpers.recorder import get_instance, session_scope
from homeassistant.util.dt import utc_from_timestamp
from homeassistant.util.json import json_loads_object
from sqlalchemy import func, select, text
from sqlalchemy.orm import Session

from ..engine import DAY_S, HOUR_S, MINUTE_S, Reading
from ..failure_log import FailureLog
from .clock import booted_at
from .sensors import Readers, Sources

# The ledger holds no more than this, however much the recorder keeps.
_FURTHEST_BACK_S = 30 * DAY_S
# Building a batch holds Python's lock, and with it the event loop, in proportion to its size.
_BATCH_ROWS = 10_000

type Period = tuple[float, float]


@dataclass(slots=True)
class _Batch:
    """Readings, which come out in order of time.

    They are kept in columns, because the garbage collector counts every tuple. Thousands at a time
    bring on its full collection, which stops the event loop for a fifth of a second.
    """

    times: list[float] = field(default_factory=list)
    sensors: list[str] = field(default_factory=list)
    values: list[float | None] = field(default_factory=list)

    def add(self, time: float, sensor: str, value: float | None) -> None:
        self.times.append(time)
        self.sensors.append(sensor)
        self.values.append(value)

    def drop(self, start: float, end: float) -> None:
        kept = [not start < time < end for time in self.times]
        self.times, self.sensors, self.values = (
            list(compress(self.times, kept)),
            list(compress(self.sensors, kept)),
            list(compress(self.values, kept)),
        )

    def __iter__(self) -> Iterator[Reading]:
        order = sorted(range(len(self.times)), key=self.times.__getitem__)
        times, sensors, values = self.times, self.sensors, self.values
        return zip(
            map(times.__getitem__, order),
            map(sensors.__getitem__, order),
            map(values.__getitem__, order),
            strict=True,
        )


def has_recorder(hass: HomeAssistant) -> bool:
    """Return whether there is any history to read."""
    return "recorder" in hass.config.components


@contextmanager
def reading_once(hass: HomeAssistant) -> Iterator[Session]:
    """Open the database for rows that will not be wanted again.

    SQLite would keep 16 MB of them for each of the recorder's four readers.
    """
    with session_scope(hass=hass, read_only=True) as session:
        yield session
        if get_instance(hass).dialect_name is SupportedDialect.SQLITE:
            session.execute(text("PRAGMA shrink_memory"))


def misdated_start(hass: HomeAssistant, stopped_at: float) -> list[Period]:
    """Return the time that Home Assistant skipped, if its clock was set right as it started.

    Its first states then bear earlier times, and would seem to have held while the machine was off.
    """
    if not has_recorder(hass):
        return []
    started = get_instance(hass).recorder_runs_manager.recording_start.timestamp()
    return [(stopped_at, booted)] if started < (booted := booted_at()) - MINUTE_S else []


async def async_read_history(
    hass: HomeAssistant,
    sources: Sources,
    since: float | None,
    until: float,
    failures: FailureLog,
    blind: Sequence[Period] = (),
) -> AsyncIterator[tuple[Iterable[Reading], float]]:
    """Yield batches of readings in order, each with the share of the period that is done.

    Time in which nothing was recorded comes out as unavailable. So do the `blind` periods,
    whose states were recorded by a wrong clock.
    """
    sensors = [*(it.id for it in sources.home.sensors), *sources.home.states_by_id]
    if since and since < until - _FURTHEST_BACK_S:
        yield [(since, sensor, None) for sensor in sensors], 0.0
    reached = since
    if has_recorder(hass) and sources.readers():
        try:
            async for readings, end, done in _async_batches(hass, sources, since, until, blind):
                yield readings, done
                reached = end
        except Exception as error:  # noqa: BLE001
            failures.note("history", error)
    if reached and reached < until:
        yield [(reached, sensor, None) for sensor in sensors], 1.0


async def async_states_since(
    hass: HomeAssistant, entity_id: str, since: float, *, attributes: bool = False
) -> list[State]:
    """Return the state that an entity had at a time, and each that it has had since."""
    if not has_recorder(hass):
        return []
    await _async_committed(hass)
    read = partial(
        history.state_changes_during_period, entity_id=entity_id, no_attributes=not attributes
    )
    found = await get_instance(hass).async_add_executor_job(read, hass, utc_from_timestamp(since))
    return found.get(entity_id, [])


async def _async_committed(hass: HomeAssistant) -> None:
    # Its async_block_till_done() does not wait while it works through the states from start-up.
    committed: asyncio.Future[None] = hass.loop.create_future()
    get_instance(hass).queue_task(SynchronizeTask(committed))
    await committed


async def _async_batches(
    hass: HomeAssistant,
    sources: Sources,
    since: float | None,
    until: float,
    blind: Sequence[Period],
) -> AsyncIterator[tuple[Iterable[Reading], float, float]]:
    """Yield readings, the time that they run up to, and the share that is done."""
    sensors = [*(it.id for it in sources.home.sensors), *sources.home.states_by_id]
    recorder, readers = get_instance(hass), sources.readers()
    await _async_committed(hass)
    oldest, outages = await recorder.async_add_executor_job(_coverage, hass)
    first = start = max(since or (oldest or until) - 1, until - _FURTHEST_BACK_S)
    # A run of the recorder that starts in the future was dated by a wrong clock.
    unseen = [it for it in (*outages, *blind) if first < it[1] < until + MINUTE_S]
    # A snapshot can be newer than the last state that was recorded before a crash.
    stops = [max(stop, first) for stop, _ in unseen]
    held = (
        {}
        if first in stops
        else await recorder.async_add_executor_job(_held_at, hass, readers, start)
    )
    if since or held:
        yield [(start, sensor, held.get(sensor)) for sensor in sensors], start, 0.0
    span_s = MINUTE_S
    while start < until:
        end = min(start + span_s, until)
        batch = await recorder.async_add_executor_job(_read, hass, readers, start, end)
        for hidden in (it for it in blind if it[0] < end and start < it[1]):
            batch.drop(*hidden)
        for stop, sensor in product((it for it in stops if start <= it < end), sensors):
            batch.add(stop, sensor, None)
        yield batch, end, (end - first) / (until - first)
        span_s = min(span_s * min(_BATCH_ROWS / (len(batch.times) + 1), 4), 6 * HOUR_S)
        start = end


def _coverage(hass: HomeAssistant) -> tuple[float | None, list[tuple[float, float]]]:
    """Return the time of the oldest state, and when the recorder stopped and started again.

    No API of the recorder's tells either.
    """
    with session_scope(hass=hass, read_only=True) as session:
        oldest = session.scalar(select(func.min(States.last_updated_ts)))
        runs = session.scalars(select(RecorderRuns).order_by(RecorderRuns.run_id)).all()
        outages = []
        for run, after in pairwise(runs):
            restart = process_timestamp(after.start).timestamp()
            if run.end and not run.closed_incorrect:
                outages.append((process_timestamp(run.end).timestamp(), restart))
                continue
            # A crash leaves no end. The last thing that was recorded shows when it came.
            before = States.last_updated_ts < restart
            if last := session.scalar(select(func.max(States.last_updated_ts)).where(before)):
                outages.append((last, restart))
    return oldest, outages


def _held_at(hass: HomeAssistant, readers: Readers, time: float) -> dict[str, float | None]:
    """Return the value that each recorded sensor had at a time."""
    moment = utc_from_timestamp(time)
    held = {}
    for entity_id, states in history.get_significant_states(
        hass, moment, moment, [*readers]
    ).items():
        sensor, read = readers[entity_id]
        state = cast(State, states[-1])
        held[sensor] = read(state.state or "", state.attributes)
    return held


def _read(hass: HomeAssistant, by_entity: Readers, start: float, end: float) -> _Batch:
    """Return a period's readings, straight from the recorder's tables.

    The history API takes two or three times as long, which would double the whole back-fill, and
    its dict for each row brings on full garbage collections. `bench speed` compares the two.
    """
    with reading_once(hass) as session:
        known = get_instance(hass).states_meta_manager.get_many(by_entity, session, False)
        readers = {number: by_entity[entity] for entity, number in known.items() if number}

        # Each row's attributes are needed, because a sensor's unit can have changed.
        attributes = cache(lambda stored: json_loads_object(stored or "{}"))
        when = States.last_updated_ts
        query = (
            select(when, States.metadata_id, States.state, StateAttributes.shared_attrs)
            .outerjoin(StateAttributes, States.attributes_id == StateAttributes.attributes_id)
            .where(States.metadata_id.in_(readers), when >= start, when < end)
        )
        batch = _Batch()
        times, sensors, values = batch.times, batch.sensors, batch.values
        # The driver's own cursor makes no objects that outlive a row.
        with session.connection().execute(query) as result:
            for time, number, state, stored in iter(result.cursor.fetchone, None):
                sensor, read = readers[number]
                times.append(time)
                sensors.append(sensor)
                values.append(read(state or "", attributes(stored)))
    return batch
