"""What is learnt of an appliance while it is on a plug, to follow it in the mains afterwards."""

from dataclasses import dataclass

import numpy as np

from ..units import Floats32
from .signal.series import BINS_PER_DAY

# It is learnt again when the plug has been seen for twice as long, and in the end once a month.
FIRST_FIT_BINS, RAREST_FIT_BINS = 2 * BINS_PER_DAY, 28 * BINS_PER_DAY


@dataclass(slots=True)
class Loan:
    """A load that has been lent a plug."""

    # The bins from which its plug has been reporting, and from which it has been gone.
    lent_at: int = 0
    since: int = 0
    # Whether the mains held another appliance of its kind while it was on the plug.
    has_twin: bool = False
    standby_w: float = 0.0
    # What the mains shows for each watt that the plug measured. Its level is in the mains' terms.
    gain: float = 1.0
    # What is added to the log odds of the network that names its kind, and of the follower.
    boldness: tuple[float, float] = (0.0, 0.0)
    # The energy F1 that this gave beside the plug.
    quality: float | None = None
    # Whether most of what was found there was its own, and not a look-alike's.
    is_distinct: bool = False
    # How many bins the plug has given, and how many it had when it was last learnt.
    seen_bins: int = 0
    fitted_bins: int = 0

    @property
    def fit_is_due(self) -> bool:
        """Return whether enough is new to learn it again while it is on the plug."""
        wait_bins = min(max(self.fitted_bins, FIRST_FIT_BINS), RAREST_FIT_BINS)
        return self.seen_bins >= self.fitted_bins + wait_bins

    def as_on_plug(self, first: int, seen_w: Floats32) -> Floats32:
        """Return what its plug would have measured, given its part of the mains from a bin on."""
        gone = np.arange(first, first + len(seen_w)) >= self.since
        return (seen_w / self.gain + self.standby_w) * gone
