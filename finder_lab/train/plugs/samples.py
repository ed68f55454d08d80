"""Turns recordings and simulations into days to train on, as many plugs would report them."""

import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from custom_components.appliance_finder.engine import DAY_S, HOUR_S, MINUTE_S, Floats
from custom_components.appliance_finder.engine.plugs import shape
from custom_components.appliance_finder.engine.plugs.chances import OTHER
from custom_components.appliance_finder.engine.plugs.features import (
    DAY_STARTS_S,
    Activity,
    describe,
)
from custom_components.appliance_finder.engine.plugs.forest import Arrays
from custom_components.appliance_finder.engine.plugs.outline import Outline
from custom_components.appliance_finder.engine.plugs.profile import (
    USED_DAYS_KEPT,
    Day,
    telling_days,
)
from custom_components.appliance_finder.engine.units import Floats32
from finder_tools.simulate import electronics, heavy, household, small
from finder_tools.simulate.oddities import ODDITIES
from finder_tools.simulate.small_parts import Maker, added
from finder_tools.simulate.variants import VARIANTS
from finder_tools.trace import Trace

from ...examples import training_recordings
from ...recordings import PlugRecording
from .variety import another_model, another_plug, metered, reported, with_extras

SEED = 1
DAYS_A_RECORDING = 14
ALTERED_DAYS = 160
SIMULATED_APPLIANCES = 500
ODD_APPLIANCES = 350
REPLUGGED_DAYS = 14
POWER_STRIPS = 800
# A kind's simulations together weigh as much as this many real appliances. So do the strips.
MADE_UP_WEIGHT = 12.0
# The oddities have to fill all the room between the kinds.
ODD_WEIGHT = 70.0
# These seldom get a meter of their own, so a load that could be one is likelier something else.
SELDOM_METERED = frozenset(("hair_dryer", "iron", "projector", "shower", "stove", "vacuum"))
SELDOM_WEIGHT = 6.0
# What people put on one strip. A worktop's is the likeliest to be taken for one of its parts.
WORKTOP = ("kettle", "toaster", "microwave", "coffee_machine")
STRIPS = (
    WORKTOP,
    WORKTOP,
    ("tv", "audio", "media_box", "game_console", "lamp"),
    ("desktop", "laptop", "monitor", "printer", "lamp", "audio"),
)
MAKERS: dict[str, Maker] = household.MAKERS | heavy.MAKERS | small.MAKERS
NEVER_SWITCH = (
    electronics.network,
    small.steady_fridge,
    electronics.desktop,
    electronics.laptop,
    electronics.audio,
    electronics.storage,
    electronics.media_box,
    heavy.heat_pump,
)


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Sample(Day):
    """A day that still has the network's input, in half precision to save memory."""

    window: NDArray[Any]

    def heard_by(self, network: Arrays) -> Self:
        """Return it with a network's opinion, as the engine would keep it."""
        return replace(self, opinion=shape.opinion(network, self.window))


@dataclass(frozen=True, slots=True)
class Subject:
    """One appliance, or several on a power strip."""

    kind: str
    # The real appliances in it: none for a simulation.
    appliances: tuple[str, ...]
    # Each recording's days, as they were recorded.
    recorded: tuple[list[Sample], ...]
    # Its days as another model, owner or plug might have made them.
    altered: list[Sample]
    # Its days as only another plug might have made them.
    replugged: list[Sample] = field(default_factory=list)
    # The kinds on a power strip.
    parts: tuple[str, ...] = ()

    @property
    def group(self) -> tuple[str, bool, bool]:
        """Return what it has in common with the made-up subjects that share a weight with it."""
        return self.kind, bool(self.appliances), bool(self.parts)

    @property
    def group_weight(self) -> float:
        """Return as how many real appliances those count together."""
        if self.kind == OTHER and not self.parts:
            return ODD_WEIGHT
        return SELDOM_WEIGHT if self.kind in SELDOM_METERED else MADE_UP_WEIGHT


