"""What a load uses over time, going by the ledger."""

from dataclasses import dataclass

import numpy as np

from .reports import HOUSE
from .state import State, is_plug_load
from .units import DAY_S, HOUR_S, WS_PER_KWH

# A load has newly arrived if it has been in use for this long, after a silence that was this
# many times its longest rest since.
_ARRIVED_S = 2 * DAY_S
_ARRIVED_RESTS = 10
# A run at this many times a plug's steady power is a real one.
_STANDS_OUT = 1.5


@dataclass(frozen=True, slots=True)
class Steady:
    """A plug that has drawn power in every hour for some time, and still does."""

    power_w: float
    # It may have been on for longer than the ledger goes back.
    duration_s: float


def mean_daily_kwh(state: State, load: str, since: float) -> float:
    """Return a load's energy per day, over all the days after a time on which it was watched."""
    ledger, starts = state.ledger, state.ledger.hour_starts()
    kwh, after = ledger.accounts.get(load, 0 * starts), starts >= since - HOUR_S
    used = starts[(kwh > 0) & after]
    first_use = used[0] if len(used) else state.now
    # A plug that was added later can have runs whose energy the ledger has as the mains'.
    runs = state.runs.get(load, ())
    earlier = [run for run in runs if max(since, starts[0]) <= run.start < run.end <= first_use]
    watched = starts[ledger.seen(load if is_plug_load(load) else HOUSE) & after]
    first = min([first_use, *watched[:1], *(run.start for run in earlier)])
    longest_rest_s = np.diff(used, append=state.now).max(initial=HOUR_S)
    is_new = state.now - first_use >= _ARRIVED_S and not earlier
    if is_new and first_use - first > _ARRIVED_RESTS * longest_rest_s:
        first = first_use
    total_kwh = kwh[after].clip(0).sum() + sum(run.energy_kwh for run in earlier)
    return float(total_kwh / max((state.now - first) / DAY_S, 1))


def steady(state: State, plug: str) -> Steady | None:
    """Return how a plug has been drawing power, unless its runs describe it better."""
    ledger, load = state.ledger, state.plugs[plug].load
    if not state.plug_power_w(plug) or load not in ledger.accounts:
        return None
    # The hour in progress is left out, and so are those in which the plug was away.
    seen = np.flatnonzero(ledger.seen(load)[:-1])
    idle = seen[ledger.accounts[load][seen] <= 0]
    on = seen[seen > idle[-1]] if len(idle) else seen
    if len(on) < 2:
        return None
    # It may have come on at the very end of the first of these hours.
    power_w = np.median(ledger.accounts[load][on[1:]]) * WS_PER_KWH / HOUR_S
    first_s = min(ledger.accounts[load][on[0]] * WS_PER_KWH / power_w, HOUR_S)
    began = ledger.hour_starts()[on[0]] + HOUR_S - first_s
    # Until its standby has been learnt, the start of a steady draw can be taken for a run.
    runs = state.runs.get(load, ())
    stand_out = any(
        run.end < began or run.energy_kwh * WS_PER_KWH > _STANDS_OUT * power_w * run.duration_s
        for run in runs
    )
    if stand_out or sum(run.duration_s for run in runs) > (state.now - began) / 2:
        return None
    return Steady(float(power_w), float(state.now - began))
