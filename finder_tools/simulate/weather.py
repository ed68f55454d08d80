"""Simulated weather: the temperature outdoors, and what a roof of panels makes."""

import numpy as np

from custom_components.appliance_finder.engine import DAY_S, HOUR_S

from ..trace import Trace
from .sketch import log_uniform
from .timeline import Timeline


def outdoors(rng: np.random.Generator, start: float, days: int, mean_c: float) -> Trace:
    """Return the temperature in °C, which peaks in the afternoon and drifts over days."""
    line = Timeline.of(rng, start, days)
    daily_c = rng.uniform(1, 7) * np.cos(2 * np.pi * (line.hours - rng.uniform(14, 17)) / 24)
    drift_c = rng.uniform(1, 5) * line.wander(1.5 * DAY_S) + 0.6 * line.wander(3 * HOUR_S)
    return Trace(line.times, mean_c + daily_c + drift_c)


def panels(rng: np.random.Generator, start: float, days: int, volts: int = 230) -> Trace:
    """Return what solar panels make in any season, on clear, broken and overcast days."""
    line = Timeline.of(rng, start, days)
    daylight = np.clip((line.hours - rng.uniform(11.5, 13.7)) / rng.uniform(8, 15) + 0.5, 0, 1)
    clear_w = log_uniform(rng, 1500, 11000) * np.sin(np.pi * daylight) ** rng.uniform(0.8, 1.8)
    cover = (
        line.wander(log_uniform(rng, 90, 1200))
        + 0.3 * line.wander(40)
        + rng.uniform(1, 3) * line.wander(DAY_S / 2)
    )
    shade = rng.uniform(0.6, 0.85) * np.clip(rng.uniform(0.4, 2.5) * cover, 0, 1)
    line.power_w[:] = clear_w * (1 - shade)
    return line.trace()
