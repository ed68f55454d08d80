"""The groups of appliances that training homes are furnished from, and how common each is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from custom_components.appliance_finder.engine import DAY_S, Floats
from finder_tools.simulate import (
    car,
    climate,
    clutter,
    cooking,
    cooling,
    electronics,
    heavy,
    hot_water,
    household,
    small,
    weather,
)
from finder_tools.simulate.heavy import Maker
from finder_tools.simulate.sketch import log_uniform
from finder_tools.simulate.timeline import STEP_S, Timeline
from finder_tools.trace import Trace

AWAKE = (7, 7.5, 8, 10, 12, 13, 15, 17, 18, 18.5, 19, 20, 21, 22)
DARK = (6.5, 7, 17, 18, 19, 20, 21, 22)
ANY_HOUR = tuple(range(24))


@dataclass(frozen=True, slots=True)
class Recordings:
    """Stands for a maker that lays out the uses of one of a group's recorded appliances."""

    group: str
    per_day: tuple[float, float]
    # What scales it to a 120 V machine. Zero if those differ too much for that.
    at_120_v: float = 1.0


def lay_out(
    line: Timeline, use: Callable[[], Floats], per_day: float, hours: Sequence[float]
) -> Trace:
    """Return uses at about some hours of the day, none of them overlapping."""
    rng, free = line.rng, 0
    count = rng.poisson(per_day * len(line.times) * STEP_S / DAY_S)
    days = rng.integers(round(len(line.times) * STEP_S / DAY_S), size=count)
    starts = (days + (rng.choice(hours, count) + rng.normal(0, 1, count)) / 24) * DAY_S / STEP_S
    for start in np.sort(starts).astype(int).tolist():
        if free <= start < len(line.times):
            power_w = use()[: len(line.times) - start]
            line.power_w[start : start + len(power_w)] = power_w
            free = start + len(power_w) + len(power_w) // 8
    return line.trace()


def _used(
    use: Callable[[np.random.Generator], Floats],
    per_day: tuple[float, float],
    hours: Sequence[float] = AWAKE,
    scale: float = 1.0,
) -> Maker:
    """Return a maker of one appliance, whose uses differ in everything but their power."""

    def make(rng: np.random.Generator, start: float, days: int, volts: int) -> Trace:
        top_w = scale * use(rng).max()

        def again() -> Floats:
            power_w = use(rng)
            scaled_w: Floats = power_w * top_w / max(power_w.max(), 1) * rng.normal(1, 0.015)
            return scaled_w

        return lay_out(Timeline.of(rng, start, days), again, log_uniform(rng, *per_day), hours)

    return make


@dataclass(frozen=True, slots=True)
class Group:
    """Appliances that play the same part in a home."""

    # Each with its weight at 230 V and at 120 V.
    makers: Sequence[tuple[Maker | Recordings, float, float]]
    # For each one that a home may have, the chance that it does, at 230 V and at 120 V.
    chances: Sequence[tuple[float, float]]
    # The spread of its power and of its pace, about what was simulated.
    scale: float = 0.07
    stretch: float = 0.12
    # The most of its uses that a home may leave out.
    rarity: float = 0.6
    # The chance that even a small one is wired to all the phases.
    balanced: float = 0.0


def _named(kind: str, per_day: tuple[float, float], at_120_v: float, *chances: float) -> Group:
    recordings = Recordings(kind, per_day, at_120_v)
    makers = (household.MAKERS[kind], 7, 7), (recordings, 3.5, 2 * (at_120_v > 0))
    return Group(makers, [(chances[0], chances[1])])


def _evenly(*makers: Maker | Recordings) -> list[tuple[Maker | Recordings, float, float]]:
    return [(maker, 1, 1) for maker in makers]


