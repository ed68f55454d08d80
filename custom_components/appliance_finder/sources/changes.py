"""Follows changes to the home's sensors: renames, areas, removals, new plugs, the time zone."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from homeassistant.const import EVENT_CORE_CONFIG_UPDATE
from homeassistant.core import Event, callback
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.debounce import Debouncer
from homeassistant.helpers.event import async_track_state_added_domain, async_track_time_interval

from ..const import LOGGER
from ..coordinator import Coordinator
from ..engine import DOMAINS, MEAN_S
from .checker import Checker
from .identity import async_follow_identities
from .sensors import Sources
from .survey import Survey

# An integration adds a device's entities one by one, and a plug is judged with its siblings.
_SETTLE_S = 2.0
_TICK = timedelta(seconds=MEAN_S)


class Watcher:
    """Looks at the home again whenever its registries or the entry change, or a check is due."""

    def __init__(self, coordinator: Coordinator) -> None:
        """Do nothing until started."""
        self._coordinator = coordinator
        self._checker = Checker(coordinator)
        self._debouncer = Debouncer(
            coordinator.hass, LOGGER, cooldown=_SETTLE_S, immediate=False, function=self._async_look
        )

    async def async_start(self) -> None:
        """Look now, and listen from now on."""
        hass, entry = self._coordinator.hass, self._coordinator.entry

        @callback
        def changed(event: Event[Any]) -> None:
            self._debouncer.async_schedule_call()

        @callback
        def is_sensor(data: Mapping[str, Any]) -> bool:
            return data["entity_id"].partition(".")[0] in ("sensor", "weather", *DOMAINS)

        @callback
        def time_passed(now: datetime) -> None:
            if self._checker.is_due():
                self._debouncer.async_schedule_call()

        async def entry_changed(*_: object) -> None:
            await self._debouncer.async_call()

        for stop in (
            hass.bus.async_listen(er.EVENT_ENTITY_REGISTRY_UPDATED, changed, is_sensor),
            hass.bus.async_listen(dr.EVENT_DEVICE_REGISTRY_UPDATED, changed),
            hass.bus.async_listen(ar.EVENT_AREA_REGISTRY_UPDATED, changed),
            hass.bus.async_listen(EVENT_CORE_CONFIG_UPDATE, changed),
            async_track_state_added_domain(hass, ("sensor", *DOMAINS), changed),
            async_track_time_interval(hass, time_passed, _TICK, cancel_on_shutdown=True),
            entry.add_update_listener(entry_changed),
            self._debouncer.async_shutdown,
        ):
            entry.async_on_unload(stop)
        await self._async_look()

    async def _async_look(self) -> None:
        with self._coordinator.failures.contained("sensors"):
            await self._async_follow_changes()

    async def _async_follow_changes(self) -> None:
        coordinator = self._coordinator
        hass, entry = coordinator.hass, coordinator.entry
        async_follow_identities(hass, entry)
        survey = await Survey.async_take(hass)
        with coordinator.failures.contained("sensors"):
            await self._checker.async_check(survey)
        sources = Sources.resolve(hass, entry.data, survey)
        if sources != coordinator.sources:
            past = await coordinator.runner.async_read_past(sources)
            coordinator.sources = sources
            await coordinator.runner.async_follow(sources, past)
            # The debouncer drops a call that comes while this is waiting.
            await self._async_look()
