"""A stretch of one plug's power, and the measures that features are built from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..units import Floats


@dataclass(frozen=True, slots=True)
class Spans:
    """Intervals of time, in order."""

    starts: Floats
    ends: Floats

    @classmethod
    def end_to_end(cls, parts: Sequence[Spans]) -> Self:
        """Return one after another. They are in order only if the parts are."""
        return cls(
            np.concatenate([[], *(part.starts for part in parts)]),
            np.concatenate([[], *(part.ends for part in parts)]),
        )

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def durations_s(self) -> Floats:
        """Return how long each lasts."""
        return self.ends - self.starts

    @property
    def gaps_s(self) -> Floats:
        """Return the time between each and the next."""
        return self.starts[1:] - self.ends[:-1]

    def joined(self, gap_s: float) -> Self:
        """Return them with every gap shorter than this closed."""
        if not len(self):
            return self
        apart = self.gaps_s >= gap_s
        return type(self)(self.starts[np.append(True, apart)], self.ends[np.append(apart, True)])

    def shifted(self, by_s: float) -> Self:
        """Return them this much later."""
        return type(self)(self.starts + by_s, self.ends + by_s)

    def only(self, chosen: NDArray[np.bool_] | NDArray[np.intp]) -> Self:
        """Return those that a mask or a list of indexes chooses."""
        return type(self)(self.starts[chosen], self.ends[chosen])


@dataclass(frozen=True, slots=True)
class Signal:
    """Steps of power on a clock that starts at zero and stops while the plug is unavailable."""

    # One more than there are steps.
    edges_s: Floats
    power_w: Floats
    durations_s: Floats
    # The energy used up to each edge.
    used_ws: Floats
    # The real time at which each step starts.
    times: Floats

    @classmethod
    def of(cls, times: Floats, power_w: Floats, end: float) -> Self:
        """Make one from readings, each of which holds until the next. NaN is unavailable."""
        durations_s = np.append(times[1:], end) - times
        seen = (durations_s > 0) & ~np.isnan(power_w)
        durations_s, power_w = durations_s[seen], np.maximum(power_w[seen], 0)
        return cls(
            edges_s=np.append(0, np.cumsum(durations_s)),
            power_w=power_w,
            durations_s=durations_s,
            used_ws=np.append(0, np.cumsum(power_w * durations_s)),
            times=times[seen],
        )

    @property
    def seen_s(self) -> float:
        """Return for how long the plug was available."""
        return float(self.edges_s[-1])

    def spans(self, chosen: NDArray[np.bool_]) -> Spans:
        """Return the unbroken intervals that the chosen steps make up."""
        padded = np.concatenate([[False], chosen, [False]])
        flips = self.edges_s[padded[1:] != padded[:-1]]
        return Spans(flips[::2], flips[1::2])

    def energy_ws(self, starts: Floats, ends: Floats) -> Floats:
        """Return the energy used in each interval."""
        before: Floats = np.interp(starts, self.edges_s, self.used_ws)
        return np.interp(ends, self.edges_s, self.used_ws) - before

    def mean_w(self, starts: Floats, ends: Floats) -> Floats:
        """Return the mean power in each interval."""
        return self.energy_ws(starts, ends) / (ends - starts)

    def peaks_w(self, spans: Spans) -> Floats:
        """Return the highest power in each span."""
        bounds = np.searchsorted(self.edges_s, np.column_stack([spans.starts, spans.ends]).ravel())
        return np.maximum.reduceat(np.append(self.power_w, 0), bounds)[::2]

    def clock_s(self, times: Floats) -> Floats:
        """Return what this signal's clock shows at real times."""
        steps = (np.searchsorted(self.times, times, "right") - 1).clip(0)
        into_s = (times - self.times[steps]).clip(0, self.durations_s[steps])
        return np.asarray(self.edges_s[steps] + into_s)

    def real(self, spans: Spans) -> Spans:
        """Return spans of this signal's clock in real time."""
        first = np.searchsorted(self.edges_s, spans.starts)
        last = np.searchsorted(self.edges_s, spans.ends) - 1
        return Spans(self.times[first], self.times[last] + self.durations_s[last])


def quantiles(values: Floats, shares: tuple[float, ...], weights: Floats | None = None) -> Floats:
    """Return the values below which these shares of the weight lie: zeros if there are none."""
    if not len(values):
        return np.zeros(len(shares))
    order = values.argsort(kind="stable")
    below = np.arange(1.0, len(values) + 1) if weights is None else weights[order].cumsum()
    found: Floats = values[order[below.searchsorted(np.multiply(shares, below[-1]))]]
    return found


def median(values: Floats, weights: Floats | None = None) -> float:
    """Return the lower median, or zero if there are no values."""
    return float(quantiles(values, (0.5,), weights)[0])
