"""Tells the start of a run from a door light, a pump-out or a crease guard."""

import math
from dataclasses import dataclass

import numpy as np

from ..kinds import RunStyle
from ..units import HOUR_S, MINUTE_S
from .open_run import REVERSAL_S, OpenRun
from .rejoin import DRYING_S
from .rules import LAUNDRY, RULES

# A crease guard turns the drum for less than this, and draws less than this.
_TUMBLE_S = 45.0
_TUMBLE_W = 600.0
# Anything briefer is an inrush, whatever it draws.
_INRUSH_S = 15.0
# A programme's first pump-out may be followed by a fill this long.
_FILL_S = 5 * MINUTE_S
# A washer that is really starting again turns its drum at least this often.
_RESTART_S = 90.0
# A delay timer can stray just over the idle level. A pump is well over it.
_WELL_OVER = 1.3
# A dryer with a new load draws at least this share of what it did with the last.
_RELOAD_SHARE = 0.4
# How long after its last sign of life a programme may have more to do, and how long in all.
_LINGER_S = {RunStyle.WASHER: 15 * MINUTE_S, RunStyle.DISHWASHER: DRYING_S, RunStyle.DRYER: HOUR_S}
_MAX_LINGER_S = 2 * HOUR_S
# A washer that has stirred this often ever since its last wash is still guarding against creases.
GUARD_REST_S = 15 * MINUTE_S
# A shorter blip after a dishwasher has finished is its door or its display.
_PUMP_OUT_S = 10.0
# What has not proved to be a programme in this time is not the start of one.
_PROVE_S = 10 * MINUTE_S
# A wool wash, or a rinse on a slow pump, may take this long to prove itself.
_PROVE_GENTLE_S = 30 * MINUTE_S
# A wool wash shows this many signs, each a stir or a fill, over at least this long.
_WOOL_SIGNS = 3
_WOOL_S = 3 * MINUTE_S
# An open valve draws this much more than a drum at rest, for at least this many slices.
_VALVE_W = 3.0
_VALVE_SLICES = 3


def settles_at(style: RunStyle, finished: OpenRun) -> float:
    """Return when a run that has finished can no longer pump out or tumble."""
    last_sign = max(finished.end, finished.stirred_at)
    return min(last_sign + _LINGER_S.get(style, 0), finished.end + _MAX_LINGER_S)


def absorb(style: RunStyle, finished: OpenRun, scrap: OpenRun, now: float) -> None:
    """Put activity that came to nothing down to the run that has finished."""
    if style is not RunStyle.DISHWASHER:
        finished.stirred_at = now
    elif scrap.busy_s >= _PUMP_OUT_S and finished.end <= scrap.start < min(
        scrap.end, settles_at(style, finished)
    ):
        finished.extend(scrap)


def is_work(style: RunStyle, open_run: OpenRun, step_s: float, now: float) -> bool:
    """Return whether the latest spell is more than a dryer's crease guard."""
    if style is not RunStyle.DRYER:
        return True
    # A slow plug holds each tumble that it catches for a whole step, and may catch two.
    return now - open_run.spell_start > _TUMBLE_S + 2.5 * step_s or _is_heating(open_run, now)


@dataclass(slots=True)
class Start:
    """Activity that has not been announced, as it is at one moment."""

    style: RunStyle
    open_run: OpenRun
    # The run before it, while that may still pump out or tumble.
    after: OpenRun | None
    work_w: float
    step_s: float
    now: float

    def is_real(self, guarded_at: float) -> bool:
        """Return whether it is enough to announce.

        `guarded_at` is the last sign of a wash, or of the crease guard that followed it.
        """
        style, open_run, after, now = self.style, self.open_run, self.after, self.now
        rules, busy_s = RULES[style], open_run.busy_for_s(now)
        if style not in LAUNDRY:
            # What it draws while idle, after a blip, is no sign of work.
            work_ws = open_run.energy_ws if open_run.spell_end > now else open_run.end_ws
            return busy_s >= rules.confirm_s or work_ws >= rules.confirm_ws
        if open_run.energy_ws >= rules.confirm_ws and _is_heating(open_run, now):
            return True
        if open_run.energy_ws <= _WELL_OVER * self.work_w * busy_s:
            return False
        needed_s = rules.confirm_s + self.step_s
        if style is RunStyle.DRYER:
            # Polling can fall in step with a crease guard, and show it as a steady motor.
            if after and open_run.energy_ws < _RELOAD_SHARE * after.mean_w * busy_s:
                return False
            return open_run.end > open_run.start or (
                open_run.spell_end > now and is_work(style, open_run, self.step_s, now)
            )
        quiet_s = open_run.start - guarded_at if style is RunStyle.WASHER else math.inf
        follows = after or quiet_s <= GUARD_REST_S
        if busy_s >= (max(2 * needed_s, (now - open_run.start) / 2) if follows else needed_s):
            return True
        if style is not RunStyle.WASHER or now - open_run.start < _WOOL_S:
            return False
        if open_run.stirs + 1 < _WOOL_SIGNS:
            return False
        # A slow plug can miss a crease guard for a long time, but that never takes in water.
        filled = self._has_filled(until=open_run.stir_start)
        return open_run.stirs + filled >= _WOOL_SIGNS and (filled or quiet_s > _MAX_LINGER_S)

    def give_up_at(self) -> float:
        """Return when it has come to nothing, or is to be judged again."""
        open_run, patience_s = self.open_run, self._patience_s()
        latest = open_run.start + _PROVE_GENTLE_S
        usual = min(open_run.spell_end + patience_s, open_run.start + _PROVE_S)
        if not self.after:
            usual = max(usual, min(open_run.hummed_at + patience_s, latest))
        if self.now >= usual and self.style is RunStyle.WASHER and self._has_filled():
            # A plug may miss most turns of a drum that only rocks.
            return min(open_run.spell_end + _PROVE_S, latest)
        return usual

    def _has_filled(self, until: float = math.inf) -> bool:
        """Return whether it has drawn a little for a while, as a valve does, between rests."""
        open_run, after = self.open_run, self.after
        slices_w = np.diff(open_run.marks_ws) / open_run.slice_s
        slices_w = slices_w[open_run.start + open_run.slice_s * np.arange(len(slices_w)) < until]
        # A plug that sends means smears a turn of a crease guard over two readings.
        needed = max(_VALVE_SLICES, math.ceil(2.5 * self.step_s / open_run.slice_s) if after else 0)
        if len(slices_w) <= needed:
            return False
        rest_w = after.idle_w if after else np.minimum.accumulate(slices_w[::-1])[::-1]
        is_open = (slices_w > rest_w + _VALVE_W) & (slices_w < self.work_w)
        return bool(np.convolve(is_open, np.ones(needed)).max() >= needed)

    def _patience_s(self) -> float:
        if self.style not in LAUNDRY:
            return RULES[self.style].wait_s
        if self.style is RunStyle.DRYER:
            return 2 * REVERSAL_S
        return _RESTART_S if self.after else _FILL_S


def _is_heating(open_run: OpenRun, now: float) -> bool:
    spell_s = max(now - open_run.spell_start, _INRUSH_S)
    return open_run.energy_ws - open_run.spell_start_ws > _TUMBLE_W * spell_s
