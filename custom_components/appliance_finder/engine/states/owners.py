"""Finds the appliance that a newly learnt load already belongs to."""

import numpy as np

from ..loads import Loads
from ..report_handler import ReportHandler
from ..reports import UNKNOWN, EventType, Noticed
from ..units import HOUR_S
from .load import WHOLE_HOME

# Two loads are one if the state has this share of the other's energy, and the other this of its.
MOST_OF, MUCH_OF = 0.6, 0.3


def give_owner(loads: Loads, reports: ReportHandler, load: str) -> None:
    """Let a state take over from the same load in the mains, or join the user's other lights."""
    state = loads.state
    if state.mains is None or state.owner(load):
        return
    same = withdraw_same(loads, load)
    owners = (it for it in map(state.owner, same) if it and _may_be(loads, load, it))
    owner = next(owners, None) or _gatherer(loads, load)
    if owner:
        state.appliances[owner].loads.append(load)
        if run := loads.current(load):
            reports.inbox.append(Noticed(load, EventType.STARTED, state.now, run))
            reports.file()


def withdraw_same(loads: Loads, load: str) -> list[str]:
    """Leave to a state the loads in the mains that are the same as its own, and return them."""
    if (mains := loads.state.mains) is None:
        return []
    same = [it for it in mains.settler.catalogue.offered if _is_same(loads, load, it)]
    for other in same:
        mains.withdraw(other)
        if not loads.state.owner(other):
            loads.state.runs.pop(other, None)
    return same


def _is_same(loads: Loads, load: str, other: str) -> bool:
    """Return whether another load's energy comes in the same hours, and its runs in these."""
    state = loads.state
    theirs = state.runs.get(other, [])
    log = state.evidence.explained.log(state.state_loads[load])
    if not (theirs and log.times):
        return False
    known = [it for it in theirs if log.times[0] <= it.start < state.states_booked_until]
    inside = [np.mean(log.at(np.linspace(it.start, it.end, 9)) > 0) for it in known]
    if not known or np.dot(inside, kwh := [it.energy_kwh for it in known]) < MOST_OF * sum(kwh):
        return False
    starts = state.ledger.hour_starts()
    hours = (starts > known[0].start - HOUR_S) & (starts < known[-1].end)
    own_kwh, their_kwh = (state.ledger.account(it)[hours] for it in (load, other))
    both_kwh = np.minimum(own_kwh, their_kwh).sum()
    return bool(both_kwh >= max(MOST_OF * their_kwh.sum(), MUCH_OF * own_kwh.sum()))


def _may_be(loads: Loads, load: str, appliance: str) -> bool:
    """Return whether what the user calls an appliance fits what a load's entity is."""
    verdict, kinds = loads.verdict(load), loads.models.table.kinds
    own = verdict.candidates[0].kind if verdict else UNKNOWN
    families = {kinds[it].family for it in (own, loads.state.appliances[appliance].kind)}
    return len(families - {kinds[UNKNOWN].family}) <= 1


def _gatherer(loads: Loads, load: str) -> str | None:
    """Return the appliance that stands for the lights of a light's area, or of the whole home."""
    entity = loads.entity(load)
    if entity is None or entity.domain != "light":
        return None
    owners = {it.lights_of: key for key, it in loads.state.appliances.items()}
    return owners.get(entity.area_id) or owners.get(WHOLE_HOME)
