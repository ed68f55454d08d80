"""Books the house and its standing draw."""

from dataclasses import dataclass, field, replace

import numpy as np

from ...reports import ALWAYS_ON, HOUSE, Booked, Report
from ...units import BIN_S, BINS_PER_HOUR, WS_PER_KWH, Floats32
from ..steps.switchboard import Bin

HOUSE_EVERY_S = 300.0
# Stale solar can make the house seem to draw too little. Later bins repay that.
MOST_OWED_W = 2.0 * WS_PER_KWH / BIN_S
# Until a few nights have passed, the standing draw may prove lower than it was booked.
PROVISIONAL_BINS = 72 * BINS_PER_HOUR
WORTH_REVISING_W = 5.0


@dataclass(slots=True)
class Accounts:
    """What has yet to be booked, or may have to be taken back."""

    unbooked_w: list[float] = field(default_factory=list)
    owed_w: float = 0.0
    provisional: list[Booked] = field(default_factory=list)
    bins_booked: int = 0

    def add_bin(self, bin_: Bin, out: list[Report]) -> None:
        """Count a bin. While the meter is away, the house drew at least what its plugs did."""
        house_w = bin_.house_w * bin_.covered + bin_.plugs_w * (1 - bin_.covered)
        if bin_.least_w is not None:
            house_w, least_w = house_w - self.owed_w, bin_.least_w
            self.owed_w = min(max(least_w - house_w, 0.0), MOST_OWED_W)
            house_w = max(house_w, least_w)
        self.unbooked_w.append(max(house_w, 0.0))
        if bin_.end % HOUSE_EVERY_S == 0:
            self.book_house(bin_.end, out)

    def book_house(self, end: float, out: list[Report]) -> None:
        """Book the bins up to a time."""
        if self.unbooked_w:
            start = end - BIN_S * len(self.unbooked_w)
            out.append(Booked(HOUSE, start, np.array(self.unbooked_w)))
            self.unbooked_w = []

    def book_always_on(
        self, start: float, room_w: Floats32, power_w: float, out: list[Report]
    ) -> None:
        """Book the standing draw, in bins that have room for it."""
        booked = Booked(ALWAYS_ON, start, np.nan_to_num(room_w).clip(0, power_w).astype(np.float64))
        out.append(booked)
        self.bins_booked += len(room_w)
        if self.bins_booked > PROVISIONAL_BINS:
            self.provisional = []
            return
        for index, earlier in enumerate(self.provisional):
            excess_w = np.maximum(earlier.power_w - power_w, 0.0)
            if excess_w.max() > WORTH_REVISING_W:
                out.append(Booked(ALWAYS_ON, earlier.start, -excess_w))
                self.provisional[index] = replace(earlier, power_w=earlier.power_w - excess_w)
        self.provisional.append(booked)
