"""What went on around a run, which may show that it is not what it looks like."""

from dataclasses import dataclass, field

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...units import BINS_PER_HOUR, Floats32
from ..large.inputs import FOLD
from .series import Series
from .spans import EDGE_BINS, LONGEST_RUN_BINS, WORKING_W

# A run is an echo if the plugs draw more, or less, than just before and after it: for this much of
# its time, and by this much of its energy.
ECHO_MARGIN_BINS, ECHO_TIME, ECHO_ENERGY = 20, 0.6, 0.3
# A run is crowded if other loads draw this much, on average, for this long on each side of it.
CROWD_BINS, CROWD_W = BINS_PER_HOUR // 2, 450.0
# The slow part of a load is its median over half an hour.
SLOW_FOLDS = BINS_PER_HOUR // 2 // FOLD


@dataclass(slots=True)
class Surroundings:
    """What the plugs left of the mains, and for the last hours what they drew together."""

    mains: Series = field(default_factory=Series)
    plugs: Series = field(default_factory=Series)
    # The large loads that hide the others, by the latest estimate, and their slow part.
    underlying: Series = field(default_factory=Series)
    slow: Series = field(default_factory=Series)

    def put(self, start: int, remainder_w: list[float], plugs_w: list[float]) -> None:
        """Store some bins."""
        self.mains.put(start, np.array(remainder_w))
        self.plugs.put(start, np.array(plugs_w), 2 * LONGEST_RUN_BINS)

    def put_underlying(self, end: int, power_w: Floats32) -> None:
        """Store an estimate of the large loads that ends at bin `end`."""
        wide_w = np.pad(power_w[FOLD // 2 :: FOLD], SLOW_FOLDS // 2, "edge")
        slow_w = np.sort(sliding_window_view(wide_w, SLOW_FOLDS))[:, SLOW_FOLDS // 2]
        self.underlying.put(end - len(power_w), power_w, len(power_w))
        self.slow.put(end - len(power_w), slow_w.repeat(FOLD), len(power_w))

    def without_underlying(self, end: int, mains_w: Floats32) -> Floats32:
        """Return the bins up to `end` without the slow part of the large loads.

        The fast part of an estimate holds some of every small load's steps, and must stay in.
        """
        if not self.slow.power_w.any():
            return mains_w
        bins = np.arange(end - len(mains_w), end) - self.slow.start
        left_w: Floats32 = mains_w - self.slow.power_w.take(bins, mode="clip")
        # An estimate that is too high must not flatten what is under it.
        low_w = np.partition(left_w, len(left_w) // 20)[len(left_w) // 20]
        return (left_w - low_w if low_w < 0 else left_w).clip(0)

    def is_crowded(self, start: int, power_w: Floats32) -> bool:
        """Return whether so much else went on around a short run that it could be part of that."""
        around = start - CROWD_BINS, start + len(power_w) + CROWD_BINS
        mains_w = self.mains.get(*around) - np.nan_to_num(self.underlying.get(*around))
        others_w = np.nanmean(mains_w) - np.nanmin(mains_w) - power_w.sum() / len(mains_w)
        return bool(others_w > CROWD_W)

    def is_echo(self, start: int, power_w: Floats32) -> bool:
        """Return whether the plugs rose, or fell, for just this run.

        A plug never cancels its appliance exactly, and what is left has that appliance's rhythm.
        If the plug reads more than the mains does, it shows while the appliance rests.
        """
        margin = max(min(len(power_w) // 4, ECHO_MARGIN_BINS), EDGE_BINS + 1)
        plugs_w = np.nan_to_num(self.plugs.get(start - margin, start + len(power_w) + margin))
        return any(_rises_with(sign * plugs_w, margin, power_w) for sign in (1, -1))


def _rises_with(plugs_w: Floats32, margin: int, power_w: Floats32) -> bool:
    beside_w = max(plugs_w[:margin].min(), plugs_w[-margin:].min())
    during_w = plugs_w[margin:-margin] - beside_w
    return bool(
        during_w.sum() > ECHO_ENERGY * power_w.sum() and np.mean(during_w > WORKING_W) > ECHO_TIME
    )
