"""Gives sensors that are added later, or that come back, their past.

The engine cannot go back in time. So a second one reads their history, and what it learnt is taken.
"""

import math
from dataclasses import replace

import numpy as np

from .home import Home, Role
from .ledger import HOURS, PLUGS
from .loads import Loads
from .placement import Placement
from .recount import Change, recount_house, recount_outer_plug
from .reports import HOUSE, Settled
from .state import State, is_plug_load
from .states.load import is_state_load
from .units import HOUR_S, MINUTE_S

# The recorder drops a day each night. So much of a mains that lacked a sensor may be given up.
_SPARED_HOURS = 48
# No home has this share of its energy on plugs.
_ALL_SHARE = 0.9


def newcomers(loads: Loads, home: Home) -> Home:
    """Return the part of a home whose history is needed, because its sensors have changed."""
    change = Change.to(home, loads)
    if change.new_supply or change.wrong_supply or _hid_the_mains(loads.state, change):
        return home
    plugs = {
        it.id
        for it in home.with_role(Role.PLUG)
        if it.id in change.new or not change.outer_plugs.isdisjoint((it.id, it.parent))
    }
    wanted = (it for it in home.sensors if (it.id if it.role is Role.PLUG else it.parent) in plugs)
    states = (it for it in home.states if it.id not in loads.state.evidence.levels)
    return replace(home, sensors=tuple(wanted), states=tuple(states))


def _hid_the_mains(state: State, change: Change) -> bool:
    """Return whether wrong plugs, such as the meter's own phases, left nothing to find in it."""
    plugs_kwh, house_kwh = (np.sum(state.ledger.accounts.get(it, 0.0)) for it in (PLUGS, HOUSE))
    return bool(change.wrong_plugs and plugs_kwh > _ALL_SHARE * house_kwh > 0)


def take_past(placement: Placement, past: State, change: Change) -> None:
    """Take the new plugs, and a new or corrected mains. Both must be booked up to one moment."""
    state, home = placement.state, change.after
    state.began = min(state.began or state.now, past.began or state.now)
    for sensor in change.outer_plugs & past.plugs.keys():
        recount_outer_plug(state, past, sensor)
    if state.mains and past.mains and not _relies_on_mains(state):
        _make_way(state, past, change)
    if state.mains and past.mains:
        recount_house(state, past, change)
    nested = _nested(state, home)
    for sensor, plug in past.plugs.items():
        if sensor in state.absent:
            _fill_absence(placement, past, sensor, books=sensor not in nested)
        elif sensor not in state.plugs and not (state.plug_of(plug.load) or state.owner(plug.load)):
            # The mains has booked its past already, and would count it twice.
            _take_plug(placement, past, sensor, books=sensor not in nested and not state.mains)
    if state.mains is None and past.mains:
        _take_mains(placement, past)
    state.ledger.take_timing(past.ledger)
    state.sources = past.sources | state.sources


def take_curves(state: State, past: State, plugs: set[str]) -> None:
    """Take the closed days that the evidence lacks of some plugs."""
    for day in past.evidence.plug_days.values():
        for plug in plugs & day.curves.keys():
            if state.evidence.curve(plug, day.start) is None:
                state.evidence.add_curve(plug, day.start, day.curves[plug])


def _take_plug(placement: Placement, past: State, sensor: str, *, books: bool) -> None:
    state, plug = placement.state, past.plugs[sensor]
    state.plugs[sensor], state.stays[plug.load] = plug, past.stays[plug.load]
    state.recogniser.profiles[sensor] = past.recogniser.profile(sensor)
    take_curves(state, past, {sensor})
    _take_load(state, past, plug.load)
    if books:
        _take_hours(placement, past, sensor, -math.inf)


