"""What a kWh cost in each quarter of an hour, given where it came from."""

from dataclasses import dataclass, replace

import numpy as np

from ..ledger import run_kwh
from ..reports import Run
from ..units import DAY_S, QUARTER_S, Floats
from .schedule import Schedule, carried_on, either, ratio
from .supply import BATTERY, GRID, GRID_TO_BATTERY, SOLAR, SOLAR_TO_BATTERY, shares

# What a battery gives is priced as the mean of what it took in over this time.
_STORED_QUARTERS = round(DAY_S / QUARTER_S)
# A cost is given only if no more than this share of the energy has no price.
_UNPRICED_SHARE = 0.01


@dataclass(frozen=True, slots=True)
class Spent:
    """What some energy cost, as far as it has a price."""

    cost: float
    priced_kwh: float
    unpriced_kwh: float
    # From the grid, solar and battery, in that order.
    kwh_from: tuple[float, ...]
    cost_from: tuple[float, ...]

    @property
    def whole(self) -> float | None:
        """Return the cost, unless more than a trace of the energy has no price."""
        return self.cost if self.unpriced_kwh <= _UNPRICED_SHARE * self.priced_kwh else None

    @property
    def price(self) -> float | None:
        """Return the mean price per kWh of what has one."""
        return self.cost / self.priced_kwh if self.priced_kwh > 0 else None


@dataclass(frozen=True, slots=True, eq=False)
class Prices:
    """Each array has a row for the grid, solar and battery, and a column for each quarter."""

    start: float
    shares: Floats
    # Each source's part of the price of a kWh. All of a column is NaN if any is unknown.
    parts: Floats
    # The grid's price, to the second.
    import_price: Schedule

    @classmethod
    def of(cls, edges: Floats, supply_w: Floats, buy: Schedule, sell: Schedule) -> Prices:
        """Price the quarters between edges. Solar costs the export price that it gave up."""
        paid = np.array([buy.means(edges), sell.means(edges)])
        stored_w = np.nan_to_num(supply_w[[GRID_TO_BATTERY, SOLAR_TO_BATTERY]])
        prices, mix = np.vstack([paid, _stored_price(stored_w, paid)]), shares(supply_w)
        parts = np.where(mix < _UNPRICED_SHARE, np.nan_to_num(prices), prices) * mix
        # Without any price for the grid, free solar would make the sunny hours seem priced.
        is_unknown = np.isnan(parts).any(axis=0) | np.isnan(carried_on(paid[GRID]))
        return cls(float(edges[0]), mix, np.where(is_unknown, np.nan, parts), buy)

    @property
    def per_kwh(self) -> Floats:
        """Return the price of a kWh in each quarter."""
        price: Floats = self.parts[GRID] + self.parts[SOLAR] + self.parts[BATTERY]
        return price

    def held_for(self, count: int) -> Prices:
        """Return it for so many quarters, those that are still to come being like its last."""
        columns = np.arange(count).clip(max=self.shares.shape[1] - 1)
        return replace(self, shares=self.shares[:, columns], parts=self.parts[:, columns])

    def then(self, later: Prices, time: float) -> Prices:
        """Return it with later prices in place of its own from a time on, which both have."""
        own, theirs = (round((time - it.start) / QUARTER_S) for it in (self, later))
        return Prices(
            self.start,
            np.hstack([self.shares[:, :own], later.shares[:, theirs:]]),
            np.hstack([self.parts[:, :own], later.parts[:, theirs:]]),
            self.import_price.with_part(later.import_price, time),
        )

    def spent(self, kwh: Floats, start: float | None = None) -> Spent:
        """Return what it cost to use so much in each quarter, from its own start or a later one."""
        first = 0 if start is None else round((start - self.start) / QUARTER_S)
        at = slice(first, first + len(kwh))
        return _spent(kwh, self.shares[:, at], self.parts[:, at])

    def costs(self, kwh: Floats, firsts: Floats) -> list[float | None]:
        """Return what was spent from each of some times to the next."""
        price, at = self.per_kwh, ((firsts - self.start) // QUARTER_S).astype(int)
        rows = (kwh * np.nan_to_num(price), kwh * np.isfinite(price), kwh * np.isnan(price))
        sums = zip(*(np.add.reduceat(it, at).tolist() for it in rows), strict=True)
        return [Spent(round(cost, 5), priced, rest, (), ()).whole for cost, priced, rest in sums]

    def run_cost(self, run: Run) -> float | None:
        """Return what a run cost, going by its curve and the grid's price at each moment."""
        changes, count = self.import_price.times, self.shares.shape[1]
        if not self.start <= run.start <= run.end:
            return None
        quarters = np.arange(run.start // QUARTER_S + 1, run.end / QUARTER_S) * QUARTER_S
        inside = changes[slice(*np.searchsorted(changes, (run.start, run.end)))]
        edges = np.unique(np.concatenate([[run.start, run.end], quarters, inside]))
        starts = edges[: max(len(edges) - 1, 1)]
        at = ((starts - self.start) // QUARTER_S).astype(int).clip(max=count - 1)
        mix, parts = self.shares[:, at], self.parts[:, at]
        exact = mix * self.import_price.at(starts)
        parts[GRID] = either(exact[GRID], parts[GRID])
        parts = np.where(mix[GRID] == 1, either(exact, parts), parts)
        kwh = run_kwh(edges, run) if len(starts) > 1 else np.array([run.energy_kwh])
        spent = _spent(kwh, mix, parts)
        return spent.whole if np.isfinite(parts.sum(axis=0)).any() else None


def _spent(kwh: Floats, mix: Floats, parts: Floats) -> Spent:
    is_priced = np.isfinite(parts[GRID] + parts[SOLAR] + parts[BATTERY])
    priced_kwh = kwh * is_priced
    costs = np.where(is_priced, parts, 0) @ priced_kwh
    return Spent(
        float(costs.sum()),
        float(priced_kwh.sum()),
        float(kwh @ ~is_priced),
        tuple((np.where(is_priced, mix, 0) @ priced_kwh).tolist()),
        tuple(costs.tolist()),
    )


def _stored_price(stored_w: Floats, prices: Floats) -> Floats:
    """Return the mean price of what the battery has taken in, over the last day that it did."""
    if not stored_w.any():
        return np.full(stored_w.shape[1], np.nan)
    priced_w = stored_w * np.isfinite(prices)
    cost, taken_w, all_w = (
        np.convolve(it.sum(axis=0), np.ones(_STORED_QUARTERS))[: it.shape[1]]
        for it in (priced_w * np.nan_to_num(prices), priced_w, stored_w)
    )
    mean = ratio(cost, taken_w * (2 * taken_w >= all_w))
    return np.where(all_w > 0, mean, carried_on(mean))
