"""Gives an appliance a past, from its plug's statistics of the time before it was measured here.

A past is a statistic of its own, which ends where the appliance's begins. So it overwrites no
hour, moves no total, and is taken back by deleting it. The recorder alone knows that there is one.
"""

import asyncio
import math
from dataclasses import dataclass
from datetime import date
from functools import partial

import numpy as np
from homeassistant.components.recorder.models import StatisticData
from homeassistant.components.recorder.statistics import async_add_external_statistics
from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers.recorder import get_instance

from ..const import DOMAIN
from ..coordinator import Coordinator
from ..engine import (
    DAY_S,
    HOUR_S,
    Engine,
    Floats,
    Role,
    floor_to,
    hourly_prices,
    is_plug_load,
    midnight,
    plug_kwh,
    plug_load,
    without_inner,
)
from ..sources.history import has_recorder
from ..sources.sensors import Sources
from .prices import PriceFollower
from .recorded import Amount, async_clear, by_hour, extents, metadata, totals_at
from .statistic_ids import cost_id, past_id, possible_ids

# The recorder is given this many hours at a time, and records the home in between.
_STEP_HOURS = 30 * 24
# A battery's price needs the hours before, and a sensor's idle hours a price from nearby.
_LEAD_HOURS = 48


@dataclass(frozen=True, slots=True)
class Past:
    """What a plug knows of the time before its appliance's own statistics."""

    appliance: str
    plug: str
    plug_name: str
    # From when the plug's statistics go, if it has any, and where the appliance's own begin.
    first: float | None
    until: float
    # What has been given to the appliance so far.
    given: tuple[float, float] | None
    kwh: float
    is_copying: bool

    @property
    def statistic(self) -> str:
        """Return the id of its energy."""
        return past_id(plug_load(self.plug))


