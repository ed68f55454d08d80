"""The curve that a run keeps of its power: how it is drawn, and how it is read back."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..reports import CURVE_POINTS, Run
from ..units import HOUR_S, WS_PER_KWH, Floats, floor_to

# A longer run is hardly uneven enough for its hours to be worth keeping.
MOST_HOURS = 48


def draw_curve(
    start: float, end: float, finest_s: float, used_ws: Callable[[Floats], Floats]
) -> tuple[int, ...]:
    """Return a run's curve, given the energy that it had used by any time."""
    points = min(CURVE_POINTS, math.ceil((end - start) / finest_s))
    if not points:
        return ()
    step_s = (end - start) / points
    edges = np.arange(points + 1) * step_s + start
    edges[-1] = end
    used = used_ws(edges)
    return tuple(np.rint(np.maximum(used[1:] - used[:-1], 0) / step_s).astype(int).tolist())


def used_ws(run: Run, times: Floats) -> Floats:
    """Return the energy that a run had used by each time. Without a curve, its power is even."""
    used = np.cumsum([0, *run.curve_w]) if any(run.curve_w) else np.arange(2)
    edges = np.linspace(run.start, run.end, len(used))
    return np.asarray(np.interp(times, edges, used * (run.energy_kwh * WS_PER_KWH / used[-1])))


def hour_edges(start: float, end: float) -> Floats:
    """Return a run's start, each full hour within it, and its end."""
    return np.concatenate(
        [[start], np.arange(floor_to(start, HOUR_S) + HOUR_S, end, HOUR_S), [end]]
    )


def with_hours(run: Run, used: Callable[[Floats], Floats]) -> Run:
    """Return a run with the share of each of its hours, given the energy used by any time."""
    if floor_to(run.start, HOUR_S) + HOUR_S >= run.end or run.duration_s > MOST_HOURS * HOUR_S:
        return replace(run, hour_shares=()) if run.hour_shares else run
    hours_ws = np.diff(used(hour_edges(run.start, run.end))).clip(0)
    return replace(run, hour_shares=tuple((hours_ws / (hours_ws.sum() or 1)).round(5).tolist()))


def used_by_hours_ws(run: Run, times: Floats) -> Floats:
    """Return the energy that a run had used by each time, exactly for those on the hour."""
    edges = hour_edges(run.start, run.end)
    if len(run.hour_shares) != len(edges) - 1:
        return used_ws(run, times)
    used: Floats = np.interp(times, edges, np.cumsum([0, *run.hour_shares]))
    return used * run.energy_kwh * WS_PER_KWH


def powers_w(run: Run, step_s: float) -> Floats:
    """Return a run's mean power over equal steps of about that length."""
    count = max(1, round(run.duration_s / step_s))
    slices_ws: Floats = np.diff(used_ws(run, np.linspace(run.start, run.end, count + 1)))
    return slices_ws * (count / max(run.duration_s, 1))
