"""Keeps an hourly external statistic for each appliance in line with the ledger.

The recorder is the only record of what has been written, so a restart or a crash changes nothing.
An hour that the ledger did not see is left as the recorder has it.
"""

import asyncio
from collections.abc import Iterable, Iterator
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
from ..engine import (
    HOUR_S,
    MINUTE_S,
    ApplianceStatus,
    CommandError,
    Engine,
    Floats,
    RaiseHours,
    floor_to,
)
from ..finder import Finder
from ..sources.clock import system_time
from ..sources.sensors import Sources
from ..worker import Worker
from .statistic_ids import async_listed, part_id, possible_ids, statistic_id
from .totals import KWH_UNITS

# Sums are kept to a milliwatt-hour, so that rounding noise rewrites nothing.
_PLACES = 6
# A recorder that takes longer has failed, and the next update tries again.
_WRITE_LIMIT_S = 600
# Statistics that go this far beyond the store show that it is from an old backup.
_STALE_S = 12 * HOUR_S


@dataclass(frozen=True, slots=True)
class _Account:
    """What the ledger says of one statistic."""

    statistic: str
    name: str
    # Those that it takes over, if the recorder has them.
    absorbs: frozenset[str]
    # By the start of each whole hour that it has seen, in order.
    kwh: dict[float, float]
    # The hour in progress, and the later times that the clock showed while it was ahead.
    hour: float
    undone: list[tuple[float, float]]

    def is_misdated(self, start: float, kwh: float) -> bool:
        """Return whether a recorded hour has not come yet, and holds nothing that is its own."""
        was_shown = any(since - HOUR_S < start <= until for since, until in self.undone)
        return start >= self.hour and (was_shown or kwh == 0)


class Statistics:
    """Remembers what it last wrote, so that an update which changes nothing costs little."""

    def __init__(self, finder: Finder) -> None:
        """Start with nothing written."""
        self._finder = finder
        self._written: dict[str, _Account] = {}

    async def async_write(self, appliances: dict[str, ApplianceStatus]) -> None:
        """Write those that have changed. `appliances` is what the dashboard was revised for."""
        finder, written = self._finder, self._written
        await self._async_keep_recorded(appliances)
        listed = {it["stat_consumption"] for it in await async_listed(finder.hass)}
        read = partial(_accounts, appliances, finder.names(), finder.sources, listed)
        accounts = {it.statistic: it for it in await finder.async_read(read)}
        changed = [it for key, it in accounts.items() if it != written.get(key)]
        self._written = {}
        if not changed or await _async_write(finder.hass, changed):
            self._written = accounts

    async def _async_keep_recorded(self, appliances: dict[str, ApplianceStatus]) -> None:
        """Give the ledger what was recorded for the hours that it may have missed."""
        finder, hass = self._finder, self._finder.hass
        unchecked = {key: it for key, it in appliances.items() if it.unchecked_since is not None}
        if not unchecked:
            return
        commands = await get_instance(hass).async_add_executor_job(_recorded, hass, unchecked)

        def work(worker: Worker) -> None:
            for command in commands:
                # One may have been deleted meanwhile.
                with suppress(CommandError):
                    worker.command(command)

        await finder.runner.async_work(work, taught=False)


def _recorded(hass: HomeAssistant, appliances: dict[str, ApplianceStatus]) -> list[RaiseHours]:
    known, commands = get_metadata(hass, statistic_source=DOMAIN), []
    for key, status in appliances.items():
        ids, since = possible_ids(key, status) & known.keys(), status.unchecked_since or 0.0
        kwh = _summed_hours(hass, ids, since)
        if since and max(kwh, default=0.0) > since + _STALE_S:
            kwh = _summed_hours(hass, ids, 0.0)
        commands.append(RaiseHours(key, kwh))
    return commands


def _summed_hours(
    hass: HomeAssistant, statistics: Iterable[str], since: float
) -> dict[float, float]:
    kwh: dict[float, float] = {}
    for statistic in statistics:
        for start, (change, _) in recorded_hours(hass, statistic, since).items():
            kwh[start] = kwh.get(start, 0.0) + change
    return kwh


