"""Units, and the grid that settled power is kept on. Times are Unix seconds."""

import numpy as np
from numpy.typing import NDArray

MINUTE_S = 60.0
QUARTER_S = 900.0
HOUR_S = 3600.0
DAY_S = 86400.0
YEAR_S = 365 * DAY_S
# Power is averaged into bins of this length, aligned to the epoch.
BIN_S = 30.0
BINS_PER_HOUR = 120
WS_PER_KWH = 3.6e6

# A moment. Stored ones are marked so, because they move when the clock turns out to be wrong.
type Time = float
type Floats = NDArray[np.float64]
type Floats32 = NDArray[np.float32]
type Ints = NDArray[np.intp]


def floor_to(time: float, period_s: float) -> float:
    """Return the start of the period that holds the time."""
    return time // period_s * period_s
