"""A heat pump draws what the weather asks of it, so its thermostat says only when it runs.

While it runs, it is the slow part of the mains, above what the rest of the house usually draws.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ..units import Floats, Floats32

# Whatever is over within twice this many bins is something else's.
REACH_BINS = 30
# A compressor, and a slow meter, take this long to get there. A state may come a bin late.
RAMP_BINS = 6
# A bin's power depends on this many to either side.
READ_BINS = 2 * REACH_BINS + RAMP_BINS
# Less than this is a boiler's pump, or a fan.
LEAST_W = 200.0
# Beyond this many times its usual power, a car or a tank is on as well.
MOST_OF_USUAL = 3.0
# A load is steady if it is within this share of its step, beyond the swings of the house.
STEADY = 0.25


@dataclass(frozen=True, slots=True)
class Modulation:
    """The slow part of the mains while the load is off, and what the load usually adds to it."""

    rest_w: float
    usual_w: float

    def power_w(self, mains_w: Floats32, on: NDArray[np.bool_]) -> Floats:
        """Return its power while on. Near either end of a run, the mains itself shows that."""
        slow_w = slow_part_w(mains_w, on)
        power_w = (np.where(np.isnan(slow_w), mains_w, slow_w) - self.rest_w).clip(0)
        return np.where(power_w <= MOST_OF_USUAL * self.usual_w, power_w, self.usual_w)

    def is_like(self, other: Modulation) -> bool:
        """Return whether the difference is not worth solving the past again for."""
        apart_w = abs(self.rest_w - other.rest_w) + abs(self.usual_w - other.usual_w) / 5
        return apart_w <= 0.04 * other.usual_w


def slow_part_w(mains_w: Floats32, among: NDArray[np.bool_]) -> Floats:
    """Return the mains without its brief rises, among some of its bins. The rest are NaN."""
    padded = np.pad(among, (RAMP_BINS, 1), mode="edge")
    inside = sliding_window_view(padded, RAMP_BINS + 2).all(1)

    def across(values_w: Floats, extreme: np.ufunc) -> Floats:
        padded_w = np.pad(values_w, REACH_BINS, constant_values=np.nan)
        found_w = extreme.reduce(sliding_window_view(padded_w, 2 * REACH_BINS + 1), axis=1)
        return np.where(inside, found_w, np.nan)

    return across(across(np.where(inside, mains_w, np.nan), np.fmin), np.fmax)


def modulation(mains_w: Floats32, on: Floats, step_w: float) -> Modulation | None:
    """Return how a load modulates, or None if it always draws the step by which it switches."""
    on_w, off_w = (slow_part_w(mains_w, on == it) for it in (1, 0))
    if np.isnan(on_w).all() or np.isnan(off_w).all():
        return None
    low_w, usual_w, high_w = np.nanquantile(on_w, (0.15, 0.5, 0.85))
    least_w, rest_w, most_w = np.nanquantile(off_w, (0.15, 0.5, 0.85))
    off_by_w = max(abs(usual_w - rest_w - step_w), high_w - low_w - (most_w - least_w))
    if usual_w - rest_w < LEAST_W or off_by_w <= STEADY * step_w + (most_w - least_w) / 2:
        return None
    return Modulation(round(float(rest_w), 0), round(float(usual_w - rest_w), 0))
