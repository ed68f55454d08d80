"""Tells the engine of the prices in the Energy settings, as they were and as they change."""

import asyncio
import math
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from homeassistant.components.energy.data import EnergyManager
from homeassistant.components.recorder.statistics import statistics_during_period
from homeassistant.const import EVENT_RECORDER_5MIN_STATISTICS_GENERATED, UnitOfEnergy
from homeassistant.core import Event, EventStateChangedData, HomeAssistant, State, callback
from homeassistant.helpers.event import async_track_state_change_event
from homeassistant.helpers.recorder import get_instance
from homeassistant.util.dt import utc_from_timestamp, utcnow
from homeassistant.util.unit_conversion import EnergyConverter

from ..const import DOMAIN
from ..coordinator import Coordinator
from ..engine import DAY_S, FLOWS, HOUR_S, LATE_S, Meter, Schedule, SetTariff, measures_supply
from ..sources.history import async_states_since, has_recorder
from .totals import KWH_UNITS

_MONTH_S = 32 * DAY_S
# A coarse counter may take hours to show its next step.
_LATELY_S = 12 * HOUR_S
# For each of FLOWS, the type of source and its counter.
_COUNTERS = (
    ("grid", "stat_energy_from"),
    ("grid", "stat_energy_to"),
    ("solar", "stat_energy_from"),
    ("battery", "stat_energy_from"),
    ("battery", "stat_energy_to"),
)


@dataclass(frozen=True, slots=True)
class _Connection:
    """One direction of a grid connection. As for the dashboard, the first price given counts."""

    counter: str | None
    bill: str | None
    entity: str | None
    fixed: float | None

    @classmethod
    def all(cls, sources: Iterable[Any], counter: str, bill: str, suffix: str) -> tuple[Self, ...]:
        """Return those that count anything, if any of them has a price."""
        keys = counter, bill, f"entity_energy_price{suffix}", f"number_energy_price{suffix}"
        found = [cls(*map(it.get, keys)) for it in sources if it["type"] == "grid"]
        used = tuple(it for it in found if it.counter or it.has_price)
        return used if any(it.has_price for it in used) else ()

    @property
    def has_price(self) -> bool:
        return bool(self.bill or self.entity) or self.fixed is not None


@dataclass(frozen=True, slots=True)
class _Settings:
    imports: tuple[_Connection, ...]
    exports: tuple[_Connection, ...]
    # The counters of each flow, where only they tell of solar or a battery.
    flows: dict[str, list[str]]

    @property
    def entities(self) -> set[str]:
        return {it.entity for it in (*self.imports, *self.exports) if it.entity and not it.bill}

    @property
    def statistics(self) -> set[str]:
        wanted: set[str | None] = {it for counters in self.flows.values() for it in counters}
        for side in (self.imports, self.exports):
            wanted.update(it.bill for it in side)
            wanted.update(it.counter for it in side if it.bill or len(side) > 1)
        return set(filter(None, wanted))

    def flows_kw(self, counted: dict[str, Schedule]) -> dict[str, list[Schedule]]:
        return {
            name: [counted[it] for it in counters if it in counted]
            for name, counters in self.flows.items()
        }


