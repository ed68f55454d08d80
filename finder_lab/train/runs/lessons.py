"""Plays marked runs to the engine's tracker, and keeps what it would ask the model."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from custom_components.appliance_finder.engine import HOUR_S, MINUTE_S, KindTable, RunStyle
from custom_components.appliance_finder.engine.runs.over import Weights, least_wait_s, next_look_s
from custom_components.appliance_finder.engine.runs.rebuild import play
from custom_components.appliance_finder.engine.runs.signs import Signs, Silence
from custom_components.appliance_finder.engine.runs.tracker import RunTracker
from finder_tools.simulate.laundry import varied_machine
from finder_tools.simulate.laundry.machine import MarkedRun
from finder_tools.trace import Trace

from ...bench.runs.marked import START

# How many simulated machines of each kind there are, and how many runs they make, in turn.
_MACHINES = {"washing_machine": 1200, "dishwasher": 700, "dryer": 300}
_RUNS = (1, 2, 3, 4, 5, 7, 12)
# The benchmarks use the seeds below this.
_FIRST_SEED = 1000
# A silence is watched for longer than any soak.
_WATCH_S = 75 * MINUTE_S
# This long after the last steady work, one look is much like the next, and one in so many is kept.
_LONG_S = 10 * MINUTE_S
_THINNING = 4


@dataclass(frozen=True, slots=True)
class Lesson:
    """One machine's silences: a row of signs for each look at one, and whether the run was over."""

    names: tuple[str, ...]
    rows: NDArray[np.float32]
    over: NDArray[np.bool_]


@dataclass(slots=True)
class _Pupil(RunTracker):
    """A tracker that is told when each run ends, so that it remembers what a right one would."""

    marked: Sequence[MarkedRun] = ()
    asked: int = 0
    looks: list[tuple[Signs, bool]] = field(default_factory=list)

    def judge(self, silence: Silence, model: Weights) -> float:
        at = bisect_right(self.marked, self.time, key=lambda run: run.start) - 1
        run, open_run = self.marked[max(at, 0)], silence.open_run
        if at < 0 or open_run.start > run.work_end:
            return max(open_run.end + _WATCH_S - self.time, 0)
        if self.time > run.end + _WATCH_S:
            return 0
        if least_s := least_wait_s(silence):
            return least_s
        self.asked += 1
        if silence.stopped_s < _LONG_S or self.asked % _THINNING == 0:
            signs = silence.signs()
            # A silent drying is waited for only where the machine mostly pumps out after it.
            is_habit = signs["near_pauses"] >= max(2 * signs["near_endings"], 1)
            self.looks.append((signs, self.time >= (run.end if is_habit else run.work_end)))
        return next_look_s(silence)


def lesson(style: RunStyle, trace: Trace, runs: Sequence[MarkedRun]) -> Lesson:
    """Return what a machine teaches."""
    pupil, end = _Pupil("", style, marked=runs), runs[-1].quiet_from + 2 * HOUR_S
    play(pupil, list(zip(trace.times.tolist(), trace.values.tolist(), strict=True)), {}, end, [])
    return Lesson(
        tuple(pupil.looks[0][0]) if pupil.looks else (),
        np.array([list(signs.values()) for signs, _ in pupil.looks], np.float32),
        np.array([over for _, over in pupil.looks], np.bool_),
    )


def simulated_lessons(table: KindTable) -> Iterator[Lesson]:
    """Yield what each of the simulated machines teaches."""
    for kind, count in _MACHINES.items():
        for seed in range(_FIRST_SEED, _FIRST_SEED + count):
            machine = varied_machine(kind, seed, START, _RUNS[seed % len(_RUNS)])
            yield lesson(table.kinds[kind].runs, *machine)
