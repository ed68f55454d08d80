"""Simulated fridges of more sorts than the classic one: inverters, ice makers and door lamps."""

import numpy as np

from custom_components.appliance_finder.engine import HOUR_S, MINUTE_S

from ..trace import Trace
from .sketch import log_uniform
from .timeline import STEP_S, Timeline


def fridge(rng: np.random.Generator, start: float, days: int, volts: int = 230) -> Trace:
    """Return a fridge whose compressor may run for minutes or hours, and change its speed."""
    line, american = Timeline.of(rng, start, days), volts < 200
    rated_w = log_uniform(rng, 55, 280) if american else log_uniform(rng, 30, 150)
    on_s, duty = log_uniform(rng, 8, 130) * MINUTE_S, rng.uniform(0.25, 0.9 if american else 0.75)
    surge, settle_s = rng.uniform(-0.2, 0.5), log_uniform(rng, 20, 600)
    droop, ramp_s = rng.uniform(-0.04, 0.18), 1 + line.sometimes(0.2, 20, 200)
    irregularity, faster = rng.uniform(0.04, 0.4), line.sometimes(0.25, 0.15, 0.6)
    defrost_w = line.sometimes(0.9, 300, 750) if american else line.sometimes(0.5, 100, 300)
    defrost_every_s, defrost_s = log_uniform(rng, 8, 70) * HOUR_S, rng.uniform(6, 28) * MINUTE_S
    level_w = rated_w * (1 + log_uniform(rng, 0.003, 0.04) * line.wander(log_uniform(rng, 20, 900)))
    warmth = np.exp(rng.uniform(0, 0.3) * line.wander(5 * HOUR_S))
    time, next_defrost = start - rng.uniform(0, on_s), start + rng.uniform(0, defrost_every_s)
    while time < line.times[-1]:
        warm = warmth[max(int((time - start) / STEP_S), 0)]
        run_s = line.about(on_s * warm, irregularity)
        if defrost_w and time > next_defrost:
            heat_s, next_defrost = line.about(defrost_s), time + line.about(defrost_every_s)
            line.add(time, heat_s, defrost_w)
            time, run_s = time + heat_s + line.about(400), 2.2 * run_s
        span, ages_s = line.span(time, run_s)
        shape = 1 + surge * np.exp(-ages_s / settle_s) - droop * np.minimum(ages_s / on_s, 1.3)
        shape *= 1 + faster * (ages_s > rng.uniform(0, 2 * on_s))
        line.power_w[span] += level_w[span] * shape * np.minimum((ages_s + 1) / ramp_s, 1)
        time += run_s + line.about(on_s * (1 - duty) / duty / warm, irregularity)
    lamp_w = line.sometimes(0.5, 10, 120 if american else 25)
    for opened in line.daily([7, 7.5, 12, 17, 18, 18.5, 19, 21], 0.9, 1):
        line.add(opened, line.about(20, 0.7), lamp_w)
    ice_w = line.sometimes(0.4 * american, 120, 280)
    for harvest in line.daily(list(range(0, 24, 2)), 0.4, 0.2):
        line.add(harvest, line.about(130, 0.2), ice_w)
    return line.trace()
