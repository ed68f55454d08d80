"""What the panel and the report say about money."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..costs import bill
from ..costs.prices import Spent
from ..costs.tariff import EXPORT_PRICE
from ..ledger import QUARTERS
from ..loads import Loads
from ..reports import OTHER, Run
from .energy import UNSETTLED, Hours, Periods


@dataclass(frozen=True, slots=True)
class CostsView:
    """Costs at the prices of their time. None is a cost for which there is no price."""

    # Beside the energy of the same periods, under the same keys.
    hourly: dict[str, list[float | None]]
    daily: dict[str, list[float | None]]
    # By appliance or suggestion: its month, and the cost of each of its last runs.
    spent: dict[str, Spent]
    runs: dict[str, list[float | None]]
    # The month's mean price for something that is on all the time.
    steady_price: float | None
    # Whether export earns anything, so that solar has a price.
    pays_for_export: bool


def describe_costs(
    loads: Loads, hours: Hours, periods: Sequence[Periods], runs: Mapping[str, Iterable[Run]]
) -> CostsView | None:
    """Price the hours and the days, and the runs of each appliance and suggestion."""
    state, prices = loads.state, bill.prices(loads)
    if prices is None or np.isnan(prices.per_kwh).all():
        return None
    kwh = state.ledger.split_quarters(state.loads_by_appliance())
    is_open = np.zeros(len(kwh[OTHER]), bool)
    is_open[len(is_open) - QUARTERS * len(hours.starts) :] = (hours.kwh[UNSETTLED] > 0).repeat(
        QUARTERS
    )
    kwh[OTHER], kwh[UNSETTLED] = kwh[OTHER] * ~is_open, kwh[OTHER] * is_open
    hourly, daily = (
        {key: prices.costs(it, np.array(period.starts)) for key, it in kwh.items()}
        for period in periods
    )
    return CostsView(
        hourly,
        daily,
        spent={
            key: prices.spent(kwh[key] if key in kwh else state.ledger.by_quarter([key]))
            for key in runs
        },
        runs={key: [prices.run_cost(run) for run in own] for key, own in runs.items()},
        steady_price=bill.steady_price(loads, prices),
        pays_for_export=bool(state.tariff.schedules[EXPORT_PRICE].values.any()),
    )
