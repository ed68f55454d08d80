"""Estimates a run's programme and the time that it has left, from the past runs most like it."""

from collections.abc import Sequence

import numpy as np

from ..kinds import RunStyle
from ..reports import Run
from ..units import MINUTE_S, Floats
from .curves import powers_w, used_ws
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
# A dryer's run is tried at this many lengths, up to this many times the longest so far.
_LENGTHS, _LONGEST = 200, 1.5
# How far the logarithms of its lengths spread: at least, and until there are two to go by.
_LEAST_SPREAD, _FIRST_SPREAD = 0.02, 0.1
# Its energy is compared at these moments of the run so far, and this much of it is only noise.
_MOMENTS = np.linspace(0, 1, 25)
_SHARE_NOISE = 0.003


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
    if style is RunStyle.DRYER and not has_cooled(powers_w(current, MINUTE_S)):
        alike = [run for run in past if programme in (None, run.programme)]
        return programme, _drying_left_s(current, alike)
    left_s = np.array(
        [
            run.duration_s * (1 - steps / len(shape))
            for run, shape, steps in zip(past, shapes, reached, strict=True)
        ]
    )
    return programme, _middle(left_s, weights)


def _drying_left_s(current: Run, past: Sequence[Run]) -> float:
    """Return the time that a dryer has left, which goes by its load and not by the clock.

    A wetter load stretches the whole run: the thermostat begins to cycle later, and a heat pump
    warms up more slowly. So each length that the run may have is weighed by how well the past runs,
    stretched to it, match the run so far. Where the power is flat, the usual length wins.
    """
    lengths = np.log([run.duration_s for run in past])
    spread = max(float(lengths.std()), _LEAST_SPREAD) if len(past) > 1 else _FIRST_SPREAD
    so_far_s = max(current.duration_s, 1.0)
    whole_s = np.geomspace(so_far_s, max(so_far_s, np.exp(lengths.max())) * _LONGEST, _LENGTHS)
    own = _energy_shares(current, np.array([1.0]))
    misfits = [np.abs(_energy_shares(run, so_far_s / whole_s) - own).mean(axis=1) for run in past]
    log_weights = -_SHARPNESS * np.log(np.median(misfits, axis=0) + _SHARE_NOISE)
    log_weights -= ((np.log(whole_s) - np.median(lengths)) / spread) ** 2 / 2
    return _middle(whole_s, np.exp(log_weights - log_weights.max())) - so_far_s


def _energy_shares(run: Run, parts: Floats) -> Floats:
    """Return how a run's energy built up within each of these first parts of it, from 0 to 1."""
    built_ws = used_ws(run, run.start + run.duration_s * np.outer(parts, _MOMENTS))
    shares: Floats = built_ws / np.maximum(built_ws[:, -1:], 1)
    return shares


def _middle(values: Floats, weights: Floats) -> float:
    """Return the weighted median."""
    order = np.argsort(values, kind="stable")
    weights = weights[order]
    return float(np.interp(weights.sum() / 2, weights.cumsum() - weights / 2, values[order]))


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
