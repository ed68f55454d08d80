"""Learns where a plug's standby ends and its work begins."""

import math
from dataclasses import dataclass, field

from ..kinds import RunStyle
from ..units import DAY_S, MINUTE_S
from .rules import PROGRAMMES, RULES

# Levels are a tenth apart, which is finer than any margin that is added to them.
_LOG_STEP = math.log(1.1)
# Old habits fade, so that a new appliance on the plug is learnt within days.
_MEMORY_S = 7 * DAY_S
# Standby is the lowest level that it keeps for this share of the time: a power cut is not.
_STANDBY_SHARE = 0.03
# Its top level is the highest that it has kept for this long: an inrush is not.
_TOP_S = 3 * MINUTE_S
# Displays, delay timers and valves draw up to 20 W. Pumps and motors draw more.
_PROGRAMME_IDLE_W = 22.0
# An appliance may have several idle levels (off, asleep, a lamp inside), all far below its top.
_IDLE_SHARE_OF_TOP = 0.2
_MAX_IDLE_W = 30.0
# A door light or a fan draws less than this share of what the compressor does.
_IDLE_SHARE_OF_CYCLE = 0.4


@dataclass(slots=True)
class Levels:
    """How long the plug has lately spent at each level of power."""

    seconds: list[int] = field(default_factory=list)

    def add(self, power_w: float, duration_s: float) -> None:
        """Count time spent at a level."""
        level = round(math.log1p(power_w) / _LOG_STEP)
        if level >= len(self.seconds):
            self.seconds += [0] * (level + 1 - len(self.seconds))
        self.seconds[level] += round(min(duration_s, _MEMORY_S))

    def review(self, style: RunStyle, power_w: float) -> tuple[float, float]:
        """Return the standby level, and the level above which it is at work."""
        rules = RULES[style]
        total_s = sum(self.seconds)
        if total_s > _MEMORY_S:
            self.seconds = [seconds // 2 for seconds in self.seconds]
            total_s = sum(self.seconds)
        lowest_w = self._reached_w(_STANDBY_SHARE * total_s) if total_s else power_w
        top_w = self._reached_w(total_s - _TOP_S) if total_s > _TOP_S else 0.0
        # Big machines idle higher: a heat pump keeps its crankcase warm.
        is_standby = lowest_w <= rules.max_standby_w * max(1, top_w / 500)
        standby_w = lowest_w if is_standby else 0.0
        work_w = 1.1 * standby_w + rules.margin_w
        if style in PROGRAMMES:
            work_w = max(work_w, _PROGRAMME_IDLE_W)
        elif style is RunStyle.CYCLING:
            idle_s = sum(self.seconds[: round(math.log1p(work_w) / _LOG_STEP) + 1])
            if total_s - idle_s > _TOP_S:
                cycle_w = self._reached_w(idle_s + (total_s - idle_s) / 4)
                work_w = max(work_w, _IDLE_SHARE_OF_CYCLE * cycle_w)
        elif style is not RunStyle.STEADY:
            work_w = max(work_w, min(_IDLE_SHARE_OF_TOP * top_w, _MAX_IDLE_W))
        return standby_w, work_w

    def _reached_w(self, duration_s: float) -> float:
        """Return the level at or below which it has spent more than that long."""
        level = 0
        while level < len(self.seconds) - 1:
            duration_s -= self.seconds[level]
            if duration_s < 0:
                break
            level += 1
        return math.expm1(level * _LOG_STEP)
