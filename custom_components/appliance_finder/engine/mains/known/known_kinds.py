"""The loads that the residual network follows in the mains: one for each kind, and lent ones."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from ...kinds import KindTable, Models
from ...reports import Candidate, Report, Run, Verdict
from ...units import BIN_S, BINS_PER_HOUR, Floats, Floats32
from .inputs import KINDS, LIVE_WINDOW_BINS, SLOTS, WINDOW_BINS
from .live import TICK_BINS, Programme, stirring
from .loan import Loan
from .network import MARGIN_BINS, Estimate, Network
from .series import Series, bin_at
from .spans import PROGRAMMES
from .track import Share, Track

# Each lent load keeps two weeks of bins, and costs a pass of the network an hour once followed.
MOST_LOANS, MOST_UNNAMED_LOANS = 12, 5
# Kinds that may be large although the table gives them no usual power.
OPEN_KINDS = ("heat_pump", "other", "unknown")
# What each kind is most often mistaken for.
LOOK_ALIKES = {
    "fridge": ("dehumidifier", "pump"),
    "kettle": ("coffee_machine", "water_heater"),
    "microwave": ("toaster", "hair_dryer"),
    "dishwasher": ("washing_machine", "water_heater"),
    "washing_machine": ("dishwasher", "dryer"),
    "dryer": ("oven", "heater"),
}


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

    mains: Series = field(default_factory=Series)
    # The bins that are not settled yet, which end at bin `end`.
    unsettled_w: list[float] = field(default_factory=list)
    end: int = 0
    tracks: dict[str, Track] = field(
        default_factory=lambda: {f"mains:{kind}": Track(f"mains:{kind}", kind) for kind in KINDS}
    )
    confirmed: list[str] = field(default_factory=list)
    loans: dict[str, Loan] = field(default_factory=dict)
    programmes: dict[str, Programme] = field(default_factory=dict)
    _network: Network | None = field(init=False, default=None)
    _table: KindTable = field(init=False, default_factory=lambda: KindTable({}, {}))

    def configure(self, models: Models) -> None:
        """Take the models. Without weights, nothing is named."""
        self._network = Network(models.mains_network) if models.mains_network else None
        self._table = models.table

    def add_bin(
        self, end: float, remainder_w: float, lent_w: Mapping[str, float], out: list[Report]
    ) -> Shares | None:
        """Take the next bin, which is NaN if unavailable. Each hour, return an earlier hour."""
        number = bin_at(end)
        # After a jump in time, what came before can wait for nothing more.
        shares = None if number == self.end + 1 else self.close(end, out)
        self.end = number
        self.unsettled_w.append(remainder_w)
        for load, loan in self.loans.items():
            loan.newest_w.append(lent_w.get(load, math.nan))
        if number % TICK_BINS == 0 and not math.isnan(remainder_w):
            self._listen(out)
        if number % BINS_PER_HOUR == 0 and len(self.unsettled_w) > MARGIN_BINS:
            shares = self._share_out(number - MARGIN_BINS)
            self._fit_one()
        return shares

    def close(self, now: float, out: list[Report]) -> Shares | None:
        """Return all that is not settled yet."""
        if self.unsettled_w:
            return self._share_out(self.end)
        return None

    def commit(self, shares: Shares, out: list[Report]) -> None:
        """Book the shares as they now stand, and settle the runs that are over."""
        start = bin_at(shares.start)
        for track in self._booked_tracks():
            if proposed := shares.proposed.get(track.load):
                power_w = shares.power_w[track.load].astype(np.float32)
                running = proposed.running * (power_w >= proposed.power_w / 2)
                track.book(start, Share(power_w, running), self.mains, out)
                if start + len(power_w) != self.end - len(self.unsettled_w) or not self.unsettled_w:
                    track.settle(self.mains, out, final=True)

    def verdicts(self) -> Mapping[str, Verdict]:
        """Return how far each kind is believed in."""
        if self._network is None:
            return {}
        return {load: _verdict(track) for load, track in self.tracks.items()}

    def teach(self, load: str, kind: str | None) -> None:
        """Take the user's word that a load is real, whatever they call it. None withdraws it."""
        self.confirmed = [other for other in self.confirmed if other != load]
        if kind and load in self.tracks:
            self.confirmed.append(load)

    def forget_run(self, load: str, run: Run) -> None:
        """Learn that a run was something else."""
        if track := self._track(load):
            track.evidence.reject(run, track.proof)

    def is_live(self, load: str) -> bool:
        """Return whether the load runs programmes, which are announced from here."""
        track = self._track(load)
        return track is not None and track.kind in PROGRAMMES

    def current(self, load: str, now: float) -> Run | None:
        """Return a programme's announced run so far."""
        return self.programmes[load].current(now) if load in self.programmes else None

    def power_w(self, load: str) -> float | None:
        """Return what a programme draws, by the live estimate."""
        if self.unsettled_w and math.isnan(self.unsettled_w[-1]):
            return None
        return self.programmes[load].power_w if load in self.programmes else 0.0

    def lend(self, load: str, kind: str) -> bool:
        """Start learning a plug's load, and return whether it could be followed from here."""
        loan = self.loans.get(load)
        if loan and loan.track.kind == kind:
            return True
        others = [other.track.kind for name, other in self.loans.items() if name != load]
        large = kind in OPEN_KINDS or self._table.kinds[kind].block_w is not None
        room = len(others) < MOST_LOANS and (
            kind in KINDS or sum(other not in KINDS for other in others) < MOST_UNNAMED_LOANS
        )
        if loan and loan.followed and self._network:
            loan.track.kind = kind
            loan.forget()
            loan.fit(self._network, self.mains, self._levels_w())
        elif self._network is None or not room or not (kind in KINDS or large):
            self.unlend(load)
        elif loan:
            loan.track.kind = kind
            loan.forget()
        else:
            self.loans[load] = Loan(Track(load, kind))
        return load in self.loans

    def unlend(self, load: str) -> None:
        """Forget a lent load."""
        self.loans.pop(load, None)
        self.programmes.pop(load, None)

    def follow_quality(self, load: str) -> float | None:
        """Return a lent load's energy F1 on days not fitted on, or None if it is too early."""
        return self.loans[load].quality if load in self.loans else None

    def follow(self, load: str, since: float, out: list[Report]) -> None:
        """Book a lent load from the mains, back to when its plug went."""
        loan = self.loans.get(load)
        if loan is None or loan.followed or self._network is None:
            return
        self._file()
        loan.begin_following(bin_at(since), self._network, self.mains, self._levels_w())
        start, end = max(bin_at(since), self.mains.start), self.end - len(self.unsettled_w)
        if start >= end:
            return
        mains_w = self.mains.get(start - MARGIN_BINS, self.end)
        estimate = self._network.sweep(mains_w, loan.levels_w)
        bins = slice(MARGIN_BINS, MARGIN_BINS + end - start)
        others = [track for track in self._booked_tracks() if track is not loan.track]
        lent_w = sum(
            (t.booked_w(start, end) for t in others if t.load in self.loans), np.float32(0)
        )
        room_w = np.nan_to_num(mains_w[bins]) - lent_w
        share = _with_standby(loan.share(estimate, mains_w)[bins], loan, room_w)
        found_w = {track.load: track.booked_w(start, end) for track in self.tracks.values()}
        self._yield(
            found_w, [(loan, share)], np.minimum(estimate.excess_w[bins], room_w - loan.standby_w)
        )
        for track in self.tracks.values():
            track.rebook(start, found_w[track.load], out)
            if track.kind == loan.track.kind and not self._believed(track):
                track.evidence.withdraw(since, track.proof)
        loan.track.book(start, share, self.mains, out)

    def unfollow(self, load: str, since: float, out: list[Report]) -> None:
        """Leave a load to its plug again, and take back what was booked after it returned."""
        loan = self.loans.get(load)
        if loan is None or not loan.followed:
            return
        track, loan.followed = loan.track, False
        start = min(max(bin_at(since), track.booked.start), track.booked.end)
        track.rebook(start, np.zeros(track.booked.end - start, np.float32), out)
        track.settle(self.mains, out, final=True)
        track.booked = Series()
        if programme := self.programmes.pop(load, None):
            programme.cancel(load, self.end, out)

    def _track(self, load: str) -> Track | None:
        return self.loans[load].track if load in self.loans else self.tracks.get(load)

    def _followed(self) -> list[Loan]:
        return [loan for loan in self.loans.values() if loan.followed]

    def _booked_tracks(self) -> Iterator[Track]:
        yield from self.tracks.values()
        yield from (loan.track for loan in self._followed())

    def _believed(self, track: Track) -> bool:
        return track.evidence.strength >= 1 or track.load in self.confirmed

    def _levels_w(self) -> Floats32:
        """Return the levels of the kinds that are believed in. Others would prove themselves."""
        levels_w = np.zeros(SLOTS, np.float32)
        for slot, track in enumerate(self.tracks.values()):
            levels_w[slot] = track.evidence.level_w * self._believed(track)
        return levels_w

    def _file(self) -> None:
        if self.unsettled_w:
            self.mains.put(self.end - len(self.unsettled_w), np.array(self.unsettled_w))
        for loan in self.loans.values():
            loan.file(self.end)

    def _fit_one(self) -> None:
        due = next((loan for loan in self.loans.values() if loan.fit_is_due), None)
        if due and self._network:
            due.fit(self._network, self.mains, self._levels_w())

    def _share_out(self, until: int) -> Shares:
        self._file()
        start = self.end - len(self.unsettled_w)
        remainder_w = np.array(self.unsettled_w[: until - start])
        del self.unsettled_w[: until - start]
        found: dict[str, Share] = {}
        if self._network and not np.isnan(remainder_w).all():
            offset = self.end - WINDOW_BINS
            found = self._shares(self._network, self.mains.get(offset, self.end))
            found = {load: share[start - offset : until - offset] for load, share in found.items()}
        elif self._network:
            nothing = np.zeros(len(remainder_w), np.float32)
            found = {track.load: Share(nothing, nothing) for track in self._booked_tracks()}
        power_w = {load: share.power_w.astype(np.float64) for load, share in found.items()}
        return Shares(start * BIN_S, remainder_w, power_w, found)

    def _shares(self, network: Network, mains_w: Floats32) -> dict[str, Share]:
        levels_w = self._levels_w()
        estimate = network.window(mains_w, levels_w)
        power_w, running = estimate.power_w, estimate.running * ~np.isnan(mains_w)[:, None]
        found = {
            load: track.within_runs(
                Share(power_w[:, slot], running[:, slot]), mains_w, float(levels_w[slot])
            )
            for slot, (load, track) in enumerate(self.tracks.items())
        }
        lent, room_w = [], np.nan_to_num(mains_w)
        for loan in self._followed():
            share = _with_standby(
                loan.share(network.window(mains_w, loan.levels_w), mains_w), loan, room_w
            )
            lent.append((loan, share))
            room_w = room_w - share.power_w
        if lent:
            standby_w = sum(loan.standby_w for loan, _ in lent)
            found_w = {load: share.power_w for load, share in found.items()}
            self._yield(
                found_w, lent, np.minimum(estimate.excess_w, np.nan_to_num(mains_w) - standby_w)
            )
            found = {
                load: Share(w, found[load].running * (w >= found[load].power_w / 2))
                for load, w in found_w.items()
            }
        return found | {loan.track.load: share for loan, share in lent}

    def _yield(
        self, found_w: dict[str, Floats32], lent: list[tuple[Loan, Share]], excess_w: Floats32
    ) -> None:
        """Lower the kinds' powers to make way for followed loads, which know better."""
        for loan, share in lent:
            work_w = np.maximum(share.power_w - loan.standby_w, 0)
            excess_w = np.maximum(excess_w - work_w, 0)
            if twin := self.tracks.get(f"mains:{loan.track.kind}"):
                # What is left of the same kind is a second appliance only if one was known already.
                left_w = np.maximum(found_w[twin.load] - work_w, 0)
                second = self._believed(twin) & (left_w > found_w[twin.load] / 3)
                found_w[twin.load] = left_w * second
        total_w = np.sum(list(found_w.values()), axis=0)
        for load, power_w in found_w.items():
            found_w[load] = power_w * np.minimum(excess_w / (total_w + 1e-3), 1)

    def _listen(self, out: list[Report]) -> None:
        """Bring the live programmes up to date, if any could be running."""
        loans = [loan for loan in self._followed() if loan.track.kind in PROGRAMMES]
        taken = {loan.track.kind for loan in loans}
        running = {
            load for load, programme in self.programmes.items() if programme.start is not None
        }
        tracks = [
            track
            for track in self.tracks.values()
            if track.load in running
            or (track.kind in PROGRAMMES and track.kind not in taken and self._believed(track))
        ]
        if self._network is None or not (loans or tracks):
            return
        mains_w = self.mains.get(self.end - LIVE_WINDOW_BINS, self.end)
        mains_w[-len(self.unsettled_w) :] = self.unsettled_w
        if not running and not stirring(mains_w):
            return
        levels_w = self._levels_w()
        for loan in loans:
            levels_w[loan.slot] = loan.levels_w[loan.slot]
        estimate = self._network.window(mains_w, levels_w)
        for track in (*tracks, *(loan.track for loan in loans)):
            programme = self.programmes.setdefault(track.load, Programme())
            programme.update(
                track.load, track.shape, self.end, _slot(estimate, KINDS.index(track.kind)), out
            )


def _slot(estimate: Estimate, slot: int) -> Share:
    return Share(estimate.power_w[:, slot], estimate.running[:, slot])


def _with_standby(share: Share, loan: Loan, room_w: Floats32) -> Share:
    """Add the standby that its plug used to count, as far as the mains has room for both."""
    return Share(np.minimum(share.power_w + loan.standby_w, np.maximum(room_w, 0)), share.running)


def _verdict(track: Track) -> Verdict:
    strength = track.evidence.strength
    probability = min(1 - 0.2**strength, 0.98)
    look_alikes = (
        Candidate(kind, min(probability, 1 - probability) / 3) for kind in LOOK_ALIKES[track.kind]
    )
    return Verdict(
        (Candidate(track.kind, probability), *look_alikes), sure=strength >= 1, ready=strength >= 1
    )
