"""Made-up loads of no particular kind, which teach the network what to leave unnamed.

Each returns one use, as its power every STEP_S.
"""

import numpy as np

from custom_components.appliance_finder.engine import HOUR_S, MINUTE_S, Floats

from .sketch import log_uniform
from .timeline import STEP_S


def _samples(rng: np.random.Generator, shortest_s: float, longest_s: float) -> int:
    """Return how many samples a use lasts."""
    return max(1, round(log_uniform(rng, shortest_s, longest_s) / STEP_S))


def _wander(rng: np.random.Generator, count: int, scale_s: float) -> Floats:
    """Return noise that changes over about `scale_s`."""
    knots = np.arange(count) * STEP_S / scale_s
    return np.interp(
        knots, np.arange(knots[-1] + 2), rng.normal(size=len(np.arange(knots[-1] + 2)))
    )


def _pulses(
    rng: np.random.Generator, count: int, first_s: float, on_s: float, off_s: float
) -> Floats:
    """Return a thermostat's state: a warm-up, then uneven pulses."""
    cycles = int(count * STEP_S / (on_s + off_s)) * 2 + 2
    spans_s = np.tile([on_s, off_s], cycles) * rng.lognormal(0, rng.uniform(0.02, 0.4), 2 * cycles)
    spans_s[0] = first_s
    switched = np.searchsorted(np.cumsum(spans_s), np.arange(count) * STEP_S)
    return np.where(switched % 2, 0.0, 1.0)


def light(rng: np.random.Generator) -> Floats:
    """Return lamps, a fan or a circulating pump: small and flat."""
    return np.full(_samples(rng, 30, 5 * HOUR_S), log_uniform(rng, 8, 400))


def electronics(rng: np.random.Generator) -> Floats:
    """Return a screen or a computer: a restless plateau."""
    count = _samples(rng, 10 * MINUTE_S, 8 * HOUR_S)
    unrest = _wander(rng, count, log_uniform(rng, 5, 300)) * log_uniform(rng, 0.02, 0.3)
    bursts = (_wander(rng, count, log_uniform(rng, 20, 900)) > 0.8) * rng.uniform(0, 0.6)
    drawn_w: Floats = log_uniform(rng, 20, 350) * np.maximum(1 + unrest + bursts, 0.2)
    return drawn_w


def restless(rng: np.random.Generator) -> Floats:
    """Return a small load that never settles, such as a workshop or a printer."""
    count = _samples(rng, 20 * MINUTE_S, 8 * HOUR_S)
    flicker = _wander(rng, count, log_uniform(rng, 8, 120)) > rng.uniform(-0.3, 1.2)
    swell = np.exp(rng.uniform(0, 0.4) * _wander(rng, count, log_uniform(rng, 60, 1800)))
    drawn_w: Floats = log_uniform(rng, 25, 500) * swell * (flicker + rng.choice([0, 0.3, 1]))
    return drawn_w


def element(rng: np.random.Generator) -> Floats:
    """Return a heating element that is switched on once."""
    return np.full(_samples(rng, 10, HOUR_S / 2), log_uniform(rng, 400, 3500))


def toaster(rng: np.random.Generator) -> Floats:
    """Return a toaster or a filter coffee maker, whose element draws a little less once hot."""
    ages_s, hot_w = STEP_S * np.arange(_samples(rng, 70, 420)), rng.triangular(600, 950, 1800)
    shape: Floats = 1 + rng.uniform(0, 0.02) * np.exp(-ages_s / 40)
    return shape * hot_w


def magnetron(rng: np.random.Generator) -> Floats:
    """Return a microwave on a transformer, which draws a good deal less as its magnets warm."""
    ages_s = np.arange(0, 30 * round(log_uniform(rng, 1, 12)), STEP_S)
    hot_w = rng.uniform(1100, 1900)
    shape: Floats = 1 + rng.uniform(0.06, 0.16) * np.exp(-ages_s / 150)
    return shape * hot_w


