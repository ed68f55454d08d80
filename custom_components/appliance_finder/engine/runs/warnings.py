"""Notices an appliance that is left on, or that has stopped cycling."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ..kinds import RunStyle
from ..reports import Run
from ..units import HOUR_S, MINUTE_S, Time
from .rules import RULES

_MIN_RUNS = 3
# A fridge is judged only once it has been seen to cycle: some run for days on end.
_MIN_CYCLES = 11
# A fault is this many times anything usual.
_FAR_BEYOND = 2.5
# A big shop, fast freezing or a hot day keeps a compressor working hard for several cycles. Until
# this many have passed, a long run is news only if it is this much worse than the longest of them.
_RECOVERY_RUNS = 10
_WORSE = 1.5
# A full fridge stays cold for longer than this.
_MIN_OVERDUE_S = 3 * HOUR_S


@dataclass(slots=True)
class Warnings:
    """Compares what one load is doing with what it has done before."""

    # The start of the run that was last reported as long, and of the last before a silence.
    long_start: Time = -math.inf
    overdue_start: Time = -math.inf

    def is_newly_long(
        self, style: RunStyle, current: Run, past: Sequence[Run], settled_until: float | None
    ) -> bool:
        """Return True, once, for a run that is far longer than usual.

        In the mains, the live estimate can miss a rest. So the run counts only from the last rest
        in the settled view, which has put all before `settled_until` into `past`.
        """
        past, start = _whole(past), current.start
        if settled_until is not None:
            is_cut = bool(past) and past[-1].end == settled_until
            start = max(start, past.pop().start if is_cut else settled_until)
        if current.start > self.long_start + MINUTE_S and _is_long(
            current.end - start, style, past
        ):
            self.long_start = current.start
            return True
        return False

    def is_newly_overdue(self, past: Sequence[Run], since: float, until: float) -> bool:
        """Return True, once, for a rest that is far longer than usual.

        From `since` to `until` it was watched, and can have had no run beyond `past`.
        """
        if not past or past[-1].start == self.overdue_start:
            return False
        if is_overdue := _is_overdue(until - max(past[-1].end, since), past):
            self.overdue_start = past[-1].start
        return is_overdue


def may_warn(style: RunStyle, running_s: float | None) -> bool:
    """Return whether a check could find anything, after running for that long or at rest."""
    return style is RunStyle.CYCLING if running_s is None else running_s >= RULES[style].long_s


def _whole(runs: Sequence[Run]) -> list[Run]:
    """Return the runs, with those that were only cut for their length joined again."""
    whole: list[Run] = []
    for run in runs:
        is_cut = bool(whole) and whole[-1].end == run.start
        whole.append(replace(whole.pop(), end=run.end) if is_cut else run)
    return whole


def _is_long(duration_s: float, style: RunStyle, past: Sequence[Run]) -> bool:
    needed = _MIN_CYCLES if style is RunStyle.CYCLING else _MIN_RUNS
    if duration_s < RULES[style].long_s or len(past) < needed:
        return False
    lengths_s = [run.duration_s for run in past]
    limit_s = _FAR_BEYOND * _longest_usual_s(lengths_s)
    if style is RunStyle.CYCLING:
        limit_s = max(limit_s, _WORSE * max(lengths_s[-_RECOVERY_RUNS:]))
    return duration_s > limit_s


def _is_overdue(silent_s: float, past: Sequence[Run]) -> bool:
    if silent_s < _MIN_OVERDUE_S or len(past) < _MIN_CYCLES:
        return False
    rests_s = [after.start - before.end for before, after in pairwise(past)]
    return silent_s > _FAR_BEYOND * _longest_usual_s(rests_s)


def _longest_usual_s(lengths_s: list[float]) -> float:
    """Return the longest, less a few among many, so that one fault does not hide the next."""
    return sorted(lengths_s)[-1 - (len(lengths_s) + 15) // 25]
