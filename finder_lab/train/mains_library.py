"""Prepares what the mains network is trained on, from simulation and `may_ship` recordings."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from custom_components.appliance_finder.engine import BIN_S, HOUR_S, Floats
from custom_components.appliance_finder.engine.mains.known.inputs import KINDS
from custom_components.appliance_finder.engine.mains.known.spans import (
    ANY_SHAPE,
    RUN_SHAPES,
    WORKING_W,
    run_mask,
    spans,
    usual_level_w,
)
from custom_components.appliance_finder.engine.units import Floats32
from finder_tools.simulate import heavy, household
from finder_tools.trace import Trace

from ..network.library import SAMPLE_S, SAMPLES_PER_BIN, Appliance, House, Library
from ..recordings import house, plug_recordings
from .mains_clutter import CLUTTER

# Homes that may ship and have metered appliances, with the kinds that they are known to lack.
# ukdale1 is left out: it is probably the same home as kelly2012, which the network is scored on.
HOUSES = {"refit2": ("dryer",), "ideal65": (), "ukdale3": ()}
SIMULATED_PER_KIND = 500
SIMULATED_PER_HEAVY_KIND = 40
MADE_UP_PER_GROUP = 1500
# What scales a 230 V recording to a 120 V machine. Washers and dryers differ too much for that.
AT_120_V = {"fridge": 1.5, "microwave": 1.2, "dishwasher": 0.52, "kettle": 0.65}
# Recorded loads above this are the ones that could pass for a named kind.
LARGE_W = 500
LONGEST_USE_S = 12 * HOUR_S


def prepare(data: Path, seed: int) -> Library:
    """Return the library."""
    rng = np.random.default_rng(seed)
    return Library(
        [*_recorded(data), *_simulated(rng), *_made_up(rng)],
        [_house(data, name) for name in HOUSES],
    )


def _recorded(data: Path) -> Iterator[Appliance]:
    uses: dict[tuple[str, str], list[Floats32]] = {}
    for recording in plug_recordings(data):
        if recording.may_ship:
            found = _uses(recording.trace(), recording.kind)
            uses.setdefault((recording.appliance, recording.kind), []).extend(found)
    for (name, kind), found in uses.items():
        if not found:
            continue
        source = name.split("-")[0] if name.split("-")[0] in HOUSES else "tracebase"
        if kind in KINDS:
            yield _appliance(kind, 230, source, found)
            if kind in AT_120_V:
                yield _appliance(kind, 120, source, [use * AT_120_V[kind] for use in found])
        else:
            large = np.median([use.max() for use in found]) > LARGE_W
            for volts in (230, 120):
                yield _appliance(
                    "recorded_large" if large else "recorded_small", volts, source, found
                )


def _simulated(rng: np.random.Generator) -> Iterator[Appliance]:
    for volts in (230, 120):
        for kind, maker in household.MAKERS.items():
            days = 1 if kind == "fridge" else 3
            for _ in range(SIMULATED_PER_KIND):
                if found := _uses(maker(rng, 0.0, days, volts), kind):
                    yield _appliance(kind, volts, "", found)
        for kind, heavy_maker in heavy.MAKERS.items():
            for _ in range(SIMULATED_PER_HEAVY_KIND):
                if found := _uses(heavy_maker(rng, 0.0, 2, volts), kind):
                    yield _appliance("heavy", volts, "", found)


def _made_up(rng: np.random.Generator) -> Iterator[Appliance]:
    for group, maker in CLUTTER.items():
        for volts in (230, 120):
            for _ in range(MADE_UP_PER_GROUP):
                yield _appliance(group, volts, "", [maker(rng).astype(np.float32)])


def _appliance(group: str, volts: int, source: str, uses: list[Floats32]) -> Appliance:
    quiet = np.zeros(3 * SAMPLES_PER_BIN, np.float32)
    power_w = np.concatenate([part for use in uses[:20] for part in (quiet, use, quiet)])
    bins_w = power_w[len(power_w) % SAMPLES_PER_BIN :].reshape(-1, SAMPLES_PER_BIN).mean(1)
    return Appliance(
        group, volts, source, usual_level_w(bins_w, RUN_SHAPES.get(group, ANY_SHAPE)), uses
    )


def _above_standby(power_w: Floats) -> Floats32:
    standby_w = min(np.nanquantile(power_w, 0.1), WORKING_W / 2)
    return np.maximum(power_w - standby_w, 0).astype(np.float32)


def _uses(trace: Trace, kind: str) -> list[Floats32]:
    """Cut a recording into whole uses. A fridge's use is a long stretch of its cycles."""
    times = np.arange(trace.times[0], trace.times[-1] + SAMPLE_S, SAMPLE_S)
    power_w = _above_standby(trace.at(times))
    longest = int(LONGEST_USE_S / SAMPLE_S)
    if kind == "fridge":
        stretches = [
            power_w[at : at + longest]
            for start, end in spans(~np.isnan(power_w), 0)
            for at in range(start, end - longest, longest)
        ]
        return [use for use in stretches if 0.1 < np.mean(use > WORKING_W) < 0.85]
    pause_s = RUN_SHAPES[kind].pause_s if kind in KINDS else HOUR_S / 2
    uses = [power_w[start:end] for start, end in spans(power_w > WORKING_W, pause_s / SAMPLE_S)]
    uses = [use[:longest] for use in uses if not np.isnan(use).any()]
    if kind not in KINDS:
        return uses
    shape = RUN_SHAPES[kind]
    return [
        use
        for use in uses
        if len(use) * SAMPLE_S >= shape.shortest_s and use.sum() * SAMPLE_S >= shape.least_ws
    ]


def _house(data: Path, name: str) -> House:
    traces = house(data, name)
    start, end = traces["mains"].times[[0, -1]]
    count = int((end - start) / BIN_S)
    power_w = np.full((1 + len(KINDS), count), np.nan, np.float32)
    running = np.zeros((len(KINDS), count), np.float32)
    power_w[0] = traces["mains"].means(start, BIN_S, count)
    for row, kind in enumerate(KINDS):
        if kind in HOUSES[name]:
            power_w[1 + row] = 0
        elif kind in traces:
            power_w[1 + row] = _above_standby(traces[kind].means(start, BIN_S, count))
            running[row] = run_mask(power_w[1 + row], RUN_SHAPES[kind])
    edges = start + BIN_S * np.arange(count + 1)
    gaps = np.any([np.isnan(traces[k].at(edges)) for k in ("mains", *KINDS) if k in traces], axis=0)
    available = ~(gaps[1:] | gaps[:-1])
    power_w, running = power_w[:, available], running[:, available]
    levels_w = [
        usual_level_w(row, RUN_SHAPES[kind]) for row, kind in zip(power_w[1:], KINDS, strict=True)
    ]
    return House(name, np.array(levels_w, np.float32), power_w, running)
