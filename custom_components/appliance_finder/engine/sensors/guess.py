"""The first guess at a home's sensors, from the registries and the Energy settings alone."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace

from ..home import HOUSE_ROLES, Role
from .choice import Choice
from .inventory import Inventory, Meaning, PowerSensor, Stated, Supply, best

_GRID = (Meaning.GRID, Meaning.IMPORT)
_PLAIN = (Meaning.LOAD, Meaning.METER)
_STORAGE = (Meaning.BATTERY, Meaning.CHARGE)
_PHASES = 3


def guess(inventory: Inventory) -> Choice:
    """Return the likeliest role of each sensor."""
    supply = guess_supply(inventory)
    plugs = dict.fromkeys(guess_plugs(inventory, supply), Role.PLUG)
    return replace(supply, roles=supply.roles | plugs)


def guess_supply(inventory: Inventory) -> Choice:
    """Return the likeliest mains, export, solar and battery."""
    house = _from_settings(inventory, Meaning.HOUSE)
    mains = house or _from_settings(inventory, Meaning.GRID) or _unlisted_mains(inventory)
    if not mains:
        return Choice()
    meters = [inventory.get(it.id) for it in mains if it.role is Role.MAINS]
    whole_house = bool(house) or all(it.meaning is Meaning.HOUSE for it in meters)
    if not whole_house and len(meters) == len(mains):
        mains += _export(inventory, meters)
    solar = _from_settings(inventory, Meaning.SOLAR) or _unlisted_solar(inventory, meters)
    near = {inventory.get(it.id).meter for it in (*mains, *solar)}
    battery = _from_settings(inventory, Meaning.BATTERY) or _unlisted_battery(inventory, near)
    # A sensor has one role: the first that it was given.
    found: dict[str, Stated] = {}
    for it in (*solar, *battery, *mains) if house else (*mains, *solar, *battery):
        found.setdefault(it.id, it)
    return Choice(
        {it.id: it.role for it in found.values()},
        frozenset(it.id for it in found.values() if it.inverted),
        whole_house,
    )


def guess_plugs(inventory: Inventory, choice: Choice) -> list[str]:
    """Return the sensors that seem to measure one load each, beside a choice's supply."""
    in_settings = {it.id for meaning in Meaning for it in _from_settings(inventory, meaning)}
    taken = {*choice.with_role(*HOUSE_ROLES), *choice.phases, *in_settings}
    supplies = [inventory.get(it) for it in taken]
    taken |= {it.id for supply in supplies for it in inventory.phases_of(supply)}

    def is_load(it: PowerSensor) -> bool:
        if it.id in taken:
            return False
        if it.id in inventory.listed:
            return True
        if it.is_derived or it.meaning not in _PLAIN:
            return False
        return not any(_is_part_of_same(it, supply) for supply in supplies)

    loads = _grouped(filter(is_load, inventory.sensors.values()), lambda it: it.meter)
    plugs = {it.id for meter in loads for it in _each_load_once(meter, inventory.listed)}
    return [sensor for sensor in inventory.sensors if sensor in plugs]


def _is_part_of_same(sensor: PowerSensor, supply: PowerSensor) -> bool:
    """Return whether a sensor is a supply's phase, its total or another reading of it."""
    if sensor.meter != supply.meter or (sensor.known and sensor.meaning is Meaning.LOAD):
        return False
    if sensor.is_phase or supply.is_phase:
        return sensor.channel in ("", supply.channel)
    if sensor.device != supply.device:
        # The device above holds the sum of its parts.
        return sensor.device == sensor.meter
    return sensor.channel in ("", supply.channel) and sensor.key != supply.key


