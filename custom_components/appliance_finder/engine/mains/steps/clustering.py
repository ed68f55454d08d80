"""Online clustering of ON/OFF operations in four plans at once.

From "Non-intrusive load monitoring techniques for the disaggregation of ON/OFF appliances".
The paper's rule and the quicker one that ships are two values of Rule.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from enum import StrEnum
from functools import cache

import numpy as np

from ...units import DAY_S, HOUR_S, Floats
from .cluster_quality import chance, silhouettes
from .uses import Use

# A plan holds at most this many outliers, and a micro-cluster this many operations.
MOST_OUTLIERS = 120
MOST_MEMBERS = 40
MOST_MICRO_CLUSTERS = 40
# A plan with a third feature gives chance this many times the places to make a group.
THIRD_FEATURE_LOOKS = 20
SATURDAY = 5


class Plan(StrEnum):
    """What is clustered, besides power and duration."""

    PLAIN = "plain"
    TIME_OF_DAY = "time_of_day"
    DAY_OF_WEEK = "day_of_week"
    WEEKEND = "weekend"


@dataclass(frozen=True, slots=True)
class Rule:
    """How operations are scaled and grouped, and when a group is an appliance."""

    logarithmic: bool
    # The range of each feature that scales to 0 to 1.
    power_w: tuple[float, float]
    duration_s: tuple[float, float]
    radius: float
    # The same for the time of day: the whole day scales to this.
    day_length: float
    # This many operations within the radius make a micro-cluster.
    founders: int
    # Micro-clusters whose centres are within this many radii merge.
    merge_radii: float
    outlier_life_s: float
    cluster_life_s: float
    # Quality is the silhouette times the size over `full_size`. It must stay above the threshold.
    full_size: int
    threshold: float
    hold_s: float
    # Evidence in place of waiting: days with a use, and how unlikely so tight a group is by chance.
    least_days: int = 0
    most_chance: float | None = None


# The paper gives the last three. It leaves the others open, so they were chosen on the recordings.
PAPER = Rule(
    logarithmic=False,
    power_w=(0.0, 5000.0),
    duration_s=(0.0, 3 * HOUR_S),
    radius=0.03,
    day_length=1.0,
    founders=3,
    merge_radii=1.5,
    outlier_life_s=30 * DAY_S,
    cluster_life_s=30 * DAY_S,
    full_size=20,
    threshold=0.9,
    hold_s=10 * DAY_S,
)
# One radius is 3% in power, a factor of 1.6 in duration, or 1.6 hours.
QUICK = Rule(
    logarithmic=True,
    power_w=(1000.0, 1030.0),
    duration_s=(100.0, 160.0),
    radius=1.0,
    day_length=15.0,
    founders=3,
    merge_radii=1.5,
    outlier_life_s=21 * DAY_S,
    cluster_life_s=21 * DAY_S,
    full_size=5,
    threshold=0.9,
    hold_s=0.0,
    least_days=3,
    most_chance=1e-4,
)


@dataclass(slots=True)
class MicroCluster:
    """Operations within one radius of their centre. Each is known by its start."""

    members: list[float]
    centre: list[float]
    # Since when the macro-cluster that it is in has been good enough.
    good_since: float | None = None


@dataclass(slots=True)
class Grouping:
    """One plan's micro-clusters and outliers."""

    clusters: list[MicroCluster] = field(default_factory=list)
    outliers: list[float] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Find:
    """A macro-cluster that has met the rule."""

    plan: Plan
    members: tuple[float, ...]


