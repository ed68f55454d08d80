"""Reads the last days of many sensors from the recorder, coarsely and in bounded time."""

import math
from collections.abc import Iterable
from functools import cache

import numpy as np
from homeassistant.components.recorder.db_schema import (
    StateAttributes,
    States,
    StatisticsMeta,
    StatisticsShortTerm,
)
from homeassistant.core import HomeAssistant, State
from homeassistant.helpers.recorder import get_instance
from homeassistant.util import dt as dt_util
from homeassistant.util.json import json_loads_object
from sqlalchemy import select
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session

from ..const import LOGGER
from ..engine import LOOK_BACK_S, MEAN_S, UNITS, Inventory, Meaning, Means, Role
from .history import has_recorder, reading_once
from .identity import entity_id_of
from .sensors import reader

# The newest states are read, up to this many in all. Before them, the recorder's own means do.
_ROWS = 120_000
_ROWS_EACH = (500, 20_000)
# Well under the 2,000 new objects that set off a garbage collection.
_FETCH_ROWS = 200
_READ = reader(Role.PLUG)


async def async_read_means(
    hass: HomeAssistant, inventory: Inventory, chosen: Iterable[str] = ()
) -> Means:
    """Return the means of the chosen sensors, and of all others that might be of use."""
    now = dt_util.utcnow().timestamp()
    means = Means(now - LOOK_BACK_S, now)
    wanted = {*chosen, *inventory.in_settings(), *inventory.listed} | {
        it.id
        for it in inventory.sensors.values()
        if not it.is_derived and not (it.known and it.meaning is Meaning.NOTHING)
    }
    rows = min(max(_ROWS // max(len(wanted), 1), _ROWS_EACH[0]), _ROWS_EACH[1])
    for sensor in sorted(wanted):
        if (state := hass.states.get(entity_id_of(hass, sensor) or "")) is None:
            continue
        if has_recorder(hass):
            try:
                await get_instance(hass).async_add_executor_job(
                    _read, hass, means, sensor, state, rows
                )
                continue
            except SQLAlchemyError as error:
                LOGGER.warning("Checking %s without its history: %s", state.entity_id, error)
        _add(means, sensor, state, [], [])
    return means


def _read(hass: HomeAssistant, means: Means, sensor: str, state: State, limit: int) -> None:
    with reading_once(hass) as session:
        number = get_instance(hass).states_meta_manager.get(state.entity_id, session, False)
        times, values = _newest_states(session, number, limit) if number else ([], [])
        first = times[-1] if times else state.last_updated_timestamp
        _add(means, sensor, state, times[::-1], values[::-1])
        if first > means.start + MEAN_S:
            _add_statistics(session, means, sensor, state.entity_id, first)


def _newest_states(session: Session, number: int, limit: int) -> tuple[list[float], list[float]]:
    # Each row's attributes are needed, because a sensor's unit can have changed.
    attributes = cache(lambda stored: json_loads_object(stored or "{}"))
    query = (
        select(States.last_updated_ts, States.state, StateAttributes.shared_attrs)
        .outerjoin(StateAttributes, States.attributes_id == StateAttributes.attributes_id)
        .where(States.metadata_id == number)
        .order_by(States.last_updated_ts.desc())
        .limit(limit)
    )
    times: list[float] = []
    values: list[float] = []
    for rows in session.connection().execute(query).partitions(_FETCH_ROWS):
        for time, state, stored in rows:
            times.append(time)
            values.append(_number(_READ(state or "", attributes(stored))))
    return times, values


def _add(means: Means, sensor: str, state: State, times: list[float], values: list[float]) -> None:
    """Add recorded readings, and the present one, which may not have been recorded."""
    if not times or state.last_updated_timestamp > times[-1]:
        times = [*times, state.last_updated_timestamp]
        values = [*values, _number(_READ(state.state, state.attributes))]
    means.add_readings(sensor, np.array(times), np.array(values))


def _add_statistics(
    session: Session, means: Means, sensor: str, entity_id: str, until: float
) -> None:
    described = select(StatisticsMeta.id, StatisticsMeta.unit_of_measurement)
    found = session.execute(described.where(StatisticsMeta.statistic_id == entity_id)).first()
    if not found or found.unit_of_measurement not in UNITS[Role.PLUG]:
        return
    start = StatisticsShortTerm.start_ts
    query = select(start, StatisticsShortTerm.mean).where(
        StatisticsShortTerm.metadata_id == found.id, start >= means.start, start < until
    )
    starts: list[float] = []
    values: list[float] = []
    for rows in session.connection().execute(query).partitions(_FETCH_ROWS):
        starts += (row[0] for row in rows)
        values += (_number(row[1]) for row in rows)
    scale = UNITS[Role.PLUG][found.unit_of_measurement]
    means.add_means(sensor, np.array(starts), np.array(values) * scale)


def _number(value: float | None) -> float:
    return math.nan if value is None else value
