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


def typical_run(runs: Sequence[Run]) -> Typical | None:
    """Return how long, how hard and how much a load usually runs."""
    if not runs:
        return None
    return Typical(
        median(run.duration_s for run in runs),
        median(run.energy_kwh * WS_PER_KWH / max(run.duration_s, 1) for run in runs),
        median(run.energy_kwh for run in runs),
    )
