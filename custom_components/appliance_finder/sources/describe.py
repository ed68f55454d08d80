"""Describes each power sensor to the engine: by its integration if that is known, or its words."""

import re
from collections import defaultdict
from collections.abc import Iterable, Set
from dataclasses import replace

from homeassistant.components.sensor import SensorDeviceClass
from homeassistant.const import EntityCategory
from homeassistant.helpers import device_registry as dr

from ..engine import Meaning, PowerSensor
from .catalogue import Catalogue, Rule
from .names import Name, suggested_role
from .registry import Registered, slug

_PLAIN = (Meaning.LOAD, Meaning.METER)
_GENERATION = (Meaning.SOLAR, Meaning.BATTERY, Meaning.CHARGE)


def describe(
    registered: Iterable[Registered], catalogue: Catalogue, inverters: Set[str | None]
) -> dict[str, PowerSensor]:
    """Return the power sensors by id. `inverters` are the devices of solar or a battery."""
    powers = [it for it in registered if it.device_class == SensorDeviceClass.POWER]
    own = [it for it in powers if it.platform not in catalogue.groups["derived"]]
    systems = {it.device_id: it.system for it in own}
    rules = {it.id: _rule(it, catalogue) for it in own}
    recognised = {it.system for it in own if rules[it.id]}
    meters: defaultdict[str, list[Registered]] = defaultdict(list)
    for it in own:
        meters[_meter(it, catalogue, systems)].append(it)
    found = {
        it.id: PowerSensor(it.id, device=it.id, meter=it.id, system=it.id, is_derived=True)
        for it in powers
        if it.id not in rules
    }
    for meter, sensors in meters.items():
        names = _names(sensors, rules, catalogue)
        described = [
            _one(it, names[it.id], rules[it.id], meter, catalogue, it.system in recognised)
            for it in sensors
        ]
        is_inverter = any(it.device_id in inverters for it in sensors if it.device_id)
        found |= {it.id: it for it in _with_siblings(described, names, catalogue, is_inverter)}
    return {it.id: found[it.id] for it in powers}


def _rule(sensor: Registered, catalogue: Catalogue) -> Rule | None:
    # A translation key says exactly what a sensor is.
    unique_id = slug(sensor.entry.unique_id) if sensor.entry and not sensor.translation_key else ""
    return catalogue.find(sensor.platform, sensor.key, f"_{unique_id}", sensor.models)


def _meter(sensor: Registered, catalogue: Catalogue, systems: dict[str | None, str]) -> str:
    """Return the device that a sensor's device is a part of. A mere hub is no such thing."""
    if sensor.platform in catalogue.groups["circuits"]:
        return sensor.system
    if sensor.above and (
        isinstance(sensor.device, dr.ChildDeviceEntry)
        or sensor.platform in catalogue.groups["channels"]
        or systems.get(sensor.above) == sensor.system
    ):
        return sensor.above
    if sensor.device_id or sensor.platform in catalogue.groups["supplies"]:
        return sensor.device_id or sensor.system
    # Without devices, "oven_power" and "oven_power_l1" are all that shows what belongs together.
    return f"{sensor.system} {Name.read(sensor.key, catalogue.words).channel(catalogue.words)}"


def _names(
    sensors: list[Registered], rules: dict[str, Rule | None], catalogue: Catalogue
) -> dict[str, Name]:
    """Take apart the keys of one meter's sensors, whose phases may show only side by side."""
    vocabulary, names = catalogue.words, {}
    # "p1" is a phase only beside "p2" and "p3".
    is_numbered = {it.key[-3:] for it in sensors} >= {"_p1", "_p2", "_p3"}
    for it in sensors:
        rule = rules[it.id]
        is_exact = rule and not it.translation_key and not {"*", "?"} & set(rule.pattern)
        key = rule.pattern if rule and is_exact else it.key
        key = re.sub(r"_p(?=[123]$)", "_l", key) if is_numbered else key
        names[it.id] = Name.read(key, vocabulary, has_phases=it.switches < 2)
    # "a", "b" and "c" are phases if there are all three, and so are the numbers of a mains.
    lettered = {id_: it for id_, it in names.items() if it.rest[-1:] in (("a",), ("b",), ("c",))}
    if len({it.rest[-1] for it in lettered.values()}) < 3 or any(it.switches > 1 for it in sensors):
        lettered = {}
    for id_, name in names.items():
        is_mains = name.meaning(vocabulary) is Meaning.GRID
        is_leg = is_mains and name.rest[-1] in ("1", "2", "3", "a", "b")
        if not name.phase and (is_leg or id_ in lettered):
            names[id_] = replace(name, rest=name.rest[:-1], phase=name.rest[-1])
    # Zigbee's "power" is the first phase, where the others have sensors of their own.
    phases = {it.phase for it in names.values()}
    if "b" in phases and "a" not in phases:
        for id_, name in names.items():
            if not (name.phase or name.rest) and name.rank(vocabulary) == 1:
                names[id_] = replace(name, phase="a")
    return names


def _one(
    sensor: Registered,
    name: Name,
    rule: Rule | None,
    meter: str,
    catalogue: Catalogue,
    is_recognised: bool,
) -> PowerSensor:
    groups, vocabulary, platform = catalogue.groups, catalogue.words, sensor.platform
    meaning, known = name.meaning(vocabulary), True
    is_diagnostic = sensor.entry and sensor.entry.entity_category is EntityCategory.DIAGNOSTIC
    if rule:
        meaning = rule.meaning
    elif platform in groups["nothing"] or (platform in groups["supplies"] and is_recognised):
        meaning = Meaning.NOTHING
    elif platform in groups["circuits"] and meaning is Meaning.LOAD:
        is_leg = name.phase and not name.rest
        meaning = Meaning.GRID if is_leg else meaning
    else:
        known = False
        if meaning is Meaning.LOAD and platform in groups["supplies"]:
            meaning = Meaning.UNCLEAR
        elif is_diagnostic and not sensor.has_state_class and not sensor.switches:
            meaning = Meaning.NOTHING
    # A rule says all that there is to say, unless it is for any number of loads.
    has_channel = not rule or (meaning is Meaning.LOAD and "*" in rule.pattern)
    return PowerSensor(
        sensor.id,
        meaning,
        known,
        rank=rule.rank if rule else name.rank(vocabulary),
        device=sensor.device_id or meter,
        meter=meter,
        system=sensor.system,
        key=sensor.key,
        channel=name.channel(vocabulary) if has_channel else "",
        is_phase=bool(name.phase),
        has_switch=bool(sensor.switches),
        is_measurement=sensor.has_state_class,
        is_relayed=platform in groups["relayed"],
        named=suggested_role(sensor.users_name, vocabulary),
    )


def _with_siblings(
    sensors: list[PowerSensor], names: dict[str, Name], catalogue: Catalogue, is_inverter: bool
) -> Iterable[PowerSensor]:
    """Correct what a sensor's words say by what else its device has."""
    is_inverter |= any(it.meaning in _GENERATION and not it.known for it in sensors)
    for it in sensors:
        is_alone = not any(other.device == it.device for other in sensors if other is not it)
        own_words = {word for word in names[it.id].rest if not word.isdigit() and len(word) > 1}
        if it.known:
            yield it
        elif it.has_switch and is_alone and it.meaning not in _PLAIN:
            # A socket's only power sensor is its load, whatever it has been called.
            yield replace(it, meaning=Meaning.LOAD, channel="")
        elif (
            is_inverter and it.meaning is Meaning.LOAD and own_words <= catalogue.words["inverter"]
        ):
            yield replace(it, meaning=Meaning.UNCLEAR)
        else:
            yield it
