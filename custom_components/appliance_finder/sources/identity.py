"""Keeps a sensor's id through renames, and when its device is paired or added again.

The id is the registry's id when the sensor was first chosen, or its entity id if it had none. The
entry's options say where each was last seen, so that a new entity in its place is known as it.
"""

from collections.abc import Mapping

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback, valid_entity_id
from homeassistant.helpers import entity_registry as er

from ..const import CONF_DOOR, CONF_LEFT_OUT, CONF_PLUG, DOMAIN, HOME_ID
from ..engine import CHOSEN_ROLES

# In the options: by sensor id, its present id in the registry and its last entity id.
_SEEN = "seen"


def sensor_id(hass: HomeAssistant, entity_id: str) -> str:
    """Return the id of the sensor that an entity is."""
    entry = er.async_get(hass).async_get(entity_id)
    own = entry.id if entry else entity_id
    return next((sensor for sensor, (now, _) in _seen(hass).items() if now == own), own)


def entity_id_of(hass: HomeAssistant, sensor: str) -> str | None:
    """Return a sensor's entity id, or None if it has been removed."""
    seen = _seen(hass)
    now = seen[sensor][0] if sensor in seen else sensor
    entry = er.async_get(hass).async_get(now)
    return entry.entity_id if entry else now if valid_entity_id(now) else None


def last_entity_id(hass: HomeAssistant, sensor: str) -> str | None:
    """Return the entity id that a sensor had when it was last seen."""
    seen = _seen(hass)
    return seen[sensor][1] if sensor in seen else None


@callback
def async_follow_identities(hass: HomeAssistant, entry: ConfigEntry) -> None:
    """Note where each sensor is, and take an entity that has the place of a lost one for it."""
    registry, lists = er.async_get(hass), (*map(str, CHOSEN_ROLES), CONF_LEFT_OUT)
    seen = dict(entry.options.get(_SEEN, {}))
    listed = [sensor for name in lists for sensor in entry.data[name]]
    fed = {it.data[CONF_PLUG] for it in entry.subentries.values()}
    doors = filter(None, (it.data.get(CONF_DOOR) for it in entry.subentries.values()))
    displaced = set()
    for sensor in dict.fromkeys([*listed, *doors, *seen]):
        now, entity_id = seen.get(sensor) or (sensor, sensor)
        if found := registry.async_get(now):
            seen[sensor] = [found.id, found.entity_id]
        elif found := registry.async_get(entity_id):
            # It may have been taken up under another name first, and then been given the old one.
            twins = {it for it in (*listed, *seen) if seen.get(it, [it])[0] == found.id}
            if twins.isdisjoint(fed):
                seen[sensor] = [found.id, found.entity_id]
                displaced |= twins
        elif valid_entity_id(now):
            seen[sensor] = [now, now]
    data = {name: [it for it in entry.data[name] if it not in displaced] for name in lists}
    kept = {sensor: it for sensor, it in seen.items() if sensor not in displaced}
    hass.config_entries.async_update_entry(
        entry, data={**entry.data, **data}, options={**entry.options, _SEEN: kept}
    )


def _seen(hass: HomeAssistant) -> Mapping[str, list[str]]:
    entry = hass.config_entries.async_entry_for_domain_unique_id(DOMAIN, HOME_ID)
    return entry.options.get(_SEEN, {}) if entry else {}
