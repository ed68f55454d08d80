"""The home's sensors, and what each one measures."""

from dataclasses import dataclass
from datetime import UTC, tzinfo
from enum import StrEnum
from functools import cached_property


class Role(StrEnum):
    """What a sensor measures."""

    PLUG = "plug"  # W
    MAINS = "mains"  # W, positive on import. Several are phases or legs.
    EXPORT = "export"  # W, positive on export
    SOLAR = "solar"  # W
    BATTERY = "battery"  # W, positive when discharging
    REACTIVE = "reactive"  # var
    APPARENT = "apparent"  # VA
    POWER_FACTOR = "power_factor"  # 0 to 1
    COUNTER = "counter"  # kWh
    TEMPERATURE = "temperature"  # °C, outdoors


HOUSE_ROLES = (Role.MAINS, Role.EXPORT, Role.SOLAR, Role.BATTERY)
# The user chooses these. The others are companions, which only help.
CHOSEN_ROLES = (*HOUSE_ROLES, Role.PLUG)

_POWER_UNITS = {"mW": 1e-3, "W": 1.0, "kW": 1e3, "MW": 1e6}
# What to multiply a value by, for each unit that a role's sensor may have.
UNITS: dict[Role, dict[str, float]] = dict.fromkeys(Role, _POWER_UNITS) | {
    Role.REACTIVE: {"mvar": 1e-3, "var": 1.0, "kvar": 1e3},
    Role.APPARENT: {"mVA": 1e-3, "VA": 1.0, "kVA": 1e3},
    Role.POWER_FACTOR: {"": 1.0, "%": 0.01},
    # °F needs an offset too, so whoever reads it turns it into °C.
    Role.TEMPERATURE: {"°C": 1.0, "°F": 1 / 1.8},
    Role.COUNTER: {"mWh": 1e-6, "Wh": 1e-3, "kWh": 1.0, "MWh": 1e3},
}


@dataclass(frozen=True, slots=True)
class Sensor:
    """One source of readings. Its id stays the same when the user renames it."""

    id: str
    role: Role
    name: str = ""
    area: str = ""
    # The power sensor that a reactive, apparent, power-factor or counter sensor belongs to.
    # For a plug, the sub-meter that already includes it.
    parent: str | None = None
    # For a mains: it measures what the house uses, so the home has no solar or battery to add.
    whole_house: bool = False
    # Whether its sign is the other way round. Its readings are turned before the engine gets them.
    inverted: bool = False

    @property
    def reading(self) -> tuple[str, Role, bool, bool]:
        """Return all that decides what its values stand for."""
        return self.id, self.role, self.inverted, self.whole_house


@dataclass(frozen=True, slots=True)
class StateEntity:
    """A light, a thermostat or the like. Its readings are levels: see states/levels.py."""

    id: str
    domain: str
    name: str = ""
    area_id: str = ""
    # For a sensor whose readings are an estimate of another entity's watts: that entity.
    estimates: str = ""


@dataclass(frozen=True)
class Home:
    """Everything that the engine is told about a home."""

    sensors: tuple[Sensor, ...]
    time_zone: tzinfo = UTC
    states: tuple[StateEntity, ...] = ()

    @cached_property
    def states_by_id(self) -> dict[str, StateEntity]:
        """Return the entities whose states are watched."""
        return {it.id: it for it in self.states}

    def with_role(self, *roles: Role) -> tuple[Sensor, ...]:
        """Return the sensors that have one of the roles."""
        return tuple(sensor for sensor in self.sensors if sensor.role in roles)


# Time, sensor id and value, which is None while unavailable. A value holds until the next one.
# A plain tuple, because there are millions.
type Reading = tuple[float, str, float | None]
