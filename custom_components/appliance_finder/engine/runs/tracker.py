"""Follows one plug's power, and says when its appliance starts and finishes."""

import math
from dataclasses import dataclass, field

from ..kinds import RunStyle
from ..reports import EventType, Noticed, Report, Run, Settled
from ..units import MINUTE_S, floor_to
from .levels import Levels
from .programmes import Programmes
from .rejoin import AFTERMATH_S, continues, is_scrap
from .rhythm import Rhythm
from .rules import PROGRAMMES, RULES
from .use import Use

# The level is sampled this often, and standby is worked out afresh every few samples.
_SAMPLE_S = MINUTE_S
_REVIEW_S = 10 * MINUTE_S
# How soon to look again at something that is not yet decided.
_RECHECK_S = 30.0
# A drum stops for a few seconds to turn round.
_REVERSAL_S = 10.0
# A crease guard turns the drum for less than this, and draws less than this.
_TUMBLE_S = 45.0
_TUMBLE_W = 600.0
# A programme's first pump-out may be followed by a fill this long.
_FILL_S = 5 * MINUTE_S
# What has not proved to be a programme in this time is not the start of one.
_PROVE_S = 10 * MINUTE_S
# An outage this long may have hidden the ending, so there is no use in waiting for one.
_BLIND_S = 4 * MINUTE_S


@dataclass(slots=True)
class Aftermath:
    """A programme that has finished, but may yet pump out or tumble."""

    use: Use
    idle_w: float
    until: float

    @property
    def mean_w(self) -> float:
        """Return the programme's mean power."""
        return self.use.end_ws / (self.use.end - self.use.start)


