"""Announces a heat pump, a car, an oven or a hob while it runs."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ...reports import EventType, Noticed, Report, Run
from ...units import BIN_S, MINUTE_S, WS_PER_KWH, Floats32
from ..known.series import Series
from ..known.spans import as_run
from ..known.track import Share, Track
from .inputs import FOLD

# A tank switches in one step, which the switch-on classifier announces sooner.
ANNOUNCED = ("heat_pump", "ev_charger", "oven", "stove")


@dataclass(frozen=True, slots=True)
class Rule:
    """When the network is asked, and what it must answer."""

    every_bins: int = 2 * FOLD
    # It is asked when the mains has moved this much, and at least this often during a run.
    moved_w: float = 400.0
    longest_wait_bins: int = int(20 * MINUTE_S / BIN_S)
    # A start needs it to have been this sure for two of its own bins.
    sure: float = 0.8
    running: float = 0.4


RULE = Rule()


@dataclass(slots=True)
class OpenRun:
    """An announced run."""

    start: int
    # The bin after the last in which it was seen running, and what it had used by then.
    seen_until: int
    energy_ws: float = 0.0
    power_w: float = 0.0
    recent: Series = field(default_factory=Series)

    @property
    def run(self) -> Run:
        """Return it as far as it has got. One that has lasted for days has no curve."""
        if self.recent.start <= self.start:
            return as_run(self.start, np.nan_to_num(self.recent.get(self.start, self.seen_until)))
        return Run(self.start * BIN_S, self.seen_until * BIN_S, self.energy_ws / WS_PER_KWH)

    def extend(self, end: int, power_w: Floats32, until: int) -> None:
        """Take an estimate that ends at bin `end`, in which it runs up to bin `until`."""
        new_w = power_w[: until - end + len(power_w)][-(until - self.seen_until) :]
        self.recent.put(until - len(new_w), new_w, 2 * len(power_w))
        self.seen_until, self.energy_ws = until, self.energy_ws + float(new_w.sum()) * BIN_S


@dataclass(slots=True)
class LargeRuns:
    """The large loads' runs in progress."""

    runs: dict[str, OpenRun] = field(default_factory=dict)
    # For each load, the bin before which its work has been announced.
    closed_at: dict[str, int] = field(default_factory=dict)
    asked_at: int = 0
    # Whether the last answer was one that a few more minutes may change.
    undecided: bool = False

    def current(self, load: str, now: float) -> Run | None:
        """Return a load's announced run so far."""
        return replace(self.runs[load].run, end=now) if load in self.runs else None

    def power_w(self, load: str) -> float:
        """Return what a load drew when the network was last asked."""
        return self.runs[load].power_w if load in self.runs else 0.0

    def is_due(self, end: int, newest_w: list[float]) -> bool:
        """Return whether the network may now say something new, given the latest bins."""
        since_w = [it for it in newest_w[self.asked_at - end - 1 :] if it == it]
        waited = bool(self.runs) and end - self.asked_at >= RULE.longest_wait_bins
        return self.undecided or waited or max(since_w) - min(since_w) > RULE.moved_w

    def take(
        self, end: int, tracks: Mapping[str, Track], shares: Mapping[str, Share], out: list[Report]
    ) -> None:
        """Take the shares of a window that ends now, for the loads that may be announced."""
        self.asked_at, self.undecided = end, False
        for load, track in tracks.items():
            share = shares[track.kind]
            if load in self.runs:
                self._continue(track, end, share, out)
            else:
                self._begin(track, end, share, out)

    def _begin(self, track: Track, end: int, share: Share, out: list[Report]) -> None:
        share = share[max(len(share.running) - (end - self.closed_at.get(track.load, 0)), 0) :]
        newest = share.running[-2 * FOLD :]
        if len(newest) < 2 * FOLD or newest.min() <= RULE.sure:
            self.undecided |= bool(newest[-1:].sum() > RULE.running)
            return
        start = end - len(share.running) + track.shape.spans(share.running > RULE.running)[-1][0]
        self.runs[track.load] = run = OpenRun(start, start, power_w=float(share.power_w[-1]))
        run.extend(end, share.power_w, end)
        out.append(Noticed(track.load, EventType.STARTED, end * BIN_S, run.run))

    def _continue(self, track: Track, end: int, share: Share, out: list[Report]) -> None:
        run, offset = self.runs[track.load], end - len(share.running)
        run.power_w = float(share.power_w[-1] * (share.running[-1] > RULE.running))
        pause_bins = track.shape.pause_s / BIN_S
        for first, last in track.shape.spans(share.running > RULE.running):
            if offset + first <= run.seen_until + pause_bins and offset + last > run.seen_until:
                run.extend(end, share.power_w, offset + last)
        self.undecided |= run.seen_until < end
        if end - run.seen_until > pause_bins:
            real = run.energy_ws >= track.shape.least_ws
            event = EventType.FINISHED if real else EventType.CANCELLED
            out.append(Noticed(track.load, event, end * BIN_S, run.run))
            self.closed_at[track.load] = self.runs.pop(track.load).seen_until
