"""Finds which plugs are used with each other, or one after another."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

from ..units import HOUR_S
from .signal import Spans

# Two plugs are a pair if most uses go together, and far fewer would at other times of day.
PAIRED_USES = 3
PAIRED_SHARE = 0.6
CHANCE_SHIFT_S = 9 * HOUR_S

# Says of each use whether it goes with one of another plug's.
type Relation = Callable[[Spans, Spans], NDArray[np.bool_]]


def partners(uses: Mapping[str, Spans], related: Relation) -> dict[str, tuple[str, ...]]:
    """Return for each plug the others to which most of its uses are related, beyond chance."""
    plugs, everyones = list(uses), Spans.end_to_end(list(uses.values()))
    counts = np.array([len(spans) for spans in uses.values()], np.intp)
    owners = np.repeat(np.arange(len(plugs)), counts)
    least = np.maximum(PAIRED_USES, PAIRED_SHARE * counts)
    found: dict[str, list[str]] = {plug: [] for plug in plugs}
    for other, spans in uses.items():
        seen, earlier, later = (
            np.bincount(owners, related(everyones, spans.shifted(shift_s)), len(plugs))
            for shift_s in (0, -CHANCE_SHIFT_S, CHANCE_SHIFT_S)
        )
        for index in np.flatnonzero(seen >= np.maximum(least, earlier + later)):
            if plugs[index] != other:
                found[plugs[index]].append(other)
    return {plug: tuple(others) for plug, others in found.items()}
