"""Made-up loads of no particular kind, which teach the network what to leave unnamed.

Each returns one use, as power on the training library's grid.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from custom_components.appliance_finder.engine import HOUR_S, MINUTE_S, Floats
from finder_tools.simulate import clutter
from finder_tools.simulate.sketch import log_uniform

from ..network.library import SAMPLE_S

GRID = clutter.Grid(SAMPLE_S)


def element(rng: np.random.Generator) -> Floats:
    """Return a heating element that is switched on once."""
    return np.full(GRID.samples(rng, 10, 2 * HOUR_S), log_uniform(rng, 400, 4500))


def thermostat(rng: np.random.Generator) -> Floats:
    """Return an oven, a ring, an iron or a heater, perhaps with a fan or a lamp beside it."""
    count, period_s = GRID.samples(rng, 6 * MINUTE_S, 3 * HOUR_S), log_uniform(rng, 15, 900)
    duty, first_s = rng.uniform(0.1, 0.75), log_uniform(rng, 60, 1200)
    heating = GRID.pulses(rng, count, first_s, period_s * duty, period_s * (1 - duty))
    drawn_w: Floats = heating * rng.uniform(500, 3600) + rng.choice([0, 0, 1]) * rng.uniform(
        20, 110
    )
    return drawn_w


def hob(rng: np.random.Generator) -> Floats:
    """Return a ring that is turned up and down while somebody cooks."""
    top_w, period_s, pulsed = rng.uniform(1000, 3200), log_uniform(rng, 8, 70), rng.random() < 0.6
    spells = [np.full(GRID.samples(rng, 60, 500), top_w)]
    for setting in rng.uniform(0.1, 0.8, rng.integers(1, 5)):
        count, on_s = GRID.samples(rng, 120, 1500), period_s * setting
        level = (
            GRID.pulses(rng, count, on_s, on_s, period_s - on_s)
            if pulsed
            else np.full(count, setting)
        )
        spells.append(top_w * level)
    return np.concatenate(spells)


def cycler(rng: np.random.Generator) -> Floats:
    """Return what cycles for hours but is no fridge: a tank heater, a blower, a compressor."""
    count = GRID.samples(rng, 2 * HOUR_S, 12 * HOUR_S)
    if rng.random() < 0.35:
        power_w, on_s = log_uniform(rng, 30, 300), log_uniform(rng, 15, 240)
    else:
        power_w, on_s = log_uniform(rng, 320, 4000), log_uniform(rng, 40, 2400)
    running = GRID.pulses(rng, count, on_s, on_s, on_s * log_uniform(rng, 0.5, 8))
    drawn_w: Floats = power_w * running * (1 + rng.choice([0, 0.03]) * GRID.wander(rng, count, 400))
    return drawn_w


def modulating(rng: np.random.Generator) -> Floats:
    """Return an inverter, which glides or steps between powers, and rests now and then."""
    count = GRID.samples(rng, 2 * HOUR_S, 14 * HOUR_S)
    level = np.exp(rng.uniform(0.05, 0.5) * GRID.wander(rng, count, log_uniform(rng, 120, 5400)))
    if rng.random() < 0.4:
        steps = rng.uniform(3, 12)
        level = np.round(level * steps) / steps
    on_s = log_uniform(rng, 20 * MINUTE_S, 6 * HOUR_S)
    running = GRID.pulses(rng, count, on_s * rng.random(), on_s, log_uniform(rng, 180, 3000))
    soft_start = GRID.samples(rng, 5, 300)
    running *= np.convolve(running, np.ones(soft_start) / soft_start)[:count]
    level *= 1 + log_uniform(rng, 0.003, 0.04) * GRID.wander(rng, count, 20)
    drawn_w: Floats = log_uniform(rng, 250, 3000) * level * running
    return drawn_w


CLUTTER: dict[str, Callable[[np.random.Generator], Floats]] = {
    "light": partial(clutter.light, grid=GRID),
    "electronics": partial(clutter.electronics, grid=GRID),
    "restless": partial(clutter.restless, grid=GRID),
    "element": element,
    "toaster": partial(clutter.toaster, grid=GRID),
    "handheld": partial(clutter.handheld, grid=GRID),
    "thermostat": thermostat,
    "hob": hob,
    "cycler": cycler,
    "modulating": modulating,
}
