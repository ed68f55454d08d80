"""Tells from hourly energy whether a meter could include an appliance.

The hours can rule a meter out, but never prove it: two circuits that are used together look just
like one behind the other. So a meter that is not ruled out is a question for the user.
"""

import numpy as np

from ..units import Floats

# Less than this is too little to judge by, and too little to matter.
_LEAST_KWH = 0.05
# The share of the appliance's energy that the meter must have had room for. An estimate from the
# mains can hold a good deal that was really something else.
_MEASURED_SHARE = 0.8
_ESTIMATED_SHARE = 0.5


def may_be_behind(kwh: Floats, meter_kwh: Floats, *, estimated: bool) -> bool:
    """Return whether the meter had room for it. Its hours are NaN where it has no record."""
    recorded = ~np.isnan(meter_kwh)
    kwh, meter_kwh = kwh[recorded], np.maximum(meter_kwh[recorded], 0)
    if kwh.sum() < _LEAST_KWH or not meter_kwh.any():
        return False
    # A meter that counts in coarse steps, or reports once a day, shows energy late.
    step_kwh = float(meter_kwh[meter_kwh > 0].min())
    waiting_kwh = shown_kwh = 0.0
    for used, counted in zip(kwh.tolist(), meter_kwh.tolist(), strict=True):
        shown = min(waiting_kwh + used, counted)
        shown_kwh += shown
        waiting_kwh = min(waiting_kwh + used - shown, step_kwh)
    return bool(shown_kwh >= (_ESTIMATED_SHARE if estimated else _MEASURED_SHARE) * kwh.sum())
