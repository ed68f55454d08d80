"""What the entities, flows, actions and panel read, and their way to the engine."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial

from homeassistant.config_entries import ConfigEntry, ConfigSubentry
from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers import device_registry as dr

from .const import CONF_KIND, DOMAIN, INSIGHTS
from .engine import (
    Announcement,
    Command,
    CommandError,
    Engine,
    InsightView,
    LiveStatus,
    RunStyle,
    Spotted,
    is_regular,
)
from .runner import Runner
from .sources.sensors import Sources
from .words import Words
from .worker import News, Update, View, Worker

# Writing all of a large home's entities in one go would hold up the event loop.
_APPLIANCES_AT_ONCE = 10


class Coordinator:
    """Holds the latest published state, and passes commands to the engine."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        worker: Worker,
        sources: Sources,
        words: Words,
        missing_models: list[str],
    ) -> None:
        """Do nothing until the runner is started."""
        self.hass = hass
        self.entry = entry
        self.sources = sources
        self.words = words
        self.missing_models = missing_models
        self.kinds = worker.engine.kinds
        self.failures = worker.failures
        self.view = View()
        self.live: dict[str, LiveStatus] = {}
        self.runner = Runner(hass, entry, worker, self._async_publish)
        # Set once history has been read.
        self.ready = asyncio.Event()
        # Each is told when a suggestion that the user is waiting for starts.
        self.on_spotted: list[Callable[[Spotted], None]] = []
        self._indexed: object = None
        self._subentries: dict[str, ConfigSubentry] = {}
        self._listeners: defaultdict[str | None, list[CALLBACK_TYPE]] = defaultdict(list)
        self._hearers: dict[str | None, Callable[[News], None]] = {}

    @property
    def progress(self) -> float:
        """Return the share of history that has been read."""
        return self.runner.progress

    def subentries(self) -> Mapping[str, ConfigSubentry]:
        """Return each appliance's subentry."""
        # Each entity asks this. The entry gets a new mapping whenever one is added or removed.
        if self._indexed is not (subentries := self.entry.subentries):
            self._indexed = subentries
            self._subentries = {it.unique_id: it for it in subentries.values() if it.unique_id}
        return self._subentries

    def device(self, key: str) -> dr.DeviceEntry | None:
        """Return an appliance's device."""
        registry = dr.async_get(self.hass)
        return registry.async_get_device_by_identifier((DOMAIN, key), self.entry.entry_id)

    def names(self) -> dict[str, str]:
        """Return what the user calls each appliance."""
        return {
            key: (device.name_by_user if (device := self.device(key)) else None) or it.title
            for key, it in self.subentries().items()
        }

    def style(self, key: str) -> RunStyle:
        """Return how an appliance's runs go. That is known before the store is open."""
        return self.kinds[self.subentries()[key].data[CONF_KIND]].runs

    def is_laundry(self, key: str) -> bool:
        """Return whether an appliance is a washer, dishwasher or dryer."""
        return is_regular(self.style(key))

    def runs_by_itself(self, key: str) -> bool:
        """Return whether an appliance is one that nobody starts, such as a fridge or a router."""
        return self.style(key) in (RunStyle.CYCLING, RunStyle.STEADY)

    def programme_name(self, key: str, programme: str) -> str:
        """Return what the user calls one of an appliance's programmes, or else its number."""
        status = self.view.appliances.get(key)
        named = (it.name for it in (status.programmes if status else ()) if it.id == programme)
        return next(named, None) or self.words.say("programme", number=programme)

    async def async_read[T](self, read: Callable[[Engine], T]) -> T:
        """Run a function off the event loop, with the engine to itself."""
        return await self.runner.async_read(read)

    async def async_ask[T](self, ask: Callable[[Engine], T]) -> T:
        """Put a question to the engine that it may refuse, once history has been read."""
        return await self.async_work(lambda worker: ask(worker.engine), taught=False)

    async def async_work[T](self, work: Callable[[Worker], T], *, taught: bool = True) -> T:
        """Teach the engine something. It has been stored by the time that this returns."""
        try:
            if not self.ready.is_set():
                raise CommandError("reading_history")
            return await self.runner.async_work(work, taught=taught)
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
    def async_hear(self, appliance: str | None, hearer: Callable[[News], None]) -> CALLBACK_TYPE:
        """Pass on an appliance's announcements, the INSIGHTS, or for None the new suggestions."""
        self._hearers[appliance] = hearer

        def stop() -> None:
            del self._hearers[appliance]

        return stop

    @callback
    def async_refresh(self, only: Collection[str] | None = None) -> None:
        """Bring what is shown into line with the view and the entry.

        With `only`, the entities of the other appliances are left as they are.
        """
        for key, listeners in list(self._listeners.items()):
            if only is None or key in only or key not in self.view.appliances:
                self._async_call(listeners)

    @callback
    def _async_call(self, listeners: Iterable[CALLBACK_TYPE]) -> None:
        for listener in list(listeners):
            try:
                listener()
            except Exception as error:  # noqa: BLE001
                self.failures.note("entities", error)

    async def _async_publish(self, update: Update) -> None:
        live, self.live = self.live, update.live
        view, self.view = self.view, update.view or self.view
        # The worker describes an appliance afresh whenever its total or cost may have moved.
        changed = [
            key
            for key in self.live.keys() | self.view.appliances.keys()
            if self.live.get(key) != live.get(key)
            or self.view.appliances.get(key) is not view.appliances.get(key)
        ]
        for count, key in enumerate(sorted(changed), 1):
            self._async_call(self._listeners.get(key, ()))
            if count % _APPLIANCES_AT_ONCE == 0:
                await asyncio.sleep(0)
        if update.view:
            self.async_refresh(only=())
        # After the states, so that an automation sees the run that it is told of.
        for event in update.news:
            if isinstance(event, Spotted):
                self._async_call(partial(it, event) for it in self.on_spotted)
                continue
            appliance = event.appliance if isinstance(event, Announcement) else None
            if hearer := self._hearers.get(
                INSIGHTS if isinstance(event, InsightView) else appliance
            ):
                self._async_call([partial(hearer, event)])
