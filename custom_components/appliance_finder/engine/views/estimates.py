"""Tells what a plug measured from what was estimated from the mains."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..ledger import HOURS
from ..reports import Run
from ..state import State, is_plug_load
from ..units import HOUR_S, Floats


@dataclass(frozen=True, slots=True)
class Estimates:
    """Which of some loads' energy and runs are estimates. An appliance can have both sorts."""

    # In each of the ledger's hours.
    kwh: Floats
    runs: frozenset[Run]

    @classmethod
    def of(cls, state: State, loads: list[str]) -> Self:
        """Look at each load, hour by hour."""
        kwh, runs = np.zeros(HOURS), set()
        for load in loads:
            in_mains = _in_mains(state, load)
            kwh += in_mains * state.ledger.accounts.get(load, 0.0)
            for run in state.runs.get(load, ()):
                hour = ((run.start + run.end) / 2 - state.ledger.start) // HOUR_S
                if in_mains[min(max(int(hour), 0), HOURS - 1)]:
                    runs.add(run)
        return cls(kwh.clip(0), frozenset(runs))


def _in_mains(state: State, load: str) -> NDArray[np.bool_]:
    """Return the hours in which only the mains can have seen a load."""
    if not is_plug_load(load):
        return np.ones(HOURS, np.bool_)
    on_plug: NDArray[np.bool_] = state.ledger.seen_s.get(load, np.zeros(HOURS)) > 0
    if load in state.followed:
        return ~on_plug
    # The mains fills in for a lent plug that has been away, but not for the time before it came.
    has_come: NDArray[np.bool_] = np.logical_or.accumulate(on_plug)
    return ~on_plug & has_come & (load in state.lent)
