"""Decides what an appliance announces, so that starts and finishes alternate and none repeats."""

import math
from dataclasses import dataclass, field

from .reports import EventType, Noticed, Run
from .units import HOUR_S, Time

# Settling takes up to two hours. A run that turns up later than this is history, not news.
_RAN_WITHIN_S = 4 * HOUR_S
# Enough live runs to cover that time, even for a fridge.
_LIVE_RUNS_KEPT = 24


@dataclass(slots=True)
class Announced:
    """What the user has been told. It is stored promptly, so that a crash repeats nothing."""

    # The loads whose runs are open. A merged appliance finishes when its last load does.
    open: list[str] = field(default_factory=list)
    # Whether the start was announced, so that the user is owed its close.
    owed: bool = False
    closed_until: Time = 0.0
    ran_until: Time = 0.0
    warned_until: Time = 0.0


@dataclass(slots=True)
class Announcer:
    """Filters what was noticed about one appliance's loads."""

    announced: Announced = field(default_factory=Announced)
    # The part of the open run that belongs to loads which have already finished.
    so_far: Run | None = None
    # A run that started while it had to keep quiet, and is still open.
    unsaid: Run | None = None
    live_spans: list[tuple[Time, Time]] = field(default_factory=list)

    @property
    def is_running(self) -> bool:
        """Return whether the user has been led to think that it runs."""
        return bool(self.announced.open)

    def join(self, load: str, run: Run) -> None:
        """Take on a run that was under way before the load was this appliance's."""
        if load not in self.announced.open:
            self.announced.open.append(load)
        self._remember(run.start)

    def notice(self, noticed: Noticed, *, quiet: bool) -> tuple[EventType, Run] | None:
        """Return what to announce, if anything. When quiet, only an owed finish is."""
        if noticed.type is EventType.STARTED:
            return self._start(noticed, quiet)
        if noticed.type in (EventType.FINISHED, EventType.CANCELLED):
            return self._close(noticed, quiet)
        if quiet or noticed.at <= self.announced.warned_until:
            return None
        self.announced.warned_until = noticed.at
        return noticed.type, noticed.run

    def speak_up(self) -> tuple[EventType, Run] | None:
        """Return the start of the open run, if that has not been announced."""
        run, self.unsaid = self.unsaid, None
        if run is None or self.announced.owed or not self.announced.open:
            return None
        self.announced.owed = True
        return EventType.STARTED, run

    def missed(self, run: Run, now: float) -> bool:
        """Return whether a settled run is news that was not caught live, and so should be told."""
        if now - run.end > _RAN_WITHIN_S or run.end <= self.announced.ran_until:
            return False
        if any(start < run.end and run.start < end for start, end in self.live_spans):
            return False
        self.announced.ran_until = run.end
        return True

    def _start(self, noticed: Noticed, quiet: bool) -> tuple[EventType, Run] | None:
        announced = self.announced
        self._remember(noticed.run.start)
        if (quiet and noticed.at < announced.closed_until) or noticed.load in announced.open:
            return None
        announced.open.append(noticed.load)
        if len(announced.open) > 1:
            return None
        self.unsaid = noticed.run
        return None if quiet else self.speak_up()

    def _close(self, noticed: Noticed, quiet: bool) -> tuple[EventType, Run] | None:
        announced, run = self.announced, noticed.run
        # After a crash, history is read again, with runs that were closed before it.
        repeated = quiet and run.end <= announced.closed_until
        if repeated or noticed.load not in announced.open:
            if repeated or not announced.open:
                self._end_spans(noticed)
            return None
        announced.open.remove(noticed.load)
        if noticed.type is EventType.FINISHED:
            self.so_far = run if self.so_far is None else _combine(self.so_far, run)
        if announced.open:
            return None
        self._end_spans(noticed)
        whole, owed = self.so_far, announced.owed
        self.so_far, announced.owed, announced.closed_until = None, False, noticed.at
        if whole is None:
            return (EventType.CANCELLED, run) if owed else None
        return (EventType.FINISHED, whole) if owed or not quiet else None

    def _remember(self, start: float) -> None:
        self.live_spans = [*self.live_spans[1 - _LIVE_RUNS_KEPT :], (start, math.inf)]

    def _end_spans(self, noticed: Noticed) -> None:
        """Close the open spans, or drop them if the start was false."""
        real = noticed.type is EventType.FINISHED or self.so_far is not None
        self.live_spans = [
            (start, min(end, noticed.at))
            for start, end in self.live_spans
            if real or end < math.inf
        ]


def _combine(first: Run, second: Run) -> Run:
    return Run(
        min(first.start, second.start),
        max(first.end, second.end),
        first.energy_kwh + second.energy_kwh,
    )
