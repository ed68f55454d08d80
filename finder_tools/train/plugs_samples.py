"""Turns recordings and simulations into days for the forest, as many plugs would report them."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator

from ..engine.plugs.features import DAY_STARTS_S, Activity
from ..engine.plugs.judge import OTHER
from ..engine.plugs.profile import USED_DAYS_KEPT, Day, day_of, telling_days
from ..engine.plugs.sketch import Sketch
from ..engine.units import DAY_S, HOUR_S, MINUTE_S
from ..recordings import PlugRecording, plug_recordings
from ..simulate import heavy, household, small
from ..trace import Trace

SEED = 1
DAYS_A_RECORDING = 14
ALTERED_DAYS = 56
SIMULATED_APPLIANCES = 110
SIMULATED_DAYS = 2
POWER_STRIPS = 300
# How far the power of other models of a kind strays from a recorded one's, as a log ratio.
# An element is sized by the socket; electronics have shrunk since the recordings were made.
ELEMENT_SCALE = (-0.22, 0.25)
ELECTRONICS_SCALE = (-0.45, 0.3)
LEAST_ELEMENT_W = 500.0


@dataclass(frozen=True, slots=True)
class Subject:
    """One appliance, or several on a power strip."""

    kind: str
    # The real appliances in it: none for a simulation.
    appliances: tuple[str, ...]
    # Each recording's days, as they were recorded.
    recorded: tuple[list[Day], ...]
    # Its days as another model, owner or plug might have made them.
    altered: list[Day]


def subjects(data: Path) -> list[Subject]:
    """Return everything that a shipped model may be trained on."""
    by_appliance: dict[str, list[PlugRecording]] = {}
    for recording in plug_recordings(data):
        if recording.may_ship:
            by_appliance.setdefault(recording.appliance, []).append(recording)
    real, cuts = [], {}
    for name, recordings in by_appliance.items():
        traces = [each.trace() for each in recordings]
        found = [first_days(trace, DAYS_A_RECORDING) for trace in traces]
        cuts[name] = [
            (trace.between(day.start, day.start + DAY_S), day.start)
            for trace, days in zip(traces, found, strict=True)
            for day in days
        ]
        if cuts[name]:
            rng = _rng(name)
            chosen = [cuts[name][i % len(cuts[name])] for i in rng.permutation(ALTERED_DAYS)]
            altered = [day for cut in chosen if (day := _altered_day(rng, *cut))]
            recorded = tuple(days for days in found if days)
            real.append(Subject(recordings[0].kind, (name,), recorded, telling_days(altered)))
    return [*real, *_power_strips(real, cuts), *simulated(SIMULATED_APPLIANCES)]


def simulated(count: int) -> Iterator[Subject]:
    """Yield this many simulated appliances of each kind."""
    for kind, maker in sorted((household.MAKERS | heavy.MAKERS | small.MAKERS).items()):
        rng = _rng(kind)
        for _ in range(count):
            start = DAY_S * rng.integers(20000, 20365) + DAY_STARTS_S
            trace = maker(rng, start, SIMULATED_DAYS + 1, 120 if rng.random() < 0.25 else 230)
            days = [
                _reported_day(rng, _metered(rng, trace.between(at, at + DAY_S), at), at)
                for at in start + DAY_S * np.arange(SIMULATED_DAYS + 1)
            ]
            least = Activity.STANDING if kind == "network" else Activity.USED
            if shown := [day for day in days if day and day.activity >= least]:
                yield Subject(kind, (), (), shown[:SIMULATED_DAYS])


def first_days(trace: Trace, count: int = USED_DAYS_KEPT) -> list[Day]:
    """Return a recording's first days with use, or its first without if it has none."""
    days: list[Day] = []
    for start in day_starts(trace):
        if day := sketched_day(trace, start, start + DAY_S):
            days.append(day)
        if sum(day.activity is Activity.USED for day in days) == count:
            break
    return telling_days(days)[:count]


