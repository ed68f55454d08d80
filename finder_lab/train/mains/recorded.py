"""What training takes from the `may_ship` recordings: single uses, and whole homes."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from custom_components.appliance_finder.engine import BIN_S, DAY_S, HOUR_S, Floats
from custom_components.appliance_finder.engine.mains.network.inputs import KINDS
from custom_components.appliance_finder.engine.mains.spans import (
    RUN_SHAPES,
    WORKING_W,
    run_mask,
    spans,
)
from custom_components.appliance_finder.engine.units import Floats32
from finder_tools.simulate.timeline import STEP_S
from finder_tools.trace import Trace

from ...examples import Contributed, training_recordings
from ...network.mains import HELD_OUT_HOME
from ...recordings import house

# The homes that are trained on, with any small kind that they are known to lack. None of them has a
# heat pump, a car or a tank.
HOUSES = {"refit2": ("dryer",), "ideal65": (), "ukdale3": (), "gjw": (), "ukdale1_60s": ()}
# This channel's steps show in the mains at half their size.
MISLEADING = ("ukdale1_60s", "fridge")
# Recordings of these would be laid out as loads of no kind, which would teach the wrong thing.
SLOW_KINDS = ("heat_pump", "air_conditioner", "water_heater", "ev_charger")
# Recorded loads above this are the ones that could pass for a named kind.
LARGE_W = 500
LONGEST_USE_S = 12 * HOUR_S
MOST_USES = 60


@cache
def recorded_uses(data: Path) -> dict[str, list[list[Floats32]]]:
    """Return, by group, each appliance's uses as its power above standby every STEP_S."""
    uses: dict[tuple[str, str], list[Floats32]] = {}
    for it in training_recordings(data):
        is_slow = isinstance(it, Contributed) and it.kind in SLOW_KINDS
        if it.may_ship and not (is_slow or it.appliance.startswith(HELD_OUT_HOME)):
            uses.setdefault((it.appliance, it.kind), []).extend(_uses(it.trace(), it.kind))
    groups: dict[str, list[list[Floats32]]] = {}
    for (_, kind), found in uses.items():
        if found:
            groups.setdefault(_group(kind, found), []).append(found[:: len(found) // MOST_USES + 1])
    return groups


def above_standby(power_w: Floats) -> Floats32:
    """Return an appliance's power without what it draws all the time."""
    standby_w = min(np.nanquantile(power_w, 0.1), WORKING_W / 2)
    return np.maximum(power_w - standby_w, 0).astype(np.float32)


def marked(power_w: Floats32, running: Any) -> Floats32:
    """Return a power that is positive within runs, and negated outside them."""
    return np.where(running, np.maximum(power_w, 1), -power_w)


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
    shape = RUN_SHAPES[kind] if kind in KINDS else None
    pause_s = shape.pause_s if shape and kind != "dishwasher" else HOUR_S / 2
    uses = [power_w[start:end] for start, end in spans(power_w > WORKING_W, pause_s / STEP_S)]
    uses = [use[:longest] for use in uses if not np.isnan(use).any()]
    return [
        use
        for use in uses
        if not shape
        or (len(use) * STEP_S >= shape.shortest_s and use.sum() * STEP_S >= shape.least_ws)
    ]


def house_rows(data: Path, name: str) -> Floats32:
    """Return rows of bins: the hour, the mains, and each kind as `marked` gives it, or NaN."""
    traces = house(data, name)
    start, end = traces["mains"].times[[0, -1]]
    count = int((end - start) / BIN_S)
    edges = start + BIN_S * np.arange(count + 1)
    rows = np.full((2 + len(KINDS), count), np.nan, np.float32)
    rows[0] = (edges[:-1] % DAY_S / HOUR_S * 8).round() / 8
    rows[1] = traces["mains"].means(start, BIN_S, count).round()
    for row, kind in enumerate(KINDS, 2):
        if kind in HOUSES[name]:
            rows[row] = 0
        elif kind in traces and (name, kind) != MISLEADING:
            power_w = above_standby(traces[kind].means(start, BIN_S, count)).round()
            rows[row] = marked(power_w, run_mask(power_w, RUN_SHAPES[kind]))
    gaps = np.any([np.isnan(traces[k].at(edges)) for k in ("mains", *KINDS) if k in traces], axis=0)
    return rows[:, ~(gaps[1:] | gaps[:-1])]
