"""The evidence: watts and seconds, from which every cache can be worked out again.

Like the facts, it opens in every later release. docs/how-it-works/store.md describes it.
"""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

import numpy as np

from .states.explained import Explained
from .units import BIN_S, DAY_S, HOUR_S, Floats, Floats32, Time, floor_to

MAINS_DAYS = 31
# A lent load is learnt from its last days on the plug, however long ago those were.
LENT_DAYS = 15
# A step's row has these columns. Its time is in seconds from the day's start.
STEP_COLUMNS = ("time", "delta_w", "reactive_var", "surge_w", "rise_s", "doubtful", "plugged")


@dataclass(frozen=True, slots=True, eq=False)
class Curve:
    """A plug's power, as steps that hold their mean."""

    start: Time
    lengths_s: Floats32
    # In tenths of a watt. NaN is unavailable.
    levels_dw: Floats32
    power_factor: float | None = None

    def readings(self) -> tuple[Floats, Floats]:
        """Return when each step begins, with one more for the end, and its power."""
        times = self.start + np.cumsum(np.append(0.0, self.lengths_s))
        return times, np.append(self.levels_dw.astype(np.float64) / 10, np.nan)


@dataclass(slots=True, eq=False)
class PlugDay:
    """One day, from four in the morning, of the plugs for which it still teaches something."""

    start: Time
    curves: dict[str, Curve] = field(default_factory=dict)


@dataclass(slots=True, eq=False)
class MainsDay:
    """The mains up to a midnight, UTC, as the mean watts in each bin. NaN is unknown."""

    start: Time
    # What the plugs leave of the house, and what they draw together.
    remainder_w: Floats32
    plugs_w: Floats32
    # Each phase, each export, solar and battery sensor, and the outdoor temperature in °C.
    sensors_w: dict[str, Floats32] = field(default_factory=dict)
    lent_w: dict[str, Floats32] = field(default_factory=dict)
    steps: Floats32 = field(default_factory=lambda: np.zeros((0, len(STEP_COLUMNS)), np.float32))
    # By entity, a row for each change: seconds from the start, and its level. It begins at zero.
    states: dict[str, Floats32] = field(default_factory=dict)

    @property
    def end(self) -> float:
        """Return when its last bin ends."""
        return self.start + BIN_S * len(self.remainder_w)

    @property
    def seen_bins(self) -> int:
        """Return how many of its bins are known."""
        return int(np.isfinite(self.remainder_w).sum())


def day_name(day: PlugDay | MainsDay) -> str:
    """Return the name that a closed day is kept under. Names sort by time."""
    what = "plugs" if isinstance(day, PlugDay) else "mains"
    return f"{what}-{datetime.fromtimestamp(day.start, UTC):%Y%m%dT%H%M%S}"


