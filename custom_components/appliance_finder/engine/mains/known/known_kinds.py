"""The loads that the two networks follow in the mains: one for each kind, and lent ones."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, tzinfo

import numpy as np

from ...kinds import KindTable, Models
from ...reports import Report, Run, Verdict
from ...units import BIN_S, BINS_PER_HOUR, Floats, Floats32
from ..large.large_loads import READ_BINS, LargeLoads
from ..large.live import ANNOUNCED, RULE, LargeRuns
from ..phases import Phases
from .inputs import LIVE_WINDOW_BINS, WINDOW_BINS
from .live import TICK_BINS, Listener
from .loan import Loan
from .network import MARGIN_BINS, Network
from .roster import Roster, kind_load
from .series import Series, bin_at
from .sharing import Window, fill_in, share_window
from .spans import LAUNDRY
from .surroundings import Surroundings
from .track import Share, Track
from .verdicts import verdict


@dataclass(frozen=True, slots=True)
class Shares:
    """Settled bins of the remainder, and each load's part of them, which may still be lowered."""

    start: float
    remainder_w: Floats
    power_w: dict[str, Floats]
    # The same as the network gave them.
    proposed: dict[str, Share]


@dataclass(slots=True)
class KnownKinds:
    """Shares out the remainder an hour late, and follows programmes live."""

    roster: Roster = field(default_factory=Roster)
    history: Surroundings = field(default_factory=Surroundings)
    listener: Listener = field(default_factory=Listener)
    large: LargeLoads = field(default_factory=LargeLoads)
    large_runs: LargeRuns = field(default_factory=LargeRuns)
    phases: Phases = field(default_factory=Phases)
    # The remainder and all plugs in the bins that are not settled yet, which end at bin `end`.
    unsettled_w: list[float] = field(default_factory=list)
    plugs_w: list[float] = field(default_factory=list)
    end: int = 0
    _network: Network | None = field(init=False, default=None)
    _table: KindTable = field(init=False, default_factory=lambda: KindTable({}, {}))

    def configure(self, models: Models, zone: tzinfo = UTC) -> None:
        """Take the models. Without weights, nothing is named."""
        self._network = Network(models.mains_network) if models.mains_network else None
        self._table = models.table
        self.large.configure(models, zone)

    def add_bin(
        self,
        end: float,
        remainder_w: float,
        plugs_w: float,
        lent_w: Mapping[str, float],
        out: list[Report],
        phases_w: Sequence[float] = (),
    ) -> Shares | None:
        """Take the next bin, which is NaN if unavailable. Each hour, return an earlier hour."""
        number = bin_at(end)
        # After a jump in time, what came before can wait for nothing more.
        shares = None if number == self.end + 1 else self.close()
        self.end = number
        self.unsettled_w.append(remainder_w)
        self.plugs_w.append(plugs_w)
        self.phases.add_bin(phases_w)
        for load, loan in self.roster.loans.items():
            loan.newest_w.append(lent_w.get(load, math.nan))
        if self._network and not math.isnan(remainder_w):
            if number % RULE.every_bins == 0:
                self._listen_to_large(out)
            if number % TICK_BINS == 0:
                left_w = self.history.without_underlying(number, self._newest_w(LIVE_WINDOW_BINS))
                self.listener.listen(self._network, self.roster, number, left_w, out)
        if number % BINS_PER_HOUR == 0 and len(self.unsettled_w) > MARGIN_BINS:
            shares = self._share_out(number - MARGIN_BINS)
            self.roster.note_twins()
            self._fit_one()
        return shares

    def forget_since(self, since: float, out: list[Report]) -> None:
        """Make the bins from a time on unknown, and take back what the loads were given of them."""
        kept = max(bin_at(since) - self._settled_until, 0)
        self.unsettled_w[kept:] = [math.nan] * len(self.unsettled_w[kept:])
        for track in self.roster.booked:
            track.clear_since(bin_at(since), out)

    def close(self) -> Shares | None:
        """Return all that is not settled yet."""
        return self._share_out(self.end) if self.unsettled_w else None

    def commit(self, shares: Shares, out: list[Report]) -> None:
        """Book the shares as they now stand, and settle the runs that are over."""
        start = bin_at(shares.start)
        continued = self.unsettled_w and start + len(shares.remainder_w) == self._settled_until
        for track in self.roster.booked:
            if proposed := shares.proposed.get(track.load):
                share = proposed.lowered(shares.power_w[track.load].astype(np.float32))
                track.book(start, share, self.history, out)
            if not continued:
                track.settle(self.history, out, final=True)

    def verdicts(self) -> Mapping[str, Verdict]:
        """Return how far each kind is believed in."""
        if self._network is None:
            return {}
        cooling = self.large.climate.cooling_chance
        return {load: verdict(track, cooling) for load, track in self.roster.kinds.items()}

    def teach(self, load: str, kind: str | None) -> None:
        """Take the user's word that a load is real, whatever they call it. None withdraws it."""
        roster = self.roster
        roster.confirmed = [other for other in roster.confirmed if other != load]
        if kind and load in roster.kinds:
            roster.confirmed.append(load)

    def hint(self, kind: str, level_w: float) -> None:
        """Look for a kind at a level that other evidence points to. Zero withdraws it."""
        self.roster.hints_w[kind] = level_w

    def forget_run(self, load: str, run: Run) -> None:
        """Learn that a run was something else."""
        if track := self.roster.track(load):
            track.evidence.reject(run, track.proof)

    def awaited(self) -> dict[str, bool]:
        """Return, for each large load, whether clustering should leave its steps alone for now.

        A tank is one plain block, which clustering follows as well as the network does.
        """
        return {
            kind_load(kind): kind in ANNOUNCED and self.large.hides_others(kind)
            for kind in self.large.chances
        }

    def runs_programmes(self, load: str) -> bool:
        """Return whether the load is a washer, a dishwasher or a dryer."""
        track = self.roster.track(load)
        return track is not None and track.kind in LAUNDRY

    def is_live(self, load: str) -> bool:
        """Return whether the load is announced from here, and not by its steps."""
        track = self.roster.kinds.get(load)
        return (track is not None and track.kind in ANNOUNCED) or self.runs_programmes(load)

    def current(self, load: str, now: float) -> Run | None:
        """Return a load's announced run so far."""
        return self.listener.current(load, now) or self.large_runs.current(load, now)

    def power_w(self, load: str) -> float | None:
        """Return what a load draws, by the live estimate."""
        newest_w = self.unsettled_w[-1] if self.unsettled_w else math.inf
        if math.isnan(newest_w):
            return None
        return self.listener.power_w(load) + min(self.large_runs.power_w(load), newest_w)

    def lend(self, load: str, kind: str) -> bool:
        """Start learning a plug's load, and return whether it could be followed from here."""
        loans = self.roster.loans
        loan = loans.get(load)
        if self._network is None:
            return False
        if not (loan and loan.followed) and not self.roster.can_learn(load, kind, self._table):
            self.unlend(load)
        elif loan is None:
            loans[load] = Loan(Track(load, kind), self.end)
        elif loan.track.kind != kind:
            loan.track.kind = kind
            loan.forget()
            loan.fit(self._network, self.history.mains, self.roster.levels_w())
        return load in loans

    def fit(self, loan: Loan, mains: Series) -> None:
        """Learn a lent load again, given what the plugs left of the mains in its days."""
        if self._network:
            loan.fit(self._network, mains, self.roster.levels_w())

    def unlend(self, load: str) -> None:
        """Forget a lent load."""
        self.roster.loans.pop(load, None)
        self.listener.forget(load)

    def follow_quality(self, load: str) -> float | None:
        """Return a lent load's energy F1 on days not fitted on, or None if it is too early."""
        loan = self.roster.loans.get(load)
        return loan.quality if loan else None

    def follow(self, load: str, since: float, out: list[Report]) -> None:
        """Book a lent load from the mains, back to when its plug went."""
        roster, loan = self.roster, self.roster.loans.get(load)
        if loan is None or loan.followed or self._network is None:
            return
        self._file()
        loan.begin_following(bin_at(since), self._network, self.history.mains, roster.levels_w())
        start = max(bin_at(since), self.history.mains.start)
        if start < self._settled_until:
            fill_in(self._network, roster, loan, self.history, start, self._settled_until, out)

    def unfollow(self, load: str, since: float, out: list[Report]) -> None:
        """Leave a load to its plug again, and take back what was booked after it returned."""
        loan = self.roster.loans.get(load)
        if loan and loan.followed:
            loan.followed, loan.lent_at = False, self.end
            loan.track.withdraw(bin_at(since), self.history, out)
            self.listener.forget(load)

    @property
    def _settled_until(self) -> int:
        return self.end - len(self.unsettled_w)

    def _newest_w(self, bins: int) -> Floats32:
        mains_w = self.history.mains.get(self.end - bins, self.end)
        mains_w[-len(self.unsettled_w) :] = self.unsettled_w
        return mains_w

    def _listen_to_large(self, out: list[Report]) -> None:
        roster, runs = self.roster, self.large_runs
        tracks = {
            load: track
            for load, track in roster.of(*ANNOUNCED).items()
            if load in runs.runs or (roster.believes(track) and not roster.is_lent(track.kind))
        }
        wanted = tracks or any(map(self.large.hides_others, self.large.chances))
        if wanted and runs.is_due(self.end, self.unsettled_w):
            shares = self._large_shares(self._newest_w(READ_BINS), remember=False)
            runs.take(self.end, tracks if shares else {}, shares, out)

    def _large_shares(self, mains_w: Floats32, *, remember: bool) -> dict[str, Share]:
        shares = self.large.share(
            self.end, mains_w, self.phases.imbalance_w(self.end, mains_w), remember=remember
        )
        taken = (it.power_w for kind, it in shares.items() if self.large.hides_others(kind))
        self.history.put_underlying(self.end, sum(taken, np.zeros(READ_BINS, np.float32)))
        return shares

    def _file(self) -> None:
        self.phases.file(self.end)
        if self.unsettled_w:
            self.history.put(self._settled_until, self.unsettled_w, self.plugs_w)
        for loan in self.roster.loans.values():
            loan.file(self.end)

    def _fit_one(self) -> None:
        due = next((loan for loan in self.roster.loans.values() if loan.fit_is_due), None)
        if due and self._network:
            due.fit(self._network, self.history.mains, self.roster.levels_w())

    def _window(self) -> Window:
        history, end = self.history, self.end
        mains_w = history.mains.get(end - READ_BINS, end)
        first, last = dict[str, Share](), dict[str, Share]()
        for kind, share in self._large_shares(mains_w, remember=True).items():
            self.roster.kinds[kind_load(kind)].chance = self.large.chances[kind]
            turn = first if self.large.hides_others(kind) else last
            turn[kind_load(kind)] = share[-WINDOW_BINS:]
        mains_w = mains_w[-WINDOW_BINS:]
        phases_w = self.phases.own_w(end, mains_w + history.plugs.get(end - WINDOW_BINS, end))
        return Window(mains_w, history.without_underlying(end, mains_w), phases_w, first, last)

    def _share_out(self, until: int) -> Shares:
        self._file()
        start, offset = self._settled_until, self.end - WINDOW_BINS
        remainder_w = np.array(self.unsettled_w[: until - start])
        del self.unsettled_w[: until - start], self.plugs_w[: until - start]
        found: dict[str, Share] = {}
        if self._network and np.isnan(remainder_w).all():
            nothing = np.zeros(len(remainder_w), np.float32)
            found = {track.load: Share(nothing, nothing) for track in self.roster.booked}
        elif self._network:
            whole = share_window(self._network, self.roster, self._window())
            found = {load: share[start - offset : until - offset] for load, share in whole.items()}
        power_w = {load: share.power_w.astype(np.float64) for load, share in found.items()}
        return Shares(start * BIN_S, remainder_w, power_w, found)
