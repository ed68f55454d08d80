"""Makes a day look as it might in another home: another model, another owner, another plug."""

import numpy as np
from numpy.random import Generator

from custom_components.appliance_finder.engine import DAY_S, HOUR_S, MINUTE_S
from finder_tools.trace import Trace

# How far the power of other models strays from a recorded one's: least, usual and most log ratio.
# An element is sized by the socket; electronics have shrunk since the recordings were made.
ELEMENT_SCALE = (-0.3, 0.0, 0.35)
ELECTRONICS_SCALE = (-0.7, 0.0, 0.5)
LEAST_ELEMENT_W = 500.0
# tracebase's plugs count pulses of this many watts.
COARSE_STEP_W = 2.13
# The kinds with a door and a lamp: lightings a day, and the range of seconds that each lasts.
LAMPS = {"fridge": (12.0, 5.0, 90.0), "microwave": (2.0, 10.0, 2 * HOUR_S)}


def another_model(rng: Generator, trace: Trace) -> Trace:
    """Scale and stretch a day, treating an element apart from the motors around it."""
    values, lengths_s = trace.values, np.diff(trace.times)
    top_w = np.nanmax(values)
    if top_w > LEAST_ELEMENT_W:
        heavy, light = values > 0.45 * top_w, (values > 10) & (values <= 0.45 * top_w)
        scale = np.exp(rng.triangular(*ELEMENT_SCALE))
        values = values * np.where(light, min(rng.lognormal(0, 0.3), 1.6 * scale), scale)
        stretch = np.select([heavy, light], rng.lognormal(0, [0.25, 0.35]).tolist(), 1.0)
    else:
        values = values * np.exp(rng.triangular(*ELECTRONICS_SCALE))
        stretch = np.where(values > 10, rng.lognormal(0, 0.2), rng.lognormal(0, 0.1))
    if rng.random() < 0.4:
        values = np.where(values < 5, rng.choice([0, rng.uniform(0.3, 3)]), values)
    times = np.append(0, np.cumsum(lengths_s * stretch[:-1]))
    # Stretched about the busiest moment, so that the use stays inside the day.
    busiest = np.nanargmax(values)
    return Trace(times + trace.times[busiest] - times[busiest] + rng.normal(0, HOUR_S), values)


def another_plug(rng: Generator, trace: Trace) -> Trace:
    """Give a day the error of another plug, which may also round a trickle down to nothing."""
    values = trace.values * rng.normal(1, 0.015)
    return Trace(trace.times, np.where(values < rng.choice([0, 0, 3]), 0, values))


def with_extras(rng: Generator, trace: Trace, start: float, kind: str) -> Trace:
    """Sometimes add a door lamp, and to a heavy load the standby of a clock or a control board."""
    if kind in LAMPS and rng.random() < 0.5:
        per_day, least_s, most_s = LAMPS[kind]
        ons = start + np.sort(rng.uniform(2 * HOUR_S, 19 * HOUR_S, rng.poisson(per_day)))
        offs = ons + least_s * (most_s / least_s) ** (rng.random(len(ons)) ** 2)
        times = np.union1d(trace.times, [ons, offs])
        lit = np.searchsorted(ons, times, "right") > np.searchsorted(np.sort(offs), times, "right")
        trace = Trace(times, trace.at(times) + lit * rng.uniform(12, 45))
    if (kind in LAMPS or np.nanmax(trace.values) > LEAST_ELEMENT_W) and rng.random() < 0.2:
        trace = Trace(trace.times, trace.values + rng.uniform(0.5, 7))
    return trace


def metered(rng: Generator, trace: Trace, start: float) -> Trace:
    """Add a meter's faults, so that the forest cannot know a simulation by its neatness."""
    ticks = start + np.sort(rng.uniform(0, DAY_S, 3000))
    times = np.union1d(trace.times, ticks)
    drift = rng.normal(0, rng.uniform(0, 0.005), len(ticks[::10]))
    values = trace.at(times) * (1 + np.interp(times, ticks[::10], drift))
    step_w = rng.choice([0.1, 1.0, COARSE_STEP_W, COARSE_STEP_W])
    values = np.round(np.floor(values / step_w + rng.random(len(times))) * step_w, 1)
    if rng.random() < 0.3:
        away = start + rng.uniform(-0.3, 1) * DAY_S
        values[(times > away) & (times < away + rng.uniform(10 * MINUTE_S, 14 * HOUR_S))] = np.nan
    return Trace(times, values).changes()


def reported(rng: Generator, trace: Trace, start: float) -> Trace:
    """Report a day as a random plug would: polled, averaged, on change, or as it is."""
    style = rng.random()
    if style < 0.35:
        return trace.polled(rng.choice([10, 30, 60, 60, 60])).changes()
    if style < 0.52:
        step_s = rng.choice([30.0, 60.0])
        times = start + step_s * np.arange(DAY_S / step_s)
        means_w = trace.means(start, step_s, len(times))
        return Trace(times, np.where(np.isnan(trace.at(times)), np.nan, means_w)).changes()
    return on_change(trace, rng.choice([2, 5, 5])) if style < 0.69 else trace


def on_change(trace: Trace, least_w: float) -> Trace:
    """Return what a plug that only reports changes of more than this would say."""
    kept, last_w = [], np.nan
    for index, power_w in enumerate(trace.values.tolist()):
        if not abs(power_w - last_w) <= least_w:
            kept.append(index)
            last_w = power_w
    return Trace(trace.times[kept], trace.values[kept])
