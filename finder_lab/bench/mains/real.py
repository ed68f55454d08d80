"""Energy F1 on real homes, and the replays that it is taken from."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from custom_components.appliance_finder.engine import (
    DAY_S,
    MINUTE_S,
    Floats,
    Home,
    Models,
    Role,
    Sensor,
)
from custom_components.appliance_finder.engine.mains.known.loan import energy_f1
from custom_components.appliance_finder.models import load_arrays
from finder_tools.replay import Replayed, merge, replay
from finder_tools.trace import Trace

from ...network import HELD_OUT_FILE, HELD_OUT_FOLDER, HELD_OUT_HOME

# Homes that no shipped model was trained on, and the kinds that are scored in them.
UNSEEN_HOMES = ("kelly2012", "redd1", "redd2", "redd5")
SCORED_KINDS = ("fridge", "kettle", "microwave", "dishwasher", "washing_machine")
UNSCORED_S = 14 * DAY_S


def models_for(home: str, models: Models) -> Models:
    """Return the models to score a home with: for the held-out one, those that never saw it."""
    if home != HELD_OUT_HOME:
        return models
    return replace(models, mains_network=load_arrays(HELD_OUT_FOLDER / HELD_OUT_FILE))


def scored_from(mains: Trace) -> float:
    """Return when scoring starts: after two weeks, or half-way if that is sooner."""
    return float(mains.times[0] + min(UNSCORED_S, (mains.times[-1] - mains.times[0]) / 2))


def replay_home(
    channels: Mapping[str, Trace], models: Models, lent: tuple[str, ...] = ()
) -> Replayed:
    """Replay a home's mains. The `lent` channels are named plugs until scoring starts."""
    traces, sensors = {"mains": channels["mains"]}, [Sensor("mains", Role.MAINS)]
    if "mains_reactive" in channels:
        traces["reactive"] = channels["mains_reactive"]
        sensors.append(Sensor("reactive", Role.REACTIVE, parent="mains"))
    taken = scored_from(channels["mains"])
    for kind in lent:
        plug = channels[kind].between(channels["mains"].times[0], taken)
        traces[kind] = Trace(np.append(plug.times, taken), np.append(plug.values, np.nan))
        sensors.append(Sensor(kind, Role.PLUG))
    return replay(Home(tuple(sensors)), merge(traces), models, {kind: kind for kind in lent})


def kind_power_w(replayed: Replayed, kind: str) -> Floats:
    """Return the one-minute means of all the appliances that were given a kind."""
    found = (appliance.power_w for appliance in replayed.appliances if appliance.kind == kind)
    return sum(found, np.zeros(replayed.minutes))


def kind_f1(replayed: Replayed, channels: Mapping[str, Trace], kind: str) -> float:
    """Return a kind's energy F1 over the scored part. One that was never offered scores zero."""
    first = int((scored_from(channels["mains"]) - replayed.start) // MINUTE_S)
    truth_w = channels[kind].means(replayed.start, MINUTE_S, replayed.minutes)
    return energy_f1(kind_power_w(replayed, kind)[first:], truth_w[first:])
