"""The one door: readings, the time and commands go in, and events come out."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Self

from .codec import decode, encode
from .command_handler import CommandHandler
from .commands import Command
from .events import Announcement, Event
from .home import Home, Reading, Role, Sensor
from .integrator import Counter
from .kinds import Models
from .loads import Loads
from .mains.mains import Mains
from .past import newcomers, take_past
from .periodic import REVIEW_S, WARN_S, PeriodicJobs
from .placement import Placement
from .plugs.profile import Profile
from .queries import Queries
from .report_handler import ReportHandler
from .source import Source, plausible_range
from .state import Plug, State
from .units import BIN_S, HOUR_S, floor_to

# Timers fire on this grid, so that a hundred plugs cost one look every few seconds.
TICK_S = 5.0

type _Handler = Callable[[float, float | None], None]


class Engine(Queries):
    """Finds a home's appliances. How the readings are batched changes nothing."""

    def __init__(self, home: Home, models: Models, state: State | None = None) -> None:
        """Start on a home that it knows nothing about."""
        self.state = state = state or State()
        self._loads = Loads(state, home, models)
        self._reports = ReportHandler(self._loads)
        self._placement = Placement(state, self._loads, self._reports)
        self._periodic = PeriodicJobs(state, self._loads, self._reports, self._placement)
        self._commands = CommandHandler(state, self._loads, self._placement)
        self._routes: dict[str, tuple[Source, float, float, _Handler]] = {}
        self._profiles: dict[str, Profile] = {}
        self._nested: list[tuple[str, str]] = []
        self._due = -math.inf
        self.configure(home)

    @classmethod
    def restore(cls, saved: object, home: Home, models: Models) -> Self:
        """Carry on from what save() returned, or raise ShapeError."""
        return cls(home, models, decode(State, saved))

    def save(self) -> Any:
        """Return all that it knows, as a JSON value."""
        return encode(self.state)

    def for_newcomers(self, home: Home) -> Self:
        """Return a new engine, to be fed the history of the sensors that this one has not met."""
        return type(self)(newcomers(self.state, home), self._loads.models)

    def configure(self, home: Home, past: Self | None = None) -> None:
        """Take note of sensors that were added, removed or renamed.

        `past` is what for_newcomers() returned, fed up to no later than now. It is used up.
        """
        state = self.state
        mains_before = state.mains
        if past:
            past.feed([(past.state.now, sensor, None) for sensor in past._routes])
            past.advance(state.now)
            past._reports.book_plugs()
            self._reports.book_plugs()
            take_past(state, past.state, home)
        self._loads.home = home
        if state.mains is None and home.with_role(Role.MAINS):
            state.mains = Mains()
        if state.mains:
            state.mains.configure(home, self._loads.models)
        for sensor in home.sensors:
            state.sources.setdefault(sensor.id, Source(since=state.now))
            if sensor.role is Role.PLUG and sensor.id not in state.plugs:
                self._placement.add_plug(sensor.id)
        plugs = {sensor.id: sensor for sensor in home.with_role(Role.PLUG)}
        self._nested = [(it.id, it.parent) for it in plugs.values() if it.parent in plugs]
        self._routes = {
            sensor.id: (state.sources[sensor.id], *plausible_range(sensor.role), handler)
            for sensor in home.sensors
            if (handler := self._handler(sensor))
        }
        self._refresh()
        for key, source in list(state.sources.items()):
            if key in state.plugs and key not in plugs and source.value is not None:
                source.change(state.now, None)
                self._plug_reading(key, state.plugs[key], None, state.now, None)
            elif key not in state.plugs and key not in self._routes:
                del state.sources[key]
        if state.mains and state.mains is not mains_before:
            self._introduce_plugs(state.mains)
        self._reports.file()

    def feed(self, readings: Iterable[Reading]) -> list[Event]:
        """Take readings in order of time. One that is out of order counts as arriving now."""
        state, routes, inbox = self.state, self._routes, self._reports.inbox
        for time, sensor, value in readings:
            if time >= self._due:
                self._pass_time(time)
            elif time < state.now:
                time = state.now
            state.now = time
            if (route := routes.get(sensor)) is None:
                continue
            source, lowest, highest, handler = route
            if value is not None and not lowest <= value <= highest:
                source.reject(time, value)
                value = None
            # The recorder keeps no repeats, so live readings must do without them too.
            if value != source.value:
                source.change(time, value)
                handler(time, value)
                if inbox:
                    self._reports.file()
        return self._take_events()

    def advance(self, now: float) -> list[Event]:
        """Say that it is now a later time, and that every sensor has held its value."""
        return self.feed([(now, "", None)])

    def command(self, command: Command) -> str | None:
        """Carry out a command or raise CommandError. Return the id of a new appliance.

        The events that it causes come out of the next feed() or advance().
        """
        made = self._commands.obey(command)
        self._reports.file()
        self._refresh()
        return made

    def conclude(self) -> list[Event]:
        """Settle everything because the recording has ended, and announce nothing."""
        state, inbox = self.state, self._reports.inbox
        if state.began is None:
            return self._take_events()
        end = state.now
        for plug in state.plugs.values():
            plug.tracker.close(end, inbox)
        self._reports.file()
        state.recogniser.conclude(end, self._loads.home, self._loads.models)
        events = self.feed([(end, sensor, None) for sensor in self._routes])
        state.now = floor_to(end, BIN_S) + BIN_S
        self._close_bin(state.now)
        self._reports.book_plugs()
        if state.mains:
            state.mains.close(state.now, inbox)
        self._reports.file()
        events += self._take_events()
        return [event for event in events if not isinstance(event, Announcement)]

    @property
    def due(self) -> float:
        """Return the next time at which something can happen without a reading."""
        return self._due

    def _introduce_plugs(self, mains: Mains) -> None:
        """Tell a new mains what the plugs draw, and what the user has said of them."""
        state = self.state
        for sensor in self._loads.home.with_role(Role.PLUG):
            if sensor.parent not in state.plugs and state.sources[sensor.id].value is not None:
                power_w = state.plugs[sensor.id].energy.power_w
                self._mains_reading(sensor.id, mains, state.now, power_w)
        for load, kind in state.kinds_by_load().items():
            self._placement.teach(load, kind)

    def _handler(self, sensor: Sensor) -> _Handler | None:
        plugs, mains = self.state.plugs, self.state.mains
        if sensor.role is Role.PLUG:
            in_mains = None if sensor.parent in plugs else mains
            return partial(self._plug_reading, sensor.id, plugs[sensor.id], in_mains)
        if sensor.parent in plugs:
            if sensor.role is Role.COUNTER:
                return partial(self._counter_reading, sensor.parent)
            return partial(self._phase_reading, sensor.parent, sensor.role)
        if mains and sensor.role is not Role.COUNTER:
            return partial(self._mains_reading, sensor.id, mains)
        return None

    def _plug_reading(
        self, sensor: str, plug: Plug, mains: Mains | None, time: float, power_w: float | None
    ) -> None:
        if power_w is None:
            plug.energy.update(time, 0.0)
            if plug.counter:
                plug.counter.anchor_kwh = None
        else:
            # Idle plugs stray a little below zero.
            power_w = power_w if power_w > 0 else 0.0
            plug.energy.update(time, power_w)
            if plug.load in self.state.followed:
                self._placement.take_back(plug.load, time)
        self._profiles[sensor].update(time, power_w)
        tracker = plug.tracker
        tracker.update(time, power_w, self._reports.inbox)
        if tracker.deadline < self._due:
            self._wake_by(tracker.deadline)
        if mains:
            self._mains_reading(sensor, mains, time, power_w)

    def _mains_reading(self, sensor: str, mains: Mains, time: float, value: float | None) -> None:
        mains.update(time, sensor, value, self._reports.inbox)
        if mains.deadline < self._due:
            self._wake_by(mains.deadline)

    def _phase_reading(self, sensor: str, role: Role, time: float, value: float | None) -> None:
        self._profiles[sensor].update_phase(time, role, value)

    def _counter_reading(self, sensor: str, time: float, counter_kwh: float | None) -> None:
        plug = self.state.plugs[sensor]
        plug.counter = plug.counter or Counter()
        plug.counter.update(counter_kwh, plug.energy.total_kwh(time))

    def _wake_by(self, deadline: float) -> None:
        next_tick = floor_to(self.state.now, TICK_S) + TICK_S
        self._due = min(self._due, max(math.ceil(deadline / TICK_S) * TICK_S, next_tick))

    def _plan(self) -> None:
        """Work out when time next matters."""
        state = self.state
        self._due = floor_to(state.now, BIN_S) + BIN_S
        deadline = state.mains.deadline if state.mains else math.inf
        for plug in state.plugs.values():
            if plug.tracker.deadline < deadline:
                deadline = plug.tracker.deadline
        if deadline < self._due:
            self._wake_by(deadline)

    def _refresh(self) -> None:
        """Catch up with a change to what is on the plugs."""
        state = self.state
        self._profiles = {sensor: state.recogniser.profile(sensor) for sensor in state.plugs}
        if state.began is not None:
            self._plan()

    def _pass_time(self, until: float) -> None:
        state, inbox = self.state, self._reports.inbox
        if state.began is None:
            self._begin(until)
        while self._due <= until:
            state.now = now = self._due
            for plug in state.plugs.values():
                if plug.tracker.deadline <= now:
                    plug.tracker.wake(now, inbox)
            if state.mains and state.mains.deadline <= now:
                state.mains.wake(now, inbox)
            if now % BIN_S == 0:
                self._close_bin(now)
            if inbox:
                self._reports.file()
            if now % WARN_S == 0:
                self._do_periodic_jobs(now)
            self._plan()

    def _begin(self, now: float) -> None:
        state = self.state
        state.began = state.now = now
        state.booked_until = floor_to(now, BIN_S)
        state.ledger.advance(now)
        for source in state.sources.values():
            source.since = now
        self._plan()

    def _do_periodic_jobs(self, now: float) -> None:
        self._periodic.warn()
        if now % REVIEW_S == 0:
            self._periodic.review()
            self._refresh()
        if now % HOUR_S == 0:
            self._periodic.hour()

    def _close_bin(self, end: float) -> None:
        state = self.state
        for plug in state.plugs.values():
            plug.energy.close_bin(end)
        if state.mains is None:
            return
        net_w = {sensor: plug.energy.bins_w[-1] for sensor, plug in state.plugs.items()}
        for inner, outer in self._nested:
            net_w[outer] = max(net_w[outer] - state.plugs[inner].energy.bins_w[-1], 0)
        lent_w = {
            plug.load: net_w[sensor]
            for sensor, plug in state.plugs.items()
            if plug.load in state.lent and state.sources[sensor].value is not None
        }
        state.mains.close_bin(end, sum(net_w.values()), lent_w, self._reports.inbox)

    def _take_events(self) -> list[Event]:
        events, self._reports.outbox = self._reports.outbox, []
        return events
