"""Gives the true power of a plug that reads some levels, or all, in the wrong scale.

The counter proves that the plug does so, and by what factor. It cannot say which readings are
wrong while they come: 200 W may be a drum, or a tenth of a heater. The mains' step tells that.
"""

import math
from dataclasses import dataclass

from ..units import MINUTE_S, Time


@dataclass(frozen=True, slots=True)
class ScaleRule:
    """When the mains shows that a level is read wrongly."""

    # Readings within this share of the first one are the same level.
    level_share: float = 0.25
    # The house must rise by the true step, give or take this share, within this time.
    step_share: float = 0.2
    watch_s: float = 2.5 * MINUTE_S
    # A smaller step is matched by chance too often.
    least_step_w: float = 300.0


RULE = ScaleRule()


@dataclass(slots=True)
class Scale:
    """The level that a plug reads, and what to multiply it by."""

    times: float = 1.0
    level_w: float = 0.0
    # When the level began, and what the rest of the house drew before. None once it is settled.
    since: Time = -math.inf
    rest_w: float | None = None

    def take(self, now: float, read_w: float, rest_w: float | None) -> float:
        """Take a reading and what the rest of the house has drawn, and return the true power."""
        if abs(read_w - self.level_w) > RULE.level_share * self.level_w:
            self.times, self.level_w, self.since = 1.0, read_w, now
            self.rest_w = rest_w if read_w else None
        return read_w * self.times

    def look(self, now: float, times: float, house_w: float | None) -> bool:
        """Return whether the house has just shown that the level is really so many times more."""
        true_w = self.level_w * times
        if now - self.since > RULE.watch_s or true_w < RULE.least_step_w:
            self.rest_w = None
        if self.rest_w is None or house_w is None:
            return False
        if shows := abs(house_w - self.rest_w - true_w) <= RULE.step_share * true_w:
            self.times, self.rest_w = times, None
        return shows
