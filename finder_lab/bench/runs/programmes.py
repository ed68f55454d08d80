"""Scores how runs are grouped into programmes, and the finish time that is shown half-way."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from custom_components.appliance_finder.engine import HOUR_S, Models
from finder_tools.replay import merge
from finder_tools.simulate.laundry import MACHINES, varied_machine
from finder_tools.simulate.odd import ODD_PROGRAMMES, odd_machine
from finder_tools.table import print_table

from .marked import PLUG, START, MarkedRecording, named_plug

_AFTER_RUNS = 5
_SIMULATED_RUNS = 16
_SEEDS = range(200, 210)


@dataclass(frozen=True, slots=True)
class _Played:
    # The programme that each marked run was put in.
    programmes: list[str | None]
    # For each run after the first few: the baseline's error and ours, as shares of its length.
    errors: list[tuple[float, float]]


def print_programmes(real: Mapping[str, Sequence[MarkedRecording]], models: Models) -> None:
    """Print the scores for each set of real recordings, and for simulated machines."""
    rows = []
    for name, recordings in {**real, **_simulated()}.items():
        played = [_play(it, models) for it in recordings]
        medians = [np.median(it.errors, axis=0) for it in played if it.errors]
        grouped = [
            grouped_share([run.programme for run in recording.runs], it.programmes)
            for recording, it in zip(recordings, played, strict=True)
            if any(run.programme for run in recording.runs)
        ]
        baseline, ours = np.median(medians, axis=0)
        share = f"{np.mean(grouped):.1%}" if grouped else ""
        rows.append((name, len(medians), share, f"{ours:.1%}", f"{baseline:.1%}"))
    print_table(
        "Programmes (target: 90% grouped rightly, and the finish time at half-way within 5%)",
        ("Machines", "Files", "Grouped rightly", "Finish time's error", "Baseline's error"),
        rows,
    )


def grouped_share(true: Sequence[str], found: Sequence[str | None]) -> float:
    """Return the share of runs that are right, with each programme paired with one group at most.

    A run that is of no programme, because it was switched off on the way, is left out.
    """
    pairs = Counter(it for it in zip(true, found, strict=True) if all(it))
    paired = dict[str, str | None]()
    for (programme, group), _ in pairs.most_common():
        if programme not in paired and group not in paired.values():
            paired[programme] = group
    return sum(pairs[it] for it in paired.items()) / sum(map(bool, true))


def _simulated() -> dict[str, list[MarkedRecording]]:
    odd = dict[str, list[str]]()
    for name, (kind, _) in ODD_PROGRAMMES.items():
        odd.setdefault(kind, []).append(name)
    found = {
        "Simulated, odd programmes": [
            MarkedRecording(kind, *odd_machine(names, seed, START, _SIMULATED_RUNS))
            for kind, names in odd.items()
            for seed in _SEEDS
        ]
    }
    for kind in MACHINES:
        found[f"Simulated, varied: {kind}"] = [
            MarkedRecording(kind, *varied_machine(kind, seed, START, _SIMULATED_RUNS))
            for seed in _SEEDS
        ]
    return found


def _play(recording: MarkedRecording, models: Models) -> _Played:
    """Look half-way through each run, and after it. No estimate counts as no time left."""
    readings, done = merge({PLUG: recording.trace}), 0
    engine = named_plug(recording.kind, readings[0][0], models)
    (key,) = engine.appliances()

    def play_until(now: float) -> None:
        nonlocal done
        since, done = done, bisect_left(readings, (now,), done)
        engine.feed(readings[since:done])
        engine.advance(now)

    errors = []
    for run in recording.runs:
        left_s = (run.end - run.start) / 2
        play_until(run.end - left_s)
        if len(past := engine.runs(key)) >= _AFTER_RUNS:
            current = engine.current(key)
            usual_s = float(np.median([it.duration_s for it in past]))
            baseline_s = max(usual_s - current.duration_s, 0) if current else 0
            ours_s = engine.appliance(key).remaining_s or 0
            errors.append((abs(baseline_s / left_s - 1) / 2, abs(ours_s / left_s - 1) / 2))
    play_until(recording.runs[-1].quiet_from + 4 * HOUR_S)
    settled = engine.runs(key)
    middles = [(run.start + run.end) / 2 for run in recording.runs]
    found = [
        next((it.programme for it in settled if it.start < at < it.end), None) for at in middles
    ]
    return _Played(found, errors)
