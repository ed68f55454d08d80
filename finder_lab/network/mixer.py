"""Mixes training windows: a few hours of a made-up home, read by a made-up meter."""

import random
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .inputs import inputs as engine
from .library import SAMPLES_PER_BIN, Appliance, House, Library

Array = NDArray[np.float32]

SAMPLES = engine.WINDOW_BINS * SAMPLES_PER_BIN
OTHER = engine.SLOTS
FRIDGE = engine.KINDS.index("fridge")
WORKING_W = 15
AMERICAN_SHARE = 0.35
REAL_HOUSE_SHARE = 0.15
NEW_HOME_SHARE = 0.3
WRONG_LEVEL_SHARE = 0.08
# The share of a named kind's appliances that are recordings, where there are any.
RECORDED_SHARE = 0.3
# Seconds between a meter's readings, in samples, and whether it reports means over them.
METERS = (
    ((1, False),) * 5
    + ((2, False),) * 3
    + ((3, False), (6, False), (6, True), (12, False), (12, True))
)


@dataclass(frozen=True)
class Habit:
    """How a group of appliances shows up in a window."""

    # The chance that one is in use, at 230 V and at 120 V. It is tried `tries` times.
    chance: tuple[float, float]
    tries: int = 1
    most_uses: int = 1
    # The spread of its power and of its pace, about what the library holds.
    scale: float = 0.1
    stretch: float = 0.15


# Far busier than a real home, and evenly so: what matters is the odds between look-alikes.
HABITS = {
    "fridge": Habit((1, 1), scale=0.15, stretch=0.25),
    "kettle": Habit((0.55, 0.08), most_uses=4, scale=0.08),
    "microwave": Habit((0.35, 0.55), most_uses=3, scale=0.06),
    "dishwasher": Habit((0.27, 0.33), scale=0.07),
    "washing_machine": Habit((0.3, 0.2), most_uses=2, scale=0.07),
    "dryer": Habit((0.13, 0.16), scale=0.07),
    "light": Habit((0.55, 0.6), tries=7, most_uses=2),
    "electronics": Habit((0.35, 0.35), tries=2),
    "restless": Habit((0.12, 0.12)),
    "recorded_small": Habit((0.4, 0.4), tries=3, scale=0.35),
    "recorded_large": Habit((0.3, 0.3), most_uses=3, scale=0.2),
    "element": Habit((0.22, 0.22), tries=2, most_uses=2),
    "toaster": Habit((0.25, 0.25), most_uses=2),
    "handheld": Habit((0.2, 0.2)),
    "thermostat": Habit((0.2, 0.2), tries=2),
    "hob": Habit((0.14, 0.14), tries=2),
    "cycler": Habit((0.13, 0.25)),
    "modulating": Habit((0.09, 0.07)),
    "heavy": Habit((0.25, 0.25), most_uses=2),
}
# Most homes have a fridge outside the plugs, and many have a freezer too.
FRIDGE_COUNTS = (0, 1, 1, 1, 1, 1, 2, 2)
# How often the spare slot is told a level, and what it then follows.
SPARE_SHARE = 0.3
SPARE_GROUPS = (
    "light",
    "recorded_small",
    "recorded_large",
    "element",
    "toaster",
    "thermostat",
    "cycler",
    "heavy",
)


