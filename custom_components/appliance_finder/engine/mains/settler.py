"""Has the final word on each hour: what is the network's, what a load's, and what always on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, tzinfo

import numpy as np

from ..reports import Booked, Report
from ..units import BIN_S, DAY_S, HOUR_S, Floats
from .accounts import Accounts
from .catalogue import Catalogue
from .claims import KEPT_BINS, MARGIN_BINS, TAKEN, Claims
from .clustering import QUICK, Clustering
from .discovery import Discovery, is_worth_clustering
from .history import LARGE_W
from .known.known_kinds import Shares
from .loans import StepLoans
from .switchboard import Bin
from .uses import ELSEWHERE, Use

REVIEW_EVERY_S = 6 * HOUR_S


@dataclass(slots=True)
class Settler:
    """Holds uses until the network has had its say on them."""

    accounts: Accounts = field(default_factory=Accounts)
    catalogue: Catalogue = field(default_factory=Catalogue)
    clustering: Clustering = field(default_factory=Clustering)
    loans: StepLoans = field(default_factory=StepLoans)
    claims: Claims = field(default_factory=Claims)
    pending: list[Use] = field(default_factory=list)
    # The network's loads that have been put to the user, or that the user has named.
    offered: list[str] = field(default_factory=list)
    # The ends of the unsettled bins whose remainder may hold clouds.
    clouded: list[float] = field(default_factory=list)
    unreviewed: bool = False
    reviewed_until: float = 0.0
    # Those of the offered loads that run programmes.
    programmes: list[str] = field(default_factory=list)
    pruned_at: float = 0.0
    zone: tzinfo = field(init=False, default=UTC)

    def add_bin(self, bin_: Bin, out: list[Report]) -> None:
        """Count a bin."""
        self.accounts.add_bin(bin_, out)
        if bin_.clouded:
            self.clouded.append(bin_.end)

    def offer(self, load: str) -> None:
        """Take one of the network's loads as real, so that its uses found no load of their own."""
        if load not in self.offered:
            self.offered.append(load)

    def correct(self, shares: Shares, running: Sequence[Use], joining: Sequence[Use]) -> None:
        """Take from the network's shares what is better explained, or is not there.

        `running` are our loads' announced runs, and `joining` the uses that are not over yet.
        """
        count = len(shares.remainder_w)
        edges = shares.start + BIN_S * np.arange(count + 1, dtype=np.float64)
        clouded = np.isin(edges[1:], self.clouded)
        self.clouded = [end for end in self.clouded if end > edges[-1]]
        for load, power_w in shares.power_w.items():
            if load not in self.offered:
                power_w[clouded] = 0.0
        self.claims.extend(shares.start, count, shares.power_w)
        ours_w = np.zeros(count)
        for use in (*self.pending, *joining):
            if use.start < edges[-1] and use.end > edges[0] and self._label(use):
                ours_w += use.means_w(edges)
        ours_w = np.maximum(ours_w, sum((use.means_w(edges) for use in running), 0.0))
        _make_room(shares, ours_w)
        total_w = sum(shares.power_w.values(), np.zeros(count))
        affordable = self.accounts.affordable(shares.start, total_w)
        for power_w in shares.power_w.values():
            power_w *= affordable
        self.claims.extend(shares.start, count, shares.power_w)
        self.accounts.count(Booked("", shares.start, total_w * affordable))

    def book_always_on(self, shares: Shares, always_on_w: float, out: list[Report]) -> None:
        """Book the standing draw of a corrected hour."""
        room_w = np.nan_to_num(shares.remainder_w) - sum(shares.power_w.values())
        self.accounts.book_always_on(shares.start, room_w, always_on_w, out)

    def settle(
        self,
        now: float,
        until: float,
        programmes: Sequence[str],
        awaited: Mapping[str, bool],
        out: list[Report],
    ) -> None:
        """Say whose each use that ended by then is, and look for new loads among the rest."""
        self.programmes = list(programmes)
        history = self.catalogue.history
        self.loans.file(now, history)
        due = [use for use in self.pending if use.end + MARGIN_BINS * BIN_S <= until]
        self.pending = [use for use in self.pending if use.end + MARGIN_BINS * BIN_S > until]
        for use in sorted(due, key=lambda use: use.start):
            self.unreviewed |= self._settle_use(use, out)
        if self.unreviewed and until - self.reviewed_until >= REVIEW_EVERY_S:
            self.unreviewed, self.reviewed_until = False, min(until, now)
            seen = [use for use in history.uses if use.clear and not use.plugged]
            discovery = Discovery(
                self.catalogue, self.accounts, self.offered, programmes, awaited, out
            )
            for find in self.clustering.review(QUICK, now, seen, self.zone):
                if done := discovery.consider(set(find.members)):
                    self.clustering.remove(done)
        if now - self.pruned_at >= DAY_S:
            self.pruned_at = now
            self.catalogue.prune(now, {*self.offered, *self.loans.by_load})

    def _label(self, use: Use) -> str | None:
        """Return the label of the load that a use fits, unless it is rightly the network's."""
        label = None if use.plugged else self.catalogue.match(use)
        if label is None:
            return None
        claim = self.claims.on(use)
        if claim is None or claim.fraction < TAKEN or claim.booked.load not in self.offered:
            return label
        # The network knows a programme by all that surrounds its heater, and a cluster cannot.
        if claim.booked.load in self.programmes:
            return None
        return None if self.catalogue.history.has_element(claim.booked.load, use.power_w) else label

    def _settle_use(self, use: Use, out: list[Report]) -> bool:
        """Settle a use, and return whether it went to be clustered."""
        history = self.catalogue.history
        if use.plugged:
            self.loans.attribute(use, history)
            return False
        label = self._label(use)
        claim = None if use.claimant == ELSEWHERE else self.claims.on(use)
        if claim:
            use.claimant = claim.booked.load if claim.fraction >= TAKEN else None
            worth_keeping = use.power_w >= LARGE_W and len(claim.booked.power_w) < KEPT_BINS
            if claim.booked.load not in self.offered and worth_keeping:
                use.claim = claim.booked
        if use.claimant not in self.offered:
            self.loans.rehearse(use, history)
        if label:
            self.catalogue.give(use, label, self.accounts, out)
        history.add(use)
        if label or use.claimant in self.offered or not is_worth_clustering(use):
            return False
        self.clustering.add(QUICK, use, self.zone)
        return True


def _make_room(shares: Shares, ours_w: Floats) -> None:
    """Take as much from the shares as our loads drew, the largest share first."""
    if not shares.power_w or not ours_w.any():
        return
    power_w = np.array(list(shares.power_w.values()))
    room_w = np.maximum(np.nan_to_num(shares.remainder_w) - ours_w, 0.0)
    excess_w = np.where(ours_w > 0, np.maximum(power_w.sum(axis=0) - room_w, 0.0), 0.0)
    bins = np.arange(len(ours_w))
    for loads in np.argsort(-power_w, axis=0):
        taken_w = np.minimum(power_w[loads, bins], excess_w)
        power_w[loads, bins] -= taken_w
        excess_w -= taken_w
    for share_w, left_w in zip(shares.power_w.values(), power_w, strict=True):
        share_w[:] = left_w