def _each_load_once(sensors: list[PowerSensor], listed: frozenset[str]) -> list[PowerSensor]:
    """Of one meter's sensors: the total and not its phases, the outlets and not their sum."""
    totals = {it.channel for it in sensors if not it.is_phase}
    sensors = [it for it in sensors if not (it.is_phase and totals & {"", it.channel})]
    kept: list[PowerSensor] = []
    for same in _grouped(sensors, lambda it: (it.device, it.channel)):
        likeliest = [it for it in same if it.id in listed] or best(same)
        # Sensors with one key are different outlets. With different keys they read one thing.
        kept += [it for it in likeliest if it.is_phase or it.key == likeliest[0].key]
    parts = [it for it in kept if it.channel or it.device != it.meter]
    sums = [it for it in kept if it not in parts]
    return parts if len(parts) > 1 or not sums else sums + [it for it in parts if it.id in listed]


def _from_settings(inventory: Inventory, meaning: Meaning) -> list[Stated]:
    supplies = [it for it in inventory.supplies if it.meaning is meaning]
    # A meter is listed once for each of its tariffs.
    listings = Counter(it.device for it in supplies if it.device)
    found: list[Stated] = []
    for supply in supplies:
        own = _own_sensors(inventory, supply)
        is_tariff = meaning is Meaning.GRID and listings[supply.device] > 1
        if is_tariff and own:
            found += own
        elif supply.stated:
            # The settings have no way to say that solar is negative, but its counter may show it.
            beside = _beside(inventory, supply) if meaning is Meaning.SOLAR else []
            signed = {it.id: it for it in beside}
            found += (signed.get(it.id, it) for it in supply.stated)
        elif not (is_tariff and any(it.stated and it.beside == supply.beside for it in supplies)):
            found += own or _beside(inventory, supply)
    return list({it.id: it for it in found if it.id in inventory.sensors}.values())


def _own_sensors(inventory: Inventory, supply: Supply) -> list[Stated]:
    """Return the sensors with a supply's meaning that belong with its kWh counter."""

    def near(*meanings: Meaning) -> list[PowerSensor]:
        return [
            it
            for it in inventory.meaning(*meanings)
            if it.device == supply.device or (it.known and it.system == supply.system)
        ]

    match supply.meaning:
        case Meaning.GRID:
            own = [it for it in near(*_GRID) if it.device == supply.device]
            house = [it for it in near(Meaning.HOUSE) if it.known]
            return _as(Role.MAINS, _whole(own or near(*_GRID) or house))
        case Meaning.HOUSE:
            return _as(Role.MAINS, _whole(near(Meaning.HOUSE)))
        case Meaning.SOLAR:
            return _as(Role.SOLAR, _whole(near(Meaning.SOLAR)))
    return _storage(near(*_STORAGE))


def _beside(inventory: Inventory, supply: Supply) -> list[Stated]:
    """Return the power that goes with a supply's kWh counter, on a meter for anything."""
    role = {Meaning.SOLAR: Role.SOLAR, Meaning.BATTERY: Role.BATTERY}.get(
        supply.meaning, Role.MAINS
    )
    beside = [inventory.get(it) for it in supply.beside]
    if role is not Role.MAINS and (made := [it for it in beside if it.meaning is Meaning.EXPORT]):
        return _as(role, _whole(made)) if role is Role.SOLAR else []
    usable = (*_PLAIN, Meaning.UNCLEAR, *((Meaning.HOUSE, *_GRID) if role is Role.MAINS else ()))
    plain = _whole(it for it in beside if it.meaning in usable)
    if role is Role.MAINS and len(plain) == 1:
        plain += _other_phases(inventory, plain[0])
    return [Stated(it.id, role, supply.counts_export) for it in plain]


def _other_phases(inventory: Inventory, phase: PowerSensor) -> list[PowerSensor]:
    """Return the other two phases of a meter, unless the settings have a use for either."""
    others = best(
        it
        for it in inventory.meaning(phase.meaning)
        if it.is_phase and (it.meter, it.channel) == (phase.meter, phase.channel) and it != phase
    )
    taken = inventory.in_settings() | inventory.listed
    is_whole = phase.is_phase and len(others) == _PHASES - 1
    return others if is_whole and not any(it.id in taken or it.named for it in others) else []