def _accounts(
    appliances: dict[str, ApplianceStatus],
    names: dict[str, str],
    sources: Sources,
    listed: set[str],
    engine: Engine,
) -> list[_Account]:
    hours, accounts = engine.hours(), []
    # The hour in progress is left out, as it is for the grid, which the dashboard subtracts from.
    hour = floor_to(engine.now, HOUR_S)
    is_over = hours.starts < min(hour, floor_to(system_time() + MINUTE_S, HOUR_S))
    now = engine.appliances()

    def add(key: str, statistic: str, name: str, absorbs: set[str], kwh: Floats) -> None:
        known = is_over & hours.seen[key]
        by_hour = dict(zip(hours.starts[known].tolist(), kwh[known].tolist(), strict=True))
        others = frozenset(absorbs - {statistic})
        accounts.append(_Account(statistic, name, others, by_hour, hour, engine.undone()))

    for key, status in appliances.items():
        # One that has changed since waits for the next turn.
        if key not in names or key not in now or now[key].loads != status.loads:
            continue
        if now[key].unchecked_since is not None:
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
        own, spare = account.statistic, f"{account.statistic}_spare"
        absorbed = sorted(account.absorbs & known.keys())
        rows, misdated = await recorder.async_add_executor_job(
            _rows_to_write, hass, account, absorbed, spare if spare in known else None
        )
        if misdated:
            # Only a whole statistic can be cleared, so a spare holds the rest through any crash.
            async_add_external_statistics(hass, _metadata(account, spare), rows)
            recorder.async_clear_statistics([own])
        async_add_external_statistics(hass, _metadata(account, own), rows)
        # The recorder works in order, so this also tells when the rows can be read back.
        done = asyncio.Event()
        spares = [spare] if misdated or spare in known else []
        recorder.async_clear_statistics(absorbed + spares, on_done=partial(_set_soon, hass, done))
        with suppress(TimeoutError):
            await asyncio.wait_for(done.wait(), _WRITE_LIMIT_S)
        if not done.is_set():
            return False
    return True


def _set_soon(hass: HomeAssistant, done: asyncio.Event) -> None:
    hass.loop.call_soon_threadsafe(done.set)


def _metadata(account: _Account, statistic: str) -> StatisticMetaData:
    return StatisticMetaData(
        source=DOMAIN,
        statistic_id=statistic,
        name=account.name,
        has_sum=True,
        mean_type=StatisticMeanType.NONE,
        unit_class=EnergyConverter.UNIT_CLASS,
        unit_of_measurement=UnitOfEnergy.KILO_WATT_HOUR,
    )


def _rows_to_write(
    hass: HomeAssistant, account: _Account, absorbed: list[str], spare: str | None
) -> tuple[list[StatisticData], bool]:
    """Return the sums from the earliest hour that differs from the recorder's.

    Also return whether some rows must go. In that case, these are all that are to be left.
    """
    own, since = account.statistic, min(account.kwh, default=account.hour)
    recorded = recorded_hours(hass, own, since)
    misdated = {it for it, (change, _) in recorded.items() if account.is_misdated(it, change)}
    # A merge brings the other appliance's whole past, also from before the ledger's.
    if absorbed or misdated or spare:
        since, recorded = 0.0, recorded_hours(hass, own, 0.0)
    kwh = _summed_hours(hass, filter(None, [spare]), since)
    kwh |= {start: change for start, (change, _) in recorded.items() if start not in misdated}
    for start, change in _summed_hours(hass, absorbed, since).items():
        kwh[start] = kwh.get(start, 0.0) + change
    kwh |= account.kwh
    rows: list[StatisticData] = []
    total = _sum_before(hass, own, since)
    for start in sorted(kwh):
        total = round(total + max(kwh[start], 0), _PLACES)
        if rows or misdated or start not in recorded or recorded[start][1] != total:
            rows.append(StatisticData(start=utc_from_timestamp(start), state=total, sum=total))
    return rows, bool(misdated)


def recorded_hours(
    hass: HomeAssistant, statistic: str, since: float
) -> dict[float, tuple[float, float]]:
    """Return each recorded hour's energy, and the sum at its end."""
    found = statistics_during_period(
        hass, utc_from_timestamp(since), None, {statistic}, "hour", KWH_UNITS, {"change", "sum"}
    )
    return {it["start"]: (it["change"] or 0.0, it["sum"] or 0.0) for it in found.get(statistic, ())}


def _sum_before(hass: HomeAssistant, statistic: str, time: float) -> float:
    end = utc_from_timestamp(time)
    found = statistic_during_period(hass, None, end, statistic, {"change"}, KWH_UNITS)
    return float(found.get("change") or 0.0)
