"""Makes the library: six days of each of many appliances, and the real homes in bins."""

from pathlib import Path
from typing import Any

import numpy as np

from custom_components.appliance_finder.engine import BIN_S
from custom_components.appliance_finder.engine.mains.network.inputs import KINDS
from custom_components.appliance_finder.engine.mains.slow.inputs import KINDS as SLOW_KINDS
from custom_components.appliance_finder.engine.mains.spans import (
    RUN_SHAPES,
    run_mask,
    shape_of,
    usual_level_w,
)
from finder_tools.simulate.sketch import log_uniform
from finder_tools.simulate.timeline import STEP_S, Timeline
from finder_tools.trace import Trace

from ...network import SEED
from ...network.mains.library import APPLIANCE, DAYS, PLACE, SAMPLES, SAMPLES_PER_BIN, Library
from .groups import AWAKE, GROUPS, Make, Recordings, lay_out
from .recorded import HOUSES, above_standby, house_rows, marked, recorded_uses

# How many are made at each voltage, for a group that a network names and for any other.
NAMED, UNNAMED = 400, 150


def prepare(data: Path) -> Library:
    """Return the library."""
    wanted = [
        (group, volts)
        for group in GROUPS
        for volts in (230, 120)
        for _ in range(NAMED if group in (*KINDS, *SLOW_KINDS) else UNNAMED)
    ]
    appliances = np.zeros(len(wanted), APPLIANCE)
    power_w = np.zeros((len(wanted), SAMPLES), np.float16)
    for row, (group, volts) in enumerate(wanted):
        appliances[row], power_w[row] = _sampled(
            np.random.default_rng([SEED, row]), group, volts, data
        )
    places = [
        (name, chance, it.scale, it.stretch, it.rarity, it.balanced, it.followed)
        for name, it in GROUPS.items()
        for chance in it.chances
    ]
    houses = [house_rows(data, name) for name in HOUSES]
    edges = np.cumsum([0, *(rows.shape[1] for rows in houses)])
    levels_w = [
        [
            usual_level_w(np.nan_to_num(row).clip(0), RUN_SHAPES[kind])
            for row, kind in zip(rows[2:], KINDS, strict=True)
        ]
        for rows in houses
    ]
    return Library(
        np.array(places, PLACE),
        appliances,
        power_w,
        np.hstack(houses),
        np.array(list(HOUSES)),
        np.stack([edges[:-1], edges[1:]], 1),
        np.array(levels_w, np.float32),
    )


def made(
    rng: np.random.Generator, make: Make, days: int, volts: int, data: Path, start: float = 0.0
) -> Trace:
    """Return a new appliance."""
    if not isinstance(make.maker, Recordings):
        return make.maker(rng, start, days, volts)
    which, line = make.maker, Timeline.of(rng, start, days)
    appliances = recorded_uses(data)[which.group]
    uses = appliances[rng.integers(len(appliances))]
    scale = np.float64(1 if volts > 200 else which.at_120_v)

    def use() -> Any:
        return uses[rng.integers(len(uses))] * scale

    if which.group != "fridge":
        return lay_out(line, use, log_uniform(rng, *which.per_day), AWAKE)
    line.power_w[:] = np.concatenate([use() for _ in range(2 * days)])
    return line.trace()


def _sampled(rng: np.random.Generator, group: str, volts: int, data: Path) -> tuple[Any, Any]:
    make = GROUPS[group].draw(rng, volts)
    trace = made(rng, make, DAYS, volts, data)
    # A fast meter gives the mean of each step, and a slower one a sample of it.
    if rng.random() < 0.5:
        read_w = trace.means(0.0, STEP_S, SAMPLES)
    else:
        read_w = np.nan_to_num(trace.at(STEP_S * np.arange(SAMPLES, dtype=np.float64)))
    power_w, shape = above_standby(read_w), shape_of(group)
    bins_w = power_w.reshape(-1, round(BIN_S / STEP_S)).mean(1)
    facts = group, volts < 200, make.kind == "air_conditioner", usual_level_w(bins_w, shape)
    return facts, marked(power_w, run_mask(bins_w, shape).repeat(SAMPLES_PER_BIN))
