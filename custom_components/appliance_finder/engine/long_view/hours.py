"""The ledger's hours, as they are to be kept beyond its month."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..costs import bill
from ..costs.supply import BATTERY
from ..ledger import HOURS, QUARTERS
from ..loads import Loads
from ..reports import ALWAYS_ON, HOUSE, OTHER
from ..units import HOUR_S, Floats
from ..views.energy import Hours

# The ledger's first hours no longer show what had charged the battery.
_BATTERY_UNKNOWN_HOURS = 24


@dataclass(frozen=True, slots=True)
class Kept:
    """An appliance, always-on or the house, in each of the Hours."""

    kwh: Floats
    # The hours of which anything is known, and those of them that may have had more.
    seen: NDArray[np.bool_]
    incomplete: NDArray[np.bool_]
    # What the part that has a price cost, and the hours for which that is known.
    cost: Floats
    priced_kwh: Floats
    priced: NDArray[np.bool_]


def kept_hours(loads: Loads, hours: Hours) -> dict[str, Kept]:
    """Return them by appliance, and by always-on and house. Other is what those leave."""
    ledger, count = loads.state.ledger, len(hours.starts)
    shown = slice(HOURS - count, None)
    house_kwh = sum(hours.kwh.values(), np.zeros(count))
    seen_s = ledger.seen_s.get(HOUSE, np.zeros(HOURS))[shown]
    is_part = (seen_s > 0) & (seen_s < 0.99 * HOUR_S)
    kwh = hours.kwh | {HOUSE: house_kwh}
    seen = hours.seen | {HOUSE: (house_kwh > 0) | (seen_s > 0), ALWAYS_ON: seen_s > 0}
    incomplete = {HOUSE: is_part, ALWAYS_ON: is_part | (kwh[ALWAYS_ON] == 0)}

    price = np.full((HOURS, QUARTERS), np.nan)
    quarters_kwh = dict.fromkeys([*seen, OTHER], np.zeros(price.size))
    if prices := bill.prices(loads):
        price = prices.per_kwh.reshape(HOURS, QUARTERS)
        if np.nansum(prices.shares[BATTERY]) > 0:
            price[:_BATTERY_UNKNOWN_HOURS] = np.nan
        quarters_kwh = ledger.split_quarters(loads.state.loads_by_appliance())
        quarters_kwh[HOUSE] = sum(quarters_kwh.values(), np.zeros(price.size))
    has_price, price = np.isfinite(price[shown]), np.nan_to_num(price[shown])

    def kept(key: str) -> Kept:
        priced_kwh = quarters_kwh[key].reshape(HOURS, QUARTERS)[shown] * has_price
        return Kept(
            kwh[key],
            seen[key],
            incomplete.get(key, np.zeros(count, bool)),
            (priced_kwh * price).sum(axis=1),
            priced_kwh.sum(axis=1),
            seen[key] & has_price.any(axis=1),
        )

    return {key: kept(key) for key in seen}
