"""Keeps settled runs in line with energy that the mains takes back from their load."""

from dataclasses import replace

import numpy as np

from ..reports import Booked, Run
from ..units import BIN_S, WS_PER_KWH

# A run that keeps less than this share of its energy was something else's.
_LEAST_LEFT = 0.1


def corrected(runs: list[Run], booked: Booked) -> list[Run]:
    """Return a load's runs, less what a booking takes back during each."""
    if booked.power_w.min(initial=0) >= 0:
        return runs
    starts, kept = booked.start + BIN_S * np.arange(len(booked.power_w)), []
    for run in runs:
        inside_w = booked.power_w[(starts + BIN_S > run.start) & (starts < run.end)]
        left_kwh = run.energy_kwh + min(float(inside_w.sum()), 0) * BIN_S / WS_PER_KWH
        if left_kwh >= _LEAST_LEFT * run.energy_kwh:
            kept.append(replace(run, energy_kwh=left_kwh))
    return kept
