"""The running integration: what the entities, flows, actions and panel talk to."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Self
from zipfile import BadZipFile

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import CALLBACK_TYPE, HassJob, HomeAssistant, callback
from homeassistant.exceptions import ConfigEntryError, ServiceValidationError
from homeassistant.helpers.start import async_at_started
from homeassistant.helpers.storage import STORAGE_DIR

from .appliances import Appliances
from .cards import Cards
from .const import DOMAIN
from .engine.commands import Command, CommandError
from .engine.engine import Engine
from .engine.events import Announcement, Suggested
from .engine.kinds import Models
from .issues import async_sync_issues
from .models import Weights, load_arrays, load_models
from .runner import Runner
from .sources import Sources
from .survey import Survey
from .watcher import Watcher
from .words import Words
from .worker import Live, Update, View, Worker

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


class Finder:
    """Holds the latest published state, and passes commands to the engine."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: FinderEntry,
        worker: Worker,
        sources: Sources,
        words: Words,
        missing_models: list[str],
    ) -> None:
        """Use async_open()."""
        self.hass = hass
        self.entry = entry
        self.sources = sources
        self.words = words
        self.missing_models = missing_models
        self.kinds = worker.engine.loads.models.table.kinds
        self.view = View()
        self.live: dict[str, Live] = {}
        self.runner = Runner(hass, entry, worker, self._async_publish)
        self.appliances = Appliances(self)
        self.cards = Cards(self)
        # Set once history has been read.
        self.ready = asyncio.Event()
        self._task: asyncio.Task[None] | None = None
        self._listeners: defaultdict[str | None, list[CALLBACK_TYPE]] = defaultdict(list)
        self._hearers: dict[str | None, Callable[[Announcement | Suggested], None]] = {}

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

    @property
    def progress(self) -> float:
        """Return the share of history that has been read."""
        return self.runner.progress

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

    async def async_read[T](self, read: Callable[[Engine], T]) -> T:
        """Run a function off the event loop, with the engine to itself."""
        return await self.runner.async_read(read)

    async def async_work[T](self, work: Callable[[Worker], T]) -> T:
        """Teach the engine something. It has been stored by the time that this returns."""
        try:
            if not self.ready.is_set():
                raise CommandError("reading_history")
            return await self.runner.async_work(work)
        except CommandError as error:
            raise ServiceValidationError(
                translation_domain=DOMAIN, translation_key=error.reason
            ) from error

    async def async_command(self, command: Command) -> None:
        """Carry out a command that makes and removes no appliance."""
        await self.async_work(lambda worker: worker.command(command))

    @callback
    def async_listen(self, key: str | None, listener: CALLBACK_TYPE) -> CALLBACK_TYPE:
        """Call a listener when the view changes, and when the key's live state does."""
        self._listeners[key].append(listener)
        return lambda: self._listeners[key].remove(listener)

    @callback
    def async_hear(
        self, appliance: str | None, hearer: Callable[[Announcement | Suggested], None]
    ) -> CALLBACK_TYPE:
        """Pass on an appliance's announcements, or for None the new suggestions."""
        self._hearers[appliance] = hearer

        def stop() -> None:
            del self._hearers[appliance]

        return stop

    @callback
    def async_refresh(self) -> None:
        """Bring everything that is shown into line with the view and the entry."""
        self.cards.async_show()
        async_sync_issues(self.hass, self)
        for listeners in list(self._listeners.values()):
            for listener in list(listeners):
                listener()

    async def _async_begin(self) -> None:
        watcher = Watcher(self)
        await self.runner.async_catch_up(self.sources)
        await self.appliances.async_reconcile()
        self.ready.set()
        self.cards.async_start()
        await self.appliances.async_start()
        await watcher.async_start()

    @callback
    def _async_publish(self, update: Update) -> None:
        before, self.live = self.live, update.live
        if update.view:
            self.view = update.view
            self.async_refresh()
        else:
            for key, live in self.live.items():
                if live != before.get(key):
                    for listener in self._listeners.get(key, ()):
                        listener()
        # After the states, so that an automation sees the run that it is told of.
        for event in update.news:
            appliance = event.appliance if isinstance(event, Announcement) else None
            if hearer := self._hearers.get(appliance):
                hearer(event)
