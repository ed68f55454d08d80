"""Power in bins. Bins are numbered from the epoch."""

from dataclasses import dataclass, field

import numpy as np

from ...units import BIN_S, BINS_PER_HOUR, DAY_S, Floats32

BINS_PER_DAY = int(DAY_S / BIN_S)
# A drop-out holds the last value for this long, and after that shows the floor.
HELD_BINS = 24


def bin_at(time: float) -> int:
    """Return the number of the bin that holds a time."""
    return int(time // BIN_S)


def next_hour(number: int) -> int:
    """Return the first bin, from this one on, that begins an hour."""
    return -(-number // BINS_PER_HOUR) * BINS_PER_HOUR


def known(power_w: Floats32) -> Floats32:
    """Return some bins with zero for the unknown. `np.nan_to_num` takes five times as long."""
    return np.where(np.isnan(power_w), 0, power_w)


def bridged(mains_w: Floats32) -> Floats32:
    """Return some bins with their drop-outs filled in."""
    seen = ~np.isnan(mains_w)
    if seen.all():
        return mains_w
    if not seen.any():
        return np.zeros_like(mains_w)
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

    def put(self, start: int, power_w: Floats32, kept_bins: int) -> None:
        """Make these the newest bins, and forget those that are then too old."""
        first = max(self.start if len(self.power_w) else start, start + len(power_w) - kept_bins)
        first = min(first, start)
        joined_w = np.concatenate([self.get(first, start), np.floor(power_w, dtype=np.float32)])
        self.start, self.power_w = first, joined_w
