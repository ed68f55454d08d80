"""Cuts the recordings into what the benchmarks of plugs feed to the engine."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from custom_components.appliance_finder.engine import DAY_S, Models
from custom_components.appliance_finder.engine.plugs.chances import OTHER
from custom_components.appliance_finder.engine.plugs.features import DAY_STARTS_S
from custom_components.appliance_finder.engine.plugs.profile import (
    USED_DAYS_KEPT,
    telling_days,
)
from finder_tools.trace import Trace

from ..recordings import PlugRecording, plug_recordings
from ..train.plugs.samples import Sample, by_appliance, first_days

HOUSEHOLD = frozenset(
    (
        "fridge",
        "washing_machine",
        "dishwasher",
        "dryer",
        "kettle",
        "coffee_machine",
        "microwave",
        "toaster",
    )
)
LEAST_OF_A_KIND = 3
START = 20_000 * DAY_S + DAY_STARTS_S

# Some appliances, and the models that were trained without them.
type Fold = tuple[set[str], Models]


@dataclass(frozen=True, slots=True, eq=False)
class Week:
    """An appliance's first days with use."""

    appliance: str
    kind: str
    # Each on a clock that starts with the day.
    days: tuple[Trace, ...]
    described: tuple[Sample, ...]

    def trace(self) -> Trace:
        """Return the days end to end."""
        return end_to_end(self.days)


def weeks(data: Path) -> list[Week]:
    """Return every appliance, with its recordings joined."""
    return [
        _week(
            recordings[0],
            [pair for each in recordings for pair in _days(each, USED_DAYS_KEPT)],
            USED_DAYS_KEPT,
        )
        for recordings in by_appliance(plug_recordings(data)).values()
    ]


def longest_recordings(data: Path, days: int) -> list[Week]:
    """Return each appliance's recording with the most days of use, up to this many."""
    return [
        _week(recordings[0], max((_days(each, days) for each in recordings), key=len), days)
        for recordings in by_appliance(plug_recordings(data)).values()
    ]


def _days(recording: PlugRecording, count: int) -> list[tuple[Sample, Trace]]:
    trace = recording.trace()
    cuts = [(day, trace.between(day.start, day.start + DAY_S)) for day in first_days(trace, count)]
    return [(day, Trace(cut.times - day.start, cut.values)) for day, cut in cuts]


def _week(recording: PlugRecording, days: list[tuple[Sample, Trace]], count: int) -> Week:
    cuts = dict(days)
    chosen = telling_days(list(cuts))[:count]
    return Week(
        recording.appliance, recording.kind, tuple(cuts[day] for day in chosen), tuple(chosen)
    )


def scored(every: list[Week]) -> list[Week]:
    """Return the appliances of the kinds that have enough to be scored."""
    counts = Counter(week.kind for week in every)
    return [each for each in every if each.kind != OTHER and counts[each.kind] >= LEAST_OF_A_KIND]


def end_to_end(days: tuple[Trace, ...], start: float = START) -> Trace:
    """Join days, and end with the plug unavailable."""
    times = [day.times + start + index * DAY_S for index, day in enumerate(days)]
    return Trace(
        np.concatenate([*times, [start + len(days) * DAY_S]]),
        np.concatenate([*(day.values for day in days), [np.nan]]),
    ).changes()
