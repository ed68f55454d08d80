"""Decides which entities are loads, and what each of them draws."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..units import BIN_S, Floats32
from .levels import LEVELS
from .log import Log
from .regression import Effect, Window, effects, terms
from .together import loads_among

# A state may come this long after the mains has moved.
LATE_S = 12.0
# A television or a compressor is up to power, and a slow plug has reported, within this time.
RAMP_S = 90.0


@dataclass(frozen=True, slots=True)
class Certainty:
    """What it takes for an effect to be certain."""

    least_w: float = 3.0
    # The standard error, as a share of the power.
    error: float = 0.15
    # The log-odds from all its changes, and from its rises or its falls alone.
    odds: float = 12.0
    each_way: float = 0.0
    days: int = 2
    # The mains has room for it in this share of the time that it is on.
    room: float = 0.9
    # A compressor may rest while its thermostat still calls for heat.
    thermostat_room: float = 0.6


CERTAIN = Certainty()


@dataclass(frozen=True, slots=True)
class Learnt:
    """The entities that stand for one load, and the effect of the first."""

    entities: tuple[str, ...]
    effect: Effect
    # Its power at each of LEVELS.
    levels_w: tuple[float, ...]
    is_certain: bool


def windows(interval_s: float) -> tuple[Window, Window]:
    """Return the window in which a meter shows a step, and one in which a slow load does."""
    # A meter that reports means has mostly shown the whole of a step by then.
    quick = Window(LATE_S, 1.5 * interval_s + 3)
    return quick, Window(quick.lead_s + BIN_S, quick.lag_s + RAMP_S)


def learn(
    logs: Mapping[str, Log],
    domains: Mapping[str, str],
    mains_w: Floats32,
    start: float,
    interval_s: float,
) -> list[Learnt]:
    """Return what a mains, whose bins begin at `start`, says of each load that has switched.

    `domains` has the entities, in the order in which they are chosen to stand for their copies.
    """
    if not (loads := loads_among(logs, list(domains))) or np.isnan(mains_w).all():
        return []
    own = [logs[entities[0]] for entities in loads]
    both = zip(*(effects(own, mains_w, start, it) for it in windows(interval_s)), strict=True)
    floor_w, found = float(np.nanquantile(mains_w, 0.01)), []
    for entities, log, (soon, later) in zip(loads, own, both, strict=True):
        effect = later if _lasts_otherwise(soon, later) else soon
        levels_w = _levels_w(effect)
        room = CERTAIN.thermostat_room if domains[entities[0]] == "climate" else CERTAIN.room
        certain = _is_certain(effect) and _room(log, levels_w, mains_w - floor_w, start) >= room
        found.append(Learnt(entities, effect, levels_w, certain))
    return found


def _lasts_otherwise(soon: Effect, later: Effect) -> bool:
    """Return whether the power goes on to another level, or to none because a plug has it."""
    if abs(later.usual_w - soon.usual_w) <= 3 * later.error_w:
        return False
    is_gone = abs(later.usual_w) + 3 * later.error_w < soon.usual_w / 2
    return is_gone or (_is_certain(later) and sum(later.odds) > sum(soon.odds) / 2)


def _levels_w(effect: Effect) -> tuple[float, ...]:
    powers_w = terms(np.maximum(LEVELS, 1e-6)) @ effect.weights_w
    return tuple(powers_w.clip(0).round(1).tolist())


def _is_certain(effect: Effect) -> bool:
    return (
        effect.usual_w >= CERTAIN.least_w
        and effect.error_w <= CERTAIN.error * effect.usual_w
        and sum(effect.odds) >= CERTAIN.odds
        and min(effect.odds) >= CERTAIN.each_way
        and effect.days >= CERTAIN.days
    )


def _room(log: Log, levels_w: Sequence[float], room_w: Floats32, start: float) -> float:
    """Return the share of its time on in which it can have drawn its power."""
    bins = np.arange(0, len(room_w), 4)
    levels, room_w = log.at(start + BIN_S * (bins + 0.5)), room_w[bins]
    on = (levels > 0) & np.isfinite(room_w)
    fits = room_w[on] >= np.interp(levels[on], LEVELS, levels_w) / 2
    return float(fits.mean()) if len(fits) else 1.0