@dataclass(frozen=True, slots=True)
class Lessons:
    """Every training day, with its kind and weight."""

    days: list[Sample]
    kinds: list[str]
    weights: Floats

    @classmethod
    def of(cls, training: list[Subject]) -> Self:
        """Give each real appliance the same weight, however long it was recorded."""
        made_up = Counter(it.group for it in training if not it.recorded)
        days, kinds, weights = [], [], []
        for each in training:
            own = [day for some in (*each.recorded, each.altered) for day in some]
            weight = 1.0 if each.recorded else each.group_weight / made_up[each.group]
            days += own
            kinds += [each.kind] * len(own)
            weights += [weight / len(own)] * len(own)
        return cls(days, kinds, np.array(weights))


def features(days: Sequence[Day]) -> Floats32:
    """Return a row of features for each day."""
    return np.array([day.features for day in days])


def subjects(data: Path) -> list[Subject]:
    """Return everything that a shipped model may be trained on."""
    shippable = [each for each in training_recordings(data) if each.may_ship]
    real, cuts = [], {}
    for name, recordings in by_appliance(shippable).items():
        traces = [each.trace() for each in recordings]
        found = [first_days(trace, DAYS_A_RECORDING) for trace in traces]
        cuts[name] = [
            (trace.between(day.start, day.start + DAY_S), day.start)
            for trace, days in zip(traces, found, strict=True)
            for day in days
        ]
        if cuts[name]:
            recorded = tuple(days for days in found if days)
            real.append(_real_subject(name, recordings[0].kind, recorded, cuts[name]))
    return [
        *real,
        *_power_strips(real, cuts),
        *simulated(SIMULATED_APPLIANCES),
        *simulated_strips(POWER_STRIPS),
        *oddities(ODD_APPLIANCES),
    ]


def appliance_kinds(data: Path) -> dict[str, str]:
    """Return the kind of every recorded appliance, whether or not it may be trained on."""
    return {each.appliance: each.kind for each in training_recordings(data)}


def by_appliance(recordings: list[PlugRecording]) -> dict[str, list[PlugRecording]]:
    """Group the recordings of each physical appliance."""
    groups: dict[str, list[PlugRecording]] = {}
    for recording in recordings:
        groups.setdefault(recording.appliance, []).append(recording)
    return groups


