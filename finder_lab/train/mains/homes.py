"""Simulates whole homes, with the readings that their meters and plugs would give."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from custom_components.appliance_finder.engine import DAY_S, Floats, Home, Role, Sensor, floor_to
from finder_tools.simulate import car, climate, weather
from finder_tools.simulate.sketch import log_uniform
from finder_tools.trace import Trace

from ...network.mains import HELD_OUT_HOME
from ...network.mains.mixer import LARGE
from ...recordings import house
from .groups import GROUPS
from .prepare import made
from .recorded import HOUSES

START = 1_767_571_200.0
# The appliances are laid out on this grid, which is as fine as the quickest meter here.
GRID_S = 5.0
INTERVALS_S = (5, 10, 10, 15, 20, 30, 60, 60, 60)
# The share of homes that have each feature.
AMERICAN, REAL, PHASES, PLUGS, THERMOMETER, APPARENT, BARE = 0.45, 0.2, 0.3, 0.3, 0.6, 0.25, 0.25
ONE_OFFS, REVERSED = 0.25, 0.3

_house = cache(house)


@dataclass(frozen=True, slots=True)
class Appliance:
    """One of a home's appliances that is on no plug."""

    kind: str
    # Above its standby, every GRID_S.
    power_w: Floats

    def means_w(self, every_s: float) -> Floats:
        """Return its mean power in each stretch of that length."""
        means_w: Floats = self.power_w.reshape(-1, round(every_s / GRID_S)).mean(1)
        return means_w


@dataclass(frozen=True, slots=True)
class SimulatedHome:
    """What the engine is given, and the truth."""

    home: Home
    readings: dict[str, Trace]
    appliances: list[Appliance]
    # Where a real home lies underneath: the kinds that it has no more of than `appliances`.
    complete_kinds: tuple[str, ...] | None


def simulated_home(rng: np.random.Generator, data: Path) -> SimulatedHome:
    """Return a new home."""
    days, real = round(log_uniform(rng, 4, 20)), rng.random() < REAL
    volts = 120 if not real and rng.random() < AMERICAN else 230
    times = START + GRID_S * np.arange(round(days * DAY_S / GRID_S), dtype=np.float64)
    rest_w, recorded, complete = _underneath(rng, data, times, real=real)
    air = weather.outdoors(rng, START, days, rng.uniform(-4, 30))
    has_thermometer = rng.random() < THERMOMETER
    if rng.random() < ONE_OFFS:
        rest_w = rest_w + _one_offs(rng, len(times))
    bare = not real and rng.random() < BARE
    busy = rng.uniform(0, 0.25) if bare else rng.uniform(0.5, 1.5) * (0.25 if real else 1)
    appliances = [_block(rng, times) for _ in range(rng.poisson(1.2 if bare else 0.4))]
    sun, sun_w = weather.panels(rng, START, days), np.zeros(len(times))
    for name, group in GROUPS.items():
        for chances in group.chances:
            if rng.random() >= chances[volts < 200] * (
                0.7 - 0.4 * bare if name in (*LARGE, "sun") else busy
            ):
                continue
            make = group.draw(rng, volts)
            kind = make.kind
            if name == "heat_pump":
                mean_c = rng.uniform(-4, 12) if kind == "heat_pump" else rng.uniform(20, 30)
                air = weather.outdoors(rng, START, days, mean_c)
            if make.maker in (climate.heat_pump, climate.air_conditioner):
                trace = getattr(climate, kind)(rng, START, days, volts, air)
            elif make.maker is car.solar_car:
                trace = car.solar_car(rng, START, days, volts, sun)
                # The panels of a few have no sensor.
                sun_w = sun.at(times) * (rng.random() < 0.8)
            elif name == "sun":
                trace = sun
            else:
                trace = made(rng, make, days, volts, data, START)
            # A machine that works in warm weather is cooling, whatever its shape.
            if name == "heat_pump" and has_thermometer and rng.random() < REVERSED:
                air = Trace(air.times, 32 - air.values)
                kind = "air_conditioner" if kind == "heat_pump" else "heat_pump"
            power_w = np.nan_to_num(trace.at(times)) * rng.lognormal(0, group.scale)
            if name == "sun":
                sun_w = power_w
            else:
                appliances.append(Appliance(kind, (power_w - min(power_w.min(), 10)).clip(0)))
    sensors, readings = _metered(rng, times, appliances, rest_w, sun_w, volts)
    plugs = 0.3 * (rng.random() < PLUGS)
    plugged = [it.power_w.max() < 3200 and rng.random() < plugs for it in appliances]
    for number in np.flatnonzero(plugged):
        plug = Trace(times, (appliances[number].power_w * rng.normal(1, 0.05)).round())
        readings[f"plug{number}"] = plug.polled(rng.choice((15, 30, 60))).changes()
        sensors.append(Sensor(f"plug{number}", Role.PLUG))
    if has_thermometer:
        readings["outdoors"] = air.polled(1800)
        sensors.append(Sensor("outdoors", Role.TEMPERATURE))
    free = [it for it, on_plug in zip(appliances, plugged, strict=True) if not on_plug]
    return SimulatedHome(Home(tuple(sensors)), readings, [*free, *recorded], complete)


