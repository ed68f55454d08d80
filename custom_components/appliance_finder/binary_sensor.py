"""Whether each appliance is running, and whether it waits to be emptied."""

from collections.abc import Iterator

from homeassistant.components.binary_sensor import (
    BinarySensorDeviceClass,
    BinarySensorEntity,
    BinarySensorEntityDescription,
)
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback
from homeassistant.util.dt import utc_from_timestamp

from .assist import exposure
from .const import DOMAIN, LOGGER
from .entity import FinderEntity, async_keep_entities
from .finder import Finder, FinderEntry

PARALLEL_UPDATES = 0

_RUNNING = BinarySensorEntityDescription(
    key="running", translation_key="running", device_class=BinarySensorDeviceClass.RUNNING
)
_NEEDS_EMPTYING = BinarySensorEntityDescription(
    key="needs_emptying", translation_key="needs_emptying"
)


async def async_setup_entry(
    hass: HomeAssistant, entry: FinderEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    """Add the sensors, now and as appliances are added."""
    finder = entry.runtime_data

    def wanted() -> Iterator[tuple[str, BinarySensorEntityDescription]]:
        for key in finder.subentries():
            yield key, _RUNNING
            if finder.is_laundry(key):
                yield key, _NEEDS_EMPTYING

    def make(finder: Finder, key: str, description: BinarySensorEntityDescription) -> FinderEntity:
        return (Running if description is _RUNNING else NeedsEmptying)(finder, key, description)

    _expose_older(finder)
    await async_keep_entities(finder, Platform.BINARY_SENSOR, async_add_entities, wanted, make)


def _expose_older(finder: Finder) -> None:
    """Expose, once, the Running entities from before Assist. They have no translation key yet."""
    registry = er.async_get(finder.hass)
    for key in finder.subentries():
        entity_id = registry.async_get_entity_id(Platform.BINARY_SENSOR, DOMAIN, f"{key}_running")
        if entity_id and not registry.entities[entity_id].translation_key:
            for assistant, options in (_exposure(finder, key) or {}).items():
                registry.async_update_entity_options(entity_id, assistant, options)


def _exposure(finder: Finder, key: str) -> er.EntityOptionsType | None:
    """Leave out what runs by itself, or Assist would name the fridge half of the time."""
    return None if finder.runs_by_itself(key) else exposure(finder.hass)


class Running(FinderEntity, BinarySensorEntity):
    """On from `started` until `finished`, pauses included."""

    def get_initial_entity_options(self) -> er.EntityOptionsType | None:
        """Let Assist speak of it."""
        return _exposure(self.finder, self.key)

    def read(self) -> tuple[object, ...]:
        """It is unavailable, not off, while nothing measures the appliance."""
        available = self.live.power_w is not None
        if available != self.available and self.finder.ready.is_set():
            LOGGER.info("%s is %s", self.entity_id, "back" if available else "unavailable")
        self._attr_available = available
        self._attr_is_on = self.live.running
        self._attr_icon = self.finder.kinds[self.status.kind].icon if self.status else None
        by_itself = self.key in self.finder.subentries() and self.finder.runs_by_itself(self.key)
        self._attr_extra_state_attributes = {"runs_by_itself": True} if by_itself else {}
        return self._attr_available, self._attr_is_on, self._attr_icon, by_itself


class NeedsEmptying(FinderEntity, BinarySensorEntity):
    """On from a finish until the door opens, the button is pressed or the next run starts."""

    _unrecorded_attributes = frozenset({"waiting_since"})

    def get_initial_entity_options(self) -> er.EntityOptionsType | None:
        """Let Assist speak of it."""
        return exposure(self.hass)

    def read(self) -> tuple[bool, float | None]:
        """It stays on if the plug is switched off after the run."""
        since = self.status.waiting_since if self.status else None
        self._attr_available = self.status is not None
        self._attr_is_on = since is not None
        self._attr_extra_state_attributes = (
            {"waiting_since": utc_from_timestamp(int(since)).isoformat()} if since else {}
        )
        return self._attr_available, since
