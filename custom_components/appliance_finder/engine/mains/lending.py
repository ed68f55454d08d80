"""Learns the loads that are on plugs, and follows them in the mains once their plugs have gone."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..reports import Booked, Report
from ..units import BIN_S, Floats32
from .catalogue import Load, kind_load
from .examples import LEARNT_BINS, Background
from .loan import Loan
from .network.inputs import KINDS, WINDOW_BINS
from .network.network import NEVER, Estimate
from .settler import Settler
from .sightings import Column, conviction
from .signal.series import BINS_PER_DAY, Series
from .spans import LAUNDRY, LONGEST_RUN_BINS, WORKING_W, energy_f1, usual_level_w
from .track import Share, Track
from .windows import Tiling

# These kinds may be anything, so they are learnt although they have no usual power.
OPEN_KINDS = ("other", "unknown")
# Each keeps its plug's days, and takes a pass of a network each hour once it is followed.
MOST_LOANS = 16
# A second appliance of a lent kind has shown itself by this many certain runs.
TWIN_RUNS = 2
# What may be added to the log odds of the kind's network and of the follower, plainest first.
BOLDNESS = ((0.0, NEVER), (1.0, NEVER), (0.0, -1.0), (0.0, 0.0), (-1.0, NEVER), (NEVER, 0.0))
# A less plain one must be better by this much energy F1.
MARGIN = 0.02
# A plug and the mains agree within this many bins. If they differ by more than this factor, they
# are out of step.
LAG_BINS, MOST_GAIN = 7, 1.8


@dataclass(frozen=True, slots=True)
class Lending:
    """The settled view's lent loads."""

    settler: Settler

    def lend(self, id_: str, kind: str, now: int) -> bool:
        """Start learning a plug's load, and return whether it could be followed in the mains."""
        settler, loads = self.settler, self.settler.catalogue.loads
        known = loads.get(id_)
        if known and known.kind == kind:
            return True
        large = kind in (*KINDS, *OPEN_KINDS) or settler.table.kinds[kind].block_w is not None
        others = sum(it.loan is not None and it is not known for it in loads.values())
        if not (known and known.offered) and (not large or others >= MOST_LOANS):
            loads.pop(id_, None)
            return False
        load = loads.setdefault(id_, Load(confirmed=True))
        loan = load.loan = load.loan or Loan(lent_at=now)
        load.kind, load.by_steps = kind, kind not in LAUNDRY
        if known:
            self.fit(id_, loan.since if load.offered else now)
        return True

    def look_after(self, now: int) -> None:
        """Fit one load that is due for it, and note which have another of their kind."""
        loads = self.settler.catalogue.loads
        on_plugs = {id_: it.loan for id_, it in loads.items() if it.loan and not it.offered}
        if due := next((id_ for id_, loan in on_plugs.items() if loan.fit_is_due), None):
            self.fit(due, now)
        for id_, loan in on_plugs.items():
            twin = loads.get(kind_load(loads[id_].kind or ""))
            # Once its plug has stopped reporting, the twin may be the load itself.
            if twin and np.isfinite(self.settler.solver.signal.lent_w(id_, now - 1, now)).all():
                since = twin.sightings[twin.sightings[:, Column.START] > loan.lent_at * BIN_S]
                loan.has_twin = bool(twin.offered and conviction(since).sum() >= TWIN_RUNS)

    def fit(self, id_: str, until: int) -> None:
        """Learn a load from what its plug measured before a bin."""
        signal, load = self.settler.solver.signal, self.settler.catalogue.loads[id_]
        if (loan := load.loan) is None:
            return
        last, loan.fitted_bins = signal.last_lent(id_, until), loan.seen_bins
        first = signal.first_bin(last - LEARNT_BINS, last)
        plug_w, rest_w = signal.lent_w(id_, first, last), signal.mains_w(first, last)
        # Days from another installation may have no mains, and are then laid over this one's.
        if np.isfinite(rest_w + plug_w).sum() < np.isfinite(plug_w).sum() / 2:
            rest_w = signal.mains_w(signal.end - len(plug_w), signal.end)
        idle_w = plug_w[plug_w < WORKING_W]
        standby_w = float(np.median(idle_w)) if len(idle_w) else 0.0
        work_w = np.nan_to_num(plug_w - standby_w).clip(0)
        usual_w = usual_level_w(work_w, load.shape)
        mains_w = rest_w + plug_w - standby_w
        gain = _gain(work_w, mains_w, usual_w)
        runs = [
            Series(first + start, gain * work_w[start:end][:LONGEST_RUN_BINS])
            for start, end in load.shape.spans(work_w > WORKING_W)
            if load.shape.fits(work_w[start:end])
        ]
        # With only one run, more would be forgotten than learnt.
        if len(runs) < 1 + (loan.quality is not None):
            return
        background = Background(Series(first, mains_w))
        mean_w = gain * float(work_w.sum() / np.isfinite(plug_w).sum())
        load.traits = background.traits_of_plug(runs, mean_w)
        loan.standby_w, loan.gain, load.level_w = standby_w, gain, gain * usual_w
        if runs[-1].start - runs[0].start > BINS_PER_DAY / 2:
            shares = self._tried(load, background, runs, mean_w)
            _choose(load, loan, shares, mains_w, work_w * np.isfinite(mains_w))

    def _tried(
        self, load: Load, background: Background, runs: list[Series], mean_w: float
    ) -> dict[tuple[float, float], Share]:
        """Return what each boldness of the two networks would have found in the plug's days."""
        solver, mains_w, first = (
            self.settler.solver,
            background.mains.power_w,
            background.mains.start,
        )
        if solver.follower is None:
            return {}
        count, followed = len(mains_w), []
        # A day at a time, which bounds the memory. The follower is never shown that day's own runs.
        days = [(at, min(at + BINS_PER_DAY, count)) for at in range(0, count, BINS_PER_DAY)]
        tilings = [Tiling.of(start, end, count, WINDOW_BINS) for start, end in days]
        for (start, end), tiling in zip(days, tilings, strict=True):
            others = [it for it in runs if not start <= it.start - first < end]
            traits = background.traits_of_plug(others or runs, mean_w)
            followed.append(solver.follower.follow(mains_w, tiling, traits))
        by_follower = Estimate.joined(followed)
        if solver.network is None or load.kind not in KINDS or (load.loan and load.loan.has_twin):
            return {(0.0, 0.0): by_follower.share()}
        slot, levels_w = KINDS.index(load.kind), self.settler.catalogue.levels_w()
        levels_w[slot] = load.level_w
        named = Estimate.joined([solver.network.name(mains_w, it, levels_w) for it in tilings])
        return {
            (own, other): named.share(slot, own).joined(by_follower.share(0, other))
            for own, other in BOLDNESS
        }

    def follow(self, id_: str, since: int) -> None:
        """Look for a lent load in the mains, from the bin at which its plug went."""
        catalogue = self.settler.catalogue
        load = catalogue.loads[id_]
        if load.loan:
            load.offered, load.loan.since = True, since
            self.fit(id_, since)
        catalogue.history.followed.append(id_)
        free = (
            it for it in catalogue.history.uses if it.load is None and it.start >= since * BIN_S
        )
        catalogue.gather(id_, [use for use in free if catalogue.match(use, [id_])])
        self.settler.doubt(since)

    def unfollow(self, id_: str, since: int, now: int, out: list[Report]) -> None:
        """Leave a load to its plug again, and take back what was booked since that returned."""
        catalogue, settled = self.settler.catalogue, self.settler.settled
        load = catalogue.loads[id_]
        if load.loan and (first := max(since, load.track.power.start)) < load.track.power.end:
            seen = np.isfinite(self.settler.solver.signal.mains_w(first, settled))
            booked_w = load.loan.as_on_plug(first, load.track.power_w(first, settled)) * seen
            out.append(Booked(id_, first * BIN_S, -booked_w.astype(np.float64)))
        if load.loan:
            load.loan.lent_at = now
        load.offered, load.track = False, Track()
        catalogue.history.followed.remove(id_)
        catalogue.history.relearn()


