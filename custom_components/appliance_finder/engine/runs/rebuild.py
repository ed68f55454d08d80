"""Teaches a new tracker a plug's levels, rhythm and endings, by playing its past to it."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ..evidence import Curve
from ..reports import Report, Run, Settled
from ..units import HOUR_S
from .over import Weights
from .rules import LAUNDRY
from .stops import KEPT_RUNS
from .tracker import RunTracker

# A run that is known only by its own curve is followed by this much silence.
_AFTER_S = 2 * HOUR_S


def play_past(
    tracker: RunTracker, curves: Sequence[Curve], runs: Sequence[Run], model: Weights, now: float
) -> list[Settled]:
    """Play the curves to a new tracker, and return any runs that are newer than those known."""
    out = list[Report]()
    first = min((curve.start for curve in curves), default=now)
    older = [run for run in runs[-KEPT_RUNS:] if run.curve_w and run.end + _AFTER_S < first]
    readings = [it for run in older if tracker.style in LAUNDRY for it in _of_run(run)]
    for curve in curves:
        readings += zip(*(column.tolist() for column in curve.readings()), strict=True)
    play(tracker, readings, model, now, out)
    known_until = runs[-1].end if runs else now
    return [it for it in out if isinstance(it, Settled) and it.run.start > known_until]


def play(
    tracker: RunTracker,
    readings: Sequence[tuple[float, float]],
    model: Weights,
    now: float,
    out: list[Report],
) -> None:
    """Give a tracker times and powers until now, with NaN for unavailable, and wake it between."""
    reached = -math.inf
    for (time, power_w), (until, _) in zip(readings, [*readings[1:], (now, 0.0)], strict=False):
        # What ends one curve is undone by the start of the next.
        if min(until, now) > (time := max(time, reached)):
            tracker.update(time, None if math.isnan(power_w) else power_w, out)
            reached = min(until, now)
            while tracker.deadline < reached:
                tracker.wake(time := max(tracker.deadline, time + 1), model, out)


def _of_run(run: Run) -> Iterator[tuple[float, float]]:
    times = np.linspace(run.start, run.end, len(run.curve_w) + 1).tolist()
    yield from zip(times, (*map(float, run.curve_w), 0.0), strict=True)
