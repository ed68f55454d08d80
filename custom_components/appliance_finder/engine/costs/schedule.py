"""Values that each hold until the next, such as prices."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from ..units import Floats


def _none() -> Floats:
    return np.zeros(0)


@dataclass(frozen=True, slots=True, eq=False)
class Schedule:
    """The times are in order. NaN is unknown, and so is all time before the first."""

    times: Floats = field(default_factory=_none)
    values: Floats = field(default_factory=_none)

    @classmethod
    def of(cls, *changes: tuple[float, float]) -> Self:
        """Make one from times and their values. Of two at one time, the later one given holds."""
        times, values = np.array(sorted(dict(changes).items()), float).reshape(-1, 2).T
        return cls(times, np.where(np.isfinite(values), values, np.nan))

    def at(self, times: Floats) -> Floats:
        """Return the value that holds at each time."""
        return np.append(np.nan, self.values)[np.searchsorted(self.times, times, "right")]

    def means(self, edges: Floats) -> Floats:
        """Return the mean between each two edges, where it is known for most of that time."""
        inside = self.times[slice(*np.searchsorted(self.times, edges[[0, -1]]))]
        times = np.union1d(edges, inside)
        values, lengths_s = self.at(times[:-1]), np.diff(times)
        known_s = lengths_s * np.isfinite(values)
        periods, count = np.searchsorted(edges, times[:-1], "right") - 1, len(edges) - 1
        sums = np.bincount(periods, np.nan_to_num(values) * known_s, count)
        sums_s = np.bincount(periods, known_s, count).astype(float)
        return ratio(sums.astype(float), sums_s * (2 * sums_s >= np.diff(edges)))

    def since(self, time: float) -> Schedule:
        """Return it without repeats, and without what ended before a time."""
        first = max(int(np.searchsorted(self.times, time, "right")) - 1, 0)
        times, values = self.times[first:], self.values[first:]
        before = np.append(np.nan, values[:-1])
        changes = (values != before) & ~(np.isnan(values) & np.isnan(before))
        return Schedule(times[changes], values[changes])

    def with_part(self, other: Schedule, start: float, end: float = np.inf) -> Schedule:
        """Return it with another's values from one time until another."""
        times = np.unique(np.concatenate([self.times, other.times, [start, end]]))
        times = times[times < np.inf]
        inside = (start <= times) & (times < end)
        return Schedule(times, np.where(inside, other.at(times), self.at(times)))

    def otherwise(self, other: Schedule) -> Schedule:
        """Return it with another's values wherever its own are unknown."""
        times = np.union1d(self.times, other.times)
        return Schedule(times, either(self.at(times), other.at(times)))


def ratio(above: Floats, below: Floats) -> Floats:
    """Divide, giving NaN where there is nothing to divide by."""
    return np.asarray(np.divide(above, below, out=np.full(above.shape, np.nan), where=below > 0))


def either(values: Floats, others: Floats | float) -> Floats:
    """Return the values, with others in place of those that are unknown."""
    return np.where(np.isnan(values), others, values)


def carried_on(values: Floats) -> Floats:
    """Return rows of values in which each unknown one is the last that was known."""
    known = np.where(np.isnan(values), 0, np.arange(values.shape[-1]))
    return np.take_along_axis(values, np.maximum.accumulate(known, axis=-1), axis=-1)


def carried_back(values: Floats) -> Floats:
    """Return rows of values in which each unknown one is the next that is known."""
    return carried_on(values[..., ::-1])[..., ::-1]
