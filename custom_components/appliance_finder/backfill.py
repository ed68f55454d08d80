"""Reads the sources' past from the recorder, a little at a time."""

from collections.abc import AsyncIterator
from itertools import pairwise
from operator import itemgetter
from typing import Any, cast

from homeassistant.components.recorder import history
from homeassistant.components.recorder.db_schema import RecorderRuns, States
from homeassistant.components.recorder.models import process_timestamp
from homeassistant.core import HomeAssistant
from homeassistant.helpers.recorder import get_instance, session_scope
from homeassistant.util.dt import utc_from_timestamp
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
# The recorder leaves out a row that is exactly at the start of a period.
_OVERLAP_S = 0.001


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
    sensors = [sensor.id for sensor in sources.home.sensors]
    recorder = get_instance(hass)
    await recorder.async_block_till_done()
    oldest, outages = await recorder.async_add_executor_job(_coverage, hass)
    first = start = max(since or (oldest or until) - 1, until - _FURTHEST_BACK_S)
    span_s = MINUTE_S
    while start < until:
        end = min(start + span_s, until)
        readings = await recorder.async_add_executor_job(
            _read, hass, sources, start, end, start == first
        )
        if since and start == first:
            known = {sensor for time, sensor, _ in readings if time <= start}
            readings[:0] = [(start, sensor, None) for sensor in sensors if sensor not in known]
        if stops := [time for time in outages if start <= time < end]:
            readings += [(time, sensor, None) for time in stops for sensor in sensors]
            readings.sort(key=itemgetter(0))
        yield readings, end, (end - first) / (until - first)
        span_s = min(span_s * min(_BATCH_ROWS / (len(readings) + 1), 4), 6 * HOUR_S)
        start = end


def _coverage(hass: HomeAssistant) -> tuple[float | None, list[float]]:
    """Return the time of the oldest state, and each time at which the recorder stopped."""
    with session_scope(hass=hass, read_only=True) as session:
        oldest = session.scalar(select(func.min(States.last_updated_ts)))
        runs = session.scalars(select(RecorderRuns).order_by(RecorderRuns.start)).all()
        stops = []
        for run, after in pairwise(runs):
            if run.end and not run.closed_incorrect:
                stops.append(process_timestamp(run.end).timestamp())
                continue
            # A crash leaves no end. The last thing that was recorded shows when it came.
            before = States.last_updated_ts < process_timestamp(after.start).timestamp()
            if last := session.scalar(select(func.max(States.last_updated_ts)).where(before)):
                stops.append(last)
    return oldest, stops


def _read(
    hass: HomeAssistant, sources: Sources, start: float, end: float, opening: bool
) -> list[Reading]:
    readers = sources.readers()
    # The attributes are read too, because a sensor's unit can have changed.
    states = history.get_significant_states(
        hass,
        utc_from_timestamp(start - _OVERLAP_S),
        utc_from_timestamp(end),
        list(readers),
        include_start_time_state=opening,
        significant_changes_only=False,
        compressed_state_format=True,
    )
    readings: list[Reading] = []
    for entity_id, rows in cast(dict[str, list[dict[str, Any]]], states).items():
        sensor, read = readers[entity_id]
        readings += [(row["lu"], sensor, read(row["s"] or "", row.get("a", {}))) for row in rows]
    readings.sort(key=itemgetter(0))
    return readings
