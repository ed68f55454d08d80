"""How the choice of sensors is kept in the config entry."""

from collections.abc import Mapping
from typing import Any

from ..const import CONF_LEFT_OUT
from ..engine import CHOSEN_ROLES, Choice, Role, Setup

# The first release stored only a list for each role, and the sensors that were left out.
_INVERTED = "inverted"
_WHOLE_HOUSE = "whole_house"
_PHASES = {Role.MAINS: "mains_phases", Role.EXPORT: "export_phases"}
_BEHIND = "behind"
_PROPOSED = "proposed"
_ANSWERED = "answered"
_CHECKED = "checked"


def read_setup(data: Mapping[str, Any]) -> Setup:
    """Return the set-up that an entry's data holds."""
    choice = Choice(
        {sensor: role for role in CHOSEN_ROLES for sensor in data.get(role, ())},
        frozenset(data.get(_INVERTED, ())),
        data.get(_WHOLE_HOUSE, False),
        {sensor: role for role, key in _PHASES.items() for sensor in data.get(key, ())},
        dict(data.get(_BEHIND, {})),
    )
    return Setup(
        choice,
        left_out=frozenset(data.get(CONF_LEFT_OUT, ())),
        proposed=frozenset(data.get(_PROPOSED, ())),
        answered=frozenset(data.get(_ANSWERED, ())),
        is_unchecked=not data.get(_CHECKED),
    )


def entry_data(setup: Setup) -> dict[str, Any]:
    """Return the data that holds a set-up."""
    choice = setup.choice
    return {
        **{role.value: choice.with_role(role) for role in CHOSEN_ROLES},
        **{
            key: [sensor for sensor, its in choice.phases.items() if its is role]
            for role, key in _PHASES.items()
        },
        _INVERTED: sorted(choice.inverted),
        _WHOLE_HOUSE: choice.whole_house,
        _BEHIND: dict(choice.behind),
        CONF_LEFT_OUT: sorted(setup.left_out),
        _PROPOSED: sorted(setup.proposed),
        _ANSWERED: sorted(setup.answered),
        _CHECKED: not setup.is_unchecked,
    }
