"""Six days of each of many appliances, which training homes are mixed from."""

import os
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from custom_components.appliance_finder.engine import BIN_S, DAY_S
from custom_components.appliance_finder.engine.mains.large.inputs import FOLD, KINDS
from custom_components.appliance_finder.engine.units import Floats32
from finder_tools.simulate.sketch import log_uniform
from finder_tools.simulate.timeline import Timeline
from finder_tools.trace import Trace

from .groups import AWAKE, COOLERS, GROUPS, Recordings, lay_out
from .recorded import Recorded, above_standby

DAYS = 6
BINS = round(DAYS * DAY_S / BIN_S / FOLD)
# Seconds between a meter's readings.
POLLED_S = (10.0, 10.0, 10.0, 20.0, 30.0, 60.0)
VOLTS = (230, 120)
# How many appliances a process makes at a time.
BATCH = 50
FEWER = 6


@dataclass(frozen=True, slots=True)
class Library:
    """All that training reads. Appliances are indexed by group, voltage and number."""

    # In the network's bins.
    power_w: NDArray[np.float16]
    # Each one's highest power, and whether it cools.
    facts: Floats32
    houses: dict[str, Floats32]

    @classmethod
    def simulate(cls, recorded: Path, folder: Path, per_group: int, seed: int) -> Self:
        """Make the appliances on every core, unless the folder already holds them."""
        powers, facts = folder / "power_w.npy", folder / "facts.npy"
        shape = len(GROUPS), len(VOLTS), per_group
        if not facts.exists():
            np.save(powers, np.zeros((*shape, BINS), np.float16))
            # The small appliances are only a background, and fewer of them will do.
            counts = [per_group // (1 if name in KINDS else FEWER) for name in GROUPS]
            places = [place for place in np.ndindex(shape) if place[2] < counts[place[0]]]
            batches = [places[at : at + BATCH] for at in range(0, len(places), BATCH)]
            with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
                found = list(pool.map(partial(_write, recorded, powers, seed), batches))
            table = np.zeros((*shape, 2), np.float32)
            table[*np.transpose(places)] = np.concatenate(found)
            np.save(facts, table)
        return cls(np.load(powers, "c"), np.load(facts), Recorded.load(recorded).houses)


_load = cache(Recorded.load)


def _write(recorded: Path, powers: Path, seed: int, places: list[tuple[int, ...]]) -> Any:
    power_w, facts = np.load(powers, "r+"), []
    for place in places:
        rng = np.random.default_rng([seed, *place])
        name, volts = list(GROUPS)[place[0]], VOLTS[place[1]]
        power_w[place], *found = appliance(rng, name, volts, _load(recorded))
        facts.append(found)
    return facts


def appliance(
    rng: np.random.Generator, group: str, volts: int, recorded: Recorded
) -> tuple[Floats32, float, bool]:
    """Return a new appliance of a group: its power, its highest power, and whether it cools."""
    makers = GROUPS[group].makers
    weights = np.array([it[1] if volts > 200 else it[2] for it in makers])
    maker = makers[rng.choice(len(makers), p=weights / weights.sum())][0]
    if isinstance(maker, Recordings):
        trace = _replayed(rng, maker, volts, recorded)
    else:
        trace = maker(rng, 0.0, DAYS, volts)
    every_s = rng.choice(POLLED_S)
    read_w = np.nan_to_num(trace.at(np.arange(0.0, DAYS * DAY_S, every_s, dtype=np.float64)))
    power_w = above_standby(read_w.reshape(BINS, -1).mean(1))
    return power_w, float(power_w.max()), maker in COOLERS


def _replayed(rng: np.random.Generator, which: Recordings, volts: int, recorded: Recorded) -> Trace:
    appliances = [it for name, it in recorded.uses.items() if name.startswith(f"{which.group}/")]
    uses, line = appliances[rng.integers(len(appliances))], Timeline.of(rng, 0.0, DAYS)
    scale = np.float64(1 if volts > 200 else which.at_120_v)

    def use() -> Any:
        return uses[rng.integers(len(uses))] * scale

    if which.group != "fridge":
        return lay_out(line, use, log_uniform(rng, *which.per_day), AWAKE)
    line.power_w[:] = np.concatenate([use() for _ in range(2 * DAYS)])
    return line.trace()
