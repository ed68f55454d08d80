"""A value that holds from each change to the next."""

import math
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..units import Floats


@dataclass(slots=True)
class Log:
    """Changes in order of time. It is zero before the first, and NaN is unknown."""

    times: array[float] = field(default_factory=lambda: array("d"))
    values: array[float] = field(default_factory=lambda: array("d"))

    @classmethod
    def of(cls, times: Floats, values: Floats) -> Log:
        """Return the log of some readings, which may repeat."""
        before = np.append(0.0, values[:-1])
        new = (values != before) & ~(np.isnan(values) & np.isnan(before))
        return cls(array("d", times[new].tobytes()), array("d", values[new].tobytes()))

    @property
    def latest(self) -> float:
        """Return the value now."""
        return self.values[-1] if self.values else 0.0

    def add(self, time: float, value: float) -> bool:
        """Take a reading, and return whether it is a change."""
        latest = self.latest
        if is_new := value != latest and not (math.isnan(value) and math.isnan(latest)):
            self.times.append(time)
            self.values.append(value)
        return is_new

    def between(self, start: float = -math.inf, end: float = math.inf) -> tuple[Floats, Floats]:
        """Return the times and values from `start`, which comes first, until `end`."""
        first, last = bisect_right(self.times, start), bisect_left(self.times, end)
        held = self.values[first - 1] if first else 0.0
        return np.append(start, self.times[first:last]), np.append(held, self.values[first:last])

    def at(self, moments: Floats) -> Floats:
        """Return the value at each of some times."""
        times, values = self.between()
        return values[np.searchsorted(times, moments, "right") - 1]

    def except_in(self, periods: Sequence[tuple[float, float]], value: float) -> Log:
        """Return it with another value from the start of each period until its end."""
        if not periods:
            return self
        edges = np.ravel(periods)
        times = np.union1d(self.times, edges[np.isfinite(edges)])
        inside = np.searchsorted(edges, times, "right") % 2 == 1
        return Log.of(times, np.where(inside, value, self.at(times)))

    def on_since(self, now: float, unknown_s: float) -> float | None:
        """Return since when it has been above zero, or unknown for no longer than a time."""
        since, until = None, now
        for at in reversed(range(len(self.values))):
            time, value = self.times[at], self.values[at]
            if value == 0 or (math.isnan(value) and until - time > unknown_s):
                break
            since, until = time if value > 0 else since, time
        return since


def area(times: Floats, values: Floats, until: Floats) -> Floats:
    """Return the area under held values, from the first time up to each of some later ones."""
    edges = np.append(times, max(until[-1], times[-1]))
    areas: Floats = np.interp(until, edges, np.append(0.0, np.cumsum(values * np.diff(edges))))
    return areas
