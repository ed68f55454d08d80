"""Learns a load from the stretches of the mains that the user has marked as its runs."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..facts import Mark
from ..units import Floats32
from .network.inputs import HEADROOM, WINDOW_BINS
from .network.loan import energy_f1
from .network.network import Estimate, Habits, Network
from .signal.series import bin_at, bridged
from .signal.stretch import Signal
from .spans import ANY_SHAPE, EDGE_BINS, WORKING_W, habits_of, level_w
from .track import Share
from .windows import AHEAD_BINS, Tiling

# People miss an edge by a few minutes, and by more in a long run.
SLACK_BINS, SLACK_SHARE = 8, 0.15
# A load has found a mark if it had this share of the mark's energy.
FOUND = 0.4
# One mark may be a slip. It takes this many before another load gives up what looks like them.
MARKS_TO_TAKE = 2
# The follower is fitted to the latest marks.
FITTED_MARKS = 5
# Marks do not say how much of the time a load is on.
DUTY, CYCLING_DUTY = 0.02, 0.35
# The follower is made just bold enough to find this share of what it can of the marks.
BOLDNESS, ENOUGH = (0.0, 1.0, 2.0), 0.85


def snap(signal: Signal, first: int, last: int) -> tuple[int, Floats32] | None:
    """Return the run that a loose stretch means: its first bin, and its power above the rest.

    That is the pair of steps, up and down, that are large, alike, and near the stretch's edges.
    """
    slack = int(SLACK_BINS + SLACK_SHARE * (last - first))
    start = first - slack - 1
    seen_w = signal.mains_w(start, last + slack + 1)
    if np.isnan(seen_w[first - start : last - start]).mean() > 1 / 2:
        return None
    mains_w, offsets = bridged(seen_w), np.arange(-slack, slack + 1)
    known = np.isfinite(seen_w)
    starts, ends = first - start + offsets[:, None], last - 1 - start + offsets
    up_w = (_rises(mains_w) * np.roll(known, 1))[starts]
    down_w = (_rises(mains_w[::-1])[::-1] * np.roll(known, -1))[ends]
    smaller_w, near = np.minimum(up_w, down_w), np.exp(-2 * (offsets / slack) ** 2)
    alike = np.sqrt(smaller_w / (np.maximum(up_w, down_w) + 1))
    scores = smaller_w * alike * near[:, None] * near * (ends >= starts)
    row, column = np.unravel_index(scores.argmax(), scores.shape)
    on, off = int(starts[row, 0]), int(ends[column]) + 1
    rest_w = np.linspace(mains_w[on - 1], mains_w[off], max(off - on, 0), dtype=np.float32)
    power_w = (mains_w[on:off] - rest_w).clip(0).round()
    return (start + on, power_w) if scores.any() and power_w.max() >= WORKING_W else None


def _rises(power_w: Floats32) -> Floats32:
    """Return the step up that begins in each bin, which a slow meter can spread over three."""
    wide_w = np.pad(power_w, 2, "edge")
    before_w, bins_w = wide_w[1:-3], np.array([wide_w[2:-2], wide_w[3:-1], wide_w[4:]])
    rises_w = np.maximum(np.median(bins_w, axis=0), bins_w[:2].mean(0)) - before_w
    return np.where(power_w - before_w > rises_w / 10, rises_w, 0).clip(0)


def curve_w(mark: Mark) -> Floats32:
    """Return a mark's power in each of its bins."""
    return np.array(mark.curve_w, np.float32)


