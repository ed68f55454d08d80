"""Keeps the outline of a plug's power in bounded memory, however often the plug reports."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from ..evidence import Curve
from .signal import Signal

# Changes smaller than both of these are averaged away. Plugs flicker by 2 W when nothing changes.
FLICKER_W = 3.0
FLICKER_SHARE = 0.02
# A step ends at the first reading after this long, so that slow drift shows.
LONGEST_STEP_S = 300
# Each step spends this much of an allowance that refills with time. A restless load is kept in
# full for BURST_STEPS changes and then as one-minute means, so a day never passes 1,700 steps.
STEP_COST_S = 60
BURST_STEPS = 240
UNAVAILABLE = -1


@dataclass(slots=True)
class Outline:
    """A plug's power since `start`, as steps of whole seconds that hold the mean power."""

    start: int = 0
    lengths_s: list[int] = field(default_factory=list)
    # Tenths of a watt, or UNAVAILABLE: whole numbers are the shortest to store.
    levels_dw: list[int] = field(default_factory=list)
    # The step that is still open, and the latest reading.
    opened: int = 0
    used_ws: float = 0.0
    low_w: float = math.nan
    high_w: float = math.nan
    time: int = 0
    held_w: float = math.nan
    # When the allowance will be full again, and when it will pay for a change that is waiting.
    refilled: int = 0
    due: float = math.inf
    # When the power last changed by more than a flicker.
    moved_at: int = 0

    def update(self, time: float, power_w: float | None) -> None:
        """Take a reading."""
        second = int(time)
        if second > self.due:
            self._cut(int(self.due))
        self.used_ws += self.held_w * (second - self.time)
        self.time = second
        self.held_w = held_w = math.nan if power_w is None else power_w
        if not self.low_w <= held_w <= self.high_w:
            self.moved_at = second
        elif second - self.opened < LONGEST_STEP_S:
            return
        affordable = self.refilled - BURST_STEPS * STEP_COST_S
        if second >= affordable:
            self._cut(second)
        else:
            self.due = affordable

    def signal(self, now: float) -> Signal:
        """Return everything up to now."""
        times = self.start + np.cumsum([0.0, *self.lengths_s])
        levels_w = np.array(self.levels_dw) / 10
        levels_w[levels_w < 0] = np.nan
        end = min(int(now), self.due)
        return Signal.of(
            np.append(times, end), np.append(levels_w, [self._mean_w(end), self.held_w]), int(now)
        )

    def curve(self, now: float) -> Curve:
        """Return everything up to now, as it is kept."""
        ahead = replace(self, lengths_s=self.lengths_s.copy(), levels_dw=self.levels_dw.copy())
        ahead._cut(int(min(now, self.due)))
        ahead._cut(int(now))
        levels_dw = np.array(ahead.levels_dw, np.float32)
        levels_dw[levels_dw < 0] = np.nan
        return Curve(self.start, np.array(ahead.lengths_s, np.float32), levels_dw)

    @classmethod
    def resuming(cls, curve: Curve, now: float) -> Outline:
        """Return one that has seen a curve, up to now, and waits for its next reading."""
        times, _ = curve.readings()
        edges = np.minimum(times, now).astype(int)
        kept = np.diff(edges) > 0
        end = int(edges[-1])
        return cls(
            start=int(edges[0]),
            lengths_s=np.diff(edges)[kept].tolist(),
            levels_dw=np.nan_to_num(curve.levels_dw[kept], nan=UNAVAILABLE).astype(int).tolist(),
            opened=end,
            time=end,
            moved_at=end,
        )

    def clear(self, now: float) -> None:
        """Forget everything before now."""
        self.start = self.opened = self.time = int(now)
        self.lengths_s, self.levels_dw = [], []
        self.used_ws = 0.0
        self._cut(self.start)

    def erase(self, start: float, end: float) -> None:
        """Mark the closed steps that begin in an interval as unavailable."""
        begins = self.start
        for index, length_s in enumerate(self.lengths_s):
            if int(start) <= begins < int(end):
                self.levels_dw[index] = UNAVAILABLE
            begins += length_s

    def _mean_w(self, end: float) -> float:
        used_ws = (
            self.used_ws + self.held_w * (end - self.time) if end > self.time else self.used_ws
        )
        return used_ws / max(end - self.opened, 1)

    def _cut(self, second: int) -> None:
        if second > self.opened:
            mean_w = self._mean_w(second)
            self.lengths_s.append(second - self.opened)
            self.levels_dw.append(UNAVAILABLE if math.isnan(mean_w) else max(round(mean_w * 10), 0))
            self.refilled = max(self.refilled, second) + STEP_COST_S
        self.opened = self.time = second
        self.used_ws, self.due = 0.0, math.inf
        flicker_w = max(FLICKER_W, FLICKER_SHARE * self.held_w)
        self.low_w, self.high_w = self.held_w - flicker_w, self.held_w + flicker_w
