"""Remembers where this appliance's last runs paused, and where they ended."""

from dataclasses import dataclass, field, replace
from typing import Self

from ..kinds import RunStyle
from ..units import MINUTE_S, Floats
from .endings import minutes_since_heating
from .low_work import DRAIN_S
from .open_run import OpenRun

KEPT_RUNS = 16
_KEPT_PAUSES = 4
# Its latest power is the mean over this many minutes, which takes in most of a spin.
_LATELY = 6


@dataclass(frozen=True, slots=True)
class Point:
    """How far a run has got: in minutes, in energy, and in minutes since it last heated."""

    minute: int
    wh: int
    cooling: int
    lately_w: int

    @classmethod
    def after(cls, minutes_w: Floats) -> Self:
        """Return the point reached by drawing that power."""
        wh, lately_w = round(minutes_w.sum() / 60), round(minutes_w[-_LATELY:].mean())
        return cls(len(minutes_w), wh, minutes_since_heating(minutes_w), lately_w)

    def distance(self, other: Point) -> float:
        """Return up to 1 if the two could be one step of one programme.

        Heating takes longer in winter and with a full load, but what follows it goes by the clock.
        """
        return max(
            abs(self.cooling - other.cooling) / (2 + 0.15 * other.cooling),
            abs(self.minute - other.minute) / (3 + 0.2 * other.minute),
            abs(self.wh - other.wh) / (20 + 0.3 * other.wh),
        )


@dataclass(frozen=True, slots=True)
class Stops:
    """Where one run paused, and where it ended."""

    start: float
    # Where it paused, and for how many seconds.
    pauses: tuple[tuple[Point, int], ...]
    ending: Point
    # What it drew once it had finished.
    idle_w: float
    # Whether a crease guard followed.
    guarded: bool = False


@dataclass(slots=True)
class PastStops:
    """The stops of the last few runs of a washer, dishwasher or dryer."""

    runs: list[Stops] = field(default_factory=list)

    def learn(self, style: RunStyle, open_run: OpenRun) -> None:
        """Remember a run that has been stopped."""
        minutes_w = open_run.minutes_w(open_run.end)

        def point(time: float) -> Point:
            left = round((open_run.end - time) / MINUTE_S)
            return Point.after(minutes_w[: max(1, len(minutes_w) - left)])

        rests = _rests(open_run) if style is RunStyle.DISHWASHER else open_run.pauses
        longest = sorted(rests, key=lambda pause: -pause[1])[:_KEPT_PAUSES]
        pauses = tuple((point(start), round(length_s)) for start, length_s in longest)
        ending, idle_w = point(open_run.end), round(open_run.idle_w, 1)
        self.runs.append(Stops(open_run.start, pauses, ending, idle_w, open_run.guarded))
        del self.runs[:-KEPT_RUNS]

    def learn_resumed(self, open_run: OpenRun, pause_s: float) -> None:
        """Learn that the last run had only paused, and that this was the rest of it."""
        if not self.runs:
            return
        first, rest = self.runs[-1], Point.after(open_run.minutes_w(open_run.end))
        paused, elapsed = first.ending, round(pause_s / MINUTE_S) + rest.minute
        cooling = rest.cooling if rest.cooling < rest.minute else paused.cooling + elapsed
        self.runs[-1] = replace(
            first,
            pauses=((paused, round(pause_s)), *first.pauses)[:_KEPT_PAUSES],
            ending=Point(paused.minute + elapsed, paused.wh + rest.wh, cooling, rest.lately_w),
            guarded=open_run.guarded,
        )

    def forget(self, start: float, end: float) -> None:
        """Unlearn the runs that started in that time."""
        self.runs = [it for it in self.runs if not start <= it.start <= end]


def _rests(open_run: OpenRun) -> list[tuple[float, float]]:
    """Return its pauses. One that only a pump-out parts from the next lasts until that one ends.

    A weak pump-out is seen on some days and not on others, and the drying goes on either way.
    """
    rests = list[tuple[float, float]]()
    for start, length_s in reversed(open_run.pauses):
        goes_on = rests and rests[-1][0] - start - length_s < DRAIN_S
        rests.append((start, sum(rests[-1]) - start if goes_on else length_s))
    return rests
