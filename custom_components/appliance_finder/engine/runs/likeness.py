"""Says how unlike two runs are, beside what load and water do to the runs of one programme."""

import math

import numpy as np

from ..kinds import RunStyle
from ..reports import Run
from ..units import MINUTE_S, Floats
from .endings import near_heating

# For each trait: an amount that is added before its logarithm is taken, so that small values do not
# differ by much, and how far that logarithm may be from the programme's usual one.
_MINUTES = (10, 0.3)
_UNHEATED_MINUTES = (10, 0.3)
# From the middle of its energy until its end.
_MINUTES_AFTER_ENERGY = (10, 0.3)
_HEATING_WH = (150, 0.42)
_MOTOR_W = (30, 0.9)
# A dryer goes on until its load is dry, so its length says less than its heat does.
_DRYING_MINUTES = (10, 0.75)
_DRYING_W = (100, 0.3)


def traits(style: RunStyle, run: Run) -> Floats:
    """Describe a run that has a curve, in units of what one programme's runs may differ by."""
    curve_w = np.array(run.curve_w, float)
    slice_minutes = run.duration_s / MINUTE_S / len(curve_w)
    if style is RunStyle.DRYER:
        found = [
            (run.duration_s / MINUTE_S, _DRYING_MINUTES),
            (float(curve_w[: len(curve_w) // 2 + 1].mean()), _DRYING_W),
        ]
    else:
        if style is RunStyle.DISHWASHER:
            curve_w = _without_drying(curve_w)
        near = near_heating(curve_w)
        motor_w = 0.0 if near.all() else float(np.percentile(curve_w[~near], 40))
        heater_w = (curve_w[near] - motor_w).clip(0)
        heated_slices = float(heater_w.sum() / heater_w.max(initial=1))
        left = np.arange(len(curve_w))[::-1]
        found = [
            (len(curve_w) * slice_minutes, _MINUTES),
            ((len(curve_w) - heated_slices) * slice_minutes, _UNHEATED_MINUTES),
            (float(np.average(left, weights=curve_w + 1)) * slice_minutes, _MINUTES_AFTER_ENERGY),
            (float(heater_w.sum()) * slice_minutes / 60, _HEATING_WH),
            (motor_w, _MOTOR_W),
        ]
    return np.array([math.log(value + least) / spread for value, (least, spread) in found])


def unlikeness(own: Floats, usual: Floats, count: int) -> float:
    """Return over 1 if a run is not of the programme whose traits come from that many runs."""
    return float(np.linalg.norm(own - usual)) / math.sqrt(1 + 1 / count)


def _without_drying(curve_w: Floats) -> Floats:
    """Cut off what shows only if nobody opens the door before the last pump-out."""
    last_hot = int(np.flatnonzero(curve_w >= curve_w.max() / 4)[-1])
    pump_w = np.percentile(curve_w[: last_hot + 1], 30)
    pumping = np.append(curve_w[last_hot + 1 :], 0) > pump_w / 2
    return curve_w[: last_hot + 1 + int(pumping.argmin())]
