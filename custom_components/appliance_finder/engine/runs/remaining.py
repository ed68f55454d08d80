"""Estimates a run's programme and the time that it has left, from the past runs most like it."""

from collections.abc import Sequence
from statistics import median

import numpy as np

from ..kinds import RunStyle
from ..reports import Run
from ..units import MINUTE_S, Floats
from .curves import powers_w
from .endings import has_cooled
from .rules import LAUNDRY

# Runs are compared minute by minute, or in this many steps if they are longer.
_MAX_STEPS = 200
# Powers are compared by their roots, so that a heater does not drown out a motor. These are in
# that unit: what it costs to hold or skip a step, and how unlike two runs of one programme are.
_WARP_COST = 5.0
_NOISE = 0.4
# What it may cost in all that a kept curve blurs its edges. That matters most early in a run.
_BLUR = 80.0
# How sharply the weight of a past run falls with its unlikeness.
_SHARPNESS = 6
# A programme is named once one of its runs is this alike, and has this share of the weight.
_ALIKE = 3.0
_CLEAR_SHARE = 0.75
# A run that has outlasted every past one by this much is something new.
_OUTLASTED = 1.25


def is_regular(style: RunStyle) -> bool:
    """Return whether the style's runs end by themselves, at a time worth knowing."""
    return style in LAUNDRY


def look_ahead(
    style: RunStyle, current: Run, past: Sequence[Run]
) -> tuple[str | None, float | None]:
    """Return the programme and the time left. Either is None while it cannot be told."""
    longest_s = max((run.duration_s for run in past), default=0)
    if current.duration_s >= _OUTLASTED * longest_s:
        return None, None
    step_s = max(MINUTE_S, longest_s / _MAX_STEPS)
    shapes = [np.sqrt(powers_w(run, step_s)) for run in past]
    so_far = np.sqrt(powers_w(current, step_s))
    reached, unlikeness = _align(so_far, shapes)
    weights = (unlikeness + _NOISE + _BLUR / len(so_far)) ** -_SHARPNESS
    programme = _programme(past, weights) if unlikeness.min() < _ALIKE else None
    # A dryer heats until its load is dry, and until then its power says little of when that is.
    if style is RunStyle.DRYER and not has_cooled(powers_w(current, MINUTE_S)):
        alike = [run for run in past if programme in (None, run.programme)]
        longer_s = [run.duration_s for run in alike if run.duration_s > current.duration_s]
        if longer_s:
            return programme, median(longer_s) - current.duration_s
    left_s = np.array(
        [
            run.duration_s * (1 - steps / len(shape))
            for run, shape, steps in zip(past, shapes, reached, strict=True)
        ]
    )
    order = np.argsort(left_s, kind="stable")
    weights = weights[order]
    middle_s = np.interp(weights.sum() / 2, weights.cumsum() - weights / 2, left_s[order])
    return programme, float(middle_s)


def _programme(past: Sequence[Run], weights: Floats) -> str | None:
    """Return the programme whose runs match clearly better than all the others do."""
    best: dict[str | None, float] = {}
    for run, weight in zip(past, weights.tolist(), strict=True):
        best[run.programme] = max(best.get(run.programme, 0), weight)
    leader = max(best, key=best.__getitem__)
    return leader if best[leader] >= _CLEAR_SHARE * sum(best.values()) else None


def _align(so_far: Floats, shapes: list[Floats]) -> tuple[list[int], Floats]:
    """Return how many steps of each shape match the run so far, and the mean cost of the match.

    This is dynamic time warping with an open end, because heating takes longer on some days.
    """
    padded = np.full((len(shapes), max(map(len, shapes)) + 2), np.inf)
    for row, shape in zip(padded, shapes, strict=True):
        row[2 : 2 + len(shape)] = shape
    costs = np.full_like(padded, np.inf)
    costs[:, 1] = 0
    for value in so_far:
        warped = np.minimum(costs[:, 2:], costs[:, :-2]) + _WARP_COST
        costs[:, 2:] = np.minimum(costs[:, 1:-1], warped) + np.abs(padded[:, 2:] - value)
        costs[:, 1] = np.inf
    return (costs.argmin(axis=1) - 1).tolist(), costs.min(axis=1) / len(so_far)
