"""Works out each entity's power from what the mains does across its changes.

Each change gives one equation: the mains' step is the sum of the steps of all the entities that
changed at about that time. They are solved together, which takes scenes apart. Other appliances
switch in the same moments, so the errors are taken to have heavy tails, and a step counts for more
where the mains was calm around it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..units import BIN_S, DAY_S, Floats, Floats32, Ints
from .levels import BLOWING, COOLING, UNDIMMED
from .log import Log
from .together import ranges

TERMS = 6
# The terms that only adjust the slope.
ADJUSTING = [1, 2, 5]
# These bound the work in a home with hundreds of entities.
MOST_CHANGES, MOST_PAIRS = 200, 1_500_000
# No step is measured better than this, and an element varies with the voltage by this share.
LEAST_NOISE_W, NOISE_SHARE = 1.5, 0.02
# Until its changes say otherwise, a dimmed load is within this share of a straight line.
BEND = 0.3
# One step that agrees may be chance, so it counts for no more than these log-odds.
MOST_ODDS = 4.0
# A step's noise is this quantile of the mains' moves in so many bins on either side.
CALM, BESIDE_BINS = 0.4, 5
ROUNDS = 10
# What is not known at all is within this.
VAGUE_W = 1e4


def terms(levels: Floats) -> Floats:
    """Return what a power is made of: a slope, an offset and a bend, and each other mode."""
    dimmed = np.where(levels <= 1, levels, levels == UNDIMMED)
    rest = (1 - dimmed) * (dimmed > 0)
    modes = (levels == it for it in (COOLING, BLOWING, UNDIMMED))
    return np.column_stack([dimmed, rest, 2 * dimmed * rest, *modes])


@dataclass(frozen=True, slots=True)
class Window:
    """How long before a change the mains is still as it was, and how long after it has settled."""

    lead_s: float
    lag_s: float


@dataclass(frozen=True, slots=True)
class Effect:
    """What the mains says of one entity."""

    weights_w: Floats
    # Its mean power while it is on, and the standard error of that.
    usual_w: float = 0.0
    error_w: float = np.inf
    # The log-odds that it has this effect and not none, from its rises and from its falls.
    odds: tuple[float, float] = (0.0, 0.0)
    days: int = 0


def effects(logs: Sequence[Log], mains_w: Floats32, start: float, window: Window) -> list[Effect]:
    """Return each entity's effect on a mains whose bins begin at `start`."""
    steps = _Steps.of(logs, mains_w, start, window)
    end = start + BIN_S * len(mains_w)
    usual = np.array([_usual_terms(log, start, end) for log in logs])
    left_out = np.zeros(len(logs), np.bool_)
    for _ in range(2):
        weights_w, covariances, noise_w = steps.solve(left_out)
        errors_w = np.sqrt(np.einsum("ei,eij,ej->e", usual, covariances, usual))
        # What seems to give power back is the opposite of something else, and would hide it.
        left_out = steps.mostly_against() & ((usual * weights_w).sum(1) < 3 * errors_w)
        if not left_out.any():
            break
    odds, days = steps.odds(weights_w, noise_w)
    return [
        Effect(own_w, float(own @ own_w), float(error_w), (up, down), count)
        for own, own_w, error_w, (up, down), count in zip(
            usual, weights_w, errors_w, odds.tolist(), days.tolist(), strict=True
        )
    ]


def _usual_terms(log: Log, start: float, end: float) -> Floats:
    times, levels = log.between(start, end)
    on_s = np.diff(times, append=end) * (levels > 0)
    usual: Floats = on_s @ terms(levels) / max(on_s.sum(), 1)
    return usual


