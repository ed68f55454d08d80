"""Owns the engine and its store. Everything here blocks, and one caller at a time may enter."""

import math
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import cast

from .engine import (
    HOUR_S,
    MINUTE_S,
    REVIEW_S,
    WARN_S,
    Adopt,
    Announcement,
    ApplianceStatus,
    Command,
    Confirm,
    Costs,
    Engine,
    Event,
    Fault,
    Home,
    Insight,
    InsightView,
    LiveStatus,
    MarkNew,
    Models,
    NamePlug,
    RaiseTotals,
    Reading,
    Recall,
    Resume,
    Role,
    Saved,
    Spotted,
    Suggested,
    Suggestion,
    TeachLoad,
)
from .failure_log import FailureLog
from .store.files import StoreProblem
from .store.store import Journal, Store

# After a crash, this much history at most is read again.
_SNAPSHOT_S = 6 * HOUR_S
# Readings wait while the engine cannot take them. This many batches are some hours' worth.
_MOST_UNFED = 20_000

type News = Announcement | Suggested | Spotted | InsightView


@dataclass(frozen=True, slots=True)
class View:
    """What changes slowly. Totals are keyed by appliance, and by always-on and other."""

    appliances: dict[str, ApplianceStatus] = field(default_factory=dict)
    totals_kwh: dict[str, float] = field(default_factory=dict)
    costs: dict[str, Costs] = field(default_factory=dict)
    plugged_in: dict[str, str | None] = field(default_factory=dict)
    suggestions: list[Suggestion] = field(default_factory=list)
    faults: set[tuple[Fault, str | None]] = field(default_factory=set)
    store_problems: dict[StoreProblem, Path] = field(default_factory=dict)
    failed_parts: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Update:
    """What there is to publish. All of it is already safe on disk."""

    news: list[News]
    live: dict[str, LiveStatus]
    view: View | None
    due: float


