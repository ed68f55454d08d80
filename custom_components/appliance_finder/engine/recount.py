"""Puts the ledger's past hours right after the choice of sensors has been corrected."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from .evidence import MainsDay
from .home import HOUSE_ROLES, Home, Role
from .ledger import HOURS, PLUGS, Ledger
from .loads import Loads
from .reports import ALWAYS_ON, HOUSE
from .sensors.balance import balance
from .state import State, is_plug_load
from .units import BIN_S, HOUR_S, MINUTE_S, Floats

# The evidence is added up again from means of this many bins.
_BINS_AT_ONCE = 10
# Two meters on one wire agree this well.
_SAME_SHARE = 0.05


@dataclass(frozen=True, slots=True)
class Change:
    """How a home's new sensors differ from its old ones.

    A sensor that is taken out while it still works should never have been counted. One that has
    stopped may have been right until then, so its past stays.
    """

    before: Home
    after: Home
    new: frozenset[str]
    # The supply's sensors, and the plugs of no appliance, that should never have been counted.
    wrong_supply: frozenset[str]
    wrong_plugs: frozenset[str]
    # The plugs that have turned out to include another, which was counted beside them.
    outer_plugs: frozenset[str]

    @classmethod
    def to(cls, after: Home, loads: Loads) -> Self:
        """Compare a home with the one that the engine has."""
        state, before = loads.state, loads.home
        met, kept = {it.reading for it in before.sensors}, {it.id for it in after.sensors}
        working = {key for key, source in state.sources.items() if source.value is not None}
        parents = {it.id: it.parent for it in before.with_role(Role.PLUG)}
        return cls(
            before,
            after,
            frozenset(it.id for it in after.sensors if it.reading not in met),
            frozenset(it.id for it in before.with_role(*HOUSE_ROLES)) & (working - kept),
            frozenset(
                plug
                for plug, parent in parents.items()
                if plug in working - kept and not (parent or state.owner(state.plugs[plug].load))
            ),
            frozenset(
                it.parent
                for it in after.with_role(Role.PLUG)
                if it.parent and it.parent in parents and parents.get(it.id, it.parent) != it.parent
            ),
        )

    @property
    def new_supply(self) -> list[str]:
        """Return the supply's sensors that are new, or are read in another way."""
        return [it.id for it in self.after.with_role(*HOUSE_ROLES) if it.id in self.new]

    def has_history(self, past: State) -> NDArray[np.bool_]:
        """Return the hours in which history has the sensors that take the place of others."""
        days, since = past.evidence.mains_until(past.now), -np.inf
        for sensor in self.new_supply if self.wrong_supply else ():
            since = max(since, _first_reading(days, sensor))
        return past.ledger.hour_starts() + HOUR_S > since


def recount_house(state: State, past: State, change: Change) -> None:
    """Take the house's hours from history, and work older ones out from the evidence."""
    ledger = state.ledger
    in_history = _is_covered(ledger, HOUSE, past.ledger, HOUSE) & change.has_history(past)
    shares = np.ones(HOURS) if change.new_supply else _shares_left(state, change)
    before_kwh = ledger.account(HOUSE).copy()
    for account in (HOUSE, ALWAYS_ON):
        own_kwh = ledger.account(account)
        own_kwh[:] = np.where(in_history, past.ledger.account(account), own_kwh * shares)
    own_s, past_s = (it.seen_s.get(HOUSE, np.zeros(HOURS)) for it in (ledger, past.ledger))
    ledger.seen_s[HOUSE] = np.where(in_history, past_s, own_s)
    if (lowered := ledger.account(HOUSE) < before_kwh * (1 - _SAME_SHARE)).any():
        shares = np.ones(HOURS)
        shares[lowered] = ledger.account(HOUSE)[lowered] / before_kwh[lowered]
        _lower_appliances(state, lowered, shares[lowered])
        state.evidence.scale_house(ledger.start, shares)


def _lower_appliances(state: State, hours: NDArray[np.bool_], shares: Floats) -> None:
    """Correct what was found in the hours of a mains that has kept only these shares."""
    kwh = state.ledger.account
    found = [load for load in state.appliances_by_load() if not is_plug_load(load)]
    # If every hour was wrong by the same factor, so was every load. Otherwise they must just fit.
    if np.median(np.abs(shares - np.median(shares))) > _SAME_SHARE / 10:
        room_kwh = (kwh(HOUSE) - kwh(PLUGS) - kwh(ALWAYS_ON)).clip(0)[hours]
        found_kwh = sum(map(kwh, found), np.zeros(HOURS))[hours]
        shares = np.divide(
            room_kwh, found_kwh, out=np.ones(len(shares)), where=found_kwh > room_kwh
        )
    for load in found:
        kwh(load)[hours] *= shares


def recount_outer_plug(state: State, past: State, plug: str) -> None:
    """Leave a sub-meter only what history says that the plugs behind it do not have."""
    ledger, load, theirs = state.ledger, state.plugs[plug].load, past.plugs[plug].load
    twice_kwh = (ledger.account(load) - past.ledger.account(theirs)).clip(0)
    twice_kwh *= _is_covered(ledger, load, past.ledger, theirs)
    for account in (load, PLUGS):
        ledger.account(account)[:] -= twice_kwh


def _is_covered(ledger: Ledger, account: str, past: Ledger, theirs: str) -> NDArray[np.bool_]:
    """Return the hours of which history has seen all that the ledger has."""
    past_s = past.seen_s.get(theirs, np.zeros(HOURS))
    return (past_s > 0) & (past_s >= ledger.seen_s.get(account, 0.0) - MINUTE_S)


def _first_reading(days: Iterable[MainsDay], sensor: str) -> float:
    for day in days:
        if (known := np.flatnonzero(np.isfinite(day.sensors_w.get(sensor, [])))).size:
            return day.start + BIN_S * int(known[0])
    return np.inf


def _shares_left(state: State, change: Change) -> Floats:
    """Return how much of each hour's house is left without the sensors that were wrong."""
    sums_w = np.zeros((2, HOURS))
    for day in state.evidence.mains_until(state.now):
        for at in range(0, len(day.remainder_w), _BINS_AT_ONCE):
            hour = int((day.start + at * BIN_S - state.ledger.start) // HOUR_S)
            means_w = {key: it[at : at + _BINS_AT_ONCE].mean() for key, it in day.sensors_w.items()}
            values = {key: float(it) for key, it in means_w.items() if np.isfinite(it)}
            sums = [balance(home, values) for home in (change.before, change.after)]
            houses_w = [it.house_w for it in sums if it and it.house_w is not None]
            if 0 <= hour < HOURS and len(houses_w) == len(sums):
                sums_w[:, hour] += np.maximum(houses_w, 0)
    shares: Floats = np.divide(sums_w[1], sums_w[0], out=np.ones(HOURS), where=sums_w[0] > 0)
    return shares
