"""The last hours of each phase, and what each one has of its own."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..units import BINS_PER_HOUR, Floats32
from .known.series import Series, bridged

KEPT_BINS = 9 * BINS_PER_HOUR
# The quietest moment of this many hours shows what each phase draws with nothing running.
QUIET_HOURS = 96
# The phases fit the house if they claim this much more than it drew for less than this share of the
# time. An inverter on one phase breaks that.
SLACK_W, MOST_MISFITS = 200.0, 0.1


@dataclass(slots=True)
class Phases:
    """Two legs or three phases of the grid. It is empty for any other meter."""

    series: list[Series] = field(default_factory=list)
    # The bins of each that are not in its series yet.
    newest_w: list[list[float]] = field(default_factory=list)
    # For each of the last hours: the lowest that the house drew, then each phase's imbalance.
    quiet_w: list[list[float]] = field(default_factory=list)

    def add_bin(self, phases_w: Sequence[float]) -> None:
        """Take the next bin."""
        if len(phases_w) != len(self.series):
            self.series, self.newest_w = [Series() for _ in phases_w], [[] for _ in phases_w]
            self.quiet_w = []
        for newest_w, power_w in zip(self.newest_w, phases_w, strict=True):
            newest_w.append(power_w)

    def file(self, end: int) -> None:
        """Store the newest bins, which end at bin `end`."""
        for series, newest_w in zip(self.series, self.newest_w, strict=True):
            if newest_w:
                series.put(end - len(newest_w), np.array(newest_w), KEPT_BINS)
                newest_w.clear()

    def imbalance_w(self, end: int, mains_w: Floats32) -> Floats32 | None:
        """Return how far each phase is above their mean, in the bins of the mains up to `end`.

        A balanced load or inverter does not show in this, however slow its own sensor is.
        """
        self.file(end)
        phases_w = np.array([it.get(end - len(mains_w), end) for it in self.series])
        seen = np.isfinite(mains_w)
        known = seen & np.isfinite(phases_w).all(0)
        if not self.series or known.sum() <= seen.sum() / 2:
            return None
        imbalance_w = np.where(known, phases_w - phases_w.mean(0), np.nan)
        return np.array([bridged(row) for row in imbalance_w], np.float32)

    def own_w(self, end: int, house_w: Floats32) -> Floats32 | None:
        """Return what each of three phases has beyond what they share, or None if that is unknown.

        It is called once an hour, with what the house drew, plugs and all.
        """
        imbalance_w = self.imbalance_w(end, house_w)
        # At 120 V, a dryer is what the two legs share.
        if imbalance_w is None or len(imbalance_w) != 3:
            return None
        # A solar sensor that lags digs brief holes, so the very lowest bins are passed over.
        quiet = np.argsort(house_w)[: np.isfinite(house_w).sum() // 20 + 1]
        row = [float(np.median(it[quiet])) for it in (house_w, *imbalance_w)]
        self.quiet_w = [*self.quiet_w[1 - QUIET_HOURS :], row]
        floor_w, *idle_w = min(self.quiet_w)
        raised_w = imbalance_w - np.array(idle_w, np.float32)[:, None]
        own_w = raised_w - raised_w.min(0)
        misfits = own_w.sum(0) > 1.1 * (house_w - floor_w) + SLACK_W
        return None if misfits.mean() > MOST_MISFITS else np.where(np.isnan(house_w), np.nan, own_w)
