"""Lights, a television and other things whose state Home Assistant knows, and some decoys."""

from dataclasses import dataclass, field

import numpy as np

from custom_components.appliance_finder.engine import DAY_S, HOUR_S, MINUTE_S, Floats, StateEntity

from ..trace import Trace

# By entity: its full power, the hours around which it is used, and for how many minutes.
DEVICES = {
    "light.desk": (9.0, (9, 15, 20), 70),
    "light.bedroom": (12.0, (6.5, 22.5), 25),
    "light.hall": (18.0, (7, 17, 19, 22), 8),
    "light.kitchen": (35.0, (7, 12.5, 18), 45),
    "light.lounge": (60.0, (19,), 180),
    "fan.ceiling": (45.0, (14, 21), 100),
    "media_player.tv": (110.0, (13, 20), 90),
    "switch.towel_rail": (300.0, (6, 21), 50),
}
# Two lamps of this power each that are always switched together.
PAIR, PAIR_W = ("light.porch_left", "light.porch_right"), 11.0
SCENE = ("light.desk", "light.kitchen", "light.lounge")
DIMMED = ("light.bedroom", "light.kitchen", "light.lounge", "fan.ceiling")
IDLE_DECOYS = 12


@dataclass(frozen=True, slots=True)
class Switched:
    """Each entity's levels as they are reported, and what those that are loads really draw."""

    levels: dict[str, Trace] = field(default_factory=dict)
    power_w: dict[str, Trace] = field(default_factory=dict)

    @property
    def entities(self) -> tuple[StateEntity, ...]:
        """Return them as the engine is told of them."""
        return tuple(StateEntity(it, *it.split(".")) for it in self.levels)

    def total_w(self) -> Trace:
        """Return what they draw together."""
        times = np.unique(np.concatenate([it.times for it in self.power_w.values()]))
        return Trace(times, np.sum([it.at(times) for it in self.power_w.values()], axis=0))


def switched_devices(
    rng: np.random.Generator, start: float, days: int, *, hard: bool = False
) -> Switched:
    """Return some days from a midnight on. `hard` adds dimming, scenes and late states."""
    found, scene = Switched(), _uses(rng, start, days, (20.5,), 100)
    for entity, (full_w, hours, minutes) in (DEVICES | {PAIR[0]: (2 * PAIR_W, (18,), 200)}).items():
        uses = _uses(rng, start, days, hours, minutes)
        own = _levels(start, np.vstack([uses, scene]) if hard and entity in SCENE else uses)
        if hard and entity in DIMMED:
            own = _dimmed(rng, own, 3 if entity.startswith("fan") else 25)
        # A driver has a loss of its own, the eye's scale is not linear, and nor is a fan's.
        least, bend = rng.uniform(0.03, 0.2), rng.uniform(1, 2.4)
        shares = (least + (1 - least) * own.values**bend) * (own.values > 0)
        drawn_w = full_w * shares * rng.normal(1, 0.015, len(shares))
        found.power_w[entity] = Trace(own.times, drawn_w)
        found.levels[entity] = own
    levels = found.levels
    levels[PAIR[1]] = levels[PAIR[0]]
    levels["switch.tv_copy"] = Trace(
        levels["media_player.tv"].times + 1, levels["media_player.tv"].values
    )
    levels["light.upstairs"] = _any_of(levels["light.bedroom"], levels["light.desk"])
    levels["switch.night_mode"] = Trace(levels["light.hall"].times, 1 - levels["light.hall"].values)
    for number in range(IDLE_DECOYS):
        hours = tuple(rng.uniform(6, 23, rng.integers(1, 6)))
        uses = _uses(rng, start, days, hours, rng.uniform(5, 120))
        levels[f"switch.idle_{number}"] = _levels(start, uses)
    for entity, trace in levels.items():
        late_s = rng.uniform(0, 10 if hard else 0.5, len(trace.times))
        levels[entity] = Trace(np.sort(trace.times + late_s), trace.values)
    return found


def _uses(
    rng: np.random.Generator, start: float, days: int, hours: tuple[float, ...], minutes: float
) -> Floats:
    """Return when each use starts and ends. One in five is skipped."""
    usual = (start + DAY_S * np.arange(days)[:, None] + HOUR_S * np.array(hours)).ravel()
    starts = rng.normal(usual, 0.7 * HOUR_S)[rng.random(len(usual)) < 0.8].clip(start + MINUTE_S)
    lengths_s = MINUTE_S * minutes * rng.lognormal(0, 0.5, len(starts))
    return np.column_stack([starts, starts + lengths_s])


def _levels(start: float, uses: Floats) -> Trace:
    order = np.argsort(uses.ravel())
    open_uses = np.cumsum(np.tile([1, -1], len(uses))[order])
    return Trace(np.append(start, uses.ravel()[order]), np.append(0.0, open_uses > 0)).changes()


def _dimmed(rng: np.random.Generator, levels: Trace, notches: int) -> Trace:
    """Give each use a setting, and change that in some of them."""
    middles = (levels.times[1:] + levels.times[:-1]) / 2
    times = np.sort(np.append(levels.times, middles[rng.random(len(middles)) < 0.4]))
    settings = np.ceil(rng.uniform(0.1, 1.3, len(times)).clip(0, 1) * notches) / notches
    return Trace(times, levels.at(times) * settings.round(2)).changes()


def _any_of(*members: Trace) -> Trace:
    times = np.unique(np.concatenate([it.times for it in members]))
    return Trace(times, np.max([it.at(times) for it in members], axis=0)).changes()
