"""Compares a plug's starts with what the mains does at the same time."""

import math
from dataclasses import dataclass, field
from statistics import median_low

from ..units import MINUTE_S, Time


@dataclass(frozen=True, slots=True)
class StartRule:
    """Which starts are compared, and when they say the same."""

    # Both sensors have had their say this long after a start.
    settle_s: float = MINUTE_S
    least_w: float = 30.0
    kept: int = 5
    alike_share: float = 0.25


RULE = StartRule()


@dataclass(slots=True)
class Starts:
    """How many times larger than on the plug its last starts were in the mains."""

    ratios: list[float] = field(default_factory=list)
    # What the house drew before the start that is being watched, and when to look again.
    before_w: float = 0.0
    due: Time = math.inf

    @property
    def by_mains(self) -> float | None:
        """Return the ratio, if most of them have the same."""
        if len(self.ratios) < 2 or (usual := median_low(self.ratios)) <= 0:
            return None
        alike = sum(abs(ratio - usual) <= RULE.alike_share * usual for ratio in self.ratios)
        return usual if alike > len(self.ratios) / 2 else None

    def watch(self, now: float, before_w: float) -> None:
        """Take a start, and what the house drew a little before it."""
        self.before_w, self.due = before_w, now + RULE.settle_s

    def look(self, power_w: float, house_w: float | None) -> None:
        """Take both powers, once the start has settled."""
        self.due = math.inf
        if house_w is not None and power_w >= RULE.least_w:
            self.ratios = [*self.ratios[1 - RULE.kept :], (house_w - self.before_w) / power_w]
