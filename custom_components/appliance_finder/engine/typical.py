"""What a load's runs are usually like."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from .reports import Run
from .units import WS_PER_KWH


@dataclass(frozen=True, slots=True)
class Typical:
    """The medians of a load's runs."""

    duration_s: float
    power_w: float
    energy_kwh: float
    # What it draws while it is on. For a load that runs in bursts, this is more than its mean.
    switched_w: float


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
