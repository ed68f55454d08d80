"""Cuts some bins into the overlapping windows that a network reads, and joins its answers."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..units import BINS_PER_HOUR, Floats32

# Where it can, a window reaches this far beyond the bins that it answers for.
AHEAD_BINS = BINS_PER_HOUR


@dataclass(frozen=True, slots=True)
class Tiling:
    """Windows over a row of bins, which answer for the bins from `first` until `last`."""

    # As (window, bin): where each is in the row. Before the row's start, that is negative.
    places: NDArray[np.intp]
    # For each bin that is answered for, its place in the windows, laid end to end.
    answers: NDArray[np.intp]

    @staticmethod
    @lru_cache(16)
    def of(first: int, last: int, length: int, window: int) -> Tiling:
        """Lay windows over a row of some length."""
        is_one = last - first <= window and last == length
        count = 1 if is_one else -(-(last - first) // (window * 3 // 4 - AHEAD_BINS))
        edges = np.linspace(first, last, count + 1).astype(np.intp)
        starts = np.minimum(edges[1:] + AHEAD_BINS, length) - window
        which = np.arange(count).repeat(np.diff(edges))
        answers = which * window + np.arange(first, last) - starts[which]
        return Tiling(starts[:, None] + np.arange(window), answers)

    def cut(self, row: Floats32) -> Floats32:
        """Return a row's windows."""
        windows = row.take(self.places, -1, mode="clip")
        return windows if self.places[0, 0] >= 0 else np.where(self.places < 0, np.nan, windows)

    def joined(self, windows: NDArray[Any]) -> NDArray[Any]:
        """Return the answers, given as (window, bin, ...)."""
        return windows.reshape(-1, *windows.shape[2:]).take(self.answers, 0)
