"""The lights, the television and the thermostat. They play their part, and cannot be switched."""

from collections.abc import Callable
from datetime import datetime, timedelta

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.event import async_track_time_interval
from homeassistant.util.dt import utcnow

from .script import DOMAIN, Part


@callback
def async_play_switched(hass: HomeAssistant, parts: list[Part]) -> Callable[[], None]:
    """Register the entities and keep them playing, until what is returned is called."""
    registry = er.async_get(hass)
    for part in parts:
        domain, name = part.entity_id.split(".")
        registry.async_get_or_create(
            domain, DOMAIN, name, suggested_object_id=name, original_name=part.device
        )
        area = ar.async_get(hass).async_get_or_create(part.area)
        registry.async_update_entity(part.entity_id, area_id=area.id)

    @callback
    def play(now: datetime) -> None:
        for part in parts:
            hass.states.async_set(part.entity_id, *part.state(part.at(now.timestamp())))

    play(utcnow())
    return async_track_time_interval(hass, play, timedelta(seconds=1))
