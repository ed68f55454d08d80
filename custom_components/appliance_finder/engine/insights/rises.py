"""Tells a lasting rise from the ups and downs of a level that is measured once a day.

The last three days are each compared with the median of the two weeks before. That follows a
season as it comes. river's drift detectors are not used, because importing them costs 100 MB.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ..units import DAY_S, HOUR_S, Floats, Time

LOOK_EVERY_S = 6 * HOUR_S
RECENT_DAYS = 3
DAYS = 14 + RECENT_DAYS
_LEAST_DAYS_BEFORE = 7
_LEAST_HOURS_A_DAY = 18
# After this long, it is no longer news.
_LISTED_S = 30 * DAY_S


class InsightType(StrEnum):
    """What there is to tell."""

    ALWAYS_ON_ROSE = "always_on_rose"
    USES_MORE = "uses_more"
    HIGH_STANDBY = "high_standby"


@dataclass(frozen=True, slots=True)
class Insight:
    """Something that draws more than it did, or than it needs to."""

    type: InsightType
    appliance: str | None
    at: Time
    since: Time
    before_w: float
    after_w: float


@dataclass(frozen=True, slots=True)
class Rule:
    """A day's level is `of_day` of its hours. A rise takes it over `times` its past and more."""

    type: InsightType
    of_day: Callable[[Floats], float]
    times: float
    more_w: float

    def days(self, hours: Floats) -> Floats:
        """Return the level of each day, given the last DAYS days by hour. NaN is unknown."""
        known = (day[np.isfinite(day)] for day in hours.reshape(DAYS, 24))
        return np.array(
            [self.of_day(it) if len(it) >= _LEAST_HOURS_A_DAY else np.nan for it in known]
        )

    def review(
        self, days_w: Floats, now: float, told: Insight | None, appliance: str | None = None
    ) -> Insight | None:
        """Return the rise that stands: a new one, the one that was told, or none."""
        past_w, recent_w = days_w[:-RECENT_DAYS], days_w[-RECENT_DAYS:]
        if told and (
            now - told.at > _LISTED_S or 2 * recent_w.max() < told.before_w + told.after_w
        ):
            told = None
        if len(past_w := past_w[np.isfinite(past_w)]) < _LEAST_DAYS_BEFORE:
            return told
        before_w = max(float(np.median(past_w)), told.after_w if told else 0.0)
        if not recent_w.min() > before_w * self.times + self.more_w:
            return told
        since = now - RECENT_DAYS * DAY_S
        return Insight(self.type, appliance, now, since, before_w, float(np.median(recent_w)))


# The hours are the lowest five minutes of each for the one, and mean powers for the other.
ALWAYS_ON = Rule(InsightType.ALWAYS_ON_ROSE, np.min, times=1.0, more_w=30.0)
FRIDGE = Rule(InsightType.USES_MORE, np.mean, times=1.2, more_w=1.0)


def lowest_by_hour(bins_w: Floats, bins_per_hour: int) -> Floats:
    """Return the mean of each hour's lowest five minutes, of those that are known."""
    lowest_w: Floats = np.fmin.reduce(bins_w.reshape(-1, 12, bins_per_hour // 12).mean(2), axis=1)
    return lowest_w
