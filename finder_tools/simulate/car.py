"""Simulated car charging, on one to three phases, at a set current or following the sun."""

import numpy as np

from custom_components.appliance_finder.engine import HOUR_S, MINUTE_S, WS_PER_KWH, Floats

from ..trace import Trace
from .sketch import log_uniform
from .timeline import STEP_S, Timeline
from .weather import panels

# Watts for each amp, and amps.
EUROPEAN = (
    *((230, 8), (230, 10), (230, 13), (230, 16), (230, 16), (230, 20), (230, 32), (230, 32)),
    *((460, 16), (690, 8), (690, 13), (690, 16), (690, 16), (690, 16), (690, 24), (690, 32)),
)
AMERICAN = ((120, 12), (240, 14), (240, 14), (240, 16), (240, 24), (240, 30), (240, 40), (240, 48))
# No car charges on less.
LEAST_AMPS = 6


def car(rng: np.random.Generator, start: float, days: int, volts: int = 230) -> Trace:
    """Return a car that charges at a set current, and may taper as its battery fills."""
    line = Timeline.of(rng, start, days)
    chargers = AMERICAN if volts < 200 else EUROPEAN
    rated_w = float(np.prod(chargers[rng.integers(len(chargers))])) * rng.uniform(0.92, 1.05)
    usual_s = np.clip(log_uniform(rng, 5, 40) * WS_PER_KWH / rated_w, 0.8 * HOUR_S, 10 * HOUR_S)
    supply = 1 + log_uniform(rng, 0.001, 0.012) * line.wander(log_uniform(rng, 30, 1800))
    if rng.random() < 0.12:
        # It shares the main fuse with the house, or with another charger.
        supply *= 1 - rng.uniform(0.15, 0.5) * (line.wander(log_uniform(rng, 200, 2000)) > 0.8)
    if rng.random() < 0.12:
        # The tariff chooses its half hours.
        slots = (line.times - start) // (HOUR_S / 2)
        supply *= (rng.random(int(slots[-1]) + 1) < 0.7)[slots.astype(int)]
    ramp_s, taper_s = log_uniform(rng, 5, 120), line.sometimes(0.7, 4, 70) * MINUTE_S
    last, curve, stairs = (
        rng.uniform(0.05, 0.5),
        rng.uniform(0.8, 3),
        rng.choice([4, 8, 1000, 1000]),
    )
    hours = [rng.choice([rng.uniform(16, 22), rng.uniform(21, 27), rng.uniform(7, 17)])]
    hours += [rng.uniform(8, 20)] * (rng.random() < 0.2)
    for on in line.daily(hours, rng.uniform(0.25, 0.95), rng.choice([0, 0.7, 1.5, 3])):
        duration_s = min(line.about(usual_s, 0.4), 13 * HOUR_S)
        span, ages_s = line.span(on, duration_s)
        shape: Floats = np.minimum((ages_s + STEP_S) / ramp_s, 1)
        if taper_s and rng.random() < 0.8:
            left = np.minimum((duration_s - ages_s) / min(taper_s, duration_s / 2), 1)
            shape *= last + (1 - last) * np.ceil(left**curve * stairs) / stairs
        line.power_w[span] = line.about(rated_w, 0.01) * shape * supply[span]
        if rng.random() < 0.1:
            # It warms itself before the journey.
            wait_s, warm_w = rng.uniform(1, 6) * HOUR_S, rated_w * rng.uniform(0.3, 1)
            line.add(on + duration_s + wait_s, line.about(700, 0.4), warm_w)
    return line.trace()


def solar_car(
    rng: np.random.Generator, start: float, days: int, volts: int = 230, sun: Trace | None = None
) -> Trace:
    """Return a car that takes what the panels can spare, and on some nights tops up."""
    line = Timeline.of(rng, start, days)
    sun = sun or panels(rng, start, days)
    per_amp_w = 690 if sun.values.max() > 6500 and rng.random() < 0.6 else 230
    most_amps, step_amps = rng.choice([16, 16, 32]), rng.choice([1, 1, 0.1])
    every_s = rng.choice([10, 30, 60, 120, 300])
    spare_w = sun.at(np.maximum(line.times // every_s * every_s, start)) * rng.uniform(1, 1.4)
    amps = (spare_w - rng.uniform(100, 600)) / per_amp_w // step_amps * step_amps
    # Most chargers ride out a cloud at their lowest current.
    patience = rng.choice([1, 12, 30, 90])
    charging = np.convolve(amps >= LEAST_AMPS, np.ones(patience))[: len(amps)] > 0
    offered_w = per_amp_w * amps.clip(LEAST_AMPS, most_amps) * charging
    for on in line.daily([rng.uniform(7, 12)], rng.uniform(0.5, 0.95), 1.5):
        span, _ = line.span(on, 12 * HOUR_S)
        has_room = np.cumsum(offered_w[span]) * STEP_S < log_uniform(rng, 6, 50) * WS_PER_KWH
        line.power_w[span] = offered_w[span] * has_room
    for on in line.daily([rng.uniform(20, 26)], line.sometimes(0.6, 0.1, 0.5), 1):
        line.power_w[line.span(on, line.about(2.5 * HOUR_S, 0.4))[0]] = per_amp_w * most_amps
    line.power_w[:] *= rng.uniform(0.94, 1.04) + 0.004 * line.wander(60)
    return line.trace()