@dataclass(slots=True)
class RunTracker:
    """Cuts one load's power into runs."""

    load: str
    style: RunStyle = RunStyle.UNKNOWN
    deadline: float = math.inf
    standby_w: float = 0.0
    work_w: float = 0.0
    # The held power, which has been counted up to `time`.
    time: float = -math.inf
    power_w: float | None = None
    busy: bool = False
    lost_at: float = -math.inf
    # Until then, a reading only adds energy.
    next_chore: float = -math.inf
    # The time between the plug's readings, up to a minute.
    step_s: float = MINUTE_S
    read_at: float = -math.inf
    rested_at: float = -math.inf
    use: Use | None = None
    aftermath: Aftermath | None = None
    last: Run | None = None
    levels: Levels = field(default_factory=Levels)
    programmes: Programmes = field(default_factory=Programmes)
    rhythm: Rhythm = field(default_factory=Rhythm)

    def set_style(self, style: RunStyle, now: float) -> None:
        """Go by another style from now on. An open run carries on under its rules."""
        if style is self.style:
            return
        self.style = style
        if self.power_w is not None:
            self._advance(now)
            self.standby_w, self.work_w = self.levels.review(style, self.power_w)
            self.deadline = now

    def update(self, time: float, power_w: float | None, out: list[Report]) -> None:
        """Take a reading, or None when the sensor becomes unavailable."""
        held_w = self.power_w
        if power_w is None:
            self._lose(time, out)
            return
        if power_w < 0:
            power_w = 0.0
        if held_w is None:
            self._regain(time, power_w, out)
            return
        if time >= self.next_chore:
            self._advance(time)
        else:
            if use := self.use:
                use.energy_ws += held_w * (time - self.time)
            self.time = time
        self.power_w = power_w
        if (power_w > self.work_w) is not self.busy:
            # It falls at once to a shorter step, and forgets one slowly.
            self.step_s = min(max(time - self.read_at, self.step_s / 2), 1.2 * self.step_s, 60)
            self._cross(out)
        self.read_at = time

    def wake(self, now: float, out: list[Report]) -> None:
        """Decide whatever has fallen due while there were no readings."""
        if self.power_w is None:
            return
        self._advance(now)
        if (self.power_w > self.work_w) is not self.busy:
            self._cross(out)
        self.deadline = self._decide(out)
        if self.aftermath and not self.use:
            if now >= self.aftermath.until:
                self._settle_aftermath(out)
            else:
                self.deadline = self.aftermath.until

    def close(self, now: float, out: list[Report]) -> None:
        """Settle everything, and announce nothing: there will be no more readings."""
        self._lose(now, out)
        self._settle_aftermath(out)
        use, self.use = self.use, None
        if use and use.announced:
            run = use.run(use.end, use.end_ws, now)
            if self._is_real(run):
                out.append(Settled(self.load, run))

    def current(self, now: float) -> Run | None:
        """Return the announced run so far."""
        use = self.use
        if not use or not use.announced:
            return None
        now = max(now, self.time)
        return use.run_so_far(self.power_w or 0.0, self.time, now)

    def forget_run(self, run: Run) -> None:
        """Unlearn a run that was not this appliance's."""
        self.programmes.forget(run.start, run.end)
        if self.last and run.start <= self.last.start <= run.end:
            self.last = None

    def _advance(self, now: float) -> None:
        """Count the held power up to now."""
        held_w, since, self.time = self.power_w, self.time, now
        sampled = floor_to(now, _SAMPLE_S)
        self.next_chore = sampled + _SAMPLE_S
        if self.use:
            self.use.hold(held_w or 0.0, since, now)
            self.next_chore = min(self.next_chore, self.use.next_mark)
        if held_w is not None and sampled > since:
            self.levels.add(held_w, sampled - floor_to(since, _SAMPLE_S))
            if floor_to(now, _REVIEW_S) > since:
                self.standby_w, self.work_w = self.levels.review(self.style, held_w)

    def _lose(self, time: float, out: list[Report]) -> None:
        if self.power_w is None:
            return
        self._advance(time)
        if self.busy:
            self._cross(out)
        self.power_w, self.lost_at, self.deadline = None, time, math.inf

    def _regain(self, time: float, power_w: float, out: list[Report]) -> None:
        outage_s = time - self.lost_at
        if self.use and not self.use.announced and outage_s > _RECHECK_S:
            self.use = None
        self._advance(time)
        if use := self.use:
            use.unseen_s += outage_s
            if outage_s > _REVERSAL_S:
                use.seen_since = time
            if outage_s > RULES[self.style].max_outage_s:
                self._finish(use, out)
        self.power_w, self.read_at, self.rested_at = power_w, time, -math.inf
        self.standby_w, self.work_w = self.levels.review(self.style, power_w)
        self.wake(time, out)

    def _cross(self, out: list[Report]) -> None:
        """Go from idle to busy, or back."""
        now, use = self.time, self.use
        self.busy = not self.busy
        if use is None:
            use = self.use = Use(now, now, now)
            self.next_chore = min(self.next_chore, use.next_mark)
        elif self.busy:
            if now - use.spell_end > _REVERSAL_S:
                use.spell_start, use.spell_start_ws = now, use.energy_ws
            use.spell_end = math.inf
        else:
            use.spell_end = now
            use.busy_s += now - use.busy_since
            if self._is_work(use):
                use.work_until(now)
            self.rested_at = now
        if self.busy:
            use.busy_since = now
            if self.style not in PROGRAMMES and now - self.rested_at > _REVERSAL_S:
                self.rhythm.add(now - self.rested_at)
        if not use.announced:
            self.deadline = self._decide(out)
        elif self.busy:
            self.deadline = math.inf
        else:
            self.deadline = max(now, use.end + RULES[self.style].wait_s)

    def _is_work(self, use: Use) -> bool:
        """Return whether the latest spell is more than a dryer's crease guard."""
        if self.style is not RunStyle.DRYER:
            return True
        spell_s = self.time - use.spell_start
        spell_ws = use.energy_ws - use.spell_start_ws
        # A slow plug holds each tumble that it catches for a whole step.
        return spell_s > _TUMBLE_S + 2.5 * self.step_s or spell_ws > _TUMBLE_W * max(spell_s, 15)

    def _decide(self, out: list[Report]) -> float:
        """Start or finish a run if it is time, and return when to look again."""
        now, use = self.time, self.use
        if use is None:
            return math.inf
        if not use.announced:
            if not self._has_started(use):
                return self._await_start(use)
            self._settle_aftermath(out)
            use.announced = True
            out.append(Noticed(self.load, EventType.STARTED, now, use.run(now, use.energy_ws, now)))
        if self.busy:
            return math.inf
        silent_since = max(use.end, use.seen_since)
        due = silent_since + RULES[self.style].wait_s
        if now >= due:
            due = silent_since + self._wait_s(use)
        if now < due:
            return min(due, now + max(_RECHECK_S, (now - silent_since) / 2))
        self._finish(use, out)
        return now

    def _has_started(self, use: Use) -> bool:
        now, rules = self.time, RULES[self.style]
        busy_s = use.busy_s + (now - use.busy_since if self.busy else 0)
        if self.style not in PROGRAMMES:
            return busy_s >= rules.confirm_s or use.energy_ws >= rules.confirm_ws
        if self.style is RunStyle.DRYER:
            # Polling can fall in step with a crease guard, and show it as steady work.
            if self.aftermath and (self.power_w or 0) < self.aftermath.mean_w / 2.5:
                return False
            return use.end > use.start or (self.busy and self._is_work(use))
        spell_ws = use.energy_ws - use.spell_start_ws
        if spell_ws > max(rules.confirm_ws, _TUMBLE_W * (now - use.spell_start)):
            return True
        needed_s = rules.confirm_s + self.step_s
        if self.aftermath:
            needed_s = max(2 * needed_s, (now - use.start) / 2)
        return busy_s >= needed_s and use.energy_ws > 1.3 * self.work_w * busy_s

    def _await_start(self, use: Use) -> float:
        """Drop activity that came to nothing, and return when to look again."""
        now, rules = self.time, RULES[self.style]
        patience_s = rules.wait_s
        if self.style in PROGRAMMES:
            patience_s = 2 * _REVERSAL_S if self.style is RunStyle.DRYER else _FILL_S
            if self.aftermath and self.style is RunStyle.WASHER:
                patience_s = 90
        if now >= use.spell_end + patience_s or now >= use.start + _PROVE_S:
            self._absorb(use)
            self.use, self.busy = None, False
            return now
        if not self.busy:
            return use.spell_end + patience_s
        if self.style in PROGRAMMES:
            return now + _REVERSAL_S
        return now + 5

    def _absorb(self, scrap: Use) -> None:
        """Put a pump-out or a tumble down to the programme that has just finished."""
        if not self.aftermath:
            return
        if self.style is RunStyle.DISHWASHER:
            if scrap.end > scrap.start:
                self.aftermath.use.extend(scrap)
        else:
            self.aftermath.until = self.time + AFTERMATH_S.get(self.style, 0)

    def _wait_s(self, use: Use) -> float:
        """Return the silence that ends the run."""
        if self.style is RunStyle.PULSED:
            return self.rhythm.wait_s()
        if self.style not in PROGRAMMES:
            return 0.0
        if use.unseen_s > _BLIND_S and use.seen_since > use.end - _BLIND_S:
            return _BLIND_S
        return self.programmes.wait_s(self.style, use, self.standby_w, self.step_s, self.time)

    def _finish(self, use: Use, out: list[Report]) -> None:
        now, self.use = self.time, None
        run = use.run(use.end, use.end_ws, now)
        if not self._is_real(run):
            out.append(Noticed(self.load, EventType.CANCELLED, now, run))
            return
        out.append(Noticed(self.load, EventType.FINISHED, now, run))
        if self.style in PROGRAMMES:
            until = max(now, use.end + AFTERMATH_S[self.style])
            self.aftermath = Aftermath(use, min(use.silent_w(now), self.work_w), until)
            use.stop()
        else:
            out.append(Settled(self.load, run))

    def _is_real(self, run: Run) -> bool:
        return self.style not in PROGRAMMES or not is_scrap(run)

    def _settle_aftermath(self, out: list[Report]) -> None:
        if not self.aftermath:
            return
        use, idle_w, self.aftermath = self.aftermath.use, self.aftermath.idle_w, None
        run = use.run(use.end, use.end_ws, use.end)
        out.append(Settled(self.load, run))
        if use.unseen_s > _BLIND_S:
            self.last = None
            return
        if self.last and continues(self.last, run, self.style):
            self.programmes.learn_resumed(use, run.start - self.last.end, use.end)
        else:
            self.programmes.learn(use, idle_w, use.end)
        self.last = Run(run.start, run.end, run.energy_kwh)
