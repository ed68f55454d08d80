"""The tracker's working state, from the first sign of a run until it has settled as a `Run`."""

import math
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from ..reports import Run
from ..units import HOUR_S, MINUTE_S, WS_PER_KWH, Floats, Time, floor_to
from .curves import MOST_HOURS, draw_curve, used_ws, with_hours
from .endings import heating

# When the marks fill up, every other one goes. A two-hour wash is then kept in 30 s slices.
_FIRST_SLICE_S = 15.0
_MAX_MARKS = 320
# Shorter gaps are a drum turning round, and say nothing of how long to wait.
_MIN_PAUSE_S = 0.75 * MINUTE_S
_MAX_PAUSES = 16
# A drum stops for up to this long to turn round, without ending a spell.
REVERSAL_S = 10.0
# A drum that is washing never rests for this long, and one that is only stirred stops sooner.
_STIR_REST_S = 30.0
_STIR_S = MINUTE_S
# A crease guard draws less than this share of what the wash mostly did.
_GUARD_SHARE = 0.75


def _stir_rest_s(step_s: float) -> float:
    """Return the least rest between two stirs, on a plug that reads that often."""
    return max(_STIR_REST_S, 1.5 * step_s)


@dataclass(slots=True)
class OpenRun:
    """Activity since `start`, which may or may not turn out to be a run."""

    start: Time
    # When its last work ended, and the energy used by then.
    end: Time
    # When the latest spell above standby began and, unless it is still going, stopped.
    spell_start: Time
    spell_end: Time = math.inf
    spell_start_ws: float = 0.0
    end_ws: float = 0.0
    energy_ws: float = 0.0
    # What the plug's counter adds to that. It is kept apart, as it says nothing of the shape.
    missed_ws: float = 0.0
    # Time above standby, up to when it last rose above it.
    busy_s: float = 0.0
    busy_since: Time = 0.0
    announced: bool = False
    # Spells with only short rests between them make one stir: how many, and when the last began.
    stirs: int = 0
    stir_start: Time = 0.0
    # When the last long stir ended, and the energy used by then.
    steady_end: Time | None = None
    steady_ws: float = 0.0
    steady_stirs: int = 0
    # The power that it fell to after the latest spell, and the least after any earlier one.
    fell_to_w: float = math.inf
    rest_w: float = math.inf
    # Whether it went on to turn the drum now and then, after its end.
    guarded: bool = False
    # Once it has finished: what it drew then, and when it last turned the drum.
    idle_w: float = 0.0
    stirred_at: Time = -math.inf
    # When its silence was last seen to draw enough for a slow pump.
    hummed_at: Time = -math.inf
    # How long the sensor has been unavailable since its last work.
    unseen_s: float = 0.0
    # When the sensor came back from an outage that was long enough to hide an ending.
    blind_until: Time | None = None
    # The start and length of its longest pauses.
    pauses: list[tuple[Time, float]] = field(default_factory=list)
    # The energy used by the start of each slice.
    slice_s: float = _FIRST_SLICE_S
    marks_ws: list[int] = field(default_factory=lambda: [0])
    # The energy used by each full hour.
    hours_ws: list[tuple[Time, float]] = field(default_factory=list)

    @classmethod
    def resuming(cls, run: Run) -> OpenRun:
        """Carry on with an announced run, as if it had worked until now."""
        energy_ws = run.energy_kwh * WS_PER_KWH
        slice_s = _FIRST_SLICE_S
        while run.duration_s >= slice_s * _MAX_MARKS:
            slice_s *= 2
        marks_ws = used_ws(run, np.arange(run.start, run.end + 1e-3, slice_s, dtype=np.float64))
        return cls(
            start=run.start,
            end=run.end,
            spell_start=run.start,
            spell_end=run.end,
            end_ws=energy_ws,
            energy_ws=energy_ws,
            busy_s=run.duration_s,
            announced=True,
            slice_s=slice_s,
            marks_ws=np.rint(marks_ws).astype(int).tolist(),
        )

    @property
    def next_mark(self) -> float:
        """Return when the current slice ends."""
        return self.start + len(self.marks_ws) * self.slice_s

    @property
    def mean_w(self) -> float:
        """Return its mean power, up to the end of its last work."""
        return self.end_ws / (self.end - self.start)

    def hold(self, power_w: float, since: float, until: float) -> None:
        """Count a power that was held for a time."""
        while (mark := self.next_mark) <= until:
            self.marks_ws.append(round(self.energy_ws + power_w * (mark - since)))
            if len(self.marks_ws) > _MAX_MARKS:
                del self.marks_ws[1::2]
                self.slice_s *= 2
        if (hour := floor_to(until, HOUR_S)) > since:
            by_then = hour, self.energy_ws + power_w * (hour - since)
            self.hours_ws = [*self.hours_ws[-MOST_HOURS:], by_then]
        self.energy_ws += power_w * (until - since)

    def rise(self, time: float, step_s: float) -> None:
        """Note that the power has gone above standby."""
        if not self.stirs or time - self.spell_end > _stir_rest_s(step_s):
            self.stirs, self.stir_start = self.stirs + 1, time
        if time - self.spell_end > REVERSAL_S:
            self.spell_start, self.spell_start_ws = time, self.energy_ws
        self.spell_end, self.busy_since = math.inf, time

    def fall(self, time: float, power_w: float, step_s: float) -> None:
        """Note that the power is back at standby."""
        if time - self.stir_start > _STIR_S + step_s:
            self.steady_end, self.steady_ws, self.steady_stirs = time, self.energy_ws, self.stirs
        self.rest_w, self.fell_to_w = min(self.rest_w, self.fell_to_w), power_w
        self.spell_end = time
        self.busy_s += time - self.busy_since

    def fall_to_hum(self, hum_w: float, line_w: float, step_s: float, now: float) -> None:
        """Note that the latest spell has been only a hum since it was last above a line."""
        above = np.flatnonzero(np.diff(self.marks_ws) > line_w * self.slice_s)
        time = max(self.start + self.slice_s * (int(above.max(initial=-1)) + 1), self.busy_since)
        now_ws, self.energy_ws = self.energy_ws, float(self.used_ws(np.array([time]), now)[0])
        self.fall(time, hum_w, step_s)
        if time > self.busy_since:
            self.work_until(time)
        self.energy_ws = now_ws

    def busy_for_s(self, now: float) -> float:
        """Return how long it has been above standby, in all."""
        return self.busy_s + (now - self.busy_since if self.spell_end > now else 0)

    def work_until(self, time: float) -> None:
        """Take the latest spell as work, so that any silence before it was only a pause."""
        if self.spell_start - self.end >= _MIN_PAUSE_S and not self.unseen_s:
            self.pauses.append((self.end, self.spell_start - self.end))
            if len(self.pauses) > _MAX_PAUSES:
                self.pauses.remove(min(self.pauses, key=lambda pause: pause[1]))
        self.end, self.end_ws, self.unseen_s = time, self.energy_ws, 0.0

    def drop_idling(self, idle_w: float, idle_s: float) -> None:
        """Start afresh after the last time that it stayed that low for that long."""
        slices, cut = 0, 0
        for index, (before_ws, after_ws) in enumerate(pairwise(self.marks_ws), 1):
            slices = slices + 1 if after_ws - before_ws <= idle_w * self.slice_s else 0
            if slices * self.slice_s >= idle_s:
                cut = index
        self._drop_slices(cut)

    def part_at(self, paused_at: float, pause_s: float, now: float) -> tuple[OpenRun, OpenRun]:
        """Return it as two runs, one on each side of a pause."""
        paused_ws = float(self.used_ws(np.array([paused_at]), now)[0])
        missed_ws = self.missed_ws * paused_ws / self.end_ws
        pauses = [pause for pause in self.pauses if pause[0] < paused_at]
        first = replace(self, end=paused_at, end_ws=paused_ws, pauses=pauses, guarded=False)
        first.marks_ws, first.missed_ws = self.marks_ws.copy(), missed_ws
        first.stop()
        second = replace(self, missed_ws=self.missed_ws - missed_ws)
        second._drop_slices(int((paused_at + pause_s - self.start) // self.slice_s))
        return first, second

    def _drop_slices(self, cut: int) -> None:
        cut_ws = self.marks_ws[cut]
        self.start += cut * self.slice_s
        self.marks_ws = [mark_ws - cut_ws for mark_ws in self.marks_ws[cut:]]
        self.hours_ws = [(hour, hour_ws - cut_ws) for hour, hour_ws in self.hours_ws]
        self.energy_ws -= cut_ws
        self.spell_start_ws -= cut_ws
        self.steady_end = None
        self.end, self.end_ws = max(self.end, self.start), max(self.end_ws - cut_ws, 0.0)
        self.pauses = [pause for pause in self.pauses if pause[0] > self.start]

    def without_crease_guard(self, now: float) -> OpenRun:
        """Return a wash up to its last steady work, if the stirs since may be a crease guard."""
        end = self.steady_end
        if end is None or end >= self.end:
            return self
        pauses = [pause for pause in self.pauses if pause[0] < end]
        spun = replace(self, end=end, end_ws=self.steady_ws, pauses=pauses, guarded=True)
        minutes_w, stirring_w = spun.minutes_w(now), (self.energy_ws - spun.end_ws) / (now - end)
        # A wool wash does nothing but stir, before a spin as well as after it.
        is_less = stirring_w < _GUARD_SHARE * np.sort(minutes_w)[len(minutes_w) // 2]
        return spun if is_less and not heating(minutes_w)[-2:].any() else self

    def stop(self) -> None:
        """Drop what was counted after its last work."""
        del self.marks_ws[int((self.end - self.start) // self.slice_s) + 1 :]
        self.hours_ws = [it for it in self.hours_ws if it[0] <= self.end]
        self.energy_ws = self.end_ws

    def extend(self, later: OpenRun) -> None:
        """Add a last bit of work, which came after it was stopped."""
        self.hold(0.0, self.end, later.start)
        self.hold(later.end_ws / (later.end - later.start), later.start, later.end)
        self.spell_start = later.start
        self.work_until(later.end)

    def used_ws(self, times: Floats, now: float) -> Floats:
        """Return the energy that had been used by each time."""
        marked = self.start + self.slice_s * np.arange(len(self.marks_ws))
        at = np.searchsorted(marked, self.end, side="right")
        return np.interp(
            times,
            np.concatenate([marked[:at], [self.end], marked[at:], [now]]),
            [*self.marks_ws[:at], self.end_ws, *self.marks_ws[at:], self.energy_ws],
        )

    def minutes_w(self, now: float) -> Floats:
        """Return the mean power in each minute, counted back from the end of its last work."""
        count = math.ceil((self.end - self.start) / MINUTE_S) or 1
        edges = self.end - MINUTE_S * np.arange(count, -1, -1)
        return np.diff(self.used_ws(edges, now) / MINUTE_S)

    def last_minutes_w(self, count: int, now: float) -> Floats:
        """Return the mean power in each of the last minutes, whether of work or of silence."""
        return np.diff(self.used_ws(now - MINUTE_S * np.arange(count, -1, -1), now) / MINUTE_S)

    def silent_w(self, now: float) -> float:
        """Return the mean power over the last minute of the silence."""
        since = max(self.end, now - MINUTE_S)
        before_ws = self.used_ws(np.array([since]), now)[0]
        return float(self.energy_ws - before_ws) / max(now - since, 1)

    def run(self, end: float, energy_ws: float, now: float) -> Run:
        """Return it as a run that went on until `end`."""
        energy_kwh = max(energy_ws + self.missed_ws, 0.0) / WS_PER_KWH
        curve_w = draw_curve(self.start, end, _FIRST_SLICE_S, lambda at: self.used_ws(at, now))

        def used_by_hours_ws(times: Floats) -> Floats:
            exact_ws = dict(self.hours_ws)
            about_ws = self.used_ws(times, now)
            return np.array([exact_ws.get(*it) for it in zip(times, about_ws, strict=True)])

        return with_hours(Run(self.start, end, energy_kwh, curve_w), used_by_hours_ws)

    def held_until(self, power_w: float, since: float, now: float) -> OpenRun:
        """Return a copy that has also counted the power which is still held."""
        ahead = replace(self, marks_ws=self.marks_ws.copy())
        ahead.hold(power_w, since, now)
        return ahead
