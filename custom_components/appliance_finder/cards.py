"""Shows suggestions as Discovered cards. Home Assistant's ignored entries record Ignore."""

import time
from datetime import datetime

from homeassistant.config_entries import (
    SIGNAL_CONFIG_ENTRY_CHANGED,
    SOURCE_IGNORE,
    SOURCE_INTEGRATION_DISCOVERY,
    ConfigEntry,
    ConfigEntryChange,
    ConfigFlowContext,
)
from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.helpers import discovery_flow
from homeassistant.helpers.dispatcher import async_dispatcher_connect
from homeassistant.helpers.event import async_call_later

from .const import DOMAIN
from .coordinator import Coordinator
from .engine import MINUTE_S, Suggestion

_CARDS = 5
# A card that has slipped down the order stays for this long after the user has opened it.
_OPEN_FOR_S = 10 * MINUTE_S
# An Integrations page that is open misses all but one of the changes that arrive together.
_PAUSE_S = 1.0


async def async_forget_ignored(hass: HomeAssistant) -> None:
    """Remove the entries that record ignored suggestions."""
    for entry in hass.config_entries.async_entries(DOMAIN):
        if entry.source == SOURCE_IGNORE:
            await hass.config_entries.async_remove(entry.entry_id)


class Cards:
    """Keeps the most useful few suggestions on the Integrations page."""

    def __init__(self, coordinator: Coordinator) -> None:
        """Do nothing until started."""
        self._coordinator = coordinator
        self._hass = coordinator.hass
        # A flow that the user has answered ends by itself, with a message.
        self.answering: set[str] = set()
        self._open_until: dict[str, float] = {}
        self._end_pause: CALLBACK_TYPE | None = None

    @callback
    def async_start(self) -> None:
        """Show the first cards, and follow what the user ignores or brings back."""

        @callback
        def changed(change: ConfigEntryChange, entry: ConfigEntry) -> None:
            if entry.domain == DOMAIN and entry.source == SOURCE_IGNORE:
                self._coordinator.async_refresh()

        stop = async_dispatcher_connect(self._hass, SIGNAL_CONFIG_ENTRY_CHANGED, changed)
        self._coordinator.entry.async_on_unload(stop)
        self._coordinator.entry.async_on_unload(
            lambda: self._end_pause() if self._end_pause else None
        )
        self._coordinator.async_refresh(only=())

    def ignored(self) -> dict[str, ConfigEntry]:
        """Return the entry that records each ignored suggestion."""
        entries = self._hass.config_entries.async_entries(DOMAIN)
        return {it.unique_id: it for it in entries if it.source == SOURCE_IGNORE and it.unique_id}

    def waiting(self) -> list[Suggestion]:
        """Return the suggestions that are not ignored, the most useful first."""
        ignored = self.ignored()
        return [it for it in self._coordinator.view.suggestions if it.id not in ignored]

    def title(self, suggestion: Suggestion) -> str:
        """Return what a suggestion's card says."""
        coordinator = self._coordinator
        plug = coordinator.sources.name(suggestion.plug) if suggestion.plug else None
        moved = coordinator.names().get(suggestion.moved) if suggestion.moved else None
        return coordinator.words.title(suggestion, plug, moved)

    async def async_ignore(self, key: str, title: str) -> None:
        """Ignore a suggestion, as its card's button does."""
        if key not in self.ignored():
            await self._hass.config_entries.flow.async_init(
                DOMAIN, context={"source": SOURCE_IGNORE}, data={"unique_id": key, "title": title}
            )

    async def async_bring_back(self, key: str) -> None:
        """Stop ignoring a suggestion."""
        if entry := self.ignored().get(key):
            await self._hass.config_entries.async_remove(entry.entry_id)

    @callback
    def async_show(self, *, raise_one: bool = False) -> None:
        """Make the cards match the suggestions."""
        flows = self._hass.config_entries.flow
        missing = {it.id: it for it in self._wanted()}
        for flow in flows.async_progress_by_handler(
            DOMAIN,
            include_uninitialized=True,
            match_context={"source": SOURCE_INTEGRATION_DISCOVERY},
        ):
            context = flow["context"]
            if suggestion := missing.pop(context.get("unique_id") or "", None):
                context["title_placeholders"] = {"name": self.title(suggestion)}
            elif flow["flow_id"] not in self.answering:
                flows.async_abort(flow["flow_id"])
        due = list(missing.values())
        if due and raise_one:
            self._async_raise(due.pop(0))
        if due and self._end_pause is None:
            self._end_pause = async_call_later(self._hass, _PAUSE_S, self._async_after_pause)

    def keep_open(self, key: str) -> None:
        """Note that the user has opened a suggestion's card."""
        self._open_until[key] = time.monotonic() + _OPEN_FOR_S

    def _wanted(self) -> list[Suggestion]:
        now = time.monotonic()
        self._open_until = {key: until for key, until in self._open_until.items() if until > now}
        return [
            it
            for place, it in enumerate(self.waiting() if self._coordinator.ready.is_set() else ())
            # A question about a confirmed appliance cannot wait: its energy is going astray.
            if place < _CARDS or it.is_question or it.id in self._open_until
        ]

    @callback
    def _async_after_pause(self, now: datetime) -> None:
        self._end_pause = None
        self.async_show(raise_one=True)

    @callback
    def _async_raise(self, suggestion: Suggestion) -> None:
        context: ConfigFlowContext = {
            "source": SOURCE_INTEGRATION_DISCOVERY,
            "unique_id": suggestion.id,
            "title_placeholders": {"name": self.title(suggestion)},
        }
        discovery_flow.async_create_flow(self._hass, DOMAIN, context, {"suggestion": suggestion.id})
