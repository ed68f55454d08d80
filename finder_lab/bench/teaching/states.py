"""`bench teaching`: simulated devices that are laid over real mains, and learnt from states."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from custom_components.appliance_finder.engine import (
    DAY_S,
    MINUTE_S,
    Home,
    Models,
    Role,
    Sensor,
    floor_to,
)
from custom_components.appliance_finder.engine.mains.spans import energy_f1
from finder_tools.replay import merge, replay
from finder_tools.simulate.switched import PAIR, Switched, switched_devices
from finder_tools.table import print_table
from finder_tools.trace import Trace

from ..mains.real import first_days, scored_from

# Nothing is trained, and the errors that we studied were in other homes.
HOMES = ("kelly2012", "redd1", "redd2", "ukdale1", "umass", "pecan26", "pecan74")
DAYS = 14
# A meter as slow as this reports means.
MEANS_FROM_S = 30.0


def overlaid(mains: Trace, added_w: Trace) -> Trace:
    """Return the mains with more on it, as its own meter would have read that."""
    every_s = float(np.quantile(np.diff(mains.times), 0.3))
    times = np.arange(mains.times[0], mains.times[-1], every_s)
    more_w = added_w.at(times)
    if every_s >= MEANS_FROM_S:
        more_w = added_w.means(times[0] - every_s, every_s, len(times))
    return Trace(times, (mains.at(times) + more_w).round()).changes()


def scores(mains: Trace, devices: Switched, models: Models) -> tuple[list[float], int]:
    """Return each device's Energy F1, which is zero if it was not found, and the decoys taken."""
    span = mains.times[0], mains.times[-1]
    traces = {key: it.between(*span) for key, it in devices.levels.items()}
    home = Home((Sensor("mains", Role.MAINS),), states=devices.entities)
    played = replay(home, merge(traces | {"mains": overlaid(mains, devices.total_w())}), models)
    minutes = played.start + MINUTE_S * np.arange(played.minutes)
    scored = (minutes >= scored_from(mains)) & np.isfinite(mains.at(minutes))
    found = {it.entity: it.power_w[scored] for it in played.appliances if it.source == "state"}
    if PAIR[0] not in found and PAIR[1] in found:
        found[PAIR[0]] = found.pop(PAIR[1])
    truths_w = (it.means(played.start, MINUTE_S, played.minutes) for it in devices.power_w.values())
    f1s = [
        energy_f1(found[entity], truth_w[scored]) if entity in found else 0.0
        for entity, truth_w in zip(devices.power_w, truths_w, strict=True)
    ]
    return f1s, len(found.keys() - devices.power_w.keys())


def print_states(data: Path, models: Models) -> None:
    """Print both rows."""
    # States are learnt before the networks look, and those would only make this slow.
    models = replace(
        models, mains_network={}, mains_follower={}, mains_slow_loads={}, mains_offers={}
    )
    rows = []
    for name, hard in (("On and off", False), ("Dimming, scenes and late states", True)):
        f1s, decoys, taken = list[float](), 0, 0
        for seed, home in enumerate(HOMES, 100):
            mains = first_days(data, home, DAYS)["mains"]
            start = floor_to(mains.times[0], DAY_S)
            days = math.ceil((mains.times[-1] - start) / DAY_S)
            devices = switched_devices(np.random.default_rng(seed), start, days, hard=hard)
            own, wrong = scores(mains, devices, models)
            f1s, taken = f1s + own, taken + wrong
            decoys += len(devices.levels) - len(own)
        found = [it for it in f1s if it]
        counts = f"{len(found)} of {len(f1s)}", f"{np.mean(found):.2f}", f"{taken} of {decoys}"
        rows.append((name, f"{np.mean(f1s):.2f}", *counts))
    header = ("Devices", "Energy F1", "Found", "F1 of those found", "Decoys taken")
    print_table("Learnt from states", header, rows)
