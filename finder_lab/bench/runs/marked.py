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


def judge(run: MarkedRun, finishes: Sequence[float], latest_s: float = 10 * MINUTE_S) -> Outcome:
    """Score a run against the times of all the finishes that were announced."""
    found = [at for at in finishes if run.start <= at <= run.quiet_from + HOUR_S]
    if len(found) != 1:
        return Outcome(right=False, late_s=None)
    right = run.work_end - 2 * MINUTE_S <= found[0] <= run.end + latest_s
    return Outcome(right, found[0] - run.end)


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
        MarkedRecording(recording.kind, recording.trace(), runs[recording.path.name])
        for recording in plug_recordings(data)
        if recording.path.name in runs
    ]


def named_plug(kind: str, now: float, models: Models) -> Engine:
    """Return an engine for a home with one plug, which the user has said feeds that kind."""
    engine = Engine(ONE_PLUG, models)
    engine.advance(now)
    engine.command(NamePlug(PLUG, kind))
    return engine


def _seconds(wall_clock: str) -> float:
    return datetime.fromisoformat(wall_clock).replace(tzinfo=UTC).timestamp()
