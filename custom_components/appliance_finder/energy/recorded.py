"""Reads and writes the recorder's hourly statistics. What is not async blocks.

One of ours counts energy or money in its `sum`. Its `state` counts the kWh behind that sum, so
that a cost says how much of the energy had a price.
"""

import asyncio
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import Literal, NamedTuple

import numpy as np
from homeassistant.components.recorder.db_schema import Statistics, StatisticsMeta
from homeassistant.components.recorder.models import (
    StatisticData,
    StatisticMeanType,
    StatisticMetaData,
)
from homeassistant.components.recorder.statistics import statistics_during_period
from homeassistant.const import UnitOfEnergy, UnitOfPower
from homeassistant.core import HomeAssistant
from homeassistant.helpers.recorder import get_instance, session_scope
from homeassistant.util.dt import utc_from_timestamp
from homeassistant.util.unit_conversion import EnergyConverter, PowerConverter
from sqlalchemy import func, select

from ..const import DOMAIN
from ..engine import HOUR_S, Floats
from .totals import KWH_UNITS

type Column = Literal["mean", "min", "max", "sum"]

# Sums are kept to a milliwatt-hour, so that rounding noise rewrites nothing.
_PLACES = 6
# A recorder that takes longer has failed.
_WRITE_LIMIT_S = 600
_UNITS = KWH_UNITS | {PowerConverter.UNIT_CLASS: str(UnitOfPower.WATT)}
_IS_ITS_ROW = Statistics.metadata_id == StatisticsMeta.id


class Amount(NamedTuple):
    """Some energy or money, and the kWh behind it."""

    value: float = 0.0
    kwh: float = 0.0

    def plus(self, other: Amount, times: int = 1) -> Amount:
        """Return the sum of the two, or with -1 their difference."""
        value, kwh = self.value + times * other.value, self.kwh + times * other.kwh
        return Amount(round(value, _PLACES), round(kwh, _PLACES))

    def row(self, start: float) -> StatisticData:
        """Return the row for an hour that ends with this total."""
        return StatisticData(start=utc_from_timestamp(start), state=self.kwh, sum=self.value)


def metadata(statistic: str, name: str, currency: str | None = None) -> StatisticMetaData:
    """Describe one of ours. Without a currency, it counts energy."""
    return StatisticMetaData(
        source=DOMAIN,
        statistic_id=statistic,
        name=name,
        has_sum=True,
        mean_type=StatisticMeanType.NONE,
        unit_class=None if currency else EnergyConverter.UNIT_CLASS,
        unit_of_measurement=currency or UnitOfEnergy.KILO_WATT_HOUR,
    )


async def async_clear(hass: HomeAssistant, statistics: list[str]) -> bool:
    """Delete some statistics, or none, and return whether the recorder got that far.

    It works in order, so all that it was given before can then be read back.
    """
    done = asyncio.Event()

    def set_soon() -> None:
        hass.loop.call_soon_threadsafe(done.set)

    get_instance(hass).async_clear_statistics(statistics, on_done=set_soon)
    with suppress(TimeoutError):
        await asyncio.wait_for(done.wait(), _WRITE_LIMIT_S)
    return done.is_set()


def recorded_hours(hass: HomeAssistant, statistic: str, since: float) -> dict[float, float]:
    """Return the energy of each recorded hour."""
    found = statistics_during_period(
        hass, utc_from_timestamp(since), None, {statistic}, "hour", KWH_UNITS, {"change"}
    )
    return {it["start"]: it["change"] or 0.0 for it in found.get(statistic, ())}


def own_totals(hass: HomeAssistant, statistic: str, since: float) -> dict[float, Amount]:
    """Return the total at the end of each recorded hour of one of ours."""
    start = utc_from_timestamp(since)
    found = statistics_during_period(
        hass, start, None, {statistic}, "hour", KWH_UNITS, {"sum", "state"}
    )
    rows = found.get(statistic, ())
    return {it["start"]: Amount(it["sum"] or 0.0, it["state"] or 0.0) for it in rows}


def totals_at(hass: HomeAssistant, statistics: Collection[str], time: float) -> dict[str, Amount]:
    """Return what each of ours had counted by a time.

    That is one look into an index. The recorder's own months are made by reading every hour.
    """
    last = (
        select(column)
        .where(_IS_ITS_ROW, Statistics.start_ts < time)
        .order_by(Statistics.start_ts.desc())
        .limit(1)
        .scalar_subquery()
        for column in (Statistics.sum, Statistics.state)
    )
    query = select(StatisticsMeta.statistic_id, *last)
    with session_scope(hass=hass, read_only=True) as session:
        rows = session.execute(query.where(StatisticsMeta.statistic_id.in_(statistics)))
        found = {key: Amount(value or 0.0, kwh or 0.0) for key, value, kwh in rows}
    return dict.fromkeys(statistics, Amount()) | found


def extents(hass: HomeAssistant, statistics: Iterable[str]) -> dict[str, tuple[float, float]]:
    """Return from when until when each statistic goes, leaving out those that have no rows."""
    ends = (
        select(end(Statistics.start_ts)).where(_IS_ITS_ROW).scalar_subquery()
        for end in (func.min, func.max)
    )
    query = select(StatisticsMeta.statistic_id, *ends)
    with session_scope(hass=hass, read_only=True) as session:
        rows = session.execute(query.where(StatisticsMeta.statistic_id.in_(list(statistics))))
        return {key: (first, last + HOUR_S) for key, first, last in rows if first is not None}


def by_hour(
    hass: HomeAssistant, statistic: str | None, start: float, hours: int, *columns: Column
) -> Floats:
    """Return a row of a sensor's hours for each column, in W or kWh. NaN is unknown."""
    values = np.full((len(columns), hours), np.nan)
    if statistic:
        period = utc_from_timestamp(start), utc_from_timestamp(start + hours * HOUR_S)
        found = statistics_during_period(hass, *period, {statistic}, "hour", _UNITS, {*columns})
        for row in found.get(statistic, ()):
            values[:, int((row["start"] - start) // HOUR_S)] = [row.get(it) for it in columns]
    return values
