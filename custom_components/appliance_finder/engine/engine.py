"""The one door: readings, the time and commands go in, and events come out."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Self

from . import gaps, saving
from .command_handler import CommandHandler
from .commands import Command, Resume
from .configuration import Configuration
from .events import Announcement, Event
from .evidence import MainsDay, PlugDay
from .exchange.contents import Export, Label, Surroundings
from .exchange.examples import Examples, example_runs
from .exchange.export import export
from .exchange.importer import Imported, Importer
from .failures import Failures, Part, Reporter
from .home import CHOSEN_ROLES, Home, Reading, Role
from .kinds import Models
from .loads import Loads
from .past import must_settle, newcomers, take_curves
from .placement import Placement
from .queries import Queries
from .reading_handler import ReadingHandler
from .rebuild import Rebuilder
from .report_handler import ReportHandler
from .saving import Saved
from .source import Source
from .state import State, is_plug_load
from .units import BIN_S, floor_to


class Engine(Queries):
    """Finds a home's appliances. How the readings are batched changes nothing."""

    def __init__(self, home: Home, models: Models, on_failure: Reporter | None = None) -> None:
        """Start on a home that it knows nothing about.

        With `on_failure`, a part that fails is reported to that and rebuilt, and the rest goes on.
        """
        self._failures = Failures(on_failure)
        self._take_up(State(), _bare(home), models)
        self.configure(home)

    @classmethod
    def restore(
        cls,
        saved: Saved,
        home: Home,
        models: Models,
        on_failure: Reporter | None = None,
        past: Self | None = None,
    ) -> Self:
        """Carry on from what save() returned, or raise ShapeError.

        Caches that are missing, or were made by other models or classes, are rebuilt. `past` has
        read the history of the plugs, for any days that the evidence lacks. Of the home's sensors
        it takes up only those that it had: give it the others with configure().
        """
        engine = cls(_bare(home), models, on_failure)
        state, has_caches = saving.read(saved, models)
        if past:
            take_curves(state, past._state, set(state.plug_facts))
        engine._carry_on(state, _known_part(state, home), has_caches=has_caches)
        return engine

    def save(self, *, days: bool = True) -> Saved:
        """Return all that it knows. A store that keeps the closed days can leave them out."""
        self._rebuilder.copy_facts()
        return saving.save(self._state, self.models, days=days, caches=not self.failed_parts())

    def closed_days(self) -> dict[str, PlugDay | MainsDay]:
        """Return the evidence that save() can leave out, by name."""
        return saving.closed_days(self._state)

    def failed_parts(self) -> set[Part]:
        """Return the parts that have failed in the last day."""
        return self._failures.parts()

    def for_newcomers(self, home: Home) -> Self:
        """Return a new engine, to be fed the history of the sensors that this one lacks."""
        past = type(self)(_bare(home), self.models, self._failures.report)
        self._rebuilder.copy_mains_facts()
        # It must find the loads under the ids that the user knows them by.
        known = self._state.mains_loads
        past._state.mains_loads = {load: it for load, it in known.items() if not is_plug_load(load)}
        past._state.has = dict(self._state.has)
        past.configure(newcomers(self._loads, home))
        return past

    def configure(self, home: Home, past: Self | None = None) -> None:
        """Take note of sensors that were added, removed or renamed, or have another role.

        `past` is what for_newcomers() returned, fed up to no later than now. It is used up.
        """
        if past:
            past._readings.lose_all()
            past.advance(self.now)
            past._reports.book_plugs()
            if must_settle(self._state):
                past._settle_mains()
        self._configuration.change(home, past._state if past else None)

    def feed(self, readings: Iterable[Reading]) -> list[Event]:
        """Take readings in order of time. One that is out of order counts as arriving now."""
        self._readings.feed(readings)
        events, self._reports.outbox = self._reports.outbox, []
        return events

    def advance(self, now: float) -> list[Event]:
        """Say that it is now a later time, and that every sensor has held its value."""
        return self.feed([(now, "", None)])

    def command(self, command: Command) -> str | None:
        """Carry out a command or raise CommandError. Return the id of a new appliance.

        The events that it causes come out of the next feed() or advance().
        """
        made = self._commands.obey(command)
        if isinstance(command, Resume):
            self._readings.states.learn_now()
        self._reports.file()
        self._readings.refresh()
        return made

    def export(
        self, labels: Mapping[str, Label], ignored: Mapping[str, str], here: Surroundings
    ) -> Export:
        """Return all that it was taught, given what only the caller knows of that."""
        self._rebuilder.copy_facts()
        return export(self._loads, labels, ignored, here)

    def take_in(self, theirs: Export, here: Surroundings, names: Mapping[str, str]) -> Imported:
        """Add another installation's export to what it knows, or raise CommandError."""
        imported = Importer(self._commands, self._readings.states, theirs, here).run(names)
        self._readings.refresh()
        return imported

    def example_runs(self, appliance: str) -> Examples:
        """Return an appliance's kind and runs, or raise CommandError."""
        self._rebuilder.copy_facts()
        return example_runs(self._loads, appliance)

    def set_clock(self, time: float) -> None:
        """Say that the clock was wrong, and that it is really this time.

        Going forward, no time has passed and runs carry on. Going back, what happened while the
        clock was ahead moves with it, and nothing is lost or counted twice.
        """
        state = self._state
        held = [(time, key, source.value) for key, source in state.sources.items()]
        if time < state.now:
            self._settle_mains()
            self._rebuilder.copy_facts()
            outbox, quiet = self._reports.outbox, state.quiet_until > state.now
            self._carry_on(gaps.rewound(state, time), self.home, has_caches=False, settled=True)
            self._reports.outbox[:0], self._state.quiet_until = outbox, time * quiet
            return
        since = state.now
        self._readings.lose_all()
        for plug in state.plugs.values():
            plug.tracker.jump(since, time - since, self._reports.inbox)
            plug.check.peak.jump(time - since)
        self._reports.file()
        for key, source in state.sources.items():
            # A plug that was there has not been away.
            source.since = time if (time, key, None) not in held else source.since
        state.unseen_since = since
        if time - since >= gaps.SHORTEST_GAP_S:
            gaps.note_jump(state, since)
        self._readings.feed([(time, "", None), *held])

    def fits_into_gap(self, time: float, *, jumped: bool) -> bool:
        """Return whether it could be an earlier time, because the clock ran ahead across a gap.

        With `jumped`, only a gap counts that the clock was seen to jump across.
        """
        gap = gaps.gap_to_close(self._state, time)
        return gap is not None and (gap.jumped or not jumped)

    def conclude(self) -> list[Event]:
        """Settle everything because the recording has ended, and announce nothing."""
        state = self._state
        if state.began is not None:
            for plug in state.plugs.values():
                plug.tracker.close(state.now, self._reports.inbox)
            self._reports.file()
            state.recogniser.conclude(state.now, self.home, self.models, state.evidence)
            self._readings.lose_all()
            state.now = floor_to(state.now, BIN_S) + BIN_S
            self._readings.close_bin(state.now)
            self._reports.book_plugs()
            self._readings.states.close(state.now)
            self._settle_mains()
        return [event for event in self.feed([]) if not isinstance(event, Announcement)]

    @property
    def due(self) -> float:
        """Return the next time at which something can happen without a reading."""
        return self._readings.due

    def _take_up(self, state: State, home: Home, models: Models) -> None:
        self._state, self._loads = state, Loads(state, home, models)
        loads = self._loads
        self._reports = ReportHandler(loads, self._failures)
        placement = Placement(state, loads, self._reports)
        self._rebuilder = Rebuilder(loads, self._reports)
        self._commands = CommandHandler(state, loads, placement)
        self._readings = ReadingHandler(loads, self._reports, placement, self._rebuilder)
        self._configuration = Configuration(loads, placement, self._rebuilder, self._readings)

    def _carry_on(
        self, state: State, home: Home, *, has_caches: bool, settled: bool = False
    ) -> None:
        self._take_up(state, home, self.models)
        last = state.sensor_facts
        if state.mains:
            state.mains.configure(home, self.models, state.evidence)
        if not has_caches:
            self._rebuilder.everything()
            state.sources |= {
                it.id: Source(since=state.now) for it in home.sensors if it.id not in last
            }
            if home.with_role(Role.MAINS):
                self._rebuilder.mains(settled=settled)
        self.configure(home)
        if not has_caches and state.began is not None:
            self._readings.feed((state.now, key, it.value) for key, it in last.items())
            for sensor in state.plugs:
                if state.plug_power_w(sensor) is None:
                    self._readings.lose_plug(sensor)

    def _settle_mains(self) -> None:
        if self._state.mains:
            self._state.mains.close(floor_to(self.now, BIN_S), self._reports.inbox)
        self._reports.file()


def _bare(home: Home) -> Home:
    return Home((), home.time_zone)


def _known_part(state: State, home: Home) -> Home:
    """Return the sensors that a state has in the same role, with their companions."""
    if state.began is None:
        return home
    alone = *CHOSEN_ROLES, Role.TEMPERATURE
    roles = {key: it.role for key, it in state.sensor_facts.items()}
    known = {it.id for it in home.with_role(*alone) if roles.get(it.id, "") in (it.role, None)}
    sensors = (it for it in home.sensors if (it.id if it.role in alone else it.parent) in known)
    states = (it for it in home.states if it.id in state.evidence.levels)
    return replace(home, sensors=tuple(sensors), states=tuple(states))
