"""The ledger by hour and by local day."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..home import Role
from ..ledger import HOURS
from ..loads import Loads
from ..report_handler import SETTLES_S
from ..reports import ALWAYS_ON, HOUSE, OTHER
from ..state import State, is_plug_load
from ..units import HOUR_S, Floats, floor_to
from .estimates import Estimates

# What the house used in the last hours, and the mains has not shared out yet.
UNSETTLED = "unsettled"


@dataclass(frozen=True, slots=True)
class Hours:
    """The ledger's hours since the engine began. The last is in progress."""

    starts: Floats
    # Keyed by appliance, and by always-on, other and unsettled.
    kwh: dict[str, Floats]
    # By appliance, the hours in which anything measured it. The others are unknown, and not zero.
    seen: dict[str, NDArray[np.bool_]]

    @classmethod
    def read(cls, loads: Loads) -> Self:
        """Share out the hours."""
        state = loads.state
        starts = state.ledger.hour_starts()
        first = HOURS
        if state.began is not None:
            first = int(np.searchsorted(starts, floor_to(state.began, HOUR_S)))
        split = state.ledger.split(state.loads_by_appliance(), slice(first, None))
        # Always-on is booked when an hour settles, so the open hours are the last that lack it.
        is_open = np.cumsum(split.always_on[::-1])[::-1] == 0
        is_open &= (starts[first:] > state.now - SETTLES_S) & bool(loads.home.with_role(Role.MAINS))
        unsettled = split.other * is_open
        rest = {ALWAYS_ON: split.always_on, OTHER: split.other - unsettled, UNSETTLED: unsettled}
        seen = {key: _seen(state, it)[first:] for key, it in state.loads_by_appliance().items()}
        return cls(starts[first:], split.appliances | rest, seen)

    def on_plug(self, loads: Loads, key: str, plug: str) -> Floats:
        """Return what an appliance used on one plug, and from then until it came to another."""
        state, kwh = loads.state, np.zeros(len(self.starts))
        for load in state.appliances[key].loads:
            is_there = np.zeros(len(kwh), bool)
            for index, (since, sensor) in enumerate(state.stays.get(load, ())):
                is_there[(self.starts + HOUR_S > since) | (index == 0)] = sensor == plug
            if load in state.ledger.accounts:
                kwh += is_there * state.ledger.accounts[load][HOURS - len(kwh) :]
        return np.clip(kwh, 0, self.kwh[key])


def _seen(state: State, loads: list[str]) -> NDArray[np.bool_]:
    seen = np.zeros(HOURS, np.bool_)
    for load in loads:
        seen |= state.ledger.seen(load)
        if load in state.followed or not is_plug_load(load):
            seen |= state.ledger.seen(HOUSE)
    return seen


@dataclass(frozen=True, slots=True)
class Periods:
    """Energy in each of a row of periods, to the watt-hour."""

    starts: list[float]
    kwh: dict[str, list[float]]
    # The part of each appliance's that is an estimate from the mains, where it has any.
    estimated_kwh: dict[str, list[float]]


def by_hour(hours: Hours, loads: Loads) -> Periods:
    """Return the hours as plain lists."""
    return _periods(hours, loads, np.arange(len(hours.starts)))


def by_day(hours: Hours, loads: Loads) -> Periods:
    """Add up the hours that begin on each local day."""
    zone = loads.home.time_zone
    days = [datetime.fromtimestamp(start, zone).toordinal() for start in hours.starts.tolist()]
    return _periods(hours, loads, np.flatnonzero(np.diff(days, prepend=0)))


def _periods(hours: Hours, loads: Loads, firsts: NDArray[np.intp]) -> Periods:
    """Add up the hours from each of some on."""

    def added_up(rows: dict[str, Floats]) -> dict[str, list[float]]:
        return {key: np.add.reduceat(kwh, firsts).round(3).tolist() for key, kwh in rows.items()}

    estimated = {
        key: np.minimum(kwh, hours.kwh[key])
        for key, own in loads.state.loads_by_appliance().items()
        if (kwh := Estimates.of(loads.state, own).kwh[HOURS - len(hours.starts) :]).any()
    }
    return Periods(hours.starts[firsts].tolist(), added_up(hours.kwh), added_up(estimated))
