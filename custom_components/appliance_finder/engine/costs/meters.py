"""Works out one price from the grid's meters, each of which has a price or a bill of its own."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce

import numpy as np

from ..units import MINUTE_S, QUARTER_S
from .schedule import Schedule, carried_back, carried_on, either, ratio

# Statistics come every five minutes, and the last stands for the time until the next is there.
_STANDS_S = 10 * MINUTE_S


@dataclass(frozen=True, slots=True)
class Meter:
    """A meter for import or for export. What it has counted is given per hour, row by row."""

    # Per kWh. Without one, the price is what was billed for what was counted.
    price: Schedule | None = None
    counted_kw: Schedule = field(default_factory=Schedule)
    billed: Schedule = field(default_factory=Schedule)


def price_of(meters: Sequence[Meter]) -> Schedule:
    """Return the price of whichever meters were counting, weighted by how much they counted."""
    schedules = [it.price or _billed_price(it) for it in meters]
    if len(schedules) < 2:
        return schedules[0] if schedules else Schedule()
    counted = [_until_now(it.counted_kw) for it in meters]
    times = reduce(np.union1d, (it.times for it in (*schedules, *counted)))
    prices, counted_kw = (np.array([it.at(times) for it in rows]) for rows in (schedules, counted))
    is_seen = np.isfinite(counted_kw).any(axis=0)
    counted_kw = np.nan_to_num(counted_kw).clip(0)
    # A meter that counts in coarse steps shows what is used now with its next step.
    shares = carried_on(carried_back(ratio(counted_kw, counted_kw.sum(axis=0))))
    mean = np.where(shares == 0, 0, shares * prices).sum(axis=0)
    all_alike = (prices == prices[0]).all(axis=0)
    return Schedule(times, np.where(all_alike, prices[0], np.where(is_seen, mean, np.nan)))


def together(counted: Sequence[Schedule]) -> Schedule:
    """Add up several counters' statistics, wherever any of them has a row."""
    rows = [_until_now(it) for it in counted] or [Schedule()]
    times = reduce(np.union1d, (it.times for it in rows))
    values = np.array([it.at(times) for it in rows])
    return Schedule(times, np.where(np.isnan(values).all(axis=0), np.nan, np.nansum(values, 0)))


def _until_now(counted: Schedule) -> Schedule:
    """Return rows of statistics with the last one drawn out, unless they are only hourly."""
    times = counted.times.copy()
    if len(times) > 1 and times[-1] - times[-2] <= QUARTER_S:
        times[-1] += _STANDS_S
    return Schedule(times, counted.values)


def _billed_price(meter: Meter) -> Schedule:
    """Divide the bill by the energy, in quarters of an hour where both are that fine."""
    shared = np.intersect1d(meter.counted_kw.times, meter.billed.times)
    edges = np.union1d(shared[shared % QUARTER_S == 0], shared[-1:])
    if len(edges) < 2:
        return Schedule()
    billed, counted_kw = meter.billed.means(edges), meter.counted_kw.means(edges)
    prices = ratio(billed, counted_kw)
    is_idle = (counted_kw == 0) & np.isfinite(billed)
    prices = np.where(is_idle, either(carried_back(prices), carried_on(prices)), prices)
    return _until_now(Schedule(edges, np.append(prices, np.nan)))
