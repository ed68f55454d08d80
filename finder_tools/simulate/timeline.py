"""Builds a simulated load as an array, for machines whose power is always moving."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from custom_components.appliance_finder.engine import DAY_S, HOUR_S, Floats

from ..trace import Trace

STEP_S = 10.0


@dataclass(frozen=True, slots=True)
class Timeline:
    """A power for every STEP_S of some days, which starts out as zero."""

    rng: np.random.Generator
    times: Floats
    power_w: Floats

    @classmethod
    def of(cls, rng: np.random.Generator, start: float, days: int) -> Self:
        """Return an empty one."""
        times = start + STEP_S * np.arange(round(days * DAY_S / STEP_S), dtype=np.float64)
        return cls(rng, times, np.zeros(len(times)))

    @property
    def hours(self) -> Floats:
        """Return the hour of the day at each time."""
        return self.times % DAY_S / HOUR_S

    def about(self, value: float, spread: float = 0.1) -> float:
        """Return the value as it differs from one use to the next."""
        return value * self.rng.lognormal(0, spread)

    def sometimes(self, chance: float, low: float, high: float) -> float:
        """Return a value between two, or zero for a machine without the feature."""
        return self.rng.uniform(low, high) * (self.rng.random() < chance)

    def wander(self, scale_s: float) -> Floats:
        """Return noise of about unit size that changes over the given time."""
        knots = np.arange(self.times[0], self.times[-1] + 2 * scale_s, scale_s)
        return np.interp(self.times, knots, self.rng.normal(size=len(knots)))

    def daily(self, hours: list[float], chance: float, spread_h: float) -> list[float]:
        """Return times near each of the hours, on some of the days."""
        midnights = np.arange(self.times[0] // DAY_S * DAY_S, self.times[-1], DAY_S)
        return sorted(
            midnight + self.rng.normal(hour, spread_h) * HOUR_S
            for midnight in midnights.tolist()
            for hour in hours
            if self.rng.random() < chance
        )

    def span(self, start: float, duration_s: float) -> tuple[slice, Floats]:
        """Return the samples of a stretch, and how long after its start each one is."""
        first, last = np.searchsorted(self.times, (start, start + duration_s))
        return slice(first, last), self.times[first:last] - start

    def add(self, start: float, duration_s: float, power_w: float) -> None:
        """Add a steady draw."""
        self.power_w[self.span(start, duration_s)[0]] += power_w

    def trace(self) -> Trace:
        """Return it as a meter of its own would report it."""
        return Trace(self.times, self.power_w.clip(0).round()).changes()
