"""Which sensors a home uses, and how."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Self

from ..home import HOUSE_ROLES, Role, Sensor
from .inventory import Inventory

_GRID = (Role.MAINS, Role.EXPORT)


@dataclass(frozen=True, slots=True)
class Choice:
    """The roles that the user sees, and what has been worked out about them."""

    roles: dict[str, Role] = field(default_factory=dict)
    # The sensors whose sign is the other way round from their role's.
    inverted: frozenset[str] = frozenset()
    # Whether the mains measures what the house uses, so that solar and battery are not added.
    whole_house: bool = False
    # The parts of the mains, and of the export, which are read in their place.
    phases: dict[str, Role] = field(default_factory=dict)
    # The plug that already includes another.
    behind: dict[str, str] = field(default_factory=dict)

    def with_role(self, *roles: Role) -> list[str]:
        """Return the sensors that have one of the roles."""
        return [sensor for sensor, role in self.roles.items() if role in roles]

    def sign(self, sensor: str) -> float:
        """Return what to multiply a sensor's values by."""
        return -1.0 if sensor in self.inverted else 1.0

    def with_roles(self, roles: dict[str, Role]) -> Self:
        """Return a choice of other roles, with what was worked out for those that stay."""
        if Role.MAINS not in roles.values():
            roles = {sensor: role for sensor, role in roles.items() if role not in HOUSE_ROLES}
        kept = {sensor for sensor, role in roles.items() if self.roles.get(sensor) is role}
        grid = {sensor for sensor, role in (*self.roles.items(), *roles.items()) if role in _GRID}
        same_grid = grid <= kept
        phases = self.phases if same_grid and roles.keys().isdisjoint(self.phases) else {}
        same_mains = any(roles[sensor] is Role.MAINS for sensor in kept)
        return replace(
            self,
            roles=roles,
            inverted=self.inverted & {*kept, *phases},
            whole_house=self.whole_house and same_mains,
            phases=phases,
            behind={inner: outer for inner, outer in self.behind.items() if {inner, outer} <= kept},
        )

    def with_role_for(self, sensor: str, role: Role | None, *, inverted: bool = False) -> Self:
        """Return the choice with one sensor in another role, or for None without it."""
        others = {other: its for other, its in self.roles.items() if other != sensor}
        moved = self.with_roles(self.roles | {sensor: role} if role else others)
        signs = moved.inverted - {sensor}
        return replace(moved, inverted=signs | {sensor} if inverted and role else signs)

    def among(self, inventory: Inventory) -> Self:
        """Return the choice without phases that have gone, and with the settings' sub-meters."""
        behind: dict[str, str] = {}
        plugs = self.with_role(Role.PLUG)
        for links in (inventory.behind, self.behind):
            for plug in plugs:
                outer = next((it for it in _outwards(plug, links) if it in plugs), None)
                if outer and plug not in (*behind, outer, *_outwards(outer, behind)):
                    behind[plug] = outer
        has_phases = self.phases.keys() <= inventory.sensors.keys()
        return replace(self, phases=self.phases if has_phases else {}, behind=behind)

    def sensors(self) -> list[Sensor]:
        """Return the sensors that the engine reads, so that nothing is counted twice."""
        roles = self.roles
        if self.phases:
            replaced = set(self.phases.values())
            roles = self.phases | {it: role for it, role in roles.items() if role not in replaced}
        return [
            Sensor(
                sensor,
                role,
                parent=self.behind.get(sensor),
                whole_house=self.whole_house and role is Role.MAINS,
                inverted=sensor in self.inverted,
            )
            for sensor, role in roles.items()
            if role in (Role.MAINS, Role.PLUG) or not self.whole_house
        ]


def _outwards(sensor: str, behind: dict[str, str]) -> list[str]:
    """Return the sensors that one is behind, the nearest first."""
    chain = [sensor]
    while (outer := behind.get(chain[-1])) and outer not in chain:
        chain.append(outer)
    return chain[1:]


class Topic(StrEnum):
    """What the readings could not settle."""

    IS_LOAD = "is_load"
    IS_MAINS = "is_mains"
    IS_BEHIND = "is_behind"


@dataclass(frozen=True, slots=True)
class Question:
    """Something to ask the user about a sensor."""

    topic: Topic
    sensor: str
    # The sensor that it may be behind.
    other: str | None = None


def changed_roles(before: Choice, after: Choice) -> set[str]:
    """Return the sensors that two choices give different roles."""
    sensors = {*before.roles, *after.roles}
    return {it for it in sensors if before.roles.get(it) != after.roles.get(it)}
