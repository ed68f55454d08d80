"""The running integration: how it opens, starts and stops."""

import asyncio
from functools import cached_property
from pathlib import Path
from typing import Self
from zipfile import BadZipFile

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HassJob, HomeAssistant, callback
from homeassistant.exceptions import ConfigEntryError, ServiceValidationError
from homeassistant.helpers.start import async_at_started
from homeassistant.helpers.storage import STORAGE_DIR

from .appliances import Appliances
from .cards import Cards
from .const import DOMAIN
from .coordinator import Coordinator
from .engine import Models
from .issues import async_sync_issues
from .models import Weights, load_arrays, load_models
from .sources.changes import Watcher
from .sources.sensors import Sources
from .sources.survey import Survey
from .words import Words
from .worker import Worker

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

    @cached_property
    def cards(self) -> Cards:
        """Return what shows the suggestions."""
        return Cards(self)

    @cached_property
    def appliances(self) -> Appliances:
        """Return what adds, corrects and removes appliances."""
        return Appliances(self, self.cards)

    @classmethod
    async def async_open(cls, hass: HomeAssistant, entry: FinderEntry) -> Self:
        """Load the models and what has been learnt."""
        models, missing = await hass.async_add_executor_job(_load_models)
        sources = Sources.resolve(hass, entry.data, await Survey.async_take(hass))
        folder = Path(hass.config.path(STORAGE_DIR))
        worker = await hass.async_add_executor_job(
            Worker, folder, entry.entry_id, sources.home, models
        )
        return cls(hass, entry, worker, sources, await Words.async_load(hass), missing)

    @callback
    def async_start(self) -> None:
        """Begin once Home Assistant has started: the recorder and automations are ready then."""

        @callback
        def begin(hass: HomeAssistant) -> None:
            name = f"{DOMAIN} history"
            self._task = self.entry.async_create_background_task(hass, self._async_begin(), name)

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
    def async_refresh(self) -> None:
        """Bring everything that is shown into line with the view and the entry."""
        self.cards.async_show()
        async_sync_issues(self.hass, self)
        super().async_refresh()

    async def _async_begin(self) -> None:
        watcher = Watcher(self)
        await self.runner.async_catch_up(self.sources)
        await self.appliances.async_reconcile()
        self.ready.set()
        self.cards.async_start()
        await self.appliances.async_start()
        await watcher.async_start()
