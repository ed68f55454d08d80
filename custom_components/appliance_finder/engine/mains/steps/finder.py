"""Finds the moments when something switches on or off."""

import math
from dataclasses import dataclass

# Smaller changes are lost in the noise of a house.
LEAST_STEP_W = 25.0
# A new level is steady while it stays within this share of the step that led to it.
STEADY_SHARE = 0.08
# A change this many times the unfinished one is a step of its own, on a restless background.
INTERRUPTION = 3.0
# Within this time, any changes are stages of one switch-on.
SMEAR_S = 3.0
# A level that lasts this long and then reverses was a short use, not a surge.
SHORTEST_USE_S = 12.0
REVERSAL_SHARE = 0.2


@dataclass(frozen=True, slots=True)
class Switching:
    """One step from a steady level to another."""

    time: float
    delta_w: float
    reactive_var: float | None = None
    # How far it overshot on the way, as a motor does.
    surge_w: float = 0.0
    # How long it took to arrive.
    rise_s: float = 0.0
    # How long it was since the step before. A washer's heater comes on among its motor's steps.
    quiet_s: float = 0.0
    # Whether a cloud could have made it.
    doubtful: bool = False

    @property
    def reactive_ratio(self) -> float | None:
        """Return its reactive power for each watt: near zero for an element."""
        return None if self.reactive_var is None else self.reactive_var / abs(self.delta_w)


@dataclass(slots=True)
class StepFinder:
    """Follows a level, and reports each move that ends in another steady one."""

    least_w: float = LEAST_STEP_W
    level_w: float | None = None
    level_var: float | None = None
    # The level before its last small change, and when that was.
    earlier_w: float = 0.0
    nudged: float = -math.inf
    # When the new level will count as steady. Infinite unless a move is under way.
    deadline: float = math.inf
    start: float = 0.0
    # The level that the move has reached: when, its first value, and its latest.
    arrived: float = 0.0
    arrived_w: float = 0.0
    latest_w: float = 0.0
    peak_w: float = 0.0
    readings: int = 0
    # The area between the old level and the readings, until it arrived.
    area_ws: float = 0.0

    def update(
        self, time: float, power_w: float, before_var: float | None, settle_s: float, alone: bool
    ) -> Switching | None:
        """Take the power, and return the step that this reading shows to be over.

        `before_var` is the reactive power just before it. `alone` says that the power comes from
        one sensor, so that a brief level cannot be two sensors disagreeing.
        """
        step = None
        if self.level_w is None:
            self.level_w = power_w
        elif self.deadline != math.inf:
            moved_w, change_w = self.latest_w - self.level_w, power_w - self.latest_w
            reverses = change_w * moved_w < 0 and abs(change_w) > REVERSAL_SHARE * abs(moved_w)
            if (
                time >= self.deadline
                or (alone and reverses and time - self.arrived >= SHORTEST_USE_S)
                or (
                    time - self.start > SMEAR_S
                    and self.readings > 1
                    and abs(change_w) > INTERRUPTION * self._reach_w(moved_w)
                )
            ):
                step = self.finish(before_var)
            else:
                self._continue(time, power_w, settle_s, moved_w)
                return None
        # A small change just before may have been the beginning of this step.
        from_w = self.earlier_w if time - self.nudged <= settle_s else self.level_w
        if abs(power_w - from_w) < self.least_w:
            self.earlier_w, self.level_w, self.nudged = self.level_w, power_w, time
        else:
            self.start = self.arrived = time
            self.arrived_w = self.latest_w = self.peak_w = power_w
            self.level_w, self.level_var, self.nudged = from_w, before_var, -math.inf
            self.readings, self.area_ws, self.deadline = 1, 0.0, time + settle_s
        return step

    def finish(self, reactive_var: float | None) -> Switching | None:
        """Take the move under way as over, and return it unless it led nowhere."""
        delta_w = self.latest_w - (self.level_w or 0.0)
        self.level_w, self.deadline = self.latest_w, math.inf
        if abs(delta_w) < self.least_w:
            return None
        rise_s = self.arrived - self.start
        known = reactive_var is not None and self.level_var is not None
        return Switching(
            # A meter that averages smears a step. This is when a sharp one has the same energy.
            time=self.arrived - min(max(round(self.area_ws / delta_w), 0), rise_s),
            delta_w=delta_w,
            reactive_var=(reactive_var or 0.0) - (self.level_var or 0.0) if known else None,
            surge_w=self.peak_w - self.latest_w if delta_w > 0 else 0.0,
            rise_s=rise_s,
        )

    def restart(self) -> None:
        """Take the next reading as the level, with no step to it."""
        self.level_w, self.deadline, self.nudged = None, math.inf, -math.inf

    def shift(self, by_w: float) -> None:
        """Expect every later reading to differ by this much, for a reason that is no appliance."""
        if self.level_w is not None:
            self.level_w += by_w
            self.earlier_w += by_w
            self.arrived_w += by_w
            self.latest_w += by_w
            self.peak_w += by_w

    def _reach_w(self, moved_w: float) -> float:
        return max(abs(moved_w), self.peak_w - (self.level_w or 0.0), self.least_w)

    def _continue(self, time: float, power_w: float, settle_s: float, moved_w: float) -> None:
        self.readings += 1
        self.latest_w = power_w
        self.peak_w = max(self.peak_w, power_w)
        if abs(power_w - self.arrived_w) > max(self.least_w, STEADY_SHARE * abs(moved_w)):
            self.area_ws += (self.arrived_w - (self.level_w or 0.0)) * (time - self.arrived)
            self.arrived, self.arrived_w, self.deadline = time, power_w, time + settle_s
