"""What an open panel is sent: the home after each update, and live power in between."""

import asyncio
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from homeassistant.core import CALLBACK_TYPE, callback
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers.event import async_track_time_interval

from ..const import DOMAIN
from ..energy.dashboard import async_unlisted
from ..energy.double_counting import async_meter_questions
from ..engine import encode
from ..finder import Finder
from ..follower import async_follow
from ..sources.history import has_recorder

_LIVE_EVERY = timedelta(seconds=1)


class Feed:
    """One subscription. frontend/src/types.ts describes its events."""

    def __init__(self, finder: Finder, send: Callable[[dict[str, Any]], None]) -> None:
        """Send nothing until started."""
        self._finder = finder
        self._send = send
        self._live: object = None
        self._available: object = None
        self._reading: asyncio.Task[None] | None = None
        self._stops: list[CALLBACK_TYPE] = []

    @callback
    def async_start(self) -> None:
        """Send everything, and then each change."""
        finder = self._finder
        self._stops = [
            async_follow(finder, self._async_send_home),
            async_track_time_interval(
                finder.hass, self._async_tick, _LIVE_EVERY, cancel_on_shutdown=True
            ),
            finder.entry.async_on_state_change(self._async_unloading),
        ]
        self._async_tick()

    @callback
    def async_stop(self) -> None:
        """Send no more."""
        while self._stops:
            self._stops.pop()()
        if self._reading:
            self._reading.cancel()

    @callback
    def _async_unloading(self) -> None:
        # Home Assistant is going through the list that stopping takes this out of.
        self._finder.hass.loop.call_soon(self.async_stop)
        self._send({"closed": True})

    @callback
    def _async_tick(self, *_: object) -> None:
        if self._reading is None or self._reading.done():
            finder, name = self._finder, f"{DOMAIN} live"
            job = self._async_send_live()
            self._reading = finder.entry.async_create_background_task(finder.hass, job, name)

    async def _async_send_live(self) -> None:
        finder, balance = self._finder, None
        if ready := finder.ready.is_set():
            balance, available = await finder.async_read(lambda it: (it.balance(), it.available()))
            before, self._available = self._available, available
            if before not in (None, available):
                await self._async_send_home()
        live = {
            "loads": encode(finder.live),
            "balance": encode(balance),
            "progress": None if ready else round(finder.progress, 2),
        }
        if live != self._live:
            self._live = live
            self._send({"live": live})

    async def _async_send_home(self) -> None:
        finder, hass = self._finder, self._finder.hass
        waiting = finder.cards.waiting()
        described = await finder.async_read(lambda it: encode(it.overview(waiting)))
        questions = await async_meter_questions(finder) if has_recorder(hass) else []
        appliances = finder.appliances
        devices = {key: finder.device(key) for key in finder.subentries()}
        home = {
            "overview": described,
            "names": finder.names() | {it.id: finder.cards.title(it) for it in waiting},
            "currency": hass.config.currency,
            "ignored": {key: entry.title for key, entry in finder.cards.ignored().items()},
            "areas": {area.id: area.name for area in ar.async_get(hass).async_list_areas()},
            "suggested_areas": {it.id: appliances.area_of(it.sensor) for it in waiting},
            "devices": {key: device.id for key, device in devices.items() if device},
            "unlisted": await async_unlisted(finder) if has_recorder(hass) else None,
            "pasts": encode(await finder.pasts.async_list()),
            "meter_questions": {it.appliance: it.meters for it in questions},
        }
        self._send({"home": home})
