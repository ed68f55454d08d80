"""Works out how much of what the house used came from the grid, from solar and from a battery."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from ..evidence import MAINS_DAYS, MainsDay
from ..home import Home, Role, Sensor
from ..units import BIN_S, QUARTER_S, Floats
from .schedule import Schedule, carried_back, carried_on, ratio

# The rows of the arrays here. The last two are what goes into the battery.
ROWS = 5
GRID, SOLAR, BATTERY, GRID_TO_BATTERY, SOLAR_TO_BATTERY = range(ROWS)
FLOWS = ("imported", "exported", "solar", "discharged", "charged")
# A schedule that is 1 while the home has such counters.
IS_COUNTED = "is_counted"
_BINS = round(QUARTER_S / BIN_S)


def measures_supply(home: Home) -> bool:
    """Return whether the home's power sensors show its solar or battery beside the grid."""
    mains = home.with_role(Role.MAINS)
    has_more = home.with_role(Role.SOLAR, Role.BATTERY)
    return bool(mains and has_more) and not any(it.whole_house for it in mains)


def trace(flows: Floats) -> Floats:
    """Return where the rows of FLOWS go. As on the Energy dashboard, solar charges first."""
    imported, exported, solar, discharged, charged = flows.clip(0)
    house = (imported + solar + discharged - exported - charged).clip(0)
    stored = np.maximum(imported - house, charged - solar).clip(0, np.minimum(charged, imported))
    grid = np.minimum(imported - stored, house)
    sun = (solar - (charged - stored) - exported).clip(0, house - grid)
    return np.array([grid, sun, house - grid - sun, stored, charged - stored])


def measured_w(home: Home, day: MainsDay, *, is_closed: bool) -> Floats:
    """Return the mean of each row in each quarter of an hour that a day touches."""
    return (_closed_w if is_closed else _day_w)(home.with_role(Role.SOLAR, Role.BATTERY), day)


def _day_w(sensors: tuple[Sensor, ...], day: MainsDay) -> Floats:
    house_w = (day.remainder_w + day.plugs_w).astype(float)

    def total_w(role: Role) -> Floats:
        rows = (day.sensors_w.get(it.id, 0.0) for it in sensors if it.role is role)
        return sum(map(np.nan_to_num, rows), np.zeros(len(house_w)))

    solar_w, battery_w = total_w(Role.SOLAR), total_w(Role.BATTERY)
    grid_w, known = house_w - solar_w - battery_w, np.isfinite(house_w)
    rows_w = np.nan_to_num(trace(np.array([grid_w, -grid_w, solar_w, battery_w, -battery_w])))
    quarters = (round(day.start % QUARTER_S / BIN_S) + np.arange(len(known))) // _BINS
    sums_w = np.array([np.bincount(quarters, it * known) for it in rows_w], float)
    return ratio(sums_w, np.bincount(quarters, known).astype(float))


# A closed day never changes. Every restart or outage makes one more.
_closed_w = lru_cache(2 * MAINS_DAYS)(_day_w)


def counted_w(schedules: Mapping[str, Schedule], edges: Floats) -> Floats:
    """Return the mean of each row between edges, going by counters. With none, all is grid."""
    flows_w = np.zeros((len(FLOWS), len(edges) - 1))
    only_grid = flows_w + np.eye(len(FLOWS), 1)
    if not schedules[IS_COUNTED].values.any():
        return only_grid
    for row, name in enumerate(FLOWS):
        if name in schedules:
            flows_w[row] = 1000 * schedules[name].means(edges)
    # An inverter that sleeps has no statistics.
    flows_w[1:] = np.nan_to_num(flows_w[1:])
    return trace(np.where(schedules[IS_COUNTED].at(edges[:-1]) == 1, flows_w, only_grid))


def shares(rows_w: Floats) -> Floats:
    """Return the house's shares of grid, solar and battery. Coarse counters show a use late."""
    used_w = rows_w[: BATTERY + 1]
    total_w = used_w.sum(axis=0)
    found = ratio(used_w, total_w)
    return np.where(total_w == 0, carried_on(carried_back(found)), found)
