"""Gives sensors that are added later their past.

The engine cannot go back in time. So a second one reads their history, and what it learnt is taken.
"""

from dataclasses import replace

import numpy as np

from .home import HOUSE_ROLES, Home, Role
from .ledger import PLUGS
from .reports import HOUSE
from .state import State, is_plug_load

# The recorder drops a day each night. So much of a mains that lacked a sensor may be given up.
_SPARED_HOURS = 48


def newcomers(state: State, home: Home) -> Home:
    """Return the part of a home that is needed to learn the past of its new sensors."""
    new_supply = any(it.id not in state.sources for it in home.with_role(*HOUSE_ROLES))
    if new_supply and not _relies_on_mains(state):
        return home
    new = {it.id for it in home.with_role(Role.PLUG)} - state.plugs.keys()
    wanted = (it for it in home.sensors if (it.id if it.role is Role.PLUG else it.parent) in new)
    return replace(home, sensors=tuple(wanted))


def take_past(state: State, past: State, home: Home) -> None:
    """Take the new plugs, and a new or fuller mains. Both must be booked up to one moment."""
    state.began = min(state.began or state.now, past.began or state.now)
    if state.mains and past.mains and not _relies_on_mains(state):
        _make_way(state, past)
    accounted_for = _accounted_for(state, home)
    for sensor, plug in past.plugs.items():
        if sensor in state.plugs or state.plug_of(plug.load) or state.owner(plug.load):
            continue
        state.plugs[sensor], state.stays[plug.load] = plug, past.stays[plug.load]
        state.recogniser.profiles[sensor] = past.recogniser.profile(sensor)
        _take_load(state, past, plug.load)
        if sensor not in accounted_for:
            # A plug that was in use before has some of its past in the ledger.
            own = state.ledger.account(plug.load)
            lacking = np.maximum(past.ledger.account(plug.load) - own, 0)
            own += lacking
            state.ledger.account(PLUGS)[:] += lacking
    if state.mains is None and past.mains:
        state.mains = past.mains
        for load in _of_mains(past):
            _take_load(state, past, load)
            state.ledger.account(load)[:] = past.ledger.account(load)
    state.sources = past.sources | state.sources


def _of_mains(state: State) -> list[str]:
    """Return the accounts and loads that come from the mains."""
    names = dict.fromkeys([*state.ledger.accounts, *state.runs, *state.suggested_at])
    return [name for name in names if name != PLUGS and not is_plug_load(name)]


def _relies_on_mains(state: State) -> bool:
    """Return whether any of the user's appliances is known from the mains that it has."""
    on_plugs = all(map(is_plug_load, state.appliances_by_load())) and not state.followed
    return state.mains is not None and not on_plugs


def _make_way(state: State, past: State) -> None:
    """Drop a mains that lacked a sensor, unless it knows of much more time than history does."""
    own_hours, past_hours = (np.count_nonzero(it.ledger.account(HOUSE)) for it in (state, past))
    if past_hours >= max(own_hours - _SPARED_HOURS, own_hours / 2):
        for load in _of_mains(state):
            for kept in (state.ledger.accounts, state.runs, state.suggested_at):
                kept.pop(load, None)
        state.mains, state.lent = None, []


def _accounted_for(state: State, home: Home) -> set[str | None]:
    """Return the plugs whose past energy another sensor has booked, and would count twice."""
    plugs = home.with_role(Role.PLUG)
    if state.mains:
        return {it.id for it in plugs}
    inner = {it.id for it in plugs if it.parent in state.plugs}
    return inner | {it.parent for it in plugs if it.id in state.plugs}


def _take_load(state: State, past: State, load: str) -> None:
    if load in past.runs:
        state.runs[load] = past.runs[load]
    if load in past.suggested_at:
        state.suggested_at[load] = past.suggested_at[load]
