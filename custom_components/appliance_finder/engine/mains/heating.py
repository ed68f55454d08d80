"""When a dishwasher is done, judged by its heater: its pump is too small to follow in the mains."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..units import BIN_S, MINUTE_S, Floats32
from .spans import WORKING_W, spans

# A dishwasher can dry for this long before it pumps out for the last time.
DRYING_BINS = 40 * MINUTE_S / BIN_S
# An eco programme washes for this long between two heatings.
LONGEST_GAP_BINS = int(100 * MINUTE_S / BIN_S)
# The wait for another heating is the usual one, and this much more.
SLACK_BINS = int(10 * MINUTE_S / BIN_S)
# With this much of its usual energy used, no heating is still to come.
ALL_HEATED = 0.9
# An estimate above this part of the heater's power is the heater, however unsure the network is.
HEATING = 0.3
# So is a step of the heater's size that lasts. A slow meter spreads it over a few bins.
STEP_SPREAD, STEP_BINS, SHORTEST_BINS = 0.15, 3, int(5 * MINUTE_S / BIN_S)


@dataclass(frozen=True, slots=True)
class Heating:
    """How one dishwasher's programmes go."""

    level_w: float
    # The usual number of bins of heating, between two heatings, and after the last.
    heated_bins: float
    gap_bins: float
    tail_bins: float

    @classmethod
    def learn(cls, past_w: Floats32, level_w: float) -> Self | None:
        """Learn from its past power, or return None if that holds no programme."""
        found = []
        heating = past_w > HEATING * level_w
        for start, end in spans(heating, LONGEST_GAP_BINS):
            (hot,) = heating[start:end].nonzero()
            if len(hot) >= SHORTEST_BINS:
                after = past_w[end - 1 : end + LONGEST_GAP_BINS] > min(WORKING_W, HEATING * level_w)
                found.append((len(hot), np.diff(hot).max(), spans(after, DRYING_BINS)[0][1]))
        if not found:
            return None
        heated, gaps, tails = np.transpose(found)
        # Another load taken for the heater shortens a gap, and waiting too long costs less.
        gap_bins = float(np.quantile(gaps, 0.9))
        return cls(level_w, float(np.median(heated)), gap_bins, float(np.median(tails)))

    def is_over(self, run_w: Floats32, mains_w: Floats32) -> bool:
        """Return whether a run has had time to end. Its estimate and the mains both end now."""
        seen = run_w > HEATING * self.level_w
        heating, blocks = seen.copy(), self._blocks(mains_w)[-len(seen) :]
        heating[-len(blocks) :] |= blocks
        (hot,) = heating.nonzero()
        if not len(hot):
            return True
        # A block may be an oven's. It is a reason to wait, and only the latest is one to finish.
        latest = spans(heating, 0)[-1][0]
        heated_bins = seen[:latest].sum() + heating[latest:].sum()
        wait_bins = self.tail_bins
        if heated_bins < ALL_HEATED * self.heated_bins:
            wait_bins = max(wait_bins, self.gap_bins + SLACK_BINS)
        return bool(len(run_w) - hot[-1] >= wait_bins)

    def _blocks(self, mains_w: Floats32) -> NDArray[np.bool_]:
        """Return where the mains rose by the heater's power, for longer than a kettle."""
        blocks = np.zeros(len(mains_w), np.bool_)
        rises_w = mains_w[STEP_BINS:] - mains_w[:-STEP_BINS]
        for at in (np.abs(rises_w - self.level_w) < STEP_SPREAD * self.level_w).nonzero()[0]:
            start = at + STEP_BINS
            (down,) = (mains_w[start:] < mains_w[at] + 0.8 * self.level_w).nonzero()
            bins = down[0] if len(down) else len(mains_w) - start
            if (bins >= SHORTEST_BINS or not len(down)) and bins <= self.heated_bins:
                blocks[start : start + bins] = True
        return blocks
