"""Prices the ledger. A cost is always worked out afresh, so it follows any revision of energy."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..facts import Appliance
from ..ledger import HOURS, QUARTERS
from ..loads import Loads
from ..reports import Run
from ..units import DAY_S, HOUR_S, QUARTER_S, Floats, floor_to
from .prices import Prices
from .schedule import Schedule, either
from .supply import ROWS, counted_w, measured_w, measures_supply, shares
from .tariff import EXPORT_PRICE, IMPORT_PRICE

# A total is closed a day at a time, while the ledger still shows what charged the battery before.
_CLOSED_BY_S = 29 * DAY_S


@dataclass(frozen=True, slots=True)
class Costs:
    """What an appliance's cost sensors show. None is unknown."""

    last_run: float | None
    # All that has a price, since the quarter of an hour in which it was confirmed.
    total: float | None


def prices(loads: Loads) -> Prices | None:
    """Return the prices of the ledger's quarters, or None if it has never had any."""
    state = loads.state
    schedules = state.tariff.schedules
    if IMPORT_PRICE not in schedules or state.began is None:
        return None
    edges = _edges(loads)
    is_measured = measures_supply(loads.home)
    supply_w = _measured_w(loads, edges) if is_measured else counted_w(schedules, edges)
    buy, sell = (schedules.get(it, Schedule()) for it in (IMPORT_PRICE, EXPORT_PRICE))
    return Prices.of(edges, supply_w, buy, sell).held_for(HOURS * QUARTERS)


def measured_kwh_from(loads: Loads) -> dict[str, list[float]]:
    """Return what each appliance had from the grid, solar and battery, which needs no price."""
    if not measures_supply(loads.home) or loads.state.began is None:
        return {}
    mix = np.nan_to_num(shares(_measured_w(loads, _edges(loads))))
    return {
        key: (mix @ loads.state.ledger.by_quarter(own)[: mix.shape[1]]).tolist()
        for key, own in loads.state.loads_by_appliance().items()
    }


def _edges(loads: Loads) -> Floats:
    """Return those of the ledger's quarters. The one in progress ends now."""
    start = loads.state.ledger.start
    end = min(loads.state.now, start + HOURS * HOUR_S)
    return np.append(np.arange(start, end, QUARTER_S), end)


def _measured_w(loads: Loads, edges: Floats) -> Floats:
    state, count = loads.state, len(edges) - 1
    supply_w = np.full((ROWS, count), np.nan)
    for day in state.evidence.mains_until(state.now):
        day_w = measured_w(loads.home, day, is_closed=day is not state.evidence.mains_today)
        at = int((day.start - edges[0]) // QUARTER_S) + np.arange(day_w.shape[1])
        inside = (at >= 0) & (at < count)
        supply_w[:, at[inside]] = either(day_w[:, inside], supply_w[:, at[inside]])
    # The quarter in progress may not have a whole bin yet.
    supply_w[:, -1] = either(supply_w[:, -1], supply_w[:, -2])
    return supply_w


def steady_price(loads: Loads, known: Prices) -> float | None:
    """Return the month's mean price for something that is on all the time."""
    state, starts = loads.state, known.start + QUARTER_S * np.arange(HOURS * QUARTERS)
    is_past = (starts + QUARTER_S > (state.began or 0.0)) & (starts <= state.now)
    return known.spent(is_past.astype(float)).price


def used_kwh(loads: Loads, own: Sequence[str]) -> Floats:
    """Return what some loads have used in each of the ledger's quarters, up to this moment."""
    state = loads.state
    kwh = state.ledger.by_quarter(own)
    at = int((state.booked_until - state.ledger.start) // QUARTER_S)
    kwh[min(max(at, 0), len(kwh) - 1)] += loads.unbooked_kwh(list(own))
    return kwh


def costs(loads: Loads, known: Prices, appliance: Appliance, last_run: Run | None) -> Costs:
    """Return what an appliance's last run cost, and all of its use."""
    spent = known.spent(used_kwh(loads, appliance.loads) * _is_open(known, appliance))
    is_known = spent.priced_kwh or appliance.older_cost or np.isfinite(known.parts[0, -1])
    total = appliance.older_cost + spent.cost if is_known else None
    return Costs(known.run_cost(last_run) if last_run else None, total)


def close_old_hours(loads: Loads) -> None:
    """Before the ledger drops its oldest hours, add their cost to each appliance's total."""
    state, ledger = loads.state, loads.state.ledger
    # A clock that has run ahead may yet come back.
    if state.gap is None and state.now % DAY_S == 0:
        state.tariff.drop_before(ledger.start - DAY_S)
    due = floor_to(state.now, HOUR_S) - _CLOSED_BY_S
    ends = ledger.hour_starts() + HOUR_S
    is_due = state.tariff.schedules and any(
        ledger.accounts[load][(ends > _open_from(it)) & (ends <= due)].any()
        for load, it in state.appliances_by_load().items()
        if load in ledger.accounts
    )
    if not is_due or (known := prices(loads)) is None:
        return
    starts = known.start + QUARTER_S * np.arange(HOURS * QUARTERS)
    for appliance in state.appliances.values():
        closing = _is_open(known, appliance) & (starts < due + DAY_S)
        if (kwh := ledger.by_quarter(appliance.loads) * closing).any():
            appliance.older_cost += known.spent(kwh).cost
            appliance.costed_until = floor_to(float(starts[kwh > 0][-1]), HOUR_S) + HOUR_S


def _open_from(appliance: Appliance) -> float:
    return max(appliance.confirmed_at, appliance.costed_until)


def _is_open(known: Prices, appliance: Appliance) -> NDArray[np.bool_]:
    """Return the quarters that count towards a total, and are not closed."""
    return np.arange(HOURS * QUARTERS) >= (_open_from(appliance) - known.start) // QUARTER_S
