"""Finds with hindsight that a washer was reloaded too quickly for the silence to end its run."""

from operator import itemgetter

from ..kinds import RunStyle
from ..units import MINUTE_S
from .endings import Stage, heating, wash_stage
from .open_run import OpenRun
from .rejoin import continues

# Nobody empties a drum and fills it again faster than this.
_SWAP_S = MINUTE_S
# A prewash, or the rinses after a wash, take less than this.
_WASH_S = 40 * MINUTE_S


def loads(open_run: OpenRun, now: float) -> list[OpenRun]:
    """Return a finished run, parted at each pause that has a whole wash on either side."""
    for paused_at, pause_s in sorted(open_run.pauses, key=itemgetter(1), reverse=True):
        shorter_s = min(paused_at - open_run.start, open_run.end - paused_at - pause_s)
        if pause_s < _SWAP_S or shorter_s < _WASH_S:
            continue
        first, second = parts = open_run.part_at(paused_at, pause_s, now)
        if all(_is_whole(it, now) for it in parts) and not continues(
            first.run(first.end, first.end_ws, first.end),
            second.run(second.end, second.end_ws, now),
            RunStyle.WASHER,
        ):
            return loads(first, first.end) + loads(second, now)
    return [open_run]


def _is_whole(open_run: OpenRun, now: float) -> bool:
    """Return whether it heats early on, and ends with its fastest spin."""
    minutes_w = open_run.minutes_w(now)
    heated, half = heating(minutes_w), len(minutes_w) // 2
    is_heated_early = heated[:half].any() and not heated[-half // 2 :].any()
    return bool(is_heated_early) and wash_stage(minutes_w) is Stage.ENDING
