"""Checks a download's mains, solar and battery against its readings, as set-up does."""

from dataclasses import replace

import numpy as np

from custom_components.appliance_finder.engine import (
    CHOSEN_ROLES,
    DAY_S,
    Choice,
    Means,
    Role,
    settle_supply,
)

from .roles import RecordedHome
from .trace import Trace

# Of a longer download, the last of it is enough to tell.
_CHECKED_S = 60 * DAY_S


def check_supply(recorded: RecordedHome, plugs: set[str]) -> RecordedHome:
    """Return the home as its readings show it. The user has said that `plugs` are plugs."""
    home = recorded.home
    if not home.with_role(Role.MAINS):
        return recorded
    given = Choice({it.id: it.role for it in home.with_role(*CHOSEN_ROLES)})
    choice = settle_supply(given, _means({it: recorded.traces[it] for it in given.roles}), plugs)
    before = {it.id: it for it in home.sensors}
    used = {it.id: replace(it, name=before[it.id].name) for it in choice.sensors()}
    used |= {
        it.id: it
        for it in home.sensors
        if it.parent in used and used[it.parent].role is before[it.parent].role
    }
    traces = {
        entity: Trace(trace.times, -trace.values) if used[entity].inverted else trace
        for entity, trace in recorded.traces.items()
        if entity in used
    } | {it.id: recorded.traces[it.id] for it in home.states}
    notes = [note for entity in given.roles if (note := _note(entity, given, choice))]
    sensors = tuple(used[it] for it in before if it in used)
    return RecordedHome(replace(home, sensors=sensors), traces, recorded.notes + notes)


def _means(traces: dict[str, Trace]) -> Means:
    times = [trace.times for trace in traces.values() if len(trace.times)]
    end = max(it[-1] for it in times)
    means = Means(max(min(it[0] for it in times), end - _CHECKED_S), end)
    for entity, trace in traces.items():
        first = max(int(np.searchsorted(trace.times, means.start)) - 1, 0)
        means.add_readings(entity, trace.times[first:], trace.values[first:])
    return means


def _note(entity: str, given: Choice, choice: Choice) -> str | None:
    role = choice.roles.get(entity)
    if entity in choice.phases:
        return f"Took {entity} for a phase of the mains."
    if role is None:
        return f"Left out {entity}: other sensors measure the same."
    if role is not given.roles[entity]:
        return f"Took {entity} for {role}: it lowers the mains."
    if choice.whole_house and role in (Role.SOLAR, Role.BATTERY):
        return f"Did not add {entity}: the mains measures what the house uses."
    if entity in choice.inverted:
        return f"Turned the sign of {entity} round."
    return None
