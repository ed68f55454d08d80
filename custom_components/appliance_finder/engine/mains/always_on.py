"""Estimates what the house draws all the time."""

import math
from dataclasses import dataclass, field

from ..units import DAY_S

WINDOW_BINS = 10
DAYS = 7
# With this many days, the lowest is set aside: somebody may have had the power off.
DAYS_TO_DOUBT_ONE = 4
# A window is flat when its range is within this. A modulating load is not.
FLAT_W = 20.0
FLAT_SHARE = 0.02


@dataclass(slots=True)
class AlwaysOn:
    """The lowest five minutes of each of the last days."""

    power_w: float | None = None
    window_w: list[float] = field(default_factory=list)
    day: float = -math.inf
    lows_w: list[float] = field(default_factory=list)

    def add_bin(self, end: float, remainder_w: float | None) -> None:
        """Take what the plugs leave, or None if that is not known well."""
        if remainder_w is None:
            self.window_w.clear()
            return
        self.window_w.append(remainder_w)
        if len(self.window_w) < WINDOW_BINS:
            return
        low_w = max(sum(self.window_w) / WINDOW_BINS, 0.0)
        flat = max(self.window_w) - min(self.window_w) <= FLAT_W + FLAT_SHARE * low_w
        self.window_w.clear()
        if self.power_w is not None and not flat and low_w > self.power_w:
            return
        if end >= self.day + DAY_S:
            self.day, self.lows_w = end, [*self.lows_w[1 - DAYS :], low_w]
        self.lows_w[-1] = min(self.lows_w[-1], low_w)
        self.power_w = sorted(self.lows_w)[len(self.lows_w) >= DAYS_TO_DOUBT_ONE]
