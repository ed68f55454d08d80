"""Scores the time remaining that is shown half-way through marked runs."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from custom_components.appliance_finder.engine import Models
from finder_tools.replay import merge
from finder_tools.table import print_table

from .marked import PLUG, MarkedRecording, named_plug

_AFTER_RUNS = 5


def print_remaining(marked: Sequence[MarkedRecording], models: Models) -> None:
    """Print our error beside that of the appliance's median duration."""
    files = [(it.kind, errors_s) for it in marked if (errors_s := _errors_s(it, models))]
    groups = {
        kind: [pair for of, errors_s in files if of == kind for pair in errors_s]
        for kind in sorted({kind for kind, _ in files})
    }
    groups["All runs"] = [pair for _, errors_s in files for pair in errors_s]
    groups["Each file's median"] = [tuple(np.median(errors_s, axis=0)) for _, errors_s in files]
    rows = []
    for name, errors_s in groups.items():
        baseline_s, ours_s = np.median(errors_s, axis=0)
        change = f"{ours_s / baseline_s - 1:+.0%}"
        rows.append((name, len(errors_s), f"{baseline_s:.0f} s", f"{ours_s:.0f} s", change))
    print_table(
        "Time remaining at half-way, after five runs: median error (target: a third less)",
        ("Over", "Count", "Baseline: median duration", "Ours", "Change"),
        rows,
    )


def _errors_s(recording: MarkedRecording, models: Models) -> list[tuple[float, float]]:
    """Return the baseline's error and ours, for each run. No estimate counts as no time left."""
    readings = merge({PLUG: recording.trace})
    engine = named_plug(recording.kind, readings[0][0], models)
    (key,) = engine.appliances()
    errors_s, done = [], 0
    for run in recording.runs:
        now = (run.start + run.end) / 2
        until = bisect_left(readings, (now,), done)
        engine.feed(readings[done:until])
        engine.advance(now)
        done = until
        past = engine.runs(key)
        if len(past) >= _AFTER_RUNS:
            current = engine.current(key)
            usual_s = float(np.median([it.duration_s for it in past]))
            baseline_s = max(usual_s - current.duration_s, 0) if current else 0
            ours_s = engine.appliance(key).remaining_s or 0
            errors_s.append((abs(now + baseline_s - run.end), abs(now + ours_s - run.end)))
    return errors_s
