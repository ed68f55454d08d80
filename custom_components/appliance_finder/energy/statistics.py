"""Keeps an hourly external statistic for each appliance in line with the ledger.

The recorder is the only record of what has been written, so a restart or a crash changes nothing.
"""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from homeassistant.components.recorder.models import (
    StatisticData,
    StatisticMeanType,
    StatisticMetaData,
)
from homeassistant.components.recorder.statistics import (
    async_add_external_statistics,
    get_metadata,
    statistic_during_period,
    statistics_during_period,
)
from homeassistant.const import UnitOfEnergy
from homeassistant.core import HomeAssistant
from homeassistant.helpers.recorder import get_instance
from homeassistant.util.dt import utc_from_timestamp
from homeassistant.util.unit_conversion import EnergyConverter

from ..const import DOMAIN
from ..engine import HOUR_S, ApplianceStatus, Engine, Floats, floor_to
from ..finder import Finder
from ..sources.sensors import Sources
from .statistic_ids import async_listed, part_id, possible_ids, statistic_id

_UNITS = {EnergyConverter.UNIT_CLASS: str(UnitOfEnergy.KILO_WATT_HOUR)}
# Sums are kept to a milliwatt-hour, so that rounding noise rewrites nothing.
_PLACES = 6
# A recorder that takes longer has failed, and the next update tries again.
_WRITE_LIMIT_S = 600


@dataclass(frozen=True, slots=True)
class _Account:
    """What the ledger says of one statistic."""

    statistic: str
    name: str
    # Those that it takes over, if the recorder has them.
    absorbs: frozenset[str]
    # By the start of each whole hour, in order.
    kwh: dict[float, float]
    first_hour: float
    confirmed_at: float


class Statistics:
    """Remembers what it last wrote, so that an update which changes nothing costs little."""

    def __init__(self, finder: Finder) -> None:
        """Start with nothing written."""
        self._finder = finder
        self._written: dict[str, _Account] = {}

    async def async_write(self, appliances: dict[str, ApplianceStatus]) -> None:
        """Write those that have changed. `appliances` is what the dashboard was revised for."""
        finder, written = self._finder, self._written
        listed = {it["stat_consumption"] for it in await async_listed(finder.hass)}
        read = partial(_accounts, appliances, finder.names(), finder.sources, listed)
        accounts = {it.statistic: it for it in await finder.async_read(read)}
        changed = [it for key, it in accounts.items() if it != written.get(key)]
        self._written = {}
        if not changed or await _async_write(finder.hass, changed):
            self._written = accounts


def _accounts(
    appliances: dict[str, ApplianceStatus],
    names: dict[str, str],
    sources: Sources,
    listed: set[str],
    engine: Engine,
) -> list[_Account]:
    hours, accounts = engine.hours(), []
    # The hour in progress is left out, as it is for the grid, which the dashboard subtracts from.
    starts = hours.starts[:-1].tolist()
    loads_now = {key: it.loads for key, it in engine.appliances().items()}
    first_hour = floor_to(engine.began or engine.now, HOUR_S)

    def add(key: str, statistic: str, name: str, absorbs: set[str], kwh: Floats) -> None:
        by_hour = dict(zip(starts, kwh[:-1].tolist(), strict=True))
        confirmed_at = appliances[key].confirmed_at
        others = frozenset(absorbs - {statistic})
        accounts.append(_Account(statistic, name, others, by_hour, first_hour, confirmed_at))

    for key, status in appliances.items():
        # One that has changed since waits for the next turn.
        if key not in names or loads_now.get(key) != status.loads:
            continue
        rest_kwh, rest_ids = hours.kwh[key], possible_ids(key, status)
        for plug in status.plugs:
            if (part := part_id(key, plug)) in listed:
                kwh = engine.hours_on_plug(hours, key, plug)
                ids = {part, *_ids_on(engine, status, plug)} & rest_ids - {statistic_id(key)}
                add(key, part, f"{names[key]} ({sources.name(plug)})", ids, kwh)
                rest_kwh, rest_ids = rest_kwh - kwh, rest_ids - ids
        add(key, statistic_id(key), names[key], rest_ids, rest_kwh)
    return accounts


