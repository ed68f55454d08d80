"""Learns where this appliance's programmes pause, and where they end."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from ..kinds import RunStyle
from ..units import MINUTE_S, Floats
from .endings import minutes_since_heating, usual_wait_s
from .use import Use

_KEPT_PROGRAMMES = 8
_KEPT_PAUSES = 6
# A pause up to this long is waited out if it was ever seen at this point. A longer one must be a
# habit, or one opened door would make the next finishes late.
_CHEAP_WAIT_S = 7 * MINUTE_S
_HABIT_SHARE = 0.75
_KNOWN_ENDING_WAIT_S = 75.0
# Valves, fans and slow pumps draw more than this above standby.
_HUM_W = 7.0


@dataclass(frozen=True, slots=True)
class Point:
    """How far a programme has got: in minutes, in energy, and in minutes since it last heated."""

    minute: int
    wh: int
    cooling: int

    @classmethod
    def after(cls, minutes_w: Floats) -> Self:
        """Return the point reached by drawing that power."""
        return cls(len(minutes_w), round(minutes_w.sum() / 60), minutes_since_heating(minutes_w))

    def is_near(self, other: Point) -> bool:
        """Return whether the two could be one step of one programme.

        Heating takes longer in winter and with a full load, but what follows it goes by the clock.
        """
        return (
            abs(self.cooling - other.cooling) <= 2 + 0.15 * other.cooling
            and abs(self.minute - other.minute) <= 3 + 0.2 * other.minute
            and abs(self.wh - other.wh) <= 20 + 0.3 * other.wh
        )


@dataclass(frozen=True, slots=True)
class Programme:
    """What is remembered of one run."""

    start: float
    # Where it paused, and for how many seconds.
    pauses: tuple[tuple[Point, int], ...]
    ending: Point


@dataclass(slots=True)
class Programmes:
    """The last few runs of a washer, dishwasher or dryer."""

    past: list[Programme] = field(default_factory=list)

    def wait_s(self, style: RunStyle, use: Use, standby_w: float, now: float) -> float:
        """Return how long the silence since the last work must last, to be the end."""
        minutes_w = use.minutes_w(now)
        since = max(use.end, now - MINUTE_S)
        before_ws, after_ws = use.used_ws(np.array([since, now]), now)
        humming = after_ws - before_ws > (standby_w + _HUM_W) * (now - since)
        wait_s = usual_wait_s(style, minutes_w, humming)

        here = Point.after(minutes_w)
        endings, pauses_s = 0, []
        for programme in self.past:
            ended = here.is_near(programme.ending)
            paused_s = [length_s for point, length_s in programme.pauses if here.is_near(point)]
            endings += ended
            if ended or paused_s:
                pauses_s.append(max(paused_s, default=0))
        if endings:
            wait_s = _KNOWN_ENDING_WAIT_S if endings > 1 else min(wait_s, 2 * _KNOWN_ENDING_WAIT_S)

        # A slow plug shows gentle tumbling as a string of pauses, and this may be one more.
        lately_s = [
            length_s
            for start, length_s in use.pauses
            if start > use.end - 30 * MINUTE_S and length_s < _CHEAP_WAIT_S
        ]
        longest_s = max(lately_s + [s for s in pauses_s if s < _CHEAP_WAIT_S], default=0)
        wait_s = max(wait_s, min(1.25 * longest_s + 20, _CHEAP_WAIT_S + MINUTE_S))
        long_s = [length_s for length_s in pauses_s if length_s >= _CHEAP_WAIT_S]
        if long_s and len(long_s) >= _HABIT_SHARE * len(pauses_s):
            wait_s = max(wait_s, max(long_s) + 3 * MINUTE_S)
        return wait_s

    def learn(self, use: Use, now: float) -> None:
        """Remember a run."""
        minutes_w = use.minutes_w(now)

        def point(time: float) -> Point:
            left = round((use.end - time) / MINUTE_S)
            return Point.after(minutes_w[: max(1, len(minutes_w) - left)])

        longest = sorted(use.pauses, key=lambda pause: -pause[1])[:_KEPT_PAUSES]
        pauses = tuple((point(start), round(length_s)) for start, length_s in longest)
        self.past = [*self.past, Programme(use.start, pauses, point(use.end))][-_KEPT_PROGRAMMES:]

    def learn_resumed(self, use: Use, pause_s: float, now: float) -> None:
        """Learn that the last run had only paused, and that this was the rest of it."""
        if not self.past:
            return
        first, rest = self.past[-1], Point.after(use.minutes_w(now))
        paused, elapsed = first.ending, round(pause_s / MINUTE_S) + rest.minute
        cooling = rest.cooling if rest.cooling < rest.minute else paused.cooling + elapsed
        self.past[-1] = replace(
            first,
            pauses=((paused, round(pause_s)), *first.pauses)[:_KEPT_PAUSES],
            ending=Point(paused.minute + elapsed, paused.wh + rest.wh, cooling),
        )

    def forget(self, start: float, end: float) -> None:
        """Unlearn the runs that started in that time."""
        self.past = [programme for programme in self.past if not start <= programme.start <= end]
