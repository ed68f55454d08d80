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
    oddities,
    small,
    variants,
    washing,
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
    alike: float = 0.3,
) -> Maker:
    """Return a maker of one appliance, whose uses differ in everything but their power.

    A share of them, `alike`, instead repeat parts of one use, as a thermostat's cycles do.
    """

    def make(rng: np.random.Generator, start: float, days: int, volts: int) -> Trace:
        first_w, repeats = use(rng), rng.random() < alike
        top_w = scale * first_w.max()

        def again() -> Floats:
            pace = rng.lognormal(0, 0.15)
            at = np.arange(0, len(first_w) * rng.uniform(0.6, 1), pace).astype(int)
            power_w = first_w[at] if repeats else use(rng)
            scaled_w: Floats = power_w * top_w / max(power_w.max(), 1) * rng.normal(1, 0.015)
            return scaled_w

        return lay_out(Timeline.of(rng, start, days), again, log_uniform(rng, *per_day), hours)

    return make


@dataclass(frozen=True, slots=True)
class Make:
    """One way to make an appliance."""

    maker: Maker | Recordings
    # What a user would call it.
    kind: str
    # How common it is in its group, at 230 V and at 120 V.
    weights: tuple[float, float] = (1, 1)


@dataclass(frozen=True, slots=True)
class Group:
    """Appliances that play the same part in a home."""

    makes: Sequence[Make]
    # For each one that a home may have, the chance that it does, at 230 V and at 120 V.
    chances: Sequence[tuple[float, float]]
    # The spread of its power and of its pace, about what was simulated.
    scale: float = 0.07
    stretch: float = 0.12
    # The most of its uses that a home may leave out.
    rarity: float = 0.6
    # The chance that even a small one is wired to all the phases.
    balanced: float = 0.0
    # How often the follower is asked to find one.
    followed: float = 1.0

    def draw(self, rng: np.random.Generator, volts: int) -> Make:
        """Return one of its makes."""
        weights = np.array([it.weights[volts < 200] for it in self.makes])
        return self.makes[rng.choice(len(weights), p=weights / weights.sum())]


def _named(
    kind: str, per_day: tuple[float, float], at_120_v: float, *chances: float, followed: float = 1
) -> Group:
    simulated = Make(household.MAKERS[kind], kind, (7, 7))
    recorded = Make(Recordings(kind, per_day, at_120_v), kind, (3.5, 2 * (at_120_v > 0)))
    rarer = [Make(it, kind, (2, 1)) for it in variants.VARIANTS.get(kind, ())]
    if kind == "microwave":
        rarer.append(Make(_used(clutter.magnetron, per_day, alike=0), kind, (4, 5)))
    if kind == "dryer":
        rarer.append(Make(washing.two_coil_dryer, kind, (2, 3)))
    return Group([simulated, recorded, *rarer], [(chances[0], chances[1])], followed=followed)


def _own_kinds(*makers: Maker) -> list[Make]:
    return [Make(maker, maker.__name__) for maker in makers]


