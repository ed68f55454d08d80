"""Friendly names for the event entities' events."""

from typing import ClassVar

from homeassistant.const import Platform
from homeassistant.core import HomeAssistant, State
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.automation import DomainSpec
from homeassistant.helpers.trigger import (
    NotTriggeredReasonReporter,
    StatelessEntityTriggerBase,
    Trigger,
)

from .const import DOMAIN, FOUND
from .engine import EventType, InsightType


def own_entities(hass: HomeAssistant, entities: set[str]) -> set[str]:
    """Return those of a target's entities that are this integration's."""
    entries = filter(None, map(er.async_get(hass).async_get, entities))
    return {entry.entity_id for entry in entries if entry.platform == DOMAIN}


class _EventTrigger(StatelessEntityTriggerBase):
    _domain_specs = {Platform.EVENT.value: DomainSpec()}  # noqa: RUF012
    _event_type: ClassVar[str]

    def entity_filter(self, entities: set[str]) -> set[str]:
        return own_entities(self._hass, super().entity_filter(entities))

    def is_valid_state(
        self, state: State, report_not_triggered: NotTriggeredReasonReporter
    ) -> bool:
        return state.attributes.get("event_type") == self._event_type


_TRIGGERS: dict[str, type[Trigger]] = {
    name: type(f"{name}_trigger", (_EventTrigger,), {"_event_type": name})
    for name in (*(it.value for it in (*EventType, *InsightType)), FOUND)
}


async def async_get_triggers(hass: HomeAssistant) -> dict[str, type[Trigger]]:
    """Return a trigger for each type of event."""
    return _TRIGGERS