class Worker:
    """Feeds the engine, stores it, and says what to show."""

    def __init__(self, store: Store, home: Home, models: Models) -> None:
        """Start with an engine that knows nothing, until load() and open() have been called."""
        self.failures, self.journal = FailureLog(), Journal()
        self.engine = Engine(home, models, self.failures.note)
        self._store, self._loaded = store, Saved()
        self._unfed: deque[Iterator[Reading] | Command] = deque(maxlen=_MOST_UNFED)
        self._news: list[News] = []
        self._view, self._history_until = View(), 0.0
        self._viewed = self._phases_seen = self._counted = self._saved = -math.inf

    def load(self, *, expected: bool) -> tuple[Engine, float] | None:
        """Read the store. If that lacks the plugs' days, return an engine for their history.

        It comes with the time up to which that is wanted. `expected` says that there was a store.
        """
        self._loaded, self.journal = self._store.load(expected=expected), self._store.load_journal()
        if not self._store.was_migrated:
            return None
        home = self.engine.home
        plugs = {it.id for it in home.with_role(Role.PLUG)}
        sensors = tuple(it for it in home.sensors if it.id in plugs or it.parent in plugs)
        past = Engine(Home(sensors, home.time_zone), self.engine.models, self.failures.note)
        return past, self._loaded.facts["now"]

    def open(self, past: Engine | None = None) -> None:
        """Carry on from the store. What cannot be read is learnt again from history."""
        loaded, self._loaded, blank = self._loaded, Saved(), self.engine
        for saved in (loaded, replace(loaded, caches=None)):
            with self.failures.contained("store"):
                self.engine = Engine.restore(
                    saved, blank.home, blank.models, self.failures.note, past
                )
                self._store.opened(self.engine, saved)
                self._saved = self.engine.now
                return
        self._store.freeze()

    @property
    def stopped_at(self) -> float:
        """Return the last moment that the store knows of."""
        return max(self.engine.now, self.journal.at or 0.0)

    def begin_history(self, until: float, appliances: Iterable[Adopt]) -> None:
        """Prepare to read history, some of which may have been announced already.

        `appliances` are those that Home Assistant has. The store may have lost some.
        """
        engine, journal, self._history_until = self.engine, self.journal, until
        # A journal that is older than the snapshot is from a backup, and knows less.
        is_stale = journal.at is not None and journal.at + 2 * REVIEW_S < engine.now
        engine.command(Recall({}, until))
        known = engine.appliance_ids()
        for adopt in appliances:
            if adopt.appliance not in known and not engine.owner(adopt.appliance):
                with self.failures.contained("store"):
                    engine.command(adopt)
        engine.command(Recall({} if is_stale else journal.announced, until))

    def end_history(self, until: float, recorded_kwh: dict[str, float]) -> None:
        """Go on to live readings, with no total lower than it was shown or recorded."""
        self.advance([], until)
        shown = self.journal.totals_kwh
        shown |= {key: max(kwh, shown.get(key, 0.0)) for key, kwh in recorded_kwh.items()}
        # Both must come after all of the history, some of which may be waiting.
        self._unfed += [Resume(), RaiseTotals(dict(shown))]
        self.feed([])

    def feed(self, readings: Iterable[Reading]) -> None:
        """Pass readings on, and keep what is worth telling. After a failure, the rest wait."""
        self._unfed.append(iter(readings))
        try:
            while self._unfed:
                if not isinstance(waiting := self._unfed[0], Iterator):
                    self._unfed.popleft()
                    self.engine.command(waiting)
                    continue
                self._news += filter(None, map(self._as_news, self.engine.feed(waiting)))
                self._unfed.popleft()
        except Exception as error:  # noqa: BLE001
            self.failures.note("readings", error)

    def advance(self, readings: list[Reading], now: float) -> None:
        """Bring the engine up to the present."""
        self.feed([*readings, (now, "", None)])

    def set_clock(self, time: float) -> None:
        """Tell the engine that it is really another time, and store that at the next update."""
        with self.failures.contained("clock"):
            self.engine.set_clock(time)
        self._history_until = min(self._history_until, time)
        self._counted = self._saved = -math.inf
        self.feed([])

    def command(self, command: Command) -> str | None:
        """Carry out a command, and return the id of the appliance that it made, if any."""
        made = self.engine.command(command)
        self.feed([])
        return made

    def add(self, command: Confirm | NamePlug | TeachLoad | MarkNew, name: str) -> str:
        """Carry out a command that makes an appliance, and return its id."""
        key = cast(str, self.command(command))
        self.journal.new_names[key] = name
        return key

    def update(self, *, taught: bool = False) -> Update:
        """Store what needs it, and return what to publish."""
        engine, now = self.engine, self.engine.now
        news, self._news = self._news, []
        counts = taught or now // REVIEW_S != self._counted // REVIEW_S
        moved = {event.appliance for event in news if isinstance(event, Announcement)}
        if counts or news:
            # Totals move each quarter of an hour and with a run, which spares the recorder.
            self._write_journal(None if counts else moved)
            with self.failures.contained("prices"):
                news = self._price(news, set(engine.appliance_ids()) if counts else moved)
        if counts:
            self._counted = now
        retry = counts and StoreProblem.UNWRITABLE in self._store.problems
        # After a crash, the user must not be told of a second start.
        taught |= any(isinstance(event, Spotted) for event in news)
        if taught or retry or now - self._saved >= _SNAPSHOT_S:
            self._write_snapshot()
        live: dict[str, LiveStatus] = {}
        try:
            live = engine.live()
        except Exception as error:  # noqa: BLE001
            self.failures.note("entities", error)
        failed = frozenset(self.failures.parts() | engine.failed_parts())
        view = None
        if counts or failed != self._view.failed_parts or now // WARN_S != self._viewed // WARN_S:
            self._viewed = self._phases_seen = now
            view = self._look(engine.appliance_ids())
        elif (changed := moved | self._in_new_phase()) or news:
            view = self._look(changed)
        has_phases = any(it.phase for it in self._view.appliances.values())
        return Update(
            news, live, view, min(engine.due, now + MINUTE_S) if has_phases else engine.due
        )

    def close(self) -> None:
        """Store everything, at the end. Home Assistant stores its subentries then too."""
        self.journal.new_names.clear()
        self._write_journal(None)
        self._write_snapshot()

    def confirm_stored(self, keys: Iterable[str]) -> None:
        """Note that Home Assistant has stored these appliances' subentries."""
        for key in keys:
            self.journal.new_names.pop(key, None)
        self._store.save_journal(self.journal)

    def _as_news(self, event: Event) -> News | None:
        if isinstance(event, Suggested | Insight) and event.at > self._history_until:
            return self.engine.describe_insight(event) if isinstance(event, Insight) else event
        return event if isinstance(event, Announcement | Spotted) else None

    def _price(self, news: list[News], keys: set[str]) -> list[News]:
        """Bring some appliances' costs up to date, and return the news with theirs."""
        engine = self.engine
        if (prices := engine.prices()) is None:
            return news
        shown = self._view.costs
        costs = {
            key: engine.costs(key, prices) if key in keys or key not in shown else shown[key]
            for key in engine.appliance_ids()
        }
        self._view = replace(self._view, costs=costs)
        return [
            replace(it, cost=prices.run_cost(it.run)) if isinstance(it, Announcement) else it
            for it in news
        ]

    def _write_snapshot(self) -> None:
        self._saved = self.engine.now
        with self.failures.contained("store"):
            self._store.save(self.engine)

    def _write_journal(self, totals_to_move: set[str] | None) -> None:
        journal, shown = self.journal, self.journal.totals_kwh
        with self.failures.contained("store"):
            journal.at, journal.announced = self.engine.now, self.engine.announced()
            journal.totals_kwh = {
                key: max(shown.get(key, 0.0), round(kwh, 3))
                if totals_to_move is None or key in totals_to_move
                else shown.get(key, 0.0)
                for key, kwh in self.engine.totals_kwh().items()
            }
            self._store.save_journal(journal)

    def _in_new_phase(self) -> set[str]:
        """Look once a minute, because a spin can come and go between two views."""
        engine, found = self.engine, set[str]()
        if engine.now // MINUTE_S != self._phases_seen // MINUTE_S:
            self._phases_seen = engine.now
            with self.failures.contained("entities"):
                shown = self._view.appliances.items()
                found = {
                    key for key, it in shown if it.phase and it.phase != engine.appliance(key).phase
                }
        return found

    def _look(self, changed: Collection[str]) -> View:
        """Return the view, with some appliances described afresh. What fails stays as it was."""
        engine, view = self.engine, self._view
        appliances = {key: view.appliances.get(key) for key in engine.appliance_ids()}
        for key, shown in appliances.items():
            if key in changed or shown is None:
                with self.failures.contained("entities"):
                    appliances[key] = engine.appliance(key)
        for name, read in (
            ("plugged_in", engine.plugged_in),
            ("suggestions", engine.suggestions),
            ("faults", engine.faults),
        ):
            with self.failures.contained("entities"):
                view = replace(view, **{name: read()})  # type: ignore[arg-type]
        self._view = replace(
            view,
            appliances={key: it for key, it in appliances.items() if it},
            totals_kwh=self.journal.totals_kwh,
            store_problems=self._store.problems,
            failed_parts=frozenset(self.failures.parts() | engine.failed_parts()),
        )
        return self._view
