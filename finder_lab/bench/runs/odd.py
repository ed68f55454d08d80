"""Scores the finishes that are announced for simulated machines with odd programmes."""

from collections.abc import Callable, Sequence

import numpy as np

from custom_components.appliance_finder.engine import HOUR_S, EventType, Models
from finder_tools.replay import merge, replay
from finder_tools.simulate.laundry.machine import MarkedRun
from finder_tools.simulate.odd import ODD_PROGRAMMES, odd_machine
from finder_tools.table import print_table

from .marked import KNOWN_AFTER, ONE_PLUG, PLUG, START, MarkedRecording, judge_all

_RUNS = 6
# The seeds below these were looked at while the model was made.
_SEEDS = range(100, 120)


def print_odd(models: Models) -> None:
    """Print the scores of each programme."""

    def finishes(recording: MarkedRecording) -> list[float]:
        readings = [*merge({PLUG: recording.trace})]
        readings.append((max(readings[-1][0], recording.runs[-1].quiet_from + HOUR_S), "", None))
        events = replay(ONE_PLUG, readings, models, {PLUG: recording.kind}).events
        return [event.at for event in events if event.type is EventType.FINISHED]

    print_table(
        "Odd machines (target: 85% at first, 95% once known, 60 s late, 1% early)",
        ("Programme", "Runs", "First run", "After three", "Lateness then", "Over 5 min early"),
        odd_scores(_SEEDS, finishes),
    )


def odd_scores(
    seeds: Sequence[int], finishes: Callable[[MarkedRecording], list[float]]
) -> list[list[object]]:
    """Return a row for each programme and one for all, given a way to find the finishes."""
    machines = {
        programme: [(it.runs, finishes(it)) for it in (marked(programme, seed) for seed in seeds)]
        for programme in ODD_PROGRAMMES
    }
    machines["All"] = [it for some in machines.values() for it in some]
    return [[name, *_summary(some)] for name, some in machines.items()]


def marked(programme: str, seed: int, count: int = _RUNS) -> MarkedRecording:
    """Return one simulated machine, marked as the recordings are."""
    trace, runs = odd_machine([programme], seed, START, count)
    kind = ODD_PROGRAMMES[programme][0]
    return MarkedRecording(kind, trace, runs)


def _summary(machines: list[tuple[list[MarkedRun], list[float]]]) -> list[object]:
    outcomes = [judge_all(runs, found) for runs, found in machines]
    known = [it for own in outcomes for it in own[KNOWN_AFTER:]]
    late_s = [it.late_s for it in known if it.late_s is not None]
    early = [it.early for own in outcomes for it in own]
    return [
        len(early),
        f"{np.mean([own[0].right for own in outcomes]):.1%}",
        f"{np.mean([it.right for it in known]):.1%}",
        f"{np.median(late_s):.0f} s" if late_s else "",
        f"{np.mean(early):.1%}",
    ]
