"""Reads a plug's use, its price and the home's lowest draw from hourly statistics.

Every array here has an element for each hour of whole days. NaN is unknown.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..costs.prices import Prices
from ..costs.schedule import either
from ..costs.supply import counted_w
from ..costs.tariff import EXPORT_PRICE, IMPORT_PRICE, SetTariff
from ..home import Home, Role
from ..ledger import QUARTERS
from ..source import plausible_range
from ..units import QUARTER_S, Floats

# A day's counter is believed unless the power says something else by more than this.
_AGREES_TIMES, _AGREES_KWH = 1.5, 0.1
# Panels that give less than this are in the dark.
_DARK_W = 10.0
_LEAST_HOURS_A_DAY, _LEAST_DAYS = 6, 5


@dataclass(frozen=True, slots=True)
class Hourly:
    """A power sensor's statistics, in watts and with its sign turned if need be."""

    mean_w: Floats
    min_w: Floats
    max_w: Floats


def plug_kwh(mean_w: Floats, sums_kwh: Floats) -> Floats:
    """Return what a plug used, given its mean power, and its counter at each edge of the hours.

    A counter is the more exact, but it jumps when it is reset or has been away. So it is used
    for the days that it covers, if the power bears it out.
    """
    most_kwh = plausible_range(Role.PLUG)[1] / 1000
    powered, counted = (
        np.where((it >= -1e-3) & (it <= most_kwh), it.clip(0), np.nan).reshape(-1, 24)
        for it in (mean_w / 1000, np.diff(sums_kwh))
    )
    low, high = np.sort([powered.sum(axis=1), counted.sum(axis=1)], axis=0)
    agrees = high <= _AGREES_TIMES * low + _AGREES_KWH
    has_power = np.isfinite(powered).any(axis=1)
    return np.where((agrees | ~has_power)[:, None], counted, powered).ravel()


def without_inner(kwh: Floats, inner_kwh: list[Floats]) -> Floats:
    """Return what a sub-meter used itself, without the plugs that are behind it."""
    return (kwh - sum(map(np.nan_to_num, inner_kwh), np.zeros(len(kwh)))).clip(0)


def hourly_prices(told: SetTariff, start: float, hours: int) -> Floats:
    """Return what a kWh cost in each hour, going by the grid's bills and the counters."""
    edges, schedules = start + QUARTER_S * np.arange(hours * QUARTERS + 1.0), told.schedules()
    buy, sell = schedules[IMPORT_PRICE], schedules[EXPORT_PRICE]
    per_kwh = Prices.of(edges, counted_w(schedules, edges), buy, sell).per_kwh
    return np.asarray(per_kwh.reshape(hours, QUARTERS).mean(axis=1))


def lowest_draw_w(home: Home, sensors: Mapping[str, Hourly]) -> float | None:
    """Return the median of the least that the house drew on each day, if enough days show it.

    The meter's lowest reading is the house's only while no sun shines. With a battery it never
    is, so such a home goes by the mean of its quietest hour.
    """
    mains = home.with_role(Role.MAINS)
    nothing = np.zeros(len(sensors[mains[0].id].min_w))

    def others(role: Role) -> list[Hourly]:
        is_all = any(it.whole_house for it in mains)
        return [] if is_all else [sensors[it.id] for it in home.with_role(role)]

    def total_w(rows: list[Floats]) -> Floats:
        # Solar or a battery that is unavailable is asleep.
        return sum((either(it, 0.0) for it in rows), nothing)

    if batteries := others(Role.BATTERY):
        lows_w = sum((sensors[it.id].mean_w for it in mains), nothing)
        if exports := others(Role.EXPORT):
            lows_w = lows_w.clip(0) - total_w([it.mean_w for it in exports])
        lows_w += total_w([it.mean_w for it in (*batteries, *others(Role.SOLAR))])
    else:
        lows_w = sum((sensors[it.id].min_w for it in mains), nothing)
        lows_w[total_w([it.max_w for it in others(Role.SOLAR)]) > _DARK_W] = np.nan
    # No house draws nothing: that is a sensor starting up, or panels that have no sensor.
    days_w = np.where(lows_w > 0, lows_w, np.nan).reshape(-1, 24)
    days_w = days_w[np.isfinite(days_w).sum(axis=1) >= _LEAST_HOURS_A_DAY]
    return float(np.median(np.nanmin(days_w, axis=1))) if len(days_w) >= _LEAST_DAYS else None
