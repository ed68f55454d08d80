"""The runs that are marked in the recordings, and a home with one plug to play them in."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from custom_components.appliance_finder.engine import (
    HOUR_S,
    MINUTE_S,
    Engine,
    Home,
    Models,
    NamePlug,
    Role,
    Sensor,
)
from finder_tools.simulate.laundry.machine import MarkedRun
from finder_tools.trace import Trace

from ...recordings import plug_recordings, read_index

PLUG = "plug"
# Simulated machines begin here.
START = 1_772_409_600.0
# A machine counts as known after this many runs.
KNOWN_AFTER = 3
_EARLY_S = 5 * MINUTE_S
ONE_PLUG = Home((Sensor(PLUG, Role.PLUG),))


@dataclass(frozen=True, slots=True)
class MarkedRecording:
    """A washer, dishwasher or dryer, and those of its runs that are unambiguous."""

    kind: str
    trace: Trace
    runs: list[MarkedRun]


@dataclass(frozen=True, slots=True)
class Outcome:
    """How one marked run's finish went."""

    right: bool
    # None unless exactly one finish was announced.
    late_s: float | None
    # Whether one came well before the end.
    early: bool


def judge(
    run: MarkedRun,
    finishes: Sequence[float],
    latest_s: float = 10 * MINUTE_S,
    *,
    is_first: bool = False,
) -> Outcome:
    """Score a run against the times of all the finishes that were announced."""
    found = [at for at in finishes if run.start <= at <= run.quiet_from + HOUR_S]
    # Nothing tells the first silent drying from the end.
    early = any(at < (run.work_end if is_first else run.end) - _EARLY_S for at in found)
    if len(found) != 1:
        return Outcome(right=False, late_s=None, early=early)
    right = run.work_end - 2 * MINUTE_S <= found[0] <= run.end + latest_s
    return Outcome(right, found[0] - run.end, early)


def judge_all(runs: Sequence[MarkedRun], finishes: Sequence[float]) -> list[Outcome]:
    """Score one machine's runs, from its first on."""
    return [judge(run, finishes, is_first=not index) for index, run in enumerate(runs)]


def marked_runs(data: Path) -> dict[str, list[MarkedRun]]:
    """Read the marked runs, by the name of their file."""
    runs = defaultdict(list)
    for row in read_index(data / "plugs" / "runs.csv"):
        times = (row[column] for column in ("start", "work_end", "end", "quiet_from"))
        start, work_end, end, quiet_from = map(_seconds, times)
        runs[row["file"]].append(MarkedRun(start, work_end, end, quiet_from))
    return dict(runs)


def marked_recordings(data: Path) -> list[MarkedRecording]:
    """Read every recording that has marked runs."""
    runs = marked_runs(data)
    return [
        MarkedRecording(it.kind, it.trace(), runs[it.path.name])
        for it in plug_recordings(data)
        if it.path.name in runs
    ]


def named_plug(kind: str, now: float, models: Models) -> Engine:
    """Return an engine for a home with one plug, which the user has said feeds that kind."""
    engine = Engine(ONE_PLUG, models)
    engine.advance(now)
    engine.command(NamePlug(PLUG, kind))
    return engine


def _seconds(wall_clock: str) -> float:
    return datetime.fromisoformat(wall_clock).replace(tzinfo=UTC).timestamp()
