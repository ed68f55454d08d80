"""Learns a load from the stretches of the mains that the user has marked as its runs."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..facts import Mark
from ..units import Floats32
from .examples import EXAMPLES, Background
from .network.inputs import WINDOW_BINS
from .network.network import Estimate, Network
from .network.traits import Source, Traits
from .signal.series import Series, bin_at, bridged
from .signal.stretch import Signal
from .spans import ANY_SHAPE, WORKING_W, energy_f1
from .track import Share
from .windows import AHEAD_BINS, Tiling

# People miss an edge by a few minutes, and by more in a long run.
SLACK_BINS, SLACK_SHARE = 8, 0.15
# A load has found a mark if it rose by this share of the mark's energy.
FOUND = 0.22
# One mark may be a slip. It takes this many before another load gives up what looks like them.
MARKS_TO_TAKE = 2
# Marks do not say how much of the time a load is on, unless it is of a kind that cycles.
CYCLING_DUTY = 0.35
# The follower is made just bold enough to find this share of what it can of the marks.
BOLDNESS, ENOUGH = (0.0, 1.0, 2.0), 0.85


def snap(signal: Signal, first: int, last: int) -> tuple[int, Floats32] | None:
    """Return the run that a loose stretch means: its first bin, and its power above the rest.

    That is the pair of steps, up and down, that are large, alike, and enclose about that stretch.
    """
    slack = int(SLACK_BINS + SLACK_SHARE * (last - first))
    start, length = first - slack - 1, last - first
    seen_w = signal.mains_w(start, last + slack + 1)
    if np.isnan(seen_w[first - start : last - start]).mean() > 1 / 2:
        return None
    mains_w, known = bridged(seen_w), np.isfinite(seen_w)
    up_w = _rises(mains_w) * np.roll(known, 1)
    down_w = _rises(mains_w[::-1])[::-1] * np.roll(known, -1)
    ons, lasts = np.flatnonzero(up_w)[:, None], np.flatnonzero(down_w)
    up_w, down_w = up_w[ons], down_w[lasts]
    smaller_w = np.minimum(up_w, down_w)
    alike = np.sqrt(smaller_w / (np.maximum(up_w, down_w) + 1))
    # People take in too much more often than too little, and by a few minutes however short it is.
    early, late = first - start - ons, lasts + 1 - (last - start)
    inside = (length + early.clip(max=0) + late.clip(max=0)).clip(0)
    near = ((inside + SLACK_BINS) / (length + SLACK_BINS)) ** 2
    near = near * np.exp(-3 * (early.clip(0) ** 2 + late.clip(0) ** 2) / slack**2)
    scores = smaller_w * alike * near * (lasts >= ons)
    if not scores.any():
        return None
    row, column = np.unravel_index(scores.argmax(), scores.shape)
    on, off = int(ons[row, 0]), int(lasts[column]) + 1
    rest_w = np.linspace(mains_w[on - 1], mains_w[off], off - on, dtype=np.float32)
    power_w = (mains_w[on:off] - rest_w).clip(0).round()
    return (start + on, power_w) if power_w.max() >= WORKING_W else None


def _rises(power_w: Floats32) -> Floats32:
    """Return the step up that begins in each bin, which a slow meter can spread over three."""
    wide_w = np.pad(power_w, (3, 2), "edge")
    before_w, bins_w = wide_w[2:-3], np.array([wide_w[3:-2], wide_w[4:-1], wide_w[5:]])
    rises_w = np.maximum(np.median(bins_w, axis=0), bins_w[:2].mean(0)) - before_w
    begins = (power_w - before_w > rises_w / 10) & (before_w - wide_w[:-5] < rises_w / 3)
    return np.where(begins, rises_w, 0).clip(0)


def curve_w(mark: Mark) -> Floats32:
    """Return a mark's power in each of its bins."""
    return np.array(mark.curve_w, np.float32)


@dataclass(slots=True)
class Marked:
    """A load's marks, and what they teach."""

    marks: list[Mark] = field(default_factory=list)
    # What the follower is told, and what is added to its log odds. None if the load finds its
    # marks without that.
    traits: Traits | None = None
    boldness: float = 0.0

    @property
    def hosts(self) -> set[str]:
        """Return the loads that have been taking this one's runs."""
        found = Counter(load for mark in self.marks for load in mark.found_by)
        least = max(MARKS_TO_TAKE, len(self.marks) / 2)
        return {load for load, count in found.items() if count >= least}

    def learn(self, load: str, follower: Network | None, signal: Signal) -> None:
        """Work out what the follower is told, and how bold it must be to find the marks."""
        marks = self.marks[-EXAMPLES:]
        self.traits, self.boldness = None, 0.0
        if follower is None or 2 * sum(load in it.found_by for it in marks) > len(marks):
            return
        runs = [Series(bin_at(it.start), curve_w(it)) for it in marks]
        background = Background.of(signal, signal.end)
        mean_w = CYCLING_DUTY * np.median([np.median(it.power_w) for it in runs]) * marks[-1].cycles
        if traits := background.traits(runs, float(mean_w), Source.MARKS):
            read = [
                follower.follow(_around(it, signal), _tiling(len(it.curve_w)), traits)
                for it in marks
            ]
            scores = np.array(
                [_agreement(read, [it.power_w for it in runs], by) for by in BOLDNESS]
            )
            self.traits, self.boldness = traits, BOLDNESS[np.argmax(scores >= ENOUGH * max(scores))]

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
        found = own.joined(follow(kept_w)) if self.traits else own
        # Where it had not found a mark, what else ran meanwhile is cut off as well as it can be.
        if self.traits:
            marked_w = np.minimum(marked_w, np.maximum(self.traits.most_w, found.power_w))
        is_missed = (marked_w > 0) & (found.running == 0)
        power_w = np.where(is_missed, marked_w, found.power_w)
        power_w = np.minimum(power_w, (room_w - kept_w).clip(0))
        claimed = {load: Share(power_w, np.where(is_missed, np.isfinite(mains_w), found.running))}
        taken_w = np.where(marked_w > 0, power_w, (power_w - own.power_w).clip(0))
        for host, given in gives.items():
            share = shares[host]
            claimed[host] = share.lowered((share.power_w - taken_w * given).clip(0))
        return claimed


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