class PriceFollower:
    """Follows the settings, the price entities, and the statistics where those are needed."""

    def __init__(self, coordinator: Coordinator, manager: EnergyManager) -> None:
        """Do nothing until started."""
        self._coordinator, self._manager, self._hass = coordinator, manager, coordinator.hass
        self._settings = _Settings((), (), {})
        # By entity, each change of its price.
        self._changes: dict[str, dict[float, float]] = {}
        self._listening = ExitStack()
        self._lock = asyncio.Lock()

    @property
    def has_price(self) -> bool:
        """Return whether the settings give one."""
        return bool(self._read_settings().imports)

    async def async_start(self) -> None:
        """Read the past prices, and follow them from now on."""
        entry = self._coordinator.entry
        entry.async_on_unload(self._listening.close)
        entry.async_on_unload(self._coordinator.async_listen(None, self._async_look))
        self._async_follow(self._read_settings())
        await self._async_tell(_MONTH_S)

    def billed(self, since: float, until: float) -> SetTariff:
        """Return what the dashboard's own cost statistics say of an earlier time. It blocks."""
        settings, home = self._read_settings(by_counters=True), self._coordinator.sources.home
        cost_sensors = self._hass.data.get("energy", {}).get("cost_sensors", {})
        imports, exports = (
            tuple(replace(it, bill=it.bill or cost_sensors.get(it.counter)) for it in side)
            for side in (settings.imports, settings.exports)
        )
        # Without their counters, what solar or a battery gave would be priced as the grid's.
        if measures_supply(home) and not settings.flows:
            imports = ()
        counted = _rates(
            self._hass, _Settings(imports, exports, settings.flows).statistics, since, until
        )

        def meter(it: _Connection, *, is_free: bool) -> Meter:
            rows = [counted.get(name or "", Schedule()) for name in (it.counter, it.bill)]
            return Meter(Schedule.of((-math.inf, 0.0)) if is_free else None, *rows)

        return SetTariff(
            at=until,
            since=since,
            settings="",
            imports=tuple(meter(it, is_free=False) for it in imports),
            exports=tuple(meter(it, is_free=not it.has_price) for it in exports),
            flows_kw=settings.flows_kw(counted),
        )

    def _read_settings(self, *, by_counters: bool = False) -> _Settings:
        sources: list[Any] = self._manager.data["energy_sources"] if self._manager.data else []
        if not (imports := _Connection.all(sources, "stat_energy_from", "stat_cost", "")):
            return _Settings((), (), {})
        exports = _Connection.all(sources, "stat_energy_to", "stat_compensation", "_export")
        flows = {
            name: [it[key] for it in sources if it["type"] == kind and it.get(key)]
            for name, (kind, key) in zip(FLOWS, _COUNTERS, strict=True)
        }
        is_needed = flows["imported"] and (flows["solar"] or flows["discharged"])
        is_measured = measures_supply(self._coordinator.sources.home) and not by_counters
        return _Settings(imports, exports, flows if is_needed and not is_measured else {})

    @callback
    def _async_look(self) -> None:
        if (settings := self._read_settings()) != self._settings:
            self._async_follow(settings)
            self._async_tell_soon(_MONTH_S)

    @callback
    def _async_follow(self, settings: _Settings) -> None:
        self._listening.close()
        self._settings, self._changes = settings, {it: {} for it in settings.entities}
        hass, on_close = self._hass, self._listening.callback
        on_close(async_track_state_change_event(hass, settings.entities, self._async_changed))
        if settings.statistics:
            compiled = EVENT_RECORDER_5MIN_STATISTICS_GENERATED
            on_close(hass.bus.async_listen(compiled, self._async_compiled))

    @callback
    def _async_changed(self, event: Event[EventStateChangedData]) -> None:
        changes, now = self._changes[event.data["entity_id"]], event.time_fired_timestamp
        if (price := _price(event.data["new_state"])) != _price(event.data["old_state"]):
            changes[now] = price
            self._async_tell_soon(_LATELY_S)

    @callback
    def _async_compiled(self, event: Event[Any]) -> None:
        # A supplier's own statistics come hours or days late.
        has_late = any(":" in it for it in self._settings.statistics)
        self._async_tell_soon(LATE_S if has_late and utcnow().minute < 5 else _LATELY_S)

    @callback
    def _async_tell_soon(self, back_s: float) -> None:
        job = self._async_tell(back_s)
        self._coordinator.entry.async_create_background_task(self._hass, job, f"{DOMAIN} prices")

    async def _async_tell(self, back_s: float) -> None:
        async with self._lock:
            with self._coordinator.failures.contained("prices"):
                command = await self._async_read(back_s)
                await self._coordinator.runner.async_set_tariff(command, is_new=back_s == _MONTH_S)

    async def _async_read(self, back_s: float) -> SetTariff:
        hass, settings, changes = self._hass, self._settings, self._changes
        since = (utcnow().timestamp() - back_s) // HOUR_S * HOUR_S
        for entity_id, known in changes.items() if back_s == _MONTH_S else ():
            states = await async_states_since(hass, entity_id, since, attributes=True)
            states += filter(None, [hass.states.get(entity_id)])
            known |= {it.last_changed_timestamp: _price(it) for it in states}
        counted: dict[str, Schedule] = {}
        if settings.statistics and has_recorder(hass):
            read = get_instance(hass).async_add_executor_job
            counted = await read(_rates, hass, settings.statistics, since - _LATELY_S)
        now = utcnow().timestamp()
        prices = {key: _recent(it, since, now) for key, it in changes.items()}

        def meter(it: _Connection, unpriced: float) -> Meter:
            rows = [counted.get(name or "", Schedule()) for name in (it.counter, it.bill)]
            fixed = Schedule.of((-math.inf, unpriced if it.fixed is None else it.fixed))
            return Meter(None if it.bill else prices.get(it.entity or "", fixed), *rows)

        return SetTariff(
            at=now,
            since=since,
            settings=_name(settings),
            imports=tuple(meter(it, math.nan) for it in settings.imports),
            exports=tuple(meter(it, 0.0) for it in settings.exports),
            flows_kw=settings.flows_kw(counted),
        )


