"""Reads the sources' past from the recorder, a little at a time."""

import asyncio
from collections.abc import AsyncIterator
from functools import cache
from itertools import pairwise
from operator import itemgetter
from typing import cast

from homeassistant.components.recorder import history
from homeassistant.components.recorder.db_schema import RecorderRuns, StateAttributes, States
from homeassistant.components.recorder.models import process_timestamp
from homeassistant.components.recorder.tasks import SynchronizeTask
from homeassistant.core import HomeAssistant, State
from homeassistant.helpers.recorder import get_instance, session_scope
from homeassistant.util.dt import utc_from_timestamp
from homeassistant.util.json import json_loads_object
from sqlalchemy import func, select
from sqlalchemy.exc import SQLAlchemyError

from .const import LOGGER
from .engine.home import Reading
from .engine.units import DAY_S, HOUR_S, MINUTE_S
from .sources import Sources

# The ledger holds no more than this, however much the recorder keeps.
_FURTHEST_BACK_S = 30 * DAY_S
# Building a batch holds Python's lock, and with it the event loop, in proportion to its size.
_BATCH_ROWS = 10_000
_FETCH_ROWS = 500


def has_recorder(hass: HomeAssistant) -> bool:
    """Return whether there is any history to read."""
    return "recorder" in hass.config.components


async def async_read_history(
    hass: HomeAssistant, sources: Sources, since: float | None, until: float
) -> AsyncIterator[tuple[list[Reading], float]]:
    """Yield batches of readings in order, each with the share of the period that is done.

    Time in which nothing was recorded comes out as unavailable.
    """
    sensors = [sensor.id for sensor in sources.home.sensors]
    if since and since < until - _FURTHEST_BACK_S:
        yield [(since, sensor, None) for sensor in sensors], 0.0
    reached = since
    if has_recorder(hass) and sources.entity_ids:
        try:
            async for readings, end, done in _async_batches(hass, sources, since, until):
                yield readings, done
                reached = end
        except SQLAlchemyError as error:
            LOGGER.error("Carrying on without the rest of the history: %s", error)
    if reached and reached < until:
        yield [(reached, sensor, None) for sensor in sensors], 1.0


async def _async_batches(
    hass: HomeAssistant, sources: Sources, since: float | None, until: float
) -> AsyncIterator[tuple[list[Reading], float, float]]:
    """Yield readings, the time that they run up to, and the share that is done."""
    sensors = [sensor.id for sensor in sources.home.sensors]
    recorder = get_instance(hass)
    # Its async_block_till_done() does not wait while it works through the states from start-up.
    committed: asyncio.Future[None] = hass.loop.create_future()
    recorder.queue_task(SynchronizeTask(committed))
    await committed
    oldest, outages = await recorder.async_add_executor_job(_coverage, hass)
    first = start = max(since or (oldest or until) - 1, until - _FURTHEST_BACK_S)
    held = await recorder.async_add_executor_job(_held_at, hass, sources, start)
    if since or held:
        yield [(start, sensor, held.get(sensor)) for sensor in sensors], start, 0.0
    # A snapshot can be newer than the last state that was recorded before a crash.
    all_stops = [max(stop, first) for stop, restart in outages if restart > first]
    span_s = MINUTE_S
    while start < until:
        end = min(start + span_s, until)
        readings = await recorder.async_add_executor_job(_read, hass, sources, start, end)
        if stops := [time for time in all_stops if start <= time < end]:
            readings += [(time, sensor, None) for time in stops for sensor in sensors]
            readings.sort(key=itemgetter(0))
        yield readings, end, (end - first) / (until - first)
        span_s = min(span_s * min(_BATCH_ROWS / (len(readings) + 1), 4), 6 * HOUR_S)
        start = end


def _coverage(hass: HomeAssistant) -> tuple[float | None, list[tuple[float, float]]]:
    """Return the time of the oldest state, and when the recorder stopped and started again."""
    with session_scope(hass=hass, read_only=True) as session:
        oldest = session.scalar(select(func.min(States.last_updated_ts)))
        runs = session.scalars(select(RecorderRuns).order_by(RecorderRuns.start)).all()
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


def _held_at(hass: HomeAssistant, sources: Sources, time: float) -> dict[str, float | None]:
    """Return the value that each recorded sensor had at a time."""
    readers, moment = sources.readers(), utc_from_timestamp(time)
    held = {}
    for entity_id, states in history.get_significant_states(
        hass, moment, moment, [*readers]
    ).items():
        sensor, read = readers[entity_id]
        state = cast(State, states[-1])
        held[sensor] = read(state.state or "", state.attributes)
    return held


def _read(hass: HomeAssistant, sources: Sources, start: float, end: float) -> list[Reading]:
    """Return a period's readings in order.

    The history API would make a dict of each row. That is slower, and keeps setting off the full
    garbage collection, which stops the event loop for a fifth of a second.
    """
    by_entity = sources.readers()
    with session_scope(hass=hass, read_only=True) as session:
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
        readings: list[Reading] = []
        for rows in session.connection().execute(query).partitions(_FETCH_ROWS):
            for time, number, state, stored in rows:
                sensor, read = readers[number]
                readings.append((time, sensor, read(state or "", attributes(stored))))
    readings.sort(key=itemgetter(0))
    return readings