@dataclass(frozen=True)
class Batch:
    """Windows of mains, with each slot's power and whether it runs, as (window, slot, bin)."""

    mains_w: Array
    # The levels that the network is told, as (window, slot).
    levels_w: Array
    power_w: Array
    running: Array
    # Zero for a slot whose truth the window lacks, as (window, slot).
    known: Array

    def halved(self) -> "Batch":
        """Return twice as many windows, of the length that the live estimate reads."""
        mains_w, power_w, running = (
            np.concatenate(np.split(array, engine.WINDOW_BINS // engine.LIVE_WINDOW_BINS, axis=-1))
            for array in (self.mains_w, self.power_w, self.running)
        )
        levels_w, known = (np.tile(array, (2, 1)) for array in (self.levels_w, self.known))
        return Batch(mains_w, levels_w, power_w, running, known)


@dataclass(frozen=True)
class _Scene:
    """One window's appliances: each slot's power, then all other loads', by sample."""

    volts: int
    # People cook, boil and wash at the same times. This is one of them.
    rush: float
    power_w: Array
    running: Array
    levels_w: Array


class Mixer:
    """Draws batches from a library."""

    def __init__(self, library: Library, seed: int) -> None:
        self._rng, self._draw = np.random.default_rng(seed), random.Random(seed)
        self._houses = library.houses
        self._shelves: dict[tuple[str, int, bool], list[Appliance]] = defaultdict(list)
        for appliance in library.appliances:
            self._shelves[appliance.group, appliance.volts, bool(appliance.source)].append(
                appliance
            )
        self._ramp = np.arange(SAMPLES, dtype=np.float32)

    def batch(self, windows: int) -> Batch:
        """Return new windows."""
        found = [self._window(self._draw.random() < REAL_HOUSE_SHARE) for _ in range(windows)]
        return Batch(*(np.stack(part) for part in zip(*found, strict=True)))

    def simulated(self) -> Batch:
        """Return one window with no recording in it, which may be published."""
        made_up = [a for shelf in self._shelves.values() for a in shelf if not a.source]
        return Batch(*(part[None] for part in Mixer(Library(made_up, []), 0)._window(real=False)))

    def _window(self, real: bool) -> tuple[Array, Array, Array, Array, Array]:
        draw = self._draw
        scene = _Scene(
            volts=120 if not real and draw.random() < AMERICAN_SHARE else 230,
            rush=draw.uniform(0, SAMPLES),
            power_w=np.zeros((engine.SLOTS + 1, SAMPLES), np.float32),
            running=np.zeros((engine.SLOTS, engine.WINDOW_BINS), np.float32),
            levels_w=np.zeros(engine.SLOTS, np.float32),
        )
        known = np.ones(engine.SLOTS, np.float32)
        house = self._real_house() if real else None
        if house:
            known[: engine.SPARE] = ~np.isnan(house.power_w[1:, 0])
        busy = draw.uniform(0, 0.6) if real else draw.choice((0.3, 0.7, 1, 1, 1.3, 1.6))
        self._furnish(scene, busy, known)
        read_w = self._read(scene.power_w)
        mains_w, running = self._total(read_w), scene.running
        if house:
            mains_w += house.power_w[0]
            read_w[: engine.SPARE] += np.nan_to_num(house.power_w[1:])
            running[: engine.SPARE] = np.maximum(running[: engine.SPARE], house.running)
            np.copyto(scene.levels_w[: engine.SPARE], house.levels_w, where=house.levels_w > 0)
        running[FRIDGE] = read_w[FRIDGE] > WORKING_W
        return mains_w, self._told(scene), read_w[: engine.SLOTS], running, known

    def _real_house(self) -> House:
        """Return a window of a real home, a little faster or slower, and larger or smaller."""
        draw = self._draw
        (house,) = draw.choices(self._houses, [h.power_w.shape[1] ** 0.5 for h in self._houses])
        pace, scale = draw.uniform(0.85, 1.15), draw.uniform(0.85, 1.12)
        start = draw.randrange(house.power_w.shape[1] - 2 * engine.WINDOW_BINS)
        at = start + (self._ramp[: engine.WINDOW_BINS] * pace).astype(np.intp)
        return House(
            house.source, house.levels_w * scale, house.power_w[:, at] * scale, house.running[:, at]
        )

    def _furnish(self, scene: _Scene, busy: float, known: Array) -> None:
        draw = self._draw
        for group, habit in HABITS.items():
            row = engine.KINDS.index(group) if group in engine.KINDS else OTHER
            if row < OTHER and not known[row]:
                continue
            chance = habit.chance[scene.volts == 120] * busy
            count = sum(draw.random() < chance for _ in range(habit.tries))
            for _ in range(draw.choice(FRIDGE_COUNTS) if row == FRIDGE else count):
                self._use(scene, group, row)
        if draw.random() < SPARE_SHARE:
            group = draw.choice(SPARE_GROUPS)
            if draw.random() < 0.6:
                self._use(scene, group, engine.SPARE)
            else:
                scene.levels_w[engine.SPARE] = self._pick(group, scene.volts).level_w

    def _use(self, scene: _Scene, group: str, row: int) -> None:
        """Add one appliance's uses."""
        draw, habit = self._draw, HABITS[group]
        appliance, scale = self._pick(group, scene.volts), draw.lognormvariate(0, habit.scale)
        if row < OTHER:
            scene.levels_w[row] = appliance.level_w * scale
        for _ in range(draw.randint(1, habit.most_uses)):
            pace = draw.lognormvariate(0, habit.stretch)
            start, use = self._place(draw.choice(appliance.uses), pace, scene.rush, row == FRIDGE)
            end = start + len(use)
            if row < OTHER:
                running = scene.running[row, start // SAMPLES_PER_BIN : -(-end // SAMPLES_PER_BIN)]
                if row != FRIDGE and running.any():
                    continue
                running[:] = 1
            scene.power_w[row, start:end] += use * scale

    def _told(self, scene: _Scene) -> Array:
        """Return the levels as the engine knows them: roughly, not always, and sometimes wrong.

        An appliance that is idle has a level too, so that a level does not give away a run.
        """
        draw, levels_w = self._draw, scene.levels_w
        new_home = draw.random() < NEW_HOME_SHARE
        for slot, kind in enumerate(engine.KINDS):
            if new_home or draw.random() > (0.85 if levels_w[slot] else 0.7):
                levels_w[slot] = 0
            elif not levels_w[slot] or draw.random() < WRONG_LEVEL_SHARE:
                scale = draw.lognormvariate(0, HABITS[kind].scale)
                levels_w[slot] = self._pick(kind, scene.volts).level_w * scale
        return levels_w * (1 + 0.025 * self._rng.standard_normal(engine.SLOTS, np.float32))

    def _pick(self, group: str, volts: int) -> Appliance:
        recorded, simulated = self._shelves[group, volts, True], self._shelves[group, volts, False]
        if recorded and (not simulated or self._draw.random() < RECORDED_SHARE):
            return self._draw.choice(recorded)
        return self._draw.choice(simulated or self._shelves["light", volts, False])

    def _place(self, use: Array, pace: float, rush: float, throughout: bool) -> tuple[int, Array]:
        """Return where a use starts in the window, and the part of it that falls inside."""
        draw = self._draw
        length = max(1, int((len(use) - 1) / pace))
        if throughout:
            start = -draw.randint(0, max(length - SAMPLES, 0))
        elif length < SAMPLES // 2 and draw.random() < 0.4:
            start = int(draw.gauss(rush, SAMPLES / 12)) - length // 2
        else:
            start = draw.randint(-length, SAMPLES)
        first, last = max(-start, 0), min(length, SAMPLES - start)
        if last <= first:
            return 0, use[:0]
        return start + first, use[((self._ramp[: last - first] + first) * pace).astype(np.intp)]

    def _read(self, power_w: Array) -> Array:
        """Return the bins that a meter's readings make."""
        draw = self._draw
        every, means = draw.choice(METERS)
        if every > 1:
            if means:
                readings = power_w.reshape(len(power_w), -1, every) @ np.full(
                    every, 1 / every, np.float32
                )
            else:
                readings = power_w[:, ::every]
            lag = draw.randrange(every)
            held = readings.repeat(every, axis=1)
            power_w = np.concatenate([held[:, :lag], held[:, : SAMPLES - lag]], axis=1)
        mean = np.full(SAMPLES_PER_BIN, 1 / SAMPLES_PER_BIN, np.float32)
        bins_w: Array = power_w.reshape(len(power_w), engine.WINDOW_BINS, -1) @ mean
        if draw.random() < 0.08:
            # The engine holds the last value through a drop-out.
            for _ in range(draw.randint(1, 8)):
                at = draw.randrange(engine.WINDOW_BINS)
                bins_w[:, at : at + draw.randint(2, 24)] = bins_w[:, at, None]
        return bins_w

    def _total(self, parts_w: Array) -> Array:
        """Return the mains: the parts, a standing load, and what is wrong with real meters."""
        draw, rng = self._draw, self._rng
        total_w = parts_w.sum(0) + draw.uniform(30, 350)
        if draw.random() < 0.3:
            # A current clamp reads apparent power, in which a motor looks larger while alone.
            lag = np.array([draw.uniform(0, 0.9) for _ in parts_w], np.float32)
            total_w = np.hypot(total_w, lag @ np.minimum(parts_w, 200) + draw.uniform(-130, 110))
        noise = rng.standard_normal((3, engine.WINDOW_BINS), np.float32)
        drift = np.cumsum(noise[0])
        supply = (drift - drift.mean()) * draw.uniform(0, 0.0015) + noise[1] * draw.uniform(
            0, 0.005
        )
        total_w = total_w * (1 + supply) + noise[2] * 0.3 * 30 ** draw.random()
        if draw.random() < 0.12:
            # A plug that reports late leaves a spike as its load starts, and a hole as it stops.
            at = rng.integers(0, engine.WINDOW_BINS, 6)
            total_w[at] += rng.uniform(-1, 1, 6) * 30 * 25 ** draw.random()
        mains_w: Array = np.maximum(total_w, 0)
        return mains_w
