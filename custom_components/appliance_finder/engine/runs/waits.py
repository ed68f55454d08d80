"""Learns where this appliance's programmes pause, and where they end."""

import math
from dataclasses import dataclass, field, replace
from statistics import median
from typing import Self

import numpy as np

from ..kinds import RunStyle
from ..units import MINUTE_S, Floats
from .endings import (
    DISH_SOAK_S,
    SOAK_S,
    Stage,
    count_heatings,
    is_pre_rinse,
    minutes_since_heating,
    stage,
)
from .low_work import CIRCULATE_S
from .open_run import OpenRun

_KEPT_RUNS = 10
_KEPT_PAUSES = 5
# After an ending that this appliance is known for.
_PROMPT_S = 90.0
_PROMPT_DISHES_S = 60.0
# Longer than a fill, and shorter than it takes to swap loads.
_CAREFUL_S = 4.6 * MINUTE_S
# Longer than the pauses between a dishwasher's phases.
_PATIENT_S = 8.5 * MINUTE_S
# An eco programme can circulate water for this long on very little power.
_ECO_PHASE_S = 60 * MINUTE_S
# A pause up to this long is waited out if it was ever seen at this point. A longer one must be a
# habit, or one opened door would make the next finishes late.
_CHEAP_WAIT_S = 7 * MINUTE_S
_HABIT_SHARE = 0.75
# Valves, fans and slow pumps draw this much more than a machine that has finished.
_HUM_W = 5.0
# A slow plug can miss a turning drum this many times in a row.
_MISSED_READINGS = 4
# Stirring that follows a spin for this long is a crease guard, or twice as long the first time.
# It must also last this many readings, because a slow plug can make a rinse look like one.
_GUARD_S = 3.5 * MINUTE_S
_GUARD_READINGS = 15
# A crease guard draws less than this share of what the wash mostly did.
_GUARD_SHARE = 0.75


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
class Stops:
    """Where one run paused, and where it ended."""

    start: float
    # Where it paused, and for how many seconds.
    pauses: tuple[tuple[Point, int], ...]
    ending: Point
    # What it drew once it had finished.
    idle_w: int
    # Whether a crease guard followed.
    guarded: bool = False


