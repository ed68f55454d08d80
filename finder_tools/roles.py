"""The command-line options that say what each entity in a download measures."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from datetime import UTC
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from custom_components.appliance_finder.engine import UNITS, Home, Role, Sensor

from .download import DownloadError
from .trace import Trace

_HOUSE_ROLES = {
    Role.MAINS: "grid power, positive on import; repeat it for phases",
    Role.SOLAR: "solar power",
    Role.BATTERY: "battery power, positive when discharging",
    Role.EXPORT: "export power, where the meter has a separate sensor for it",
}
_COMPANION_ROLES = {
    Role.REACTIVE: "the reactive power that goes with a power sensor",
    Role.COUNTER: "a plug's own energy counter",
}


def pair(text: str) -> tuple[str, str]:
    """Split an option's NAME=VALUE."""
    name, _, value = text.partition("=")
    if not name or not value:
        raise ArgumentTypeError(f"expected NAME=VALUE, found {text!r}")
    return name, value


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except ZoneInfoNotFoundError, ValueError, OSError:
        raise ArgumentTypeError(f"{name!r} is not a time zone like Europe/London") from None


def add_role_options(parser: ArgumentParser) -> None:
    """Add the options that describe_home() reads."""
    for role, text in _HOUSE_ROLES.items():
        parser.add_argument(f"--{role}", action="append", default=[], metavar="ENTITY", help=text)
    for name, metavar, text in (
        *((role.value, "POWER_ENTITY=ENTITY", text) for role, text in _COMPANION_ROLES.items()),
        ("unit", "ENTITY=UNIT", "an entity's unit, unless it is W, var or kWh"),
    ):
        parser.add_argument(
            f"--{name}", action="append", default=[], type=pair, metavar=metavar, help=text
        )
    parser.add_argument("--time-zone", type=_zone, metavar="ZONE", help="the home's (default UTC)")


def describe_home(options: Namespace, traces: dict[str, Trace]) -> tuple[Home, dict[str, Trace]]:
    """Return the home, and its traces in the engine's units. Any other entity is a plug."""
    sensors = {
        entity: Sensor(entity, Role.PLUG, entity.partition(".")[2].replace("_", " "))
        for entity in traces
    }

    def find(option: str, entity: str) -> Sensor:
        if entity not in sensors or not len(traces[entity].times):
            raise DownloadError(f"it has no readings of {entity}, which --{option} names")
        return sensors[entity]

    claims: list[tuple[Role, str, str | None]] = [
        (role, entity, None) for role in _HOUSE_ROLES for entity in getattr(options, role)
    ]
    claims += [
        (role, entity, find(role, parent).id)
        for role in _COMPANION_ROLES
        for parent, entity in getattr(options, role)
    ]
    for role, entity, parent in claims:
        if (sensor := find(role, entity)).role is not Role.PLUG:
            raise DownloadError(f"{entity} is named by both --{sensor.role} and --{role}")
        sensors[entity] = replace(sensor, role=role, parent=parent)
    if (options.solar or options.battery or options.export) and not options.mains:
        raise DownloadError("--solar, --battery and --export need --mains")
    scaled = dict(traces)
    for entity, unit in options.unit:
        sensor = find("unit", entity)
        if sensor.role is Role.REACTIVE:
            # Apparent power or a power factor can stand in for reactive power.
            stand_ins = (Role.APPARENT, Role.POWER_FACTOR)
            role = next((role for role in stand_ins if unit in UNITS[role]), sensor.role)
            sensor = sensors[entity] = replace(sensor, role=role)
        units = UNITS[sensor.role]
        if unit not in units:
            raise DownloadError(
                f"the unit of {entity} must be one of {', '.join(units)}, not {unit}"
            )
        scaled[entity] = Trace(traces[entity].times, (traces[entity].values * units[unit]).round(6))
    return Home(tuple(sensors.values()), options.time_zone or UTC), scaled
