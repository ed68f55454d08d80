"""Estimates what the house draws all the time."""

from dataclasses import dataclass, field

import numpy as np

from ...units import HOUR_S, Floats32, floor_to

WINDOW_BINS = 10
# Two nights, so that a real change is followed within two days.
KEPT_HOURS = 46


@dataclass(slots=True)
class AlwaysOn:
    """The lowest five minutes of the last two days, without a heat pump that never stops."""

    power_w: float | None = None
    window_w: list[float] = field(default_factory=list)
    # The start of each hour that showed the floor, and its lowest five minutes.
    lows_w: list[tuple[float, float]] = field(default_factory=list)
    # For each of the last settled hours, what the large loads usually left of it.
    left_w: list[float] = field(default_factory=list)

    @property
    def lowest_w(self) -> float | None:
        """Return the least that the house has lately drawn, with any heat pump."""
        return min((low_w for _, low_w in self.lows_w), default=None)

    def add_bin(self, end: float, remainder_w: float | None) -> None:
        """Take what the plugs leave, or None if that is not known well."""
        if remainder_w is None:
            self.window_w.clear()
            return
        self.window_w.append(remainder_w)
        if len(self.window_w) < WINDOW_BINS:
            return
        hour, low_w = floor_to(end, HOUR_S), max(sum(self.window_w) / WINDOW_BINS, 0.0)
        self.window_w.clear()
        if self.lows_w and self.lows_w[-1][0] == hour:
            low_w = min(low_w, self.lows_w.pop()[1])
        # After a long outage, the old floor is better than whatever happens to be running.
        recent = [it for it in self.lows_w if it[0] > self.lows_w[-1][0] - KEPT_HOURS * HOUR_S]
        self.lows_w = [*recent, (hour, low_w)]
        self.power_w = min(low for _, low in self.lows_w)
        if self.left_w:
            self.power_w = min(self.power_w, sorted(self.left_w)[len(self.left_w) // 4])

    def add_hour(self, left_w: Floats32) -> None:
        """Take what the large loads leave of a settled hour. NaN is unknown."""
        if np.isfinite(left_w).any():
            self.left_w = [*self.left_w[1 - KEPT_HOURS :], max(float(np.nanmedian(left_w)), 0.0)]
