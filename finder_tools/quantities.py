"""Works out what an entity measures, and in which unit. A download says neither."""

import math
import re
from collections.abc import Collection, Mapping

import numpy as np

from custom_components.appliance_finder.engine import MINUTE_S, Floats

from .trace import Trace

_POWER = "power"
_ENERGY = "an energy counter"
# Home Assistant ends an entity id with what it measures, in the language of the day it was made.
# Each quantity has those endings, and the most that it can read. Longer endings are tried first.
_ENDINGS: dict[str, tuple[str, float]] = {
    _POWER: (
        "power w kw watt watts wattage current_consumption demand leistung vermogen puissance"
        " potencia potenza effekt moc teho",
        math.inf,
    ),
    "a voltage": (
        "voltage volts volt v spannung spanning tension voltaje tensione tensao spaending"
        " spenning napiecie",
        math.inf,
    ),
    "a current": (
        "current amps amperage ampere stromstarke stroomsterkte courant intensite corriente"
        " corrente",
        math.inf,
    ),
    _ENERGY: (
        "energy kwh wh energie energia energi today yesterday daily weekly monthly yearly"
        " today_s_consumption month_s_consumption summation_delivered summation_received"
        " energy_total energy_import energy_export energy_returned",
        math.inf,
    ),
    "a power factor": ("factor pf cos_phi leistungsfaktor facteur_de_puissance", math.inf),
    "apparent or reactive power": (
        "apparent_power apparentpower power_apparent reactive_power reactivepower power_reactive"
        " va var scheinleistung blindleistung schijnbaar_vermogen puissance_apparente",
        math.inf,
    ),
    "a frequency": ("frequency hz frequenz frequentie frequence frecuencia frequenza", math.inf),
    "a signal's strength": ("rssi lqi linkquality link_quality signal strength level", 255),
    "a temperature": ("temperature temp temperatur temperatuur temperatura dew_point", 600),
    "a percentage": (
        "battery batterie batterij bateria soc charge humidity luftfeuchtigkeit moisture percent"
        " percentage progress",
        100,
    ),
    "a price": ("price cost tariff preis kosten prijs prix", math.inf),
    "a limit": ("limit max_power maximum_power nominal_power rated_power budget", math.inf),
    "not power": (
        "illuminance lux beleuchtungsstarke pressure luftdruck co2 carbon_dioxide pm25 pm2_5 pm10"
        " voc uptime runtime duration time remaining count speed volume distance gas_consumption"
        " version firmware",
        math.inf,
    ),
}
_BY_LENGTH = sorted(
    (
        (f"_{it}", name, most)
        for name, (endings, most) in _ENDINGS.items()
        for it in endings.split()
    ),
    key=lambda row: -len(row[0]),
)
# What may follow the ending: a phase, a channel or a tariff.
_NUMBERING = re.compile(r"(_(\d+|l[123]|phase_(l?[123]|[abc])|tariff?_\d))+$")
# A supply's voltage and frequency stay in one of these bands.
_BANDS = {
    "a voltage": ((105, 130), (205, 255), (380, 425)),
    "a frequency": ((49.7, 50.3), (59.7, 60.3)),
}
# Nothing on a plug draws 25 kW, so whatever reads more than 25 is not in kW. A house has 60.
_MOST_PLUG_KW = 25.0
_MOST_HOUSE_KW = 60.0
# Enough of a sensor's readings to tell what it is.
_SAMPLE = 5000


def not_power(traces: Mapping[str, Trace], entities: Collection[str]) -> dict[str, str]:
    """Return those of the entities that do not measure power, each with what it seems to be."""
    numeric = {key: trace for key, trace in traces.items() if np.isfinite(trace.values).any()}
    named = {key: _by_name(key, _sample(trace)) for key, trace in numeric.items()}
    powers = {key: numeric[key] for key, name in named.items() if name == _POWER}
    found: dict[str, str | None] = {}
    for entity in entities:
        if not entity.lower().startswith("sensor."):
            found[entity] = "a state"
        elif entity not in numeric:
            found[entity] = "no numbers"
        else:
            found[entity] = named[entity] or _by_readings(entity, numeric[entity], powers)
    return {entity: name for entity, name in found.items() if name and name != _POWER}


