"""Five-minute means of each sensor, in which sensors that report out of step still agree."""

import math
from dataclasses import dataclass, field

import numpy as np

from ..units import DAY_S, MINUTE_S, Floats, floor_to

MEAN_S = 5 * MINUTE_S
# As far back as the recorder keeps readings by default.
LOOK_BACK_S = 10 * DAY_S
# No supply to a home carries more. A value beyond it would outweigh all the others.
_LARGEST_W = 100_000.0


@dataclass(slots=True)
class Means:
    """The means from `start` to `end`. They are NaN where a sensor's power is not known."""

    start: float
    end: float
    power_w: dict[str, Floats] = field(default_factory=dict)
    # The time between a sensor's reports while its power is changing.
    interval_s: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.start = floor_to(self.start, MEAN_S)

    def __len__(self) -> int:
        return math.floor((self.end - self.start) / MEAN_S) + 1

    def of(self, sensor: str) -> Floats:
        """Return a sensor's means."""
        return self.power_w[sensor] if sensor in self.power_w else np.full(len(self), np.nan)

    def add_readings(self, sensor: str, times: Floats, values_w: Floats) -> None:
        """Take a sensor's readings, in order. Each holds until the next; NaN is unavailable."""
        if not len(times):
            return
        known = np.abs(values_w) <= _LARGEST_W
        # The last reading counts even if it has only just come.
        end = self.end + 1e-3
        edges = np.minimum(self.start + MEAN_S * np.arange(len(self) + 1), end)
        moments = np.append(np.minimum(times, self.end), end)

        def by_mean(rates: Floats) -> Floats:
            area = np.concatenate([[0.0], np.cumsum(rates * np.diff(moments))])
            return np.diff(np.interp(edges, moments, area))

        known_s = by_mean(known.astype(float))
        # All but the mean in which a sensor first reports must be mostly known.
        least_s = np.diff(np.maximum(edges, moments[0])) / 2
        with np.errstate(invalid="ignore", divide="ignore"):
            means = by_mean(np.where(known, values_w, 0.0)) / known_s
        self.power_w[sensor] = np.where((known_s > least_s) & (least_s > 0), means.round(2), np.nan)
        if len(gaps_s := np.diff(times[known])) >= 8:
            self.interval_s[sensor] = float(np.quantile(gaps_s, 0.25))

    def add_means(self, sensor: str, starts: Floats, means_w: Floats) -> None:
        """Take means that were worked out elsewhere, for the time before a sensor's readings."""
        own = self.power_w[sensor] = self.of(sensor)
        index = np.rint((starts - self.start) / MEAN_S).astype(int)
        wanted = (index >= 0) & (index < len(self)) & (np.abs(means_w) <= _LARGEST_W)
        own[index[wanted]] = means_w[wanted]
