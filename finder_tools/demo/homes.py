"""The homes that the demo can show, each with a past that ends now and a future."""

import re
from dataclasses import replace

import numpy as np

from custom_components.appliance_finder.engine import DAY_S, Home, floor_to

from ..simulate.home import all_electric_home
from ..trace import Trace

# As much as the recorder keeps, unless it is told otherwise.
_PAST_DAYS = 10
_FUTURE_DAYS = 7
# The integration reads no further back.
_MOST_DAYS = 30


def simulated_until(now: float) -> tuple[Home, dict[str, Trace]]:
    """Return the simulated home. It starts at midnight, so every day's demo is the same home."""
    start = floor_to(now, DAY_S) - _PAST_DAYS * DAY_S
    return all_electric_home(start, _PAST_DAYS + 1 + _FUTURE_DAYS, has_states=True)


def recorded_until(
    now: float, home: Home, traces: dict[str, Trace]
) -> tuple[Home, dict[str, Trace]]:
    """Return a recorded home, moved so that it ends now. Its last days then play again."""
    traces = {it.id: traces[it.id] for it in home.sensors}
    usable = {key: trace for key, trace in traces.items() if np.isfinite(trace.values).any()}
    end = max(trace.times[-1] for trace in usable.values())
    start = max(min(trace.times[0] for trace in usable.values()), end - _MOST_DAYS * DAY_S)
    again = max(start, end - _FUTURE_DAYS * DAY_S)

    def moved(trace: Trace) -> Trace:
        past, future = trace.between(start, np.inf), trace.between(again, np.inf)
        times = np.append(past.times - end, future.times - again + 1) + now
        return Trace(times, np.append(past.values, future.values)).changes()

    ids: dict[str, str] = {}
    for key in usable:
        # A download may hold other domains and spellings, but the demo can only make sensors.
        name = "_".join(re.findall("[a-z0-9]+", key.partition(".")[2].lower())) or "power"
        while f"sensor.{name}" in ids.values():
            name += "_2"
        ids[key] = f"sensor.{name}"
    sensors = tuple(
        replace(it, id=ids[it.id], name=it.name.capitalize(), parent=ids.get(it.parent or ""))
        for it in home.sensors
        if it.id in ids
    )
    return Home(sensors, home.time_zone), {ids[key]: moved(it) for key, it in usable.items()}
