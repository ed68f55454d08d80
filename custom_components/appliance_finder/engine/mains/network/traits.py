"""What the follower is told of a load. Training shares this file, so it keeps to Python 3.11."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import numpy as np
from numpy.typing import NDArray

from .inputs import PULSE_BINS, Array, match, pulses, steps

# Powers are tallied in cells, each 2% wider than the last. The falls come after the rises.
CELLS, CELL_WIDTH = 320, 0.02
# An example has this many bins of the mains before and after it.
MARGIN_BINS = 3
CHANNELS = 32 + 3 * len(PULSE_BINS)


class Source(IntEnum):
    """Where a load's examples came from, which says how far they can be trusted."""

    PLUG = 0
    MARKS = 1
    FOUND = 2


@dataclass(frozen=True)
class Traits:
    """How a load shows in the mains, summed up from examples of its runs."""

    # The step by which it mostly switches, and the most that it is given.
    level_w: float
    most_w: float
    # It cannot be at work while the mains is less than this above its floor.
    least_w: float
    # As (cell, table): its steps, finely and coarsely; their share of the home's; the home's; and
    # the powers that it dwells at.
    tables: Array
    constants: Array

    @classmethod
    def of(
        cls, examples: Sequence[tuple[Array, Array]], home: Array, mean_w: float, source: Source
    ) -> Self:
        """Learn from some runs, each with the mains around it, which is NaN where unknown.

        `home` is from `usual_steps`. `mean_w` is the load's mean power over all time, or zero.
        """
        found = [_switchings(*it) for it in examples]
        sizes_w, ratios, _ = np.hstack(found)
        # An unsure estimate is too low, and a clamp that reads apparent power misjudges a motor.
        gain = _quantile(ratios, np.abs(sizes_w), 0.5) if len(ratios) else 1.0
        work_w = gain * np.concatenate([it for it, _ in examples])
        used, count = float(work_w.sum()) + 1, len(examples)
        # What only one example shows was probably something else.
        agreed = np.sqrt([_smooth(_tally(it[0], it[2]), 4) for it in found]).sum(0) ** 2
        moved = _tally(sizes_w, np.abs(sizes_w) ** 0.5 * agreed[_cells(sizes_w)])
        top_w = _quantile(work_w, work_w, 0.97)
        main_w = gain * float(np.median([_quantile(it, it, 0.5) for it, _ in examples]))
        level_w = max(_usual_step_w(sizes_w, moved, main_w) or main_w, 10)
        rates = _smooth(_tally(sizes_w), 2) * (mean_w or level_w / 50) / used
        tables = (
            _peaked(_smooth(moved, 1.3)),
            _peaked(_smooth(moved, 6)),
            np.log1p(20 * rates / (home + 2e-6)).clip(max=4) / 2,
            np.log(home / 1e-4 + 0.05) / 4,
            _peaked(_smooth(_tally(work_w, np.sqrt(work_w)), 3)),
        )
        full_bins = used / level_w
        constants = (
            np.log(level_w / 400) / 2,
            np.log(full_bins / (np.abs(sizes_w).sum() / level_w / 2 + 0.5) / 20 + 0.01) / 3,
            np.log(full_bins / count / 20 + 0.01) / 3,
            np.log(len(work_w) / count / 40) / 3,
            np.log(mean_w / level_w + 0.002) / 3 + 1 if mean_w else 0,
            np.log(top_w / level_w + 0.01),
            *(0.5 * (source == it) for it in Source),
        )
        return cls(
            float(level_w),
            float(max(1.4 * level_w, 1.15 * top_w)),
            min(float(level_w), _quantile(work_w, work_w, 0.1)) / 2,
            np.array(tables, np.float32).T.copy(),
            np.array(constants, np.float32),
        )


def usual_steps(mains_w: Array) -> Array:
    """Return how often in a bin a home steps by each size."""
    sizes_w, edges = _edges(mains_w)
    rates: Array = _smooth(_tally(sizes_w[edges]), 2) / (np.isfinite(mains_w).sum() + 1)
    return rates.astype(np.float32)


