"""Looks through the ledger and the evidence for something to tell."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from ..evidence import MainsDay
from ..facts import Appliance
from ..home import Role
from ..kinds import RunStyle
from ..loads import Loads
from ..state import State
from ..units import BIN_S, BINS_PER_HOUR, DAY_S, HOUR_S, WS_PER_KWH, Floats, Floats32
from .rises import ALWAYS_ON, FRIDGE, Insight, InsightType, lowest_by_hour

# A fridge uses about this much more for each degree by which it is warmer outdoors.
_MORE_PER_DEGREE = 0.02
# That is over 40 kWh a year. It is judged after a week, and a few runs to tell it from.
_HIGH_STANDBY_W = 5.0
_STANDBY_AFTER_S = 7 * DAY_S
_STANDBY_RUNS = 3


def review(loads: Loads) -> list[Insight]:
    """Bring the insights up to date at a full hour, and return those that are new."""
    state = loads.state
    before = {(it.type, it.appliance, it.at) for it in state.insights}
    state.insights = [it for it in _standing(loads) if it]
    return [it for it in state.insights if (it.type, it.appliance, it.at) not in before]


def wasted_standby_w(loads: Loads, appliance: Appliance) -> float:
    """Return what an appliance that people switch on draws between runs, if that is much."""
    plugs = list(filter(None, map(loads.plug, appliance.loads)))
    standby_w = sum(plug.tracker.standby_w for _, plug in plugs)
    runs_by_itself = loads.style(appliance.kind) in (RunStyle.STEADY, RunStyle.CYCLING)
    return 0.0 if runs_by_itself or standby_w < _HIGH_STANDBY_W else standby_w


def _standing(loads: Loads) -> Iterator[Insight | None]:
    state = loads.state
    told = {(it.type, it.appliance): it for it in state.insights}
    if state.mains:
        yield _always_on(state, told.get((ALWAYS_ON.type, None)))
    for key, appliance in state.appliances.items():
        if loads.models.table.kinds[appliance.kind].family == "cooling":
            yield _fridge(loads, key, told.get((FRIDGE.type, key)))
        # It stays for good, so that it is told only once.
        yield told.get((InsightType.HIGH_STANDBY, key)) or _standby(loads, key)


def _always_on(state: State, told: Insight | None) -> Insight | None:
    remainder_w, plugs_w = (
        _bins(state, ALWAYS_ON.hours, lambda it: it.remainder_w),
        _bins(state, ALWAYS_ON.hours, lambda it: it.plugs_w),
    )
    own_w, house_w = (
        lowest_by_hour(it, BINS_PER_HOUR) for it in (remainder_w, remainder_w + plugs_w)
    )
    # A heat pump that never stops raises the lowest draw, but is not part of always-on.
    if state.mains and state.mains.always_on_w is not None:
        recent_w = own_w[-ALWAYS_ON.recent_hours :]
        recent_w[:] = recent_w.clip(max=state.mains.always_on_w)
    found = ALWAYS_ON.review(own_w, state.now, told)
    if found is None or found is told:
        return found
    # What was on a plug that has gone is new to always-on, but not to the house.
    if (whole := ALWAYS_ON.review(house_w, state.now, None)) is None:
        return told
    if found.at < state.now:
        return found
    least_w = found.after_w - (whole.after_w - whole.before_w)
    return replace(found, before_w=max(found.before_w, least_w))


def _fridge(loads: Loads, key: str, told: Insight | None) -> Insight | None:
    """Go by the hours that a plug measured in full. An estimate from the mains varies too much."""
    state, hours = loads.state, slice(-FRIDGE.hours - 1, -1)
    hours_w = np.zeros(FRIDGE.hours)
    for load in state.appliances[key].loads:
        if load not in state.ledger.seen_s or load not in state.ledger.accounts:
            return None
        is_whole = state.ledger.seen_s[load][hours] > 0.9 * HOUR_S
        hours_w += np.where(is_whole, state.ledger.accounts[load][hours], np.nan)
    rule = replace(FRIDGE, times=FRIDGE.times * (1 + _MORE_PER_DEGREE * _warmer_c(loads)))
    found = rule.review(hours_w * WS_PER_KWH / HOUR_S, state.now, told, key)
    # One that was switched off until now has not begun to use more.
    return found if found is None or found.before_w > FRIDGE.more_w else None


def _warmer_c(loads: Loads) -> float:
    """Return how much warmer the last days were outdoors than those before, if that is known."""
    for sensor in loads.home.with_role(Role.TEMPERATURE):
        bins_c = _bins(loads.state, FRIDGE.hours, lambda day: day.sensors_w.get(sensor.id))  # noqa: B023
        past_c, recent_c = np.split(bins_c, [-FRIDGE.recent_hours * BINS_PER_HOUR])
        if np.isfinite(past_c).any() and np.isfinite(recent_c).any():
            return max(float(np.nanmean(recent_c) - np.nanmean(past_c)), 0.0)
    return 0.0


def _standby(loads: Loads, key: str) -> Insight | None:
    appliance, now = loads.state.appliances[key], loads.state.now
    if not (standby_w := wasted_standby_w(loads, appliance)):
        return None
    if (
        now - appliance.confirmed_at < _STANDBY_AFTER_S
        or len(loads.runs(appliance.loads)) < _STANDBY_RUNS
    ):
        return None
    return Insight(InsightType.HIGH_STANDBY, key, now, now, 0.0, standby_w)


def _bins(state: State, hours: int, row: Callable[[MainsDay], Floats32 | None]) -> Floats:
    """Return the last hours of one row of the evidence."""
    bins = np.full(hours * BINS_PER_HOUR, np.nan)
    for day in state.evidence.mains_until(state.now):
        first = len(bins) + round((day.start - state.now) / BIN_S)
        if (values := row(day)) is not None:
            inside = values[max(-first, 0) : len(bins) - first]
            bins[max(first, 0) :][: len(inside)] = inside
    return bins
