"""Cuts some bins into the overlapping windows that a network reads, and joins its answers."""

from dataclasses import dataclass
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
    # For each bin that is answered for, its window and its place in that.
    answers: tuple[NDArray[np.intp], NDArray[np.intp]]

    @classmethod
    def of(cls, first: int, last: int, length: int, window: int) -> Tiling:
        """Lay windows over a row of some length."""
        is_one = last - first <= window and last == length
        count = 1 if is_one else -(-(last - first) // (window * 3 // 4 - AHEAD_BINS))
        edges = np.linspace(first, last, count + 1).astype(np.intp)
        starts = np.minimum(edges[1:] + AHEAD_BINS, length) - window
        which = np.arange(count).repeat(np.diff(edges))
        answers = which, np.arange(first, last) - starts[which]
        return cls(starts[:, None] + np.arange(window), answers)

    def cut(self, row: Floats32) -> Floats32:
        """Return a row's windows."""
        return np.where(self.places < 0, np.nan, row[..., self.places.clip(0)])

    def joined(self, windows: NDArray[Any]) -> NDArray[Any]:
        """Return the answers, given as (window, bin, ...)."""
        joined: NDArray[Any] = windows[self.answers]
        return joined
