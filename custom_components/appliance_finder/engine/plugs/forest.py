"""Runs the shipped forest on numpy, and pools its votes on several days.

The trees' nodes lie end to end. A node's left child is the next node, and `skips` says how far on
its right child is, or 0 for a leaf. For a leaf, `splits` holds its row of `leaves`.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..units import Floats, Floats32

type Arrays = Mapping[str, NDArray[Any]]

# Leaves hold each kind's share as a byte.
WHOLE_VOTE = 255
# A kind that no tree votes for is unlikely, not impossible.
LEAST_VOTE = 0.004


def votes(forest: Arrays, days: Floats32) -> Floats:
    """Return each kind's share of the vote, for each row of features."""
    skips, splits, columns = forest["skips"], forest["splits"], forest["columns"]
    nodes = np.tile(forest["roots"], (len(days), 1))
    rows = np.arange(len(days))[:, None]
    while (skip := skips[nodes]).any():
        left = days[rows, columns[nodes]] <= splits[nodes]
        nodes += np.where(left, skip > 0, skip)
    shares: Floats = forest["leaves"][splits[nodes].astype(np.intp)].mean(axis=1, dtype=np.float64)
    return shares / WHOLE_VOTE


def pool(day_votes: Floats) -> Floats:
    """Return each kind's log score over all the days."""
    scores: Floats = np.log(day_votes + LEAST_VOTE).mean(axis=0)
    return scores


def probabilities(log_odds: Floats) -> Floats:
    """Return probabilities that add up to one."""
    odds = np.exp(log_odds - log_odds.max(axis=-1, keepdims=True))
    shares: Floats = odds / odds.sum(axis=-1, keepdims=True)
    return shares
