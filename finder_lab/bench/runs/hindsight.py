"""Marks the runs on homes' appliance channels, which no model or rule was made from."""

from pathlib import Path

import numpy as np

from custom_components.appliance_finder.engine import DAY_S, HOUR_S, MINUTE_S, WS_PER_KWH
from finder_tools.simulate.laundry.machine import MarkedRun
from finder_tools.trace import Trace

from ...recordings import house
from .marked import MarkedRecording

_CHANNELS = {
    "kelly2012": ("washing_machine", "dishwasher"),
    "ukdale1_60s": ("washing_machine", "dishwasher"),
    "umass": ("washing_machine", "dishwasher", "dryer"),
    "redd1": ("dryer",),
}
_MOST_DAYS = 120
# As in the marked recordings, anything over this is activity.
_BUSY_W = 20.0
# Work is sustained once it has gone on for this long, with no rest longer than a drum's.
_SUSTAINED_S = 3 * MINUTE_S
_REST_S = 30.0
# However brief, a spell at this power is work. No crease guard heats.
_HEATER_W = 1000.0
# A programme takes at least this long and this much, and at most this long.
_SHORTEST_S = 20 * MINUTE_S
_LEAST_KWH = 0.05
_LONGEST_S = 4 * HOUR_S
# A silence this long, with a programme's worth of activity on each side, may be a change of load.
_SWAP_S = 2 * MINUTE_S


def unseen_recordings(data: Path) -> list[MarkedRecording]:
    """Return the channels that hold an unambiguous run."""
    found = []
    for home, kinds in _CHANNELS.items():
        channels = house(data, home)
        for kind in kinds:
            first = channels[kind].times[0]
            trace = channels[kind].between(first, first + _MOST_DAYS * DAY_S)
            found.append(MarkedRecording(kind, trace, mark(kind, trace)))
    return [it for it in found if it.runs]


def mark(kind: str, trace: Trace) -> list[MarkedRun]:
    """Return the runs that are seen whole, with an hour's quiet on each side."""
    busy = Trace(trace.times, (trace.values > _BUSY_W).astype(float)).changes()
    spells = np.column_stack([busy.times[:-1], busy.times[1:]])[busy.values[:-1] > 0]
    runs = []
    for own in np.split(spells, np.flatnonzero(spells[1:, 0] - spells[:-1, 1] > HOUR_S) + 1):
        rests_s = own[1:, 0] - own[:-1, 1]
        stretches = np.split(own, np.flatnonzero(rests_s > _REST_S) + 1)
        ends = [it[-1, 1] for it in stretches if len(it) and it[-1, 1] - it[0, 0] >= _SUSTAINED_S]
        if not ends:
            continue
        heated = [end for on, end in own if trace.means(on, end - on, 1)[0] > _HEATER_W]
        start, work_end, quiet_from = float(own[0, 0]), float(max(ends + heated)), float(own[-1, 1])
        stops = own[:-1, 1][rests_s > _SWAP_S]
        if (
            _SHORTEST_S <= work_end - start <= _LONGEST_S
            and trace.means(start, work_end - start, 1)[0] * (work_end - start)
            >= _LEAST_KWH * WS_PER_KWH
            and not np.any((stops > start + _SHORTEST_S) & (stops < work_end - _SHORTEST_S))
            and not np.isnan(trace.between(start, quiet_from + HOUR_S).values).any()
        ):
            end = work_end if kind == "dryer" else quiet_from
            runs.append(MarkedRun(start, work_end, end, quiet_from))
    return runs
