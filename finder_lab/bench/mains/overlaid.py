"""Lays a heat pump, a car and a tank over real homes, from simulators that training leaves out."""

import math

import numpy as np

from custom_components.appliance_finder.engine import DAY_S, floor_to
from finder_tools.simulate import heavy
from finder_tools.trace import Trace

from .real import PHASES, Channels

ADDED = ("heat_pump", "ev_charger", "water_heater")
# The homes, and their voltages.
OVERLAID = {"kelly2012": 230, "ukdale1_60s": 230, "redd1": 120, "redd2": 120}
OVERLAID_DAYS = 28
# Above this, a charger uses all three phases.
ONE_PHASE_W = 8000


def overlaid(channels: Channels, volts: int, seed: int, *, phases: bool) -> dict[str, Trace]:
    """Return a home with the three loads added, as its own meter would have read them.

    With `phases`, the home's own loads and the car are on the first, the tank is on the second,
    and the heat pump is on the third or on all three.
    """
    mains, rng = channels["mains"], np.random.default_rng(seed)
    start = floor_to(mains.times[0], DAY_S)
    days = math.ceil((mains.times[-1] - start) / DAY_S)
    added = {kind: heavy.MAKERS[kind](rng, start, days, volts) for kind in ADDED}
    times = np.arange(mains.times[0], mains.times[-1], np.quantile(np.diff(mains.times), 0.3))
    pump_w, car_w, tank_w = (added[kind].at(times) for kind in ADDED)
    by_phase_w = np.array([mains.at(times), tank_w, 0 * tank_w])
    by_phase_w += np.outer([1 / 3] * 3 if seed % 2 else [0, 0, 1], pump_w)
    by_phase_w += np.outer([1 / 3] * 3 if car_w.max() > ONE_PHASE_W else [1, 0, 0], car_w)
    by_phase_w[:, np.isnan(by_phase_w[0])] = np.nan
    supply = {"mains": by_phase_w.sum(0)} | dict(
        zip(PHASES, by_phase_w, strict=True) if phases else ()
    )
    read = {key: Trace(times, power_w.round()).changes() for key, power_w in supply.items()}
    return {**channels, **added, **read}


def with_solar_car(channels: Channels, seed: int, solar_every_s: float) -> dict[str, Trace]:
    """Return a home with panels, and a car that takes what they can spare."""
    mains, rng = channels["mains"], np.random.default_rng(seed)
    start = floor_to(mains.times[0], DAY_S)
    sun = heavy.solar(rng, start, math.ceil((mains.times[-1] - start) / DAY_S))
    car = heavy.sun_following_ev_charger(rng, sun)
    times = np.arange(mains.times[0], mains.times[-1], 10, dtype=np.float64)
    grid_w = mains.at(times) + np.nan_to_num(car.at(times)) - sun.at(times)
    return {
        **channels,
        "ev_charger": car,
        "mains": Trace(times, grid_w.round()).changes(),
        "solar": Trace(times, sun.at(times)).polled(solar_every_s).changes(),
    }
