"""Tells a lasting rise from the ups and downs of a level that is measured once a day.

The last three or four days are compared with the two weeks before, which follows a season as it
comes. On real homes this beats river's Page-Hinkley detector: see `bench insights`.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from ..units import DAY_S, HOUR_S, Floats, Time

LOOK_EVERY_S = 6 * HOUR_S
_DAYS_BEFORE = 14
# The recent hours are judged in this many parts, so that one party is no rise.
_PARTS = 3
_LEAST_DAYS_BEFORE = 7
_LEAST_KNOWN = 0.75
# A rise that goes on rising this soon is the same news, with a larger figure.
_SAME_NEWS_S = 7 * DAY_S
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
    """What counts as a rise, in a power that is known by the hour."""

    type: InsightType
    # Makes one level of some hours.
    level: Callable[[Floats], float]
    recent_hours: int
    # The usual level is this quantile of the days before.
    usual: float
    # Each recent part must be `more_w` over `each_times` that, and their mean over `times` it.
    more_w: float
    each_times: float = 1.0
    times: float = 1.0

    @property
    def hours(self) -> int:
        """Return how many hours it looks at."""
        return 24 * _DAYS_BEFORE + self.recent_hours

    def review(
        self, hours_w: Floats, now: float, told: Insight | None, appliance: str | None = None
    ) -> Insight | None:
        """Return the rise that stands, given the last hours. NaN is unknown.

        It is news only if it is dated now.
        """
        past_w = self._levels(hours_w[-self.hours : -self.recent_hours], _DAYS_BEFORE)
        recent_w = self._levels(hours_w[-self.recent_hours :], _PARTS)
        if told and (
            now - told.at > _LISTED_S or 2 * recent_w.max() < told.before_w + told.after_w
        ):
            told = None
        if len(past_w := past_w[np.isfinite(past_w)]) < _LEAST_DAYS_BEFORE:
            return told
        before_w = max(float(np.quantile(past_w, self.usual)), told.after_w if told else 0.0)
        least_w, mean_w = recent_w.min() - self.more_w, recent_w.mean() - self.more_w
        if not (least_w > before_w * self.each_times and mean_w > before_w * self.times):
            return told
        # The rise may have begun in the first part.
        after_w = float(self.level(recent_w[1:]))
        if told and now - told.at < _SAME_NEWS_S:
            return replace(told, after_w=after_w)
        since = now - self.recent_hours * HOUR_S
        return Insight(self.type, appliance, now, since, before_w, after_w)

    def _levels(self, hours_w: Floats, count: int) -> Floats:
        parts = hours_w.reshape(count, -1)
        known, least = (it[np.isfinite(it)] for it in parts), _LEAST_KNOWN * parts.shape[1]
        return np.array([self.level(it) if len(it) >= least else np.nan for it in known])


# Its hours are the lowest five minutes of each. Things are often left on for a night, and seldom
# switched off for one, so it is the quietest days that show what is always on.
ALWAYS_ON = Rule(InsightType.ALWAYS_ON_ROSE, np.min, recent_hours=90, usual=0.1, more_w=38.0)
FRIDGE = Rule(
    InsightType.USES_MORE,
    np.mean,
    recent_hours=72,
    usual=0.5,
    more_w=1.0,
    each_times=1.12,
    times=1.23,
)


def lowest_by_hour(bins_w: Floats, bins_per_hour: int) -> Floats:
    """Return the mean of each hour's lowest five minutes, of those that are known."""
    lowest_w: Floats = np.fmin.reduce(bins_w.reshape(-1, 12, bins_per_hour // 12).mean(2), axis=1)
    return lowest_w
