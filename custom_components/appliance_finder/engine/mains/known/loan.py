"""Learns an appliance while it is on a plug, so that it can be followed in the mains afterwards."""

from dataclasses import dataclass, field

import numpy as np

from ...units import BINS_PER_HOUR, Floats, Floats32
from .head import Head, Lesson, head_inputs, own_logits
from .inputs import KINDS, SLOTS, SPARE
from .network import Estimate, Network, sigmoid
from .series import BINS_PER_DAY, KEPT_BINS, Series
from .spans import WORKING_W, run_mask, usual_level_w
from .track import Share, Track

# Fitting is the heaviest thing that the mains does. It is repeated when the plug has been seen for
# twice as long, and in the end once a month.
FIRST_FIT_BINS, RAREST_FIT_BINS = 2 * BINS_PER_DAY, 28 * BINS_PER_DAY
# A personal head must beat the shipped one by this much energy F1 on each of two sets of days,
# having been fitted on the other.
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

    track: Track
    # The bin from which its plug has been reporting.
    lent_at: int = 0
    # The plug's power: settled bins, and those since.
    plug: Series = field(default_factory=Series)
    newest_w: list[float] = field(default_factory=list)
    followed: bool = False
    # Whether the mains held another appliance of its kind while it was on the plug.
    has_twin: bool = False
    # What the network is told of the home when it looks for this load.
    levels_w: Floats32 = field(default_factory=lambda: np.zeros(SLOTS, np.float32))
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
    def slot(self) -> int:
        """Return the network's slot that follows it."""
        return KINDS.index(self.track.kind) if self.track.kind in KINDS else SPARE

    @property
    def fit_is_due(self) -> bool:
        """Return whether enough is new to fit again."""
        wait_bins = min(max(self.fitted_bins, FIRST_FIT_BINS), RAREST_FIT_BINS)
        return not self.followed and self.seen_bins >= self.fitted_bins + wait_bins

    def file(self, end: int) -> None:
        """Store the newest bins, which end at bin `end`."""
        newest_w, self.newest_w = np.array(self.newest_w), []
        if seen := int(np.isfinite(newest_w).sum()):
            self.plug.put(end - len(newest_w), newest_w + 0.5)
            self.seen_bins += seen

    def begin_following(
        self, since: int, network: Network, mains: Series, home_levels_w: Floats32
    ) -> None:
        """Learn all that the plug saw before it went, and nothing that it saw after."""
        self.followed = True
        self.plug.cut(since)
        if self.fitted_until > since:
            self.forget()
        if (
            self.seen_bins - self.fitted_bins > min(self.fitted_bins, KEPT_BINS) / 10
            or self.quality is None
        ):
            self.fit(network, mains, home_levels_w)

    def forget(self) -> None:
        """Go back to the shipped model."""
        self.head, self.quality, self.fitted_bins, self.gain = None, None, 0, 1.0
        self.levels_w = np.zeros(SLOTS, np.float32)

    def share(self, estimate: Estimate, mains_w: Floats32) -> Share:
        """Return its part of the mains, by an estimate that was made with its levels."""
        return self._share(estimate, mains_w, self.head)

    def as_on_plug(self, seen_w: Floats32) -> Floats32:
        """Return what its plug would have measured, given its part of the mains."""
        return seen_w / self.gain + self.standby_w

    def fit(self, network: Network, mains: Series, home_levels_w: Floats32) -> None:
        """Learn its level, and a personal head if that does better on days it is not fitted on."""
        self.fitted_bins, self.fitted_until = self.seen_bins, self.plug.end
        plug_w, rest_w = self.plug.power_w, mains.get(self.plug.start, self.plug.end)
        if np.isnan(plug_w).all():
            return
        idle_w = plug_w[plug_w <= STANDBY_MOST_W]
        standby_w = float(np.median(idle_w)) if len(idle_w) else 0.0
        work_w = np.maximum(plug_w - standby_w, 0)
        usual_w = usual_level_w(np.nan_to_num(work_w), self.track.shape)
        gain = _gain(work_w, work_w + rest_w, usual_w)
        folds = _folds(gain * work_w, rest_w + (1 - gain) * work_w)
        if not usual_w or (self.quality is not None and not folds):
            return
        self.standby_w, self.levels_w, self.head = standby_w, home_levels_w.copy(), None
        self.levels_w[self.slot], self.gain = gain * usual_w, gain
        if folds:
            self._choose_head(network, folds)

    def _choose_head(self, network: Network, folds: list[tuple[Floats32, Floats32]]) -> None:
        seen = [network.sweep(work_w + rest_w, self.levels_w) for work_w, rest_w in folds]
        heads = [
            Head.fit(self._lesson(network, *fold, first))
            for fold, first in zip(folds, seen, strict=True)
        ]
        truths_w = [self.as_on_plug(work_w) for work_w, _ in folds]

        def scores(*by_fold: Head | None) -> Floats:
            """Return the energy F1 of each fold, and then of both."""
            found_w = [
                self.as_on_plug(self._share(estimate, work_w + rest_w, head).power_w)
                for estimate, (work_w, rest_w), head in zip(seen, folds, by_fold, strict=True)
            ]
            both = energy_f1(np.concatenate(found_w), np.concatenate(truths_w))
            return np.array([*map(energy_f1, found_w, truths_w, strict=True), both])

        shipped, personal = scores(None, None), scores(*reversed(heads))
        self.quality = float(shipped[-1])
        if (personal > shipped + MARGIN).all():
            self.head, self.quality = heads[0].averaged(heads[1]), float(personal[-1])

    def _lesson(
        self, network: Network, work_w: Floats32, rest_w: Floats32, seen: Estimate
    ) -> Lesson:
        copies = min(max(LESSON_BINS // 2 // len(work_w), 1), MOST_COPIES)
        # An odd number of bins, so that the runs also meet the network's slow levels out of step.
        moved_w = [
            np.roll(work_w, copy * (3 * BINS_PER_HOUR + 37)) for copy in range(1, copies + 1)
        ]
        estimate = Estimate.joined(
            [seen, *(network.sweep(w + rest_w, self.levels_w) for w in moved_w)]
        )
        truth_w = np.concatenate([work_w, *moved_w])
        share = np.minimum(truth_w / (estimate.excess_w + 1), 1)
        truth = np.stack([share, run_mask(truth_w, self.track.shape)], axis=1)
        return Lesson(
            head_inputs(estimate), own_logits(estimate, self.slot), truth, estimate.excess_w
        )

    def _share(self, estimate: Estimate, mains_w: Floats32, head: Head | None) -> Share:
        logits = own_logits(estimate, self.slot)
        if head:
            logits += head.correction(head_inputs(estimate))
        share, running = sigmoid(logits).T
        found = Share(share * estimate.excess_w, running * ~np.isnan(mains_w))
        own_w = float(self.levels_w[self.slot])
        return self.track.within_runs(
            self.track.filled(found, own_w, estimate.excess_w), mains_w, own_w
        )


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