class Pasts:
    """Lists, gives and takes back the pasts. Each is copied in the background."""

    def __init__(self, coordinator: Coordinator, prices: PriceFollower) -> None:
        """Do nothing until asked."""
        self._coordinator, self._prices, self._hass = coordinator, prices, coordinator.hass
        self._copying: dict[str, asyncio.Task[None]] = {}
        self._lock = asyncio.Lock()
        # Counts up whenever one has been copied or taken back.
        self.changes = 0

    async def async_list(self) -> list[Past]:
        """Return those that were given, and those that could be."""
        if not has_recorder(self._hass) or not self._coordinator.ready.is_set():
            return []
        seen_since = await self._coordinator.async_read(_seen_since)
        return await get_instance(self._hass).async_add_executor_job(self._list, seen_since)

    async def async_give(self, plug: str, since: date) -> None:
        """Begin to copy a plug's hours from a local day on."""
        async with self._lock:
            past = await self._async_find(plug)
            start = midnight(since, self._coordinator.sources.home.time_zone)
            if past.first is None or (start := max(start, past.first)) >= past.until:
                raise ServiceValidationError(translation_domain=DOMAIN, translation_key="no_past")
            await self._async_remove(past)
            self._async_start(past, start)

    async def async_take_back(self, plug: str) -> None:
        """Delete a past. The plug's own statistics stay."""
        async with self._lock:
            await self._async_remove(await self._async_find(plug))
        self._coordinator.async_refresh()

    async def async_mend(self) -> None:
        """Finish what a restart broke off, and give way to hours that a merge has brought."""
        async with self._lock:
            for past in await self.async_list():
                if past.given is None or past.first is None or past.is_copying:
                    continue
                status = self._coordinator.view.appliances.get(past.appliance)
                # Two plugs measure two things, but the mains has seen this plug's hours too.
                in_mains = status and not all(map(is_plug_load, status.loads))
                if past.given[1] > past.until and in_mains:
                    await self._async_remove(past)
                    self._async_start(past, past.given[0])
                elif past.given[1] < past.until:
                    self._async_start(past, past.given[1])

    def _list(self, seen_since: dict[str, float]) -> list[Past]:
        hass, sources = self._hass, self._coordinator.sources
        statuses = {k: it for k, it in self._coordinator.view.appliances.items() if k in seen_since}
        # Whatever came to a plug later was not on it before.
        owners = {
            plug: key
            for key, it in statuses.items()
            for plug in it.plugs
            if plug_load(plug) in it.loads
        }
        own = {key: possible_ids(key, statuses[key]) for key in owners.values()}
        theirs = {plug: set(filter(None, _statistics(sources, plug))) for plug in owners}
        ids = {plug: past_id(plug_load(plug)) for plug in owners}
        known = extents(hass, set(ids.values()).union(*own.values(), *theirs.values()))
        totals, found = totals_at(hass, set(ids.values()), 1e12), []
        for plug, key in owners.items():
            until = min([seen_since[key], *(known[it][0] for it in own[key] & known.keys())])
            first = min((known[it][0] for it in theirs[plug] & known.keys()), default=None)
            given, is_copying = known.get(ids[plug]), plug in self._copying
            if given or is_copying or (first is not None and first + DAY_S <= until):
                name, kwh = sources.name(plug), totals[ids[plug]].value
                found.append(Past(key, plug, name, first, until, given, kwh, is_copying))
        return found

    async def _async_find(self, plug: str) -> Past:
        for past in await self.async_list():
            if past.plug == plug:
                return past
        raise ServiceValidationError(translation_domain=DOMAIN, translation_key="no_past")

    async def _async_remove(self, past: Past) -> None:
        if task := self._copying.pop(past.plug, None):
            task.cancel()
        await async_clear(self._hass, [past.statistic, cost_id(past.statistic)])
        self.changes += 1

    @callback
    def _async_start(self, past: Past, start: float) -> None:
        coordinator = self._coordinator

        async def copy() -> None:
            with coordinator.failures.contained("statistics"):
                await self._async_copy(past, math.ceil(start / HOUR_S) * HOUR_S)
            del self._copying[past.plug]
            self.changes += 1
            coordinator.async_refresh()

        self._copying[past.plug] = coordinator.entry.async_create_background_task(
            self._hass, copy(), f"{DOMAIN} past", eager_start=False
        )
        coordinator.async_refresh()

    async def _async_copy(self, past: Past, since: float) -> None:
        """Copy forwards, so that the total is right wherever it is broken off."""
        hass, coordinator = self._hass, self._coordinator
        say = partial(coordinator.words.say, name=coordinator.names().get(past.appliance, ""))
        name = say("statistic_earlier")
        for start in np.arange(since, past.until, _STEP_HOURS * HOUR_S).tolist():
            costs, energy = await get_instance(hass).async_add_executor_job(self._rows, past, start)
            # The energy goes last, because it tells where to carry on.
            if costs:
                cost_name = say("statistic_cost", name=name)
                described = metadata(cost_id(past.statistic), cost_name, hass.config.currency)
                async_add_external_statistics(hass, described, costs)
            if energy:
                async_add_external_statistics(hass, metadata(past.statistic, name), energy)
                if not await async_clear(hass, []):
                    raise TimeoutError("the recorder does not write")

    def _rows(self, past: Past, start: float) -> tuple[list[StatisticData], list[StatisticData]]:
        """Return the rows of the cost and of the energy, for the hours of one step that had any."""
        hass, sources = self._hass, self._coordinator.sources
        inner = (it.id for it in sources.home.with_role(Role.PLUG) if it.parent == past.plug)
        outer_kwh, *inner_kwh = (_kwh(hass, sources, it, start) for it in (past.plug, *inner))
        kwh, lead = without_inner(outer_kwh, inner_kwh), start - _LEAD_HOURS * HOUR_S
        billed = self._prices.billed(lead, start + _STEP_HOURS * HOUR_S)
        prices = hourly_prices(billed, lead, _LEAD_HOURS + _STEP_HOURS)[_LEAD_HOURS:]
        starts = start + HOUR_S * np.arange(_STEP_HOURS)

        def rows(statistic: str, values: Floats) -> list[StatisticData]:
            total, found = totals_at(hass, [statistic], start)[statistic], []
            wanted = np.isfinite(values) & (kwh > 0) & (starts < past.until)
            for hour, value, used_kwh in np.array([starts, values, kwh]).T[wanted].tolist():
                total = total.plus(Amount(value, used_kwh))
                found.append(total.row(hour))
            return found

        return rows(cost_id(past.statistic), kwh * prices), rows(past.statistic, kwh)


def _seen_since(engine: Engine) -> dict[str, float]:
    """Return each appliance's first hour in the ledger, or else the one in progress."""
    hours, now = engine.hours(), floor_to(engine.now, HOUR_S)
    return {key: float(hours.starts[it].min(initial=now)) for key, it in hours.seen.items()}


def _statistics(sources: Sources, plug: str) -> tuple[str | None, str | None]:
    """Return those of a plug's power and of its counter."""
    counter = next((it.id for it in sources.home.with_role(Role.COUNTER) if it.parent == plug), "")
    return sources.entity_ids.get(plug), sources.entity_ids.get(counter)


def _kwh(hass: HomeAssistant, sources: Sources, plug: str, start: float) -> Floats:
    power, counter = _statistics(sources, plug)
    (mean_w,) = by_hour(hass, power, start, _STEP_HOURS, "mean")
    (sums_kwh,) = by_hour(hass, counter, start - HOUR_S, _STEP_HOURS + 1, "sum")
    is_inverted = any(it.inverted for it in sources.home.sensors if it.id == plug)
    return plug_kwh(-mean_w if is_inverted else mean_w, sums_kwh)
