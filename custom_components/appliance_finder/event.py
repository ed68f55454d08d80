"""Each appliance's events, and the home's for a new suggestion and for what has changed."""

from collections.abc import Iterator
from typing import Any

from homeassistant.components.event import EventEntity, EventEntityDescription
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback
from homeassistant.util.dt import utc_from_timestamp

from .const import DOMAIN, FOUND, HOME_ID, INSIGHTS
from .engine import Announcement, EventType, InsightType, InsightView, RunStyle, Suggested
from .entity import FinderEntity, async_keep_entities
from .finder import Finder, FinderEntry
from .worker import News

PARALLEL_UPDATES = 0

_ACTIVITY = EventEntityDescription(
    key="activity", translation_key="activity", event_types=[it.value for it in EventType]
)
_SUGGESTION = EventEntityDescription(
    key="suggestion", translation_key="suggestion", event_types=[FOUND]
)
_INSIGHT = EventEntityDescription(
    key="insight", translation_key="insight", event_types=[it.value for it in InsightType]
)


async def async_setup_entry(
    hass: HomeAssistant, entry: FinderEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    """Give each appliance, and the home, an event entity."""
    finder = entry.runtime_data

    def wanted() -> Iterator[tuple[str, EventEntityDescription]]:
        yield HOME_ID, _SUGGESTION
        yield HOME_ID, _INSIGHT
        yield from ((key, _ACTIVITY) for key in finder.subentries())

    def make(finder: Finder, key: str, description: EventEntityDescription) -> FinderEntity:
        return (Insights if description is _INSIGHT else Events)(finder, key, description)

    await async_keep_entities(finder, Platform.EVENT, async_add_entities, wanted, make)


class Events(FinderEntity, EventEntity):
    """Always available, because triggers ignore an event that follows `unavailable`."""

    _unrecorded_attributes = frozenset(
        {"start", "end", "duration_s", "energy_kwh", "cost", "currency", "title", "kind"}
        | {"programme", "programme_name"}
    )

    @property
    def device_class(self) -> str:  # type: ignore[override]
        """Return a class of our own, by which triggers.yaml offers only what can fire."""
        if self.key not in self.finder.subentries():
            return "appliance_suggestion" if self.key == HOME_ID else "appliance_activity"
        cycles = self.finder.style(self.key) is RunStyle.CYCLING
        return f"{'cycling_' * cycles}{'mains_' * self._is_in_mains()}appliance_activity"

    def _is_in_mains(self) -> bool:
        if status := self.status:
            return not status.plug or len(status.plugs_now) < len(status.loads)
        # Until the store is open it stays as it was, because a change would fire state triggers.
        registry = er.async_get(self.finder.hass)
        entity_id = registry.async_get_entity_id(Platform.EVENT, DOMAIN, self.unique_id or "")
        entry = registry.async_get(entity_id or "")
        return entry is not None and "mains_" in (entry.original_device_class or "")

    def read(self) -> tuple[str]:
        """Only a change of kind, or of what measures it, changes it between events."""
        return (self.device_class,)

    async def async_added_to_hass(self) -> None:
        """Pass on what the finder announces."""
        await super().async_added_to_hass()
        appliance = None if self.key == HOME_ID else self.key
        self.async_on_remove(self.finder.async_hear(appliance, self._async_announce))

    @callback
    def _async_announce(self, event: News) -> None:
        if isinstance(event, Announcement):
            self._trigger_event(event.type.value, self._describe(event))
        elif isinstance(event, Suggested):
            cards = self.finder.cards
            # The lights have one card, which the first of them raises.
            found = next((it for it in cards.waiting() if (*it.lights, it)[0].id == event.id), None)
            if found is None:
                return
            self._trigger_event(FOUND, {"title": cards.title(found), "kind": found.kind})
        self.async_write_ha_state()

    def _describe(self, event: Announcement) -> dict[str, Any]:
        run = event.run
        attributes: dict[str, Any] = {
            "start": utc_from_timestamp(round(run.start)).isoformat(),
            "duration_s": round(run.duration_s),
            "energy_kwh": round(run.energy_kwh, 3),
        }
        if event.type not in (EventType.STARTED, EventType.RUNNING_LONG):
            attributes["end"] = utc_from_timestamp(round(run.end)).isoformat()
        if run.programme:
            attributes["programme"] = run.programme
            attributes["programme_name"] = self.finder.programme_name(self.key, run.programme)
        if event.cost is not None:
            attributes["cost"] = round(event.cost, 2) or 0.0
            attributes["currency"] = self.hass.config.currency
        return attributes


class Insights(FinderEntity, EventEntity):
    """Says once that something has changed or wastes money."""

    _attr_device_class = "appliance_insight"  # type: ignore[assignment]
    _unrecorded_attributes = frozenset(
        {"title", "appliance", "since", "before_w", "after_w"}
        | {"yearly_kwh", "yearly_cost", "currency"}
    )

    async def async_added_to_hass(self) -> None:
        """Pass on what the finder has to tell."""
        await super().async_added_to_hass()
        self.async_on_remove(self.finder.async_hear(INSIGHTS, self._async_tell))

    @callback
    def _async_tell(self, event: News) -> None:
        if not isinstance(event, InsightView):
            return
        name, currency = self.finder.names().get(event.appliance or ""), self.hass.config.currency
        attributes = {
            "title": self.finder.words.insight(event, name, currency),
            "appliance": name,
            "since": utc_from_timestamp(event.since).isoformat(),
            "before_w": round(event.before_w, 1),
            "after_w": round(event.after_w, 1),
            "yearly_kwh": round(event.kwh),
        }
        if event.cost is not None:
            attributes |= {"yearly_cost": round(event.cost, 2), "currency": currency}
        self._trigger_event(str(event.type), attributes)
        self.async_write_ha_state()