@dataclass(slots=True)
class Clustering:
    """All four plans. An operation is in every one of them, until it is removed or too old."""

    # Each operation's start, then its scaled power, duration, time of day, day and weekend.
    rows: list[tuple[float, ...]] = field(default_factory=list)
    plans: list[Grouping] = field(default_factory=lambda: [Grouping() for _ in Plan])
    _by_start: dict[float, tuple[float, ...]] = field(init=False, default_factory=dict)

    def __post_init__(self) -> None:
        self._by_start = {row[0]: row for row in self.rows}

    def add(self, rule: Rule, use: Use, zone: tzinfo) -> None:
        """Place an operation in each plan."""
        if use.start not in self._by_start:
            self.rows.append(_row(rule, use, zone))
            self._by_start[use.start] = self.rows[-1]
            for index in range(len(Plan)):
                self._place(rule, index, use.start)

    def remove(self, starts: Sequence[float]) -> None:
        """Take operations out of every plan."""
        gone = set(starts)
        for index, plan in enumerate(self.plans):
            plan.outliers = [start for start in plan.outliers if start not in gone]
            for cluster in plan.clusters:
                if not gone.isdisjoint(cluster.members):
                    cluster.members = [start for start in cluster.members if start not in gone]
                    self._recentre(index, cluster)
            plan.clusters = [cluster for cluster in plan.clusters if cluster.members]
        self._drop_unused()

    def review(self, rule: Rule, now: float, recent: Sequence[Use], zone: tzinfo) -> list[Find]:
        """Let old things die, and return the macro-clusters that meet the rule, plainest first.

        A cluster must stand out from the `recent` operations, whether or not they were clustered.
        """
        around = cache(lambda: np.array([_row(rule, use, zone) for use in recent]))
        finds = []
        for index, (name, plan) in enumerate(zip(Plan, self.plans, strict=True)):
            plan.outliers = [start for start in plan.outliers if now - start < rule.outlier_life_s]
            alive = [c for c in plan.clusters if now - max(c.members) < rule.cluster_life_s]
            plan.clusters = sorted(alive, key=lambda c: max(c.members))[-MOST_MICRO_CLUSTERS:]
            finds += [Find(name, members) for members in self._judge(rule, index, now, around)]
        self._drop_unused()
        return finds

    def _point(self, index: int, start: float) -> tuple[float, ...]:
        row = self._by_start[start]
        return row[1], row[2], row[2 + index] if index else 0.0

    def _points(self, index: int, starts: Sequence[float]) -> Floats:
        return _in_plan(index, np.array([self._by_start[start] for start in starts]))

    def _place(self, rule: Rule, index: int, start: float) -> None:
        plan, point = self.plans[index], self._point(index, start)
        nearest = min(plan.clusters, key=lambda c: math.dist(c.centre, point), default=None)
        if nearest and math.dist(nearest.centre, point) <= rule.radius:
            nearest.members = [*nearest.members[1 - MOST_MEMBERS :], start]
            self._recentre(index, nearest)
            return
        near = [s for s in plan.outliers if math.dist(self._point(index, s), point) <= rule.radius]
        if len(near) + 1 < rule.founders:
            plan.outliers.append(start)
            if len(plan.outliers) > MOST_OUTLIERS:
                # Of the older ones, the weakest matters least.
                older = plan.outliers[: MOST_OUTLIERS // 2]
                plan.outliers.remove(min(older, key=lambda other: self._by_start[other][1]))
            return
        plan.outliers = [other for other in plan.outliers if other not in near]
        plan.clusters.append(MicroCluster([*near, start], []))
        self._recentre(index, plan.clusters[-1])

    def _recentre(self, index: int, cluster: MicroCluster) -> None:
        points = [self._point(index, start) for start in cluster.members]
        cluster.centre = [sum(axis) / len(points) for axis in zip(*points, strict=True)]

    def _drop_unused(self) -> None:
        used = {start for plan in self.plans for start in plan.outliers}
        used.update(s for plan in self.plans for cluster in plan.clusters for s in cluster.members)
        self.rows = [row for row in self.rows if row[0] in used]
        self.__post_init__()

    def _judge(
        self, rule: Rule, index: int, now: float, around: Callable[[], Floats]
    ) -> Iterator[tuple[float, ...]]:
        macros = _merge(self.plans[index].clusters, rule.radius * rule.merge_radii)
        members = [sorted(start for micro in macro for start in micro.members) for macro in macros]
        groups = [self._points(index, starts) for starts in members]
        looks = THIRD_FEATURE_LOOKS if index else 1
        for macro, starts, group, silhouette in zip(
            macros, members, groups, silhouettes(groups), strict=True
        ):
            good = (
                silhouette * len(starts) / rule.full_size > rule.threshold
                and len({start // DAY_S for start in starts}) >= rule.least_days
                and (
                    rule.most_chance is None
                    or looks * chance(group, _in_plan(index, around())) <= rule.most_chance
                )
            )
            times = [micro.good_since for micro in macro if micro.good_since is not None]
            since = min(times, default=now)
            for micro in macro:
                micro.good_since = since if good else None
            if good and now - since >= rule.hold_s:
                yield tuple(starts)


def _row(rule: Rule, use: Use, zone: tzinfo) -> tuple[float, ...]:
    local = datetime.fromtimestamp(use.start, zone)
    # Two days are never near enough to merge.
    apart = 3 * rule.radius * rule.merge_radii
    return (
        use.start,
        round(_scale(use.power_w, rule.power_w, rule.logarithmic), 3),
        round(_scale(use.on_s, rule.duration_s, rule.logarithmic), 3),
        round(rule.day_length * (local.hour * 60 + local.minute) / 1440, 3),
        local.weekday() * apart,
        (local.weekday() >= SATURDAY) * apart,
    )


def _in_plan(index: int, rows: Floats) -> Floats:
    points: Floats = rows.reshape(-1, 2 + len(Plan))[:, [1, 2, 2 + index]] * (1, 1, index > 0)
    return points


def _scale(value: float, span: tuple[float, float], logarithmic: bool) -> float:
    low, high = span
    if logarithmic:
        return math.log(value / low) / math.log(high / low)
    return (value - low) / (high - low)


def _merge(clusters: Sequence[MicroCluster], within: float) -> list[list[MicroCluster]]:
    """Return the macro-clusters: chains of micro-clusters that are near each other."""
    left, macros = list(clusters), []
    while left:
        macro = [left.pop()]
        for member in macro:
            macro += [other for other in left if math.dist(other.centre, member.centre) <= within]
            left = [other for other in left if math.dist(other.centre, member.centre) > within]
        macros.append(macro)
    return macros
