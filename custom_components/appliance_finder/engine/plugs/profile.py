"""What has been seen on one plug: today's outline, and a description of its latest days."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta, tzinfo
from typing import Any, Self

import numpy as np

from ..evidence import Curve
from ..home import Role
from ..reports import UNKNOWN, Candidate, Verdict
from ..units import DAY_S, HOUR_S, MINUTE_S, Floats32, Time
from . import shape
from .features import DAY_STARTS_S, WORKING_LEVEL, Activity, Description, describe
from .forest import Arrays
from .outline import Outline
from .phase import Phase
from .signal import Signal, Spans, median

USED_DAYS_KEPT = 7
IDLE_DAYS_KEPT = 4
USES_KEPT_A_DAY = 32
# A level that stands all day within this ratio of the working level is not standby: it was left on.
LEFT_ON_RATIO = 1.7
# A day in progress is looked at often at first, when each use is news, and then seldom.
LOOK_AFTER_SHARE = 0.2
LONGEST_LOOK_S = 6 * HOUR_S
# A dishwasher dries for 25 minutes at no power, so a use is not over sooner.
QUIET_S = 30 * MINUTE_S

# With nothing to go on: the kinds that people most often put on a metering plug.
NO_IDEA = Verdict(
    (Candidate("washing_machine", 0.0), Candidate("fridge", 0.0), Candidate("dishwasher", 0.0))
)


@dataclass(frozen=True, slots=True, eq=False)
class Day:
    """One day of a plug, or as much of it as there has been."""

    start: float
    activity: Activity
    energy_ws: float
    features: Floats32
    # A row for each use: its start and end in seconds from the day's start, and its peak in W.
    uses: Floats32
    # The network's chance for each kind.
    opinion: dict[str, float] = field(default_factory=dict)
    power_factor: float | None = None

    @classmethod
    def of(cls, seen: Description, start: float, **rest: Any) -> Self:
        """Return what is kept of the day that begins at this time."""
        uses = np.column_stack([seen.uses.starts - start, seen.uses.ends - start, seen.peaks_w])
        if len(uses) > USES_KEPT_A_DAY:
            uses = uses[np.linspace(0, len(uses) - 1, USES_KEPT_A_DAY).astype(int)]
        kept = uses.round().astype(np.float32)
        return cls(start, seen.activity, seen.energy_ws, seen.features, kept, **rest)

    @classmethod
    def described(cls, signal: Signal, start: float, network: Arrays) -> Self | None:
        """Return what the models make of a day, unless it shows nothing at all."""
        seen = describe(signal, start)
        return cls.of(seen, start, opinion=shape.opinion(network, seen.window)) if seen else None

    @property
    def spans(self) -> Spans:
        """Return its uses in real time."""
        times = self.uses[:, :2].astype(np.float64) + self.start
        return Spans(times[:, 0], times[:, 1])

    @property
    def first_use(self) -> float:
        """Return when it was first used, or when the day began if it is a standing load."""
        return self.start + (float(self.uses[0, 0]) if len(self.uses) else 0.0)

    @property
    def last_use(self) -> float:
        """Return when its last use ended, or when the day does if it is a standing load."""
        return self.start + (float(self.uses[-1, 1]) if len(self.uses) else DAY_S)


@dataclass(frozen=True, slots=True)
class Habits:
    """Where and with what an appliance is used."""

    rooms: tuple[str, ...] = ()
    runs_with: tuple[str, ...] = ()
    runs_after: tuple[str, ...] = ()
    named_for: str | None = None


@dataclass(frozen=True, slots=True)
class Change:
    """A plug seems to have fed another appliance since this time."""

    since: Time
    # The known load that it is, if any.
    load: str | None
    verdict: Verdict


@dataclass(frozen=True, slots=True)
class Visit:
    """The first use of an appliance after it came to an area."""

    area: str
    start: Time
    end: Time


@dataclass(slots=True)
class Profile:
    """One plug's rolling statistics, and what was last made of them."""

    load: str = UNKNOWN
    outline: Outline = field(default_factory=Outline)
    phase: Phase | None = None
    day_start: float = -math.inf
    day_end: float = -math.inf
    days: list[Day] = field(default_factory=list)
    today: Day | None = None
    first_use: float = math.inf
    looked_at: float = -math.inf
    # The plug's name and area when the verdict was reached, or None if it is out of date.
    judged_as: tuple[str, str] | None = None
    verdict: Verdict = NO_IDEA
    habits: Habits = Habits()
    visits: list[Visit] = field(default_factory=list)
    change: Change | None = None
    # The user has answered for the days that began before this, and ruled these loads out.
    answered_at: float = -math.inf
    ruled_out: list[str] = field(default_factory=list)
    # Whether the days behind its verdict and change were lost. Those stand until it has others.
    has_lost_days: bool = False

    def update(self, time: float, power_w: float | None) -> None:
        """Take a reading."""
        self.outline.update(time, power_w)

    def update_phase(self, time: float, role: Role, value: float | None) -> None:
        """Take a reading of reactive power, apparent power or power factor. One is enough."""
        if self.phase is None or (
            role is not self.phase.role and math.isnan(self.phase.outline.held_w)
        ):
            self.phase = Phase(role)
        if role is self.phase.role:
            self.phase.update(time, value)

    def close_day(
        self, now: float, zone: tzinfo, network: Arrays, keep: Callable[[float, Curve], None]
    ) -> bool:
        """Put the day away if it is over, and say whether it was. `keep` is given its curve."""
        if now < self.day_end:
            return False
        if self.day_end > -math.inf:
            self.look(now, network)
            if self.today:
                keep(self.day_start, self.curve(now))
            self.days = kept_days(self.seen_days())
            self.today = None
            self.outline.clear(now)
            if self.phase:
                self.phase.outline.clear(now)
        self.day_start, self.day_end = day_around(now, zone)
        return True

    def curve(self, now: float) -> Curve:
        """Return today so far, as evidence."""
        factor = self.today.power_factor if self.today else None
        return replace(self.outline.curve(now), power_factor=factor)

    def worth_a_look(self, now: float) -> bool:
        """Say whether today may have shown something since it was last described."""
        if self.looked_at >= self.outline.moved_at + QUIET_S:
            return False
        wait_s = min(LOOK_AFTER_SHARE * (now - self.first_use), LONGEST_LOOK_S)
        if self.today and self.today.activity is Activity.STANDING:
            wait_s = max(wait_s, HOUR_S)
        return now - self.looked_at >= wait_s

    def look(self, now: float, network: Arrays) -> None:
        """Describe today so far."""
        self.looked_at = now
        self.judged_as = None
        signal = self.outline.signal(now)
        self.today = Day.described(signal, self.day_start, network)
        if self.today is None:
            return
        if self.phase:
            self.today = replace(self.today, power_factor=self.phase.working_factor(signal, now))
        if self.today.activity is Activity.USED:
            self.first_use = min(self.first_use, self.today.first_use)

    def seen_days(self) -> list[Day]:
        """Return the days that are kept, and today."""
        return [*self.days, self.today] if self.today else self.days

    def uses(self) -> Spans:
        """Return the uses of every day that is kept."""
        return Spans.end_to_end([day.spans for day in self.seen_days()])

    def forget_before(self, time: float) -> None:
        """Forget an appliance that left the plug at this time."""
        self.days = [day for day in self.days if day.first_use >= time]
        if self.today and self.today.first_use < time:
            self.today = None
        self.outline.erase(-DAY_S, time)
        self.first_use = min((day.first_use for day in self.seen_days()), default=math.inf)
        self.verdict, self.habits, self.change, self.judged_as = NO_IDEA, Habits(), None, None
        self.visits, self.ruled_out, self.has_lost_days = [], [], False


