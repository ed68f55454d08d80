"""Estimates the time that a run has left, from the past runs that are most like it so far."""

from collections.abc import Sequence

import numpy as np

from ..kinds import RunStyle
from ..reports import Run
from .rejoin import used_kwh
from .rules import PROGRAMMES


def is_regular(style: RunStyle) -> bool:
    """Return whether the style's runs end by themselves, at a time worth knowing."""
    return style in PROGRAMMES


def remaining_s(current: Run, past: Sequence[Run]) -> float | None:
    """Return the time left, or None while no past run lasted this long."""
    longer = [run for run in past if run.curve_w and run.duration_s > current.duration_s]
    if not longer:
        return None
    offsets_s = np.linspace(0, current.duration_s, 16)
    so_far = used_kwh(current, current.start + offsets_s)
    longer.sort(key=lambda run: np.abs(used_kwh(run, run.start + offsets_s) - so_far).sum())
    return float(np.median([run.duration_s for run in longer[:3]])) - current.duration_s
