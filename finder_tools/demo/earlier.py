"""Makes up the years of hourly statistics that a home has from before its recorded days."""

import numpy as np

from custom_components.appliance_finder.engine import (
    CHOSEN_ROLES,
    DAY_S,
    HOUR_S,
    MINUTE_S,
    Floats,
    Role,
    floor_to,
)

from .energy import PRICE_PER_KWH, Metered

_YEAR_DAYS = 365
# Going back a year, the home drew this much less all the time, and paid this much less.
_LESS_W, _CHEAPER = 22.0, 0.12


def earlier_statistics(metered: Metered, days: int, now: float) -> dict[str, Floats]:
    """Return hourly statistics until now, in which each earlier day is like a recorded one.

    Each has a row of starts. Then a power has its mean, min and max, and a counter its sum.
    """
    home, traces = metered.home, metered.traces
    first = floor_to(min(it.times[0] for it in traces.values()), DAY_S)
    hours = int((now - first) // HOUR_S)
    like = np.random.default_rng(0).integers(hours // 24, size=days)
    taken = np.append(24 * like[:, None] + np.arange(24), np.arange(hours))
    starts = first + HOUR_S * np.arange(-24.0 * days, hours)
    years_ago = np.ceil((first - starts).clip(0) / (_YEAR_DAYS * DAY_S / 2)) / 2
    found = {}
    for sensor in home.with_role(*CHOSEN_ROLES):
        minutes_w = traces[sensor.id].means(first, MINUTE_S, 60 * hours).reshape(hours, 60)
        rows_w = np.array([it(minutes_w, axis=1)[taken] for it in (np.mean, np.min, np.max)])
        if sensor.role is Role.MAINS:
            rows_w -= _LESS_W * years_ago / len(home.with_role(Role.MAINS))
        found[sensor.id] = np.vstack([starts, rows_w])
    for sensor in home.with_role(Role.COUNTER):
        edges_kwh = traces[sensor.id].at(first + HOUR_S * np.arange(hours + 1.0))
        kwh = np.nan_to_num(np.diff(edges_kwh))[taken]
        found[sensor.id] = np.array([starts, kwh.cumsum()])
        if any(
            it["type"] == "grid" and it["stat_energy_from"] == sensor.id for it in metered.sources
        ):
            costs = kwh * PRICE_PER_KWH * (1 - _CHEAPER) ** years_ago
            found[f"{sensor.id}_cost"] = np.array([starts, costs.cumsum()])
    return found
