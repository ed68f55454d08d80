"""Made-up loads of no particular kind, which teach the network what to leave unnamed.

Each returns one use, as power on the training library's grid.
"""

from collections.abc import Callable

import numpy as np

from custom_components.appliance_finder.engine import HOUR_S, MINUTE_S, Floats
from finder_tools.simulate.sketch import log_uniform

from ..network.library import SAMPLE_S


def _samples(rng: np.random.Generator, shortest_s: float, longest_s: float) -> int:
    return max(1, round(log_uniform(rng, shortest_s, longest_s) / SAMPLE_S))


def _wander(rng: np.random.Generator, count: int, scale_s: float) -> Floats:
    knots = np.arange(count) * SAMPLE_S / scale_s
    return np.interp(
        knots, np.arange(knots[-1] + 2), rng.normal(size=len(np.arange(knots[-1] + 2)))
    )


def _pulses(
    rng: np.random.Generator, count: int, first_s: float, on_s: float, off_s: float
) -> Floats:
    """Return a thermostat's state: a warm-up, then uneven pulses."""
    cycles = int(count * SAMPLE_S / (on_s + off_s)) * 2 + 2
    spans_s = np.tile([on_s, off_s], cycles) * rng.lognormal(0, rng.uniform(0.02, 0.4), 2 * cycles)
    spans_s[0] = first_s
    switched = np.searchsorted(np.cumsum(spans_s), np.arange(count) * SAMPLE_S)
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
    return np.full(_samples(rng, 10, 2 * HOUR_S), log_uniform(rng, 400, 4500))


def toaster(rng: np.random.Generator) -> Floats:
    """Return a toaster or a filter coffee maker: flat, unlike a microwave, and below a kettle."""
    return np.full(_samples(rng, 70, 420), rng.triangular(600, 950, 1800))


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
    """Return an oven, a ring, an iron or a heater, perhaps with a fan or a lamp beside it."""
    count, period_s = _samples(rng, 6 * MINUTE_S, 3 * HOUR_S), log_uniform(rng, 15, 900)
    duty, first_s = rng.uniform(0.1, 0.75), log_uniform(rng, 60, 1200)
    heating = _pulses(rng, count, first_s, period_s * duty, period_s * (1 - duty))
    drawn_w: Floats = heating * rng.uniform(500, 3600) + rng.choice([0, 0, 1]) * rng.uniform(
        20, 110
    )
    return drawn_w


def hob(rng: np.random.Generator) -> Floats:
    """Return a ring that is turned up and down while somebody cooks."""
    top_w, period_s, pulsed = rng.uniform(1000, 3200), log_uniform(rng, 8, 70), rng.random() < 0.6
    spells = [np.full(_samples(rng, 60, 500), top_w)]
    for setting in rng.uniform(0.1, 0.8, rng.integers(1, 5)):
        count, on_s = _samples(rng, 120, 1500), period_s * setting
        level = (
            _pulses(rng, count, on_s, on_s, period_s - on_s) if pulsed else np.full(count, setting)
        )
        spells.append(top_w * level)
    return np.concatenate(spells)


def cycler(rng: np.random.Generator) -> Floats:
    """Return what cycles for hours but is no fridge: a tank heater, a blower, a compressor."""
    count = _samples(rng, 2 * HOUR_S, 12 * HOUR_S)
    if rng.random() < 0.35:
        power_w, on_s = log_uniform(rng, 30, 300), log_uniform(rng, 15, 240)
    else:
        power_w, on_s = log_uniform(rng, 320, 4000), log_uniform(rng, 40, 2400)
    running = _pulses(rng, count, on_s, on_s, on_s * log_uniform(rng, 0.5, 8))
    drawn_w: Floats = power_w * running * (1 + rng.choice([0, 0.03]) * _wander(rng, count, 400))
    return drawn_w


def modulating(rng: np.random.Generator) -> Floats:
    """Return an inverter, which glides or steps between powers, and rests now and then."""
    count = _samples(rng, 2 * HOUR_S, 14 * HOUR_S)
    level = np.exp(rng.uniform(0.05, 0.5) * _wander(rng, count, log_uniform(rng, 120, 5400)))
    if rng.random() < 0.4:
        steps = rng.uniform(3, 12)
        level = np.round(level * steps) / steps
    on_s = log_uniform(rng, 20 * MINUTE_S, 6 * HOUR_S)
    running = _pulses(rng, count, on_s * rng.random(), on_s, log_uniform(rng, 180, 3000))
    soft_start = _samples(rng, 5, 300)
    running *= np.convolve(running, np.ones(soft_start) / soft_start)[:count]
    level *= 1 + log_uniform(rng, 0.003, 0.04) * _wander(rng, count, 20)
    drawn_w: Floats = log_uniform(rng, 250, 3000) * level * running
    return drawn_w


CLUTTER: dict[str, Callable[[np.random.Generator], Floats]] = {
    maker.__name__: maker
    for maker in (
        light,
        electronics,
        restless,
        element,
        toaster,
        handheld,
        thermostat,
        hob,
        cycler,
        modulating,
    )
}
