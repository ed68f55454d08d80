"""Reads the evidence back as rows of bins."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from ...evidence import Evidence, MainsDay
from ...home import Home, Role
from ...units import BIN_S, BINS_PER_HOUR, Floats32
from .series import BINS_PER_DAY, bin_at, bridged, known

# The quietest bins of these days show what each phase draws with nothing running.
QUIET_BINS = 4 * BINS_PER_DAY
# The phases fit the house if they claim this much more than it drew for less than this share of the
# time. An inverter on one phase breaks that.
SLACK_W, MOST_MISFITS = 200.0, 0.1


@dataclass(frozen=True, slots=True)
class Stretch:
    """Some bins of a home, from bin `start` on. NaN is unknown."""

    start: int
    # What the plugs and the loads that follow a state leave of the house, and what they draw.
    mains_w: Floats32
    plugs_w: Floats32
    # A row for each of two legs or three phases, and none for any other meter.
    phases_w: Floats32
    outdoors_c: Floats32
    sun_w: Floats32

    @property
    def end(self) -> int:
        """Return the number of the bin after the last."""
        return self.start + len(self.mains_w)

    def bins(self, first: int, last: int) -> slice:
        """Return where some bins are in its rows."""
        return slice(max(first - self.start, 0), max(last - self.start, 0))

    def imbalance_w(self) -> Floats32 | None:
        """Return how far each phase is above their mean, unless they are mostly unknown.

        A balanced load or inverter does not show in this, however slow its own sensor is.
        """
        if not len(self.phases_w):
            return None
        seen = np.isfinite(self.mains_w)
        all_seen = seen & np.isfinite(self.phases_w).all(0)
        if all_seen.sum() <= seen.sum() / 2:
            return None
        imbalance_w = np.where(all_seen, self.phases_w - self.phases_w.mean(0), np.nan)
        return np.array([bridged(row) for row in imbalance_w], np.float32)


@dataclass(frozen=True, slots=True)
class Signal:
    """A home's evidence, and which of its sensors are the phases, the thermometer and solar."""

    evidence: Evidence = field(default_factory=Evidence)
    phases: tuple[str, ...] = ()
    thermometer: str = ""
    solar: tuple[str, ...] = ()

    @classmethod
    def of(cls, home: Home, evidence: Evidence) -> Signal:
        """Pick the sensors."""
        grid = tuple(sensor.id for sensor in home.with_role(Role.MAINS))
        # Where export has sensors of its own, a phase shows nothing while it exports.
        phases = grid if len(grid) in (2, 3) and not home.with_role(Role.EXPORT) else ()
        thermometer = next((it.id for it in home.with_role(Role.TEMPERATURE)), "")
        return cls(evidence, phases, thermometer, tuple(it.id for it in home.with_role(Role.SOLAR)))

    @property
    def end(self) -> int:
        """Return the bin after the last that there is evidence of."""
        return max((bin_at(it.start) + len(it.remainder_w) for it in self._days()), default=0)

    def read(self, first: int, last: int) -> Stretch:
        """Return some bins."""

        def sensor(key: str) -> Floats32:
            return self._row(first, last, lambda day: day.sensors_w.get(key))

        mains_w, plugs_w = self.mains_w(first, last), self._row(first, last, lambda it: it.plugs_w)
        if self.evidence.explained.loads:
            plugs_w += self.remainder_w(first, last) - mains_w
        return Stretch(
            first,
            mains_w,
            known(plugs_w),
            np.array([sensor(it) for it in self.phases], np.float32).reshape(-1, last - first),
            sensor(self.thermometer),
            sum((known(sensor(it)) for it in self.solar), np.zeros_like(mains_w)).clip(0),
        )

    def mains_w(self, first: int, last: int) -> Floats32:
        """Return what the plugs, and the loads that follow a state, left in some bins."""
        explained = self.evidence.explained
        return explained.left_w(first, last) if explained.loads else self.remainder_w(first, last)

    def remainder_w(self, first: int, last: int) -> Floats32:
        """Return what the plugs left in some bins."""
        return self._row(first, last, lambda day: day.remainder_w).clip(0)

    def lent_w(self, load: str, first: int, last: int) -> Floats32:
        """Return what a lent plug measured in some bins."""
        return self._row(first, last, lambda day: day.lent_w.get(load))

    def first_bin(self, since: int, until: int) -> int:
        """Return the start of the first hour between two bins that has any evidence."""
        starts = (max(bin_at(it.start), since) for it in self._days() if bin_at(it.end) > since)
        return min([until, *starts]) // BINS_PER_HOUR * BINS_PER_HOUR

    def last_lent(self, load: str, until: int) -> int:
        """Return the bin after the last, up to `until`, that a lent plug measured."""
        ends = [0]
        for day in self._days():
            start = bin_at(day.start)
            seen = np.isfinite(day.lent_w.get(load, []))[: max(until - start, 0)]
            ends += (start + 1 + np.flatnonzero(seen)[-1:]).tolist()
        return max(ends)

    def own_phases_w(self, stretch: Stretch) -> Floats32 | None:
        """Return what each of three phases has beyond what they share, plugs included."""
        # At 120 V, a dryer is what the two legs share.
        if len(self.phases) != 3 or (imbalance_w := stretch.imbalance_w()) is None:
            return None
        days = self.read(stretch.end - QUIET_BINS, stretch.end)
        rows_w = np.vstack([days.mains_w + days.plugs_w, days.phases_w - days.phases_w.mean(0)])
        rows_w = rows_w[:, np.isfinite(rows_w).all(0)]
        # A solar sensor that lags digs brief holes, so the very lowest bins are not enough.
        count = rows_w.shape[1] // 30
        quiet = np.argpartition(rows_w[0], count)[: count + 1]
        floor_w, *idle_w = np.median(rows_w[:, quiet], axis=1)
        raised_w = imbalance_w - np.array(idle_w, np.float32)[:, None]
        own_w, house_w = raised_w - raised_w.min(0), stretch.mains_w + stretch.plugs_w
        misfits = own_w.sum(0) > 1.1 * (house_w - floor_w) + SLACK_W
        return None if misfits.mean() > MOST_MISFITS else np.where(np.isnan(house_w), np.nan, own_w)

    def _days(self) -> list[MainsDay]:
        return [*self.evidence.mains_days.values(), *filter(None, [self.evidence.mains_today])]

    def _row(self, first: int, last: int, pick: Callable[[MainsDay], Floats32 | None]) -> Floats32:
        found = np.full(last - first, np.nan, np.float32)
        since, until = (first - BINS_PER_DAY) * BIN_S, last * BIN_S
        for day in self._days():
            if since < day.start < until and (row := pick(day)) is not None:
                start = bin_at(day.start)
                part = row[max(first - start, 0) : last - start]
                found[max(start - first, 0) :][: len(part)] = part
        # A closed day is kept to the watt, and closing it must change nothing.
        return found.round(out=found)
