"""Scores the finishes that are announced for marked runs."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from custom_components.appliance_finder.engine import HOUR_S, MINUTE_S, EventType, Models
from finder_tools.replay import merge, replay
from finder_tools.table import print_table
from finder_tools.trace import Trace

from .marked import KNOWN_AFTER, ONE_PLUG, PLUG, MarkedRecording, Outcome, judge_all

_KINDS = ("washing_machine", "dishwasher", "dryer")
_POLL_S = 60.0
# The usual automation: after a run of at least this long, it is under this power for as long.
_BASELINE_W = 20.0
_BASELINE_S = 5 * MINUTE_S
# Each of a recording's first runs is also played alone, to an engine that has seen nothing.
_ALONE_RUNS = 10


def print_ends(
    marked: Sequence[MarkedRecording], unseen: Sequence[MarkedRecording], models: Models
) -> None:
    """Print the share of runs that end right, how late, and the share that end early."""
    methods: dict[str, Callable[[MarkedRecording], list[Outcome]]] = {
        "Baseline: under 20 W for 5 min": _baseline,
        "Kind given": partial(_ours, models, named=True),
    }
    harder: dict[str, Callable[[MarkedRecording], list[Outcome]]] = {
        "Kind given, each run the first ever seen": partial(_alone, models),
        "Kind found, runs after the suggestion": partial(_ours, models, named=False),
    }
    polled = [
        MarkedRecording(it.kind, it.trace.polled(_POLL_S).changes(), it.runs) for it in marked
    ]
    for title, recordings, own in (
        (
            "Run end, on plugs (target: 97% right, 60 s late once known, 1% early)",
            marked,
            methods | harder,
        ),
        ("Run end, on the same plugs polled every 60 s", polled, methods),
        ("Run end, on homes' channels that nothing was tuned on", unseen, methods),
    ):
        print_table(
            title,
            (
                *("Method", "Files", "Runs", "Right", "Washers", "Dishwashers", "Dryers"),
                *("Lateness", "Once known", "Over 5 min early"),
            ),
            [
                (name, *_summary([(it.kind, method(it)) for it in recordings]))
                for name, method in own.items()
            ],
        )


def _summary(files: list[tuple[str, list[Outcome]]]) -> list[object]:
    files = [(kind, outcomes) for kind, outcomes in files if outcomes]
    right = [(kind, np.mean([it.right for it in outcomes])) for kind, outcomes in files]
    by_kind = [[share for of, share in right if of == kind] for kind in _KINDS]
    late_s, known_s = (
        [
            np.median(own_s)
            for _, outcomes in files
            if (own_s := [it.late_s for it in outcomes[first:] if it.late_s is not None])
        ]
        for first in (0, KNOWN_AFTER)
    )
    return [
        len(files),
        sum(len(outcomes) for _, outcomes in files),
        f"{np.mean([share for _, share in right]):.1%}",
        *(f"{np.mean(shares):.1%}" if shares else "" for shares in by_kind),
        *(f"{np.median(it):.0f} s" if it else "" for it in (late_s, known_s)),
        f"{np.mean([it.early for _, outcomes in files for it in outcomes]):.1%}",
    ]


def _baseline(recording: MarkedRecording) -> list[Outcome]:
    trace = recording.trace
    busy = Trace(trace.times, (trace.values > _BASELINE_W).astype(float)).changes()
    lasted_s = np.diff(busy.times, append=math.inf)
    finishes, start = [], None
    for time, is_busy, spell_s in zip(busy.times, busy.values, lasted_s, strict=True):
        if is_busy and start is None:
            start = time
        elif not is_busy and start is not None and spell_s >= _BASELINE_S:
            if time - start >= _BASELINE_S:
                finishes.append(time + _BASELINE_S)
            start = None
    return judge_all(recording.runs, finishes)


def _ours(models: Models, recording: MarkedRecording, *, named: bool) -> list[Outcome]:
    kinds = {PLUG: recording.kind} if named else {}
    readings = merge({PLUG: recording.trace})
    # The last value holds while the last run is scored.
    readings.append((max(readings[-1][0], recording.runs[-1].quiet_from + HOUR_S), "", None))
    replayed = replay(ONE_PLUG, readings, models, kinds)
    finishes = [event.at for event in replayed.events if event.type is EventType.FINISHED]
    since = min((it.suggested_at for it in replayed.appliances), default=math.inf)
    return judge_all([run for run in recording.runs if named or run.end >= since], finishes)


def _alone(models: Models, recording: MarkedRecording) -> list[Outcome]:
    outcomes = []
    for run in recording.runs[:_ALONE_RUNS]:
        trace = recording.trace.between(run.start - HOUR_S / 2, run.quiet_from + HOUR_S)
        outcomes += _ours(models, MarkedRecording(recording.kind, trace, [run]), named=True)
    return outcomes
