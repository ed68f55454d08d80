"""Mixes training homes from the library, and reads them with made-up meters."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .engine_inputs import inputs, slow_inputs
from .library import DAYS, SAMPLES_PER_BIN, SAMPLES_PER_HOUR, Library

Array = NDArray[Any]

# Samples between a meter's readings, and whether it reports their mean.
METERS = ((1, True),) * 5 + ((2, False), (3, False), (3, True), (6, False), *((6, True),) * 3)
LARGE = ("heat_pump", "ev_charger", "water_heater")
CYCLING = ("compressor", "furnace", "ventilation", "heater")
BIN_HOURS = SAMPLES_PER_BIN / SAMPLES_PER_HOUR


@dataclass(frozen=True)
class Shares:
    """The share of homes that have each feature."""

    american: float = 0.45
    real: float = 0.25
    plugs: float = 0.25
    apparent_power: float = 0.25
    phases: float = 0.4
    # Few appliances, as on one phase of three.
    bare: float = 0.1
    # In a hot summer or a cold winter, several window units, fans and heaters cycle at once.
    crowded: float = 0.14
    # Of the cars and the tanks that have panels, those that take what the house does not need.
    solar_cars: float = 0.6
    solar_tanks: float = 0.25


SHARES = Shares()


@dataclass(frozen=True)
class MixedHome:
    """Some hours of a home. Rows are appliances, and columns are bins."""

    american: bool
    real: bool
    hours: Array
    # What the plugs leave of the mains.
    mains_w: Array
    # Each appliance's place and its row of the library. A real home's channels have neither.
    places: NDArray[Any]
    appliances: NDArray[Any]
    size: Array
    power_w: Array
    running: NDArray[np.bool_]
    plugged: NDArray[np.bool_]
    # The standing draw or the real mains; that home's channels and levels; and the panels.
    rest_w: Array
    channels_w: Array
    channel_levels_w: Array
    sun_w: Array
    # The panels, as their sensor reports them.
    seen_sun_w: Array

    def of_kinds(self, kinds: tuple[str, ...]) -> Array:
        """Return which appliances in the mains are of each kind, as (kind, appliance)."""
        is_kind = np.array(kinds)[:, None] == self.places["group"]
        return np.asarray(is_kind & ~self.plugged, np.float32)


class Mixer:
    """Draws homes from a library."""

    def __init__(self, library: Library, seed: int) -> None:
        """Put the appliances on a shelf for each group and voltage."""
        self.library, self.rng = library, np.random.default_rng(seed)
        groups, american = library.appliances["group"], library.appliances["american"]
        self._shelves = {
            (group, at_120_v): np.flatnonzero((groups == group) & (american == at_120_v))
            for group in set(groups.tolist())
            for at_120_v in (False, True)
        }
        self._large = np.isin(library.places["group"], (*LARGE, "sun"))
        self._cycling = np.isin(library.places["group"], CYCLING)

    def pick(self, group: str, american: bool) -> int:
        """Return one of a group's appliances."""
        shelf = self._shelves[group, american]
        return int(shelf[self.rng.integers(len(shelf))])

    def home(self, bins: int, *, eventful: float = 0.0, large: float = 1.0) -> MixedHome:
        """Return a new home.

        `eventful` is the share of its appliances that are moved so that they run, and `large`
        scales the chance of a heat pump, a car, a tank and panels.
        """
        rng, library = self.rng, self.library
        real = rng.random() < SHARES.real
        american = not real and rng.random() < SHARES.american
        hours, rest_w, channels_w, levels_w = self._real_house(bins)
        if not real:
            rest_w = np.full(bins, self._between(25, 450) * (1 + american), np.float32)
            channels_w, levels_w = np.zeros_like(channels_w), 0 * levels_w
        # A real home has its own small appliances, and lacks the large ones.
        busy = rng.uniform(0.5, 1.5) * (0.2 if real or rng.random() < SHARES.bare else 1)
        chances = library.places["chance"][:, int(american)] * np.where(self._large, large, busy)
        if not real and rng.random() < SHARES.crowded:
            chances = np.where(self._cycling, chances**0.4, chances)
        places = library.places[rng.random(len(chances)) < chances]
        rows = np.array([self.pick(group, american) for group in places["group"].tolist()], int)
        size = np.exp(places["scale"] * rng.standard_normal(len(rows), np.float32))
        power_w, running = self._read(self._drawn_w(places, rows, hours[0], bins, eventful))
        power_w *= size[:, None]
        load = places["group"] != "sun"
        sun_w, power_w, appliances = power_w[~load].sum(0), power_w[load], library.appliances[rows]
        running = running[load]
        self._use_surplus(places[load]["group"], power_w, running, sun_w - rest_w, hours)
        plugs = 0.25 * (rng.random() < SHARES.plugs)
        plugged = ((rng.random(len(rows)) < plugs) & (appliances["level_w"] < 3000))[load]
        error_w = self._sun_error(sun_w)
        mains_w = self._total(power_w, rest_w, plugged) + error_w
        return MixedHome(
            american, real, hours, mains_w.clip(0).astype(np.float32), places[load],
            appliances[load], size[load], power_w, running, plugged, rest_w, channels_w, levels_w,
            sun_w, (sun_w + error_w).clip(0).astype(np.float32),
        )  # fmt: skip

    def phases(self, home: MixedHome) -> tuple[Array, Array]:
        """Return how far each phase is above their mean, and its part of a balanced load."""
        rng, count = self.rng, 2 if home.american else 3
        if rng.random() > SHARES.phases:
            return np.zeros((3, len(home.rest_w)), np.float32), np.zeros(3, np.float32)
        balance = (np.arange(3) < count) / count
        # After the appliances come the rest of the house, the panels, and a battery.
        battery_w = (home.mains_w - home.sun_w).clip(-3000, 3000) * (rng.random() < 0.1)
        drawn_w = np.vstack([home.power_w, home.rest_w, -home.sun_w, -battery_w])
        top_w = home.appliances["level_w"] * home.size
        too_large = top_w > 1900 if home.american else (top_w / 4000 - 0.7).clip(0, 0.75)
        chance = np.maximum(too_large + (top_w > 8000), home.places["balanced"])
        spread = rng.random(len(drawn_w)) < np.append(chance, (0, 0.6, 0.6))
        # In some homes nearly all the sockets are on one phase.
        scattered = rng.random(len(drawn_w)) > rng.uniform(-2, 1.2)
        phase = (rng.integers(count, size=len(drawn_w)) * scattered + rng.integers(count)) % count
        skew = 0.1 * rng.random((len(drawn_w), 1)) ** 2 * rng.normal(size=(len(drawn_w), 3))
        wiring = np.where(spread[:, None], balance * (1 + skew), phase[:, None] == np.arange(3))
        phases_w = wiring.T.astype(np.float32) @ drawn_w
        noise = rng.standard_normal((2, *phases_w.shape), np.float32)
        phases_w += phases_w * noise[0] * self._between(2e-4, 8e-3)
        phases_w += noise[1] * self._between(0.4, 8)
        imbalance_w = (phases_w - balance @ phases_w) * (balance[:, None] > 0)
        return imbalance_w.astype(np.float32), balance.astype(np.float32)

    def _drawn_w(
        self, places: NDArray[Any], rows: NDArray[Any], hour: float, bins: int, eventful: float
    ) -> Array:
        """Return the appliances' samples, a little faster or slower and on days of their own."""
        rng, count = self.rng, len(rows)
        length = (bins + 2) * SAMPLES_PER_BIN
        steps = np.arange(length, dtype=np.float32)
        # In a long stretch, the pace starts afresh in each part, or the clock would drift.
        part = slow_inputs.FOLD * slow_inputs.WINDOW_BINS * SAMPLES_PER_BIN
        within, parts = steps % part, (steps // part).astype(np.intp)
        hours = 24 * rng.integers(DAYS, size=count) + hour + rng.normal(0, 0.7, count)
        drawn_w = np.zeros((count, length), np.float32)
        for row, start, place, out_w in zip(rows, hours, places, drawn_w, strict=True):
            own_w, first = self.library.power_w[row], int(start * SAMPLES_PER_HOUR)
            if rng.random() < eventful and len(runs := np.flatnonzero(own_w[::12].view("i2") > 0)):
                first = 12 * runs[rng.integers(len(runs))] - rng.integers(length)
            pace = np.float32(rng.lognormal(0, place["stretch"]) - 1)
            out_w[:] = own_w.take(first + (steps + within * pace).astype(np.intp), mode="wrap")
            if parts[-1] > 1:
                used = rng.random(parts[-1] + 1) >= place["rarity"] * rng.random() ** 2
                # Some appliances are new, or have only now come into season.
                used[: rng.integers(len(used)) * (rng.random() < 0.08)] = False
                out_w *= used[parts]
        return drawn_w

    def _use_surplus(
        self, groups: Array, power_w: Array, running: Array, spare_w: Array, hours: Array
    ) -> None:
        """Let some cars and tanks follow what the panels can spare, until they are full."""
        rng, bins = self.rng, np.arange(len(hours))
        for group, chance in (
            ("ev_charger", SHARES.solar_cars),
            ("water_heater", SHARES.solar_tanks),
        ):
            if group not in groups or spare_w.max() <= 0 or rng.random() > chance:
                continue
            row, is_car = int(np.argmax(groups == group)), group == "ev_charger"
            amp_w = 690 if is_car and spare_w.max() > 6000 and rng.random() < 0.6 else 230
            least, most = (6, rng.choice([16, 32])) if is_car else (0.3, rng.uniform(8, 14))
            # Some go by the meter, and others by the panels alone.
            others_w = (power_w.sum(0) - power_w[row]) * (rng.random() < 0.7)
            every, step = int(self._between(1, 12)), rng.choice([0.1, 1]) if is_car else 0.05
            amps = (spare_w * rng.uniform(0.9, 1.3) ** (rng.random() < 0.4) - others_w) / amp_w
            amps = (amps[bins // every * every] - rng.uniform(-1, 2) * is_car) // step * step
            patience = np.ones(int(self._between(1, 30)) if is_car else 1)
            offered_w = amp_w * amps.clip(least, most)
            offered_w *= np.convolve(amps >= least, patience)[: len(bins)] > 0
            power_w[row] *= rng.random() < 0.5
            for day in np.unique(hours // 24):
                there = (hours // 24 == day) & (hours % 24 > rng.uniform(3, 14) * is_car)
                room_kwh = self._between(4, 50) if is_car else self._between(2, 12)
                has_room = np.cumsum(offered_w * there) * BIN_HOURS / 1000 < room_kwh
                taken_w = offered_w * there * has_room * (rng.random() < 0.8)
                power_w[row] = np.maximum(power_w[row], taken_w)
            running[row] = power_w[row] > 50

    def _read(self, marked_w: Array) -> tuple[Array, NDArray[np.bool_]]:
        """Return the bins that a meter makes of the appliances, and which are within a run."""
        every, means = METERS[self.rng.integers(len(METERS))]
        count, length = marked_w.shape
        read_w, running = np.abs(marked_w), marked_w > 0
        if every > 1:
            blocks_w = read_w.reshape(count, length // every, every)
            mean = np.full(every, 1 / every, np.float32)
            read_w = (blocks_w @ mean if means else blocks_w[..., every // 2]).repeat(every, 1)
            running = running[:, every // 2 :: every].repeat(every, 1)
        lag = int(self.rng.integers(every))
        last = lag + length - 2 * SAMPLES_PER_BIN
        thirds = [slice(lag + at, last, SAMPLES_PER_BIN) for at in range(SAMPLES_PER_BIN)]
        return (
            np.mean([read_w[:, at] for at in thirds], axis=0),
            np.any([running[:, at] for at in thirds], axis=0),
        )

    def _real_house(self, bins: int) -> tuple[Array, Array, Array, Array]:
        """Return a real home's clock, mains, channels and levels, at another pace and size."""
        rng, library = self.rng, self.library
        weights = np.diff(library.house_bins)[:, 0] ** 0.5
        which = rng.choice(len(weights), p=weights / weights.sum())
        first, last = library.house_bins[which]
        pace, scale = rng.uniform(0.85, 1.15), np.float32(rng.uniform(0.8, 1.2))
        start = rng.integers(first, last - int(bins * pace) - 1)
        rows = library.houses_w[:, start + (np.arange(bins) * pace).astype(np.intp)]
        hours = rows[0, 0] + np.arange(bins, dtype=np.float32) * BIN_HOURS
        return hours, rows[1] * scale, rows[2:] * scale, library.house_levels_w[which] * scale

    def _total(self, power_w: Array, rest_w: Array, plugged: NDArray[np.bool_]) -> Array:
        """Return what the plugs leave, with what is wrong with real supplies, meters and plugs."""
        rng = self.rng
        total_w = power_w.sum(0) + rest_w
        if rng.random() < SHARES.apparent_power:
            # A current clamp reads apparent power, in which a motor looks larger while alone.
            lag = rng.uniform(-0.4, 0.9, len(power_w)).clip(0).astype(np.float32)
            total_w = np.hypot(total_w, lag @ power_w.clip(max=200) + rng.uniform(-130, 110))
        noise = rng.standard_normal((4, len(total_w)), np.float32)
        drift = noise[:2].cumsum(1) * min((inputs.WINDOW_BINS / len(total_w)) ** 0.5, 1)
        drift -= drift.mean(1, keepdims=True)
        volts = drift[0] * rng.uniform(0, 0.0012) + noise[2] * self._between(0.0003, 0.006)
        hum_w = drift[1] * self._between(0.05, 2) + noise[3] * self._between(0.2, 10)
        plugs_w = rng.normal(1, 0.05, int(plugged.sum())) @ power_w[plugged]
        left_w: Array = total_w * (1 + volts) + hum_w - self._late(plugs_w, 0.4)
        return left_w

    def _sun_error(self, sun_w: Array) -> Array:
        """Return what a solar sensor that reports late, or seldom, leaves in the house's total."""
        every = int(self._between(1, 30))
        held_w = sun_w[np.arange(len(sun_w)) // every * every]
        stale = max(self.rng.uniform(-1.5, 1), 0)
        return np.asarray(stale * (held_w - sun_w) + self._late(sun_w, 0.3) - sun_w)

    def _late(self, power_w: Array, most_bins: float) -> Array:
        bins = max(self.rng.uniform(-most_bins, most_bins), 0)
        return np.asarray(power_w - bins * np.diff(power_w, prepend=power_w[0]))

    def _between(self, low: float, high: float) -> float:
        return float(low * (high / low) ** self.rng.random())