@dataclass(frozen=True, slots=True)
class _Steps:
    """The equations. Their matrix is sparse, and is listed in order of row."""

    count: int
    times: Floats
    steps_w: Floats
    # How far the mains moves just before and after each step, and the calmer part of that.
    moves_w: Floats
    noise_w: Floats
    # Each row and an entity for whose change it was made, as one number.
    own: Ints
    rows: Ints
    columns: Ints
    values: Floats

    @classmethod
    def of(cls, logs: Sequence[Log], mains_w: Floats32, start: float, window: Window) -> _Steps:
        times, columns, values, latest, owners = _changes(logs, start)
        lead, lag = window.lead_s / BIN_S, window.lag_s / BIN_S
        bins = np.column_stack([np.floor(latest - lead) - 1, np.ceil(latest + lag)]).astype(np.intp)
        inside = (bins[:, 0] >= 0) & (bins[:, 1] < len(mains_w))
        bins, own_rows = np.unique(bins[inside], axis=0, return_inverse=True)
        steps_w = np.diff(mains_w[bins])[:, 0].astype(np.float64)
        first = np.searchsorted(times, bins[:, 0])
        lengths = np.searchsorted(times, bins[:, 1] + 1) - first
        # The least crowded say the most.
        order = np.argsort(lengths, kind="stable")
        order = order[np.isfinite(steps_w[order])]
        order = order[np.cumsum(lengths[order] ** 2) <= MOST_PAIRS]
        moved = np.full(len(bins), -1)
        moved[order] = np.arange(len(order))
        own = moved[own_rows] * len(logs) + owners[inside]
        bins, steps_w = bins[order], steps_w[order]
        rows, places = ranges(first[order], lengths[order])
        shown = np.diff((bins[rows] + 1 - times[places, None]).clip(0, 1))[:, 0]
        width = len(logs) * TERMS
        cells, at = np.unique(rows * width + columns[places], return_inverse=True)
        sums = _sums(at, values[places] * shown, len(cells))
        cells, sums = cells[np.abs(sums) > 1e-9], sums[np.abs(sums) > 1e-9]
        moves_w = _moves_w(mains_w, bins)
        noise_w = np.hypot(np.quantile(moves_w, CALM, axis=1), LEAST_NOISE_W)
        moments = start + BIN_S * bins[:, 1].astype(np.float64)
        return cls(
            len(logs), moments, steps_w, moves_w, noise_w, own, *np.divmod(cells, width), sums
        )

    def mostly_against(self) -> NDArray[np.bool_]:
        """Return the entities with which the mains moves the wrong way more often than not."""
        moves = self.steps_w / (self.noise_w**2 + self.steps_w**2)
        slopes = self.values * ~np.isin(self.columns % TERMS, ADJUSTING)
        entities = self.columns // TERMS
        return np.bincount(entities, slopes * moves[self.rows], self.count) < 0

    def solve(self, left_out: NDArray[np.bool_]) -> tuple[Floats, Floats, Floats]:
        """Return each entity's weights and their covariance, and each step's noise."""
        kept = ~left_out[self.columns // TERMS]
        rows, values = self.rows[kept], self.values[kept]
        used, columns = np.unique(self.columns[kept], return_inverse=True)
        size, per_row = len(used), np.bincount(rows, minlength=len(self.steps_w))
        one, other = ranges((np.cumsum(per_row) - per_row)[rows], per_row[rows])
        cells, products = columns[one] * size + columns[other], values[one] * values[other]
        pair_rows, weights_w = rows[one], np.zeros((self.count, TERMS))
        made_w, spread_w = np.zeros(len(per_row)), np.full((self.count, TERMS), VAGUE_W)
        # Least absolute errors has one optimum, from which Student's t finds the nearest.
        for round_ in range(2 * ROUNDS):
            noise_w, miss_w = np.hypot(self.noise_w, NOISE_SHARE * made_w), self.steps_w - made_w
            if round_ < ROUNDS:
                trust = 1 / (noise_w * np.hypot(noise_w, miss_w))
            else:
                trust = 2 / (2 * noise_w**2 + miss_w**2)
            spread_w[:, ADJUSTING] = BEND * np.abs(weights_w[:, :3]).max(1, keepdims=True) + 1
            normal = np.diag(spread_w.flat[used] ** -2.0)
            normal += _sums(cells, products * trust[pair_rows], size**2).reshape(size, size)
            pull = np.bincount(columns, values * (trust * self.steps_w)[rows], size)
            weights_w.flat[used] = np.linalg.solve(normal, pull)
            made_w = _sums(rows, values * weights_w.flat[used][columns], len(per_row))
        covariances = spread_w[:, :, None] ** 2 * np.eye(TERMS)
        entities, own = np.divmod(used, TERMS)
        one, other = np.nonzero(entities[:, None] == entities)
        covariances[entities[one], own[one], own[other]] = np.linalg.inv(normal)[one, other]
        return weights_w, covariances, noise_w

    def odds(self, weights_w: Floats, noise_w: Floats) -> tuple[Floats, Ints]:
        """Return each entity's log-odds from its rises and falls, and on how many days it won."""
        count, parts_w = self.count, self.values * weights_w.flat[self.columns]
        miss_w = self.steps_w - np.bincount(self.rows, parts_w, len(self.steps_w))
        cells, at = np.unique(self.rows * count + self.columns // TERMS, return_inverse=True)
        # A change also shows in its neighbours' rows, but must count only once.
        own = np.isin(cells, self.own)
        (rows, entities), own_w = np.divmod(cells[own], count), np.bincount(at, parts_w)[own]
        scales_w = np.hypot(self.moves_w, noise_w[:, None])[rows]

        def chance(error_w: Floats) -> Floats:
            density: Floats = ((2 + (error_w[:, None] / scales_w) ** 2) ** -1.5 / scales_w).sum(1)
            return density

        odds = np.log(chance(miss_w[rows]) / chance(miss_w[rows] + own_w))
        odds = odds.clip(-MOST_ODDS, MOST_ODDS)
        sums = _sums(2 * entities + (own_w < 0), odds, 2 * count).reshape(-1, 2)
        days = np.unique(((self.times[rows] // DAY_S).astype(np.intp) * count + entities)[odds > 0])
        return sums, np.bincount(days % count, minlength=count)


def _sums(places: Ints, values: Floats, count: int) -> Floats:
    return np.bincount(places, values, count).astype(np.float64, copy=False)


def _moves_w(mains_w: Floats32, bins: Ints) -> Floats:
    """Return how far the mains moves, just before and after, in as many bins."""
    shifts = np.diff(bins) + np.arange(BESIDE_BINS)
    beside = bins[:, None] + np.hstack([-shifts, shifts])[:, :, None]
    moves_w = np.abs(np.diff(mains_w[beside.clip(0, len(mains_w) - 1)])[:, :, 0])
    return np.array(np.nan_to_num(moves_w, nan=VAGUE_W), np.float64)


def _changes(logs: Sequence[Log], start: float) -> tuple[Floats, Ints, Floats, Floats, Ints]:
    """Return when, in bins, each term changed and by how much, and whose changes to look at."""
    found, latest = [], []
    for entity, log in enumerate(logs):
        times, levels = log.between(start)
        # Nothing is switched when an entity only goes away or comes back.
        changes = np.diff(terms(levels), axis=0) * np.isfinite(np.diff(levels))[:, None]
        times = (times[1:] - start) / BIN_S
        at, term = np.nonzero(changes)
        found.append((times[at], entity * TERMS + term, changes[at, term]))
        latest.append(times[np.abs(changes).sum(1) >= 0.2][-MOST_CHANGES:])
    times, columns, values = map(np.concatenate, zip(*found, strict=True))
    order = np.argsort(times, kind="stable")
    owners = np.repeat(np.arange(len(logs)), [len(it) for it in latest])
    return times[order], columns[order], values[order], np.concatenate(latest), owners
