"""How a load is used, going by its recent runs."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo

import numpy as np

from ..reports import Run
from ..typical import Typical, typical_run
from ..units import DAY_S, QUARTER_S, Floats, floor_to

_LISTED_RUNS = 10
# Fewer runs than this are not a habit.
_HABIT_RUNS = 5
# A usual hour has this share of the busiest hour's use.
_USUAL = 0.4
# More stretches than this, or more hours, say nothing to the reader.
_MOST_STRETCHES = 3
_ALL_DAY_HOURS = 18


@dataclass(frozen=True, slots=True)
class Usage:
    """A load's runs, summed up."""

    run_count: int
    typical: Typical | None
    # A real run, the most ordinary one: a mean of several would blur their steps.
    example: Run | None
    # The share of its running time that falls in each hour of the local day.
    hours: list[float]
    # From and until which hours it usually runs. (0, 24) is all day.
    usual_hours: list[tuple[int, int]]
    # Newest first, without curves.
    last_runs: list[Run]
    # The starts of those that are estimates from the mains.
    estimated_runs: list[float]


def describe_usage(
    runs: Sequence[Run],
    zone: tzinfo,
    estimated: Collection[Run] = (),
    switched_w: float | None = None,
) -> Usage:
    """Sum up runs that are given oldest first."""
    typical = typical_run(runs, switched_w)
    hours = _hours_of_use(runs, zone)
    return Usage(
        run_count=len(runs),
        typical=typical,
        example=most_ordinary(runs, typical) if typical else None,
        hours=hours.round(4).tolist(),
        usual_hours=_usual_hours(hours) if len(runs) >= _HABIT_RUNS else [],
        last_runs=[replace(run, curve_w=()) for run in listed(runs)],
        estimated_runs=[run.start for run in runs[-_LISTED_RUNS:] if run in estimated],
    )


def listed(runs: Sequence[Run]) -> list[Run]:
    """Return the runs that a list shows, newest first."""
    return list(reversed(runs[-_LISTED_RUNS:]))


def running_share(runs: Sequence[Run], now: float) -> float:
    """Return the share of the time, since the first of the runs, that they take up."""
    if not runs:
        return 0.0
    return min(sum(run.duration_s for run in runs) / max(now - runs[0].start, DAY_S), 1.0)


def most_ordinary(runs: Sequence[Run], typical: Typical) -> Run | None:
    """Return the run with a curve that is closest to the typical length and energy."""

    def oddness(run: Run) -> float:
        by_time = abs(run.duration_s - typical.duration_s) / max(typical.duration_s, 1)
        return by_time + abs(run.energy_kwh - typical.energy_kwh) / max(typical.energy_kwh, 1e-6)

    return min((run for run in runs if run.curve_w), key=oddness, default=None)


def _hours_of_use(runs: Sequence[Run], zone: tzinfo) -> Floats:
    seconds = np.zeros(24)
    for run in runs:
        # A longer run covers every hour alike.
        start = max(run.start, run.end - 7 * DAY_S)
        for quarter in np.arange(floor_to(start, QUARTER_S), run.end, QUARTER_S).tolist():
            inside_s = min(quarter + QUARTER_S, run.end) - max(quarter, start)
            seconds[datetime.fromtimestamp(quarter, zone).hour] += inside_s
    return seconds / max(seconds.sum(), 1)


def _usual_hours(hours: Floats) -> list[tuple[int, int]]:
    usual = (hours >= _USUAL * hours.max()) & (hours > 0)
    # One quiet hour does not split a stretch.
    usual |= np.roll(usual, 1) & np.roll(usual, -1)
    if usual.sum() >= _ALL_DAY_HOURS:
        return [(0, 24)]
    stretches = []
    for first in np.flatnonzero(usual & ~np.roll(usual, 1)).tolist():
        length = int(np.argmin(np.roll(usual, -first)))
        stretches.append((first, (first + length) % 24))
    return stretches if len(stretches) <= _MOST_STRETCHES else []
