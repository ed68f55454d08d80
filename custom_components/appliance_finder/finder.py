"""The running integration: how it opens, starts and stops."""

import asyncio
from collections.abc import Collection, Coroutine
from datetime import datetime, timedelta
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self
from zipfile import BadZipFile

from homeassistant.components.energy.data import async_get_manager
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HassJob, HomeAssistant, callback
from homeassistant.exceptions import ConfigEntryError, ServiceValidationError
from homeassistant.helpers.event import async_track_time_interval
from homeassistant.helpers.start import async_at_started
from homeassistant.helpers.storage import STORAGE_DIR

from .appliances import Appliances
from .awaited import async_notify_of_starts
from .cards import Cards
from .const import DOMAIN
from .coordinator import Coordinator
from .doors import Doors
from .energy.long_view import Trend
from .energy.pasts import Pasts
from .energy.prices import PriceFollower
from .engine import Models
from .issues import async_sync_issues
from .models import Weights, load_arrays, load_models
from .runner import CLOCK_WAIT_S
from .sources.changes import Watcher
from .sources.identity import async_follow_identities
from .sources.sensors import Sources
from .sources.survey import Survey
from .store.store import Store
from .words import Words
from .worker import Worker

_CLOCK_EVERY = timedelta(seconds=1)

type FinderEntry = ConfigEntry[Finder]


def get_finder(hass: HomeAssistant) -> Finder:
    """Return the running integration, or tell the user that it is not."""
    entries: list[FinderEntry] = hass.config_entries.async_loaded_entries(DOMAIN)
    if not entries:
        raise ServiceValidationError(translation_domain=DOMAIN, translation_key="not_loaded")
    return entries[0].runtime_data


def _load_models() -> tuple[Models, list[str]]:
    """Return the models, and the files that it had to do without."""
    missing: list[str] = []

    def read(path: Path) -> Weights:
        try:
            return load_arrays(path)
        except OSError, EOFError, ValueError, BadZipFile:
            missing.append(path.name)
            return {}

    try:
        return load_models(read=read), missing
    except (OSError, ValueError) as error:
        raise ConfigEntryError(translation_domain=DOMAIN, translation_key="no_kinds") from error


class Finder(Coordinator):
    """The coordinator, with the parts that act on what it publishes."""

    _task: asyncio.Task[None] | None = None
    prices: PriceFollower

    @cached_property
    def cards(self) -> Cards:
        """Return what shows the suggestions."""
        return Cards(self)

    @cached_property
    def appliances(self) -> Appliances:
        """Return what adds, corrects and removes appliances."""
        return Appliances(self, self.cards)

    @cached_property
    def pasts(self) -> Pasts:
        """Return what gives appliances the earlier statistics of their plugs."""
        return Pasts(self, self.prices)

    @cached_property
    def trend(self) -> Trend:
        """Return what reads the home's lowest draw over the years."""
        return Trend(self)

    @classmethod
    async def async_open(cls, hass: HomeAssistant, entry: FinderEntry) -> Self:
        """Load the models. The store is opened later, in the background."""
        models, missing = await hass.async_add_executor_job(_load_models)
        async_follow_identities(hass, entry)
        sources = Sources.resolve(hass, entry.data, await Survey.async_take(hass))
        store = Store(Path(hass.config.path(STORAGE_DIR)), entry.entry_id)
        worker = await hass.async_add_executor_job(Worker, store, sources.home, models)
        finder = cls(hass, entry, worker, sources, await Words.async_load(hass), missing)
        finder.prices = PriceFollower(finder, await async_get_manager(hass))
        return finder

    @callback
    def async_start(self) -> None:
        """Begin once Home Assistant has started: the recorder and automations are ready then."""

        @callback
        def begin(hass: HomeAssistant) -> None:
            self._async_in_background(self._async_open_store())

        self.entry.async_on_unload(self.hass.async_add_shutdown_job(HassJob(self.async_stop)))
        self.entry.async_on_unload(async_at_started(self.hass, begin))

    async def async_stop(self) -> None:
        """Store everything, and take down the cards and repairs."""
        if self._task:
            self._task.cancel()
        self.ready.clear()
        await self.runner.async_stop()
        self.cards.async_show()
        async_sync_issues(self.hass, None)

    @callback
    def async_refresh(self, only: Collection[str] | None = None) -> None:
        """Bring the cards and the repairs into line too."""
        self._async_call([self.cards.async_show, partial(async_sync_issues, self.hass, self)])
        super().async_refresh(only)

    @callback
    def _async_in_background(self, job: Coroutine[Any, Any, None]) -> None:
        self._task = self.entry.async_create_background_task(self.hass, job, f"{DOMAIN} start")

    async def _async_open_store(self) -> None:
        """Go on at once, or else when the system clock has been set right or never will be."""
        await self.runner.async_open(self.sources)
        if not self.runner.doubts_clock:
            await self._async_begin()
            return
        give_up = self.hass.loop.time() + CLOCK_WAIT_S

        @callback
        def look(now: datetime) -> None:
            if not self.runner.clock_is_behind or self.hass.loop.time() >= give_up:
                stop()
                self._async_in_background(self._async_begin())

        stop = async_track_time_interval(self.hass, look, _CLOCK_EVERY, cancel_on_shutdown=True)
        self.entry.async_on_unload(stop)

    async def _async_begin(self) -> None:
        watcher = Watcher(self)
        await self.prices.async_start()
        await self.runner.async_catch_up(self.sources, self.appliances.backups())
        with self.failures.contained("store"):
            await self.appliances.async_reconcile()
        self.ready.set()
        self.cards.async_start()
        async_notify_of_starts(self, self.cards)
        with self.failures.contained("store"):
            await self.appliances.async_start()
        await watcher.async_start()
        with self.failures.contained("sensors"):
            await Doors(self).async_start()
