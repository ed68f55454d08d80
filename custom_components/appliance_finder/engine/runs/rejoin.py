"""Puts together the pieces of a run that was cut before its kind, or its pauses, were known."""

from collections.abc import Sequence

import numpy as np

from ..kinds import RunStyle
from ..reports import Run
from ..units import HOUR_S, MINUTE_S, WS_PER_KWH, Floats
from .curves import draw_curve, powers_w, used_by_hours_ws, used_ws, with_hours
from .endings import (
    DISH_SOAK_S,
    SOAK_S,
    Stage,
    count_heatings,
    is_pre_rinse,
    near_heating,
    wash_stage,
)
from .low_work import HUM_W
from .rules import LAUNDRY, LAUNDRY_IDLE_W, LONGEST_SILENCE_S, RULES

# How long after its last work a dishwasher may still pump out.
DRYING_S = 1.25 * HOUR_S
# Hardly anybody swaps loads faster than this.
_MIN_SWAP_S = 3 * MINUTE_S
_DISHWASHER_PAUSE_S = 30 * MINUTE_S
# The least that a whole dishwasher programme takes.
_QUICK_DISHES_S = 24 * MINUTE_S
_QUICK_DISHES_KWH = 0.35
# The most that a washer's last spin takes, and all of its rinses.
_LAST_SPIN_S = 14 * MINUTE_S
_RINSES_S = 40 * MINUTE_S
# Drying draws more than this, even with a heat pump.
_DRYING_W = 350.0
# A wool wash draws as little as a delay timer, on average, for up to this long.
_WOOL_S = 90 * MINUTE_S
# The least that a spin takes.
_SPIN_S = 1.5 * MINUTE_S
# Any programme uses more than the first. One that is briefer than this uses more than the second.
_LEAST_KWH = 0.005
_BRIEF_KWH = 0.03
_BRIEF_S = 6 * MINUTE_S
# Lying idle for this long before any work is a delayed start.
DELAY_S = 20 * MINUTE_S


def rejoin(runs: Sequence[Run], style: RunStyle) -> list[Run]:
    """Return the runs, oldest first, as they would have been cut for that style."""
    joined: list[Run] = []
    for run in runs:
        if style is RunStyle.DRYER and is_scrap(run, style):
            continue
        joined.append(_without_delay(run, style))
        while len(joined) > 1 and continues(joined[-2], joined[-1], style):
            joined[-2:] = [_without_delay(_join(*joined[-2:]), style)]
    # Until it is known to be a washer, a wool wash may show as nothing but its spin.
    kept = [it for it in joined if not is_scrap(it, style) or _is_spin(it, style)]
    return kept if len(kept) == len(runs) else rejoin(kept, style)


def is_scrap(run: Run, style: RunStyle) -> bool:
    """Return whether it is too little to be a run: a door light, a pump-out, a turn of the drum."""
    if style in LAUNDRY:
        least_kwh = _BRIEF_KWH if run.duration_s < _BRIEF_S else _LEAST_KWH
        return run.energy_kwh < least_kwh or (
            _mean_w(run) < LAUNDRY_IDLE_W and not _spins(run, style)
        )
    return style in (RunStyle.CYCLING, RunStyle.BURST) and _mean_w(run) < RULES[style].margin_w


def continues(first: Run, second: Run, style: RunStyle) -> bool:
    """Return whether the second is the rest of the first."""
    gap_s = second.start - first.end
    if style not in LAUNDRY:
        return gap_s < RULES[style].wait_s
    if style is RunStyle.WASHER and gap_s < SOAK_S and _dries(first, second):
        return True
    if gap_s < _MIN_SWAP_S:
        return not (style is RunStyle.WASHER and _are_two_washes(first, second))
    if style is RunStyle.DISHWASHER:
        return _continues_dishes(first, second, gap_s)
    if gap_s > SOAK_S:
        return False
    if is_scrap(second, style):
        # The gentle spin of a wool wash is too little to be a run by itself.
        return _spins(second, style) and wash_stage(powers_w(first, MINUTE_S)) is Stage.MIDWAY
    if style is RunStyle.DRYER:
        return max(gap_s, second.duration_s) < _BRIEF_S
    looks = wash_stage(powers_w(first, MINUTE_S)) if first.curve_w else Stage.UNCLEAR
    if looks is Stage.MIDWAY or second.duration_s < _LAST_SPIN_S:
        return True
    only_rinses = second.duration_s < _RINSES_S and _mean_w(second) < _mean_w(first) / 2
    return only_rinses and looks is not Stage.ENDING


