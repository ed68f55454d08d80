"""Describes each settled run by a row of numbers, which a load is judged on."""

from enum import IntEnum

import numpy as np

from ..units import BIN_S, BINS_PER_HOUR, WS_PER_KWH, Floats, Floats32
from .signal.stretch import Stretch
from .spans import EDGE_BINS, level_w
from .track import Share

# What else goes on is measured for this long on each side of a run.
AROUND_BINS = BINS_PER_HOUR // 2


class Column(IntEnum):
    """What is noted of a run."""

    START = 0
    DURATION_S = 1
    ENERGY_KWH = 2
    # The step by which it switched off, and the most that it drew.
    LEVEL_W = 3
    PEAK_W = 4
    # The mean probability that it was running.
    CONFIDENCE = 5
    # How much its power moved, in peaks: two for one plain block.
    MOVEMENT = 6
    # What other loads drew around it, above the floor.
    CROWD_W = 7
    OUTDOORS_C = 8
    # How far the plugs, and then each phase, moved with each watt of its own steps.
    PLUGS = 9
    PHASE_1 = 10
    PHASE_2 = 11
    PHASE_3 = 12


NO_SIGHTINGS = np.zeros((0, len(Column)))


def sighting(start: int, run: Share, stretch: Stretch) -> Floats:
    """Return the row of a run that begins at a bin."""
    count, row = len(run.power_w), np.full(len(Column), np.nan)
    edges = stretch.bins(start - EDGE_BINS, start + count + EDGE_BINS)
    mains_w = stretch.mains_w[edges]
    own_w = np.zeros(count + 2 * EDGE_BINS, np.float32)
    own_w[EDGE_BINS:-EDGE_BINS] = run.power_w
    own_w = own_w[max(stretch.start + EDGE_BINS - start, 0) :][: len(mains_w)]
    around_w = stretch.mains_w[stretch.bins(start - AROUND_BINS, start + count + AROUND_BINS)]
    around_w, used_w = around_w[np.isfinite(around_w)], float(run.power_w.sum())
    peak_w = float(run.power_w.max())
    row[: Column.PLUGS] = (
        start * BIN_S,
        count * BIN_S,
        used_w * BIN_S / WS_PER_KWH,
        level_w(own_w, mains_w),
        peak_w,
        (run.running @ (run.power_w + 1)) / (used_w + count),
        np.abs(np.diff(own_w)).sum() / peak_w,
        max((around_w.sum() - used_w) / len(around_w) - around_w.min(), 0) if len(around_w) else 0,
        stretch.outdoors_c[edges][-1],
    )
    others_w = np.vstack([stretch.plugs_w[edges], stretch.phases_w[:, edges]])
    row[Column.PLUGS :][: len(others_w)] = _moved_with(others_w, own_w)
    return row


def usual_level_w(sightings: Floats, spread: float) -> tuple[float, float]:
    """Return the level that the most convincing runs share, and what share of conviction it has."""
    if not len(sightings):
        return 0.0, 0.0
    levels_w, weights = sightings[:, Column.LEVEL_W], conviction(sightings) + 1e-3
    alike = np.abs(levels_w - levels_w[:, None]) <= spread * levels_w[:, None]
    group = alike[np.argmax(alike @ weights)]
    return float(np.sort(levels_w[group])[group.sum() // 2]), weights[group].sum() / weights.sum()


def conviction(sightings: Floats) -> Floats:
    """Return each run's weight as evidence: none at even odds, and one if it is certain."""
    return np.asarray((2 * sightings[:, Column.CONFIDENCE] - 1).clip(0) ** 2)


def phase_shares(sightings: Floats) -> Floats | None:
    """Return how a load's steps are shared among the phases, if it has been seen on any."""
    rows = sightings[np.isfinite(sightings[:, Column.PHASE_1]), Column.PHASE_1 :]
    if not len(rows):
        return None
    rows = rows[:, np.isfinite(rows[-1])]
    shares = np.median(np.nan_to_num(rows), axis=0).clip(1e-3)
    return np.asarray(shares / shares.sum())


def _moved_with(rows_w: Floats32, own_w: Floats32) -> Floats32:
    steps_w = own_w[2:] - own_w[:-2]
    moved: Floats32 = (rows_w[:, 2:] - rows_w[:, :-2]) @ steps_w / (steps_w @ steps_w + 1)
    return moved
