"""Learns an appliance while it is on a plug, so that it can be followed in the mains afterwards."""

from dataclasses import dataclass, field

import numpy as np

from ...units import BINS_PER_HOUR, Floats, Floats32
from ..signal.series import BINS_PER_DAY
from ..spans import WORKING_W, RunShape, habits_of, run_mask, usual_level_w
from ..track import Share
from ..windows import Tiling
from .head import Head, Lesson, head_inputs
from .inputs import HEADROOM, KINDS, WINDOW_BINS
from .network import Estimate, Habits, Network

# It is learnt from this much of its latest time on the plug.
LEARNT_BINS = 14 * BINS_PER_DAY
# Fitting is the heaviest thing that the mains does. It is repeated when the plug has been seen for
# twice as long, and in the end once a month.
FIRST_FIT_BINS, RAREST_FIT_BINS = 2 * BINS_PER_DAY, 28 * BINS_PER_DAY
# A personal head must beat the shipped one by this much energy F1 over two sets of days, each
# scored by the head of the other, and be little worse on either.
MARGIN = 0.01
# The plug's runs are also laid over other hours of the mains, until there are this many bins.
LESSON_BINS, MOST_COPIES = 36 * BINS_PER_DAY, 10
STANDBY_MOST_W = 15.0
# A clamp reads apparent power, so a motor can look larger or smaller in the mains than on its plug.
# Beyond this factor, the two are out of step and it is not believed.
MOST_GAIN = 1.8
# It is measured on falls within this spread of the usual level, across enough bins to outlast the
# plug's lag. One switching gives several.
USUAL_SPREAD, GAIN_BINS, LEAST_FALLS = 0.25, 7, 12


def energy_f1(estimate_w: Floats | Floats32, truth_w: Floats | Floats32) -> float:
    """Return twice the energy that the two agree on, over the energy of both."""
    total = float(estimate_w.sum() + truth_w.sum())
    return 2 * float(np.minimum(estimate_w, truth_w).sum()) / total if total else 0.0


