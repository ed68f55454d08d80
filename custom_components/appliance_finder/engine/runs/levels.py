"""Learns where a plug's standby ends and its work begins."""

import math
from dataclasses import dataclass, field

import numpy as np

from .. import standby
from ..kinds import USUAL_IDLE_W, RunStyle
from ..units import DAY_S, MINUTE_S
from .rules import LAUNDRY, LAUNDRY_IDLE_W, RULES, SESSIONS

# Levels are a tenth apart, which is finer than any margin that is added to them.
_LOG_STEP = math.log(1.1)
# Old habits fade, so that a new appliance on the plug is learnt within days.
_MEMORY_S = 7 * DAY_S
# Its top level is the highest that it has kept for this long: an inrush is not.
_TOP_S = 3 * MINUTE_S
# Big machines idle higher, as a heat pump keeps its crankcase warm.
_BIG_W = 500.0
# An appliance may have several idle levels (off, asleep, a lamp inside), all far below its top.
_IDLE_SHARE_OF_TOP = 0.25
_MAX_IDLE_W = USUAL_IDLE_W[1]
# The share of its time that counts as seldom, and what a plug's own noise can read.
_SELDOM = 0.02
_FLICKER_W = 4.0
# A door light or a fan draws less than this share of what the compressor does.
_IDLE_SHARE_OF_CYCLE = 0.4
# A set that is off may stay awake for its network, at one level in this range, for this share of
# its time. In use, it draws at least the first of these multiples, and mostly the second.
_AWAKE_W = (10.0, 40.0)
_AWAKE_SHARE = 0.1
_USE_OVER_AWAKE = (1.6, 1.9)
# Use draws more than this: a small box that has two such levels is on at both.
_USE_W = 36.0
# It must have been in use for this long, and for this share of its time.
_USED_S = 45 * MINUTE_S
_USED_SHARE = 0.035


@dataclass(slots=True)
class Levels:
    """How long the plug has lately spent at each level of power."""

    seconds: list[int] = field(default_factory=list)

    def add(self, power_w: float, duration_s: float) -> None:
        """Count time spent at a level."""
        level = _level(power_w)
        if level >= len(self.seconds):
            self.seconds += [0] * (level + 1 - len(self.seconds))
        self.seconds[level] += round(min(duration_s, _MEMORY_S))

    def review(
        self, style: RunStyle, idle_w: tuple[float, float], power_w: float
    ) -> tuple[float, float]:
        """Return the standby level, and the level above which it is at work."""
        if sum(self.seconds) > _MEMORY_S:
            self.seconds = [seconds // 2 for seconds in self.seconds]
        rules, total_s = RULES[style], sum(self.seconds)
        top_w = self._reached_w(total_s - _TOP_S) if total_s > _TOP_S else 0.0
        levels_w = np.expm1(_LOG_STEP * np.arange(len(self.seconds)))
        standby_w = (
            standby.standby_w(levels_w, np.array(self.seconds, float)) if total_s else power_w
        )
        if total_s and top_w <= _clear_of(standby_w) + rules.margin_w:
            # It has one level, and a lamp that is nearly always on is still not on standby.
            standby_w = self._reached_w(0)
        if standby_w > min(rules.max_standby_w, idle_w[1]) * max(1, top_w / _BIG_W):
            standby_w = 0.0

        if style in LAUNDRY:
            return standby_w, max(standby_w + rules.margin_w, LAUNDRY_IDLE_W)
        work_w = _clear_of(standby_w) + rules.margin_w
        if style is RunStyle.CYCLING:
            idle_s = sum(self.seconds[: _level(work_w) + 1])
            if total_s - idle_s > _TOP_S:
                cycle_w = self._reached_w(idle_s + (total_s - idle_s) / 4)
                work_w = max(work_w, _IDLE_SHARE_OF_CYCLE * cycle_w)
        elif style is not RunStyle.STEADY:
            work_w = max(work_w, min(_IDLE_SHARE_OF_TOP * top_w, idle_w[1]))
            work_w = max(self._gap_below_w(work_w, total_s), idle_w[0])
            if style in SESSIONS and idle_w[1] >= _MAX_IDLE_W:
                work_w = max(work_w, self._above_awake_w(total_s))
        return min(standby_w, work_w), work_w

    def _above_awake_w(self, total_s: int) -> float:
        """Return a power between a flat level that it keeps for hours and its use, or zero.

        Work at a low power is uneven, and reaches up to the higher levels without a gap.
        """
        seconds, (lowest, highest) = self.seconds, map(_level, _AWAKE_W)
        level = max(range(lowest, highest + 1), key=lambda at: sum(seconds[at - 1 : at + 2]))
        in_use, usual = (level + round(math.log(it) / _LOG_STEP) for it in _USE_OVER_AWAKE)
        awake_s, used_s = sum(seconds[level - 1 : level + 2]), sum(seconds[in_use:])
        around_s = sum(seconds[level - 4 : in_use]) - awake_s
        if (
            awake_s > max(_AWAKE_SHARE * total_s, used_s / 2)
            and used_s > max(_USED_S, _USED_SHARE * total_s)
            and sum(seconds[max(usual, _level(_USE_W)) :]) > used_s / 2
            and around_s < 0.1 * awake_s
        ):
            return math.expm1((level + in_use + 1) / 2 * _LOG_STEP)
        return 0.0

    def _gap_below_w(self, power_w: float, total_s: int) -> float:
        """Return that level, or the next one down that it seldom draws.

        A line drawn through what a laptop draws at work would start and finish it all day.
        """
        highest = _level(power_w)
        for level in range(highest, _level(_FLICKER_W), -1):
            near_s = sum(self.seconds[level - 2 : level + 3])
            if near_s <= max(_SELDOM * total_s, 3 * _SELDOM * sum(self.seconds[level:])):
                return power_w if level == highest else math.expm1(level * _LOG_STEP)
        return power_w

    def _reached_w(self, duration_s: float) -> float:
        """Return the level at or below which it has spent more than that long."""
        level = 0
        while level < len(self.seconds) - 1:
            duration_s -= self.seconds[level]
            if duration_s < 0:
                break
            level += 1
        return math.expm1(level * _LOG_STEP)


def _level(power_w: float) -> int:
    return round(math.log1p(power_w) / _LOG_STEP)


def _clear_of(standby_w: float) -> float:
    """Return the most that a standby level wanders to. The higher it is, the more is going on."""
    return standby_w * (1 + min(standby_w / _MAX_IDLE_W, 1))
