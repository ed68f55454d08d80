"""The sensors, each on a device in an area."""

from datetime import datetime, timedelta

from homeassistant.components.sensor import SensorDeviceClass, SensorEntity, SensorStateClass
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, ServiceCall, callback
from homeassistant.helpers.device_registry import DeviceInfo
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback
from homeassistant.helpers.event import async_track_time_interval
from homeassistant.util.dt import utcnow

from .script import DOMAIN, Part, Script


async def async_setup_entry(
    hass: HomeAssistant, entry: ConfigEntry[Script], add: AddConfigEntryEntitiesCallback
) -> None:
    """Add the sensors and keep them playing."""
    held = entry.runtime_data.held
    sensors = [DemoSensor(part, held) for part in entry.runtime_data.parts if part.is_sensor]
    add(sensors)

    @callback
    def play(now: datetime) -> None:
        for sensor in sensors:
            if sensor.take_value(now) and sensor.hass:
                sensor.async_write_ha_state()

    @callback
    def hold(call: ServiceCall) -> None:
        held[call.data["sensor"]] = call.data["value"]
        play(utcnow())

    hass.services.async_register(DOMAIN, "hold", hold)
    entry.async_on_unload(async_track_time_interval(hass, play, timedelta(seconds=1)))


class DemoSensor(SensorEntity):
    """Plays its part, until a caller sets its value."""

    _attr_has_entity_name = True
    _attr_should_poll = False

    def __init__(self, part: Part, held: dict[str, float | None]) -> None:
        """Describe the sensor."""
        self._part, self._held = part, held
        self.entity_id = self._attr_unique_id = part.entity_id
        if part.name:
            self._attr_name = part.name
        self._attr_device_class = SensorDeviceClass(part.device_class)
        self._attr_native_unit_of_measurement = part.unit
        self._attr_state_class = (
            SensorStateClass.TOTAL_INCREASING if part.is_counter else SensorStateClass.MEASUREMENT
        )
        self._attr_device_info = DeviceInfo(
            identifiers={(DOMAIN, part.device)},
            name=part.device,
            manufacturer="Appliance Finder demo",
            suggested_area=part.area or None,
        )
        self.take_value(utcnow())

    def take_value(self, now: datetime) -> bool:
        """Take the value for this moment, and return whether it is new."""
        before = self._attr_native_value
        value = self._held.get(self._part.entity_id, self._part.at(now.timestamp()))
        self._attr_native_value, self._attr_available = value, value is not None
        return value != before
