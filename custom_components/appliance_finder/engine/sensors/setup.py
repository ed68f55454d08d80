"""A home's choice of sensors with what the user has said of it, and how their answers change it."""

from collections.abc import Set
from dataclasses import dataclass, replace
from typing import Self

from ..home import Role
from .choice import Choice, Question, Topic, changed_roles


@dataclass(frozen=True, slots=True)
class Setup:
    """A home's choice of sensors, and what the user has said about it."""

    choice: Choice
    # The sensors that the user has turned down.
    left_out: frozenset[str] = frozenset()
    # Those whose role was proposed and not chosen, so that it may be corrected without asking.
    # One that the readings have ruled out stays here.
    proposed: frozenset[str] = frozenset()
    # Those that the user has answered for, and is not asked about again.
    answered: frozenset[str] = frozenset()
    # Whether the choice was made before sensors were checked.
    is_unchecked: bool = False

    def submitted(self, shown: Choice, roles: dict[str, Role]) -> Self:
        """Return the set-up after a form that showed one choice was sent with these roles."""
        changed = {it for it in (*shown.roles, *roles) if shown.roles.get(it) != roles.get(it)}
        proposed = self.proposed | (shown.roles.keys() - self.choice.roles.keys())
        return replace(
            self,
            choice=shown.with_roles(roles),
            left_out=(self.left_out | changed) - roles.keys(),
            proposed=proposed - changed,
            answered=self.answered - changed,
        )

    def corrected(self, choice: Choice) -> Self:
        """Return the set-up once the user has accepted a correction."""
        decided = self.decided(choice, changed_roles(self.choice, choice))
        return replace(decided, is_unchecked=False)

    def decided(self, choice: Choice, sensors: Set[str]) -> Self:
        """Return the set-up once the user has said that a choice is right for some sensors."""
        used = {*choice.roles, *choice.phases}
        return replace(
            self,
            choice=choice,
            left_out=(self.left_out | sensors) - used,
            proposed=self.proposed - sensors,
            answered=self.answered | sensors,
        )


def answer(setup: Setup, question: Question, role: Role | None) -> Setup:
    """Return the set-up once the user has given a sensor a role, or for None left it out."""
    choice, sensor = setup.choice, question.sensor
    if question.topic is Topic.IS_MAINS and role is not Role.MAINS:
        mains = choice.with_role(Role.MAINS)
        plugs = choice.with_roles(choice.roles | dict.fromkeys(mains, Role.PLUG))
        return setup.decided(plugs, set(mains))
    if choice.roles.get(sensor) is not role:
        choice = choice.with_role_for(sensor, role)
    return setup.decided(choice, {sensor})


def answer_behind(setup: Setup, question: Question, *, is_behind: bool) -> Setup:
    """Return the set-up once the user has said whether one plug includes another."""
    inner, outer = question.sensor, question.other or question.sensor
    choice = setup.choice.with_roles(setup.choice.roles | dict.fromkeys((inner, outer), Role.PLUG))
    if is_behind:
        choice = replace(choice, behind=choice.behind | {inner: outer})
    return setup.decided(choice, {inner})
