"""Decides what a plug really draws, from its readings, its counter and the mains.

Nearly every reading is believed as it comes. One that is in doubt is held until the next one, or
the time, settles it. If it was true after all, it counts from the moment when it came.
"""

import math
from dataclasses import dataclass, field

from ..integrator import Integrator
from ..reports import Fault
from ..source import Source
from ..units import MINUTE_S, WS_PER_KWH, Time, floor_to
from .comparison import Tally, times_by_kind
from .counter import RULE as COUNTER_RULE
from .counter import Counter
from .findings import Belief, Finding, Sightings
from .scale import Scale
from .spikes import Peak, spike_wait_s
from .starts import Starts
from .supply import Supply, Use
from .zeros import Zeros


@dataclass(frozen=True, slots=True)
class PlugRule:
    """When a plug is at work, and when the mains shows that its power has stuck."""

    work_w: float = 10.0
    # After this long without work, the next work is a new start.
    rest_s: float = 3 * MINUTE_S
    # Work is looked at this often if there is a counter, and else if there is a mains.
    look_s: float = MINUTE_S
    mains_look_s: float = 5 * MINUTE_S
    # Any reading up to this many times the peak is plainly true.
    over_peak: float = 1.2
    # The mains bears a spike out if the house draws this share of it.
    spike_share: float = 0.9
    # A plug that reported at least this often has been silent for this long, and for all of that
    # time the house has drawn under this share of its power.
    lively_s: float = 2 * MINUTE_S
    silent_s: float = 15 * MINUTE_S
    stuck_share: float = 0.5


RULE = PlugRule()


@dataclass(frozen=True, slots=True)
class Held:
    """A reading that is in doubt, and when it will have stood for long enough."""

    power_w: float
    since: Time
    until: Time


@dataclass(slots=True)
class Witnesses:
    """What a plug's readings are judged against."""

    source: Source
    # It has what has been believed so far.
    energy: Integrator
    supply: Supply