def _fill_absence(placement: Placement, past: State, sensor: str, *, books: bool) -> None:
    """Give a plug that has come back what it measured while it was out of use."""
    state, load = placement.state, placement.state.plugs[sensor].load
    seen = past.ledger.seen(past.plugs[sensor].load)
    if not seen.any():
        return
    since = max(state.absent[sensor], float(past.ledger.hour_starts()[seen][0]))
    owner = state.appliances_by_load().get(load)
    counted_kwh, had_kwh = owner.counted_kwh if owner else 0.0, state.ledger.account(load).sum()
    placement.take_back(load, since)
    if books:
        _take_hours(placement, past, sensor, since)
    if owner:
        owner.counted_kwh = counted_kwh
        placement.reports.add_to_total(owner, float(state.ledger.account(load).sum() - had_kwh))
    state.runs[load] = [run for run in state.runs.get(load, ()) if run.start < since]
    runs = past.runs.get(past.plugs[sensor].load, ())
    placement.reports.inbox += [Settled(load, run) for run in runs if run.start >= since]
    placement.reports.file()


def _take_hours(placement: Placement, past: State, sensor: str, since: float) -> None:
    """Book what a plug measured. It may have some of that in the ledger already."""
    ledger, load = placement.state.ledger, placement.state.plugs[sensor].load
    wanted = ledger.hour_starts() + HOUR_S > since
    theirs = past.plugs[sensor].load
    gained = placement.reports.raise_hours(load, past.ledger.account(theirs) * wanted, counts=False)
    ledger.account(PLUGS)[:] += gained
    seen_s = past.ledger.seen_s.get(theirs, 0.0) * wanted
    ledger.seen_s[load] = np.maximum(ledger.seen_s.get(load, 0.0), seen_s)


def _take_mains(placement: Placement, past: State) -> None:
    """Take the hours that it has not seen itself. The mains too, unless that knows too little."""
    state, ledger = placement.state, placement.state.ledger
    own_s, past_s = (it.ledger.seen_s.get(HOUSE, np.zeros(HOURS)) for it in (state, past))
    lacking = past_s > own_s + MINUTE_S
    for load in _of_mains(past):
        placement.reports.raise_hours(load, past.ledger.account(load) * lacking, counts=True)
        _take_load(state, past, load)
    ledger.seen_s[HOUSE] = np.maximum(own_s, past_s)
    for day in past.evidence.mains_days.values():
        state.evidence.add_mains_day(day)
    state.evidence.mains_today = past.evidence.mains_today
    if not _relies_on_mains(state):
        state.mains, state.lent = past.mains, []


def must_settle(state: State) -> bool:
    """Return whether a past's mains will be left behind, so that it must book all that it has."""
    return state.mains is None and _relies_on_mains(state)


def _of_mains(state: State) -> list[str]:
    """Return the accounts and loads that come from the mains."""
    names = dict.fromkeys([*state.ledger.accounts, *state.runs, *state.suggested_at])
    return [
        name for name in names if name != PLUGS and not (is_plug_load(name) or is_state_load(name))
    ]


def _relies_on_mains(state: State) -> bool:
    """Return whether any of the user's appliances is known from the mains."""
    on_plugs = all(map(is_plug_load, state.appliances_by_load())) and not state.followed
    return not on_plugs


def _make_way(state: State, past: State, change: Change) -> None:
    """Drop a mains whose sensors were wrong, unless it knows of much more time than history."""
    own_hours = np.count_nonzero(state.ledger.account(HOUSE))
    past_hours = np.count_nonzero(past.ledger.account(HOUSE) * change.has_history(past))
    if past_hours >= max(own_hours - _SPARED_HOURS, own_hours / 2):
        for load in _of_mains(state):
            for kept in (state.ledger.accounts, state.runs, state.suggested_at):
                kept.pop(load, None)
        state.ledger.seen_s.pop(HOUSE, None)
        state.evidence.mains_days, state.mains, state.lent = {}, None, []


def _nested(state: State, home: Home) -> set[str | None]:
    """Return the plugs whose past energy another plug has booked, and would count twice."""
    plugs = home.with_role(Role.PLUG)
    present = state.plugs.keys() - state.absent.keys()
    inner = {it.id for it in plugs if it.parent in present}
    return inner | {it.parent for it in plugs if it.id in present}


def _take_load(state: State, past: State, load: str) -> None:
    if load in past.runs:
        first = past.runs[load][0].start if past.runs[load] else math.inf
        state.runs[load] = [it for it in state.runs.get(load, ()) if it.end < first] + past.runs[
            load
        ]
    if load in past.suggested_at:
        state.suggested_at.setdefault(load, past.suggested_at[load])