# A group that is named for one of the network's kinds is that kind. The simulators of a heat pump,
# a car and a tank in `heavy` are left out, so that the benchmark can score on them.
GROUPS = {
    "fridge": Group(
        [
            (household.fridge, 4, 4),
            (cooling.fridge, 3, 4),
            (Recordings("fridge", (2, 2), 1.5), 3, 2),
            (small.steady_fridge, 0.2, 0.1),
        ],
        [(0.85, 0.9), (0.35, 0.35), (0.06, 0.08)],
        scale=0.15,
        stretch=0.2,
        rarity=0,
    ),
    "kettle": _named("kettle", (2, 8), 0.6, 0.7, 0.15),
    "microwave": _named("microwave", (1, 5), 1.2, 0.6, 0.8),
    "dishwasher": _named("dishwasher", (0.5, 1.5), 0.52, 0.65, 0.7),
    "washing_machine": _named("washing_machine", (0.5, 1.5), 0, 0.75, 0.65),
    "dryer": _named("dryer", (0.4, 1), 0, 0.35, 0.5),
    "oven": Group([(cooking.oven, 4, 4), (heavy.oven, 1, 1)], [(0.6, 0.45)]),
    "stove": Group([(cooking.hob, 4, 4), (heavy.stove, 1, 1)], [(0.45, 0.4), (0.12, 0.05)]),
    "water_heater": Group(_evenly(hot_water.tank), [(0.33, 0.28)], rarity=0.2, balanced=0.15),
    "heat_pump": Group(
        [
            (climate.heat_pump, 8, 4),
            (climate.air_conditioner, 2, 6),
            (heavy.air_conditioner, 0.3, 0.3),
        ],
        [(0.42, 0.55)],
        scale=0.15,
        rarity=0,
        balanced=0.45,
    ),
    "ev_charger": Group(
        [(car.car, 7, 12), (car.solar_car, 3, 1)], [(0.33, 0.25)], 0.03, rarity=0.3
    ),
    "light": Group(_evenly(_used(clutter.light, (1, 8), DARK)), [(0.6, 0.75)] * 7, 0.3),
    "electronics": Group(
        [
            *_evenly(*electronics.MAKERS.values()),
            (_used(clutter.electronics, (1, 3)), 6, 6),
            (Recordings("small", (1, 4)), 12, 12),
        ],
        [(0.7, 0.7)] * 4,
        0.35,
    ),
    "kitchen": Group(
        _evenly(
            *(small.coffee_machine, small.toaster, small.air_fryer),
            *(_used(clutter.toaster, (0.5, 3)), Recordings("large", (0.5, 3))),
        ),
        [(0.55, 0.55)] * 2,
        0.15,
    ),
    "housework": Group(
        _evenly(
            *(small.iron, small.vacuum, small.hair_dryer, _used(clutter.handheld, (0.3, 2))),
            *(_used(clutter.element, (0.3, 2)), _used(clutter.thermostat, (0.2, 1))),
        ),
        [(0.6, 0.6)] * 3,
        0.15,
    ),
    "machines": Group(
        _evenly(
            *(small.dehumidifier, small.ebike_charger, small.printer, small.printer_3d),
            *(heavy.pump, heavy.pump, _used(clutter.cycler, (1, 8), ANY_HOUR)),
            _used(clutter.restless, (0.5, 3)),
        ),
        [(0.35, 0.4)] * 2,
        0.3,
    ),
    "furnace": Group(
        [
            (_used(clutter.furnace, (1, 12), ANY_HOUR), 1, 5),
            (_used(clutter.furnace, (1, 6), scale=0.3), 4, 1),
        ],
        [(0.35, 0.4)],
        rarity=0.2,
    ),
    "heater": Group(
        [
            (_used(clutter.room_heater, (0.3, 3)), 5, 5),
            (heavy.heater, 3, 3),
            # A sauna.
            (_used(clutter.room_heater, (0.1, 0.4), DARK, scale=5), 0.5, 0.1),
        ],
        [(0.2, 0.2)],
    ),
    "shower": Group([(heavy.shower, 2, 0), (hot_water.tankless, 1, 1)], [(0.25, 0.04)], rarity=0.3),
    # The panels come last, and are no load.
    "sun": Group(_evenly(weather.panels), [(0.35, 0.2)], rarity=0),
}
COOLERS = (climate.air_conditioner, heavy.air_conditioner)