@dataclass(slots=True)
class PlugCheck:
    """One plug's past, and any of its readings that is in doubt."""

    # A reading from `low_w` up to `high_w` is true, and needs no call of judge().
    low_w: float = math.inf
    high_w: float = math.inf
    # When look() must be called.
    due: Time = math.inf
    held: Held | None = None
    # When its latest work began and, unless it goes on, ended. Then the first since the counter
    # was compared.
    work_start: Time = -math.inf
    work_end: Time = -math.inf
    uncompared_start: Time = math.inf
    # When it fell to zero and from what, until the next reading. Then whether that made a dip.
    zero: tuple[Time, float] | None = None
    has_dipped: bool = False
    # The reading that it is stuck at, and since when the house has drawn too little for it.
    stuck_w: float | None = None
    too_low_since: Time = math.inf
    # What beliefs about the past have added to the integral of its power.
    revised_kwh: float = 0.0
    # The least that its appliance draws at work, by the kind that the user has given it.
    least_w: float = 0.0
    peak: Peak = field(default_factory=Peak)
    scale: Scale = field(default_factory=Scale)
    zeros: Zeros = field(default_factory=Zeros)
    starts: Starts = field(default_factory=Starts)
    counter: Counter | None = None
    spikes: Sightings = field(default_factory=Sightings)
    stuck: Sightings = field(default_factory=Sightings)

    def judge(self, now: float, seen: Witnesses, power_w: float | None) -> list[Finding]:
        """Take a reading that is not plainly true, and return what is now believed."""
        out: list[Finding] = []
        if power_w is None:
            self.lose(now)
            return [Belief(None, now)]
        believed_w = seen.energy.power_w
        if self._wrong_by(now) or self.scale.level_w:
            before_w = seen.supply.recent_w[0] if seen.supply.recent_w else None
            rest_w = None if before_w is None else before_w - believed_w
            power_w = self.scale.take(now, power_w, rest_w)
        if self.zero or self.has_dipped:
            self._follow_zero(now, power_w, seen.source)
        if self.held:
            believed_w = self._settle_held(self.held, now, power_w, seen, out)
        if power_w == self.stuck_w:
            power_w = 0.0
        else:
            self.stuck_w = None
        if wait_s := self._doubt_s(now, power_w, believed_w, seen):
            self.held = Held(power_w, now, now + wait_s)
        else:
            self._believe(Belief(power_w, now), believed_w, now, seen, out)
        self._plan(now, seen)
        return out

    def look(self, now: float, seen: Witnesses) -> list[Finding]:
        """Decide what has fallen due while there were no readings."""
        out: list[Finding] = []
        power_w, house_w = seen.energy.power_w, _house_w(seen.supply)
        if now >= self.starts.due:
            self.starts.look(power_w, house_w)
        if self.counter and self.scale.look(now, self._wrong_by(now) or 0.0, house_w):
            self.held = None
            self.counter.comparison.wrong_power.add(now)
            # The counter makes good the time until now.
            true_w = (seen.source.value or 0.0) * self.scale.times
            self._believe(Belief(true_w, now), power_w, now, seen, out)
        elif held := self.held:
            if now >= held.until or _shows_in_mains(held.power_w, seen.supply):
                self.held = None
                self._believe(Belief(held.power_w, held.since), power_w, now, seen, out)
        elif self._is_at_work and (since := self._stuck_since(now, seen, house_w)) is not None:
            self.stuck_w = power_w
            self._believe(Belief(0.0, since), power_w, now, seen, out)
        if self.stuck_w is not None:
            self.stuck.add(now)
        self._plan(now, seen)
        return out

    def count(
        self, now: float, seen: Witnesses, counter_kwh: float | None, interval_s: float | None
    ) -> list[Finding]:
        """Take a reading of its counter."""
        out: list[Finding] = []
        counter = self.counter = self.counter or Counter()
        if counter_kwh is None or not seen.energy.available:
            counter.lose()
        if counter_kwh is None:
            return out
        if (
            self.stuck_w is not None
            and counter.shows_rate(now, counter_kwh, self.stuck_w)
            and not _is_too_low(_house_w(seen.supply), self.stuck_w)
        ):
            belief, self.stuck_w = Belief(self.stuck_w, max(counter.rose_at, self.work_end)), None
            self._believe(belief, 0.0, now, seen, out)
        self._plan(now, seen)
        metered_kwh = seen.energy.total_kwh(now) + self.revised_kwh
        if self.held:
            # Whether the power has counted that time rightly is not known yet.
            return out
        counter.update(now, Tally(counter_kwh, metered_kwh), interval_s)
        if not self._is_at_work or now - counter.compared_at >= COUNTER_RULE.compare_s:
            self._compare(out)
        return out

    def faults(self, now: float) -> set[Fault]:
        """Return what is wrong with its power."""
        comparison = self.counter.comparison if self.counter else None
        found = {
            Fault.FALSE_READINGS: self.spikes.recurs(now) or self.zeros.are_false(now),
            Fault.STUCK_POWER: self.stuck.is_recent(now),
            Fault.WRONG_POWER: comparison and comparison.wrong_power.is_recent(now),
        }
        return {fault for fault, is_so in found.items() if is_so}

    def counter_faults(self, now: float) -> set[Fault]:
        """Return what is wrong with its counter."""
        if self.counter is None:
            return set()
        found = {
            Fault.FALSE_READINGS: self.counter.rises.false.recurs(now),
            Fault.WRONG_COUNTER: self.counter.comparison.wrong_counter,
        }
        return {fault for fault, is_so in found.items() if is_so}

    @property
    def _is_at_work(self) -> bool:
        return self.work_end == math.inf

    def _wrong_by(self, now: float) -> float | None:
        """Return the factor by which its counter has lately shown some readings to be wrong."""
        comparison = self.counter.comparison if self.counter else None
        is_wrong = comparison and comparison.times != 1 and comparison.wrong_power.is_recent(now)
        return comparison.times if comparison and is_wrong else None

    def lose(self, now: float) -> None:
        """Take the start of an outage."""
        self.scale = Scale()
        self.held = self.zero = None
        self.has_dipped = False
        self.work_end = min(self.work_end, now)
        self.low_w = self.due = self.starts.due = math.inf
        if self.counter:
            self.counter.lose()

    def _follow_zero(self, now: float, power_w: float, source: Source) -> None:
        if self.has_dipped:
            self.zeros.judge(now, source.gap_s)
        zero, self.zero = self.zero, None
        self.has_dipped = zero is not None and self.zeros.end(zero[0], now, zero[1], power_w)

    def _doubt_s(self, now: float, power_w: float, believed_w: float, seen: Witnesses) -> float:
        """Return how long a reading must stand to be believed."""
        if power_w == 0 and believed_w >= RULE.work_w:
            self.zero = now, believed_w
            return self.zeros.wait_s(now)
        is_spike = power_w >= RULE.work_w and self.peak.is_far_over(power_w, now)
        if is_spike and not _shows_in_mains(power_w, seen.supply):
            return spike_wait_s(seen.source.pace)
        return 0.0

    def _settle_held(
        self, held: Held, now: float, next_w: float, seen: Witnesses, out: list[Finding]
    ) -> float:
        """Judge a held reading by the next one, and return what was drawn until now."""
        self.held = None
        goes_on = next_w >= held.power_w / 2 if held.power_w else next_w < RULE.work_w
        if goes_on or now >= held.until or _shows_in_mains(held.power_w, seen.supply):
            self._believe(Belief(held.power_w, held.since), seen.energy.power_w, now, seen, out)
            return held.power_w
        if held.power_w:
            self.spikes.add(now)
        return seen.energy.power_w

    def _believe(
        self, belief: Belief, before_w: float, now: float, seen: Witnesses, out: list[Finding]
    ) -> None:
        power_w, since = belief.power_w or 0.0, belief.since
        self.revised_kwh += (power_w - before_w) * (now - since) / WS_PER_KWH
        out.append(belief)
        if power_w >= RULE.work_w:
            self.peak.believe(power_w, now)
            if not self._is_at_work:
                self._start_work(since, before_w, seen)
        elif self._is_at_work:
            self.work_end = since
            seen.supply.add_use(Use(self.work_start, since, before_w))
            self._compare(out)

    def _start_work(self, now: float, before_w: float, seen: Witnesses) -> None:
        if now - self.work_end >= RULE.rest_s:
            # A false zero may be the last reading of a rest, but it is over in a moment.
            self.zeros.rest(now, at_zero=before_w == 0 and seen.source.gap_s >= RULE.look_s)
            if seen.supply.recent_w and (house_w := seen.supply.recent_w[0]) is not None:
                self.starts.watch(now, house_w)
        self.work_start, self.work_end, self.too_low_since = now, math.inf, math.inf
        self.uncompared_start = min(self.uncompared_start, now)

    def _compare(self, out: list[Finding]) -> None:
        if self.counter and self.counter.pending:
            work = min(self.uncompared_start, self.work_start), self.work_end
            times = self.starts.by_mains or times_by_kind(self.peak.power_w, self.least_w)
            out += self.counter.compare(work, self.peak.power_w, times)
            self.uncompared_start = math.inf

    def _stuck_since(self, now: float, seen: Witnesses, house_w: float | None) -> float | None:
        """Return when it stopped drawing the power that it still reads, if it has."""
        source, counter, power_w = seen.source, self.counter, seen.energy.power_w
        is_too_low = _is_too_low(house_w, power_w)
        self.too_low_since = min(self.too_low_since, now) if is_too_low else math.inf
        too_low_s = now - max(self.too_low_since, source.since)
        shows_in_mains = any(Tally(ratio, 1.0).agrees() for ratio in self.starts.ratios[-1:])
        # Once it is known to stick, the mains need not be doubted for long.
        is_known = self.stuck.is_recent(now) and self.starts.due == math.inf
        if is_known and shows_in_mains and too_low_s >= RULE.look_s:
            return max(source.since, self.too_low_since - RULE.look_s)
        if counter and counter.rose_at > self.work_start:
            patience_s, since = counter.patience_s(power_w), max(source.since, counter.rose_at)
            # If the power went on changing, it is the counter that has stopped.
            stopped = source.since - counter.rose_at < patience_s <= now - since
            return since if stopped else None
        if too_low_s < RULE.silent_s:
            return None
        was_lively = (
            (source.interval_s or math.inf) <= RULE.lively_s < source.since - self.work_start
        )
        return source.since if was_lively and shows_in_mains else None

    def _plan(self, now: float, seen: Witnesses) -> None:
        """Work out which readings are plainly true, and when to look again."""
        at_work = self._is_at_work
        if self.scale.times == 1 and not self._wrong_by(now):
            self.scale.level_w, self.scale.rest_w = 0.0, None
        is_doubted = self.held or self.zero or self.has_dipped or self.stuck_w is not None
        if is_doubted or self.scale.level_w or self._wrong_by(now):
            self.low_w = math.inf
        else:
            self.low_w = RULE.work_w if at_work else 0.0
            self.high_w = self.peak.power_w * RULE.over_peak if at_work else RULE.work_w
        if self.held or self.scale.rest_w is not None:
            self.due = now
        elif (at_work or self.stuck_w is not None) and (self.counter or seen.supply.recent_w):
            look_s = RULE.look_s if self.counter or self.stuck.is_recent(now) else RULE.mains_look_s
            self.due = min(floor_to(now, look_s) + look_s, self.starts.due)
        else:
            self.due = self.starts.due


def _house_w(supply: Supply) -> float | None:
    return supply.recent_w[-1] if supply.recent_w else None


def _is_too_low(house_w: float | None, power_w: float) -> bool:
    return house_w is not None and house_w < RULE.stuck_share * power_w


def _shows_in_mains(power_w: float, supply: Supply) -> bool:
    return 0 < RULE.spike_share * power_w <= (_house_w(supply) or 0.0)
