"""The curve that a run keeps of its power: how it is drawn, and how it is read back."""

import math
from collections.abc import Callable

import numpy as np

from ..reports import CURVE_POINTS, Run
from ..units import WS_PER_KWH, Floats


def draw_curve(
    start: float, end: float, finest_s: float, used_ws: Callable[[Floats], Floats]
) -> tuple[int, ...]:
    """Return a run's curve, given the energy that it had used by any time."""
    points = min(CURVE_POINTS, math.ceil((end - start) / finest_s))
    if not points:
        return ()
    edges, step_s = np.linspace(start, end, points + 1, retstep=True)
    return tuple(np.rint(np.diff(used_ws(edges)).clip(0) / step_s).astype(int).tolist())


def used_ws(run: Run, times: Floats) -> Floats:
    """Return the energy that a run had used by each time. Without a curve, its power is even."""
    used = np.cumsum([0, *run.curve_w]) if any(run.curve_w) else np.arange(2)
    edges = np.linspace(run.start, run.end, len(used))
    return np.asarray(np.interp(times, edges, used * (run.energy_kwh * WS_PER_KWH / used[-1])))


def powers_w(run: Run, step_s: float) -> Floats:
    """Return a run's mean power over equal steps of about that length."""
    count = max(1, round(run.duration_s / step_s))
    slices_ws: Floats = np.diff(used_ws(run, np.linspace(run.start, run.end, count + 1)))
    return slices_ws * (count / max(run.duration_s, 1))
