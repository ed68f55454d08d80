"""The "is running" condition."""

from homeassistant.components.binary_sensor import BinarySensorDeviceClass
from homeassistant.const import STATE_ON, Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers.automation import DomainSpec
from homeassistant.helpers.condition import Condition, EntityStateConditionBase

from .trigger import own_entities


class _IsRunning(EntityStateConditionBase):
    _domain_specs = {  # noqa: RUF012
        Platform.BINARY_SENSOR.value: DomainSpec(device_class=BinarySensorDeviceClass.RUNNING)
    }
    _states = {STATE_ON}  # noqa: RUF012

    def entity_filter(self, entities: set[str]) -> set[str]:
        return own_entities(self._hass, super().entity_filter(entities))


async def async_get_conditions(hass: HomeAssistant) -> dict[str, type[Condition]]:
    """Return the one condition."""
    return {"is_running": _IsRunning}
