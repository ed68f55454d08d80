"""Works out which of a home's sensors are its meter, its plugs and their companions."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any, Self

from homeassistant.components.energy.data import async_get_manager
from homeassistant.components.sensor import SensorDeviceClass
from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.entity import entity_sources

from ..const import DOMAIN
from ..engine import HOUSE_ROLES, Role

# Integrations whose sensors are worked out from others, or foretold.
_DERIVED = frozenset(
    {DOMAIN, "compensation", "derivative", "energy", "filter", "forecast_solar", "group"}
    | {"integration", "min_max", "open_meteo_solar_forecast", "powercalc", "random"}
    | {"solcast_solar", "statistics", "template", "utility_meter"}
)
# Integrations for meters, inverters and batteries, none of whose sensors is a load.
_SUPPLY = frozenset(
    {"dsmr", "dsmr_reader", "enphase_envoy", "fronius", "goodwe", "growatt_server"}
    | {"huawei_solar", "kostal_plenticore", "p1_monitor", "powerwall", "sma", "solaredge"}
    | {"solarlog", "solax", "tibber", "youless"}
)


def _words(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z0-9])({'|'.join(patterns)})(?![a-z0-9])")


_NOT_LIVE = _words("average|avg|daily|estimated|forecast|limit|max|maximum|min|peak|target")
_PHASE = _words("l[123]|phase_?[abc123]|leg_?[ab12]")
_TOTAL = _words("total|sum|overall|gesamt")
_MAINS = _words("mains|grid|smart_?meter|electricity_meter|p1|netz|netzbezug|stromzahler")
_EXPORT = _words("export|exported|production|produced|returned|delivery|einspeisung")
_GENERATION = _words("solar|pv|inverter|battery|wechselrichter")
_PAST = _words("yesterday|last")
_MEASURE = _words("active|apparent|reactive|power|factor|energy|total|consumption|current")
_COMPANION_CLASSES = {
    Role.REACTIVE: SensorDeviceClass.REACTIVE_POWER,
    Role.APPARENT: SensorDeviceClass.APPARENT_POWER,
    Role.POWER_FACTOR: SensorDeviceClass.POWER_FACTOR,
    Role.COUNTER: SensorDeviceClass.ENERGY,
}


@dataclass(frozen=True, slots=True)
class _Found:
    entity_id: str
    device_class: str | None
    device_id: str | None
    platform: str | None
    # The entity id and the integration's own key, which is English whatever the home's language.
    label: str

    @property
    def stem(self) -> str:
        """Return what is left of its name without the quantity, such as "strip_outlet_2"."""
        return re.sub("_+", "_", _MEASURE.sub("", self.entity_id)).strip("_")


@dataclass(frozen=True, slots=True)
class Survey:
    """The home's sensors and Energy settings at one moment. It speaks in entity ids."""

    sensors: dict[str, _Found]
    by_device: dict[str, list[_Found]]
    switched_devices: frozenset[str]
    supplies: list[Any]
    consumers: list[Any]

    @classmethod
    async def async_take(cls, hass: HomeAssistant) -> Self:
        """Look at the home. The registry knows of sensors that have not loaded yet."""
        preferences = (await async_get_manager(hass)).data
        platforms = entity_sources(hass)
        sensors = {
            state.entity_id: _Found(
                state.entity_id,
                state.attributes.get("device_class"),
                None,
                platforms[state.entity_id]["domain"] if state.entity_id in platforms else None,
                state.entity_id,
            )
            for state in hass.states.async_all("sensor")
        }
        entries = [it for it in er.async_get(hass).entities.values() if not it.disabled]
        by_device: dict[str, list[_Found]] = {}
        for entry in entries:
            if entry.domain == "sensor":
                seen = sensors.get(entry.entity_id)
                found = sensors[entry.entity_id] = _Found(
                    entry.entity_id,
                    entry.device_class
                    or entry.original_device_class
                    or (seen.device_class if seen else None),
                    entry.device_id,
                    entry.platform,
                    f"{entry.entity_id} {entry.translation_key or ''}",
                )
                if entry.device_id:
                    by_device.setdefault(entry.device_id, []).append(found)
        return cls(
            sensors,
            by_device,
            frozenset(it.device_id for it in entries if it.domain == "switch" and it.device_id),
            preferences["energy_sources"] if preferences else [],
            preferences["device_consumption"] if preferences else [],
        )

    def house(self) -> dict[Role, list[str]]:
        """Return the likeliest mains, export, solar and battery sensors."""
        found: dict[Role, list[str]] = {role: [] for role in HOUSE_ROLES}
        for supply in self.supplies:
            if supply["type"] == "grid":
                mains, export = self._grid(supply)
                found[Role.MAINS] += mains
                found[Role.EXPORT] += export
            elif rate := supply.get("stat_rate"):
                found.get(supply["type"], []).append(rate)
            elif supply["type"] == "solar":
                found[Role.SOLAR] += _whole(self._power_beside(supply["stat_energy_from"]))
        if not found[Role.MAINS]:
            named = [it for it in self._power(self.sensors.values()) if _MAINS.search(it.label)]
            found[Role.MAINS], found[Role.EXPORT] = _import_and_export(named)
        if not found[Role.MAINS]:
            return {role: [] for role in found}
        return {
            role: [entity for entity in dict.fromkeys(entities) if entity in self.sensors]
            for role, entities in found.items()
        }

    def plugs(self, house: Iterable[str]) -> list[str]:
        """Return the power sensors that seem to measure one load each."""
        taken = {*house, *(value for it in self.supplies for value in _statistics(it))}
        supply_devices = {self.sensors[it].device_id for it in taken if it in self.sensors}
        listed = {power for consumer in self.consumers if (power := consumer.get("stat_rate"))}

        def is_load(it: _Found) -> bool:
            if it.entity_id in taken:
                return False
            if it.entity_id in listed:
                return True
            if it.platform in _SUPPLY or (it.device_id and it.device_id in supply_devices):
                return False
            supply = any(words.search(it.label) for words in (_MAINS, _EXPORT, _GENERATION))
            return not supply or it.device_id in self.switched_devices

        devices: dict[str, list[_Found]] = {}
        for it in filter(is_load, self._power(self.sensors.values())):
            devices.setdefault(it.device_id or it.entity_id, []).append(it)
        # A three-phase sub-meter is its total, and a power strip is its outlets.
        return sorted(
            it.entity_id
            for sensors in devices.values()
            for it in _without(_TOTAL, _without(_PHASE, sensors))
        )

    def is_only_power_sensor(self, power: str) -> bool:
        """Return whether a sensor's device measures just the one thing."""
        device_id = self.sensors[power].device_id if power in self.sensors else None
        return len(self._power(self.by_device.get(device_id or "", []))) == 1

    def companions(self, power: str, role: Role) -> list[tuple[Role, str]]:
        """Return the sensor that says most about a power's phase, and a plug's energy counter."""
        phase = (
            self.companion(power, it) for it in (Role.REACTIVE, Role.APPARENT, Role.POWER_FACTOR)
        )
        found = [next(filter(None, phase), None)] if role in (Role.MAINS, Role.PLUG) else []
        found += [self.companion(power, Role.COUNTER)] if role is Role.PLUG else []
        return list(filter(None, found))

    def companion(self, power: str, role: Role) -> tuple[Role, str] | None:
        """Return the sensor in a role that goes with a power sensor."""
        if (sensor := self.sensors.get(power)) is None:
            return None
        alone = self.is_only_power_sensor(power)
        fits = [
            it
            for it in self.by_device.get(sensor.device_id or "", [])
            if it.device_class == _COMPANION_CLASSES[role]
            and it.platform not in _DERIVED
            and (it.stem == sensor.stem or (alone and not _PHASE.search(it.label)))
            and not (_EXPORT.search(it.label) or _PAST.search(it.label))
        ]
        if not fits:
            return None
        listed = {consumer["stat_consumption"] for consumer in self.consumers}
        best = max(fits, key=lambda it: (it.entity_id in listed, it.stem == sensor.stem))
        return role, best.entity_id

    def upstream(self, plugs: Iterable[str]) -> dict[str, str]:
        """Return the sub-meter that each plug sits behind, as the Energy settings have it."""
        plugs = set(plugs)
        power_of = {}
        for consumer in self.consumers:
            statistic = consumer["stat_consumption"]
            beside = (it.entity_id for it in self._power_beside(statistic))
            power_of[statistic] = consumer.get("stat_rate") or next(beside, None)
        inside = {it["stat_consumption"]: it.get("included_in_stat") for it in self.consumers}
        found: dict[str, str] = {}
        for statistic, power in power_of.items():
            chain = [statistic]
            while (outer := inside.get(chain[-1])) and outer not in chain:
                chain.append(outer)
            outers = (power_of.get(outer) for outer in chain[1:])
            outer_power = next((it for it in outers if it in plugs and it != power), None)
            # A loop in the settings says nothing.
            if power in plugs and outer_power and inside.get(chain[-1]) not in chain:
                found[power] = outer_power
        return found

    def _grid(self, supply: Any) -> tuple[list[str], list[str]]:
        config = supply.get("power_config", {})
        if "stat_rate_from" in config:
            return [config["stat_rate_from"]], [config["stat_rate_to"]]
        if rate := supply.get("stat_rate"):
            return [rate], []
        return _import_and_export(self._power_beside(supply.get("stat_energy_from")))

    def _power_beside(self, counter: str | None) -> list[_Found]:
        """Return the power sensors on an energy counter's device, the most alike in name first."""
        if counter is None or (sensor := self.sensors.get(counter)) is None:
            return []
        return sorted(
            self._power(self.by_device.get(sensor.device_id or "", [])),
            key=lambda it: -SequenceMatcher(None, it.stem, sensor.stem).ratio(),
        )

    @staticmethod
    def _power(sensors: Iterable[_Found]) -> list[_Found]:
        return [
            it
            for it in sensors
            if it.device_class == SensorDeviceClass.POWER
            and it.platform not in _DERIVED
            and not _NOT_LIVE.search(it.label)
        ]


def _statistics(supply: Any) -> list[str]:
    values = [*supply.values(), *supply.get("power_config", {}).values()]
    return [value for value in values if isinstance(value, str)]


def _without(words: re.Pattern[str], sensors: list[_Found]) -> list[_Found]:
    """Leave out the sensors with these words, unless that leaves none."""
    return [it for it in sensors if not words.search(it.label)] or sensors


def _whole(sensors: list[_Found]) -> list[str]:
    """Return the one sensor that covers all phases, or else every phase."""
    totals = [it.entity_id for it in sensors if not _PHASE.search(it.label)]
    return totals[:1] or [it.entity_id for it in sensors]


def _import_and_export(sensors: list[_Found]) -> tuple[list[str], list[str]]:
    exports = [it for it in sensors if _EXPORT.search(it.label)]
    return _whole([it for it in sensors if it not in exports]), _whole(exports)
