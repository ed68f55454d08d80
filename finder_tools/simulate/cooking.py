"""Simulated ovens and hobs, with several elements and settings."""

import numpy as np

from custom_components.appliance_finder.engine import MINUTE_S

from ..trace import Trace
from .sketch import log_uniform
from .timeline import Timeline


def oven(rng: np.random.Generator, start: float, days: int, volts: int = 230) -> Trace:
    """Return an oven: a warm-up, perhaps with a second element, and then a thermostat's pulses.

    Its grill is another element, which stays on while the door is ajar.
    """
    line = Timeline.of(rng, start, days)
    rated_w = rng.uniform(2200, 4000) if volts < 200 else rng.uniform(1500, 3300)
    boost_w, fan_w = line.sometimes(0.35, 500, 1600), line.sometimes(0.75, 25, 110)
    warm_s, period_s = rng.uniform(5, 15) * MINUTE_S, log_uniform(rng, 45, 480)
    duty, overrun_s = rng.uniform(0.2, 0.5), line.sometimes(0.5, 3, 25) * MINUTE_S
    grill_w, grilled = rated_w * rng.uniform(0.7, 1.25), line.sometimes(0.6, 0.05, 0.4)
    hours = [rng.uniform(16.5, 20), *([12.0] * (rng.random() < 0.3))]
    for on in line.daily(hours, rng.uniform(0.25, 0.8), 1):
        end = on + line.about(48 * MINUTE_S, 0.45)
        power_w, heat = line.about(rated_w, 0.015), line.about(1, 0.15)
        line.add(on, end - on + overrun_s, fan_w)
        line.add(on, warm_s * heat, power_w + boost_w)
        time = on + warm_s * heat + period_s * (1 - duty)
        while time < end:
            door_opened = rng.random() < period_s / 1500
            on_s = line.about(period_s * duty * heat) + 90 * door_opened
            line.add(time, on_s, power_w)
            time += on_s + line.about(period_s * (1 - duty))
        if rng.random() < grilled:
            line.add(time, line.about(9 * MINUTE_S, 0.5), grill_w)
    return line.trace()


def hob(rng: np.random.Generator, start: float, days: int, volts: int = 230) -> Trace:
    """Return a hob. A radiant ring pulses, and an induction ring does so only when set low."""
    line = Timeline.of(rng, start, days)
    rings_w = rng.uniform(1000, 1500), rng.uniform(1400, 2000), rng.uniform(1800, 3000)
    induction = rng.random() < (0.1 if volts < 200 else 0.5)
    period_s = log_uniform(rng, 3, 15) if induction else log_uniform(rng, 15, 90)
    hours = [rng.uniform(17, 20.5), *rng.choice([7.5, 12.3], rng.integers(3), replace=False)]
    for meal in line.daily(hours, rng.uniform(0.4, 0.9), 0.7):
        for ring_w in rng.choice(rings_w, rng.choice([1, 1, 2, 2, 3]), replace=False):
            time, setting = meal + rng.uniform(0, 900), rng.choice([1, 1, 0.7])
            for _ in range(rng.integers(1, 5)):
                duration_s = line.about(240 if setting == 1 else 420, 0.6)
                span, ages_s = line.span(time, duration_s)
                level = max(setting, 0.3) if induction else 1.0
                pulses = ages_s / line.about(period_s) % 1 < setting / level
                line.power_w[span] += ring_w * level * pulses
                time, setting = time + duration_s, rng.uniform(0.12, 0.7)
    return line.trace()