def simulated(count: int) -> Iterator[Subject]:
    """Yield a day each of this many appliances of every sort: twice as many of the commonest."""
    for kind, maker in sorted(MAKERS.items()):
        sorts = [(maker, count * (2 if kind in household.MAKERS else 1))]
        sorts += [(variant, count) for variant in VARIANTS.get(kind, ())]
        sorts += [(small.steady_fridge, count // 2)] * (kind == "fridge")
        yield from _simulated(kind, sorts)


def oddities(count: int) -> Iterator[Subject]:
    """Yield a day each of appliances that are of no kind: this many of the rarest sort."""
    return _simulated(OTHER, [(make, count * times) for make, times in ODDITIES.items()])


def _simulated(kind: str, sorts: list[tuple[Maker, int]]) -> Iterator[Subject]:
    rng = _rng(kind)
    for make in (make for make, count in sorts for _ in range(count)):
        least = Activity.STANDING if make in NEVER_SWITCH else Activity.USED
        start = DAY_S * rng.integers(20000, 20365) + DAY_STARTS_S
        trace = make(rng, start, 2, 120 if rng.random() < 0.25 else 230)
        for at in (start, start + DAY_S):
            cut = with_extras(rng, trace.between(at, at + DAY_S), at, kind)
            day = _reported_day(rng, metered(rng, cut, at), at)
            if day and day.activity >= least:
                yield Subject(kind, (), (), [day])
                break


def simulated_strips(count: int) -> Iterator[Subject]:
    """Yield a day each of this many power strips with three simulated appliances."""
    rng = _rng("simulated strips")
    for index in range(count):
        start = DAY_S * rng.integers(20000, 20365) + DAY_STARTS_S
        kinds = rng.choice(STRIPS[index % len(STRIPS)], 3, replace=False)
        total = added([MAKERS[kind](rng, start, 1) for kind in kinds])
        trace = reported(rng, metered(rng, total, start), start)
        if day := outlined_day(trace, start, start + DAY_S):
            yield Subject(OTHER, (), (), [day], parts=tuple(kinds.tolist()))


def first_days(trace: Trace, count: int = USED_DAYS_KEPT) -> list[Sample]:
    """Return a recording's first days with use, or its first without if it has none."""
    days: list[Sample] = []
    for start in day_starts(trace):
        if day := outlined_day(trace, start, start + DAY_S):
            days.append(day)
        if sum(day.activity is Activity.USED for day in days) == count:
            break
    return telling_days(days)[:count]


def day_starts(trace: Trace) -> list[float]:
    """Return the start of each day in which the plug reported."""
    starts = np.unique((trace.times - DAY_STARTS_S) // DAY_S) * DAY_S + DAY_STARTS_S
    return [float(start) for start in starts]


def outlined_day(trace: Trace, start: float, end: float) -> Sample | None:
    """Describe a day until `end` with the code that the engine uses."""
    part, outline = trace.between(start, end), Outline()
    for time, power_w in zip(part.times.tolist(), part.values.tolist(), strict=True):
        outline.update(time, power_w)
    seen = describe(outline.signal(end), start)
    return Sample.of(seen, start, window=seen.window.astype(np.float16)) if seen else None


def _rng(name: str) -> Generator:
    return np.random.default_rng([SEED, zlib.crc32(name.encode())])


def _real_subject(
    name: str, kind: str, recorded: tuple[list[Sample], ...], cuts: list[tuple[Trace, float]]
) -> Subject:
    rng = _rng(name)
    chosen = [cuts[index % len(cuts)] for index in rng.permutation(ALTERED_DAYS)]
    altered = [
        _reported_day(rng, with_extras(rng, another_model(rng, cut), at, kind), at)
        for cut, at in chosen
    ]
    replugged = [
        _reported_day(rng, another_plug(rng, cut), at) for cut, at in chosen[:REPLUGGED_DAYS]
    ]
    return Subject(kind, (name,), recorded, _telling(altered), _telling(replugged))


def _telling(days: list[Sample | None]) -> list[Sample]:
    return telling_days([day for day in days if day])


def _reported_day(rng: Generator, trace: Trace, start: float) -> Sample | None:
    """Describe a day as a random plug reports it, sometimes only until soon after one use."""
    trace = reported(rng, trace, start)
    day = outlined_day(trace, start, start + DAY_S)
    if day is None or not len(day.uses) or rng.random() < 0.7:
        return day
    uses = day.spans
    first = rng.integers(len(uses))
    last = min(first + rng.choice([0, 0, 2]), len(uses) - 1)
    opens = max(uses.ends[first - 1] if first else start, uses.starts[first] - 6 * HOUR_S)
    opens = rng.uniform(opens, uses.starts[first])
    closes = min(uses.ends[last] + rng.uniform(1, 90) * MINUTE_S, start + DAY_S)
    return outlined_day(trace.between(opens, closes), start, closes)


def _power_strips(
    real: list[Subject], cuts: dict[str, list[tuple[Trace, float]]]
) -> Iterator[Subject]:
    """Yield sums of three appliances of like size, to which the answer is "not sure"."""
    rng = _rng("power strips")
    used = [each for each in real if len(each.recorded[0][0].uses)]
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
        total = added(parts).polled(rng.choice([5, 30, 60]))
        if day := outlined_day(total, DAY_STARTS_S, DAY_STARTS_S + DAY_S):
            names = tuple(each.appliances[0] for each in members)
            yield Subject(OTHER, names, (), [day], parts=tuple(each.kind for each in members))
