"""The adapter between Home Assistant's sensors and the engine's: ids, names, areas and units."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from homeassistant.const import STATE_UNAVAILABLE
from homeassistant.core import HomeAssistant
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.util import dt as dt_util
from homeassistant.util.unit_conversion import TemperatureConverter

from ..engine import HOUSE_ROLES, UNITS, Choice, Home, Role, Sensor
from .identity import entity_id_of, sensor_id
from .states import level_reader, watched
from .stored import read_setup
from .survey import Survey

type Reader = Callable[[str, Mapping[str, Any]], float | None]
# The sensor id and reader for each entity id.
type Readers = dict[str, tuple[str, Reader]]


def reader(role: Role, *, inverted: bool = False) -> Reader:
    """Return a function that turns a state and its attributes into a value for the engine."""
    if role is Role.TEMPERATURE:
        return _read_weather
    scales = {unit: -scale if inverted else scale for unit, scale in UNITS[role].items()}

    def read(state: str, attributes: Mapping[str, Any]) -> float | None:
        try:
            value = float(state)
        except ValueError:
            return None
        # A number in the wrong kind of unit is nonsense, which the engine reports.
        scale = scales.get(attributes.get("unit_of_measurement") or "")
        return math.inf if scale is None else value if scale == 1 else round(value * scale, 6)

    return read


def _read_weather(state: str, attributes: Mapping[str, Any]) -> float | None:
    degrees, unit = attributes.get("temperature"), attributes.get("temperature_unit")
    usable = isinstance(degrees, int | float) and unit in TemperatureConverter.VALID_UNITS
    if state == STATE_UNAVAILABLE or not usable:
        return None
    return round(TemperatureConverter.convert(attributes["temperature"], unit, "°C"), 1)


def _weather(hass: HomeAssistant) -> er.RegistryEntry | None:
    """Return the first weather entity that was added, which is likeliest to be the home's own."""
    entries = er.async_get(hass).entities.values()
    return next((it for it in entries if it.domain == "weather" and not it.disabled), None)


@dataclass(frozen=True, slots=True)
class Sources:
    """The sensors in use."""

    home: Home
    entity_ids: dict[str, str]
    # Chosen sensors that no longer exist.
    removed: dict[str, Role]

    @classmethod
    def resolve(cls, hass: HomeAssistant, data: Mapping[str, Any], survey: Survey) -> Self:
        """Find the sensors that an entry's data chooses, and their companions."""
        return cls.of_choice(hass, read_setup(data).choice, survey)

    @classmethod
    def of_choice(cls, hass: HomeAssistant, choice: Choice, survey: Survey) -> Self:
        """Find the chosen sensors, their companions, and which plugs sit behind which."""
        choice = choice.among(survey.inventory)
        used = choice.sensors()
        entity_ids = {it.id: entity for it in used if (entity := entity_id_of(hass, it.id))}
        removed = {it: role for it, role in choice.roles.items() if not entity_id_of(hass, it)}
        # A house total that lacks a phase would be wrong, so that stays, unavailable.
        sensors = [it for it in used if it.id in removed and it.role is not Role.PLUG]
        for sensor in used:
            if (entity := entity_ids.get(sensor.id)) is None:
                continue
            name, area = _name_and_area(hass, entity, survey)
            parent = None if sensor.parent in removed else sensor.parent
            sensors.append(replace(sensor, name=name, area=area, parent=parent))
            for role, beside in survey.companions(entity, sensor.role):
                if (companion := sensor_id(hass, beside)) not in entity_ids:
                    entity_ids[companion] = beside
                    sensors.append(
                        Sensor(companion, role, sensor_name(hass, companion), parent=sensor.id)
                    )
        if any(it.role is Role.MAINS for it in sensors) and (weather := _weather(hass)):
            entity_ids[weather.id] = weather.entity_id
            sensors.append(Sensor(weather.id, Role.TEMPERATURE, weather.entity_id))
        states = {}
        if any(it.role is Role.MAINS for it in sensors):
            supply = {entity_ids.get(it.id, "") for it in sensors if it.role in HOUSE_ROLES}
            states = {
                key: it for key, it in watched(hass, survey, supply) if it.id not in entity_ids
            }
            entity_ids |= {it.id: entity_id for entity_id, it in states.items()}
        home = Home(tuple(sensors), dt_util.get_default_time_zone(), tuple(states.values()))
        return cls(home, entity_ids, removed)

    def name(self, sensor: str) -> str:
        """Return what the user calls a sensor."""
        return next((it.name for it in self.home.sensors if it.id == sensor), sensor)

    def readers(self) -> Readers:
        """Return what turns their states into readings."""
        return {
            self.entity_ids[sensor.id]: (sensor.id, reader(sensor.role, inverted=sensor.inverted))
            for sensor in self.home.sensors
            if sensor.id in self.entity_ids
        } | {self.entity_ids[it.id]: (it.id, level_reader(it)) for it in self.home.states}


def area_id(hass: HomeAssistant, entity_id: str) -> str | None:
    """Return the area that a sensor is in."""
    entry = er.async_get(hass).async_get(entity_id)
    return er.async_get_effective_area_id(hass, entry) if entry else None


def sensor_name(hass: HomeAssistant, sensor: str) -> str:
    """Return a sensor's own name, which tells it from the others on its device."""
    entity_id = entity_id_of(hass, sensor) or sensor
    return state.name if (state := hass.states.get(entity_id)) else entity_id


def _name_and_area(hass: HomeAssistant, entity_id: str, survey: Survey) -> tuple[str, str]:
    entry = er.async_get(hass).async_get(entity_id)
    device = dr.async_get(hass).async_get(entry.device_id) if entry and entry.device_id else None
    name = sensor_name(hass, entity_id)
    if device and survey.is_only_power_sensor(entity_id):
        name = device.name_by_user or device.name or name
    area = ar.async_get(hass).async_get_area(area_id(hass, entity_id) or "")
    return name, area.name if area else ""
