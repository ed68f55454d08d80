"""The part of the mains that the states explain, which no other estimator needs to see."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from ..units import BIN_S, Floats, Floats32
from .learning import LATE_S
from .load import StateLoad
from .log import Log, area
from .modulation import READ_BINS, Modulation

# A step is a load's if it is this near in size. The meter may have been this slow to show it.
SAME_SIZE, SLOWEST_METER_S = 0.25, 75.0


def _unknown_w(first: int, last: int) -> Floats32:
    return np.full(last - first, np.nan, np.float32)


@dataclass(slots=True)
class Explained:
    """The entities' levels and the loads that follow them. It is made afresh from the store."""

    logs: dict[str, Log] = field(default_factory=dict)
    loads: dict[str, StateLoad] = field(default_factory=dict)
    # Returns what the plugs leave of the mains, between two bins.
    mains_w: Callable[[int, int], Floats32] = _unknown_w
    # The loads that do not modulate, together, so that forty cost a reader no more than one.
    _steady: Log = field(default_factory=Log)

    def add_up(self) -> None:
        """Catch up with a change to the loads."""
        steady = (it for it in self.loads.values() if not it.modulation)
        own = [(it, *self.unplugged(it).between()) for it in steady]
        times = np.concatenate([np.zeros(0), *(times[1:] for _, times, _ in own)])
        steps_w = np.concatenate([np.zeros(0), *(np.diff(it.power_w(at)) for it, _, at in own)])
        order = np.argsort(times, kind="stable")
        self._steady = Log.of(times[order], np.cumsum(steps_w[order]).round(1))

    def note(self, time: float, load: StateLoad, before: float, level: float) -> None:
        """Take a change in a load's level."""
        if not (load.modulation or load.is_on_plug):
            before_w, power_w = load.power_w(np.array([before, level])).tolist()
            self._steady.add(time, round(self._steady.latest + power_w - before_w, 1))

    def log(self, load: StateLoad) -> Log:
        """Return a load's levels."""
        return self.logs.get(load.followed) or Log()

    def unplugged(self, load: StateLoad) -> Log:
        """Return a load's levels as the mains sees them, which is off while a plug measures it."""
        return self.log(load).except_in(load.plugged, 0.0)

    def drawn_w(self, load: StateLoad, start: float, end: float) -> tuple[Floats, Floats]:
        """Return when a load's power changed between two times, and to what."""
        times, levels = self.unplugged(load).between(start, end)
        if load.modulation is None:
            return times, load.power_w(levels)
        first, last = int(start // BIN_S), math.ceil(end / BIN_S)
        power_w = self._modulated_w(load, load.modulation, first, max(last, first + 1), whole=True)
        edges = np.union1d(times, _edges(first, len(power_w))[1:-1])
        on = levels[np.searchsorted(times, edges, "right") - 1] > 0
        return edges, power_w[(edges // BIN_S).astype(np.intp) - first] * on

    def power_w(self, load: StateLoad, now: float) -> float:
        """Return what a load draws now."""
        level = self.log(load).latest
        if load.is_on_plug or not level > 0:
            return 0.0
        if load.modulation is None:
            return float(load.power_w(np.array(level)))
        last = int(now // BIN_S)
        return float(self._modulated_w(load, load.modulation, last - 1, last, whole=True)[0])

    def left_w(self, first: int, last: int) -> Floats32:
        """Return what the loads leave of some bins of the mains."""
        left_w = self.mains_w(first, last) - self._total_w(first, last).round()
        return left_w.clip(0).astype(np.float32)

    def shares_w(self, first: int, last: int, loads: Iterable[str]) -> Iterator[tuple[str, Floats]]:
        """Yield some loads' power in some bins, within the mains. NaN is unknown."""
        edges = _edges(first, last - first)
        fits = np.minimum(self.mains_w(first, last) / self._total_w(first, last).clip(1e-9), 1)
        for id_ in loads:
            load = self.loads[id_]
            power_w = _means(*self.drawn_w(load, edges[0], edges[-1]), edges)
            for start, end in load.rejected:
                power_w[(edges[1:] > start) & (edges[:-1] < end)] = 0
            yield id_, power_w * fits

    def made(self, time: float, step_w: float) -> bool:
        """Return whether loads that follow a state made a step in the mains."""
        if not self.loads:
            return False
        near = time - SLOWEST_METER_S, time + 2 * LATE_S
        for load in self.loads.values():
            if load.modulation and (np.diff(self.log(load).between(*near)[1]) * step_w > 0).any():
                return True
        _, total_w = self._steady.between(*near)
        moves_w = np.triu(total_w - total_w[:, None])
        return bool((np.abs(moves_w - step_w) <= SAME_SIZE * abs(step_w)).any())

    def without_steady_w(self, first: int, last: int) -> Floats32:
        """Return what the loads that do not modulate leave of some bins of the mains."""
        return (self.mains_w(first, last) - self._steady_w(first, last)).astype(np.float32)

    def on(self, load: StateLoad, first: int, last: int) -> Floats:
        """Return the share of each of some bins for which a load was on."""
        edges = _edges(first, last - first)
        times, levels = self.unplugged(load).between(edges[0], edges[-1])
        return _means(times, (levels > 0).astype(np.float64), edges)

    def _steady_w(self, first: int, last: int) -> Floats:
        edges = _edges(first, last - first)
        return _means(*self._steady.between(edges[0], edges[-1]), edges)

    def _total_w(self, first: int, last: int) -> Floats:
        total_w = self._steady_w(first, last)
        for load in self.loads.values():
            if load.modulation:
                total_w += self._modulated_w(load, load.modulation, first, last, whole=False)
        return total_w

    def _modulated_w(
        self, load: StateLoad, modulation: Modulation, first: int, last: int, *, whole: bool
    ) -> Floats:
        """Return its mean power in some bins, or with `whole` its power while on in each."""
        wide = first - READ_BINS, last + READ_BINS
        on, own = self.on(load, *wide), slice(READ_BINS, -READ_BINS)
        power_w = modulation.power_w(self.without_steady_w(*wide), on == 1)[own]
        return power_w if whole else power_w * on[own]


def _edges(first: int, count: int) -> Floats:
    return BIN_S * np.arange(first, first + count + 1, dtype=np.float64)


def _means(times: Floats, values: Floats, edges: Floats) -> Floats:
    means: Floats = np.diff(area(times, values, edges)) / BIN_S
    return means
