"""Finds the power sensors that the Energy settings' entries lead to."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

from homeassistant.components.sensor import SensorDeviceClass

from ..engine import Meaning, PowerSensor, Role, Stated, Supply
from .names import Name, Vocabulary
from .registry import Registered

_SUPPLIES = {
    "grid": (Meaning.GRID, Role.MAINS),
    "home": (Meaning.HOUSE, Role.MAINS),
    "solar": (Meaning.SOLAR, Role.SOLAR),
    "battery": (Meaning.BATTERY, Role.BATTERY),
}
# An entry's counters, beginning with those of the energy that comes to the house.
_COUNTERS = ("stat_energy_from", "stat_energy_to_home", "stat_energy_to", "stat_energy_from_grid")


def origin(entity_id: str | None, sensors: Mapping[str, Registered]) -> Registered | None:
    """Return a counter, or what it is made from if it is an integral or a utility meter."""
    chain = [entity_id]
    while (found := sensors.get(chain[-1] or "")) and found.source in sensors.keys() - chain:
        chain.append(found.source)
    return found


def inverter_devices(supplies: Sequence[Any], sensors: Mapping[str, Registered]) -> set[str | None]:
    """Return the devices that the settings' solar and battery are on."""
    entries = [it for it in supplies if it["type"] in ("solar", "battery")]
    found = (origin(it.get(key), sensors) for it in entries for key in ("stat_rate", *_COUNTERS))
    return {it.device_id for it in found if it}


@dataclass(frozen=True, slots=True)
class Settings:
    """Reads the Energy settings, given the home's sensors by entity id and its powers by id."""

    sensors: Mapping[str, Registered]
    powers: Mapping[str, PowerSensor]
    vocabulary: Vocabulary

    def supplies(self, entries: Sequence[Any]) -> Iterator[Supply]:
        """Describe the entries that are for electricity."""
        for entry in entries:
            if entry["type"] not in _SUPPLIES:
                continue
            meaning, role = _SUPPLIES[entry["type"]]
            counters = {
                key: it for key in _COUNTERS if (it := origin(entry.get(key), self.sensors))
            }
            stated = tuple(self._stated(entry, role, counters))
            if not counters:
                yield Supply(meaning, stated)
                continue
            key, counter = next(iter(counters.items()))
            words = Name.read(counter.key, self.vocabulary).words
            is_incoming = key in _COUNTERS[:2] or meaning is Meaning.HOUSE
            yield Supply(
                meaning,
                stated,
                counter.device_id or "",
                counter.system,
                tuple(it.id for it in self._beside(counter)),
                counts_export=is_incoming and not words.isdisjoint(self.vocabulary["backwards"]),
            )

    def power_of(self, consumer: Any) -> str | None:
        """Return the power sensor of one of the individual devices."""
        if rate := self.sensors.get(consumer.get("stat_rate", "")):
            return rate.id
        counter = origin(consumer["stat_consumption"], self.sensors)
        beside = [self.powers[it.id] for it in self._beside(counter)] if counter else []
        loads = [it for it in beside if it.meaning in (Meaning.LOAD, Meaning.METER)]
        totals = [it for it in loads if not it.is_phase] or loads
        likeliest = [it for it in totals if it.rank == min(other.rank for other in totals)]
        return likeliest[0].id if len(likeliest) == 1 else None

    def _stated(
        self, entry: Any, role: Role, counters: Mapping[str, Registered]
    ) -> Iterator[Stated]:
        config = entry.get("power_config") or {}
        named = [config.get(it) for it in ("stat_rate_from", "stat_rate", "stat_rate_inverted")]
        incoming = self.sensors.get(next(filter(None, [*named, entry.get("stat_rate")]), ""))
        outgoing = self.sensors.get(config.get("stat_rate_to", ""))
        if not incoming:
            # A counter may be the integral of the very sensor that is wanted.
            keys = _COUNTERS[2:] if entry["type"] == "home" else _COUNTERS[:2]
            integrated = {key: it for key, it in counters.items() if it.id in self.powers}
            incoming = next((integrated[key] for key in keys if key in integrated), None)
            outgoing = integrated.get("stat_energy_to")
        if not incoming:
            return
        yield Stated(incoming.id, role, "stat_rate_inverted" in config)
        if outgoing and outgoing is not incoming:
            is_grid = role is Role.MAINS
            yield Stated(outgoing.id, Role.EXPORT if is_grid else role, inverted=not is_grid)

    def _beside(self, counter: Registered) -> list[Registered]:
        """Return the power sensors that seem to measure what a counter counts."""
        if counter.device_class == SensorDeviceClass.POWER:
            return [counter]
        usable = {
            it.entity_id: (it, power)
            for it in self.sensors.values()
            if (power := self.powers.get(it.id))
            and not power.is_derived
            and power.meaning is not Meaning.NOTHING
        }.values()
        name = Name.read(counter.key, self.vocabulary)
        channel = name.channel(self.vocabulary)
        if not counter.device_id:
            near = [it for it, _ in usable if it.system == counter.system and it.platform]
            return [it for it in near if self._name(it).rest == name.rest and name.rest]
        near = [it for it, _ in usable if it.device_id == counter.device_id]
        near = near or [it for it, power in usable if power.meter == counter.device_id]

        def with_channel(wanted: str) -> list[Registered]:
            return [it for it in near if self.powers[it.id].channel == wanted]

        phase = [it for it in near if name.phase and self._name(it).phase == name.phase]
        numbered = [it for it in near if self.powers[it.id].channel.isdigit()]
        found = phase or with_channel(channel) or with_channel("")
        if not found and not channel and len(numbered) <= 3 and numbered:
            return numbered
        near.sort(key=lambda it: -SequenceMatcher(None, it.stem, counter.stem).ratio())
        found = [it for it in near if it in found] or near[:1]
        # Of one device's sensors with one key, only the entity id says which is the counter's.
        likeliest = {(it.device_id, it.key): it for it in reversed(found)}
        return [
            it
            for it in found
            if likeliest[it.device_id, it.key] is it or (self.powers[it.id].is_phase and not phase)
        ]

    def _name(self, sensor: Registered) -> Name:
        return Name.read(sensor.key, self.vocabulary)
