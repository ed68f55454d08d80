"""One appliance's runs with its kind, and nothing that says whose they are or when they ran."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..commands import CommandError
from ..evidence import Curve
from ..kinds import RunStyle
from ..loads import Loads
from ..reports import Report, Settled
from ..runs.rebuild import play
from ..runs.rejoin import rejoin
from ..runs.tracker import RunTracker
from ..teaching import marks_of
from ..units import BIN_S, HOUR_S, MINUTE_S
from .files import FileFormat

# So much of the standby on either side belongs to a run.
_MARGIN_S = MINUTE_S
_MOST_RUNS = 200


@dataclass(frozen=True, slots=True)
class ExampleRun:
    """Power as steps: how long each lasts, and its watts."""

    lengths_s: tuple[int, ...]
    power_w: tuple[float, ...]

    @property
    def is_sound(self) -> bool:
        """Return whether it has a power for each of its steps."""
        is_whole = 0 < len(self.lengths_s) == len(self.power_w)
        return is_whole and min(self.lengths_s) > 0 and min(self.power_w) >= 0


@dataclass(frozen=True, slots=True)
class Examples:
    """The runs are in order of length, so that their order says nothing."""

    kind: str
    runs: tuple[ExampleRun, ...]

    @property
    def is_sound(self) -> bool:
        """Return whether it has any runs."""
        return 0 < len(self.runs) <= _MOST_RUNS


EXAMPLES = FileFormat("appliance_finder.examples", 1, Examples)


def example_runs(loads: Loads, key: str) -> Examples:
    """Return what an appliance's plug measured, or else its marks. Estimates would teach nothing.

    The facts must have been copied out of the caches.
    """
    if (appliance := loads.state.appliances.get(key)) is None:
        raise CommandError("unknown_appliance")
    curves = (curve for load in appliance.loads for curve in _curves(loads, load))
    runs = [run for curve in curves for run in _runs(loads, curve, appliance.kind)] or [
        ExampleRun((int(BIN_S),) * len(it.curve_w), it.curve_w)
        for load in appliance.loads
        for it in marks_of(loads, load)
    ]
    if not runs:
        raise CommandError("no_examples")
    runs.sort(key=lambda it: (sum(it.lengths_s), it.power_w))
    return Examples(appliance.kind, tuple(runs[:: (len(runs) - 1) // _MOST_RUNS + 1]))


def _curves(loads: Loads, load: str) -> list[Curve]:
    """Return the days that are known to be a load's."""
    state = loads.state
    days = list(state.taught[load].days) if load in state.taught else []
    if (plug := state.plug_of(load)) and not state.recogniser.change(plug):
        profile = state.recogniser.profile(plug)
        days += [(plug, it.start) for it in profile.seen_days()]
    plugs = {start: plug for plug, start in days}
    return [it for start, plug in plugs.items() if (it := state.evidence.curve(plug, start))]


def _runs(loads: Loads, curve: Curve, kind: str) -> Iterator[ExampleRun]:
    times, power_w = curve.readings()
    for start, end in _spans(loads, curve, kind):
        edges = np.unique(np.concatenate([[start, end], times.clip(start, end)]).round())
        levels_w = power_w[np.searchsorted(times, edges[:-1], "right") - 1]
        if len(levels_w) and np.isfinite(levels_w).all() and levels_w.any():
            lengths_s = np.diff(edges).astype(int).tolist()
            yield ExampleRun(tuple(lengths_s), tuple(levels_w.round(1).tolist()))


def _spans(loads: Loads, curve: Curve, kind: str) -> list[tuple[float, float]]:
    """Return the runs of a day. A fridge's has the rest after it, and a router's is an hour."""
    times, power_w = curve.readings()
    style, out = loads.style(kind), list[Report]()
    if style is RunStyle.STEADY:
        return [(it, it + HOUR_S) for it in np.arange(times[0], times[-1] - HOUR_S, HOUR_S)]
    tracker = RunTracker("", style, loads.idle_w(kind))
    readings = list(zip(times.tolist(), power_w.tolist(), strict=True))
    play(tracker, readings, loads.models.run_endings, times[-1], out)
    tracker.close(times[-1], out)
    runs = rejoin([it.run for it in out if isinstance(it, Settled)], style)
    # One that touches an edge of the day is not whole.
    runs = [it for it in runs if times[0] + _MARGIN_S < it.start < it.end < times[-1] - _MARGIN_S]
    if style is RunStyle.CYCLING:
        return [(run.start, after.start) for run, after in pairwise(runs)]
    return [(run.start - _MARGIN_S, run.end + _MARGIN_S) for run in runs]
