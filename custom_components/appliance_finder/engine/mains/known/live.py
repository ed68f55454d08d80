"""Announces a washer's, dishwasher's or dryer's programme while it runs."""

from collections.abc import Container
from dataclasses import dataclass, field, replace

import numpy as np

from ...reports import EventType, Noticed, Report, Run
from ...units import BIN_S, MINUTE_S, Floats32
from .heating import Heating
from .inputs import KINDS
from .network import Network
from .roster import Roster
from .series import Series
from .spans import LAUNDRY, as_run
from .track import Share, Track

TICK_BINS = int(3 * MINUTE_S / BIN_S)
# A start needs the network to have been this sure for this long: a kettle is over by then.
SURE, SURE_BINS = 0.92, int(8 * MINUTE_S / BIN_S)
# Hindsight can make it so, about bins up to this old.
LATEST_BINS = int(20 * MINUTE_S / BIN_S)
RUNNING = 0.5
# A programme is over when it has seemed so for this long.
QUIET_BINS = int(9 * MINUTE_S / BIN_S)
# A start was false if, looking back, the network was never this sure of it.
BELIEVED = 0.85
# Nothing can have started while the mains has risen less than a drum motor makes it.
STIR_W, STIR_BINS = 250.0, int(15 * MINUTE_S / BIN_S)


@dataclass(slots=True)
class Programme:
    """An announced run."""

    start: int
    # Its power from its first bin until it was last seen at work, and now.
    so_far_w: Floats32
    power_w: float

    @property
    def run(self) -> Run:
        """Return it as far as it has got."""
        return as_run(self.start, self.so_far_w)


@dataclass(frozen=True, slots=True)
class _Subject:
    """A load to listen for, and the best record of its past."""

    track: Track
    level_w: float
    past: Series

    def may_heat_again(self, start: int, run_w: Floats32, mains_w: Floats32) -> bool:
        if self.track.kind != "dishwasher":
            return False
        # The part of this run that has settled is no whole programme to learn from.
        heating = Heating.learn(self.past.power_w[: max(start - self.past.start, 0)], self.level_w)
        return heating is not None and not heating.is_over(run_w, mains_w)


@dataclass(slots=True)
class Listener:
    """Runs the network on the newest bins, every few minutes while anything stirs."""

    programmes: dict[str, Programme] = field(default_factory=dict)
    # For each load, the bin before which its work has been announced.
    closed_at: dict[str, int] = field(default_factory=dict)

    def current(self, load: str, now: float) -> Run | None:
        """Return a load's announced run so far."""
        programme = self.programmes.get(load)
        return replace(programme.run, end=now) if programme else None

    def power_w(self, load: str) -> float:
        """Return what a load draws."""
        return self.programmes[load].power_w if load in self.programmes else 0.0

    def forget(self, load: str) -> None:
        """Stop listening for a load."""
        self.programmes.pop(load, None)
        self.closed_at.pop(load, None)

    def listen(
        self, network: Network, roster: Roster, end: int, mains_w: Floats32, out: list[Report]
    ) -> None:
        """Take the window that ends now, at bin `end`."""
        # A start takes minutes to show anyway, so it is looked for half as often as a finish.
        if not self.programmes and end % (2 * TICK_BINS):
            return
        risen_w = np.nanmax(mains_w[-STIR_BINS:]) - np.nanmin(mains_w[-4 * STIR_BINS :])
        if not self.programmes and risen_w <= STIR_W:
            return
        waiting = _subjects(roster, self.programmes)
        # A load whose kind was corrected in mid-run is no longer announced from here.
        loads = {subject.track.load for subject in waiting}
        self.programmes = {load: it for load, it in self.programmes.items() if load in loads}
        while waiting:
            # One pass serves one load of each kind.
            slots = {KINDS.index(subject.track.kind): subject for subject in waiting}
            waiting = [it for it in waiting if slots[KINDS.index(it.track.kind)] is not it]
            levels_w = roster.levels_w()
            levels_w[list(slots)] = [subject.level_w for subject in slots.values()]
            estimate = network.window(mains_w, levels_w)
            power_w, running = estimate.power_w, estimate.running
            for slot, subject in slots.items():
                share = Share(power_w[:, slot], running[:, slot])
                if subject.track.load in self.programmes:
                    self._continue(subject, end, share, mains_w, out)
                else:
                    self._begin(subject.track, end, share, out)

    def _begin(self, track: Track, end: int, share: Share, out: list[Report]) -> None:
        share = share[max(len(share.running) - (end - self.closed_at.get(track.load, 0)), 0) :]
        if len(share.running) < SURE_BINS or _surest(share.running[-LATEST_BINS:]) <= SURE:
            return
        so_far_w = share.power_w[track.shape.spans(share.running > RUNNING)[-1][0] :].copy()
        if so_far_w.sum() * BIN_S >= track.shape.least_ws / 2:
            programme = Programme(end - len(so_far_w), so_far_w, _now_w(share))
            self.programmes[track.load] = programme
            out.append(Noticed(track.load, EventType.STARTED, end * BIN_S, programme.run))

    def _continue(
        self, subject: _Subject, end: int, share: Share, mains_w: Floats32, out: list[Report]
    ) -> None:
        track, programme = subject.track, self.programmes[subject.track.load]
        # How much of the run is older than the window.
        older = end - len(share.running) - programme.start
        share = share[max(-older, 0) :]
        programme.power_w = _now_w(share)
        # After an outage longer than the window, any work in it is another run.
        if older <= len(programme.so_far_w):
            run_w = np.concatenate([programme.so_far_w[: max(older, 0)], share.power_w])
            (working,) = (share.running > RUNNING).nonzero()
            idle_bins = len(share.running) - (int(working[-1]) + 1 if len(working) else 0)
            if len(working):
                programme.so_far_w = run_w[: len(run_w) - idle_bins]
            if idle_bins < QUIET_BINS or subject.may_heat_again(programme.start, run_w, mains_w):
                return
        # A run that began before the window has outlasted any mistake.
        believed = older > 0 or _surest(share.running) > BELIEVED
        real = believed and track.shape.fits(programme.so_far_w)
        event = EventType.FINISHED if real else EventType.CANCELLED
        out.append(Noticed(track.load, event, end * BIN_S, programme.run))
        del self.programmes[track.load]
        self.closed_at[track.load] = end


def _subjects(roster: Roster, announced: Container[str]) -> list[_Subject]:
    loans = [loan for loan in roster.followed if loan.track.kind in LAUNDRY]
    subjects = [_Subject(it.track, float(it.levels_w[it.slot]), it.plug) for it in loans]
    for track in roster.kinds.values():
        free = track.kind in LAUNDRY and not roster.is_lent(track.kind) and roster.believes(track)
        if free or track.load in announced:
            subjects.append(_Subject(track, track.evidence.level_w, track.booked))
    return subjects


def _surest(running: Floats32) -> float:
    """Return the highest probability that was kept up for SURE_BINS."""
    return float(np.convolve(running, np.ones(SURE_BINS), "valid").max()) / SURE_BINS


def _now_w(share: Share) -> float:
    return float(share.power_w[-2:].mean())
