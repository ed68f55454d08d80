"""The command-line options that say what each entity in a download measures."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import UTC
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np

from custom_components.appliance_finder.engine import (
    HOUSE_ROLES,
    UNITS,
    Home,
    Role,
    Sensor,
    StateEntity,
)

from . import quantities
from .download import Download
from .rows import DownloadError
from .trace import Trace

_CHOSEN_ROLES = {
    Role.MAINS: "grid power, positive on import; repeat it for phases",
    Role.SOLAR: "solar power",
    Role.BATTERY: "battery power, positive when discharging",
    Role.EXPORT: "export power, where the meter has a separate sensor for it",
    Role.PLUG: "a plug's power, if it was left out as something else",
    Role.TEMPERATURE: "the temperature outdoors, in °C unless --unit says otherwise",
}
_COMPANION_ROLES = {
    Role.REACTIVE: "the reactive power that goes with a power sensor",
    Role.COUNTER: "a plug's own energy counter",
}
# A plug in kW makes steps in the mains that are about a thousand times its own.
_KW_RATIOS = (500, 2000)


@dataclass(frozen=True, slots=True)
class RecordedHome:
    """A download's home, with its traces in the engine's units, and what to tell the user."""

    home: Home
    traces: dict[str, Trace]
    notes: list[str]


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
    for role, text in _CHOSEN_ROLES.items():
        parser.add_argument(f"--{role}", action="append", default=[], metavar="ENTITY", help=text)
    for name, metavar, text in (
        *((role.value, "POWER_ENTITY=ENTITY", text) for role, text in _COMPANION_ROLES.items()),
        ("unit", "ENTITY=UNIT", "an entity's unit, unless it is W, var or kWh"),
    ):
        parser.add_argument(
            f"--{name}", action="append", default=[], type=pair, metavar=metavar, help=text
        )
    parser.add_argument("--time-zone", type=_zone, metavar="ZONE", help="the home's (default UTC)")


def describe_home(
    options: Namespace, download: Download, plugs: Collection[str] = ()
) -> RecordedHome:
    """Return the home. Power that no option names is a plug, as are the sensors in `plugs`."""
    traces = download.traces
    sensors = _named_sensors(options, download)
    # Whoever gives an entity's unit, or its counter, has said that it is power.
    vouched = {*dict(options.unit), *(it.parent for it in sensors.values())}
    vouched.update(entity for entity in plugs if entity.startswith("sensor."))
    watched = [it for it in download.levels if options.mains and it not in {*sensors, *vouched}]
    unnamed = [entity for entity in traces if entity not in sensors and entity not in watched]
    left_out = quantities.not_power(traces, [it for it in unnamed if it not in vouched])
    sensors |= {it: _sensor(it, Role.PLUG) for it in unnamed if it not in left_out}
    sensors = dict(sorted(sensors.items()))
    download.check_numbers(sensors)
    if not any(np.isfinite(traces[entity].values).any() for entity in sensors):
        raise _nothing_to_read(download, left_out)
    scaled = {entity: traces[entity] for entity in sensors}
    for entity, unit in options.unit:
        sensors[entity], scaled[entity] = _in_unit(sensors[entity], traces[entity], unit)
    scaled |= {entity: download.levels[entity] for entity in watched}
    states = (StateEntity(it, it.partition(".")[0].lower(), _name(it)) for it in watched)
    home = Home(tuple(sensors.values()), options.time_zone or UTC, tuple(states))
    notes = [f"Left out {download.hourly_rows} hourly means."] if download.hourly_rows else []
    notes += [f"Left out {entity}: {what}." for entity, what in left_out.items()]
    if left_out:
        notes.append("If one of those is a plug's power, name it with --plug.")
    return RecordedHome(home, scaled, notes + _check_units(home, scaled, dict(options.unit)))


def _sensor(entity: str, role: Role, parent: str | None = None) -> Sensor:
    return Sensor(entity, role, _name(entity), parent=parent)


def _name(entity: str) -> str:
    return entity.partition(".")[2].replace("_", " ")


def _named_sensors(options: Namespace, download: Download) -> dict[str, Sensor]:
    """Return the sensors whose role an option gives."""
    named = [_sensor(entity, role) for role in _CHOSEN_ROLES for entity in getattr(options, role)]
    for role in _COMPANION_ROLES:
        named += [_sensor(entity, role, parent) for parent, entity in getattr(options, role)]
    mentions = [(it.role.value, entity) for it in named for entity in (it.parent, it.id) if entity]
    for option, entity in mentions + [("unit", entity) for entity, _ in options.unit]:
        if entity not in download.traces:
            raise DownloadError(f"there are no readings of {entity}, which --{option} names")
        if not len(download.traces[entity].times):
            raise DownloadError(f"{entity} has only hourly means; choose the last ten days")
    sensors: dict[str, Sensor] = {}
    for sensor in named:
        if (first := sensors.setdefault(sensor.id, sensor)) is not sensor:
            raise DownloadError(f"{sensor.id} is named by both --{first.role} and --{sensor.role}")
    if (options.solar or options.battery or options.export) and not options.mains:
        raise DownloadError("--solar, --battery and --export need --mains")
    return sensors


def _nothing_to_read(download: Download, left_out: dict[str, str]) -> DownloadError:
    if download.hourly_rows:
        return DownloadError("there are only hourly means; choose a period in the last ten days")
    for entity, what in left_out.items():
        if np.isfinite(download.traces[entity].values).any():
            return DownloadError(
                f"there is no power sensor ({entity}: {what}); if that is wrong, give --plug"
            )
    download.check_numbers(download.traces)
    return DownloadError("there are no numeric readings")


def _in_unit(sensor: Sensor, trace: Trace, unit: str) -> tuple[Sensor, Trace]:
    if sensor.role is Role.REACTIVE:
        # Apparent power or a power factor can stand in for reactive power.
        stand_ins = (Role.APPARENT, Role.POWER_FACTOR)
        sensor = replace(sensor, role=next((r for r in stand_ins if unit in UNITS[r]), sensor.role))
    if sensor.role is Role.TEMPERATURE and unit == "°F":
        return sensor, Trace(trace.times, ((trace.values - 32) / 1.8).round(6))
    units = UNITS[sensor.role]
    if unit not in units:
        raise DownloadError(
            f"the unit of {sensor.id} must be one of {', '.join(units)}, not {unit}"
        )
    values = trace.values * units[unit]
    return sensor, Trace(trace.times, values.round(6, out=values))


def _check_units(home: Home, traces: dict[str, Trace], units: dict[str, str]) -> list[str]:
    """Refuse sensors that seem to be in kW, and return a note on those that only may be."""
    mains = [traces[it.id] for it in home.with_role(Role.MAINS)]
    # One phase may well be idle, so it is in doubt only along with the others.
    mains_in_kw = bool(mains) and quantities.is_small_for_house(*mains)
    mains_in_kw |= any(units.get(it.id) == "kW" for it in home.with_role(Role.MAINS))
    likely, possible = [], []
    for sensor in home.sensors:
        trace = traces[sensor.id]
        if sensor.id in units or (sensor.role is Role.MAINS and not mains_in_kw):
            continue
        if sensor.role in HOUSE_ROLES and quantities.is_small_for_house(trace):
            likely.append(sensor.id)
        elif sensor.role is Role.PLUG and quantities.is_small_for_plug(trace):
            ratio = quantities.mains_steps_ratio(trace, mains)
            if ratio is None and not quantities.has_kw_decimals(trace):
                possible.append(sensor.id)
            elif ratio is None or _KW_RATIOS[0] < abs(ratio) < _KW_RATIOS[1]:
                likely.append(sensor.id)
    if likely:
        advice = " ".join(f"--unit {entity}=kW" for entity in likely)
        raise DownloadError(f"some readings seem to be in kW; give {advice}, or =W if they are not")
    return [f"Took {it} to be in W. If it is in kW, give --unit {it}=kW." for it in possible]