@dataclass(slots=True)
class Loan:
    """A load that has been lent a plug."""

    # Its place among the network's kinds. A load of any other kind is left to the follower.
    slot: int | None = None
    # The bins from which its plug has been reporting, and from which it has been gone.
    lent_at: int = 0
    since: int = 0
    # Whether the mains held another appliance of its kind while it was on the plug.
    has_twin: bool = False
    # What a network is told when it looks for this load: its habits, or the home's levels.
    habits: Habits = (0.0, 0.0, 0.0)
    levels_w: Floats32 = field(default_factory=lambda: np.zeros(len(KINDS), np.float32))
    standby_w: float = 0.0
    # What the mains shows for each watt that the plug measured. Its level is in the mains' terms.
    gain: float = 1.0
    head: Head | None = None
    quality: float | None = None
    # How many bins the plug has given, how many it had at the last fit, and where they ended.
    seen_bins: int = 0
    fitted_bins: int = 0
    fitted_until: int = 0

    @property
    def fit_is_due(self) -> bool:
        """Return whether enough is new to fit again while it is on the plug."""
        wait_bins = min(max(self.fitted_bins, FIRST_FIT_BINS), RAREST_FIT_BINS)
        return self.seen_bins >= self.fitted_bins + wait_bins

    @property
    def is_fitted(self) -> bool:
        """Return whether it has learnt nearly all that the plug saw, and nothing after it went."""
        new_bins = self.seen_bins - self.fitted_bins
        is_current = new_bins <= min(self.fitted_bins, LEARNT_BINS) / 10
        return is_current and self.quality is not None and 0 < self.fitted_until <= self.since

    def tell(self, habits: Habits, home_levels_w: Floats32) -> None:
        """Set what the network is told."""
        self.habits, self.levels_w = habits, home_levels_w.copy()
        if self.slot is not None:
            self.levels_w[self.slot] = habits[0]

    def read(self, network: Network, mains_w: Floats32, tiling: Tiling) -> Estimate:
        """Look for it in some mains."""
        if self.slot is None:
            return network.follow(mains_w, tiling, self.habits)
        return network.name(mains_w, tiling, self.levels_w)

    def share(self, estimate: Estimate, head: Head | None) -> Share:
        """Return its part of the mains, as a head corrects it."""
        correction = head.correction(head_inputs(estimate)) if head else 0.0
        return estimate.share(self.slot or 0, correction)

    def as_on_plug(self, first: int, seen_w: Floats32) -> Floats32:
        """Return what its plug would have measured, given its part of the mains from a bin on."""
        gone = np.arange(first, first + len(seen_w)) >= self.since
        return (seen_w / self.gain + self.standby_w) * gone

    def fit(
        self,
        network: Network,
        shape: RunShape,
        plug_w: Floats32,
        rest_w: Floats32,
        home_levels_w: Floats32,
    ) -> None:
        """Learn its habits, and a personal head if that does better on days it is not fitted on."""
        self.fitted_bins = self.seen_bins
        if np.isnan(plug_w).all():
            return
        idle_w = plug_w[plug_w <= STANDBY_MOST_W]
        standby_w = float(np.median(idle_w)) if len(idle_w) else 0.0
        work_w = np.maximum(plug_w - standby_w, 0)
        usual_w = usual_level_w(np.nan_to_num(work_w), shape)
        gain = _gain(work_w, work_w + rest_w, usual_w)
        folds = _folds(gain * work_w, rest_w + (1 - gain) * work_w)
        if not usual_w or (self.quality is not None and not folds):
            return
        self.standby_w, self.gain, self.head = standby_w, gain, None
        if self.slot is None:
            # A load with several settings may draw far more than its usual step.
            usual_w = max(usual_w, float(np.quantile(work_w[work_w > WORKING_W], 0.9)) / HEADROOM)
        self.tell(habits_of(gain * work_w[np.isfinite(work_w)], gain * usual_w), home_levels_w)
        if folds:
            self._choose_head(network, shape, folds)

    def _choose_head(
        self, network: Network, shape: RunShape, folds: list[tuple[Floats32, Floats32]]
    ) -> None:
        seen = [self._sweep(network, work_w + rest_w) for work_w, rest_w in folds]
        heads = [
            Head.fit(self._lesson(network, shape, *fold, first))
            for fold, first in zip(folds, seen, strict=True)
        ]
        truths_w = [self.as_on_plug(self.since, work_w) for work_w, _ in folds]

        def scores(*by_fold: Head | None) -> Floats:
            """Return the energy F1 of each fold, and then of both."""
            shares = (
                self.share(estimate, head).within_runs(shape, 0, work_w + rest_w, (), 0.0)
                for estimate, (work_w, rest_w), head in zip(seen, folds, by_fold, strict=True)
            )
            found_w = [self.as_on_plug(self.since, it.power_w) for it in shares]
            both = energy_f1(np.concatenate(found_w), np.concatenate(truths_w))
            return np.array([*map(energy_f1, found_w, truths_w, strict=True), both])

        shipped, personal = scores(None, None), scores(*reversed(heads))
        self.quality = float(shipped[-1])
        if personal[-1] > shipped[-1] + MARGIN and (personal > shipped - 2 * MARGIN).all():
            self.head, self.quality = heads[0].averaged(heads[1]), float(personal[-1])

    def _lesson(
        self, network: Network, shape: RunShape, work_w: Floats32, rest_w: Floats32, seen: Estimate
    ) -> Lesson:
        copies = min(max(LESSON_BINS // 2 // len(work_w), 1), MOST_COPIES)
        # An odd number of bins, so that the runs also meet the network's slow levels out of step.
        moved_w = [
            np.roll(work_w, copy * (3 * BINS_PER_HOUR + 37)) for copy in range(1, copies + 1)
        ]
        estimate = Estimate.joined([seen, *(self._sweep(network, w + rest_w) for w in moved_w)])
        truth_w = np.concatenate([work_w, *moved_w])
        share = np.minimum(truth_w / (estimate.most_w + 1), 1)
        truth = np.stack([share, run_mask(truth_w, shape)], axis=1)
        logits = estimate.logits[:, self.slot or 0]
        return Lesson(head_inputs(estimate), logits, truth, estimate.most_w)

    def _sweep(self, network: Network, mains_w: Floats32) -> Estimate:
        # A day at a time, which bounds the memory that it takes.
        count = len(mains_w)
        days = (
            Tiling.of(first, min(first + BINS_PER_DAY, count), count, WINDOW_BINS)
            for first in range(0, count, BINS_PER_DAY)
        )
        return Estimate.joined([self.read(network, mains_w, it) for it in days])


def _gain(work_w: Floats32, mains_w: Floats32, usual_w: float) -> float:
    """Return how large the mains shows a plug's usual step down, as a multiple of it."""
    own_w, seen_w = (it[:-GAIN_BINS] - it[GAIN_BINS:] for it in (work_w, mains_w))
    usual = (np.abs(own_w - usual_w) < USUAL_SPREAD * usual_w) & np.isfinite(seen_w)
    if usual.sum() < LEAST_FALLS:
        return 1.0
    gain = float(np.median(seen_w[usual] / own_w[usual]))
    return gain if 1 / MOST_GAIN <= gain <= MOST_GAIN else 1.0


def _folds(work_w: Floats32, rest_w: Floats32) -> list[tuple[Floats32, Floats32]]:
    """Deal whole days into two sets with about the same use. Return none unless both have some."""
    seen = ~np.isnan(work_w + rest_w)
    work_w, rest_w = work_w[seen], rest_w[seen]
    days = np.array_split(np.arange(len(work_w)), max(round(len(work_w) / BINS_PER_DAY), 1))
    days.sort(key=lambda day: -float(work_w[day].sum()))
    if len(days) < 2 or not (work_w[days[1]] > WORKING_W).any():
        return []
    folds = (np.sort(np.concatenate(days[first::2])) for first in (0, 1))
    return [(work_w[bins], rest_w[bins]) for bins in folds]