def _ids_on(engine: Engine, status: ApplianceStatus, plug: str) -> Iterator[str]:
    """Yield the statistics that an appliance's loads may have had for their time on a plug."""
    for load in status.loads:
        yield part_id(load, plug)
        if engine.plugs_of(load) == {plug}:
            yield statistic_id(load)


async def _async_write(hass: HomeAssistant, accounts: list[_Account]) -> bool:
    """Return whether the recorder got to the end."""
    recorder = get_instance(hass)
    known = await recorder.async_add_executor_job(
        partial(get_metadata, hass, statistic_source=DOMAIN)
    )
    for account in accounts:
        absorbed = sorted(account.absorbs & known.keys())
        rows = await recorder.async_add_executor_job(_rows_to_write, hass, account, absorbed)
        async_add_external_statistics(hass, _metadata(account), rows)
        # The recorder works in order, so this also tells when the rows can be read back.
        done = asyncio.Event()
        recorder.async_clear_statistics(absorbed, on_done=partial(_set_soon, hass, done))
        with suppress(TimeoutError):
            await asyncio.wait_for(done.wait(), _WRITE_LIMIT_S)
        if not done.is_set():
            return False
    return True


def _set_soon(hass: HomeAssistant, done: asyncio.Event) -> None:
    hass.loop.call_soon_threadsafe(done.set)


def _metadata(account: _Account) -> StatisticMetaData:
    return StatisticMetaData(
        source=DOMAIN,
        statistic_id=account.statistic,
        name=account.name,
        has_sum=True,
        mean_type=StatisticMeanType.NONE,
        unit_class=EnergyConverter.UNIT_CLASS,
        unit_of_measurement=UnitOfEnergy.KILO_WATT_HOUR,
    )


def _rows_to_write(
    hass: HomeAssistant, account: _Account, absorbed: list[str]
) -> list[StatisticData]:
    """Return the sums from the earliest hour that differs from the recorder's."""
    if not account.kwh:
        return []
    own, ledger_start = account.statistic, min(account.kwh)
    # A merge brings the other appliance's whole past, also from before the ledger's.
    since = 0.0 if absorbed else ledger_start
    recorded = recorded_hours(hass, own, since)
    kwh = {start: change for start, (change, _) in recorded.items()}
    for other in absorbed:
        for start, (change, _) in recorded_hours(hass, other, since).items():
            kwh[start] = kwh.get(start, 0.0) + change
    # Energy from before the engine began means that it has started afresh, after its store was
    # lost. It has not learnt everything again at once, and must not wipe what was known.
    afresh = _sum_before(hass, own, account.first_hour) > 0
    for start, booked in account.kwh.items():
        keep = afresh and start < account.confirmed_at
        kwh[start] = max(booked, kwh.get(start, 0.0)) if keep else booked
    rows: list[StatisticData] = []
    total = _sum_before(hass, own, since)
    for start in sorted(kwh):
        total = round(total + max(kwh[start], 0), _PLACES)
        if rows or start not in recorded or recorded[start][1] != total:
            rows.append(StatisticData(start=utc_from_timestamp(start), state=total, sum=total))
    return rows


def recorded_hours(
    hass: HomeAssistant, statistic: str, since: float
) -> dict[float, tuple[float, float]]:
    """Return each recorded hour's energy, and the sum at its end."""
    found = statistics_during_period(
        hass, utc_from_timestamp(since), None, {statistic}, "hour", _UNITS, {"change", "sum"}
    )
    return {it["start"]: (it["change"] or 0.0, it["sum"] or 0.0) for it in found.get(statistic, ())}


def _sum_before(hass: HomeAssistant, statistic: str, time: float) -> float:
    end = utc_from_timestamp(time)
    found = statistic_during_period(hass, None, end, statistic, {"change"}, _UNITS)
    return float(found.get("change") or 0.0)
