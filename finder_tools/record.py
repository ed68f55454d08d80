"""Keeps all that the engine reports during a replay. The engine itself keeps a month of hours."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from custom_components.appliance_finder.engine import (
    BIN_S,
    DAY_S,
    HOUR_S,
    WS_PER_KWH,
    Amended,
    Announcement,
    Booked,
    Event,
    Fault,
    Floats,
    Moved,
    Prices,
    Run,
    Settled,
    Solved,
)
from custom_components.appliance_finder.engine.runs.corrections import corrected
from custom_components.appliance_finder.engine.state import is_plug_load

_DAY_BINS = round(DAY_S / BIN_S)
_HOUR_BINS = round(HOUR_S / BIN_S)
# Most bookings are for the last day or two. Beyond this many days, a load's oldest is compressed.
_OPEN_DAYS = 12


@dataclass(slots=True)
class _Account:
    """One load's power in bins, a day at a time, so that a steady or idle day costs little."""

    opened: dict[int, Floats] = field(default_factory=dict)
    packed: dict[int, bytes] = field(default_factory=dict)

    def read(self, day: int) -> Floats:
        if day in self.packed:
            return np.frombuffer(zlib.decompress(self.packed[day])).copy()
        return self.opened[day] if day in self.opened else np.zeros(_DAY_BINS)

    def open(self, day: int) -> Floats:
        if day not in self.opened:
            if len(self.opened) == _OPEN_DAYS:
                oldest = min(self.opened)
                self.packed[oldest] = zlib.compress(self.opened.pop(oldest).tobytes(), 1)
            self.opened[day] = self.read(day)
            self.packed.pop(day, None)
        return self.opened[day]


@dataclass(slots=True)
class Record:
    """Every load's power and runs, and every announcement, from `start` on."""

    start: float
    runs: defaultdict[str, list[Run]] = field(default_factory=lambda: defaultdict(list))
    announcements: list[Announcement] = field(default_factory=list)
    named: set[str] = field(default_factory=set)
    faults: set[tuple[Fault, str | None]] = field(default_factory=set)
    prices: Prices | None = None
    _accounts: defaultdict[str, _Account] = field(default_factory=lambda: defaultdict(_Account))

    def take(self, event: Event) -> None:
        """Keep what an event says."""
        match event:
            case Announcement():
                self.announcements.append(event)
            case Settled():
                self.runs[event.load].append(event.run)
            case Amended():
                runs = self.runs[event.load]
                for index in reversed(range(len(runs))):
                    if runs[index].end <= event.run.start:
                        break
                    runs[index] = event.apply(runs[index])
            case Booked():
                self._book(event)
                if not is_plug_load(event.load):
                    self.runs[event.load] = corrected(self.runs[event.load], event)
            case Solved():
                before_w = self._account_w(event.load, event.start, len(event.power_w))
                self._book(Booked(event.load, event.start, np.nan_to_num(event.power_w - before_w)))
                self.runs[event.load] = event.apply(self.runs[event.load])
            case Moved():
                self._move(event)

    def take_prices(self, prices: Prices | None) -> None:
        """Keep the engine's month of prices. This must be done at least every four weeks."""
        if prices and self.prices:
            # Its first days lack what charged the battery before them.
            prices = self.prices.then(prices, prices.start + 2 * DAY_S)
        self.prices = prices

    def hourly_kwh(self, hours: int, parts: int = 1) -> dict[str, Floats]:
        """Return each load's energy in the first hours, or in equal parts of them."""
        return {
            load: np.concatenate(
                [
                    account.read(day).reshape(-1, _HOUR_BINS // parts).sum(axis=1)
                    * BIN_S
                    / WS_PER_KWH
                    for day in range(hours // 24 + 1)
                ]
            )[: hours * parts]
            for load, account in self._accounts.items()
        }

    def minutes_w(self, loads: Iterable[str], minutes: range) -> Iterator[Floats]:
        """Yield the one-minute means of some loads together, a day at a time."""
        accounts = [self._accounts[load] for load in loads if load in self._accounts]
        length = _DAY_BINS // 2
        for day in range(minutes.start // length, (minutes.stop - 1) // length + 1):
            power_w = sum((account.read(day) for account in accounts), np.zeros(_DAY_BINS))
            wanted = slice(max(minutes.start - day * length, 0), minutes.stop - day * length)
            yield np.maximum(power_w, 0).reshape(-1, 2).mean(axis=1)[wanted]

    def _account_w(self, load: str, start: float, count: int) -> Floats:
        day, at = divmod(round((start - self.start) / BIN_S), _DAY_BINS)
        days = range(day, day + (at + count) // _DAY_BINS + 1)
        return np.concatenate([self._accounts[load].read(it) for it in days])[at : at + count]

    def _book(self, booked: Booked) -> None:
        first = round((booked.start - self.start) / BIN_S)
        power_w, first = booked.power_w[max(-first, 0) :], max(first, 0)
        while len(power_w):
            day, at = divmod(first, _DAY_BINS)
            part_w, power_w = power_w[: _DAY_BINS - at], power_w[_DAY_BINS - at :]
            self._accounts[booked.load].open(day)[at : at + len(part_w)] += part_w
            first += len(part_w)

    def _move(self, moved: Moved) -> None:
        source, target = self._accounts[moved.load], self._accounts[moved.to]
        edges = (np.array([moved.since, moved.until]) - self.start) / BIN_S
        for day in sorted([*source.opened, *source.packed]):
            span = slice(*np.clip(edges - day * _DAY_BINS, 0, _DAY_BINS).astype(int))
            if span.start < span.stop:
                target.open(day)[span] += source.open(day)[span]
                source.open(day)[span] = 0
        runs = self.runs[moved.load]
        self.runs[moved.to] += filter(moved.takes, runs)
        self.runs[moved.load] = [run for run in runs if not moved.takes(run)]
