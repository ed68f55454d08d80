"""Keeps hourly statistics of energy and cost in line with the ledger.

There are two for each appliance, for always-on and for the house.

The recorder is the only record of what has been written, so a restart or a crash changes nothing.
An hour that the ledger did not see is left as the recorder has it.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from homeassistant.components.recorder.models import StatisticData
from homeassistant.components.recorder.statistics import async_add_external_statistics, get_metadata
from homeassistant.core import HomeAssistant
from homeassistant.helpers.recorder import get_instance
from numpy.typing import NDArray

from ..const import DOMAIN
from ..engine import (
    ALWAYS_ON,
    HOUR_S,
    HOUSE,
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
from ..worker import Worker
from .recorded import Amount, async_clear, metadata, own_totals, totals_at
from .statistic_ids import (
    async_listed,
    cost_id,
    part_id,
    possible_cost_ids,
    possible_ids,
    statistic_id,
)

# Statistics that go this far beyond the store show that it is from an old backup.
_STALE_S = 12 * HOUR_S


@dataclass(frozen=True, slots=True)
class _Account:
    """What the ledger says of one statistic."""

    # The hour in progress, and the later times that the clock showed while it was ahead.
    hour: float
    undone: list[tuple[float, float]]
    statistic: str = ""
    name: str = ""
    # Without one, it counts energy.
    currency: str | None = None
    # Those that it takes over, if the recorder has them.
    absorbs: frozenset[str] = frozenset()
    # The start of each whole hour that it has seen, in order, and the two parts of its Amount.
    starts: tuple[float, ...] = ()
    values: tuple[float, ...] = ()
    kwh: tuple[float, ...] = ()
    # The hours that it has seen only a part of. The recorder may know more of those.
    incomplete: frozenset[float] = frozenset()

    def is_misdated(self, start: float, amount: Amount) -> bool:
        """Return whether a recorded hour has not come yet, and holds nothing that is its own."""
        was_shown = any(since - HOUR_S < start <= until for since, until in self.undone)
        return start >= self.hour and (was_shown or amount.value == 0)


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
        names = finder.names() | {
            it: finder.words.say(f"statistic_{it}") for it in (ALWAYS_ON, HOUSE)
        }
        read = partial(_accounts, finder, appliances, names, listed)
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
        hours = _summed_hours(hass, ids, since)
        if since and max(hours, default=0.0) > since + _STALE_S:
            hours = _summed_hours(hass, ids, 0.0)
        commands.append(RaiseHours(key, {start: it.value for start, it in hours.items()}))
    return commands


def _changes(totals: dict[float, Amount], before: Amount) -> dict[float, Amount]:
    pairs = zip(totals.items(), (before, *totals.values()), strict=False)
    return {start: total.plus(last, -1) for (start, total), last in pairs}


def _summed_hours(
    hass: HomeAssistant, statistics: Iterable[str], since: float
) -> dict[float, Amount]:
    hours: dict[float, Amount] = {}
    for statistic in statistics:
        before = totals_at(hass, [statistic], since)[statistic]
        for start, change in _changes(own_totals(hass, statistic, since), before).items():
            hours[start] = hours.get(start, Amount()).plus(change)
    return hours


def _accounts(
    finder: Finder,
    appliances: dict[str, ApplianceStatus],
    names: dict[str, str],
    listed: set[str],
    engine: Engine,
) -> list[_Account]:
    hours, now, accounts = engine.hours(), engine.appliances(), []
    # The hour in progress is left out, as it is for the grid, which the dashboard subtracts from.
    blank = _Account(floor_to(engine.now, HOUR_S), engine.undone())
    is_over = hours.starts < min(blank.hour, floor_to(system_time() + MINUTE_S, HOUR_S))
    kept = engine.kept_hours(hours)

    def of(values: Floats, known: NDArray[np.bool_]) -> tuple[float, ...]:
        return tuple(values[known & is_over].tolist())

    def add(key: str, statistic: str, name: str, absorbs: set[str], kwh: Floats | None) -> None:
        """Add an account of some energy, or else of all the cost."""
        own = kept[key]
        known = own.priced if kwh is None else own.seen
        account = replace(
            blank,
            statistic=statistic,
            name=name,
            currency=finder.hass.config.currency if kwh is None else None,
            absorbs=frozenset(absorbs - {statistic}),
            starts=of(hours.starts, known),
            values=of(own.cost if kwh is None else kwh, known),
            kwh=of(own.priced_kwh if kwh is None else kwh, known),
            incomplete=frozenset(of(hours.starts, own.incomplete)),
        )
        accounts.append(account)

    def add_cost(key: str, absorbs: set[str]) -> None:
        name = finder.words.say("statistic_cost", name=names[key])
        add(key, cost_id(statistic_id(key)), name, absorbs, None)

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
                add(key, part, f"{names[key]} ({finder.sources.name(plug)})", ids, kwh)
                rest_kwh, rest_ids = rest_kwh - kwh, rest_ids - ids
        add(key, statistic_id(key), names[key], rest_ids, rest_kwh)
        add_cost(key, possible_cost_ids(key, status))
    if all(it.unchecked_since is None for it in now.values()):
        for key in (ALWAYS_ON, HOUSE):
            add(key, statistic_id(key), names[key], set(), kept[key].kwh)
            add_cost(key, set())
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
        # An appliance is listed from the start, so that the dashboard can be given it.
        is_optional = account.currency or own in map(statistic_id, (ALWAYS_ON, HOUSE))
        if is_optional and not (rows or absorbed or known.keys() & {own, spare}):
            continue
        described = partial(metadata, name=account.name, currency=account.currency)
        if misdated:
            # Only a whole statistic can be cleared, so a spare holds the rest through any crash.
            async_add_external_statistics(hass, described(spare), rows)
            recorder.async_clear_statistics([own])
        async_add_external_statistics(hass, described(own), rows)
        if not await async_clear(hass, absorbed + ([spare] if misdated or spare in known else [])):
            return False
    return True


def _rows_to_write(
    hass: HomeAssistant, account: _Account, absorbed: list[str], spare: str | None
) -> tuple[list[StatisticData], bool]:
    """Return the sums from the earliest hour that differs from the recorder's.

    Also return whether some rows must go. In that case, these are all that are to be left.
    """
    own, since = account.statistic, min(account.starts, default=account.hour)
    total, recorded = totals_at(hass, [own], since)[own], own_totals(hass, own, since)
    changes = _changes(recorded, total)
    misdated = {start for start, it in changes.items() if account.is_misdated(start, it)}
    # A merge brings the other appliance's whole past, also from before the ledger's.
    if absorbed or misdated or spare:
        since, total, recorded = 0.0, Amount(), own_totals(hass, own, 0.0)
        changes = _changes(recorded, total)
    hours = _summed_hours(hass, filter(None, [spare]), since)
    hours |= {start: it for start, it in changes.items() if start not in misdated}
    for start, change in _summed_hours(hass, absorbed, since).items():
        hours[start] = hours.get(start, Amount()).plus(change)
    for start, value, kwh in zip(account.starts, account.values, account.kwh, strict=True):
        if start not in account.incomplete or kwh >= hours.get(start, Amount()).kwh:
            hours[start] = Amount(value, kwh)
    rows: list[StatisticData] = []
    for start, amount in sorted(hours.items()):
        # Only money can fall.
        used_kwh = max(amount.value, 0)
        total = total.plus(amount if account.currency else Amount(used_kwh, used_kwh))
        if rows or misdated or recorded.get(start) != total:
            rows.append(total.row(start))
    return rows, bool(misdated)
