"""What a load's runs are usually like."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np

from .reports import Run
from .units import WS_PER_KWH

# A load varies if its usual high is this many times its usual low.
_VARIES = 1.6
# In a shorter run, the edges would pass for a lower power.
_LONG_S = 1200


@dataclass(frozen=True, slots=True)
class Typical:
    """The medians of a load's runs."""

    duration_s: float
    power_w: float
    energy_kwh: float
    # What it draws while it is on. For a load that runs in bursts, this is more than its mean.
    switched_w: float


def varying_w(runs: Sequence[Run]) -> tuple[float, float] | None:
    """Return the usual low and high of a load's power while it is on, if those are far apart."""
    runs = [run for run in runs if run.duration_s >= _LONG_S]
    points_w = np.array([it for run in runs for it in run.curve_w[1:-1]])
    weights = np.array(
        [run.duration_s / len(run.curve_w) for run in runs for _ in run.curve_w[1:-1]]
    )
    if not points_w.any():
        return None
    weights *= points_w > points_w.max() / 20
    low_w, high_w = np.quantile(points_w, (0.15, 0.85), weights=weights, method="inverted_cdf")
    return (float(low_w), float(high_w)) if high_w > _VARIES * low_w else None


def typical_run(runs: Sequence[Run], switched_w: float | None = None) -> Typical | None:
    """Return how long, how hard and how much a load usually runs.

    Where the step that it switches by is not known, the runs' highest power stands in for it.
    """
    if not runs:
        return None
    power_w = median(run.energy_kwh * WS_PER_KWH / max(run.duration_s, 1) for run in runs)
    peaks_w = [max(run.curve_w) for run in runs if run.curve_w]
    return Typical(
        median(run.duration_s for run in runs),
        power_w,
        median(run.energy_kwh for run in runs),
        switched_w or max(float(median(peaks_w or [0])), power_w),
    )