def channels(excess_w: Array, told: Sequence[Traits]) -> Array:
    """Return the follower's input, given the traits of the load to look for in each window."""
    level_w, most_w = np.array([(it.level_w, it.most_w) for it in told], np.float32).T[..., None]
    tables = np.concatenate([it.tables for it in told])
    offsets = 2 * CELLS * np.arange(len(told))[:, None]
    into_w, out_of_w, wide_w = steps(excess_w)
    pulses_w, excess = pulses(excess_w), excess_w / level_w
    share = (level_w / np.minimum(excess_w + 1, most_w)).clip(max=0.97)
    found = [np.log1p(2 * excess), np.tanh(3 * (excess - 1)), np.log(share / (1 - share)) / 2]
    found += [np.arcsinh(3 * it / level_w) for it in (into_w, out_of_w, into_w + out_of_w, wide_w)]
    found.append(np.log1p(30 * np.minimum(np.abs(into_w), np.abs(out_of_w)) / level_w))
    for pulse_w in pulses_w:
        found += [np.tanh(4 * (pulse_w / level_w - 1)), np.log1p(2 * pulse_w / level_w)]
    found += [tables[offsets + _cells(it), -1] for it in (excess_w, *pulses_w)]
    found += [tables[offsets + _cells(it), 0] * np.sign(it) for it in (into_w, out_of_w)]
    found += [match(it / level_w, by) for it in (into_w + out_of_w, wide_w) for by in (0.04, 0.15)]
    looked_up = [
        tables[offsets + _cells(it), :-1] * np.tanh(it / 15)[..., None]
        for it in (into_w + out_of_w, wide_w)
    ]
    constants = np.array([it.constants for it in told])[:, None].repeat(excess_w.shape[1], 1)
    return np.concatenate([np.stack(found, -1), *looked_up, constants], axis=-1)


def _switchings(own_w: Array, seen_w: Array) -> Array:
    """Return an example's steps as the mains shows them, that over its own, and their weights."""
    own_sizes_w, edges = _edges(np.pad(own_w, MARGIN_BINS))
    ratios = np.nan_to_num(_edges(seen_w)[0] / np.where(edges, own_sizes_w, 1), nan=1)
    (at,) = (edges & (ratios > 0.55) & (ratios < 2.5)).nonzero()
    sizes_w = own_sizes_w[at] * ratios[at]
    # Its first step and its last are the least likely to be another load's.
    is_outer = np.minimum(at, len(edges) - 1 - at) <= MARGIN_BINS + 1
    weights = np.abs(sizes_w) ** 0.7 * (1 + 3 * is_outer)
    return np.array([sizes_w, ratios[at], weights / (weights.sum() + 1)], np.float32)


def _usual_step_w(sizes_w: Array, tally: Array, main_w: float) -> float:
    """Return the size of the steps that lead a tally, among those that suit a main power."""
    cells_w = 40 * np.expm1(np.arange(CELLS) * CELL_WIDTH)
    suits = (cells_w > main_w / 2) & (cells_w < 12 * main_w)
    sized = (tally[:CELLS] + tally[CELLS:]) * cells_w**0.5 * suits
    near = np.abs(_cells(np.abs(sizes_w)) - _smooth(sized, 3).argmax()) <= 5
    return float(np.median(np.abs(sizes_w[near]))) if near.any() and sized.any() else 0.0


def _edges(power_w: Array) -> tuple[Array, NDArray[np.bool_]]:
    """Return the size of the step at each bin, and which bins are the middle of a step."""
    into_w, out_of_w, wide_w = (it[0] for it in steps(power_w[None]))
    near_w = into_w + out_of_w
    strength = np.concatenate([[0], np.abs(2 * near_w + wide_w), [0]])
    is_middle = (strength[1:-1] > strength[:-2]) & (strength[1:-1] >= strength[2:])
    sizes_w = np.where(wide_w * near_w > 1.1 * near_w**2, wide_w, near_w)
    return sizes_w + 0 * wide_w, is_middle & (np.abs(sizes_w) > 12)


def _cells(power_w: Array) -> NDArray[np.intp]:
    cells = (np.log1p(np.abs(power_w) / 40) / CELL_WIDTH).astype(np.intp)
    return np.asarray(np.minimum(cells, CELLS - 1) + CELLS * (power_w < 0))


def _tally(power_w: Array, weights: Array | None = None) -> Array:
    return np.bincount(_cells(power_w), weights, 2 * CELLS).astype(np.float32)


def _smooth(tally: Array, cells: float) -> Array:
    bell = np.exp(-0.5 * (np.arange(-int(3 * cells), int(3 * cells) + 1) / cells) ** 2)
    return np.convolve(tally, bell / bell.sum(), "same")


def _peaked(tally: Array) -> Array:
    peaked: Array = 3 * (tally / (tally.max() + 1e-6)) ** 0.7
    return peaked


def _quantile(values: Array, weights: Array, share: float) -> float:
    order = np.argsort(values)
    sums = np.cumsum(weights[order], dtype=np.float64)
    return float(values[order[np.searchsorted(sums, share * sums[-1])]])
