"""Homes mixed from single appliances, recorded or simulated, whose every load is known."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from custom_components.appliance_finder.engine import DAY_S, HOUR_S, Floats
from custom_components.appliance_finder.engine.mains.network.inputs import KINDS
from finder_tools.simulate import heavy, household, small
from finder_tools.trace import Trace

from ...recordings import house, plug_recordings

START = 1_767_571_200.0
INTERVALS_S = (10.0, 3.0, 6.0, 10.0)
METER_NOISE_W = 3.0
# A recorded day is reused, so each time it is moved a little and sees another voltage.
DAY_SHIFT_S = HOUR_S
DAY_SCALE = 0.015
# Channels of homes that no shipped model was trained on. kelly2012's kettle and toaster sockets
# were shared, and REDD's heater and furnace have under four days.
UNSEEN_CHANNELS = {
    "kelly2012": (
        *("tv", "washing_machine", "toaster", "kettle", "microwave"),
        *("fridge", "dishwasher", "laptop", "desktop"),
    ),
    "redd1": ("oven", "dryer"),
    "redd2": ("stove",),
}
# The chance that a home has each kind.
OWNED = {
    **dict.fromkeys(("fridge", "kettle", "tv", "laptop"), 1.0),
    **dict.fromkeys(("washing_machine", "microwave", "toaster", "desktop", "lamp"), 0.8),
    **dict.fromkeys(("dishwasher", "coffee_machine"), 0.6),
    **dict.fromkeys(("dryer", "oven", "stove"), 0.4),
}
SIMULATED = ("water_heater", "shower", "pump", "heater", "ev_charger", "air_conditioner")
LEAST_DAYS = 3
# Homes that are wholly simulated have slower meters too, and this many loads of no named kind.
SIMULATED_INTERVALS_S = (10.0, 30.0, 10.0, 60.0, 15.0)
HEAVY_PER_HOME, SMALL_PER_HOME = 3, 10


@dataclass(frozen=True, slots=True)
class MixedHome:
    """A mains, and what made it."""

    mains: Trace
    appliances: dict[str, Trace]


def recorded(data: Path, unseen: bool) -> dict[str, list[Trace]]:
    """Return, by kind, the appliances that the shipped network has or has not been trained on."""
    traces = defaultdict(list)
    for recording in plug_recordings(data):
        if recording.kind in OWNED and recording.may_ship != unseen:
            traces[recording.kind].append(recording.trace())
    for name, kinds in UNSEEN_CHANNELS.items() if unseen else ():
        channels = house(data, name)
        for kind in kinds:
            traces[kind].append(channels[kind])
    # Means over half a minute or more have no steps to mix.
    return {
        kind: [t for t in found if len(_days(t)) >= LEAST_DAYS and np.diff(t.times).min() < 30]
        for kind, found in traces.items()
    }


def mixed_homes(
    recordings: dict[str, list[Trace]], seeds: range, days: int, simulated: int
) -> Iterator[MixedHome]:
    """Mix a home for each seed, with some simulated heavy loads among the recorded ones."""
    for seed in seeds:
        rng = np.random.default_rng(seed)
        appliances = {
            kind: _repeated(rng, choices[rng.integers(len(choices))], days)
            for kind, chance in OWNED.items()
            if (choices := recordings.get(kind)) and rng.random() < chance
        }
        for kind in rng.choice(SIMULATED, simulated, replace=False).tolist():
            make = heavy.plain_ev_charger if kind == "ev_charger" else heavy.MAKERS[kind]
            appliances[kind] = make(rng, START, days, 230)
        times, floor_w = _floor(rng, days, INTERVALS_S[seed % len(INTERVALS_S)])
        yield _metered(times, floor_w, appliances)


def simulated_homes(seeds: range, days: int) -> Iterator[MixedHome]:
    """Yield homes that have about half of the network's kinds, among many other loads."""
    for seed in seeds:
        rng, volts = np.random.default_rng(seed), 120 if seed % 3 == 2 else 230
        makers = {kind: household.MAKERS[kind] for kind in KINDS if rng.random() < 0.5}
        for others, count in ((heavy.MAKERS, HEAVY_PER_HOME), (small.MAKERS, SMALL_PER_HOME)):
            kinds = rng.choice(list(others), count, replace=False).tolist()
            makers |= {kind: others[kind] for kind in kinds}
        every_s = SIMULATED_INTERVALS_S[seed % len(SIMULATED_INTERVALS_S)]
        times, floor_w = _floor(rng, days, every_s)
        appliances = {kind: make(rng, START, days, volts) for kind, make in makers.items()}
        yield _metered(times, floor_w, appliances)


def _floor(rng: np.random.Generator, days: int, every_s: float) -> tuple[Floats, Floats]:
    """Return when the meter reads, and what it would read with every appliance off."""
    times = START + np.arange(0, days * DAY_S, every_s)
    return times, rng.normal(rng.uniform(40, 200), METER_NOISE_W, len(times))


def _metered(times: Floats, floor_w: Floats, appliances: dict[str, Trace]) -> MixedHome:
    house_w = sum((np.nan_to_num(trace.at(times)) for trace in appliances.values()), floor_w)
    return MixedHome(Trace(times, house_w.round()).changes(), appliances)


def _days(trace: Trace) -> Floats:
    """Return the midnights of the days that were recorded nearly whole."""
    midnights = np.arange(trace.times[0] // DAY_S * DAY_S, trace.times[-1] - DAY_S / 2, DAY_S)
    hours = midnights[:, None] + HOUR_S * np.arange(24)
    whole: Floats = midnights[np.isfinite(trace.at(hours)).mean(axis=1) > 0.8]
    return whole


def _repeated(rng: np.random.Generator, trace: Trace, days: int) -> Trace:
    """Lay the recorded days end to end, in order and over again."""
    midnights = _days(trace)
    first = int(rng.integers(len(midnights)))
    times, values = [], []
    for day in range(days):
        start = midnights[(first + day) % len(midnights)] + rng.uniform(-DAY_SHIFT_S, DAY_SHIFT_S)
        cut = trace.between(start, start + DAY_S)
        times.append(cut.times - start + START + day * DAY_S)
        values.append(np.nan_to_num(cut.values) * rng.normal(1, DAY_SCALE))
    return Trace(np.concatenate(times), np.concatenate(values))
