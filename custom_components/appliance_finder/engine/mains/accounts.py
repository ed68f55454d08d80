"""Books the house and its standing draw, and sees that no hour gives out more than it had."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ..reports import ALWAYS_ON, HOUSE, Booked, Report
from ..units import BIN_S, DAY_S, HOUR_S, WS_PER_KWH, Floats
from .switchboard import Bin

HISTORY_S = 30 * DAY_S
HOURS = int(HISTORY_S / HOUR_S) + 24
HOUSE_EVERY_S = 300.0
# Stale solar can make the house seem to draw too little. Later bins repay that.
MOST_OWED_W = 2.0 * WS_PER_KWH / BIN_S
# Until a few nights have passed, the standing draw may prove lower than it was booked.
PROVISIONAL_HOURS = 72
WORTH_REVISING_W = 5.0


@dataclass(slots=True)
class Accounts:
    """What each hour has left to give."""

    # A ring, by hour, of the sum over its bins of what no plug or load has been given.
    spare_w: Floats = field(default_factory=lambda: np.zeros(HOURS))
    hour: int = 0
    unbooked_w: list[float] = field(default_factory=list)
    owed_w: float = 0.0
    provisional: list[Booked] = field(default_factory=list)
    hours_booked: int = 0

    def add_bin(self, bin_: Bin, out: list[Report]) -> None:
        """Count a bin. While the meter is away, the house drew at least what its plugs did."""
        house_w = bin_.house_w * bin_.covered + bin_.plugs_w * (1 - bin_.covered)
        if bin_.least_w is not None:
            house_w, least_w = house_w - self.owed_w, bin_.least_w
            self.owed_w = min(max(least_w - house_w, 0.0), MOST_OWED_W)
            house_w = max(house_w, least_w)
        house_w = max(house_w, 0.0)
        hour = int((bin_.end - BIN_S) // HOUR_S)
        if hour != self.hour:
            self.spare_w[np.arange(max(self.hour, hour - HOURS) + 1, hour + 1) % HOURS] = 0.0
            self.hour = hour
        self.spare_w[hour % HOURS] += house_w - bin_.plugs_w
        self.unbooked_w.append(house_w)
        if bin_.end % HOUSE_EVERY_S == 0:
            self.book_house(bin_.end, out)

    def book_house(self, end: float, out: list[Report]) -> None:
        """Book the bins up to a time."""
        if self.unbooked_w:
            start = end - BIN_S * len(self.unbooked_w)
            out.append(Booked(HOUSE, start, np.array(self.unbooked_w)))
            self.unbooked_w = []

    def affordable(self, start: float, power_w: Floats) -> float:
        """Return the share of a booking that its hours can give."""
        hours, wanted_w = self._by_hour(start, power_w)
        if hours[0] <= self.hour - HOURS:
            return 0.0
        spare_w = np.maximum(self.spare_w[hours % HOURS], 0.0)
        return float(np.min(spare_w[wanted_w > 0] / wanted_w[wanted_w > 0], initial=1.0))

    def count(self, booked: Booked) -> None:
        """Take note of a booking, whoever made it."""
        hours, given_w = self._by_hour(booked.start, booked.power_w)
        kept = hours > self.hour - HOURS
        self.spare_w[hours[kept] % HOURS] -= given_w[kept]

    def book(self, booked: Booked, out: list[Report]) -> None:
        """Make a booking."""
        self.count(booked)
        out.append(booked)

    def book_always_on(
        self, start: float, room_w: Floats, power_w: float, out: list[Report]
    ) -> None:
        """Book the standing draw, in bins that have room for it."""
        drawn_w = np.clip(room_w, 0.0, power_w)
        booked = Booked(ALWAYS_ON, start, drawn_w * self.affordable(start, drawn_w))
        self.book(booked, out)
        self.hours_booked += 1
        if self.hours_booked > PROVISIONAL_HOURS:
            self.provisional = []
            return
        for index, earlier in enumerate(self.provisional):
            excess_w = np.maximum(earlier.power_w - power_w, 0.0)
            if excess_w.max() > WORTH_REVISING_W:
                self.book(Booked(ALWAYS_ON, earlier.start, -excess_w), out)
                self.provisional[index] = Booked(
                    ALWAYS_ON, earlier.start, earlier.power_w - excess_w
                )
        self.provisional.append(booked)

    @staticmethod
    def _by_hour(start: float, power_w: Floats) -> tuple[NDArray[np.int64], Floats]:
        first = math.floor(start / HOUR_S)
        offsets = (start - first * HOUR_S + BIN_S * np.arange(len(power_w))) // HOUR_S
        sums_w = np.bincount(offsets.astype(np.int64), power_w).astype(np.float64)
        return first + np.arange(len(sums_w)), sums_w
