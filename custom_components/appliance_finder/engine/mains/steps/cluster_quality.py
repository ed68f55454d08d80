"""How far a group of scaled operations stands out. A row is power, duration and a third feature."""

import math
from collections.abc import Sequence

import numpy as np

from ...units import Floats

# The bands of power on each side of a cluster that show how busy its surroundings are.
FLANKS = 4
NEIGHBOURS = 1
# In radii: the most that such a band spans, and the allowance for rounding at its edge.
WIDEST_FLANK = 2.0
EDGE = 0.005
LEAST_EXPECTED = 0.4
LEAST_CONTRAST = 3.0
# In radii. One appliance's power does not vary by more.
WIDEST_BAND = 6.0


def silhouettes(groups: Sequence[Floats]) -> list[float]:
    """Return each group's mean silhouette, by squared distances as in the paper."""
    if len(groups) < 2:
        return [1.0] * len(groups)
    centres = np.array([group.mean(axis=0) for group in groups])
    variances = np.array([group.var(axis=0).sum() for group in groups])
    scores = []
    for index, group in enumerate(groups):
        mean_squares = ((group[:, None] - centres) ** 2).sum(axis=2) + variances
        within = mean_squares[:, index] * len(group) / max(len(group) - 1, 1)
        between = np.delete(mean_squares, index, axis=1).min(axis=1)
        scores.append(float(np.mean((between - within) / np.maximum(between, within))))
    return scores


def chance(group: Floats, everything: Floats) -> float:
    """Return the chance of so many operations in the group's band of power, by those beside it."""
    ordered = np.sort(group, axis=0)
    trim = len(group) // 10
    low, high = ordered[trim], ordered[-1 - trim]
    if high[0] - low[0] > WIDEST_BAND:
        return 1.0
    middle, width = (low + high) / 2, np.maximum(high - low, 1.0)
    offsets = everything - middle
    powers = offsets[(np.abs(offsets[:, 1:]) <= (width[1:] + 1) / 2).all(axis=1), 0]
    # The bands beside a wide group stay narrow, so that they are still its surroundings.
    band = min(width[0], WIDEST_FLANK)
    beyond = np.ceil((np.abs(powers) - width[0] / 2 - EDGE) / band).astype(int)
    inside = int((beyond <= 0).sum())
    sides = [
        np.sort(np.bincount(beyond[side & (beyond > 0)], minlength=FLANKS + 1)[1 : FLANKS + 1])
        for side in (powers < 0, powers > 0)
    ]
    # The busiest band on a side may be another appliance. The busier side counts, or else the
    # edge of any clutter would stand out.
    usual = max(float(side[: FLANKS - NEIGHBOURS].mean()) for side in sides)
    expected = LEAST_EXPECTED + usual * width[0] / band
    if inside < LEAST_CONTRAST * expected:
        return 1.0
    # The first term of a Poisson tail, which at this contrast is most of it.
    return math.exp(inside * math.log(expected) - expected - math.lgamma(inside + 1))
