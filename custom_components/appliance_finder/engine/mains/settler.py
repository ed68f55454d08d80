"""Keeps the settled view up to date: hour by hour, and afresh when its beliefs change."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, tzinfo
from functools import partial

import numpy as np

from ..kinds import KindTable, Models
from ..reports import Booked, Report, Run, Settled, Solved, Verdict
from ..units import BIN_S, BINS_PER_HOUR, DAY_S, HOUR_S, Floats, Floats32
from .catalogue import JUDGED_RUNS, JUDGED_S, Catalogue, Load, kind_load
from .claims import MARGIN_BINS, claimant
from .discovery import Discovery, Review, is_worth_clustering, owns
from .network.network import Network
from .offers import Case, Judge, verdict
from .sightings import NO_SIGHTINGS, Column, sighting
from .signal.series import BINS_PER_DAY, Series, bin_at, next_hour
from .signal.stretch import Signal
from .slow.network import UNDERLYING, Memory, SlowNetwork
from .solver import Period, Solver
from .spans import ANY_SHAPE, as_run
from .steps.clustering import QUICK
from .steps.signature import Signature
from .steps.uses import ELSEWHERE, Use
from .track import Share, Track

REVIEW_BINS = 6 * BINS_PER_HOUR
# The ledger can be revised this far back.
SOLVED_BINS = 30 * BINS_PER_DAY
DRAWN_BINS = SOLVED_BINS + BINS_PER_DAY
# A cluster is tried out on this much of the evidence.
TRIED_BINS = 7 * BINS_PER_DAY
# A kind that the home has already is less likely to be there twice, unless it is a fridge.
SECOND_ODDS = 0.2
# A cluster is likelier to be a kind for which a network took its uses.
CLAIM_ODDS = 5.0
# A plug never cancels its appliance exactly. What it leaves moves with it by this much.
ECHO = 0.7
# The user's word that the home has a kind, which no load has been found to be.
HAS_ODDS = 10.0


@dataclass(slots=True)
class Settler:
    """The loads, and how far their energy has been booked."""

    catalogue: Catalogue = field(default_factory=Catalogue)
    discovery: Discovery = field(default_factory=Discovery)
    memory: Memory = field(default_factory=Memory)
    # The uses that are over, until the bins around them have settled.
    pending: list[Use] = field(default_factory=list)
    # The first bin that it saw, the first that has not settled, and when it last reviewed.
    began: int = 0
    settled: int = 0
    reviewed: int = 0
    # The bin from which the past must be solved again, if any.
    stale_from: int | None = None
    # The least that the house has lately drawn, and how often the meter reports.
    lowest_w: float = np.inf
    meter_interval_s: float = 0.0
    # When clouds may have been in the mains. A run there is no evidence of a new load.
    clouded: list[tuple[float, float]] = field(default_factory=list)
    # The kinds that the user has said the home has, or lacks.
    has: dict[str, bool] = field(default_factory=dict)
    solver: Solver = field(init=False, default_factory=Solver)
    _drawn: dict[str, Series] | None = field(init=False, default=None)
    judge: Judge | None = field(init=False, default=None)
    zone: tzinfo = field(init=False, default=UTC)
    table: KindTable = field(init=False, default_factory=lambda: KindTable({}, {}))

    def configure(self, signal: Signal, models: Models, zone: tzinfo) -> None:
        """Take the evidence and the models."""
        self.zone, self.table = zone, models.table
        self.judge = Judge(models.mains_offers) if models.mains_offers else None
        self.solver = Solver(
            signal,
            Network(models.mains_network) if models.mains_network else None,
            Network(models.mains_follower) if models.mains_follower else None,
            SlowNetwork(models.mains_slow_loads, zone) if models.mains_slow_loads else None,
        )

    def reject(self, id_: str, run: Run) -> None:
        """Learn that a run was not a load's."""
        self.catalogue.reject(id_, run)
        if drawn := (self._drawn or {}).get(id_):
            first, last = (max(bin_at(it) - drawn.start, 0) for it in (run.start, run.end))
            drawn.power_w[first:last] = 0

    def note_cloud(self, end: float) -> None:
        """Take a bin whose remainder may hold clouds."""
        recent = [it for it in self.clouded if it[1] > end - JUDGED_S]
        # The solar sensor shows a cloud only at its next report.
        since = recent.pop()[0] if recent and recent[-1][1] >= end - HOUR_S else end - HOUR_S / 2
        self.clouded = [*recent, (since, end)]

    def doubt(self, since: int = 0) -> None:
        """Have the past solved again, from a bin on."""
        self.stale_from = since if self.stale_from is None else min(since, self.stale_from)

    def leave_to_states(self) -> None:
        """Give up the uses that the states now explain, and have the past solved again."""
        uses = self.catalogue.history.uses
        self.catalogue.gather(ELSEWHERE, [it for it in uses if self._follows_state(it)])
        self.doubt()

    def withdraw(self, id_: str) -> None:
        """Leave a load to the state that it has turned out to follow."""
        catalogue, load = self.catalogue, self.catalogue.loads[id_]
        labels = catalogue.labels(id_)
        catalogue.gather(ELSEWHERE, [it for it in catalogue.history.uses if it.load in labels])
        if not load.confirmed and not load.loan:
            load.offered, load.verdict, load.sightings = False, None, NO_SIGHTINGS.copy()

    def _follows_state(self, use: Use) -> bool:
        made = self.solver.signal.evidence.explained.made
        return not use.plugged and made(use.start, use.power_w) and made(use.end, -use.power_w)

    def settle(
        self, until: int, now: int, unfinished: Sequence[Use], out: list[Report], *, final: bool
    ) -> tuple[Floats32, Floats32]:
        """Book the bins up to `until`, and return what all loads, and the slow ones, leave."""
        period = Period.of(self.solver.signal, self.settled, until, now)
        hours = np.isfinite(period.mains_w).sum() / BINS_PER_HOUR
        shares = self._solve(period, [*self.pending, *unfinished], float(hours))
        for id_, power_w, runs in self._file(period, shares, final=final):
            if self.catalogue.loads[id_].offered and power_w.any():
                out.append(Booked(id_, period.first * BIN_S, power_w))
            out += [Settled(id_, run) for run in runs]
        self.settled = until
        self._label_uses(np.inf if final else (until - MARGIN_BINS) * BIN_S)
        likely = [kind_load(it) for it in UNDERLYING if self.memory.chances.get(it, 0.0) > 0.5]
        booked_w, slow_w = (
            sum(shares[id_].power_w for id_ in loads if id_ in shares)
            for loads in (self.catalogue.offered, likely)
        )
        return period.mains_w - booked_w, period.mains_w - slow_w

    def review(self, now: int) -> None:
        """Look for new loads, and judge the known ones again."""
        if now // BINS_PER_DAY != self.reviewed // BINS_PER_DAY:
            self.catalogue.prune(now * BIN_S)
        self.reviewed = now
        review = Review(
            now * BIN_S, self.zone, self.catalogue, self._verdict, partial(self._try_out, now)
        )
        if self.discovery.review(review):
            self.doubt()

    def solve_again(
        self, now: int, unfinished: Sequence[Use], out: list[Report], unplugged: str = ""
    ) -> None:
        """Give the ledger the settled past as it now seems.

        `unplugged` is a lent load that has had nothing booked since its plug went.
        """
        since, self.stale_from = max(self.stale_from or 0, self.settled - SOLVED_BINS), None
        first = self.solver.signal.first_bin(since, self.settled)
        for load in self.catalogue.loads.values():
            load.sightings = load.sightings[load.sightings[:, Column.START] < first * BIN_S]
            load.track.running = load.track.running[:0]
        found: dict[str, tuple[list[Floats], list[Run]]] = {}
        for period in self._days(first, now):
            unseen = np.where(np.isnan(period.mains_w), np.nan, 0)
            shares = self._solve(period, [*self.pending, *unfinished], 0.0)
            for id_, power_w, runs in self._file(period, shares, final=False):
                days_w, all_runs = found.setdefault(id_, ([], []))
                # Nothing is known of a load whose model is missing.
                days_w.append(power_w + (unseen if id_ in shares else np.nan))
                all_runs += runs
        for id_, (days_w, runs) in found.items():
            load, power_w = self.catalogue.loads[id_], np.concatenate(days_w)
            # The hour in which a plug went also holds what the plug measured.
            start = max(first, next_hour(load.loan.since) if load.loan else 0)
            if id_ == unplugged:
                out.append(Booked(id_, first * BIN_S, np.nan_to_num(power_w)))
                out += [Settled(id_, run) for run in runs]
            elif load.offered:
                out.append(Solved(id_, start * BIN_S, power_w[start - first :], tuple(runs)))

    def shares(self, period: Period) -> dict[str, Share]:
        """Return each load's share of a period, and change nothing."""
        # The first hours that the slow loads' network reads would become its memory.
        is_blank = self.solver.slow and not self.memory.hours
        return {} if is_blank else self._solve(period, self.pending, 0.0)

    def drawn(self, now: int) -> dict[str, Series]:
        """Return the offered loads' month. It is only kept once asked for, and never stored."""
        if self._drawn is None:
            self._drawn = {}
            first = self.solver.signal.first_bin(self.settled - DRAWN_BINS, self.settled)
            for period in self._days(first, now):
                self._draw(period, self.shares(period))
        return {id_: it for id_, it in self._drawn.items() if id_ in self.catalogue.offered}

    def _draw(self, period: Period, shares: dict[str, Share]) -> None:
        if self._drawn is not None:
            nothing = Share.nothing(period.last - period.first)
            self._drawn = {it: self._drawn.get(it) or Series() for it in self.catalogue.offered}
            for id_, drawn in self._drawn.items():
                drawn.put(period.first, shares.get(id_, nothing).power_w + 0.5, DRAWN_BINS)

    def _days(self, first: int, now: int) -> Iterator[Period]:
        for start in range(first, self.settled, BINS_PER_DAY):
            yield Period.of(self.solver.signal, start, min(start + BINS_PER_DAY, self.settled), now)

    def _solve(
        self, period: Period, unlabelled: Sequence[Use], new_hours: float
    ) -> dict[str, Share]:
        if np.isnan(period.mains_w).all():
            return {}
        lowest_w = self.lowest_w
        if period.last < self.settled - BINS_PER_DAY or lowest_w == np.inf:
            lowest_w = float(np.nanquantile(period.stretch.mains_w, 0.02))
        wide = period.widened()
        slow = self.solver.slow_loads(wide, lowest_w, self.memory, new_hours)
        shares = self.solver.solve(wide, self.catalogue, unlabelled, slow)
        own = slice(period.first - wide.first, period.last - wide.first)
        return {id_: share[own] for id_, share in shares.items()}

    def _file(
        self, period: Period, shares: dict[str, Share], *, final: bool
    ) -> Iterator[tuple[str, Floats, list[Run]]]:
        """Add shares to the tracks, and yield each load's power and finished runs."""
        nothing = Share.nothing(period.last - period.first)
        self._draw(period, shares)
        for id_, load in self.catalogue.loads.items():
            if load.is_on_plug:
                continue
            share = shares.get(id_, nothing)
            runs = list(
                load.track.add(period.first, share, load.shape, load.kept_bins, final=final)
            )
            rows = [sighting(start, run, period.stretch) for start, run in runs[-JUDGED_RUNS:]]
            if rows := [it for it in rows if load.offered or self._is_evidence(it)]:
                load.see(rows)
            measured = load.loan.as_on_plug if load.loan else lambda first, power_w: power_w
            power_w = measured(period.first, share.power_w) * np.isfinite(period.mains_w)
            made = [as_run(start, measured(start, run.power_w)) for start, run in runs]
            yield id_, power_w.astype(np.float64), made

    def _is_evidence(self, row: Floats) -> bool:
        """Return whether a run can be neither a cloud, nor what a plug leaves of its appliance."""
        clouded = any(since <= row[Column.START] <= until for since, until in self.clouded)
        return not clouded and bool(abs(row[Column.PLUGS]) < ECHO)

    def _label_uses(self, until: float) -> None:
        """Say whose each use that ended by then is, and cluster the rest."""
        catalogue, loads = self.catalogue, self.catalogue.loads
        due = sorted((it for it in self.pending if it.end <= until), key=lambda it: it.start)
        self.pending = [use for use in self.pending if use.end > until]
        labels = catalogue.labels()
        on_plugs = [id_ for id_, it in loads.items() if it.is_on_plug]
        estimated = [
            id_
            for id_, it in loads.items()
            if it.kind and id_ not in on_plugs and it.track.power.power_w.any()
        ]
        for use in due:
            if use.plugged:
                use.load = claimant(use, on_plugs, self.solver.signal.lent_w)
            elif self._follows_state(use):
                use.load = ELSEWHERE
            elif use.load is None:
                use.claimant = claimant(
                    use, estimated, lambda id_, *bins: loads[id_].track.power_w(*bins)
                )
                host = loads[use.claimant] if use.claimant else None
                use.load = catalogue.match(use, labels)
                # A network knows a programme by what surrounds its heater. A cluster cannot.
                if host and host.offered and owns(host, use) and not (use.load and host.by_steps):
                    use.load = use.claimant
            if use.load or not use.plugged:
                catalogue.history.add(use)
            if use.load is None and not use.plugged and is_worth_clustering(use):
                self.discovery.clustering.add(QUICK, use, self.zone)

    def _try_out(self, now: int, signature: Signature, uses: Sequence[Use]) -> Floats:
        track, rows, plain = Track(), [NO_SIGHTINGS], [use for use in uses if use.clear]
        first = self.solver.signal.first_bin(self.settled - TRIED_BINS, self.settled)
        shape = replace(ANY_SHAPE, pause_s=max(signature.pause_s, ANY_SHAPE.pause_s))
        for period in self._days(first, now):
            share = self.solver.follow(period, signature.habits).with_uses(period.first, plain)
            share = share.within_runs(shape, period.first, period.mains_w, (), 0.0)
            runs = track.add(period.first, share, shape, final=period.last == self.settled)
            rows += filter(self._is_evidence, (sighting(*it, period.stretch) for it in runs))
        return np.vstack(rows)

    def _verdict(self, load: Load, uses: Sequence[Use]) -> Verdict | None:
        if self.judge is None:
            return None
        now, first = self.settled * BIN_S, float(load.sightings[0, Column.START])
        since = max(
            self.began * BIN_S,
            now - (JUDGED_S if load.verdict or load.kind else TRIED_BINS * BIN_S),
        )
        since = first if len(load.sightings) == JUDGED_RUNS else min(since, first)
        offset = datetime.fromtimestamp(now, self.zone).utcoffset()
        case = Case(
            load.kind,
            load.sightings,
            uses,
            max(now - since, BIN_S) / DAY_S,
            offset.total_seconds() if offset else 0.0,
            self.meter_interval_s,
            self.memory,
        )
        found = self._kinds_besides(load)
        odds = dict.fromkeys(found - {"fridge"}, SECOND_ODDS)
        for id_, share in load.shared_with.items():
            if (host := self.catalogue.loads.get(id_)) and host.kind and not host.offered:
                odds.setdefault(host.kind, 1 + CLAIM_ODDS * share)
        for kind, has in self.has.items():
            # A kind that a network looks for is only put on that network's load, lest a wrong
            # answer rename another appliance.
            is_own = kind == load.kind or kind_load(kind) not in self.catalogue.loads
            if not has or (is_own and kind not in found):
                odds[kind] = HAS_ODDS * has
        return verdict(case, self.judge.chances(case), odds, self.table)

    def _kinds_besides(self, load: Load) -> set[str]:
        others = [it for it in self.catalogue.loads.values() if it is not load]
        kinds = {it.kind for it in others if it.loan and it.kind}
        kinds |= {
            it.verdict.candidates[0].kind
            for it in others
            if it.offered and it.verdict and it.verdict.sure
        }
        return kinds
