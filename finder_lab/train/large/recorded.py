"""What training takes from the `may_ship` recordings: single uses, and whole homes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from custom_components.appliance_finder.engine import BIN_S, DAY_S, HOUR_S, Floats
from custom_components.appliance_finder.engine.mains.known.inputs import KINDS
from custom_components.appliance_finder.engine.mains.known.spans import (
    RUN_SHAPES,
    WORKING_W,
    spans,
)
from custom_components.appliance_finder.engine.mains.large.inputs import FOLD
from custom_components.appliance_finder.engine.units import Floats32
from finder_tools.simulate.timeline import STEP_S
from finder_tools.trace import Trace

from ...recordings import house, plug_recordings

# The homes that are trained on. None shows a heat pump, a car or a tank, and no channel says when
# they cook. ukdale1 is left out, because it is scored.
HOUSES = ("refit2", "ideal65", "ukdale3", "gjw")
# Recorded loads above this are the ones that could pass for a named kind.
LARGE_W = 500
LONGEST_USE_S = 12 * HOUR_S
MOST_USES = 60


@dataclass(frozen=True, slots=True)
class Recorded:
    """The recordings, as arrays."""

    # By "group/appliance", each use as its power above standby every STEP_S.
    uses: dict[str, list[Floats32]]
    # By home, rows of bins: the hour of the day, and the mains.
    houses: dict[str, Floats32]

    @classmethod
    def read(cls, data: Path) -> Self:
        """Read the folder of recordings."""
        uses: dict[tuple[str, str], list[Floats32]] = {}
        for it in plug_recordings(data):
            if it.may_ship:
                uses.setdefault((it.appliance, it.kind), []).extend(_uses(it.trace(), it.kind))
        kept = {
            f"{_group(kind, found)}/{name}": found[:: len(found) // MOST_USES + 1]
            for (name, kind), found in uses.items()
            if found
        }
        return cls(kept, {name: _house(data, name) for name in HOUSES})

    def save(self, path: Path) -> None:
        """Write it as plain arrays."""
        arrays: dict[str, Any] = {f"house/{name}": rows for name, rows in self.houses.items()}
        for name, uses in self.uses.items():
            arrays |= {f"use/{name}/{index}": use for index, use in enumerate(uses)}
        halved: dict[str, Any] = {name: it.astype(np.float16) for name, it in arrays.items()}
        np.savez_compressed(path, **halved)

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read what save() wrote."""
        loaded = cls({}, {})
        with np.load(path) as file:
            for key in file.files:
                sort, name = key.split("/", 1)
                array = file[key].astype(np.float32)
                if sort == "house":
                    loaded.houses[name] = array
                else:
                    loaded.uses.setdefault(name.rpartition("/")[0], []).append(array)
        return loaded


def above_standby(power_w: Floats) -> Floats32:
    """Return an appliance's power without what it draws all the time."""
    standby_w = min(np.nanquantile(power_w, 0.1), WORKING_W / 2)
    return np.maximum(power_w - standby_w, 0).astype(np.float32)


def _group(kind: str, uses: list[Floats32]) -> str:
    if kind in KINDS:
        return kind
    return "large" if np.median([use.max() for use in uses]) > LARGE_W else "small"


def _uses(trace: Trace, kind: str) -> list[Floats32]:
    """Cut a recording into whole uses. A fridge's use is a long stretch of its cycles."""
    times = np.arange(trace.times[0], trace.times[-1] + STEP_S, STEP_S)
    power_w = above_standby(trace.at(times)).round()
    longest = int(LONGEST_USE_S / STEP_S)
    if kind == "fridge":
        stretches = [
            power_w[at : at + longest]
            for start, end in spans(~np.isnan(power_w), 0)
            for at in range(start, end - longest, longest)
        ]
        return [use for use in stretches if 0.1 < np.mean(use > WORKING_W) < 0.85]
    shape = RUN_SHAPES.get(kind)
    pause_s = shape.pause_s if shape and kind != "dishwasher" else HOUR_S / 2
    uses = [power_w[start:end] for start, end in spans(power_w > WORKING_W, pause_s / STEP_S)]
    uses = [use[:longest] for use in uses if not np.isnan(use).any()]
    return [
        use
        for use in uses
        if not shape
        or (len(use) * STEP_S >= shape.shortest_s and use.sum() * STEP_S >= shape.least_ws)
    ]


def _house(data: Path, name: str) -> Floats32:
    mains = house(data, name)["mains"]
    start, end = mains.times[[0, -1]]
    count = int((end - start) / BIN_S / FOLD)
    edges = start + BIN_S * FOLD * np.arange(count + 1)
    rows = [edges[:-1] % DAY_S / HOUR_S, mains.means(start, BIN_S * FOLD, count)]
    gaps = np.isnan(mains.at(edges))
    return np.array(rows, np.float32)[:, ~(gaps[1:] | gaps[:-1])]
