"""Two weeks of power in bins. Bins are numbered from the epoch."""

from dataclasses import dataclass, field

import numpy as np

from ...units import BIN_S, DAY_S, Floats, Floats32

BINS_PER_DAY = int(DAY_S / BIN_S)
KEPT_BINS = 14 * BINS_PER_DAY
# A drop-out holds the last value for this long, and after that shows the floor.
HELD_BINS = 24


def bin_at(time: float) -> int:
    """Return the number of the bin that holds a time."""
    return int(time // BIN_S)


def bridged(mains_w: Floats32) -> Floats32:
    """Return some bins with their drop-outs filled in."""
    seen = ~np.isnan(mains_w)
    if seen.all() or not seen.any():
        return np.nan_to_num(mains_w)
    bins = np.arange(len(mains_w))
    last_seen = np.maximum.accumulate(np.where(seen, bins, -len(bins)))
    floor_w = np.quantile(mains_w[seen], 0.05, method="lower")
    return np.where(bins - last_seen <= HELD_BINS, mains_w[last_seen], floor_w)


@dataclass(slots=True)
class Series:
    """The newest bins, in whole watts so that they store small. NaN is unknown."""

    start: int = 0
    power_w: Floats32 = field(default_factory=lambda: np.zeros(0, np.float32))

    @property
    def end(self) -> int:
        """Return the number of the bin after the last."""
        return self.start + len(self.power_w)

    def get(self, start: int, end: int) -> Floats32:
        """Return a copy of some bins."""
        found = np.full(end - start, np.nan, np.float32)
        first, last = max(start, self.start), min(end, self.end)
        if first < last:
            found[first - start : last - start] = self.power_w[
                first - self.start : last - self.start
            ]
        return found

    def put(self, start: int, power_w: Floats | Floats32, kept_bins: int = KEPT_BINS) -> None:
        """Set some bins, and forget those that are then too old."""
        end = max(start + len(power_w), self.end)
        first = max(min(start, self.start) if len(self.power_w) else start, end - kept_bins)
        self.start, self.power_w = first, self.get(first, end)
        kept_w = np.floor(power_w[max(first - start, 0) :])
        at = max(start - first, 0)
        self.power_w[at : at + len(kept_w)] = kept_w

    def cut(self, end: int) -> None:
        """Forget the bins from `end` on."""
        self.power_w = self.power_w[: max(end - self.start, 0)]
