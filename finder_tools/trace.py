"""One sensor's readings, as arrays."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from custom_components.appliance_finder.engine import Floats


@dataclass(frozen=True, slots=True)
class Trace:
    """A step function: each value holds until the next time. NaN means unavailable."""

    times: Floats
    values: Floats

    def at(self, times: Floats) -> Floats:
        """Return the value held at each time: NaN before the first reading."""
        held = np.concatenate([[np.nan], self.values])
        return held[np.searchsorted(self.times, times, side="right")]

    def means(self, start: float, step_s: float, count: int) -> Floats:
        """Return the mean over each of `count` steps. Unavailable time counts as zero."""
        edges = start + step_s * np.arange(count + 1)
        times = np.append(self.times, max(edges[-1], self.times[-1]) + 1)
        area = np.concatenate([[0], np.cumsum(np.nan_to_num(self.values) * np.diff(times))])
        return np.asarray(np.diff(np.interp(edges, times, area)) / step_s)

    def between(self, start: float, end: float) -> Self:
        """Return the part from start until end, opening with the value held at start."""
        inside = (self.times > start) & (self.times < end)
        return type(self)(
            np.append(start, self.times[inside]),
            np.append(self.at(np.array([start])), self.values[inside]),
        )

    def polled(self, every_s: float) -> Self:
        """Return what a sensor that is asked at a fixed interval would report."""
        times = np.arange(self.times[0], self.times[-1] + every_s, every_s)
        return type(self)(times, self.at(times))

    def changes(self) -> Self:
        """Return it without repeats, as Home Assistant's recorder keeps it."""
        before, after = self.values[:-1], self.values[1:]
        keep = np.append(True, (before != after) & ~(np.isnan(before) & np.isnan(after)))
        return type(self)(self.times[keep], self.values[keep])
