"""Keeps an hourly external statistic for each appliance in line with the ledger.

The recorder is the only record of what has been written, so a restart or a crash changes nothing.
"""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace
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
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.recorder import get_instance
from homeassistant.util import slugify
from homeassistant.util.dt import utc_from_timestamp
from homeassistant.util.unit_conversion import EnergyConverter

from .backfill import has_recorder
from .const import DOMAIN
from .engine.engine import Engine
from .engine.units import HOUR_S, floor_to
from .engine.views.energy import Hours
from .finder import Finder
from .follower import async_follow

_UNITS = {EnergyConverter.UNIT_CLASS: str(UnitOfEnergy.KILO_WATT_HOUR)}
# Sums are kept to a milliwatt-hour, so that rounding noise rewrites nothing.
_PLACES = 6
# A recorder that takes longer has failed, and the next update tries again.
_WRITE_LIMIT_S = 600


def statistic_id(key: str) -> str:
    """Return the id of an appliance's statistic."""
    return f"{DOMAIN}:{slugify(key)}"


def absorbed_ids(key: str, loads: tuple[str, ...]) -> frozenset[str]:
    """Return the statistics that an appliance's loads had, if they were once appliances too."""
    return frozenset(map(statistic_id, loads)) - {statistic_id(key)}


@dataclass(frozen=True, slots=True)
class _Account:
    """What the ledger says of one appliance."""

    key: str
    loads: tuple[str, ...]
    # By the start of each whole hour, in order.
    kwh: dict[float, float]
    first_hour: float
    confirmed_at: float
    name: str = ""


@callback
def async_keep_statistics(finder: Finder) -> None:
    """Write the statistics after each update that changes them."""
    hass = finder.hass
    if not has_recorder(hass):
        return
    written: dict[str, _Account] = {}

    async def write_statistics() -> None:
        if not finder.ready.is_set() or not (finder.view.appliances or written):
            return
        read = await finder.async_read(_accounts)
        names = finder.appliances.names()
        accounts = {it.key: replace(it, name=names[it.key]) for it in read if it.key in names}
        changed = [it for key, it in accounts.items() if it != written.get(key)]
        written.clear()
        if not changed or await _async_write(hass, changed):
            written.update(accounts)

    finder.entry.async_on_unload(async_follow(finder, write_statistics))


def _accounts(engine: Engine) -> list[_Account]:
    hours, state = Hours.read(engine.loads), engine.state
    # The hour in progress is left out, as it is for the grid, which the dashboard subtracts from.
    starts = hours.starts[:-1].tolist()
    return [
        _Account(
            key,
            tuple(appliance.loads),
            dict(zip(starts, hours.kwh[key][:-1].tolist(), strict=True)),
            floor_to(state.began or state.now, HOUR_S),
            appliance.confirmed_at,
        )
        for key, appliance in state.appliances.items()
    ]


async def _async_write(hass: HomeAssistant, accounts: list[_Account]) -> bool:
    """Return whether the recorder got to the end."""
    recorder = get_instance(hass)
    known = await recorder.async_add_executor_job(
        partial(get_metadata, hass, statistic_source=DOMAIN)
    )
    for account in accounts:
        absorbed = sorted(absorbed_ids(account.key, account.loads) & known.keys())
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
        statistic_id=statistic_id(account.key),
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
    own, ledger_start = statistic_id(account.key), min(account.kwh)
    # A merge brings the other appliance's whole past, also from before the ledger's.
    since = 0.0 if absorbed else ledger_start
    recorded = _recorded(hass, own, since)
    kwh = {start: change for start, (change, _) in recorded.items()}
    for other in absorbed:
        for start, (change, _) in _recorded(hass, other, since).items():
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


def _recorded(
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