def _continues_dishes(first: Run, second: Run, gap_s: float) -> bool:
    if is_scrap(second, RunStyle.DISHWASHER):
        return gap_s < DRYING_S and not is_scrap(first, RunStyle.DISHWASHER)
    if gap_s > LONGEST_SILENCE_S:
        return False
    first_w, second_w = powers_w(first, MINUTE_S), powers_w(second, MINUTE_S)
    if first.curve_w and is_pre_rinse(first_w):
        return gap_s < DISH_SOAK_S
    if count_heatings(first_w) == count_heatings(second_w) == 1 and _pumps_slowly(
        first_w, second_w
    ):
        # That is the last rinse, after a wash on a pump too slow to have been taken for work.
        return True
    return gap_s < _DISHWASHER_PAUSE_S and not (_washes_dishes(first) and _washes_dishes(second))


def _pumps_slowly(*pieces_w: Floats) -> bool:
    pumping_w = np.concatenate([minutes_w[~near_heating(minutes_w)] for minutes_w in pieces_w])
    return bool(np.sum(pumping_w < HUM_W) > len(pumping_w) / 2)


def _spins(run: Run, style: RunStyle) -> bool:
    """Return whether a washer has kept its motor on, as even a wool wash does at its end."""
    return style is RunStyle.WASHER and powers_w(run, _SPIN_S).max() > 2 * LAUNDRY_IDLE_W


def _is_spin(run: Run, style: RunStyle) -> bool:
    return run.duration_s > 2 * _SPIN_S and run.energy_kwh > _LEAST_KWH and _spins(run, style)


def _dries(first: Run, second: Run) -> bool:
    """Return whether a washer-dryer mostly heated in the second, which no wash does for so long."""
    first_w, second_w = (float(np.median(powers_w(it, MINUTE_S))) for it in (first, second))
    return second.duration_s > _RINSES_S and second_w > max(_DRYING_W, 1.5 * first_w)


def _are_two_washes(first: Run, second: Run) -> bool:
    """Return whether each has a wash of its own, and is not just the other's rinses."""
    long_enough = min(first.duration_s, second.duration_s) > _RINSES_S
    return long_enough and _mean_w(second) > _mean_w(first) / 2


def _washes_dishes(run: Run) -> bool:
    return run.duration_s > _QUICK_DISHES_S and run.energy_kwh > _QUICK_DISHES_KWH


def _mean_w(run: Run) -> float:
    return run.energy_kwh * WS_PER_KWH / max(run.duration_s, 1)


def _without_delay(run: Run, style: RunStyle) -> Run:
    idle = next((at for at, power_w in enumerate(run.curve_w) if power_w > LAUNDRY_IDLE_W), 0)
    delay_s = run.duration_s * idle / max(len(run.curve_w), 1)
    if delay_s < DELAY_S or style not in LAUNDRY:
        return run
    if style is RunStyle.WASHER and delay_s < _WOOL_S and run.duration_s - delay_s < DELAY_S:
        # Only a spin would be left, so that was a wool wash.
        return run
    share = sum(run.curve_w[idle:]) / sum(run.curve_w)
    rest = Run(run.start + delay_s, run.end, run.energy_kwh * share, run.curve_w[idle:])
    return with_hours(rest, lambda at: used_by_hours_ws(run, at))


def _join(first: Run, second: Run) -> Run:
    end = max(first.end, second.end)
    curve_w: tuple[int, ...] = ()
    if first.curve_w and second.curve_w:
        curve_w = draw_curve(
            first.start, end, 1.0, lambda at: used_ws(first, at) + used_ws(second, at)
        )
    whole = Run(first.start, end, first.energy_kwh + second.energy_kwh, curve_w)
    return with_hours(whole, lambda at: used_by_hours_ws(first, at) + used_by_hours_ws(second, at))
