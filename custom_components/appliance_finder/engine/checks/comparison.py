"""Compares a plug's energy counter with its power, and decides which of them is right.

The counter sees what polling misses, so it corrects the power while the two broadly agree. Where
they do not, the difference waits. A counter in the wrong scale is wrong at every level, so it never
agrees, and the power stands. If they agree again at another level, or the mains bears the counter
out, it was the power that was wrong, and the difference is made good.
"""

import math
from dataclasses import dataclass, field, replace

from ..units import DAY_S, HOUR_S, MINUTE_S, Time
from .findings import Correction, Sightings


@dataclass(frozen=True, slots=True)
class ComparisonRule:
    """When a counter and a power agree, and how far the counter is trusted."""

    # They agree while neither is more than this many times the other.
    agreement: float = 1.5
    # They are judged over stretches at least this long and this large, to even out their timing.
    stretch_s: float = 4 * MINUTE_S
    stretch_kwh: float = 0.005
    # A counter is proven once they have agreed on this share of the last few kWh.
    proven_share: float = 0.1
    memory_kwh: float = 3.0
    # Some plugs read a tenth of anything over 1 kW, and so never show a heater. On a plug that has
    # never read more than this, what the counter has too much weighs less against it.
    tenth_w: float = 400.0
    tenth_weight: float = 0.1
    # A proven one may differ by this much at once: a kettle that a slowly polled plug missed.
    slack_kwh: float = 0.25
    # The power is at fault when the counter proves right with this many times as much.
    far_off: float = 3.0
    # The counter is at fault after so many stretches in a row, and more if it is proven.
    wrong_stretches: tuple[int, int] = (6, 36)
    wrong_s: float = 3 * HOUR_S
    waiting_s: float = 7 * DAY_S
    most_waiting: int = 300


RULE = ComparisonRule()


def times_by_kind(peak_w: float, least_w: float) -> float | None:
    """Return ten for a plug that has only ever read about a tenth of what its kind draws.

    Nothing else tells a kettle that reads 200 W from a lamp whose counter runs ten times too fast.
    """
    return 10.0 if 0 < peak_w < RULE.tenth_w <= least_w / 2 else None


@dataclass(frozen=True, slots=True)
class Tally:
    """Energy by the counter and by the power, as totals or as rises."""

    counted_kwh: float = 0.0
    metered_kwh: float = 0.0

    def __add__(self, other: Tally) -> Tally:
        return Tally(self.counted_kwh + other.counted_kwh, self.metered_kwh + other.metered_kwh)

    def __sub__(self, other: Tally) -> Tally:
        return Tally(self.counted_kwh - other.counted_kwh, self.metered_kwh - other.metered_kwh)

    @property
    def missed_kwh(self) -> float:
        """Return how much more the counter has."""
        return self.counted_kwh - self.metered_kwh

    @property
    def larger_kwh(self) -> float:
        """Return the larger of the two."""
        return max(self.counted_kwh, self.metered_kwh)

    def agrees(self, times: float = 1.0) -> bool:
        """Return whether the counter has about so many times what the power has."""
        expected_kwh = self.metered_kwh * times
        return expected_kwh / RULE.agreement <= self.counted_kwh <= expected_kwh * RULE.agreement


@dataclass(frozen=True, slots=True)
class Rise:
    """What the counter and the power have added between two of the counter's readings."""

    tally: Tally
    since: Time
    until: Time
    # The part of that time in which the appliance was at work.
    work: tuple[Time, Time]


