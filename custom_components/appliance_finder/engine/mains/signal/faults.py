"""Notices readings that cannot be right, when they last."""

import math
from dataclasses import dataclass, field

from ...units import BIN_S, DAY_S, HOUR_S, MINUTE_S
from ..steps.switchboard import Bin

# A clamp's offset, or sensors out of step, can give this much.
NEGATIVE_W = -50.0
EXCESS_W = 30.0
EXCESS_SHARE = 0.1
FADE = math.exp(-BIN_S / DAY_S)
# How much time, in about the last day, raises each fault and clears it.
NEGATIVE_S = (15 * MINUTE_S, 5.0)
EXCESS_S = (2 * HOUR_S, 0.5 * HOUR_S)


@dataclass(slots=True)
class Lasting:
    """Whether something has been so for long enough lately."""

    recent_s: float = 0.0
    raised: bool = False

    def add_bin(self, is_so: bool, limits_s: tuple[float, float]) -> None:
        """Count a bin."""
        self.recent_s = self.recent_s * FADE + BIN_S * is_so
        raise_s, clear_s = limits_s
        self.raised = bool(self.recent_s > (clear_s if self.raised else raise_s))


@dataclass(slots=True)
class Checks:
    """The faults that show in the bins."""

    negative: Lasting = field(default_factory=Lasting)
    excess: Lasting = field(default_factory=Lasting)

    def add_bin(self, bin_: Bin, has_solar: bool) -> None:
        """Count a bin."""
        if has_solar:
            self.negative = Lasting()
        elif bin_.covered:
            self.negative.add_bin(bin_.house_w < NEGATIVE_W, NEGATIVE_S)
        if bin_.covered and not bin_.sunlit and bin_.house_w >= 0:
            exceeds = -bin_.remainder_w > EXCESS_W + EXCESS_SHARE * bin_.plugs_w
            self.excess.add_bin(exceeds, EXCESS_S)