def day_around(time: float, zone: tzinfo) -> tuple[float, float]:
    """Return the start and end of the day that holds a time."""
    offset = timedelta(seconds=DAY_STARTS_S)
    local = datetime.fromtimestamp(time, zone) - offset
    start = local.replace(hour=0, minute=0, second=0, microsecond=0) + offset
    return start.timestamp(), (start + timedelta(days=1)).timestamp()


def kept_days(days: list[Day]) -> list[Day]:
    """Return the latest days with use, however long ago, and a few without."""
    used = [day for day in days if day.activity is Activity.USED]
    idle = [day for day in days if day.activity is not Activity.USED]
    return sorted(used[-USED_DAYS_KEPT:] + idle[-IDLE_DAYS_KEPT:], key=lambda day: day.start)


def telling_days[D: Day](days: list[D]) -> list[D]:
    """Return the days that say most. Beside a day of use, a day on standby says nothing."""
    most = max((day.activity for day in days), default=None)
    levels = [day.features[WORKING_LEVEL] for day in days if day.activity is most]
    least = median(np.array(levels)) - math.log(LEFT_ON_RATIO)
    return [
        day
        for day in days
        if day.activity is most
        or (day.activity is Activity.STANDING and day.features[WORKING_LEVEL] >= least)
    ]


def switches(days: Sequence[Day]) -> bool:
    """Say whether the load is switched on and off on most of these days."""
    return 2 * sum(day.activity is Activity.USED for day in days) > len(days)
