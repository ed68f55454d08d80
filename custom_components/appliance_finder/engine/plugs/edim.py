"""The 19 features of the Electrical Devices Identification Model (EDIM).

The paper sums readings taken every second. Here each reading is weighted by how long it held,
which gives the same values for any reporting rate. Numbers in brackets are its equations.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from ..units import MINUTE_S, Floats
from .signal import Signal, Spans

ON_W = 5.0
# The paper leaves these four open.
STANDBY_S = 10 * MINUTE_S
SEQUENCE_GAP_S = 60 * MINUTE_S
PARALLEL_S = 5 * MINUTE_S
POWER_DENSE_WS = 3.6e6


@dataclass(frozen=True, slots=True)
class DeviceFeatures:
    """The features of one device on one day."""

    daily_power_ws: float  # (1)
    max_power_w: float  # (2)
    power_deviation_ws: float  # (3)
    average_power_w: float  # (4)
    average_active_power_w: float  # (5)
    lowest_active_power_w: float  # (6)
    average_peak_w: float  # (8)
    standby: bool  # (10)
    active_times: int  # (12)
    active_duration_s: float  # (13)
    average_active_time_s: float  # (14)
    longest_use_s: float  # (15), "most often usage time"


def device_features(day: Signal, on_w: float = ON_W) -> DeviceFeatures:
    """Work out the features that need only the device's own power."""
    on = day.power_w > on_w
    spans = on_off_times(day, on_w)
    active_s = float(spans.durations_s.sum())
    active_ws = float(day.power_w[on] @ day.durations_s[on])
    max_w = float(day.power_w.max())
    idle = day.spans((day.power_w > 0) & (day.power_w < on_w))
    return DeviceFeatures(
        daily_power_ws=float(day.used_ws[-1]),
        max_power_w=max_w,
        power_deviation_ws=max(max_w * active_s - active_ws, 0.0),
        average_power_w=float(day.used_ws[-1]) / day.seen_s,
        average_active_power_w=active_ws / active_s if spans else 0.0,
        lowest_active_power_w=float(day.power_w[on].min()) if spans else 0.0,
        average_peak_w=float(day.peaks_w(spans).mean()) if spans else 0.0,
        standby=bool((idle.durations_s > STANDBY_S).any()),
        active_times=len(spans),
        active_duration_s=active_s,
        average_active_time_s=active_s / len(spans) if spans else 0.0,
        longest_use_s=float(spans.durations_s.max(initial=0)),
    )


def energy_consumption_ws(day: Signal, edges: Floats) -> Floats:
    """(7) Return the energy used between each of these real times and the next."""
    times = np.column_stack([day.times, day.times + day.durations_s]).ravel()
    return np.diff(np.interp(edges, times, np.repeat(day.used_ws, 2)[1:-1]))


def power_dense_locations(used_ws: Iterable[tuple[str, float]]) -> set[str]:
    """(9) Return the locations whose devices together use much, given each one's daily energy."""
    totals_ws: dict[str, float] = {}
    for location, energy_ws in used_ws:
        totals_ws[location] = totals_ws.get(location, 0.0) + energy_ws
    return {location for location, total_ws in totals_ws.items() if total_ws > POWER_DENSE_WS}


def on_off_times(day: Signal, on_w: float = ON_W) -> Spans:
    """(11) Return when the device came on and went off, on the signal's clock."""
    return day.spans(day.power_w > on_w)


def used_in_sequence(uses: Spans, earlier: Spans) -> NDArray[np.bool_]:
    """(16) Say of each use whether it starts soon after a use of another device ends."""
    last_ends = np.append(-np.inf, earlier.ends)[earlier.ends.searchsorted(uses.starts, "right")]
    return np.asarray(uses.starts - last_ends <= SEQUENCE_GAP_S)


def used_in_parallel(uses: Spans, others: Spans) -> NDArray[np.bool_]:
    """(17) Say of each use whether it overlaps a use of another device."""
    others = others.only(others.durations_s >= PARALLEL_S)
    first = others.ends.searchsorted(uses.starts + PARALLEL_S)
    shared_from = np.maximum(uses.starts, np.append(others.starts, np.inf)[first])
    return np.asarray(uses.ends - shared_from >= PARALLEL_S)


def usage_locations(uses: Mapping[str, Spans]) -> tuple[str, ...]:
    """(18) Return the locations that a device was used in, in order, given its uses in each."""
    visits = sorted((start, place) for place, spans in uses.items() for start in spans.starts)
    return tuple(place for place, _ in groupby(place for _, place in visits))


def places_of_use(uses: Mapping[str, Spans]) -> set[str]:
    """(19) Return the locations that a device was used in at all."""
    return {place for place, spans in uses.items() if spans}
