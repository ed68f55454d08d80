"""Whether each appliance is running."""

from homeassistant.components.binary_sensor import (
    BinarySensorDeviceClass,
    BinarySensorEntity,
    BinarySensorEntityDescription,
)
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .const import LOGGER
from .entity import FinderEntity, async_keep_entities
from .finder import FinderEntry

PARALLEL_UPDATES = 0

_RUNNING = BinarySensorEntityDescription(
    key="running", device_class=BinarySensorDeviceClass.RUNNING
)


async def async_setup_entry(
    hass: HomeAssistant, entry: FinderEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    """Give each appliance a running sensor."""
    finder = entry.runtime_data
    await async_keep_entities(
        finder,
        Platform.BINARY_SENSOR,
        async_add_entities,
        lambda: ((key, _RUNNING) for key in finder.subentries()),
        Running,
    )


class Running(FinderEntity, BinarySensorEntity):
    """On from `started` until `finished`, pauses included."""

    def read(self) -> tuple[bool, bool, str | None]:
        """It is unavailable, not off, while nothing measures the appliance."""
        available = self.live.power_w is not None
        if available != self.available and self.finder.ready.is_set():
            LOGGER.info("%s is %s", self.entity_id, "back" if available else "unavailable")
        self._attr_available = available
        self._attr_is_on = self.live.running
        status = self.finder.view.appliances.get(self.key)
        self._attr_icon = self.finder.kinds[status.kind].icon if status else None
        return self._attr_available, self._attr_is_on, self._attr_icon