@dataclass(slots=True)
class Comparison:
    """How a counter's rises have compared with its plug's power."""

    # The stretch that is being added up, and those since they last agreed.
    stretch: Tally = Tally()
    stretch_start: Time = -math.inf
    apart: Tally = Tally()
    apart_since: Time = math.inf
    apart_stretches: int = 0
    # Of the last few kWh by the power, how many they agreed on.
    judged_kwh: float = 0.0
    agreed_kwh: float = 0.0
    # The differences that wait for a decision, and what they add up to.
    waiting: list[Correction] = field(default_factory=list)
    unpaid: Tally = Tally()
    # What has been made good on trust since they last agreed, and how much may be.
    trusted_kwh: float = 0.0
    trust_kwh: float = RULE.slack_kwh
    wrong_counter: bool = False
    wrong_power: Sightings = field(default_factory=Sightings)
    # The power of ten nearest to what the counter had for each kWh of a wrong power.
    times: float = 1.0

    @property
    def is_proven(self) -> bool:
        """Return whether the counter has shown that it is in the power's scale."""
        return self.agreed_kwh > RULE.proven_share * self.judged_kwh and not self.wrong_counter

    def add(self, rise: Rise, peak_w: float, by_mains: float | None) -> list[Correction]:
        """Take a rise, and return the corrections that are due.

        `by_mains` is how many times its power the mains, or else its kind, shows it to draw.
        """
        now, due = rise.until, []
        # A slow rise is at a level of its own, which the one before it must not blur.
        if now - rise.since >= RULE.stretch_s:
            due += self._judge(rise.since, peak_w)
        self._wait(Correction(*rise.work, rise.tally.missed_kwh), now)
        self.unpaid += rise.tally
        self.stretch += rise.tally
        if now - self.stretch_start >= RULE.stretch_s:
            due += self._judge(now, peak_w)
        if by_mains and self.apart_stretches and self._is_borne_out(by_mains):
            self.wrong_counter = False
            self._blame_power(now, self.apart)
            return due + self._pay()
        if self.unpaid.agrees():
            return due + self._pay()
        trusted_kwh = self.trusted_kwh + self.unpaid.missed_kwh
        if self.is_proven and -RULE.slack_kwh <= trusted_kwh <= self.trust_kwh:
            self.trusted_kwh = trusted_kwh
            return due + self._pay()
        return due

    def _blame_power(self, now: float, apart: Tally) -> None:
        self.wrong_power.add(now)
        if min(apart.counted_kwh, apart.metered_kwh) > 0:
            self.times = 10.0 ** round(math.log10(apart.counted_kwh / apart.metered_kwh))

    def _is_borne_out(self, by_mains: float) -> bool:
        return self.apart.agrees(by_mains) and not Tally(by_mains, 1.0).agrees()

    def _wait(self, missed: Correction, now: float) -> None:
        waiting = self.waiting
        if waiting and waiting[-1].end >= missed.start > waiting[-1].start > now - RULE.stretch_s:
            energy_kwh = waiting[-1].energy_kwh + missed.energy_kwh
            waiting[-1] = replace(waiting[-1], end=missed.end, energy_kwh=energy_kwh)
        else:
            waiting.append(missed)
        if len(waiting) > RULE.most_waiting or waiting[0].end < now - RULE.waiting_s:
            del waiting[0]

    def _judge(self, now: float, peak_w: float) -> list[Correction]:
        """End the stretch if it is large enough, and return what its agreement makes due."""
        stretch = self.stretch
        if stretch.larger_kwh < RULE.stretch_kwh:
            return []
        self.stretch, self.stretch_start = Tally(), now
        kept = math.exp(-max(stretch.metered_kwh, 0.0) / RULE.memory_kwh)
        may_be_tenth = peak_w < RULE.tenth_w and stretch.missed_kwh > stretch.metered_kwh
        weight = RULE.tenth_weight if may_be_tenth else 1.0
        self.judged_kwh = self.judged_kwh * kept + stretch.metered_kwh * weight
        self.agreed_kwh = self.agreed_kwh * kept + stretch.metered_kwh * stretch.agrees()
        if stretch.agrees() and self.agreed_kwh > RULE.proven_share * self.judged_kwh:
            return self._agree(now)
        self.apart += stretch
        self.apart_since = min(self.apart_since, now)
        self.apart_stretches += 1
        self.wrong_counter |= (
            self.apart_stretches >= RULE.wrong_stretches[self.is_proven]
            and now - self.apart_since >= RULE.wrong_s
            and not self.apart.agrees()
        )
        return []

    def _agree(self, now: float) -> list[Correction]:
        apart, was_wrong = self.apart, self.wrong_counter
        self.apart, self.apart_since, self.apart_stretches = Tally(), math.inf, 0
        self.trusted_kwh, self.wrong_counter = 0.0, False
        # A counter that has been mended, or that stood still for a while, is owed nothing.
        if was_wrong or self.unpaid.missed_kwh < -RULE.slack_kwh:
            self._pay()
        elif apart.counted_kwh > max(RULE.far_off * apart.metered_kwh, RULE.slack_kwh):
            self._blame_power(now, apart)
            self.trust_kwh = max(self.trust_kwh, 2 * apart.missed_kwh)
        return self._pay()

    def _pay(self) -> list[Correction]:
        due, self.waiting, self.unpaid = self.waiting, [], Tally()
        return due
