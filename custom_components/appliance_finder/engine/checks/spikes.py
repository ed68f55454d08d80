"""Knows how much a plug can be expected to draw."""

import math
from dataclasses import dataclass

from ..pace import Pace
from ..units import DAY_S, Time


@dataclass(frozen=True, slots=True)
class SpikeRule:
    """When a reading is too high to be believed at once, and how long it must then last."""

    # Any socket can give this much: 16 A at 230 V.
    socket_w: float = 3700.0
    # Any house can draw this much: a shower and an oven.
    supply_w: float = 15_000.0
    over_peak: float = 2.0
    # A small appliance that has been watched for a day is doubted from here on.
    small_w: float = 1500.0
    over_small_peak: float = 10.0
    # So that one false reading which was believed is forgotten in time.
    peak_kept_a_day: float = 0.95
    # A false reading stands until the next poll, which may be far slower than a plug's changes.
    wait_s: float = 90.0
    polls: float = 1.5
    longest_wait_s: float = 450.0


RULE = SpikeRule()


@dataclass(slots=True)
class Peak:
    """The highest power that a plug has lately been believed to draw."""

    power_w: float = 0.0
    at: Time = -math.inf
    first_used: Time = math.inf

    def is_far_over(self, power_w: float, now: float) -> bool:
        """Return whether a reading is so far above it that it needs confirming."""
        peak_w = self._faded_w(now)
        if power_w > RULE.socket_w:
            return power_w > RULE.over_peak * peak_w
        is_known = now - self.first_used > DAY_S
        return is_known and power_w > max(RULE.small_w, RULE.over_small_peak * peak_w)

    def is_far_over_supply(self, power_w: float, now: float) -> bool:
        """Return the same for the mains, solar or a battery."""
        return power_w > max(RULE.supply_w, RULE.over_peak * self._faded_w(now))

    def believe(self, power_w: float, now: float) -> float:
        """Take a reading of the appliance at work, and return the peak."""
        self.power_w, self.at = max(power_w, self._faded_w(now)), now
        if now < self.first_used:
            self.first_used = now
        return self.power_w

    def jump(self, by_s: float) -> None:
        """Take a jump of the clock, in which no time has passed."""
        self.at += by_s
        self.first_used += by_s

    def _faded_w(self, now: float) -> float:
        return self.power_w * math.pow(RULE.peak_kept_a_day, max(now - self.at, 0.0) / DAY_S)


def spike_wait_s(pace: Pace) -> float:
    """Return how long a doubted reading must stand, from a plug that reports at this pace."""
    polled_s = RULE.polls * pace.interval_s if pace.polled else 0.0
    return min(max(polled_s, RULE.wait_s), RULE.longest_wait_s)
