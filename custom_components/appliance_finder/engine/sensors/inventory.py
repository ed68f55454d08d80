"""What is known of a home's power sensors before any reading is looked at."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from ..home import Role


class Meaning(StrEnum):
    """What a sensor says that it measures."""

    GRID = "grid"  # positive on import, negative on export
    IMPORT = "import"
    EXPORT = "export"
    HOUSE = "house"  # all that the house uses, wherever it comes from
    SOLAR = "solar"
    BATTERY = "battery"  # positive when discharging
    CHARGE = "charge"  # a battery, positive when charging
    LOAD = "load"
    METER = "meter"  # a meter or clamp that can be fitted to anything
    UNCLEAR = "unclear"  # something on a meter, an inverter or a battery
    NOTHING = "nothing"  # a rating, a limit, an average, a copy, or not electricity used here


# A sensor with one of these meanings may be in any role.
ANYTHING = (Meaning.LOAD, Meaning.METER, Meaning.UNCLEAR)
# What else a sensor in each role may say that it is.
FITS = {
    Role.MAINS: (Meaning.GRID, Meaning.IMPORT, Meaning.HOUSE),
    Role.EXPORT: (Meaning.EXPORT,),
    Role.SOLAR: (Meaning.SOLAR,),
    Role.BATTERY: (Meaning.BATTERY, Meaning.CHARGE),
}


@dataclass(frozen=True, slots=True)
class PowerSensor:
    """One sensor that reports watts."""

    id: str
    meaning: Meaning = Meaning.LOAD
    # Whether the meaning comes from knowing its integration, and not just from its words.
    known: bool = False
    # Of several sensors for one thing, the lowest rank is used.
    rank: int = 0
    # Its device; the device that this is a phase or an outlet of, or else the same; and the
    # installed integration that they belong to.
    device: str = ""
    meter: str = ""
    system: str = ""
    # The integration's word for it, and the part of that which names a circuit or an outlet.
    key: str = ""
    channel: str = ""
    is_phase: bool = False
    has_switch: bool = False
    # Whether Home Assistant is told that it is a measurement.
    is_measurement: bool = True
    # Worked out from other sensors, as a template is.
    is_derived: bool = False
    # Passed on from a device that may have an integration of its own.
    is_relayed: bool = False
    # What the user's name for it suggests. That can give it a role, but never rules it out.
    named: Role | None = None


@dataclass(frozen=True, slots=True)
class Stated:
    """A power sensor that the Energy settings name."""

    id: str
    role: Role
    inverted: bool = False


@dataclass(frozen=True, slots=True)
class Supply:
    """A grid connection, panels, a battery or the house's total, as the Energy settings list it."""

    meaning: Meaning
    stated: tuple[Stated, ...] = ()
    # Where its kWh counter is, and the power sensors that seem to go with that.
    device: str = ""
    system: str = ""
    beside: tuple[str, ...] = ()
    # Whether that counter counts what its meter sees as negative power.
    counts_export: bool = False


@dataclass(frozen=True, slots=True)
class Inventory:
    """A home's power sensors, and what its Energy settings say of them."""

    sensors: dict[str, PowerSensor]
    supplies: tuple[Supply, ...] = ()
    # The sensors of the individual devices, and the one that each is behind.
    listed: frozenset[str] = frozenset()
    behind: dict[str, str] = field(default_factory=dict)

    def get(self, sensor: str) -> PowerSensor:
        """Describe a sensor, even one that is disabled or gone."""
        return self.sensors.get(sensor) or PowerSensor(sensor, device=sensor, meter=sensor)

    def meaning(self, *meanings: Meaning) -> list[PowerSensor]:
        """Return the sensors that measure one of these things themselves."""
        return [it for it in self.sensors.values() if it.meaning in meanings and not it.is_derived]

    def phases_of(self, total: PowerSensor) -> list[PowerSensor]:
        """Return the sensors that the registries give as a total's phases."""
        grid = (Meaning.GRID, Meaning.IMPORT)
        meanings = grid if total.meaning in grid else (total.meaning,)
        is_systems = total.known and total.meaning not in (Meaning.LOAD, Meaning.METER)
        alike = [
            it
            for it in self.meaning(*meanings)
            if it.meter == total.meter or (is_systems and it.known and it.system == total.system)
        ]
        phases = [it for it in alike if it.is_phase and it.channel == total.channel]
        numbered = [it for it in alike if it.channel.isdigit() and not total.channel]
        if total.is_phase:
            return []
        return best(phases or (numbered if len(numbered) in (2, 3) else []))

    def in_settings(self) -> set[str]:
        """Return the sensors that the Energy settings' supplies lead to."""
        stated = {it.id for supply in self.supplies for it in supply.stated}
        return stated | {it for supply in self.supplies for it in supply.beside}


def best(sensors: Iterable[PowerSensor]) -> list[PowerSensor]:
    """Return the sensors of the lowest rank."""
    sensors = list(sensors)
    lowest = min((it.rank for it in sensors), default=0)
    return [it for it in sensors if it.rank == lowest]
