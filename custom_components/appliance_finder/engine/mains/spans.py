"""What a run of each named kind can look like, and how bins are grouped into runs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..reports import Run
from ..runs.curves import draw_curve
from ..units import BIN_S, BINS_PER_HOUR, MINUTE_S, WS_PER_KWH, Floats, Floats32


@dataclass(frozen=True, slots=True)
class RunShape:
    """The limits of a run."""

    # Work that resumes within this time is the same run.
    pause_s: float
    shortest_s: float
    least_kwh: float
    # How far its level varies from run to run, as a share of it.
    spread: float = 0.15
    # Whether it switches in one step, and is the same power throughout.
    is_block: bool = False
    # Whether it is a compressor's: one steady power, many times a day.
    cycles: bool = False
    most_w: float = np.inf

    @property
    def least_ws(self) -> float:
        """Return the least energy, in watt-seconds."""
        return self.least_kwh * WS_PER_KWH

    def spans(self, active: NDArray[np.bool_]) -> list[tuple[int, int]]:
        """Return the stretches of bins that could each be one run."""
        return spans(active, self.pause_s / BIN_S)

    def fits(self, power_w: Floats32) -> bool:
        """Return whether some bins are enough to be a run."""
        return (
            len(power_w) * BIN_S >= self.shortest_s
            and float(power_w.sum()) * BIN_S >= self.least_ws
        )


RUN_SHAPES = {
    "fridge": RunShape(MINUTE_S, 3 * MINUTE_S, 0.002, 0.2, is_block=True, cycles=True, most_w=300),
    "kettle": RunShape(30, 15, 0.01, 0.06, is_block=True),
    "microwave": RunShape(2 * MINUTE_S, 10, 0.004, 0.12, is_block=True),
    "dishwasher": RunShape(12 * MINUTE_S, 20 * MINUTE_S, 0.2, 0.08),
    "washing_machine": RunShape(12 * MINUTE_S, 15 * MINUTE_S, 0.05),
    "dryer": RunShape(100, 15 * MINUTE_S, 0.2),
    "heat_pump": RunShape(3 * MINUTE_S, 3 * MINUTE_S, 0.02),
    "ev_charger": RunShape(15 * MINUTE_S, 5 * MINUTE_S, 0.5),
    "water_heater": RunShape(MINUTE_S, 2 * MINUTE_S, 0.05, is_block=True),
    "oven": RunShape(8 * MINUTE_S, 5 * MINUTE_S, 0.15),
    "stove": RunShape(5 * MINUTE_S, 2 * MINUTE_S, 0.03),
}
# For a lent load of any other kind.
ANY_SHAPE = RunShape(2 * MINUTE_S, 10, 0.002)
# Two fridges can overlap all day. A run this long is cut, which also bounds what is held.
LONGEST_RUN_BINS = 8 * BINS_PER_HOUR
# Above standby by this much, a plug's appliance is at work.
WORKING_W = 20
# The bins after a run that its last step is measured on.
EDGE_BINS = 2
LAUNDRY = ("dishwasher", "washing_machine", "dryer")
# A level is measured on about this many runs.
LEVEL_RUNS = 40


def shape_of(kind: str | None) -> RunShape:
    """Return the limits of a kind's runs."""
    return RUN_SHAPES.get(kind or "", ANY_SHAPE)


def spans(active: NDArray[np.bool_], pause: float) -> list[tuple[int, int]]:
    """Return the start and end of each active stretch, joining over gaps of up to `pause` items."""
    (at,) = active.nonzero()
    if not len(at):
        return []
    (breaks,) = (at[1:] - at[:-1] > pause + 1).nonzero()
    starts, ends = [at[0], *at[breaks + 1]], [*at[breaks], at[-1]]
    return [(int(start), int(end) + 1) for start, end in zip(starts, ends, strict=True)]


def as_run(start: int, power_w: Floats32) -> Run:
    """Return the run that fills some bins."""
    edges = (start + np.arange(len(power_w) + 1)) * BIN_S
    used_ws = np.append(0, np.cumsum(power_w, dtype=np.float64)) * BIN_S
    first, last = float(edges[0]), float(edges[-1])
    curve_w = draw_curve(first, last, BIN_S, lambda at: np.interp(at, edges, used_ws))
    return Run(first, last, float(used_ws[-1]) / WS_PER_KWH, curve_w)


def level_w(own_w: Floats32, seen_w: Floats32) -> float:
    """Return the step by which a load switches off: the fall in `seen_w` at its own largest falls.

    An estimate that is unsure has the right timing but is too low, so the mains gives the size.
    """
    own_falls_w = _falls(own_w)
    seen_w = own_w if np.isnan(seen_w).any() else seen_w
    return max(float(np.median(_falls(seen_w)[own_falls_w >= 0.8 * own_falls_w.max()])), 0.0)


def _falls(power_w: Floats32) -> Floats32:
    """Return the fall across each bin, which a slow meter can spread over three."""
    wide = np.concatenate([power_w[:1], power_w[:1], power_w, power_w[-1:], power_w[-1:]])
    falls_w: Floats32 = np.maximum(wide[:-4], wide[1:-3]) - np.minimum(wide[3:-1], wide[4:])
    return falls_w.clip(0)


def run_mask(work_w: Floats32, shape: RunShape) -> NDArray[np.bool_]:
    """Return which bins of a plug's power above standby are part of a run."""
    running = np.zeros(len(work_w), np.bool_)
    for start, end in shape.spans(work_w > WORKING_W):
        running[start:end] = shape.fits(work_w[start:end])
    return running


def usual_level_w(work_w: Floats32, shape: RunShape) -> float:
    """Return the level of a plug's runs, or zero if it has had none."""
    runs = [work_w[start : end + EDGE_BINS] for start, end in shape.spans(work_w > WORKING_W)]
    runs = runs[:: len(runs) // LEVEL_RUNS + 1]
    if shape.cycles:
        # The usual run is the compressor's, although a defrost heater is far larger.
        return float(np.median([level_w(run, run) for run in runs if shape.fits(run)] or [0.0]))
    levels_w = np.sort([level_w(run, run) for run in runs] or [0.0])
    # The median is weighted by size, so that a door lamp or a drain pump does not count as a run.
    weights = np.cumsum(levels_w)
    return float(levels_w[np.searchsorted(weights, weights[-1] / 2)])


def energy_f1(estimate_w: Floats | Floats32, truth_w: Floats | Floats32) -> float:
    """Return twice the energy that the two agree on, over the energy of both."""
    total = float(estimate_w.sum() + truth_w.sum())
    return 2 * float(np.minimum(estimate_w, truth_w).sum()) / total if total else 0.0
