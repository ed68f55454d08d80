"""The pieces that simulated small appliances are made of."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator

from custom_components.appliance_finder.engine import DAY_S, HOUR_S, MINUTE_S

from ..trace import Trace
from .sketch import log_uniform

# Seconds and watts.
type Steps = list[tuple[float, float]]
type Maker = Callable[..., Trace]

MEALS_H = (7.5, 12.5, 18.5)
MORNING_H = (7.0, 8.0, 9.5, 14.5)
DAYTIME_H = (9.0, 11.0, 14.0, 17.0)
EVENING_H = (17.5, 19.0, 20.0, 21.0)
ANY_TIME_H = (9.0, 13.0, 16.0, 19.0, 21.0)
ROUND_THE_CLOCK_H = tuple(float(hour) for hour in range(24))

# Lamps and transistors take about this long to make two thirds of their change with warmth.
WARM_UP_S = 30 * MINUTE_S

# A 120 V socket gives no more.
MOST_AT_120_V_W = 1550.0


def draw_element_w(rng: Generator, low_w: float, high_w: float, volts: int) -> float:
    """Return a rating that a socket of this voltage can supply."""
    high_w = high_w if volts > 200 else min(high_w, MOST_AT_120_V_W)
    return rng.uniform(min(low_w, 0.75 * high_w), high_w)


def draw_standby_w(rng: Generator, most_w: float) -> float:
    """Return a standby draw, which for some is nothing."""
    return 0.0 if rng.random() < 0.3 else log_uniform(rng, 0.3, most_w)


def _starts(
    rng: Generator, start: float, days: int, per_day: float, hours: tuple[float, ...]
) -> Iterator[float]:
    for day in range(days + 1):
        midnight = (start // DAY_S + day) * DAY_S
        count = int(per_day + rng.random())
        yield from np.sort(midnight + HOUR_S * (rng.choice(hours, count) + rng.normal(0, 1, count)))


def lay_out(
    rng: Generator,
    start: float,
    days: int,
    use: Callable[[], Steps],
    per_day: float,
    hours: tuple[float, ...],
    standby_w: float = 0.0,
) -> Trace:
    """Lay uses out over the days, on mains whose voltage wanders a little between them."""
    times, values = [start], [standby_w]
    for time in _starts(rng, start, days, per_day, hours):
        if time < times[-1] + 2 * MINUTE_S:
            continue
        gain = rng.normal(1, 0.01)
        for duration_s, power_w in use():
            times.append(time)
            values.append(max(power_w * gain, standby_w))
            time += max(duration_s, 1.0)
        times.append(time)
        values.append(standby_w)
    trace = Trace(np.array(times), np.round(values, 1))
    return trace.between(start, start + days * DAY_S).changes()


def added(parts: list[Trace]) -> Trace:
    """Return what one plug would read with all of these behind it."""
    times = np.unique(np.concatenate([part.times for part in parts]))
    return Trace(times, np.nansum([part.at(times) for part in parts], axis=0))


def with_wake_ups(
    rng: Generator,
    trace: Trace,
    power_w: float,
    per_day: float,
    lasts_s: tuple[float, float] = (60, 1800),
) -> Trace:
    """Let an appliance rise to a power by itself, at any time of day."""
    start, end = trace.times[0], trace.times[-1]
    count = rng.poisson(per_day * rng.lognormal(0, 0.6) * (end - start) / DAY_S)
    ons = np.sort(rng.uniform(start, end, count))
    offs = np.sort(ons + log_uniform(rng, *lasts_s) * rng.lognormal(0, 0.4, count))
    times = np.union1d(trace.times, [ons, offs])
    awake = np.searchsorted(ons, times, "right") > np.searchsorted(offs, times, "right")
    woken = Trace(times, np.maximum(trace.at(times), awake * round(power_w, 1)))
    return woken.between(start, end + 1).changes()


def unregulated(rng: Generator, trace: Trace) -> Trace:
    """Let the power follow the mains voltage, as it does with no switched supply in between."""
    ticks = np.arange(trace.times[0], trace.times[-1] + 1, 2 * MINUTE_S)
    hourly = rng.normal(0, rng.uniform(0.003, 0.012), len(ticks[::30]))
    gain = 1 + np.interp(ticks, ticks[::30], hourly) + rng.normal(0, 0.003, len(ticks))
    times = np.union1d(trace.times, ticks)
    return Trace(times, np.round(trace.at(times) * Trace(ticks, gain).at(times), 1)).changes()


def warming(steps: Steps, sag: float) -> Steps:
    """The same steps, starting this much higher while the appliance is cold."""
    lengths_s, levels_w = np.array(steps).T
    levels_w *= 1 + sag * np.exp((lengths_s - np.cumsum(lengths_s)) / WARM_UP_S)
    return list(zip(lengths_s.tolist(), levels_w.tolist(), strict=True))


def wander(
    rng: Generator, duration_s: float, level_w: float, spread: float, every_s: float
) -> Steps:
    """A level that moves both ways."""
    count = int(duration_s / every_s) + 1
    levels_w = level_w * np.exp(rng.normal(0, spread, count).clip(-3 * spread, 2 * spread))
    return list(zip(rng.exponential(every_s, count).tolist(), levels_w.tolist(), strict=True))


def busy(rng: Generator, duration_s: float, idle_w: float, most_w: float, share: float) -> Steps:
    """A processor: a floor, with bursts of work above it."""
    count = int(duration_s / 20) + 1
    mood = np.repeat(rng.exponential(share, count // 40 + 1), 40)[:count]
    work = (rng.random(count) < mood) * rng.beta(1, 3, count) + rng.exponential(0.015, count)
    levels_w = idle_w + (most_w - idle_w) * work
    return list(zip(rng.exponential(20, count).tolist(), levels_w.tolist(), strict=True))


def pulses(
    rng: Generator, duration_s: float, on: tuple[float, float], off: tuple[float, float]
) -> Steps:
    """A thermostat that holds a temperature."""
    count = int(duration_s / (on[0] + off[0])) + 1
    return [
        (length_s * rng.lognormal(0, 0.15), power_w * rng.normal(1, 0.004))
        for length_s, power_w in (off, on) * count
    ]


def ramp(duration_s: float, from_w: float, to_w: float, count: int = 12) -> Steps:
    """A level that moves by equal ratios."""
    return [(duration_s / count, level_w) for level_w in np.geomspace(from_w, to_w, count).tolist()]
