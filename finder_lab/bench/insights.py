"""`bench insights`: how often a lasting rise is told, and how often one is told unprovoked."""

import zlib
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from river.drift import PageHinkley

from custom_components.appliance_finder.engine import (
    DAY_S,
    HOUR_S,
    Engine,
    Floats,
    Home,
    Insight,
    InsightType,
    Models,
    NamePlug,
    Role,
    Sensor,
    floor_to,
)
from custom_components.appliance_finder.models import load_models
from finder_tools.table import print_table
from finder_tools.trace import Trace

from ..recordings import plug_recordings, read_channels, read_index

_STEP_S = 300
_HOUR, _DAY = round(HOUR_S / _STEP_S), round(DAY_S / _STEP_S)
_MOST_DAYS, _WITHIN = 60, 4 * _DAY
# A rise begins this often, and so at every time of the day.
_EVERY = 61 * _HOUR
_HEADER = ("Detector", "Days", "Rises", "Told in four days", "Unprovoked", "In 90 days")


@dataclass(frozen=True, slots=True)
class _Rise:
    name: str
    role: Role
    told_as: InsightType
    raised: Callable[[Floats], Floats]
    # For Page-Hinkley: a day's level, and the best settings on the development recordings.
    level: Callable[[Floats], float]
    delta: float
    threshold: float


_ALWAYS_ON = _Rise(
    "Always-on, 50 W", Role.MAINS, InsightType.ALWAYS_ON_ROSE, lambda it: it + 50, np.min, 5, 60
)
_FRIDGE = _Rise(
    "A fridge, 40%",
    Role.PLUG,
    InsightType.USES_MORE,
    lambda it: it * 1.4,
    lambda it: float(np.log1p(it.mean())),
    0.1,
    0.2,
)


@dataclass(slots=True)
class _Product:
    """The engine, fed one sensor."""

    rise: _Rise
    engine: Engine

    @classmethod
    def at(cls, start: float, rise: _Rise, models: Models) -> _Product:
        engine = Engine(Home((Sensor("power", rise.role),)), models)
        engine.advance(start)
        if rise.role is Role.PLUG:
            engine.command(NamePlug("power", "fridge"))
        return cls(rise, engine)

    def fork(self) -> _Product:
        engine = self.engine
        return _Product(self.rise, Engine.restore(engine.save(), engine.home, engine.models))

    def notices(self, means_w: Floats) -> int:
        start = self.engine.now
        events = self.engine.feed(
            (start + _STEP_S * at, "power", None if np.isnan(it) else it)
            for at, it in enumerate(means_w.tolist())
        )
        events += self.engine.advance(start + _STEP_S * len(means_w))
        return sum(isinstance(it, Insight) and it.type is self.rise.told_as for it in events)


@dataclass(slots=True)
class _River:
    """river's Page-Hinkley detector, given each day's level."""

    rise: _Rise
    detector: PageHinkley
    today_w: Floats = field(default_factory=lambda: np.zeros(0))

    def fork(self) -> _River:
        return deepcopy(self)

    def notices(self, means_w: Floats) -> int:
        means_w, count = np.append(self.today_w, means_w), 0
        whole_w, self.today_w = np.split(means_w, [len(means_w) // _DAY * _DAY])
        for day_w in whole_w.reshape(-1, _DAY):
            if np.isfinite(day_w).mean() >= 0.75:
                self.detector.update(self.rise.level(day_w[np.isfinite(day_w)]))
                count += self.detector.drift_detected
        return count


@dataclass(slots=True)
class _Score:
    days: float = 0.0
    told: list[bool] = field(default_factory=list)
    unprovoked: int = 0

    def play(self, detector: _Product | _River, means_w: Floats) -> None:
        """Play a recording as it is. Every few days, a copy of the detector is given a rise."""
        known = np.isfinite(means_w)

        def can_judge(start: int) -> bool:
            """Return whether four days are recorded from here, and seven of the 14 before."""
            before, after = known[max(start - 14 * _DAY, 0) : start], known[start:][:_WITHIN]
            return bool(before.sum() >= 7 * _DAY and after.sum() >= 0.9 * _WITHIN)

        self.days += sum(map(can_judge, range(0, len(means_w), _HOUR))) / 24
        for start in range(0, len(means_w), _EVERY):
            if can_judge(start):
                raised_w = detector.rise.raised(means_w[start : start + _WITHIN])
                self.told.append(detector.fork().notices(raised_w) > 0)
            self.unprovoked += detector.notices(means_w[start : start + _EVERY])

    def cells(self) -> tuple[object, ...]:
        rate = f"{90 * self.unprovoked / self.days:.1f}"
        return round(self.days), len(self.told), f"{np.mean(self.told):.0%}", self.unprovoked, rate


def main(data: Path) -> None:
    """Print the scores. The limits were chosen without the recordings that are held out."""
    models = load_models()
    recordings = [(rise, owner, *_means(trace)) for rise, owner, trace in _recordings(data)]
    for part, parity in (("held out", 1), ("development", 0)):
        for rise in (_ALWAYS_ON, _FRIDGE):
            ours, theirs, count = _Score(), _Score(), 0
            for of, owner, start, means_w in recordings:
                is_long = np.isfinite(means_w).sum() >= 11 * _DAY
                if of is rise and is_long and zlib.crc32(owner.encode()) % 2 == parity:
                    count += 1
                    ours.play(_Product.at(start, rise, models), means_w)
                    detector = PageHinkley(7, rise.delta, rise.threshold, alpha=1, mode="up")
                    theirs.play(_River(rise, detector), means_w)
            rows = [("The engine", *ours.cells()), ("Page-Hinkley", *theirs.cells())]
            print_table(f"{rise.name}: {count} recordings, {part}", _HEADER, rows)


def _recordings(data: Path) -> Iterator[tuple[_Rise, str, Trace]]:
    """Yield each mains and fridge, with the home or the appliance that it is of."""
    for row in read_index(data / "houses" / "index.csv"):
        channels = read_channels(data / "houses" / row["file"])
        yield _ALWAYS_ON, row["home"], channels["mains"]
        # The fridges of REDD are among the plugs.
        if "fridge" in channels and row["source"] != "redd":
            yield _FRIDGE, row["home"], channels["fridge"]
    for it in plug_recordings(data):
        if it.kind == "fridge":
            yield _FRIDGE, it.appliance, it.trace()


def _means(trace: Trace) -> tuple[float, Floats]:
    """Return the first recorded days as means of five minutes, and when they start."""
    start = floor_to(trace.times[np.isfinite(trace.values)][0], HOUR_S)
    count = int((trace.times[-1] - start) // _STEP_S)
    known = Trace(trace.times, np.isfinite(trace.values) * 1.0).means(start, _STEP_S, count) > 0.99
    means_w = np.where(known, trace.means(start, _STEP_S, count), np.nan)
    return start, means_w[: np.searchsorted(known.cumsum(), _MOST_DAYS * _DAY)]
