"""Passes each reading to the parts that want it, and does their work as time passes."""

import math
from collections.abc import Callable, Iterable
from functools import partial

from . import gaps
from .checks.findings import Belief, Correction, Finding
from .checks.plug import PlugCheck, Witnesses
from .costs.bill import close_old_hours
from .failures import Part
from .home import HOUSE_ROLES, Reading, Role, Sensor
from .loads import Loads
from .mains.mains import Mains
from .periodic import WARN_S, PeriodicJobs
from .placement import Placement
from .plugs.profile import Profile
from .rebuild import Rebuilder
from .report_handler import ReportHandler
from .reports import HOUSE
from .source import Source, plausible_range
from .state import Plug
from .states.handler import StateHandler
from .units import BIN_S, MINUTE_S, WS_PER_KWH, floor_to

# Timers fire on this grid, so that a hundred plugs cost one look every few seconds.
TICK_S = 5.0
_FROZEN_EVERY_S = 5 * MINUTE_S

type _Handler = Callable[[float, float | None], None]


class ReadingHandler:
    """The engine's hot path. Energy is counted first, so that no other part's failure loses it."""

    def __init__(
        self, loads: Loads, reports: ReportHandler, placement: Placement, rebuilder: Rebuilder
    ) -> None:
        """Pass nothing on until route() is called."""
        self._loads, self._state = loads, loads.state
        self._reports, self._failures = reports, reports.failures
        self._placement, self._rebuilder = placement, rebuilder
        self.states = StateHandler(loads, reports)
        self._periodic = PeriodicJobs(loads.state, loads, reports, placement, self.states)
        self._routes: dict[str, tuple[Source, float, float, _Handler]] = {}
        self._profiles: dict[str, Profile] = {}
        # The plugs that the mains includes directly.
        self._in_mains: set[str] = set()
        self._nested: list[tuple[str, str]] = []
        # The next time at which something can happen without a reading.
        self.due = -math.inf

    def route(self) -> None:
        """Catch up with a change to the home's sensors."""
        home, sources = self._loads.home, self._state.sources
        plugs = {sensor.id: sensor for sensor in home.with_role(Role.PLUG)}
        self._nested = [(it.id, it.parent) for it in plugs.values() if it.parent in plugs]
        outermost = {it.id for it in plugs.values() if it.parent not in plugs}
        self._in_mains = outermost if self._state.mains else set()
        self._routes = {
            sensor.id: (sources[sensor.id], *plausible_range(sensor.role), handler)
            for sensor in home.sensors
            if (handler := self._handler(sensor, plugs))
        }
        self.refresh()

    def refresh(self) -> None:
        """Catch up with a change to what is on the plugs."""
        state = self._state
        self._profiles = {sensor: state.recogniser.profile(sensor) for sensor in state.plugs}
        kinds, table = state.kinds_by_load(), self._loads.models.table.kinds
        for plug in state.plugs.values():
            block_w = table[kinds[plug.load]].block_w if plug.load in kinds else None
            plug.check.least_w = block_w[0] if block_w else 0.0
        if state.began is not None:
            self._plan()

    def feed(self, readings: Iterable[Reading]) -> None:
        """Take readings in order of time. One that is out of order counts as arriving now."""
        state, routes, inbox = self._state, self._routes, self._reports.inbox
        for time, sensor, value in readings:
            if time >= self.due:
                self._pass_time(time)
            elif time < state.now:
                time = state.now
            state.now = time
            if (route := routes.get(sensor)) is None:
                if sensor in self.states.entities:
                    with self._failures.contained(Part.RECORDS, time):
                        self.states.take(time, sensor, value)
                continue
            source, lowest, highest, handler = route
            if value is not None and not lowest <= value <= highest:
                source.reject(time, value)
                value = None
            # The recorder keeps no repeats, so live readings must do without them too.
            if value != source.value:
                if state.unseen_since is not None:
                    gaps.end_gap(state, state.unseen_since)
                source.change(time, value)
                try:
                    handler(time, value)
                except Exception as error:  # noqa: BLE001
                    self._fail(Part.RECORDS, error)
                if inbox:
                    self._reports.file()

    def lose_all(self) -> None:
        """Make every sensor unavailable."""
        self.feed([(self._state.now, sensor, None) for sensor in self._routes])

    def lose_plug(self, sensor: str) -> None:
        """Make a plug unavailable, also one that has no route."""
        plug, now = self._state.plugs[sensor], self._state.now
        plug.check.lose(now)
        self._plug_reading(sensor, plug, False, now, None, now)

    def close_bin(self, end: float) -> None:
        """End a bin of the plugs and the mains."""
        state = self._state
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
            if plug.energy.available and plug.load in state.lent
        }
        if state.mains.available:
            state.ledger.see(HOUSE, end - BIN_S, BIN_S)
        try:
            plugs_w = sum(net_w.values())
            state.mains.close_bin(end, plugs_w, lent_w, state.quiet_until, self._reports.inbox)
        except Exception as error:  # noqa: BLE001
            self._fail(Part.MAINS, error)

    def _handler(self, sensor: Sensor, plugs: dict[str, Sensor]) -> _Handler | None:
        state = self._state
        if sensor.role is Role.PLUG:
            in_mains = sensor.id in self._in_mains
            return partial(self._plug_reading, sensor.id, state.plugs[sensor.id], in_mains)
        if sensor.parent in plugs:
            if sensor.role is Role.COUNTER:
                return partial(self._counter_reading, sensor.parent, state.sources[sensor.id])
            return partial(self._phase_reading, sensor.parent, sensor.role)
        if state.mains and sensor.role in HOUSE_ROLES:
            return partial(self._supply_reading, sensor.id)
        if state.mains and sensor.role is not Role.COUNTER:
            return partial(self._mains_reading, sensor.id)
        return None

    def _ask[*Given](
        self,
        sensor: str,
        plug: Plug,
        question: Callable[[float, Witnesses, *Given], list[Finding]],
        *given: *Given,
    ) -> None:
        """Act on what a plug's check finds. If it fails, the plug is believed."""
        state = self._state
        now, source = state.now, state.sources[sensor]
        try:
            findings = question(now, Witnesses(source, plug.energy, state.supply), *given)
        except Exception as error:  # noqa: BLE001
            self._fail(Part.RECORDS, error)
            plug.check = PlugCheck()
            findings = [Belief(source.value and max(source.value, 0.0), now)]
        for it in findings:
            if not isinstance(it, Belief):
                self._reports.correct(plug, it)
                continue
            if it.since < now:
                missed_ws = ((it.power_w or 0.0) - plug.energy.power_w) * (now - it.since)
                plug.corrections.append(Correction(it.since, now, missed_ws / WS_PER_KWH))
            since = max(it.since, min(plug.tracker.time, now))
            self._plug_reading(sensor, plug, sensor in self._in_mains, now, it.power_w, since)

    def _plug_reading(
        self,
        sensor: str,
        plug: Plug,
        in_mains: bool,
        time: float,
        power_w: float | None,
        since: float | None = None,
    ) -> None:
        """Pass a power on, unless its check must see it first.

        What a check believes comes with `since`. Only the run can go back to that time.
        """
        if since is None:
            since, check = time, plug.check
            # Idle plugs stray a little below zero.
            if power_w is not None and power_w <= 0:
                power_w = 0.0
            if power_w is None or not check.low_w <= power_w < check.high_w:
                self._ask(sensor, plug, check.judge, power_w)
                return
        plug.energy.update(time, power_w)
        if power_w is not None and plug.load in self._state.followed:
            self._placement.take_back(plug.load, time)
        try:
            # As it was read, or it would seem another appliance once its scale is mended.
            self._profiles[sensor].update(time, power_w and power_w / plug.check.scale.times)
        except Exception as error:  # noqa: BLE001
            self._fail(Part.NAMING, error)
        tracker = plug.tracker
        try:
            tracker.update(since, power_w, self._reports.inbox)
        except Exception as error:  # noqa: BLE001
            self._fail(Part.RUNS, error, sensor)
        if tracker.deadline <= self.due - TICK_S:
            self._wake_by(tracker.deadline)
        if in_mains and (mains := self._state.mains):
            try:
                mains.update_plug(time, sensor, power_w, self._reports.inbox)
            except Exception as error:  # noqa: BLE001
                self._fail(Part.MAINS, error)

    def _supply_reading(self, sensor: str, time: float, value: float | None) -> None:
        if not self._state.supply.doubts(time, sensor, value):
            self._mains_reading(sensor, time, value)

    def _mains_reading(self, sensor: str, time: float, value: float | None) -> None:
        if sensor in self._state.supply.frozen:
            value = self._state.supply.thaw(sensor, value)
        if mains := self._state.mains:
            try:
                mains.update(time, sensor, value, self._reports.inbox)
            except Exception as error:  # noqa: BLE001
                self._fail(Part.MAINS, error)
            if mains.deadline <= self.due - TICK_S:
                self._wake_by(mains.deadline)

    def _phase_reading(self, sensor: str, role: Role, time: float, value: float | None) -> None:
        self._profiles[sensor].update_phase(time, role, value)

    def _counter_reading(
        self, sensor: str, source: Source, time: float, counter_kwh: float | None
    ) -> None:
        plug = self._state.plugs[sensor]
        self._ask(sensor, plug, plug.check.count, counter_kwh, source.interval_s)

    def _check_supply(self, now: float, mains: Mains) -> None:
        # Panels that have no sensor hide what the house draws.
        self._state.supply.add_bin(None if mains.checks.negative.raised else mains.house_w)
        if self._state.supply.held_w:
            for sensor in self._state.supply.have_stood(now, self._state.sources):
                self._supply_reading(sensor, now, self._state.sources[sensor].value)
        if now % _FROZEN_EVERY_S == 0:
            with self._failures.contained(Part.RECORDS, now):
                self._drop_frozen(now, mains)

    def _drop_frozen(self, now: float, mains: Mains) -> None:
        """Make a frozen sensor unavailable, and take back all that it has said since it froze."""
        state = self._state
        sources, home = state.sources, self._loads.home
        grid, solar = (
            {it.id: sources[it.id] for it in home.with_role(role)}
            for role in (Role.MAINS, Role.SOLAR)
        )
        for sensor in state.supply.find_frozen(now, grid, solar):
            since = floor_to(sources[sensor].since, BIN_S) + BIN_S
            mains.retract(since, now, max(sources[sensor].value or 0.0, 0.0), self._reports.inbox)
            self._reports.file()
            state.ledger.unsee(HOUSE, since)
        for sensor in state.supply.frozen:
            self._mains_reading(sensor, now, None)

    def _wake_by(self, deadline: float) -> None:
        next_tick = floor_to(self._state.now, TICK_S) + TICK_S
        self.due = min(self.due, max(math.ceil(deadline / TICK_S) * TICK_S, next_tick))

    def _plan(self) -> float:
        """Work out when time next matters, and return the first deadline that any part has."""
        state = self._state
        self.due = floor_to(state.now, BIN_S) + BIN_S
        deadline = min(state.mains.deadline if state.mains else math.inf, self._failures.due)
        for plug in state.plugs.values():
            if plug.tracker.deadline < deadline:
                deadline = plug.tracker.deadline
        if deadline < self.due:
            self._wake_by(deadline)
        return deadline

    def _pass_time(self, until: float) -> None:
        state = self._state
        if state.began is None:
            self._begin(until)
        while self.due <= until:
            if state.paused:
                state.now = state.booked_until = floor_to(until, BIN_S)
                with self._failures.contained(Part.RECORDS, state.now):
                    close_old_hours(self._loads)
                state.ledger.advance(state.now)
                # A plug that comes back with a use must not add it to the day on which it went.
                self._periodic.name_plugs()
                self.due = state.now + BIN_S
                return
            state.now = now = self.due
            try:
                self._tick(now)
            except Exception as error:  # noqa: BLE001
                self._fail(Part.RECORDS, error)
            deadline = self._plan()
            if state.mains is None and self.due + BIN_S <= until:
                self._close_quiet_bins(min(deadline, until))

    def _close_quiet_bins(self, until: float) -> None:
        """End the plugs' bins before a time, for as long as nothing else is due with them."""
        plugs = self._state.plugs.values()
        until = min([until, *(plug.check.due for plug in plugs)])
        while self.due + BIN_S <= until and self.due % WARN_S:
            for plug in plugs:
                plug.energy.close_bin(self.due)
            self.due += BIN_S

    def _tick(self, now: float) -> None:
        state, inbox = self._state, self._reports.inbox
        for sensor, plug in state.plugs.items():
            if plug.check.due <= now:
                self._ask(sensor, plug, plug.check.look)
            if plug.tracker.deadline <= now:
                try:
                    plug.tracker.wake(now, self._loads.models.run_endings, inbox)
                except Exception as error:  # noqa: BLE001
                    self._fail(Part.RUNS, error, sensor)
        if state.mains and state.mains.deadline <= now:
            try:
                state.mains.wake(now, inbox)
            except Exception as error:  # noqa: BLE001
                self._fail(Part.MAINS, error)
        if now % BIN_S == 0:
            self.close_bin(now)
            if state.mains:
                self._check_supply(now, state.mains)
        if inbox:
            self._reports.file()
        if now % WARN_S == 0:
            if self._periodic.do_due_jobs():
                self.refresh()
            gaps.look_for_gap(state)
        for part, plug_id in self._failures.take_due(now):
            self._mend(part, plug_id)

    def _begin(self, now: float) -> None:
        state = self._state
        state.began = state.now = now
        state.booked_until = floor_to(now, BIN_S)
        state.ledger.advance(now)
        for source in state.sources.values():
            source.since = now
        self._plan()

    def _fail(self, part: Part, error: Exception, plug: str = "") -> None:
        """Note a failure, and keep the part from doing harm until it is rebuilt."""
        state = self._state
        self._failures.note(part, error, state.now, plug)
        with self._failures.contained(part, state.now, plug):
            if part is Part.MAINS and state.mains and state.mains.is_searching:
                self._rebuilder.set_mains_aside()
            elif part is Part.RUNS and self._failures.is_set_aside(part, plug):
                # Nothing can tell when its run ends, and it must not seem to go on for ever.
                self._placement.cancel_run(state.plugs[plug].load)
        if self._failures.due < self.due:
            self._wake_by(self._failures.due)

    def _mend(self, part: Part, plug: str) -> None:
        state = self._state
        with self._failures.contained(part, state.now, plug):
            if part is Part.MAINS and state.mains:
                self._rebuilder.mains()
            elif part is Part.NAMING:
                self._rebuilder.naming()
            elif part is Part.RUNS and plug in state.plugs:
                self._rebuilder.runs(plug)
        self._reports.file()
        self.refresh()
