"""Tells which steps in the mains were made by a plug, although plugs report late."""

import math
from bisect import bisect_left
from dataclasses import dataclass, field
from itertools import combinations

from .finder import Switching

# Every step waits this long for a plug to own up to it.
USUAL_LAG_S = 12.0
LONGEST_LAG_S = 75.0
LAG_MARGIN_S = 3.0
TRAIL_S = 3 * LONGEST_LAG_S
# A restless plug keeps only its latest changes.
TRAIL_LENGTH = 40
LEAST_CHANGE_W = 12.0
# A plug and a meter disagree by this much: a clamp reads apparent power.
SIZE_TOLERANCE = 0.22
# Smaller jumps match some step by chance too often to say anything about lag.
TELLING_JUMP_W = 150.0
SIZES_KEPT = 5


def _alike(a_w: float, b_w: float) -> bool:
    return abs(a_w - b_w) <= SIZE_TOLERANCE * abs(b_w) + LEAST_CHANGE_W / 2


@dataclass(slots=True)
class Trail:
    """What one plug did lately."""

    changes: list[tuple[float, float]] = field(default_factory=list)
    lag_s: float = USUAL_LAG_S
    # Its large jumps: the size, and when it last made one.
    sizes: list[tuple[float, float]] = field(default_factory=list)

    def reported(self, step: Switching, since: float) -> bool:
        """Return whether it has reported a change like the step since then."""
        pairs = combinations([power_w for _, power_w in self.since(since)], 2)
        return any(_alike(after_w - before_w, step.delta_w) for before_w, after_w in pairs)

    def made(self, size_w: float, since: float = -math.inf, until: float = math.inf) -> bool:
        """Return whether its last jump of about this size was between the two times."""
        for jump_w, at in self.sizes:  # noqa: SIM110
            if since <= at <= until and _alike(jump_w, size_w):
                return True
        return False

    def since(self, time: float) -> list[tuple[float, float]]:
        """Return its changes from a time on, after the value that it held then."""
        return self.changes[max(bisect_left(self.changes, (time,)) - 1, 0) :]


@dataclass(slots=True)
class PlugSteps:
    """Holds each step until the plugs have had time to report it."""

    trails: dict[str, Trail] = field(default_factory=dict)
    # Each with the time when it stops waiting, in the order of their happening.
    waiting: list[tuple[Switching, float]] = field(default_factory=list)
    passed: list[Switching] = field(default_factory=list)

    def configure(self, plugs: list[str]) -> None:
        """Take the plugs that the mains includes directly."""
        self.trails = {plug: self.trails.get(plug, Trail()) for plug in plugs}

    def update(self, time: float, plug: str, power_w: float | None) -> Switching | None:
        """Take a plug's reading. Return a step that was let through but is the plug's after all."""
        if (trail := self.trails.get(plug)) is None:
            return None
        changes = trail.changes
        if power_w is None:
            changes.clear()
            return None
        jump_w = power_w - changes[-1][1] if changes else 0.0
        if changes and abs(jump_w) < LEAST_CHANGE_W:
            return None
        changes.append((time, power_w))
        while len(changes) > TRAIL_LENGTH or (len(changes) > 2 and changes[1][0] < time - TRAIL_S):
            del changes[0]
        return self._learn(trail, time, jump_w) if abs(jump_w) >= TELLING_JUMP_W else None

    def hold(self, step: Switching) -> None:
        """Make a step wait, and longer if it is like those of a slow plug."""
        size_w, lag_s = abs(step.delta_w), USUAL_LAG_S if self.trails else 0.0
        for trail in self.trails.values():
            if trail.lag_s > lag_s and trail.made(size_w):
                lag_s = trail.lag_s
        self.waiting.append((step, step.time + lag_s))

    def release(self, now: float, lead_s: float) -> list[tuple[Switching, bool]]:
        """Return the steps that are due, each with whether a plug made it.

        A plug may report up to `lead_s` before the meter does.
        """
        due = []
        while self.waiting and self.waiting[0][1] <= now:
            step, _ = self.waiting.pop(0)
            since = step.time - lead_s
            plugged = any(t.reported(step, since) for t in self._changed(since))
            due.append((step, plugged))
            if self.trails and not plugged:
                self.passed = [s for s in self.passed if s.time > now - LONGEST_LAG_S] + [step]
        return due

    def made(self, size_w: float, since: float, until: float) -> bool:
        """Return whether some plug jumped by about this much between the two times."""
        return any(trail.made(size_w, since, until) for trail in self.trails.values())

    def swing_w(self, since: float, lead_s: float) -> float:
        """Return how far the plugs may have been out of step with the meter since then."""
        swing_w = 0.0
        for trail in self._changed(since - lead_s):
            powers_w = [power_w for _, power_w in trail.since(since - lead_s)]
            swing_w += max(powers_w) - min(powers_w)
        return swing_w

    def _changed(self, since: float) -> list[Trail]:
        return [it for it in self.trails.values() if it.changes and it.changes[-1][0] >= since]

    def _learn(self, trail: Trail, time: float, jump_w: float) -> Switching | None:
        others = [size for size in trail.sizes if not _alike(size[0], abs(jump_w))]
        trail.sizes = [*others[1 - SIZES_KEPT :], (abs(jump_w), time)]
        if any(_alike(jump_w, step.delta_w) for step, _ in self.waiting):
            return None
        for step in reversed(self.passed):
            if time - step.time <= LONGEST_LAG_S and _alike(jump_w, step.delta_w):
                trail.lag_s = max(trail.lag_s, time - step.time + LAG_MARGIN_S)
                self.passed.remove(step)
                return step
        return None
