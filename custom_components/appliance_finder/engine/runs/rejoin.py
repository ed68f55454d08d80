"""Puts together the pieces of a run that was cut before its kind, or its pauses, were known."""

from collections.abc import Sequence

import numpy as np

from ..kinds import RunStyle
from ..reports import CURVE_POINTS, Run
from ..units import HOUR_S, MINUTE_S, WS_PER_KWH, Floats
from .rules import PROGRAMMES, RULES

# How long after its last work a programme may still pump out, or tumble against creases.
AFTERMATH_S = {
    RunStyle.WASHER: 15 * MINUTE_S,
    RunStyle.DISHWASHER: 1.25 * HOUR_S,
    RunStyle.DRYER: HOUR_S,
}
# Nobody swaps loads faster than this.
_MIN_SWAP_S = 3 * MINUTE_S
_MAX_PAUSE_S = 30 * MINUTE_S


def rejoin(runs: Sequence[Run], style: RunStyle) -> list[Run]:
    """Return the runs, oldest first, as they would have been cut for that style."""
    joined: list[Run] = []
    for run in runs:
        if style is RunStyle.DRYER and is_scrap(run):
            continue
        joined.append(run)
        while len(joined) > 1 and continues(joined[-2], joined[-1], style):
            joined[-2:] = [_join(*joined[-2:])]
    return [run for run in joined if style not in PROGRAMMES or not is_scrap(run)]


def is_scrap(run: Run) -> bool:
    """Return whether it is too little to be a programme: a pump-out, or a few turns of the drum."""
    duration_s = run.duration_s
    return run.energy_kwh < 0.005 or (duration_s < 6 * MINUTE_S and run.energy_kwh < 0.03)


def continues(first: Run, second: Run, style: RunStyle) -> bool:
    """Return whether the second is the rest of the first."""
    gap_s = second.start - first.end
    if style not in PROGRAMMES:
        return gap_s < RULES[style].wait_s
    if gap_s < _MIN_SWAP_S:
        return True
    if style is RunStyle.DRYER:
        return False
    if is_scrap(second):
        return style is RunStyle.DISHWASHER and gap_s < AFTERMATH_S[style] and not is_scrap(first)
    return gap_s < _MAX_PAUSE_S and not (_is_whole(first, style) and _is_whole(second, style))


def _is_whole(run: Run, style: RunStyle) -> bool:
    """Return whether it is enough to be a programme by itself."""
    if style is RunStyle.DISHWASHER:
        return run.duration_s > 28 * MINUTE_S and run.energy_kwh > 0.35
    return run.duration_s > 28 * MINUTE_S


def used_kwh(run: Run, times: Floats) -> Floats:
    """Return the energy that the run had used by each time."""
    used = np.cumsum([0, *run.curve_w]) if any(run.curve_w) else np.arange(2)
    edges = np.linspace(run.start, run.end, len(used))
    return np.asarray(np.interp(times, edges, used * (run.energy_kwh / used[-1])))


def _join(first: Run, second: Run) -> Run:
    end = max(first.end, second.end)
    curve_w: tuple[int, ...] = ()
    if first.curve_w and second.curve_w:
        edges, step_s = np.linspace(first.start, end, CURVE_POINTS + 1, retstep=True)
        slices_kwh = np.diff(used_kwh(first, edges) + used_kwh(second, edges))
        curve_w = tuple(np.rint(slices_kwh * WS_PER_KWH / step_s).astype(int).tolist())
    return Run(first.start, end, first.energy_kwh + second.energy_kwh, curve_w)
