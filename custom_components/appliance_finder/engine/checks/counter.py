"""Follows a plug's energy counter through resets, false readings and silences."""

import math
from dataclasses import dataclass, field

from ..units import HOUR_S, MINUTE_S, WS_PER_KWH, Time
from .comparison import Comparison, Rise, Tally
from .findings import Correction, Sightings


@dataclass(frozen=True, slots=True)
class CounterRule:
    """Which rises are energy, and which silences mean that nothing is drawn."""

    # A rise of more than this, plus so many times the power's, is a jump.
    slack_kwh: float = 0.25
    jump: float = 15.0
    # One that jumps this often in a row is in another unit.
    wrong_jumps: int = 10
    # While the appliance works, the rises are compared this often.
    compare_s: float = 2 * MINUTE_S
    # A counter may tell of a use this long after the power did.
    lag_s: float = 15 * MINUTE_S
    # It has stopped when it has missed so many of its rises, both by time and by energy.
    missed_rises: float = 4.0
    least_silence_s: float = 5 * MINUTE_S
    step_kept: float = 0.9


RULE = CounterRule()


@dataclass(slots=True)
class Rises:
    """Turns a counter's readings into rises, across resets and false readings."""

    # The totals at its last reading, and at the one before.
    last: Tally | None = None
    earlier: Tally | None = None
    # How many readings in a row were a reset or a jump, or else false.
    in_doubt: int = 0
    # Its smallest rise, and whether it has risen since an outage or a reset.
    finest_kwh: float = math.inf
    has_risen: bool = False
    false: Sightings = field(default_factory=Sightings)

    def take(self, now: float, totals: Tally) -> Tally | None:
        """Return the rise since its last true reading, or None if this one may not be true."""
        last, earlier, in_doubt = self.last, self.earlier, self.in_doubt
        self.last, self.earlier, self.in_doubt = totals, last, 0
        if last is None:
            self.has_risen = False
            return None
        rise = totals - last
        is_past_earlier = earlier and 0 < totals.counted_kwh >= earlier.counted_kwh
        across = totals - earlier if earlier and is_past_earlier else None
        if in_doubt and across and abs(across.missed_kwh) < abs(rise.missed_kwh):
            self.false.add(now)
            rise, self.earlier = across, earlier
        elif in_doubt:
            self.has_risen = False
        elif across and -RULE.slack_kwh <= rise.counted_kwh < 0:
            # It takes back some of its last rise.
            return rise
        if not 0 <= rise.counted_kwh <= RULE.slack_kwh + RULE.jump * rise.metered_kwh:
            self.in_doubt = in_doubt + 1
            return None
        return self._from_known_point(rise) if rise.counted_kwh else rise

    def _from_known_point(self, rise: Tally) -> Tally:
        """Return it, unless it is a first step, part of which may have gone by unseen."""
        is_first_step = not self.has_risen and rise.counted_kwh < 1.5 * self.finest_kwh < math.inf
        self.has_risen, self.finest_kwh = True, min(self.finest_kwh, rise.counted_kwh)
        if is_first_step and rise.missed_kwh > 0:
            return Tally()
        return rise


@dataclass(slots=True)
class Counter:
    """A plug's counter, and the rises that it has not been compared on yet."""

    rises: Rises = field(default_factory=Rises)
    comparison: Comparison = field(default_factory=Comparison)
    pending: Tally | None = None
    # When its last true reading came, and the last one that was compared.
    read_at: Time = -math.inf
    compared_at: Time = -math.inf
    # When it last rose, by how much it lately does at most, and how often.
    rose_at: Time = -math.inf
    step_kwh: float = 0.0
    interval_s: float = math.inf

    def lose(self) -> None:
        """Take an outage of the counter or the power. Nothing is counted across it."""
        self.rises.last, self.rose_at = None, -math.inf

    def update(self, now: float, totals: Tally, interval_s: float | None) -> None:
        """Take a reading, with the power's own total."""
        rise = self.rises.take(now, totals)
        if rise is None:
            self.rose_at = -math.inf
            self.comparison.wrong_counter |= self.rises.in_doubt >= RULE.wrong_jumps
            if self.pending is None and not self.rises.in_doubt:
                self.compared_at = now
            return
        self.pending, self.read_at = self.pending + rise if self.pending else rise, now
        if rise.counted_kwh > 0:
            self.rose_at, self.interval_s = now, interval_s or math.inf
            self.step_kwh = max(rise.counted_kwh, self.step_kwh * RULE.step_kept)

    def compare(
        self, work: tuple[float, float], peak_w: float, by_mains: float | None
    ) -> list[Correction]:
        """Return the corrections that are due, given when the appliance was at work."""
        rise, self.pending = self.pending, None
        if rise is None:
            return []
        since, now, self.compared_at = self.compared_at, self.read_at, self.read_at
        start, end = max(work[0], since), min(work[1], now)
        if start >= end:
            is_late = 0 <= now - work[1] < RULE.lag_s
            # What the power missed altogether was most likely used just now.
            idle_from = max(since, now - HOUR_S) if rise.missed_kwh > 0 else since
            start, end = (
                (max(work[0], work[1] - MINUTE_S), work[1]) if is_late else (idle_from, now)
            )
        return self.comparison.add(Rise(rise, since, now, (start, end)), peak_w, by_mains)

    def shows_rate(self, now: float, counter_kwh: float, power_w: float) -> bool:
        """Return whether a reading shows at least half that power since it last rose."""
        last = self.rises.last
        rise_ws = (counter_kwh - last.counted_kwh) * WS_PER_KWH if last else 0.0
        return rise_ws >= power_w / 2 * (now - self.rose_at)

    def patience_s(self, power_w: float) -> float:
        """Return the silence after which it can be trusted that this power is not drawn."""
        if not self.comparison.is_proven:
            return math.inf
        rise_s = max(self.interval_s, self.step_kwh * WS_PER_KWH / power_w)
        return max(RULE.missed_rises * rise_s, RULE.least_silence_s)