@dataclass(slots=True)
class Marked:
    """A load's marks, and what they teach."""

    marks: list[Mark] = field(default_factory=list)
    # What the follower is told, and what is added to its log odds. None if the load finds its
    # marks without that.
    habits: Habits | None = None
    boldness: float = 0.0

    @property
    def hosts(self) -> set[str]:
        """Return the loads that have been taking this one's runs."""
        found = Counter(load for mark in self.marks for load in mark.found_by)
        least = max(MARKS_TO_TAKE, len(self.marks) / 2)
        return {load for load, count in found.items() if count >= least}

    def learn(self, load: str, follower: Network | None, signal: Signal) -> None:
        """Choose the level and the boldness with which the follower best finds the marks."""
        marks = self.marks[-FITTED_MARKS:]
        self.habits, self.boldness = None, 0.0
        if follower is None or 2 * sum(load in it.found_by for it in marks) > len(marks):
            return
        curves_w, around_w = [curve_w(it) for it in marks], [_around(it, signal) for it in marks]

        def fit(step_w: float) -> tuple[Habits, list[float]]:
            pulses_s = [habits_of(np.minimum(it, 1.1 * step_w), step_w)[1] for it in curves_w]
            habits = step_w, float(np.median(pulses_s)), CYCLING_DUTY if marks[-1].cycles else DUTY
            read = [
                follower.follow(it, _tiling(len(own_w)), habits)
                for it, own_w in zip(around_w, curves_w, strict=True)
            ]
            return habits, [_agreement(read, curves_w, it) for it in BOLDNESS]

        levels_w = sorted({it for own_w in curves_w for it in _levels_w(own_w)})
        if fits := [fit(it) for it in levels_w]:
            self.habits, scores = max(fits, key=lambda it: sum(it[1]))
            self.boldness = BOLDNESS[int(np.argmax(np.array(scores) >= ENOUGH * max(scores)))]

    def claim(
        self,
        load: str,
        shares: Mapping[str, Share],
        first: int,
        mains_w: Floats32,
        follow: Callable[[Floats32], Share],
    ) -> dict[str, Share]:
        """Return the shares, once the load has its marks and whatever is like them.

        It is looked for in what the other loads leave, so a wrong mark takes little from them.
        """
        hosts, nothing = self.hosts - {load}, Share.nothing(len(mains_w))
        own, room_w = shares.get(load, nothing), np.nan_to_num(mains_w)
        # For each other load, the bins in which it gives way.
        gives = {it: np.full(len(room_w), it in hosts) for it in shares if it != load}
        marked_w = np.zeros_like(room_w)
        for mark in self.marks:
            at = bin_at(mark.start) - first
            bins = slice(max(at, 0), max(at + len(mark.curve_w), 0))
            if count := len(marked_w[bins]):
                marked_w[bins] = np.maximum(curve_w(mark)[max(-at, 0) :][:count], 1)
                for host in gives.keys() & mark.found_by:
                    gives[host][bins] = True
        kept_w = sum((shares[it].power_w * ~bins for it, bins in gives.items()), nothing.power_w)
        found = own.joined(follow(kept_w)) if self.habits else own
        # Where it had not found a mark, what else ran meanwhile is cut off as well as it can be.
        if self.habits:
            marked_w = np.minimum(marked_w, np.maximum(HEADROOM * self.habits[0], found.power_w))
        is_missed = (marked_w > 0) & (found.running == 0)
        power_w = np.where(is_missed, marked_w, found.power_w)
        power_w = np.minimum(power_w, (room_w - kept_w).clip(0))
        claimed = {load: Share(power_w, np.where(is_missed, np.isfinite(mains_w), found.running))}
        taken_w = np.where(marked_w > 0, power_w, (power_w - own.power_w).clip(0))
        for host, given in gives.items():
            share = shares[host]
            claimed[host] = share.lowered((share.power_w - taken_w * given).clip(0))
        return claimed


def _levels_w(power_w: Floats32) -> set[float]:
    """Return the steps that a run may be known by: its last, and its largest."""
    wide_w = np.pad(power_w, EDGE_BINS)
    last_w = float(_rises(wide_w[::-1])[EDGE_BINS])
    return {float(round(it)) for it in (last_w, level_w(wide_w, wide_w)) if it >= WORKING_W}


def _around(mark: Mark, signal: Signal) -> Floats32:
    """Return the mains around a mark, or the mark alone once that evidence has gone."""
    first, count = bin_at(mark.start), len(mark.curve_w)
    mains_w = signal.mains_w(first - WINDOW_BINS, first + count + AHEAD_BINS)
    is_gone = np.isnan(mains_w[WINDOW_BINS:-AHEAD_BINS]).all()
    return np.pad(curve_w(mark), (WINDOW_BINS, AHEAD_BINS)) if is_gone else mains_w


def _tiling(count: int) -> Tiling:
    last = WINDOW_BINS + count
    return Tiling.of(WINDOW_BINS, last, last + AHEAD_BINS, WINDOW_BINS)


def _agreement(read: Sequence[Estimate], curves_w: Sequence[Floats32], boldness: float) -> float:
    return sum(
        energy_f1(it.share(0, boldness).within_runs(ANY_SHAPE, 0, own_w, (), 0.0).power_w, own_w)
        for it, own_w in zip(read, curves_w, strict=True)
    )