@dataclass(slots=True)
class Evidence:
    """The closed days by name, which do not change, and the day in progress."""

    plug_days: dict[str, PlugDay] = field(default_factory=dict)
    mains_days: dict[str, MainsDay] = field(default_factory=dict)
    mains_today: MainsDay | None = None
    # The plugs work on their own outlines of today, which are copied here for each save.
    plugs_today: list[PlugDay] = field(default_factory=list)
    # The level that each entity has now.
    levels: dict[str, float] = field(default_factory=dict)
    explained: Explained = field(init=False, default_factory=Explained)

    def add_curve(self, plug: str, day_start: float, curve: Curve) -> None:
        """Keep a plug's day that is over."""
        day = PlugDay(day_start)
        self.plug_days.setdefault(day_name(day), day).curves[plug] = curve

    def curve(self, plug: str, day_start: float) -> Curve | None:
        """Return one of a plug's days, which may be the one in progress."""
        today = (day for day in self.plugs_today if day.start == day_start)
        closed = self.plug_days.get(day_name(PlugDay(day_start)))
        found = (day.curves.get(plug) for day in (*today, closed) if day)
        return next(filter(None, found), None)

    def keep_curves(self, wanted: Collection[tuple[str, float]]) -> None:
        """Forget the plugs' days other than these, each given as its plug and its start."""
        for day in self.plug_days.values():
            day.curves = {
                it: curve for it, curve in day.curves.items() if (it, day.start) in wanted
            }
        self.plug_days = {name: day for name, day in self.plug_days.items() if day.curves}

    def add_bin(
        self,
        end: float,
        remainder_w: float,
        plugs_w: float,
        sensors_w: Mapping[str, float],
        lent_w: Mapping[str, float],
    ) -> None:
        """Keep a bin of the mains."""
        day = self._mains_day(end - BIN_S)
        at = round((end - day.start) / BIN_S) - 1
        day.remainder_w[at], day.plugs_w[at] = remainder_w, plugs_w
        for kept, new in ((day.sensors_w, sensors_w), (day.lent_w, lent_w)):
            for key, power_w in new.items():
                if key not in kept:
                    kept[key] = np.full_like(day.plugs_w, np.nan)
                kept[key][at] = power_w

    def forget_mains_since(self, since: float) -> None:
        """Make the latest bins unknown."""
        if day := self.mains_today:
            day.remainder_w[max(round((since - day.start) / BIN_S), 0) :] = np.nan
        for name, day in self.mains_days.items():
            if day.end > since:
                before = day.start + BIN_S * np.arange(len(day.remainder_w)) < since
                kept_w = np.where(before, day.remainder_w, np.float32(np.nan))
                self.mains_days[name] = replace(day, remainder_w=kept_w)

    def scale_house(self, start: float, shares: Floats) -> None:
        """Correct a house that was read too high, given what is left of each hour from `start`."""

        def at(times: Floats) -> Floats32:
            hours = ((times - start) // HOUR_S).astype(np.intp)
            return np.asarray(shares[hours.clip(0, len(shares) - 1)], np.float32)

        def scaled(day: MainsDay) -> MainsDay:
            left = at(day.start + BIN_S * np.arange(len(day.plugs_w), dtype=np.float64))
            steps = day.steps.copy()
            steps[:, 1:4] *= at(day.start + steps[:, 0].astype(np.float64))[:, None]
            remainder_w = (day.remainder_w + day.plugs_w) * left - day.plugs_w
            return replace(day, remainder_w=remainder_w.round(), steps=steps)

        self.mains_days = {name: scaled(day) for name, day in self.mains_days.items()}
        self.mains_today = self.mains_today and scaled(self.mains_today)

    def add_step(self, row: Sequence[float]) -> None:
        """Keep a step in the mains, given as STEP_COLUMNS with its real time."""
        day = self.mains_today or self._mains_day(row[0])
        new = np.array([[row[0] - day.start, *row[1:]]], np.float32)
        day.steps = np.concatenate([day.steps, new])

    def add_level(self, time: float, entity: str, level: float, *, has_mains: bool) -> None:
        """Keep a change in an entity's level. Without a mains, it teaches nothing."""
        if has_mains:
            day = self._mains_day(time)
            row = np.array([[time - day.start, level]], np.float32)
            day.states[entity] = np.concatenate([day.states.get(entity, row[:0]), row])
        self.levels[entity] = level

    def close_mains_day(self) -> None:
        """Put the day in progress away, to the watt and up to its last known bin."""
        day, self.mains_today = self.mains_today, None
        if day and day.seen_bins:
            count = np.flatnonzero(np.isfinite(day.remainder_w))[-1] + 1

            def cut(rows: dict[str, Floats32]) -> dict[str, Floats32]:
                return {key: row[:count].round() for key, row in rows.items()}

            self.add_mains_day(
                replace(
                    day,
                    remainder_w=day.remainder_w[:count].round(),
                    plugs_w=day.plugs_w[:count].round(),
                    sensors_w=cut(day.sensors_w),
                    lent_w=cut(day.lent_w),
                )
            )

    def add_mains_day(self, day: MainsDay) -> None:
        """Keep a closed day, unless more is known of it already, as after an old backup."""
        known = self.mains_days.get(day_name(day))
        if known is None or known.seen_bins < day.seen_bins:
            self.mains_days[day_name(day)] = day

    def keep_mains_days(self, lent: Collection[str]) -> None:
        """Keep a month of what was seen, and the days that these loads are learnt from.

        Days are counted, not dated, so that a clock which runs ahead pushes none out.
        """
        days = sorted(self.mains_days.items(), reverse=True)
        wanted = set(_latest(days, MAINS_DAYS))
        for load in lent:
            wanted.update(_latest([it for it in days if load in it[1].lent_w], LENT_DAYS))
        self.mains_days = {name: day for name, day in self.mains_days.items() if name in wanted}

    def mains_until(self, now: float) -> list[MainsDay]:
        """Return the days of the mains in order, the one in progress too."""
        today = self.mains_today
        until = today.start if today else now
        closed = [day for _, day in sorted(self.mains_days.items()) if day.start < until]
        return [*closed, today] if today else closed

    def _mains_day(self, time: float) -> MainsDay:
        if self.mains_today and time >= self.mains_today.end:
            self.close_mains_day()
        if self.mains_today is None:
            start = floor_to(time, BIN_S)
            unknown = np.full(math.ceil((DAY_S - start % DAY_S) / BIN_S), np.nan, np.float32)
            states = {key: np.array([[0, it]], np.float32) for key, it in self.levels.items() if it}
            self.mains_today = MainsDay(start, unknown, unknown.copy(), states=states)
        return self.mains_today


def _latest(days: list[tuple[str, MainsDay]], count: int) -> Iterator[str]:
    """Yield the names of days, given newest first, until they add up to that many whole ones."""
    left_s = count * DAY_S
    for name, day in days:
        if left_s <= 0:
            return
        left_s -= day.end - day.start
        yield name
