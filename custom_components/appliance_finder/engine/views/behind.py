"""Tells from hourly energy alone whether a meter includes an appliance."""

import numpy as np

from ..units import Floats

_DAY = 24
_LEAST_DAYS = 4
# An estimate from the mains is not exact, so the meter need not have quite all of it.
_COVERED = 0.8
# What is only used at the same time as the meter's own load is seldom as large as that.
_SHARE_OF_METER = 0.5
# A meter that would cover this much of it on any other day shows a habit, or a steady load.
_BY_CHANCE = 0.5


def is_behind(kwh: Floats, meter_kwh: Floats) -> bool:
    """Return whether it clearly does. The meter's hours are NaN where it has no record."""
    kwh = np.where(np.isnan(meter_kwh), 0, kwh)
    meter_kwh, used = np.nan_to_num(meter_kwh), kwh > 0
    if len(set(np.flatnonzero(used) // _DAY)) < _LEAST_DAYS:
        return False

    def covered(days_later: int) -> float:
        return float(np.minimum(kwh, np.roll(meter_kwh, days_later * _DAY)).sum() / kwh.sum())

    return (
        covered(0) >= _COVERED
        and bool(kwh.sum() >= _SHARE_OF_METER * meter_kwh[used].sum())
        and (covered(-1) + covered(1)) / 2 <= _BY_CHANCE
    )
