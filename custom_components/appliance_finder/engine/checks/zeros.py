"""Recognises a plug that reads 0 W for a moment while its appliance runs on.

Drums, hobs and thermostats also drop to zero and come back, so one dip proves nothing. Two habits
do. The zeros come by the clock, between two polls. Or the appliance rests at a standby above zero,
and no zero ever lasts.
"""

import math
from dataclasses import dataclass, field, replace
from itertools import pairwise
from statistics import median_low

from ..units import HOUR_S, Time
from .findings import REPAIR_LASTS_S


@dataclass(frozen=True, slots=True)
class ZeroRule:
    """How dips must look to be false."""

    # A dip is over within this time, at a level within this share of the one before it.
    longest_s: float = 150.0
    level_share: float = 0.35
    # So many dips are judged together, and all but two must fit.
    dips: int = 10
    misfits: int = 2
    # Microwaves and hobs pulse by the clock too, but faster.
    least_period_s: float = 110.0
    jitter_s: float = 2.0
    # Without a period, no zero may have lasted for this long, nor through this many rests.
    steady_s: float = 6 * HOUR_S
    rests: int = 4


RULE = ZeroRule()


@dataclass(frozen=True, slots=True)
class Dip:
    """A zero between two readings that are alike."""

    start: Time
    length_s: float
    # The gap between the two readings after it.
    gap_s: float = 0.0

    @property
    def between_polls(self) -> bool:
        """Return whether it was over too soon to have been a poll."""
        return self.length_s < self.gap_s - RULE.jitter_s


@dataclass(slots=True)
class Zeros:
    """A plug's latest dips, and what they show."""

    dips: list[Dip] = field(default_factory=list)
    # When a zero last proved to be real, and how often it has rested above zero since.
    real_at: Time = -math.inf
    rests: int = 0
    # When its dips were last found to be false, and their period if they have one.
    false_at: Time = -math.inf
    period_s: float | None = None

    def are_false(self, now: float) -> bool:
        """Return whether it has lately sent false zeros."""
        return now - self.false_at < REPAIR_LASTS_S

    def wait_s(self, now: float) -> float:
        """Return how long a zero that comes now must stand to be believed."""
        if not self.are_false(now) or not self._is_due(now - self.dips[-1].start, self.period_s):
            return 0.0
        # The zeros drift against the polls, so a very short one can be followed by a whole poll.
        poll_s = min(median_low(dip.gap_s for dip in self.dips), RULE.longest_s)
        return 1.5 * max(poll_s, *(dip.length_s for dip in self.dips)) + 2 * RULE.jitter_s

    def end(self, start: float, now: float, before_w: float, after_w: float) -> bool:
        """Take the reading after a zero, and return whether they made a dip."""
        if now - start > RULE.longest_s:
            self.real_at, self.rests = now, 0
        elif abs(after_w - before_w) <= RULE.level_share * before_w:
            self.dips = [*self.dips[1 - RULE.dips :], Dip(start, now - start)]
            return True
        return False

    def rest(self, now: float, *, at_zero: bool) -> None:
        """Note how a long rest ended."""
        self.real_at, self.rests = (now, 0) if at_zero else (self.real_at, self.rests + 1)

    def judge(self, now: float, gap_s: float) -> None:
        """Take the gap between the two readings after the latest dip."""
        self.dips[-1] = replace(self.dips[-1], gap_s=gap_s)
        if len(self.dips) < RULE.dips:
            return
        if (period_s := self._period_s()) or self._never_last(now):
            self.false_at, self.period_s = now, period_s

    def _period_s(self) -> float | None:
        gaps_s = [later.start - dip.start for dip, later in pairwise(self.dips)]
        period_s = min(gaps_s)
        if period_s < max(RULE.least_period_s, 2 * max(dip.length_s for dip in self.dips)):
            return None
        misfits = sum(
            not (dip.between_polls and self._is_due(gap_s, period_s))
            for dip, gap_s in zip(self.dips[1:], gaps_s, strict=True)
        )
        return period_s if misfits <= RULE.misfits else None

    def _never_last(self, now: float) -> bool:
        since = min(self.dips[0].start, now - RULE.steady_s)
        return self.rests >= RULE.rests and self.real_at < since

    @staticmethod
    def _is_due(gap_s: float, period_s: float | None) -> bool:
        if period_s is None:
            return True
        periods = round(gap_s / period_s)
        return abs(gap_s - periods * period_s) <= RULE.jitter_s * (1 + periods)
