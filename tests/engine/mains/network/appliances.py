"""Simulated appliances for the network's tests, and how well they were found."""

import numpy as np

from custom_components.appliance_finder.engine import EventType
from custom_components.appliance_finder.engine.mains.spans import energy_f1, spans
from finder_tools.simulate import heavy, household
from finder_tools.trace import Trace

from ..homes import START, at


def made(kind, days, seed=0, volts=230):
    maker = (household.MAKERS | heavy.MAKERS)[kind]
    return maker(np.random.default_rng([seed, len(kind)]), START, days, volts)


def unplugged(trace, day, back=None):
    """Return a plug that reports until a day, and perhaps again from another."""
    before = trace.between(START, at(day, 0))
    after = trace.between(at(back, 0), np.inf) if back else Trace(np.zeros(0), np.zeros(0))
    return Trace(
        np.concatenate([before.times, [at(day, 0)], after.times]),
        np.concatenate([before.values, [np.nan], after.values]),
    )


def only(replayed, kind):
    (found,) = (appliance for appliance in replayed.appliances if appliance.kind == kind)
    return found


def f1(replayed, kind, truth, from_day=0):
    first = int(from_day * 1440)
    truth_w = truth.means(replayed.start, 60, replayed.minutes)
    return energy_f1(only(replayed, kind).power_w[first:], truth_w[first:])


def true_runs(trace, since, until):
    """Return the start and end of each programme, without a last pump-out or crease guard."""
    power_w = trace.means(START, 60, int((until - START) / 60))
    found = [(START + 60 * a, START + 60 * b) for a, b in spans(power_w > 20, 12) if b - a > 15]
    return [(start, end) for start, end in found if start > since and end < until - 3600]


def finishes(replayed, kind):
    key = only(replayed, kind).key
    return [e.at for e in replayed.events if e.appliance == key and e.type is EventType.FINISHED]
