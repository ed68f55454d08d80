"""Estimates the time that a run has left, from the past runs that are most like it so far."""

from collections.abc import Sequence
from statistics import median

import numpy as np

from ..kinds import RunStyle
from ..reports import Run
from ..units import MINUTE_S, Floats
from .curves import powers_w
from .endings import Stage, stage
from .rules import PROGRAMMES

# Runs are compared minute by minute, or in this many steps if they are longer.
_MAX_STEPS = 200
# Powers are compared by their roots, so that a heater does not drown out a motor. These are in
# that unit: what it costs to hold or skip a step, and how unlike two runs of one programme are.
_WARP_COST = 2.0
_NOISE = 0.4
# How sharply the weight of a past run falls with its unlikeness.
_SHARPNESS = 5
# A run that has outlasted every past one by this much is something new.
_OUTLASTED = 1.25


def is_regular(style: RunStyle) -> bool:
    """Return whether the style's runs end by themselves, at a time worth knowing."""
    return style in PROGRAMMES


def remaining_s(style: RunStyle, current: Run, past: Sequence[Run]) -> float | None:
    """Return the time left, or None while there is nothing to go on."""
    past = [run for run in past if run.curve_w]
    longest_s = max((run.duration_s for run in past), default=0)
    if current.duration_s >= _OUTLASTED * longest_s:
        return None
    # A dryer heats until its load is dry, and until then its power says little of when that is.
    if style is RunStyle.DRYER and stage(style, powers_w(current, MINUTE_S)) is not Stage.ENDING:
        longer_s = [run.duration_s for run in past if run.duration_s > current.duration_s]
        if longer_s:
            return median(longer_s) - current.duration_s
    return _left_by_likeness_s(current, past, longest_s)


def _left_by_likeness_s(current: Run, past: Sequence[Run], longest_s: float) -> float:
    """Return the median of what the past runs had left at this point, weighted by their match."""
    step_s = max(MINUTE_S, longest_s / _MAX_STEPS)
    shapes = [np.sqrt(powers_w(run, step_s)) for run in past]
    reached, unlikeness = _align(np.sqrt(powers_w(current, step_s)), shapes)
    left_s = np.array(
        [
            run.duration_s * (1 - steps / len(shape))
            for run, shape, steps in zip(past, shapes, reached, strict=True)
        ]
    )
    order = np.argsort(left_s, kind="stable")
    weights = (unlikeness[order] + _NOISE) ** -_SHARPNESS
    return float(np.interp(weights.sum() / 2, weights.cumsum() - weights / 2, left_s[order]))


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