def _name(settings: _Settings) -> str:
    """Return the prices' settings as text that stays the same from release to release."""
    sides = settings.imports, settings.exports
    return str([[[it.counter, it.bill, it.entity, it.fixed] for it in side] for side in sides])


def _price(state: State | None) -> float:
    """Return the price per kWh, or NaN. As on the dashboard, an unknown unit is taken for that."""
    with suppress(ValueError):
        if state:
            unit = str(state.attributes.get("unit_of_measurement")).partition("/")[2]
            if unit not in EnergyConverter.VALID_UNITS:
                return float(state.state)
            return EnergyConverter.convert(float(state.state), UnitOfEnergy.KILO_WATT_HOUR, unit)
    return math.nan


def _recent(changes: dict[float, float], since: float, now: float) -> Schedule:
    """Return an entity's prices, forgetting those that are old or were dated by a wrong clock."""
    oldest = max((it for it in changes if it <= min(since, now - LATE_S - HOUR_S)), default=0.0)
    for time in [it for it in changes if not oldest <= it <= now]:
        del changes[time]
    return Schedule.of(*changes.items())


def _rates(
    hass: HomeAssistant, statistics: set[str], since: float, until: float | None = None
) -> dict[str, Schedule]:
    """Return how fast each statistic rose, per hour: by five minutes where those are still kept."""

    def read(period: Literal["hour", "5minute"]) -> dict[str, list[Any]]:
        start, end = utc_from_timestamp(since), utc_from_timestamp(until) if until else None
        return statistics_during_period(hass, start, end, statistics, period, KWH_UNITS, {"change"})

    # No statistics would mean all of them to the recorder.
    if not statistics:
        return {}
    hours, minutes, rates = read("hour"), read("5minute"), {}
    for statistic in statistics:
        fine = minutes.get(statistic, [])
        first = fine[0]["start"] if fine else math.inf
        coarse = [it for it in hours.get(statistic, ()) if it["start"] < first]
        rows = coarse + [it for it in fine if not coarse or it["start"] >= coarse[-1]["end"]]
        rows = [it for it in rows if it["change"] is not None]
        rates[statistic] = Schedule.of(
            *((it["end"], math.nan) for it in rows),
            *((it["start"], it["change"] * HOUR_S / (it["end"] - it["start"])) for it in rows),
        )
    return rates
