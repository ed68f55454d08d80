"""The runs of a load that follows a state: one for each time that it was on."""

import numpy as np

from ..reports import Run
from ..runs.curves import draw_curve
from ..units import BIN_S, MINUTE_S, WS_PER_KWH
from .explained import Explained
from .load import StateLoad
from .log import area

# A run carries on across a restart, or a drop-out, that is no longer than this.
BRIEF_S = 15 * MINUTE_S


def open_run(explained: Explained, load: StateLoad, now: float) -> Run | None:
    """Return its run so far, if it is on."""
    start = explained.log(load).on_since(now, BRIEF_S)
    return None if start is None else _run(explained, load, start, max(now, start))


def ended_runs(explained: Explained, load: StateLoad, since: float, until: float) -> list[Run]:
    """Return the runs that ended after one time, and by another."""
    log = explained.log(load)
    if not log.times or log.times[-1] <= since:
        return []
    times, levels = log.between()
    counts = ~np.isnan(levels) | (np.diff(times, append=np.inf) > BRIEF_S)
    turns = times[counts][1:][np.diff(levels[counts] > 0)].tolist()
    return [
        _run(explained, load, on, off)
        for on, off in zip(turns[::2], turns[1::2], strict=False)
        if max(since, on) < off <= until
        and not any(start < off and on < end for start, end in load.rejected)
    ]


def _run(explained: Explained, load: StateLoad, start: float, end: float) -> Run:
    times, power_w = explained.drawn_w(load, start, end)
    energy_kwh = float(area(times, power_w, np.array([end]))[0]) / WS_PER_KWH
    curve_w = draw_curve(start, end, BIN_S, lambda at: area(times, power_w, at))
    return Run(start, end, energy_kwh, curve_w)