def handheld(rng: np.random.Generator) -> Floats:
    """Return a hair dryer, a vacuum cleaner or a tool: spells at changing settings."""
    top_w, unrest = rng.uniform(500, 2200), rng.choice([0.003, 0.04])
    spells = [
        np.full(_samples(rng, 10, 300), top_w * rng.choice([1, 1, 1, 0.55, 0, 0]))
        for _ in range(rng.integers(2, 9))
    ]
    power_w = np.concatenate(spells)
    drawn_w: Floats = power_w * (1 + unrest * _wander(rng, len(power_w), 15))
    return drawn_w


def thermostat(rng: np.random.Generator) -> Floats:
    """Return an iron, a grill or a slow cooker, perhaps with a fan or a lamp beside it."""
    count, period_s = _samples(rng, 6 * MINUTE_S, 3 * HOUR_S), log_uniform(rng, 15, 900)
    duty, first_s = rng.uniform(0.1, 0.75), log_uniform(rng, 60, 1200)
    heating = _pulses(rng, count, first_s, period_s * duty, period_s * (1 - duty))
    drawn_w: Floats = heating * rng.uniform(300, 2000) + rng.choice([0, 0, 1]) * rng.uniform(
        20, 110
    )
    return drawn_w


def cycler(rng: np.random.Generator) -> Floats:
    """Return what cycles for hours but is no fridge: a fish tank's heater, a sump pump."""
    count = _samples(rng, 2 * HOUR_S, 24 * HOUR_S)
    power_w, on_s = log_uniform(rng, 30, 1200), log_uniform(rng, 15, 240)
    return power_w * _pulses(rng, count, on_s, on_s, on_s * log_uniform(rng, 1, 30))


def compressor(rng: np.random.Generator) -> Floats:
    """Return a dehumidifier or a window unit: a fan, and a compressor that cycles."""
    count, on_s = _samples(rng, 3 * HOUR_S, 24 * HOUR_S), log_uniform(rng, 150, 3000)
    running = _pulses(rng, count, on_s * rng.uniform(1, 6), on_s, on_s * log_uniform(rng, 0.3, 3))
    samples = np.arange(count)
    ages_s = (samples - np.maximum.accumulate(samples * (running == 0))) * STEP_S
    shape = 1 + rng.uniform(-0.2, 0.4) * np.exp(-ages_s / log_uniform(rng, 30, 400))
    shape *= 1 + 0.015 * _wander(rng, count, 600)
    drawn_w: Floats = log_uniform(rng, 250, 1100) * (running * shape + rng.choice([0, 0, 0.15]))
    return drawn_w


def furnace(rng: np.random.Generator) -> Floats:
    """Return a gas furnace or boiler: a small fan, an igniter, and then a blower or a pump."""
    count, on_s = _samples(rng, 3 * HOUR_S, 24 * HOUR_S), log_uniform(rng, 240, 2400)
    firing = _pulses(rng, count, on_s * rng.uniform(1, 4), on_s, on_s * log_uniform(rng, 0.5, 5))
    blowing = np.roll(firing, rng.integers(3, 10))
    igniting = np.roll(firing, 2) > np.roll(firing, 5)
    blower_w = log_uniform(rng, 60, 750) * (1 + 0.015 * _wander(rng, count, 60))
    drawn_w: Floats = blower_w * (blowing + rng.uniform(0, 0.35) * firing)
    drawn_w += igniting * rng.choice([0, 300])
    return drawn_w


def timed_fan(rng: np.random.Generator) -> Floats:
    """Return ventilation or a circulating pump, which a timer moves between two speeds."""
    count, on_s = _samples(rng, 6 * HOUR_S, 24 * HOUR_S), log_uniform(rng, 240, 3600)
    fast = _pulses(rng, count, on_s, on_s, on_s * log_uniform(rng, 0.5, 4))
    drawn_w: Floats = log_uniform(rng, 40, 700) * (fast + rng.choice([0, 0, 0.1, 0.4]))
    return drawn_w * (1 + 0.015 * _wander(rng, count, 120))


def room_heater(rng: np.random.Generator) -> Floats:
    """Return a fan heater, a radiator or a heated floor, which is quite flat while it is on."""
    count, on_s = _samples(rng, HOUR_S / 2, 10 * HOUR_S), log_uniform(rng, 40, 1200)
    heating = _pulses(rng, count, on_s * rng.uniform(1, 8), on_s, on_s * log_uniform(rng, 0.4, 3))
    return heating * rng.triangular(400, 1300, 2500)
