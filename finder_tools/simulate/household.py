"""Simulated appliances of the kinds that the mains network names.

Each call makes a new appliance, drawn from how such machines work, and uses it as people do.
"""

from collections.abc import Callable

import numpy as np

from custom_components.appliance_finder.engine import DAY_S, HOUR_S, MINUTE_S

from ..trace import Trace
from .sketch import Sketch, log_uniform
from .washing import dishwasher, dryer, washing_machine

__all__ = ["MAKERS", "dishwasher", "dryer", "fridge", "kettle", "microwave", "washing_machine"]

# Heating a litre from the tap to the boil, with a kettle's losses.
BOIL_WS_PER_LITRE = 4186 * 85 / 0.88


def fridge(rng: np.random.Generator, start: float, days: int, volts: int = 230) -> Trace:
    """Return a fridge or freezer: a cycling compressor, and perhaps a defrost heater."""
    american = volts < 200
    sketch = Sketch(rng, start - rng.uniform(1, 3) * HOUR_S, rng.uniform(0, 7 if american else 2))
    about, end = sketch.about, start + days * DAY_S
    inverter = rng.random() < 0.15
    running_w = log_uniform(rng, 100, 260) if american else log_uniform(rng, 55, 170)
    on_s, duty = log_uniform(rng, 8, 40) * MINUTE_S, rng.uniform(0.22, 0.58)
    # The compressor works hardest at first, until the pressures settle.
    surge, settle_s, droop = rng.uniform(0.03, 0.4), log_uniform(rng, 25, 240), rng.uniform(0, 0.14)
    inrush = rng.uniform(3, 8)
    if inverter:
        running_w, on_s, duty, inrush = running_w * 0.55, on_s * 2, duty + 0.2, 1.0
    frost_free = rng.random() < (0.9 if american else 0.4)
    defrost_w = rng.uniform(330, 600) if american else rng.uniform(130, 300)
    defrost_every_s, defrost_s = rng.uniform(10, 50) * HOUR_S, rng.uniform(8, 24) * MINUTE_S
    next_defrost = start + rng.random() * defrost_every_s if frost_free else np.inf
    irregularity = rng.uniform(0.03, 0.2)

    def cool(duration_s: float) -> None:
        level_w = about(running_w, 0.015)
        sketch.hold(rng.uniform(0.3, 1.5), level_w * inrush)
        ages_s = np.arange(0, duration_s, 20)
        shape = 1 + surge * np.exp(-ages_s / settle_s) - droop * np.minimum(ages_s / on_s, 1.3)
        for power_w in level_w * shape + rng.normal(0, 0.6, len(ages_s)):
            sketch.hold(20, power_w)

    while sketch.time < end:
        # Doors open and the kitchen is warmer towards the evening.
        warmth = 1 + 0.12 * np.sin(2 * np.pi * (sketch.time / DAY_S - 0.5))
        restocked = rng.uniform(1.3, 2.5) if rng.random() < 0.05 else 1
        cool(about(on_s, irregularity) * warmth * restocked)
        if sketch.time > next_defrost:
            next_defrost = sketch.time + about(defrost_every_s)
            sketch.ramp(about(defrost_s), defrost_w, defrost_w * 0.98, 1)
            sketch.rest(about(300, 0.3))
            cool(about(on_s * 2.2))
        sketch.rest(about(on_s * (1 - duty) / duty, irregularity) / warmth)
    return sketch.trace(start, end)


def kettle(rng: np.random.Generator, start: float, days: int, volts: int = 230) -> Trace:
    """Return a kettle, which runs for as long as its water takes to boil."""
    sketch = Sketch(rng, start)
    rated_w = rng.uniform(1100, 1500) if volts < 200 else rng.uniform(1750, 3050)
    usual_litres = rng.uniform(0.5, 1.1)

    def use() -> None:
        power_w = sketch.about(rated_w, 0.015)
        litres = float(np.clip(sketch.about(usual_litres, 0.3), 0.25, 1.7))
        sketch.ramp(8 + litres * BOIL_WS_PER_LITRE / power_w, power_w, power_w * 0.988, 5)
        if rng.random() < 0.1:
            sketch.rest(rng.uniform(120, 600))
            sketch.ramp(rng.uniform(20, 50), power_w, power_w, 5)

    return sketch.used(days, rng.uniform(2.5, 7), (7, 7.5, 10.5, 13, 16, 19, 21), use)


def microwave(rng: np.random.Generator, start: float, days: int, volts: int = 230) -> Trace:
    """Return a microwave. Below full power it pulses its magnetron, unless it has an inverter."""
    sketch = Sketch(rng, start, rng.uniform(0.5, 4))
    rated_w = rng.uniform(1250, 1900) if volts < 200 else rng.uniform(1050, 1650)
    fan_w, period_s, inverter = rng.uniform(35, 110), rng.uniform(15, 32), rng.random() < 0.2
    usual_s, droop = log_uniform(rng, 50, 190), rng.uniform(0.02, 0.09)

    def use() -> None:
        for _ in range(rng.choice([1, 1, 1, 2, 2, 3])):
            power_w = sketch.about(rated_w, 0.015)
            duration_s = float(np.clip(np.round(sketch.about(usual_s, 0.8), -1), 20, 1200))
            setting = rng.choice([0.3, 0.5, 0.7]) if rng.random() < 0.15 else 1.0
            sketch.hold(2, fan_w * 2)
            if setting == 1 or inverter:
                power_w *= setting
                sagged_w = power_w * (1 - droop * min(duration_s / 240, 1))
                sketch.ramp(duration_s, power_w, sagged_w, 6)
            else:
                on_s = period_s * setting
                sketch.pulse(duration_s * 2, on_s, power_w, period_s - on_s, fan_w)
            sketch.rest(log_uniform(rng, 8, 120))

    return sketch.used(days, rng.uniform(1.5, 4), (7.5, 12.5, 18, 19, 21), use)


MAKERS: dict[str, Callable[..., Trace]] = {
    "fridge": fridge,
    "kettle": kettle,
    "microwave": microwave,
    "dishwasher": dishwasher,
    "washing_machine": washing_machine,
    "dryer": dryer,
}