def _block(rng: np.random.Generator, times: Floats) -> Appliance:
    """Return something of no kind, which switches on and off at about the same hours each day."""
    level_w, power_w = log_uniform(rng, 150, 16000), np.zeros(len(times))
    on_s, spread = log_uniform(rng, 50, min(14000, 2e7 / level_w)), rng.uniform(0.02, 0.4)
    for hour in rng.uniform(0, 24, rng.integers(1, 5)):
        for day in range(round(len(times) * GRID_S / DAY_S)):
            first = int((day + (hour + rng.normal(0, 2 * spread)) / 24) * DAY_S / GRID_S)
            last = first + int(on_s * rng.lognormal(0, spread) / GRID_S)
            power_w[max(first, 0) : max(last, 0)] = level_w * rng.normal(1, 0.01)
    return Appliance("other", power_w)


def _one_offs(rng: np.random.Generator, count: int) -> Floats:
    """Return many uses, no two of which are one appliance's."""
    top_w, usual_s = log_uniform(rng, 400, 16000), log_uniform(rng, 100, 2000)
    per_day, power_w = min(log_uniform(rng, 3, 40), 3e7 / top_w / usual_s + 3), np.zeros(count)
    for first in rng.integers(count, size=round(per_day * count * GRID_S / DAY_S)):
        last = first + int(usual_s * rng.lognormal(0, 0.8) / GRID_S)
        power_w[first:last] += log_uniform(rng, top_w / 8, top_w)
    return power_w


def _underneath(
    rng: np.random.Generator, data: Path, times: Floats, *, real: bool
) -> tuple[Floats, list[Appliance], tuple[str, ...] | None]:
    """Return a standing draw that wanders, or else a real home with its channels."""
    if not real:
        hum_w = rng.standard_normal(len(times) // 60 + 1).cumsum()
        hum_w = np.interp(np.arange(len(times)) / 60, np.arange(len(hum_w)), hum_w / hum_w.std())
        return (
            log_uniform(rng, 25, 600)
            * np.exp(max(rng.uniform(-0.1, 0.2), 0) * (hum_w - hum_w.mean())),
            [],
            None,
        )
    name = rng.choice([it for it in HOUSES if not it.startswith(HELD_OUT_HOME)])
    channels, scale = _house(data, name), rng.uniform(0.8, 1.2)
    first, last = channels["mains"].times[[0, -1]]
    since = floor_to(rng.uniform(first, last), DAY_S) - first
    at = first + (since + times - START) % (floor_to(last - first, DAY_S) or DAY_S)
    rows_w = {
        key: np.nan_to_num(it.at(at)) * scale
        for key, it in channels.items()
        if key == "mains" or not key.startswith("mains")
    }
    mains_w = rows_w.pop("mains")
    recorded = [Appliance(kind, (it - np.quantile(it, 0.1)).clip(0)) for kind, it in rows_w.items()]
    # A home may well have a freezer beside the fridge that was metered.
    complete = tuple({*rows_w, *HOUSES[name], *LARGE} - {"fridge"})
    return mains_w, recorded, complete


def _metered(
    rng: np.random.Generator,
    times: Floats,
    appliances: list[Appliance],
    rest_w: Floats,
    sun_w: Floats,
    volts: int,
) -> tuple[list[Sensor], dict[str, Trace]]:
    """Return the supply's sensors and their readings."""
    count = 1 if rng.random() > PHASES else 2 if volts < 200 else 3
    rows_w = np.zeros((count, len(times)))
    reactive = np.full(len(times), rng.uniform(-130, 110))
    for it in appliances:
        is_large = it.power_w.max() > (1900 if volts < 200 else rng.uniform(2800, 7000))
        if is_large:
            rows_w += it.power_w / count
        else:
            rows_w[rng.integers(count)] += it.power_w
        reactive += max(rng.uniform(-0.4, 0.9), 0) * it.power_w.clip(max=200)
    rows_w[0] += rest_w
    if count == 1 and not sun_w.any() and rng.random() < APPARENT:
        rows_w = np.hypot(rows_w, reactive)
    every = round(rng.choice(INTERVALS_S[2 * (count > 1) :]) / GRID_S)
    blocks_w = (rows_w - sun_w / count).reshape(count, -1, every)
    read_w = blocks_w.mean(-1) if rng.random() < 0.5 else blocks_w[..., every // 2]
    read_w = read_w * rng.normal(1, log_uniform(rng, 0.0005, 0.008), read_w.shape)
    read_w += rng.normal(0, log_uniform(rng, 0.2, 8), read_w.shape)
    readings = {
        f"mains{n}": Trace(times[::every], it.round()).changes() for n, it in enumerate(read_w)
    }
    sensors = [Sensor(key, Role.MAINS) for key in readings]
    if sun_w.any():
        solar = Trace(times, sun_w.round()).polled(rng.choice((every * GRID_S, 60, 300)))
        readings["solar"] = solar.changes()
        sensors.append(Sensor("solar", Role.SOLAR))
    return sensors, readings
