"""A choice of sensors while it is being checked against their readings."""

from collections.abc import Iterable, Set
from dataclasses import dataclass, field, replace

import numpy as np

from ..home import Role
from ..units import Floats
from .choice import Choice, Question
from .inventory import Inventory
from .means import Means
from .relations import Shown, shown


@dataclass(slots=True)
class Draft:
    """The choice so far, what it is checked against, and what is left to ask."""

    choice: Choice
    inventory: Inventory
    means: Means
    # The sensors whose role may not be changed. Their signs are still worked out.
    fixed: Set[str] = frozenset()
    questions: list[Question] = field(default_factory=list)

    def power_w(self, sensor: str) -> Floats:
        """Return a sensor's means, the right way up."""
        return self.means.of(sensor) * self.choice.sign(sensor)

    def sum_w(self, sensors: Iterable[str]) -> Floats:
        """Return the sum of some sensors, where all are known."""
        return sum(map(self.power_w, sensors), np.zeros(len(self.means)))

    def known_sum_w(self, sensors: Iterable[str]) -> Floats:
        """Return the sum of some sensors, of which one that is unavailable gives nothing."""
        return sum((np.nan_to_num(self.power_w(it)) for it in sensors), np.zeros(len(self.means)))

    def net_w(self, mains: Iterable[str], exports: list[str]) -> Floats:
        """Return import less export, as `balance` has it."""
        mains_w = self.sum_w(mains)
        return np.maximum(mains_w, 0) - self.sum_w(exports) if exports else mains_w

    def grid_w(self) -> Floats:
        """Return what comes from the grid."""
        return self.net_w(self.choice.with_role(Role.MAINS), self.choice.with_role(Role.EXPORT))

    def house_w(self) -> Floats:
        """Return what the house uses."""
        if self.choice.whole_house:
            return self.sum_w(self.choice.with_role(Role.MAINS))
        return self.grid_w() + self.known_sum_w(self.choice.with_role(Role.SOLAR, Role.BATTERY))

    def plugs_shown(self) -> dict[str, Shown | None]:
        """Return how each plug's steps show in the house."""
        house_w = self.house_w()
        return {
            plug: shown(self.power_w(plug), house_w, stops_at_zero=True)
            for plug in self.choice.with_role(Role.PLUG)
        }

    def move(self, sensor: str, role: Role | None, *, inverted: bool = False) -> bool:
        """Give a sensor a role, or none. Return whether that was allowed."""
        if sensor not in self.fixed:
            self.choice = self.choice.with_role_for(sensor, role, inverted=inverted)
        return sensor not in self.fixed

    def invert(self, *sensors: str) -> None:
        """Read some sensors the other way up."""
        self.choice = replace(self.choice, inverted=self.choice.inverted ^ set(sensors))
