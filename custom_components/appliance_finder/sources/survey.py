"""The home's electrical sensors and Energy settings at one moment."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from homeassistant.components.energy.data import async_get_manager
from homeassistant.components.sensor import SensorDeviceClass
from homeassistant.core import HomeAssistant

from ..engine import Inventory, Meaning, Role
from .catalogue import Catalogue, load_catalogue
from .describe import describe
from .names import Name
from .registry import Registered, registered_sensors
from .settings import Settings, inverter_devices

_COMPANION_CLASSES = {
    Role.REACTIVE: SensorDeviceClass.REACTIVE_POWER,
    Role.APPARENT: SensorDeviceClass.APPARENT_POWER,
    Role.POWER_FACTOR: SensorDeviceClass.POWER_FACTOR,
    Role.COUNTER: SensorDeviceClass.ENERGY,
}
_PAST = frozenset({"yesterday", "last"})


@dataclass(frozen=True, slots=True)
class Survey:
    """The inventory speaks in sensor ids, and all the rest in entity ids."""

    sensors: dict[str, Registered]
    by_device: dict[str, list[Registered]]
    inventory: Inventory
    # The counters of the Energy settings' individual devices.
    counters: frozenset[str]
    catalogue: Catalogue

    @classmethod
    async def async_take(cls, hass: HomeAssistant) -> Self:
        """Look at the home."""
        preferences = (await async_get_manager(hass)).data
        return await hass.async_add_executor_job(
            cls._from_facts,
            registered_sensors(hass),
            preferences["energy_sources"] if preferences else [],
            preferences["device_consumption"] if preferences else [],
        )

    @classmethod
    def _from_facts(
        cls, sensors: dict[str, Registered], supplies: Sequence[Any], consumers: Sequence[Any]
    ) -> Self:
        catalogue = load_catalogue()
        powers = describe(sensors.values(), catalogue, inverter_devices(supplies, sensors))
        settings = Settings(sensors, powers, catalogue.words)
        power_of = {it["stat_consumption"]: settings.power_of(it) for it in consumers}
        inside = {it["stat_consumption"]: it.get("included_in_stat") for it in consumers}
        inventory = Inventory(
            powers,
            tuple(settings.supplies(supplies)),
            frozenset(filter(None, power_of.values())),
            _upstream(power_of, inside),
        )
        by_device = defaultdict(list)
        for sensor in sensors.values():
            if sensor.device_id:
                by_device[sensor.device_id].append(sensor)
        return cls(sensors, dict(by_device), inventory, frozenset(power_of), catalogue)

    def is_only_power_sensor(self, power: str) -> bool:
        """Return whether a sensor's device measures just the one thing."""
        if (sensor := self.sensors.get(power)) is None or not sensor.device_id:
            return False
        own, powers = self.inventory.get(sensor.id), self.inventory.sensors
        beside = (powers.get(it.id) for it in self.by_device[sensor.device_id] if it is not sensor)
        return not any(
            own.is_phase or it.channel != own.channel or it.key == own.key
            for it in beside
            if it and not it.is_derived and it.meaning is not Meaning.NOTHING
        )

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
        alone, words = self.is_only_power_sensor(power), self.catalogue.words
        fits = [
            it
            for it in self.by_device.get(sensor.device_id or "", [])
            if it.device_class == _COMPANION_CLASSES[role]
            and it.platform not in self.catalogue.groups["derived"]
            and (name := Name.read(it.key, words)).words.isdisjoint(words["export"] | _PAST)
            and (it.stem == sensor.stem or (alone and not name.phase))
        ]
        if not fits:
            return None
        best = max(fits, key=lambda it: (it.entity_id in self.counters, it.stem == sensor.stem))
        return role, best.entity_id


def _upstream(power_of: Mapping[str, str | None], inside: Mapping[str, Any]) -> dict[str, str]:
    """Return the nearest power sensor that each one sits behind."""
    found: dict[str, str] = {}
    for statistic, power in power_of.items():
        chain = [statistic]
        while (outer := inside.get(chain[-1])) and outer not in chain:
            chain.append(outer)
        outers = (power_of.get(outer) for outer in chain[1:])
        outer_power = next((it for it in outers if it and it != power), None)
        # A loop in the settings says nothing.
        if power and outer_power and inside.get(chain[-1]) not in chain:
            found[power] = outer_power
    return found
