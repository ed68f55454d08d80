"""The "is running" condition."""

from homeassistant.components.binary_sensor import BinarySensorDeviceClass
from homeassistant.const import STATE_ON, Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.automation import DomainSpec
from homeassistant.helpers.condition import Condition, EntityStateConditionBase

from .const import DOMAIN
from .trigger import own_entities


class _IsRunning(EntityStateConditionBase):
    _domain_specs = {  # noqa: RUF012
        Platform.BINARY_SENSOR.value: DomainSpec(device_class=BinarySensorDeviceClass.RUNNING)
    }
    _states = {STATE_ON}  # noqa: RUF012

    def entity_filter(self, entities: set[str]) -> set[str]:
        """Take an appliance's Activity entity for its Running sensor."""
        registry, own = er.async_get(self._hass), own_entities(self._hass, entities)
        for entity_id in list(own):
            key, _, name = registry.entities[entity_id].unique_id.rpartition("_")
            running = registry.async_get_entity_id(Platform.BINARY_SENSOR, DOMAIN, f"{key}_running")
            if name == "activity" and running:
                own.add(running)
        return super().entity_filter(own)


async def async_get_conditions(hass: HomeAssistant) -> dict[str, type[Condition]]:
    """Return the one condition."""
    return {"is_running": _IsRunning}
