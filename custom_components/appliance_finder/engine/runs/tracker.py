"""Follows one plug's power, and says when its appliance starts and finishes."""

import math
from dataclasses import dataclass, field

from ..codec import with_times_moved
from ..kinds import USUAL_IDLE_W, RunStyle
from ..pace import Pace
from ..reports import EventType, Noticed, Report, Run, Settled
from ..units import MINUTE_S, floor_to
from .levels import Levels
from .low_work import DRAIN_S, DRAIN_W, HUM_W, PUMP_W, hum_w, line_over_w, taper_line_w
from .open_run import REVERSAL_S, OpenRun
from .over import Weights, wait_s
from .phases import Phase, phase
from .rejoin import DELAY_S, continues, is_scrap
from .reloads import loads
from .rhythm import Rhythm
from .rules import LAUNDRY, LAUNDRY_IDLE_W, RULES, SESSIONS
from .signs import Silence
from .starts import GUARD_REST_S, Start, absorb, is_work, settles_at
from .stops import PastStops

# The level is sampled this often, and standby is worked out afresh every few samples.
_SAMPLE_S = MINUTE_S
_REVIEW_S = 10 * MINUTE_S
# How soon to look again at a start that is not yet decided.
_RECHECK_START_S = 5.0
# An outage this long may have hidden the ending, so there is no use in waiting for one.
_BLIND_S = 4 * MINUTE_S


