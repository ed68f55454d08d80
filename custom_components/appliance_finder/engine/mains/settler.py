"""Keeps the settled view up to date: hour by hour, and afresh when its beliefs change."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, tzinfo

import numpy as np

from ..kinds import KindTable, Models
from ..reports import Booked, Report, Run, Settled, Solved
from ..units import BIN_S, BINS_PER_HOUR, HOUR_S, Floats, Floats32
from .catalogue import JUDGED_RUNS, JUDGED_S, Catalogue, kind_load
from .claims import MARGIN_BINS
from .discovery import Discovery
from .drawn import DRAWN_BINS, Drawn
from .examples import Background
from .labelling import label_again, label_uses
from .network.network import Network
from .offers import Judge
from .sightings import Column, sighting
from .signal.series import BINS_PER_DAY, Series, next_hour
from .signal.stretch import Signal
from .slow.network import UNDERLYING, Memory, SlowNetwork
from .solver import Period, Solver
from .spans import as_run
from .steps.uses import Use
from .track import Share

REVIEW_BINS = 6 * BINS_PER_HOUR
# The ledger can be revised this far back.
SOLVED_BINS = 30 * BINS_PER_DAY
# A plug never cancels its appliance exactly. What it leaves moves with it by this much.
ECHO = 0.7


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
    drawn: Drawn = field(init=False, default_factory=Drawn)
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
        self.drawn.erase(id_, run)

    def note_cloud(self, end: float) -> None:
        """Take a bin whose remainder may hold clouds."""
        recent = [it for it in self.clouded if it[1] > end - JUDGED_S]
        # The solar sensor shows a cloud only at its next report.
        since = recent.pop()[0] if recent and recent[-1][1] >= end - HOUR_S else end - HOUR_S / 2
        self.clouded = [*recent, (since, end)]

    def doubt(self, since: int = 0) -> None:
        """Have the past solved again, from a bin on."""
        self.stale_from = since if self.stale_from is None else min(since, self.stale_from)

    def learn(self, *, again: bool) -> None:
        """Work out what the follower is told of the loads: of all, or of those that are new."""
        offered = self.catalogue.offered
        if due := [
            k for k, it in offered.items() if it.learns_from_uses and (again or not it.traits)
        ]:
            background = Background.of(self.solver.signal, self.settled)
            for id_ in due:
                self.catalogue.learn(id_, background)

    def settle(
        self, until: int, now: int, unfinished: Sequence[Use], out: list[Report], *, final: bool
    ) -> tuple[Floats32, Floats32]:
        """Book the bins up to `until`, and return what all loads, and the slow ones, leave."""
        period = Period.of(self.solver.signal, self.settled, until, now)
        self.learn(again=False)
        hours = np.isfinite(period.mains_w).sum() / BINS_PER_HOUR
        shares = self._solve(period, [*self.pending, *unfinished], float(hours))
        for id_, power_w, runs in self._file(period, shares, final=final):
            if self.catalogue.loads[id_].offered and power_w.any():
                out.append(Booked(id_, period.first * BIN_S, power_w))
            out += [Settled(id_, run) for run in runs]
        self.settled = until
        ended = np.inf if final else (until - MARGIN_BINS) * BIN_S
        due = [use for use in self.pending if use.end <= ended]
        self.pending = [use for use in self.pending if use.end > ended]
        label_uses(due, self.catalogue, self.discovery, self.solver.signal, self.zone)
        likely = [kind_load(it) for it in UNDERLYING if self.memory.chances.get(it, 0.0) > 0.5]
        booked_w, slow_w = (
            sum(shares[id_].power_w for id_ in loads if id_ in shares)
            for loads in (self.catalogue.offered, likely)
        )
        return period.mains_w - booked_w, period.mains_w - slow_w

    def solve_again(
        self, now: int, unfinished: Sequence[Use], out: list[Report], unplugged: str = ""
    ) -> None:
        """Give the ledger the settled past as it now seems.

        `unplugged` is a lent load that has had nothing booked since its plug went.
        """
        since, self.stale_from = max(self.stale_from or 0, self.settled - SOLVED_BINS), None
        first = self.solver.signal.first_bin(since, self.settled)
        self.learn(again=True)
        for load in self.catalogue.loads.values():
            load.sightings = load.sightings[load.sightings[:, Column.START] < first * BIN_S]
            load.track.running = load.track.running[:0]
        found: dict[str, tuple[list[Floats], list[Run]]] = {}
        for period in self.days(first, now):
            unseen = np.where(np.isnan(period.mains_w), np.nan, 0)
            shares = self._solve(period, [*self.pending, *unfinished], 0.0)
            for id_, power_w, runs in self._file(period, shares, final=False):
                days_w, all_runs = found.setdefault(id_, ([], []))
                # Nothing is known of a load whose model is missing.
                days_w.append(power_w + (unseen if id_ in shares else np.nan))
                all_runs += runs
            label_again(
                self.catalogue, *((it - MARGIN_BINS) * BIN_S for it in (period.first, period.last))
            )
        self.catalogue.history.relearn()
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

    def month(self, now: int) -> dict[str, Series]:
        """Return what each offered load drew in the settled month."""
        first = self.solver.signal.first_bin(self.settled - DRAWN_BINS, self.settled)
        days = ((period, self.shares(period)) for period in self.days(first, now))
        return self.drawn.read(self.catalogue.offered, days)

    def days(self, first: int, now: int) -> Iterator[Period]:
        """Yield the settled bins from `first` on, a day at a time."""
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
        return {id_: share[wide.own] for id_, share in shares.items()}

    def _file(
        self, period: Period, shares: dict[str, Share], *, final: bool
    ) -> Iterator[tuple[str, Floats, list[Run]]]:
        """Add shares to the tracks, and yield each load's power and finished runs."""
        nothing = Share.nothing(period.last - period.first)
        self.drawn.add(period, shares, self.catalogue.offered)
        for id_, load in self.catalogue.loads.items():
            if load.is_on_plug:
                continue
            share = shares.get(id_, nothing)
            runs = list(
                load.track.add(period.first, share, load.shape, load.kept_bins, final=final)
            )
            rows = [sighting(start, run, period.stretch) for start, run in runs[-JUDGED_RUNS:]]
            if rows := [it for it in rows if load.offered or self.is_evidence(it, load.kind)]:
                load.see(rows)
            measured = load.loan.as_on_plug if load.loan else lambda first, power_w: power_w
            power_w = measured(period.first, share.power_w) * np.isfinite(period.mains_w)
            made = [as_run(start, measured(start, run.power_w)) for start, run in runs]
            yield id_, power_w.astype(np.float64), made

    def is_evidence(self, row: Floats, kind: str | None = None) -> bool:
        """Return whether a run can be neither a cloud, nor what a plug leaves of its appliance."""
        clouded = any(since <= row[Column.START] <= until for since, until in self.clouded)
        # A car that takes the surplus only runs under such skies, and for far longer than a cloud.
        return (not clouded or kind == "ev_charger") and bool(abs(row[Column.PLUGS]) < ECHO)
