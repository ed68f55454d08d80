"""Simulated electric hot water: a tank with a thermostat or a timer, and a heater with no tank."""

import numpy as np

from custom_components.appliance_finder.engine import DAY_S, HOUR_S, MINUTE_S, WS_PER_KWH

from ..trace import Trace
from .sketch import log_uniform
from .timeline import Timeline


def tank(rng: np.random.Generator, start: float, days: int, volts: int = 230) -> Trace:
    """Return a tank. Taps and its own losses cool it, and its element puts that heat back."""
    line = Timeline.of(rng, start, days)
    rated_w = rng.uniform(3300, 5600) if volts < 200 else rng.triangular(1100, 2600, 3500)
    if volts > 200 and rng.random() < 0.12:
        rated_w = rng.uniform(3500, 6500)
    hours = [rng.uniform(5.5, 9), rng.uniform(17.5, 23), *rng.uniform(6, 23, rng.integers(5))]
    daily_ws = log_uniform(rng, 2.5, 13) * WS_PER_KWH
    minutes = line.times[::6]
    lost_ws = np.full(len(minutes), line.sometimes(0.75, 30, 130) * MINUTE_S)
    shares = rng.dirichlet([6, 6] + [1] * (len(hours) - 2))
    for hour, share in zip(hours, shares, strict=True):
        for time in line.daily([hour], 0.9, rng.uniform(0.2, 1.3)):
            lost_ws[np.searchsorted(minutes[:-1], time)] += line.about(daily_ws * share, 0.35)
    allowed = np.ones(len(minutes), np.bool_)
    if rng.random() < (0.1 if volts < 200 else 0.5):
        allowed[:] = False
        for first in [rng.uniform(21, 30), rng.uniform(11, 20)][: rng.integers(1, 3)]:
            allowed |= (minutes % DAY_S / HOUR_S - first) % 24 < log_uniform(rng, 1, 8)
    band_ws, owed_ws, heating = log_uniform(rng, 0.15, 1.2) * WS_PER_KWH, 0.0, False
    on = np.zeros(len(minutes))
    for minute, (lost, may) in enumerate(zip(lost_ws.tolist(), allowed.tolist(), strict=True)):
        owed_ws = min(owed_ws + lost, 1.5 * daily_ws)
        heating = may and owed_ws > (0 if heating else band_ws)
        if heating:
            owed_ws -= rated_w * MINUTE_S
            on[minute] = 1
    supply = 1 + log_uniform(rng, 0.001, 0.02) * line.wander(log_uniform(rng, 300, 20000))
    line.power_w[:] = rated_w * supply * np.roll(on.repeat(6), rng.integers(6))
    return line.trace()


def tankless(rng: np.random.Generator, start: float, days: int, volts: int = 230) -> Trace:
    """Return a heater that warms water as it flows: showers, and many brief turns of a tap."""
    line = Timeline.of(rng, start, days)
    rated_w, spread = rng.uniform(6500, 21000), rng.choice([0.01, 0.12])
    for on in line.daily([7, rng.uniform(7, 22)], 0.8, 1):
        line.add(on, line.about(380, 0.4), line.about(rated_w, spread))
    for on in line.daily(rng.uniform(7, 23, rng.integers(8)).tolist(), 0.7, 2):
        line.add(on, line.about(35, 0.7), line.about(rated_w / 2, 2 * spread))
    return line.trace()