@dataclass(slots=True)
class RunTracker:
    """Cuts one load's power into runs."""

    load: str
    style: RunStyle = RunStyle.UNKNOWN
    idle_w: tuple[float, float] = USUAL_IDLE_W
    deadline: float = math.inf
    standby_w: float = 0.0
    # Above this, it is busy. It is the lower of the plug's usual line and the latest run's own.
    work_w: float = 0.0
    usual_line_w: float = 0.0
    own_line_w: float = math.inf
    # The held power, which has been counted up to `time`.
    time: float = -math.inf
    power_w: float | None = None
    busy: bool = False
    lost_at: float = -math.inf
    # When a finish was announced before a restart. The history may end before it.
    closed_at: float = -math.inf
    # Until then, a reading only adds energy.
    next_chore: float = -math.inf
    pace: Pace = field(default_factory=Pace)
    rested_at: float | None = None
    # The last sign of a programme, or of the crease guard that followed it.
    guarded_at: float = -math.inf
    open_run: OpenRun | None = None
    # A run that has finished, but may yet pump out or tumble.
    finished: OpenRun | None = None
    # The run that was learnt from last.
    last: Run | None = None
    levels: Levels = field(default_factory=Levels)
    stops: PastStops = field(default_factory=PastStops)
    rhythm: Rhythm = field(default_factory=Rhythm)

    @property
    def step_s(self) -> float:
        """Return the time between the plug's readings, up to a minute."""
        return min(max(self.pace.so_far_s or MINUTE_S, 1.0), MINUTE_S)

    def set_style(self, style: RunStyle, idle_w: tuple[float, float], now: float) -> None:
        """Go by another style from now on. An open run carries on under its rules."""
        if style is self.style and idle_w == self.idle_w:
            return
        was_laundry, self.style, self.idle_w = self.style in LAUNDRY, style, idle_w
        self.own_line_w = math.inf
        self._advance(now)
        if self.open_run and style in LAUNDRY and not was_laundry:
            self.open_run.drop_idling(LAUNDRY_IDLE_W, DELAY_S)
        if self.power_w is not None:
            self._review(self.power_w)
            self.deadline = now

    def update(self, time: float, power_w: float | None, out: list[Report]) -> None:
        """Take a reading, or None when the sensor becomes unavailable."""
        held_w = self.power_w
        if power_w is None:
            self._lose(time, out)
            return
        if held_w is None:
            self._regain(time, power_w, out)
            return
        if time >= self.next_chore:
            self._advance(time)
        else:
            if open_run := self.open_run:
                open_run.energy_ws += held_w * (time - self.time)
            self.time = time
        self.power_w = power_w
        self.pace.note(time)
        if (power_w > self.work_w) != self.busy:
            self._cross(out)

    def wake(self, now: float, model: Weights, out: list[Report]) -> None:
        """Decide whatever has fallen due while there were no readings."""
        if self.power_w is None:
            return
        self._advance(now)
        self._follow_low_work(self.power_w)
        if (self.power_w > self.work_w) != self.busy:
            self._cross(out)
        self.deadline = math.inf
        if self.open_run and not self.open_run.announced:
            self.deadline = self._try_start(self.open_run, out)
        if self.open_run and self.open_run.announced:
            self.deadline = self._try_finish(self.open_run, model, out)
        if self.finished and not self.open_run:
            if now >= settles_at(self.style, self.finished):
                self._settle(out)
            else:
                self.deadline = settles_at(self.style, self.finished)
        self._draw_line(self.own_line_w)

    def judge(self, silence: Silence, model: Weights) -> float:
        """Return how long to wait before looking again, or zero if the run is over."""
        return wait_s(model, silence)

    def close(self, now: float, out: list[Report]) -> None:
        """Settle everything, and announce nothing. It is then idle until the next reading."""
        self._lose(now, out)
        self._settle(out)
        open_run, self.open_run = self.open_run, None
        if open_run and open_run.announced:
            run = open_run.run(open_run.end, open_run.end_ws, now)
            if self._is_real(run):
                out.append(Settled(self.load, run))

    def current(self, now: float) -> Run | None:
        """Return the announced run so far."""
        open_run = self.open_run
        if not open_run or not open_run.announced:
            return None
        now = max(now, self.time)
        ahead = open_run.held_until(self.power_w or 0.0, self.time, now)
        return ahead.run(now, ahead.energy_ws, now)

    def phase(self, now: float) -> Phase | None:
        """Return what a washer, dishwasher or dryer is doing in its announced run."""
        if self.style not in LAUNDRY or self.power_w is None or not self.open_run:
            return None
        now = max(now, self.time)
        ahead = self.open_run.held_until(self.power_w, self.time, now)
        minutes = math.ceil((now - ahead.start) / MINUTE_S) or 1
        return phase(self.style, ahead.last_minutes_w(minutes, now), self.power_w)

    def resume(self, run: Run | None, now: float) -> None:
        """After its past was played again: make this the announced run, whatever that showed."""
        own = self.open_run if self.open_run and self.open_run.announced else None
        if own and run and abs(own.start - run.start) < MINUTE_S:
            return
        if own or run:
            self.open_run, self.busy = OpenRun.resuming(run) if run else None, False
            self.time, self.power_w, self.lost_at = now, None, now

    def jump(self, now: float, by_s: float, out: list[Report]) -> None:
        """Let the open run carry on across a jump of the clock, in which no time really passed."""
        self._lose(now, out)
        self._settle(out)
        if self.open_run:
            self.open_run = with_times_moved(self.open_run, lambda time: time + by_s)
            self.open_run.hours_ws = []
        self.time, self.lost_at = self.time + by_s, self.lost_at + by_s
        self.guarded_at += by_s

    def unsettled(self, now: float) -> list[tuple[Run, OpenRun]]:
        """Return the runs that it has not given the final word on, each with its span so far."""
        found = [(self.finished, False)] if self.finished else []
        found += [(self.open_run, self.busy)] if self.open_run else []
        return [(Run(it.start, now if busy else it.end, 0.0), it) for it, busy in found]

    def forget_run(self, run: Run) -> None:
        """Unlearn a run that was not this appliance's."""
        self.stops.forget(run.start, run.end)
        if self.finished and run.start <= self.finished.start <= run.end:
            self.finished = None
        if self.last and run.start <= self.last.start <= run.end:
            self.last = None

    def _advance(self, now: float) -> None:
        """Count the held power up to now."""
        held_w, since, self.time = self.power_w, self.time, now
        sampled = floor_to(now, _SAMPLE_S)
        self.next_chore = sampled + _SAMPLE_S
        if self.open_run:
            self.open_run.hold(held_w or 0.0, since, now)
            self.next_chore = min(self.next_chore, self.open_run.next_mark)
        if held_w is not None and sampled > since:
            self.levels.add(held_w, sampled - floor_to(since, _SAMPLE_S))
            if floor_to(now, _REVIEW_S) > since:
                self._review(held_w)

    def _review(self, power_w: float) -> None:
        self.standby_w, self.usual_line_w = self.levels.review(self.style, self.idle_w, power_w)
        self._draw_line(self.own_line_w)

    def _draw_line(self, own_line_w: float) -> None:
        is_laundry = self.style in LAUNDRY
        # A display may stay lit for longer than a run takes to settle.
        is_lit = is_laundry and (self.power_w or 0.0) > self.usual_line_w
        self.own_line_w = own_line_w if self.open_run or self.finished or is_lit else math.inf
        own_w = max(self.own_line_w, self.standby_w + RULES[self.style].margin_w)
        self.work_w = own_w if is_laundry and own_w < math.inf else min(self.usual_line_w, own_w)

    def _follow_low_work(self, power_w: float) -> None:
        """Draw the line under a tapering charge, and just over a silence or a hum."""
        now, open_run = self.time, self.open_run
        if open_run is None:
            return
        if self.style in SESSIONS and open_run.announced:
            was_tapering = self.own_line_w < math.inf
            self._draw_line(taper_line_w(open_run, now, was_tapering=was_tapering))
        if self.style not in LAUNDRY:
            return
        if not self.busy and power_w > max(PUMP_W, self.standby_w + PUMP_W / 2):
            open_run.hummed_at = now
        if not open_run.announced and not self.finished:
            return
        # Only a dishwasher ends with a pump-out by itself, which may be weak.
        least_w = DRAIN_W if self.style is RunStyle.DISHWASHER else self.usual_line_w
        if not self.busy:
            if self.style is RunStyle.DISHWASHER:
                # A plug that sends means shows a pump-out in steps, which the line must not follow.
                self._draw_line(line_over_w(min(power_w, open_run.silent_w(now)), least_w))
            elif self.own_line_w < math.inf:
                self._draw_line(line_over_w(power_w, least_w))
        elif power_w >= HUM_W + PUMP_W:
            self._draw_line(math.inf)
        elif level_w := hum_w(open_run, now, is_flat=self.style is RunStyle.WASHER):
            self._draw_line(line_over_w(level_w, least_w))
            open_run.fall_to_hum(level_w, self.work_w, self.step_s, now)
            self.busy, open_run.hummed_at = False, now

    def _lose(self, time: float, out: list[Report]) -> None:
        """Stop the clock: an outage is neither work nor silence."""
        if self.power_w is None:
            return
        self._advance(time)
        if self.busy:
            self._cross(out)
        self.power_w, self.lost_at, self.deadline = None, time, math.inf

    def _regain(self, time: float, power_w: float, out: list[Report]) -> None:
        outage_s = time - self.lost_at
        if self.open_run and not self.open_run.announced and outage_s > _BLIND_S:
            self.open_run = None
        self._advance(time)
        if open_run := self.open_run:
            open_run.unseen_s += outage_s
            if outage_s > _BLIND_S:
                open_run.blind_until = time
            was_closed = open_run.announced and self.lost_at <= self.closed_at <= time
            if was_closed or outage_s > RULES[self.style].max_outage_s:
                self._finish(open_run, out)
        self.power_w, self.pace.last, self.rested_at = power_w, time, None
        self._review(power_w)
        if (power_w > self.work_w) != self.busy:
            self._cross(out)
        self.deadline = time

    def _cross(self, out: list[Report]) -> None:
        """Go from idle to busy, or back."""
        now, open_run = self.time, self.open_run
        self.busy = not self.busy
        if open_run is None:
            open_run = self.open_run = OpenRun(now, now, now)
            self.next_chore = min(self.next_chore, open_run.next_mark)
        if self.busy:
            open_run.rise(now, self.step_s)
            if self.rested_at is not None and now - self.rested_at > REVERSAL_S:
                self.rhythm.add(now - self.rested_at)
        else:
            open_run.fall(now, self.power_w or 0.0, self.step_s)
            if is_work(self.style, open_run, self.step_s, now):
                open_run.work_until(now)
            self.rested_at = now
        if not open_run.announced:
            self.deadline = self._try_start(open_run, out)
        elif self.busy:
            self.deadline = self._next_look()
        else:
            self.deadline = max(now, open_run.end + RULES[self.style].wait_s)

    def _next_look(self) -> float:
        """Return when to look at the line again, while it is busy."""
        if self.style in LAUNDRY:
            return self.time + MINUTE_S
        return self.time + DRAIN_S if self.own_line_w < math.inf else math.inf

    def _try_start(self, open_run: OpenRun, out: list[Report]) -> float:
        """Announce a run if it has shown enough, and return when to look again."""
        now = self.time
        start = Start(self.style, open_run, self.finished, self.usual_line_w, self.step_s, now)
        if not start.is_real(self.guarded_at):
            return self._await_start(open_run, start.give_up_at())
        self._settle(out)
        open_run.announced = True
        so_far = open_run.run(now, open_run.energy_ws, now)
        out.append(Noticed(self.load, EventType.STARTED, now, so_far))
        return self._next_look() if self.busy else now

    def _try_finish(self, open_run: OpenRun, model: Weights, out: list[Report]) -> float:
        """Finish the announced run if it is over, and return when to look again."""
        if self.busy:
            return self._next_look()
        now, silent_since = self.time, open_run.end + open_run.unseen_s
        if now < (due := silent_since + RULES[self.style].wait_s):
            return due
        if self.style is RunStyle.PULSED:
            due = silent_since + self.rhythm.wait_s()
        elif self.style in LAUNDRY and open_run.end > open_run.start:
            if (open_run.blind_until or -math.inf) > open_run.end - _BLIND_S:
                due = silent_since + _BLIND_S
            else:
                plug = self.power_w or 0.0, self.standby_w, self.step_s
                silence = Silence.of(self.style, open_run, self.stops.runs, *plug, now)
                due, open_run = now + self.judge(silence, model), silence.worked
        if now >= due:
            self._finish(open_run, out)
        return due

    def _await_start(self, open_run: OpenRun, give_up: float) -> float:
        """Drop activity that came to nothing, and return when to look again."""
        now = self.time
        if now < give_up:
            if self.busy:
                return now + _RECHECK_START_S
            return min(give_up, now + MINUTE_S) if self.style in LAUNDRY else give_up
        if open_run.start <= self.guarded_at + GUARD_REST_S:
            self.guarded_at = open_run.end
        if self.finished:
            absorb(self.style, self.finished, open_run, now)
        self.open_run, self.busy = None, False
        return now

    def _finish(self, open_run: OpenRun, out: list[Report]) -> None:
        now, self.open_run = self.time, None
        if self.style is RunStyle.WASHER:
            *earlier, open_run = loads(open_run, now)
            for load in earlier:
                self.finished = load
                self._settle(out)
        run = open_run.run(open_run.end, open_run.end_ws, now)
        if not self._is_real(run):
            out.append(Noticed(self.load, EventType.CANCELLED, now, run))
            return
        out.append(Noticed(self.load, EventType.FINISHED, now, run))
        if self.style in LAUNDRY:
            open_run.idle_w = self.power_w or 0.0
            self.finished, self.guarded_at = open_run, now
            open_run.stop()
        else:
            out.append(Settled(self.load, run))

    def _is_real(self, run: Run) -> bool:
        return self.style not in LAUNDRY or not is_scrap(run, self.style)

    def _settle(self, out: list[Report]) -> None:
        """Give the final word on the last programme, and learn from it if all of it was seen."""
        open_run, self.finished = self.finished, None
        if open_run is None:
            return
        run = open_run.run(open_run.end, open_run.end_ws, open_run.end)
        out.append(Settled(self.load, run))
        last, self.last = self.last, None
        if open_run.blind_until is not None:
            return
        if last and continues(last, run, self.style):
            self.stops.learn_resumed(open_run, run.start - last.end)
        else:
            self.stops.learn(self.style, open_run)
        self.last = Run(run.start, run.end, run.energy_kwh)
