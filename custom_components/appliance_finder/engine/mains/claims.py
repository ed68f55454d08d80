"""Works out which load's share, if any, rose with a use."""

from collections.abc import Callable, Iterable

import numpy as np

from ..units import Floats32
from .signal.series import bin_at
from .steps.uses import Use

# A load has taken a use when its share rose by this much of it.
TAKEN = 0.4
# The bins on each side of a use that show what a load drew anyway.
MARGIN_BINS = 3


def claimant(
    use: Use, loads: Iterable[str], power_w: Callable[[str, int, int], Floats32]
) -> str | None:
    """Return the load that rose most nearly with a use, given each one's power in any bins."""
    start, drawn_w = use.bins()
    first, best, most = bin_at(start), None, TAKEN
    for load in loads:
        around_w = power_w(load, first - MARGIN_BINS, first + len(drawn_w) + MARGIN_BINS)
        if around_w.max() > 0:
            rise_w = around_w[MARGIN_BINS:-MARGIN_BINS] - around_w.min()
            # A load that rose far more than the use was busy with something else.
            whole_w = max(drawn_w.sum(), rise_w[drawn_w > 0].sum() / 2)
            if (fraction := np.minimum(rise_w, drawn_w).sum() / whole_w) >= most:
                best, most = load, fraction
    return best
