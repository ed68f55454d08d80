"""Whether a kind is offered to the homes that have it, and only to those."""

from pathlib import Path

import numpy as np

from custom_components.appliance_finder.engine import DAY_S, Home, Models, Role, Sensor
from custom_components.appliance_finder.engine.mains.network.inputs import KINDS
from finder_tools.replay import Replayed, merge, replay
from finder_tools.table import print_table
from finder_tools.trace import Trace

from ...recordings import house
from .mixed import simulated_homes
from .real import models_for, replay_home

HOMES, DAYS = 20, 21
# Channels that hold all of their appliance's use, so that as a plug each leaves a mains without it.
REMOVABLE = {
    "redd1": ("fridge", "microwave", "dishwasher"),
    "redd2": ("fridge", "microwave", "dishwasher"),
    "ukdale1_60s": ("kettle", "dishwasher", "washing_machine"),
}
LONGEST_DAYS = 60


def beside_its_plug(channels: dict[str, Trace], kind: str, models: Models) -> bool:
    """Return whether a kind is offered in the mains when the home's only one is on a plug."""
    start, end = channels["mains"].times[[0, -1]]
    end = min(end, start + LONGEST_DAYS * DAY_S)
    home = Home((Sensor("mains", Role.MAINS), Sensor(kind, Role.PLUG)))
    readings = merge({name: channels[name].between(start, end) for name in ("mains", kind)})
    found = replay(home, readings, models, {kind: kind}).appliances
    return any(appliance.kind == kind and appliance.entity is None for appliance in found)


def _offered(replayed: Replayed) -> dict[str, float]:
    """Return the day on which each kind was first offered."""
    found = sorted(replayed.appliances, key=lambda appliance: -appliance.suggested_at)
    return {it.kind: (it.suggested_at - replayed.start) / DAY_S for it in found}


def print_offers(data: Path, models: Models) -> None:
    """Print how often each kind is offered, rightly and wrongly."""
    homes = [
        (home.appliances.keys(), _offered(replay_home({"mains": home.mains}, models)))
        for home in simulated_homes(range(HOMES), DAYS)
    ]
    wrongly: dict[str, list[bool]] = {kind: [] for kind in KINDS}
    for name, kinds in REMOVABLE.items():
        channels, unseen = house(data, name), models_for(name, models)
        for kind in kinds:
            wrongly[kind].append(beside_its_plug(channels, kind, unseen))
    rows = []
    for kind in KINDS:
        having = [offered for kinds, offered in homes if kind in kinds]
        lacking = [kind in offered for kinds, offered in homes if kind not in kinds]
        days = [offered[kind] for offered in having if kind in offered]
        rows.append(
            (
                kind,
                f"{len(days)} of {len(having)}",
                f"{np.median(days):.1f}" if days else "",
                f"{sum(lacking)} of {len(lacking)}",
                f"{sum(wrongly[kind])} of {len(wrongly[kind])}" if wrongly[kind] else "",
            )
        )
    print_table(
        f"Kinds offered in {DAYS} simulated days, and in real homes with it on a plug",
        (
            "Kind",
            "Simulated homes with one",
            "Median day",
            "Simulated homes without",
            "Real mains without",
        ),
        rows,
    )
