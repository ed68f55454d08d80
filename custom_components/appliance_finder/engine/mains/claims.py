"""Works out which of the network's loads, if any, has taken a use."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ..reports import Booked
from ..units import BIN_S, BINS_PER_HOUR, Floats, Floats32
from .uses import Use

KEPT_BINS = 8 * BINS_PER_HOUR
# A load has taken a use when its share rose by this much of it.
TAKEN = 0.4
# The bins on each side of a use that show what a load drew anyway.
MARGIN_BINS = 3


@dataclass(frozen=True, slots=True)
class Claim:
    """The part of a load's share that rose with a use."""

    booked: Booked
    fraction: float


@dataclass(slots=True)
class Claims:
    """The last few hours of some loads' power."""

    end: float = 0.0
    power_w: dict[str, Floats32] = field(default_factory=dict)

    def extend(self, start: float, count: int, power_w: Mapping[str, Floats]) -> None:
        """Add bins, which may replace the last ones."""
        end = start + count * BIN_S
        moved = round((end - self.end) / BIN_S)
        self.end, before, self.power_w = end, self.power_w, {}
        for load in sorted({*before, *power_w}):
            kept_w = np.zeros(KEPT_BINS, np.float32)
            if load in before and 0 <= moved < KEPT_BINS:
                kept_w[: KEPT_BINS - moved] = before[load][moved:]
            kept_w[-count:] = np.round(power_w[load][-KEPT_BINS:]) if load in power_w else 0.0
            if kept_w.any():
                self.power_w[load] = kept_w

    def on(self, use: Use) -> Claim | None:
        """Return the claim of the load that rose most nearly with the use."""
        start, drawn_w = use.bins()
        first = KEPT_BINS - round((self.end - start) / BIN_S)
        low, high = max(first, 0), min(first + len(drawn_w), KEPT_BINS)
        drawn_w = drawn_w[low - first : max(high, low) - first]
        total_w = drawn_w.sum()
        best, best_score = None, 0.0
        for load, power_w in self.power_w.items() if total_w else ():
            if not power_w[low:high].any():
                continue
            around_w = power_w[max(low - MARGIN_BINS, 0) : high + MARGIN_BINS]
            rise_w = power_w[low:high] - around_w.min()
            taken_w = np.minimum(rise_w, drawn_w)
            # A load that rose far more than the use was busy with something else.
            fraction = float(taken_w.sum() / max(total_w, rise_w[drawn_w > 0].sum() / 2))
            if fraction > best_score:
                booked = Booked(load, start + (low - first) * BIN_S, np.floor(taken_w))
                best, best_score = Claim(booked, fraction), fraction
        return best
