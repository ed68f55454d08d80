"""Finds when a run costs least, from its curve and a forecast of prices."""

import math
from dataclasses import dataclass

import numpy as np

from ..commands import CommandError
from ..reports import Run
from ..runs.curves import used_ws
from ..units import DAY_S, HOUR_S, MINUTE_S, WS_PER_KWH, Floats

# No forecast worth planning by goes further.
_FURTHEST_S = 7 * DAY_S


@dataclass(frozen=True, slots=True)
class Slot:
    """A period of a forecast. Without an end, it is as long as the one before or after it."""

    start: float
    end: float | None
    price: float


@dataclass(frozen=True, slots=True)
class Cheapest:
    """The best time for a run, and what it would cost to start as early as allowed instead."""

    start: float
    end: float
    energy_kwh: float
    cost: float
    earliest_cost: float | None


def cheapest_start(run: Run, slots: list[Slot], earliest: float, finish_by: float) -> Cheapest:
    """Try each whole minute at which the forecast covers all of a run. The first best one wins."""
    times, paid, unknown_s = _integrals(sorted(slots, key=lambda it: it.start))
    first = max(earliest, times[0])
    last = min(finish_by, times[-1], first + _FURTHEST_S) - run.duration_s
    if last < first or run.duration_s <= 0:
        raise CommandError("forecast_too_short")
    minutes = np.arange(math.ceil(first / MINUTE_S), last // MINUTE_S + 1) * MINUTE_S
    starts = np.append(first, minutes)
    offsets_s = np.linspace(0, run.duration_s, max(len(run.curve_w), 1) + 1)
    slices_kwh = np.diff(used_ws(run, run.start + offsets_s)) / WS_PER_KWH
    edges = starts[:, None] + offsets_s
    costs = np.diff(np.interp(edges, times, paid)) / np.diff(offsets_s) @ slices_kwh
    is_covered = np.diff(np.interp(edges[:, [0, -1]], times, unknown_s))[:, 0] == 0
    if not is_covered.any():
        raise CommandError("forecast_too_short")
    best = int(np.argmax(is_covered & (costs <= costs[is_covered].min() + 1e-7)))
    return Cheapest(
        start=float(starts[best]),
        end=float(starts[best] + run.duration_s),
        energy_kwh=run.energy_kwh,
        cost=float(costs[best]),
        earliest_cost=float(costs[0]) if is_covered[0] and first == earliest else None,
    )


def _integrals(slots: list[Slot]) -> tuple[Floats, Floats, Floats]:
    """Return the slots' edges, and by each the price times the seconds, and the seconds unknown."""
    slots = list({it.start: it for it in slots}.values())
    if not slots:
        raise CommandError("forecast_too_short")
    starts = np.array([it.start for it in slots])
    apart_s = np.diff(starts, prepend=-np.inf, append=np.inf)
    # A slot that is missing does not make its neighbour longer.
    usual_s = np.minimum(apart_s[:-1], apart_s[1:]) if len(slots) > 1 else np.array([HOUR_S])
    ends = np.array([it.end or it.start + s for it, s in zip(slots, usual_s, strict=True)])
    ends = ends.clip(starts, np.append(starts[1:], np.inf))
    times = np.column_stack([starts, ends]).ravel()
    prices = np.column_stack([[it.price for it in slots], np.full(len(slots), np.nan)]).ravel()[:-1]
    paid, unknown_s = (
        np.append(0, np.cumsum(it * np.diff(times)))
        for it in (np.nan_to_num(prices), np.isnan(prices))
    )
    return times, paid, unknown_s