def _unlisted_mains(inventory: Inventory) -> list[Stated]:
    """Return the one meter that is likeliest to be the mains, by its integration or its name."""
    taken = inventory.in_settings() | inventory.listed
    plain = [it for it in inventory.meaning(*_PLAIN) if it.id not in taken and not it.has_switch]
    meters = [
        it for it in inventory.meaning(*_GRID, Meaning.HOUSE) if it.id not in inventory.listed
    ]
    meters += [it for it in plain if it.named is Role.MAINS]
    if meters:
        first = min(
            meters,
            key=lambda it: (
                it.meaning in _PLAIN,
                it.is_relayed,
                not it.known,
                it.meaning is Meaning.HOUSE,
            ),
        )
        meanings = _GRID if first.meaning in _GRID else (first.meaning,)
        same = (it for it in meters if it.meter == first.meter and it.meaning in meanings)
        return _as(Role.MAINS, _whole(same))
    clamps = (it for it in plain if it.meaning is Meaning.METER)
    three_phase = [
        meter
        for meter in _grouped(clamps, lambda it: it.meter)
        if _PHASES in (len(meter), sum(it.is_phase for it in meter))
        and not any(it.named for it in meter)
    ]
    return _as(Role.MAINS, _whole(three_phase[0])) if len(three_phase) == 1 else []


def _export(inventory: Inventory, mains: list[PowerSensor]) -> list[Stated]:
    meters = {it.meter for it in mains if it.meaning is not Meaning.GRID or not it.known}
    exports = [it for it in inventory.meaning(Meaning.EXPORT) if it.meter in meters]
    by_phase = [it for it in exports if it.is_phase] if all(it.is_phase for it in mains) else []
    return _as(Role.EXPORT, _whole(by_phase or exports))


def _unlisted_solar(inventory: Inventory, mains: list[PowerSensor]) -> list[Stated]:
    """Return each inverter's output, or else one monitor's reading of them all."""
    solar = [it for it in inventory.meaning(Meaning.SOLAR) if it.id not in inventory.listed]
    own = [it for it in solar if it.known and not it.is_relayed]
    if found := [it for same in _grouped(own, lambda it: it.system) for it in _whole(same)]:
        return _as(Role.SOLAR, found)
    named = [
        it
        for it in inventory.meaning(*_PLAIN)
        if it.named is Role.SOLAR and it.id not in inventory.listed
    ]
    meters = _grouped([*solar, *named], lambda it: it.meter)
    with_mains = [same for same in meters if same[0].system in {it.system for it in mains}]
    return _as(Role.SOLAR, _whole((with_mains or meters or [[]])[0]))


def _unlisted_battery(inventory: Inventory, meters: set[str]) -> list[Stated]:
    """Many things have a battery, so one that is known only by its words must be on the supply."""
    found = [it for it in inventory.meaning(*_STORAGE) if it.known or it.meter in meters]
    own = [it for it in found if not it.is_relayed]
    return [it for same in _grouped(own or found, lambda it: it.system) for it in _storage(same)]


def _storage(sensors: list[PowerSensor]) -> list[Stated]:
    """Return a battery's one signed sensor, or its pair for discharging and charging."""
    return [Stated(it.id, Role.BATTERY, it.meaning is Meaning.CHARGE) for it in _whole(sensors)]


def _whole(sensors: Iterable[PowerSensor]) -> list[PowerSensor]:
    """Return the best of the sensors that cover all phases, or else every phase."""
    sensors = list(sensors)
    totals = best(it for it in sensors if not it.is_phase)
    plain = [it for it in totals if not it.channel and not it.known]
    return plain[:1] or totals or best(sensors)


def _as(role: Role, sensors: list[PowerSensor]) -> list[Stated]:
    return [Stated(it.id, role) for it in sensors]


def _grouped(
    sensors: Iterable[PowerSensor], key: Callable[[PowerSensor], object]
) -> list[list[PowerSensor]]:
    groups: defaultdict[object, list[PowerSensor]] = defaultdict(list)
    for sensor in sensors:
        groups[key(sensor)].append(sensor)
    return list(groups.values())
