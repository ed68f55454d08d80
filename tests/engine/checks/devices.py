"""Appliances as they really run, and the sensors that report on them, truly or not."""

import numpy as np

from custom_components.appliance_finder.engine import DAY_S, HOUR_S, MINUTE_S, Role
from finder_tools.trace import Trace
from tests.engine.mains.homes import START, at, home_of, load, play


def daily(days, *phases, hour=9, seed=0):
    """Return an appliance that goes through phases, each as minutes and watts, once a day."""
    rng = np.random.default_rng(seed)
    starts = [round(at(day, hour + rng.uniform(-1, 1))) for day in range(days)]
    return load(*(blocks(start, phases) for start in starts))


def blocks(time, phases):
    """Yield one run's phases, each with its start."""
    for minutes, power_w in phases:
        yield time, minutes * MINUTE_S, power_w
        time += minutes * MINUTE_S


def cycling(days, power_w=90, on_s=1260, seed=0):
    """Return a fridge."""
    rng = np.random.default_rng(seed)
    starts = START + np.cumsum(rng.uniform(2.4, 3, round(days * DAY_S / on_s)) * on_s).round()
    return load([(start, on_s, power_w) for start in starts if start < at(days, -1)])


def polled(truth, days, every_s, standby_w=0, noise=0.01, seed=0):
    """Return every reading of a plug, repeats too."""
    rng = np.random.default_rng(seed)
    times = np.arange(START + 3, at(days, 0), every_s)
    times = times + rng.uniform(0, 1, len(times))
    power_w = truth.at(times) * rng.normal(1, noise, len(times))
    return Trace(times, np.maximum(power_w.round(), standby_w))


def counted(truth, days, every_s=60, step_kwh=0.01, times_fast=1.0):
    """Return the readings of an energy counter."""
    count = round(days * DAY_S / every_s)
    used_kwh = np.cumsum(truth.means(START + 17, every_s, count)) * every_s / HOUR_S / 1000
    steps = np.floor(used_kwh * times_fast / step_kwh + 1e-6)
    return Trace(START + 17 + every_s * np.arange(1, count + 1), (steps * step_kwh).round(6))


def sticking(plug):
    """Return a plug that keeps its last power when the appliance stops."""
    keep = (plug.values > 0) | (plug.times == plug.times[0])
    return Trace(plug.times[keep], plug.values[keep])


def with_readings(trace, times, values):
    """Return a trace with more readings."""
    times, values = np.append(trace.times, times), np.append(trace.values, values)
    order = np.argsort(times, kind="stable")
    return Trace(times[order], values[order])


def on_plug(models, kind, **traces):
    """Replay a named plug, and any counter and mains. Return its appliance and the whole."""
    roles = {"plug": Role.PLUG, "counter": (Role.COUNTER, "plug"), "mains": Role.MAINS}
    replayed = play(models, home_of(**{it: roles[it] for it in traces}), {"plug": kind}, **traces)
    return replayed.appliances[0], replayed


def runs_kwh(appliance):
    return [it.energy_kwh for it in appliance.runs]


def faults(replayed):
    return {(fault.value, sensor) for fault, sensor in replayed.faults if sensor}
