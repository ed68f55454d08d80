"""Cuts some bins into the overlapping windows that a network reads, and joins its answers."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..units import BINS_PER_HOUR, Floats32

# Where it can, a window reaches this far beyond the bins that it answers for.
AHEAD_BINS = BINS_PER_HOUR
# Two windows in a row share this part of their bins, and each answers for the nearer half of it.
OVERLAP = 3 / 8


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
        end = min(last + AHEAD_BINS, length)
        count = 1 + max(math.ceil((end - first - window) / (window * (1 - OVERLAP))), 0)
        starts = np.linspace(end - window, first, count).astype(np.intp)[::-1]
        edges = np.concatenate([[first], (starts[:-1] + starts[1:] + window) // 2, [last]])
        which = np.arange(count).repeat(np.diff(edges))
        answers = which * window + np.arange(first, last) - starts[which]
        return Tiling(starts[:, None] + np.arange(window), answers)

    def cut(self, row: Floats32) -> Floats32:
        """Return a row's windows."""
        windows = row.take(self.places, -1, mode="clip")
        return windows if self.places[0, 0] >= 0 else np.where(self.places < 0, np.nan, windows)

    def answering(self, wanted: NDArray[np.bool_]) -> NDArray[np.intp]:
        """Return the windows that answer for any of some bins."""
        return np.unique(self.answers[wanted] // self.places.shape[1])

    def joined(self, windows: NDArray[Any]) -> NDArray[Any]:
        """Return the answers, given as (window, bin, ...)."""
        return windows.reshape(-1, *windows.shape[2:]).take(self.answers, 0)