# A group that is named for one of the networks' kinds is that kind. The simulators of a heat pump,
# a car and a tank in `heavy` are left out, so that the benchmark can score on them.
GROUPS = {
    "fridge": Group(
        [
            Make(household.fridge, "fridge", (3, 3)),
            Make(cooling.fridge, "fridge", (3, 5)),
            Make(Recordings("fridge", (2, 2), 1.5), "fridge", (3, 2)),
            Make(small.steady_fridge, "fridge", (0.2, 0.1)),
        ],
        [(0.9, 0.95), (0.35, 0.3), (0.06, 0.06)],
        scale=0.15,
        stretch=0.2,
        rarity=0,
    ),
    "kettle": _named("kettle", (2, 8), 0.6, 0.7, 0.12),
    "microwave": _named("microwave", (1, 5), 1.2, 0.6, 0.8, followed=1.5),
    "dishwasher": _named("dishwasher", (0.5, 1.5), 0.52, 0.65, 0.7, followed=1.5),
    "washing_machine": _named("washing_machine", (0.5, 1.5), 0, 0.75, 0.65),
    "dryer": _named("dryer", (0.4, 1), 0, 0.35, 0.5, followed=1.5),
    "oven": Group([Make(cooking.oven, "oven", (4, 4)), Make(heavy.oven, "oven")], [(0.6, 0.45)]),
    "stove": Group(
        [Make(cooking.hob, "stove", (4, 4)), Make(heavy.stove, "stove")],
        [(0.45, 0.4), (0.12, 0.05)],
        followed=0.4,
    ),
    "water_heater": Group(
        [Make(hot_water.tank, "water_heater")], [(0.33, 0.28)], 0.07, 0.12, 0.2, 0.15, followed=2
    ),
    "heat_pump": Group(
        [
            Make(climate.heat_pump, "heat_pump", (8, 4)),
            Make(climate.air_conditioner, "air_conditioner", (2, 6)),
            Make(heavy.air_conditioner, "air_conditioner", (0.3, 0.3)),
        ],
        [(0.42, 0.55)],
        scale=0.15,
        rarity=0,
        balanced=0.45,
        followed=0.6,
    ),
    "ev_charger": Group(
        [Make(car.car, "ev_charger", (6, 12)), Make(car.solar_car, "ev_charger", (4, 1))],
        [(0.33, 0.25)],
        scale=0.03,
        rarity=0.3,
    ),
    "light": Group(
        [Make(_used(clutter.light, (1, 8), DARK), "lamp")], [(0.6, 0.75)] * 7, 0.3, followed=0.6
    ),
    "electronics": Group(
        [
            *_own_kinds(*electronics.MAKERS.values()),
            Make(_used(clutter.electronics, (1, 3)), "other", (6, 6)),
            Make(Recordings("small", (1, 4)), "other", (12, 12)),
        ],
        [(0.7, 0.7)] * 4,
        0.35,
        followed=0.4,
    ),
    "kitchen": Group(
        [
            *_own_kinds(small.coffee_machine, small.toaster, small.air_fryer),
            *(Make(it, "coffee_machine", (0.5, 0.5)) for it in variants.VARIANTS["coffee_machine"]),
            Make(_used(clutter.toaster, (0.5, 3)), "toaster"),
            Make(Recordings("large", (0.5, 3)), "other"),
        ],
        [(0.55, 0.55)] * 2,
        0.15,
        followed=0.6,
    ),
    "housework": Group(
        [
            *_own_kinds(small.iron, small.vacuum, small.hair_dryer),
            Make(_used(clutter.handheld, (0.3, 2)), "other"),
            Make(_used(clutter.element, (0.3, 2)), "other"),
            Make(_used(clutter.thermostat, (0.2, 1)), "other"),
        ],
        [(0.6, 0.6)] * 3,
        0.15,
        followed=0.5,
    ),
    "machines": Group(
        [
            *_own_kinds(small.dehumidifier, small.ebike_charger, small.printer, small.printer_3d),
            *(Make(it, "other", (n / 4, n / 4)) for it, n in oddities.ODDITIES.items()),
            Make(heavy.pump, "pump", (2, 2)),
            Make(_used(clutter.cycler, (1, 8), ANY_HOUR, alike=0.85), "other"),
            Make(_used(clutter.restless, (0.5, 3)), "other"),
        ],
        [(0.35, 0.4)] * 2,
        0.3,
        followed=1.5,
    ),
    "compressor": Group(
        [Make(_used(clutter.compressor, (1, 6), ANY_HOUR, alike=0.85), "other")],
        [(0.1, 0.22), (0.03, 0.1), (0.01, 0.05)],
        0.15,
        rarity=0.2,
        followed=3,
    ),
    "furnace": Group(
        [
            Make(_used(clutter.furnace, (1, 12), ANY_HOUR, alike=0.85), "other", (1, 5)),
            Make(_used(clutter.furnace, (1, 6), scale=0.3, alike=0.85), "other", (4, 1)),
        ],
        [(0.35, 0.4)],
        rarity=0.2,
        followed=2.5,
    ),
    "ventilation": Group(
        [Make(_used(clutter.timed_fan, (1, 4), ANY_HOUR, alike=0.9), "other")],
        [(0.12, 0.15)],
        rarity=0.2,
        followed=2.5,
    ),
    "heater": Group(
        [
            Make(_used(clutter.room_heater, (0.3, 3), alike=0.85), "heater", (5, 5)),
            Make(heavy.heater, "heater", (3, 3)),
            Make(_used(clutter.room_heater, (1, 5), scale=0.5, alike=0.85), "heater", (2, 3)),
            # A sauna.
            Make(_used(clutter.room_heater, (0.1, 0.4), DARK, scale=5), "heater", (0.5, 0.1)),
        ],
        [(0.2, 0.2), (0.05, 0.1), (0.02, 0.08)],
        followed=2,
    ),
    "shower": Group(
        [Make(heavy.shower, "shower", (2, 0)), Make(hot_water.tankless, "shower")],
        [(0.25, 0.04)],
        rarity=0.3,
    ),
    # The panels are no load.
    "sun": Group([Make(weather.panels, "other")], [(0.35, 0.2)], rarity=0),
}