def day_starts(trace: Trace) -> list[float]:
    """Return the start of each day in which the plug reported."""
    starts = np.unique((trace.times - DAY_STARTS_S) // DAY_S) * DAY_S + DAY_STARTS_S
    return [float(start) for start in starts]


def sketched_day(trace: Trace, start: float, end: float) -> Day | None:
    """Describe a day until `end` with the code that the engine uses."""
    part, sketch = trace.between(start, end), Sketch()
    for time, power_w in zip(part.times.tolist(), part.values.tolist(), strict=True):
        sketch.update(time, power_w)
    return day_of(sketch.signal(end), start)


def on_change(trace: Trace, least_w: float) -> Trace:
    """Return what a plug that only reports changes of more than this would say."""
    kept, last_w = [], np.nan
    for index, power_w in enumerate(trace.values.tolist()):
        if not abs(power_w - last_w) <= least_w:
            kept.append(index)
            last_w = power_w
    return Trace(trace.times[kept], trace.values[kept])


def _rng(name: str) -> Generator:
    return np.random.default_rng([SEED, zlib.crc32(name.encode())])


def _altered_day(rng: Generator, trace: Trace, start: float) -> Day | None:
    element = np.nanmax(trace.values) > LEAST_ELEMENT_W
    scale = np.exp(
        rng.triangular(*np.insert(ELEMENT_SCALE if element else ELECTRONICS_SCALE, 1, 0))
    )
    values = trace.values * scale
    standby_w = np.nanmin(values)
    if standby_w < 5 and rng.random() < 0.4:
        values = np.where(values < 5, rng.choice([0, rng.uniform(0.3, 3)]), values)
    noon = start + DAY_S / 2
    times = noon + (trace.times - noon) * rng.lognormal(0, 0.15) + rng.normal(0, HOUR_S)
    return _reported_day(rng, Trace(times, values), start)


def _metered(rng: Generator, trace: Trace, start: float) -> Trace:
    """Add a meter's noise, so that the forest cannot know a simulation by its smoothness."""
    ticks = start + np.sort(rng.uniform(0, DAY_S, 900))
    times = np.union1d(trace.times, ticks)
    noise = np.interp(times, ticks, rng.normal(0, rng.uniform(0, 0.008), len(ticks)))
    values = trace.at(times) * (1 + noise)
    return Trace(times, values + (values > 1) * rng.normal(0, rng.uniform(0, 0.6), len(times)))


def _reported_day(rng: Generator, trace: Trace, start: float) -> Day | None:
    """Report a day as a random plug would, and sometimes stop soon after its first use."""
    style = rng.random()
    if style < 0.3:
        trace = trace.polled(rng.choice([10, 30, 60, 60])).changes()
    elif style < 0.4:
        step_s = rng.choice([30.0, 60.0])
        times = start + step_s * np.arange(DAY_S / step_s)
        means_w = trace.means(start, step_s, len(times))
        trace = Trace(times, np.where(np.isnan(trace.at(times)), np.nan, means_w)).changes()
    elif style < 0.6:
        trace = on_change(trace, rng.choice([2, 5, 5]))
    day = sketched_day(trace, start, start + DAY_S)
    if day is None or not len(day.uses) or rng.random() < 0.7:
        return day
    uses = day.spans
    first = rng.integers(len(uses))
    last = min(first + rng.choice([0, 0, 2]), len(uses) - 1)
    opens = max(uses.ends[first - 1] if first else start, uses.starts[first] - 6 * HOUR_S)
    opens = rng.uniform(opens, uses.starts[first])
    closes = min(uses.ends[last] + rng.uniform(1, 90) * MINUTE_S, start + DAY_S)
    return sketched_day(trace.between(opens, closes), start, closes)


def _power_strips(
    real: list[Subject], cuts: dict[str, list[tuple[Trace, float]]]
) -> Iterator[Subject]:
    """Yield sums of three appliances of like size, to which the answer is "not sure"."""
    rng = _rng("power strips")
    used = [each for each in real if each.recorded[0][0].activity is Activity.USED]
    peaks_w = np.array([np.median(each.recorded[0][0].uses[:, 2]) for each in used])
    for _ in range(POWER_STRIPS):
        near = np.flatnonzero(np.abs(np.log(peaks_w / rng.choice(peaks_w))) < 1.3)
        members = [used[index] for index in rng.choice(near, 3, replace=False)]
        if len({each.kind for each in members}) < 3:
            continue
        parts = []
        for each in members:
            days = cuts[each.appliances[0]]
            trace, start = days[rng.integers(len(days))]
            parts.append(Trace(trace.times - start + DAY_STARTS_S, trace.values))
        times = np.unique(np.concatenate([part.times for part in parts]))
        total = Trace(times, np.nansum([part.at(times) for part in parts], axis=0))
        if day := sketched_day(total.polled(rng.choice([5, 30, 60])), times[0], times[0] + DAY_S):
            yield Subject(OTHER, tuple(each.appliances[0] for each in members), (), [day])
