"""Builds small homes out of blocks of power, and plays them through the engine."""

import numpy as np

from custom_components.appliance_finder.engine import DAY_S, HOUR_S, EventType, Home, Role, Sensor
from finder_tools.replay import merge, replay
from finder_tools.simulate.heavy import from_blocks
from finder_tools.trace import Trace

START = 1_767_571_200.0
FLOOR_W = 120.0
NOTHING = Trace(np.array([START]), np.array([0.0]))
METERED = Home((Sensor("mains", Role.MAINS),))


def at(day, hour):
    return START + day * DAY_S + hour * HOUR_S


def uses(power_w, duration_s, days, hours=(7, 19), seed=0):
    """Return the blocks of a load that is used at about the same hours every day."""
    rng = np.random.default_rng(seed)
    return [
        (
            round(at(day, hour + rng.uniform(-0.4, 0.4))),
            round(duration_s * rng.uniform(0.85, 1.15)),
            power_w * rng.normal(1, 0.008),
        )
        for day in (range(days) if isinstance(days, int) else days)
        for hour in hours
    ]


def load(*blocks):
    return from_blocks([block for some in blocks for block in some], START, 1000)


def shower(days):
    return load(uses(8500, 400, days))


def metered(days, *loads, every_s=10, floor_w=FLOOR_W, offset_s=0, jitter=0.0, seed=0):
    """Return what a polled meter reports of some loads."""
    rng = np.random.default_rng(seed)
    times = np.arange(START + offset_s, at(days, 0), every_s)
    times = times + jitter * every_s * rng.uniform(0, 1, len(times))
    total_w = rng.normal(floor_w, 0.3, len(times)) + sum(it.at(times) for it in loads)
    return Trace(times, total_w.round()).changes()


def scaled(trace, factor):
    return Trace(trace.times, trace.values * factor)


def kwh(trace, days):
    return float(trace.means(START, days * DAY_S, 1)[0]) * days * 24 / 1000


def home_of(**roles):
    """Return a home from each sensor's role, or its role and parent."""
    pairs = {id_: it if isinstance(it, tuple) else (it, None) for id_, it in roles.items()}
    return Home(tuple(Sensor(id_, role, parent=parent) for id_, (role, parent) in pairs.items()))


def play(models, home=METERED, kinds=None, **traces):
    return replay(home, merge(traces), models, kinds)


def in_mains(replayed):
    return [appliance for appliance in replayed.appliances if appliance.entity is None]


def said(events, since=START):
    return [event.type for event in events if event.at >= since]


ONE_RUN = [EventType.STARTED, EventType.FINISHED]
