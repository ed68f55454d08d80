"""What Home Assistant's registries and states say of each sensor, as plain facts."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from homeassistant.components.sensor import SensorDeviceClass
from homeassistant.const import CONF_SOURCE
from homeassistant.core import HomeAssistant, State
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.entity import entity_sources
from homeassistant.helpers.translation import async_get_cached_translations
from homeassistant.util import slugify

from .identity import entity_id_of, sensor_id

_CLASSES = frozenset(
    {
        SensorDeviceClass.POWER,
        SensorDeviceClass.ENERGY,
        SensorDeviceClass.REACTIVE_POWER,
        SensorDeviceClass.APPARENT_POWER,
        SensorDeviceClass.POWER_FACTOR,
    }
)
_QUANTITY = re.compile(
    r"(?<![a-z0-9])(active|apparent|reactive|power|factor|energy|total|consumption|current)"
    r"(?![a-z0-9])"
)


@lru_cache(maxsize=4096)
def slug(text: str | None) -> str:
    """Return a text in lower case, with _ for anything but letters and digits."""
    return slugify(text) if text and any(map(str.isalnum, text)) else ""


@dataclass(frozen=True, slots=True)
class Registered:
    """An electrical sensor."""

    id: str
    entity_id: str
    device_class: str
    platform: str
    # Its config entry, or else its platform.
    system: str
    entry: er.RegistryEntry | None
    device: dr.DeviceEntry | dr.ChildDeviceEntry | None
    # The name that its integration gave it, in English where that is only its device class.
    name: str
    has_state_class: bool
    # How many things its device switches.
    switches: int
    # The sensor that it is the integral or the utility meter of.
    source: str | None

    @property
    def device_id(self) -> str | None:
        """Return its device's id."""
        return self.device.id if self.device else None

    @property
    def stem(self) -> str:
        """Return what is left of its entity id without the quantity, such as "strip_outlet_2"."""
        return re.sub("_+", "_", _QUANTITY.sub("", self.entity_id)).strip("_")

    @property
    def translation_key(self) -> str:
        """Return the integration's key for its name, which is the same in every language."""
        return slug(self.entry.translation_key if self.entry else None)

    @property
    def key(self) -> str:
        """Return its integration's word for it, without the user's name for its device."""
        if self.translation_key:
            return self.translation_key
        name = slug(self.name)
        if not name and not (self.entry and self.entry.has_entity_name):
            name = self.entity_id.partition(".")[2]
        device = slug(self.device.name) if self.device else ""
        _, found, own = f"_{name}_".partition(f"_{device}_")
        return own.rstrip("_") if found else name

    @property
    def models(self) -> list[str]:
        """Return what its integration calls its device."""
        device = self.device
        if not isinstance(device, dr.DeviceEntry):
            return [slug(device.name)] if device else []
        models = [slug(it) for it in (device.model_id, device.model) if it]
        return [*models, slug(device.name)]

    @property
    def users_name(self) -> str:
        """Return what the user sees it as, without its area."""
        device = (self.device.name_by_user or self.device.name) if self.device else None
        own = (self.entry.name if self.entry else None) or self.name
        return slug(f"{device or ''} {own}") or self.entity_id.partition(".")[2]

    @property
    def above(self) -> str | None:
        """Return the device that its device is a part of, or is reached through."""
        if isinstance(self.device, dr.ChildDeviceEntry):
            return self.device.parent_device_id
        return self.device.via_device_id if self.device else None


def registered_sensors(hass: HomeAssistant) -> dict[str, Registered]:
    """Return the enabled ones by entity id. The registry knows of those that have not loaded."""
    entries = {it.entity_id: it for it in er.async_get(hass).entities.values()}
    states = {it.entity_id: it for it in hass.states.async_all("sensor")}
    switches = Counter(
        it.device_id
        for it in entries.values()
        if it.domain in ("switch", "light") and not it.entity_category
    )
    names = async_get_cached_translations(hass, hass.config.language, "entity_component", "sensor")
    devices, loaded, found = dr.async_get(hass), entity_sources(hass), {}
    for entity_id in sorted({*states, *(it for it in entries if it.startswith("sensor."))}):
        entry, state = entries.get(entity_id), states.get(entity_id)
        attributes = state.attributes if state else {}
        device_class = attributes.get("device_class")
        if entry:
            device_class = entry.device_class or entry.original_device_class or device_class
        if not isinstance(device_class, str) or device_class not in _CLASSES:
            continue
        if entry and entry.disabled:
            continue
        info = loaded.get(entity_id)
        platform = entry.platform if entry else info["domain"] if info else ""
        system = entry.config_entry_id if entry else info.get("config_entry") if info else None
        name = (entry.original_name if entry else attributes.get("friendly_name")) or ""
        if name == names.get(f"component.sensor.entity_component.{device_class}.name"):
            name = device_class
        found[entity_id] = Registered(
            sensor_id(hass, entity_id),
            entity_id,
            device_class,
            platform,
            system or platform,
            entry,
            devices.async_get(entry.device_id) if entry and entry.device_id else None,
            str(name),
            "state_class" in attributes or "state_class" in ((entry and entry.capabilities) or {}),
            switches[entry.device_id] if entry and entry.device_id else 0,
            _source(hass, entry, state) if device_class == SensorDeviceClass.ENERGY else None,
        )
    return found


def _source(hass: HomeAssistant, entry: er.RegistryEntry | None, state: State | None) -> str | None:
    helper = hass.config_entries.async_get_entry(entry.config_entry_id or "") if entry else None
    source = (helper.options.get(CONF_SOURCE) if helper else None) or (
        state.attributes.get(CONF_SOURCE) if state else None
    )
    return entity_id_of(hass, source) if isinstance(source, str) else None
