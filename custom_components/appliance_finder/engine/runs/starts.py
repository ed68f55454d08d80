"""Tells the start of a run from a door light, a pump-out or a crease guard."""

from dataclasses import dataclass

from ..kinds import RunStyle
from ..units import HOUR_S, MINUTE_S
from .open_run import REVERSAL_S, OpenRun
from .rejoin import DRYING_S
from .rules import PROGRAMMES, RULES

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
# A shorter blip after a dishwasher has finished is its door or its display.
_PUMP_OUT_S = 10.0


@dataclass(slots=True)
class Aftermath:
    """A programme that has finished, but may yet pump out or tumble."""

    open_run: OpenRun
    style: RunStyle
    # What it drew once it had finished.
    idle_w: float
    last_stirred: float

    @property
    def until(self) -> float:
        """Return when it is over for good."""
        linger_s = _LINGER_S[self.style]
        return min(self.last_stirred + linger_s, self.open_run.end + _MAX_LINGER_S)

    def absorb(self, scrap: OpenRun, now: float) -> None:
        """Put activity that came to nothing down to this programme."""
        if self.style is not RunStyle.DISHWASHER:
            self.last_stirred = now
        elif scrap.busy_s >= _PUMP_OUT_S and self.open_run.end <= scrap.start < min(
            scrap.end, self.until
        ):
            self.open_run.extend(scrap)


def is_work(style: RunStyle, open_run: OpenRun, step_s: float, now: float) -> bool:
    """Return whether the latest spell is more than a dryer's crease guard."""
    if style is not RunStyle.DRYER:
        return True
    # A slow plug holds each tumble that it catches for a whole step, and may catch two.
    return now - open_run.spell_start > _TUMBLE_S + 2.5 * step_s or _is_heating(open_run, now)


def has_started(
    style: RunStyle,
    open_run: OpenRun,
    after: Aftermath | None,
    work_w: float,
    step_s: float,
    now: float,
) -> bool:
    """Return whether the activity so far is enough to announce."""
    rules, busy_s = RULES[style], open_run.busy_for_s(now)
    if style not in PROGRAMMES:
        return busy_s >= rules.confirm_s or open_run.energy_ws >= rules.confirm_ws
    if open_run.energy_ws >= rules.confirm_ws and _is_heating(open_run, now):
        return True
    if open_run.energy_ws <= _WELL_OVER * work_w * busy_s:
        return False
    needed_s = rules.confirm_s + step_s
    if style is RunStyle.DRYER:
        # Polling can fall in step with a crease guard, and show it as a steady motor.
        if after and open_run.energy_ws < _RELOAD_SHARE * after.open_run.mean_w * busy_s:
            return False
        return open_run.end > open_run.start or (
            open_run.spell_end > now and is_work(style, open_run, step_s, now)
        )
    if after:
        needed_s = max(2 * needed_s, (now - open_run.start) / 2)
    return busy_s >= needed_s


def patience_s(style: RunStyle, after: Aftermath | None) -> float:
    """Return the silence after which activity that was not announced has come to nothing."""
    if style not in PROGRAMMES:
        return RULES[style].wait_s
    if style is RunStyle.DRYER:
        return 2 * REVERSAL_S
    return _RESTART_S if after else _FILL_S


def _is_heating(open_run: OpenRun, now: float) -> bool:
    spell_s = max(now - open_run.spell_start, _INRUSH_S)
    return open_run.energy_ws - open_run.spell_start_ws > _TUMBLE_W * spell_s
