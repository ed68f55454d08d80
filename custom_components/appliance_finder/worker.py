"""Owns the engine and its files. Everything here blocks, and one caller at a time may enter."""

import math
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, cast

from .engine import (
    DAY_S,
    HOUR_S,
    REVIEW_S,
    WARN_S,
    Announcement,
    ApplianceStatus,
    Command,
    Confirm,
    Engine,
    Fault,
    Home,
    LiveStatus,
    Models,
    NamePlug,
    RaiseTotals,
    Reading,
    Recall,
    Resume,
    Suggested,
    Suggestion,
    TeachLoad,
    decode,
    encode,
)
from .store.files import Journal, StoreProblem, store_files

# After a crash, this much history at most is read again.
_SNAPSHOT_S = 6 * HOUR_S


@dataclass(frozen=True, slots=True)
class View:
    """What changes slowly. Totals are keyed by appliance, and by always-on and other."""

    appliances: dict[str, ApplianceStatus] = field(default_factory=dict)
    totals_kwh: dict[str, float] = field(default_factory=dict)
    plugged_in: dict[str, str | None] = field(default_factory=dict)
    suggestions: list[Suggestion] = field(default_factory=list)
    faults: set[tuple[Fault, str | None]] = field(default_factory=set)
    store_problems: dict[StoreProblem, Path] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Update:
    """What there is to publish. All of it is already safe on disk."""

    news: list[Announcement | Suggested]
    live: dict[str, LiveStatus]
    view: View | None
    due: float


class Worker:
    """Feeds the engine, stores it, and says what to show."""

    def __init__(self, folder: Path, entry_id: str, home: Home, models: Models) -> None:
        """Open the stores. What cannot be read is learnt again from history."""
        self._snapshot, self._journal_file = store_files(folder, entry_id)
        restored = self._snapshot.load(partial(_restore, home, models))
        self.engine = restored or Engine(home, models)
        self.journal = self._journal_file.load(partial(decode, Journal)) or Journal()
        self._news: list[Announcement | Suggested] = []
        self._history_until = 0.0
        self._viewed = self._counted = -math.inf
        self._saved = self.engine.now

    def begin_history(self, until: float) -> None:
        """Prepare to read history, some of which may have been announced already."""
        self._history_until = until
        self.engine.command(Recall(self.journal.announced, until))

    def end_history(self, until: float) -> None:
        """Go on to live readings."""
        self.advance([], until)
        self.command(Resume())

    def raise_totals(self) -> None:
        """Make sure that no total starts lower than it was shown."""
        self.engine.command(RaiseTotals(self.journal.totals_kwh))

    def feed(self, readings: Iterable[Reading]) -> None:
        """Pass readings on, and keep what is worth telling."""
        self._news += [
            event
            for event in self.engine.feed(readings)
            if isinstance(event, Announcement)
            or (isinstance(event, Suggested) and event.at > self._history_until)
        ]

    def advance(self, readings: list[Reading], now: float) -> None:
        """Bring the engine up to the present."""
        self.feed([*readings, (now, "", None)])

    def command(self, command: Command) -> str | None:
        """Carry out a command, and return the id of the appliance that it made, if any."""
        made = self.engine.command(command)
        self.feed([])
        return made

    def add(self, command: Confirm | NamePlug | TeachLoad, name: str) -> str:
        """Carry out a command that makes an appliance, and return its id."""
        key = cast(str, self.command(command))
        self.journal.new_names[key] = name
        return key

    def update(self, *, taught: bool = False) -> Update:
        """Store what needs it, and return what to publish."""
        engine, now = self.engine, self.engine.now
        news, self._news = self._news, []
        counts = taught or now // REVIEW_S != self._counted // REVIEW_S
        if counts or news:
            # Totals move each quarter of an hour and with a run, which spares the recorder.
            moved = {event.appliance for event in news if isinstance(event, Announcement)}
            self._write_journal(None if counts else moved)
        if counts:
            self._counted = now
        retry = counts and StoreProblem.UNWRITABLE in self._snapshot.problems
        if taught or retry or now - self._saved >= _SNAPSHOT_S:
            self._write_snapshot()
        view = None
        if counts or news or now // WARN_S != self._viewed // WARN_S:
            self._viewed, view = now, self._view()
        return Update(news, engine.live(), view, engine.due)

    def close(self) -> None:
        """Store everything, at the end. Home Assistant stores its subentries then too."""
        self.journal.new_names.clear()
        self._write_journal(None)
        self._write_snapshot()

    def confirm_stored(self, keys: Iterable[str]) -> None:
        """Note that Home Assistant has stored these appliances' subentries."""
        for key in keys:
            self.journal.new_names.pop(key, None)
        self._journal_file.save(encode(self.journal))

    def _write_snapshot(self) -> None:
        self._saved = self.engine.now
        self._snapshot.save(self.engine.save())

    def _write_journal(self, totals_to_move: set[str] | None) -> None:
        journal, shown = self.journal, self.journal.totals_kwh
        journal.announced = self.engine.announced()
        journal.totals_kwh = {
            key: max(shown.get(key, 0.0), round(kwh, 3))
            if totals_to_move is None or key in totals_to_move
            else shown.get(key, 0.0)
            for key, kwh in self.engine.totals_kwh().items()
        }
        self._journal_file.save(encode(journal))

    def _view(self) -> View:
        engine = self.engine
        return View(
            appliances=engine.appliances(),
            totals_kwh=self.journal.totals_kwh,
            plugged_in=engine.plugged_in(),
            suggestions=self.engine.suggestions(),
            faults=engine.faults(),
            store_problems=self._journal_file.problems | self._snapshot.problems,
        )


def _restore(home: Home, models: Models, saved: Any) -> Engine:
    engine = Engine.restore(saved, home, models)
    if engine.now > time.time() + DAY_S:
        raise ValueError("it was written while the system clock was far ahead")
    return engine