@dataclass(slots=True)
class Waits:
    """The last few runs of a washer, dishwasher or dryer."""

    past: list[Stops] = field(default_factory=list)

    def wait_s(
        self, style: RunStyle, open_run: OpenRun, standby_w: float, step_s: float, now: float
    ) -> float:
        """Return how long the silence since the last work must last, to be the end."""
        minutes_w = open_run.minutes_w(now)
        here, looks = Point.after(minutes_w), stage(style, minutes_w)
        idle_w = max(standby_w, median([past.idle_w for past in self.past] or [0]))
        over_idle_w = open_run.silent_w(now) - idle_w
        wait_s = max(
            self._expected_s(style, here, looks, humming=over_idle_w > _HUM_W),
            self._outlast_pauses_s(here, open_run),
        )
        if style is RunStyle.WASHER and len(open_run.pauses) >= _MISSED_READINGS:
            # A drum at rest draws a little more than a machine that has finished.
            missed = _MISSED_READINGS * (2 if over_idle_w > 1 else 1)
            wait_s = max(wait_s, missed * step_s)
        elif style is RunStyle.DRYER and len(open_run.pauses) >= 2 and looks is not Stage.ENDING:
            # A thermostat that stops everything rests for longer as the load dries.
            wait_s = max(wait_s, min(2 * open_run.pauses[-1][1], _PATIENT_S))
        elif style is RunStyle.DISHWASHER and not self._only_ends_at(here):
            if is_pre_rinse(minutes_w):
                wait_s = max(wait_s, DISH_SOAK_S)
            hummed_s = open_run.hummed_at - open_run.end
            if count_heatings(minutes_w) < 2 and hummed_s >= _PATIENT_S:
                # Its last rinse is still to come, so that long a hum is its pump.
                wait_s = max(wait_s, min(hummed_s + _PATIENT_S, CIRCULATE_S))
        return wait_s

    def guard_wait_s(self, spun: OpenRun, step_s: float, now: float) -> float:
        """Return how long a washer must go on stirring after that run, for it to have ended."""
        minutes_w = spun.minutes_w(now)
        here, looks = Point.after(minutes_w), stage(RunStyle.WASHER, minutes_w)
        stirring_w = (spun.energy_ws - spun.end_ws) / (now - spun.end)
        if stirring_w > _GUARD_SHARE * np.median(minutes_w):
            # A wool wash does nothing but stir, before a spin as well as after it.
            return math.inf
        guarded = [past.ending for past in self.past if past.guarded]
        if any(here.is_near(ending) for ending in guarded):
            wait_s = _PROMPT_S
        elif looks is Stage.ENDING:
            wait_s = max(_GUARD_S, _GUARD_READINGS * step_s) * (1 if guarded else 2)
        else:
            return math.inf
        return max(wait_s, self._outlast_pauses_s(here, spun))

    def _only_ends_at(self, here: Point) -> bool:
        """Return whether it has ended at about this point, and never made a long pause there."""
        return any(here.is_near(past.ending) for past in self.past) and not any(
            length_s >= _CHEAP_WAIT_S and here.is_near(point)
            for past in self.past
            for point, length_s in past.pauses
        )

    def _expected_s(self, style: RunStyle, here: Point, looks: Stage, *, humming: bool) -> float:
        """Return the wait that suits how likely this is to be the end."""
        endings = sum(here.is_near(past.ending) for past in self.past)
        known = endings >= (2 if looks is Stage.MIDWAY else 1)
        if style is RunStyle.DRYER:
            # It never waits for water.
            return _PROMPT_S if known or looks is Stage.ENDING else _CAREFUL_S
        if style is RunStyle.WASHER and (known or (looks is Stage.ENDING and len(self.past) > 1)):
            return _CAREFUL_S if humming else _PROMPT_S
        if known:
            return _PROMPT_DISHES_S
        if looks is Stage.ENDING:
            return _CAREFUL_S
        if self.past and here.minute > 0.8 * median(past.ending.minute for past in self.past):
            return _PATIENT_S
        if style is RunStyle.DISHWASHER and humming:
            return _ECO_PHASE_S
        return SOAK_S if looks is Stage.MIDWAY else _PATIENT_S

    def _outlast_pauses_s(self, here: Point, open_run: OpenRun) -> float:
        """Return a wait that is longer than the pauses that it makes at about this point."""
        pauses_s = []
        for past in self.past:
            near_s = [length_s for point, length_s in past.pauses if here.is_near(point)]
            if near_s or here.is_near(past.ending):
                pauses_s.append(max(near_s, default=0))
        long_s = [length_s for length_s in pauses_s if length_s >= _CHEAP_WAIT_S]
        lately_s = [s for start, s in open_run.pauses if start + s > open_run.end - 15 * MINUTE_S]
        is_over = max(lately_s, default=0) >= _CHEAP_WAIT_S
        if long_s and len(long_s) >= _HABIT_SHARE * len(pauses_s) and not is_over:
            return max(long_s) + 3 * MINUTE_S
        longest_s = max((s for s in (*lately_s, *pauses_s) if s < _CHEAP_WAIT_S), default=0)
        return min(1.2 * longest_s + 15, _PATIENT_S)

    def learn(self, open_run: OpenRun, idle_w: float) -> None:
        """Remember a run that has been stopped."""
        minutes_w = open_run.minutes_w(open_run.end)

        def point(time: float) -> Point:
            left = round((open_run.end - time) / MINUTE_S)
            return Point.after(minutes_w[: max(1, len(minutes_w) - left)])

        longest = sorted(open_run.pauses, key=lambda pause: -pause[1])[:_KEPT_PAUSES]
        pauses = tuple((point(start), round(length_s)) for start, length_s in longest)
        ending = point(open_run.end)
        self.past.append(Stops(open_run.start, pauses, ending, round(idle_w), open_run.guarded))
        del self.past[:-_KEPT_RUNS]

    def learn_resumed(self, open_run: OpenRun, pause_s: float) -> None:
        """Learn that the last run had only paused, and that this was the rest of it."""
        if not self.past:
            return
        first, rest = self.past[-1], Point.after(open_run.minutes_w(open_run.end))
        paused, elapsed = first.ending, round(pause_s / MINUTE_S) + rest.minute
        cooling = rest.cooling if rest.cooling < rest.minute else paused.cooling + elapsed
        self.past[-1] = replace(
            first,
            pauses=((paused, round(pause_s)), *first.pauses)[:_KEPT_PAUSES],
            ending=Point(paused.minute + elapsed, paused.wh + rest.wh, cooling),
            guarded=open_run.guarded,
        )

    def forget(self, start: float, end: float) -> None:
        """Unlearn the runs that started in that time."""
        self.past = [it for it in self.past if not start <= it.start <= end]