def is_small_for_house(*traces: Trace) -> bool:
    """Return whether a supply's sensors read as they would in kW."""
    return _may_be_kw(np.concatenate([_sample(trace) for trace in traces]), _MOST_HOUSE_KW)


def is_small_for_plug(trace: Trace) -> bool:
    """Return whether a plug reads as it would in kW, or for a lamp or a charger in W."""
    return _may_be_kw(_sample(trace), _MOST_PLUG_KW)


def has_kw_decimals(trace: Trace) -> bool:
    """Return whether it has three or four decimals. In W, plugs give at most two."""
    values = _sample(trace)
    return not _has_decimals(values, 2) and _has_decimals(values, 4)


def mains_steps_ratio(plug: Trace, mains: Collection[Trace]) -> float | None:
    """Return how many times larger a plug's largest steps are in the mains, if it has any."""
    steps = np.nan_to_num(np.diff(plug.values[:_SAMPLE]))
    (large,) = np.nonzero(np.abs(steps) > np.abs(steps).max(initial=0) / 2)
    at = plug.times[large + 1]
    moved = sum((it.at(at + MINUTE_S / 2) - it.at(at - MINUTE_S) for it in mains), 0 * at)
    ratios = (moved / steps[large])[np.isfinite(moved)]
    return float(np.median(ratios)) if mains and len(ratios) else None


def _sample(trace: Trace) -> Floats:
    values = trace.values[np.isfinite(trace.values)]
    # A stride that is odd does not fall in step with a load that goes on and off.
    return np.array(values[:: len(values) // _SAMPLE | 1])


def _may_be_kw(values: Floats, most_kw: float) -> bool:
    if _has_decimals(values, 0):
        return False
    return bool(np.percentile(np.abs(values), 99.9, method="lower") <= most_kw)


def _has_decimals(values: Floats, most: int) -> bool:
    return bool(np.allclose(values, values.round(most), rtol=0, atol=1e-9))


def _stem(entity: str) -> str:
    return _NUMBERING.sub("", "_" + entity.lower().partition(".")[2])


def _by_name(entity: str, values: Floats) -> str | None:
    stem = re.sub("_[abc]$", "", _stem(entity))
    for ending, name, most in _BY_LENGTH:
        if stem.endswith(ending):
            fits = values.max() <= most and not (name == _ENERGY and _goes_up_and_down(values))
            return name if fits else None
    return None


def _goes_up_and_down(values: Floats) -> bool:
    """Return whether it is plainly a load, though people may call its power "energy"."""
    steps = np.diff(values)
    falls, changes = int(np.count_nonzero(steps < 0)), int(np.count_nonzero(steps))
    return bool(falls >= max(changes / 3, 5) and values.max() >= _MOST_PLUG_KW)


def _by_readings(entity: str, trace: Trace, powers: Mapping[str, Trace]) -> str | None:
    values = _sample(trace)
    low, high = np.percentile(values, (1, 99))
    if _only_counts_up(values):
        return "a counter"
    if -120 <= low <= high <= -20:
        return "a signal's strength"
    # A steady load may sit in a band too, but its plug would stray further, or not at all.
    for name, bands in _BANDS.items():
        if low < high and any(bottom <= low and high <= top for bottom, top in bands):
            return name
    # Beside a device's power, another sensor is a second load only if it switches like one.
    is_load = values.max() >= _MOST_PLUG_KW and values.min() <= values.max() / 4
    if not is_load and any(_is_on_device(entity, power) for power in powers):
        return "not power"
    return None


def _only_counts_up(values: Floats) -> bool:
    """Return whether it rises bit by bit, and falls only to start again."""
    steps = np.diff(values)
    rises, falls = steps[steps > 0], steps < 0
    restarts = values[1:][falls] <= values[:-1][falls] / 10
    gradual = len(rises) >= 3 and rises.max() <= rises.sum() / 2
    return bool(gradual and restarts.all() and len(rises) >= 5 * len(restarts) and values[0] >= 0)


def _is_on_device(entity: str, power: str) -> bool:
    device = _stem(power).rpartition("_")[0]
    return bool(device) and _stem(entity).startswith(f"{device}_")