def _gain(work_w: Floats32, mains_w: Floats32, usual_w: float) -> float:
    """Return how large the mains shows a plug's usual step down, as a multiple of it.

    A clamp reads apparent power, so a motor can look larger or smaller than on its plug.
    """
    own_w, seen_w = (it[:-LAG_BINS] - it[LAG_BINS:] for it in (work_w, mains_w))
    usual = (np.abs(own_w - usual_w) < usual_w / 4) & np.isfinite(seen_w)
    gain = float(np.median(seen_w[usual] / own_w[usual])) if usual.sum() > 2 * LAG_BINS else 1.0
    return gain if 1 / MOST_GAIN <= gain <= MOST_GAIN else 1.0


def _choose(
    load: Load,
    loan: Loan,
    shares: Mapping[tuple[float, float], Share],
    mains_w: Floats32,
    truth_w: Floats32,
) -> None:
    """Give a loan the plainest boldness that does about as well as any."""

    found_w = {
        by: it.within_runs(load.shape, 0, mains_w, (), 0.0).power_w / loan.gain
        for by, it in shares.items()
    }
    own_w = truth_w + loan.standby_w
    if scores := {by: energy_f1(it + loan.standby_w, own_w) for by, it in found_w.items()}:
        loan.boldness = next(by for by in scores if scores[by] > max(scores.values()) - MARGIN)
        loan.quality, chosen_w = scores[loan.boldness], found_w[loan.boldness]
        loan.is_distinct = bool(np.minimum(chosen_w, truth_w).sum() > chosen_w.sum() / 2)
