"""Follows the entities' levels, and books the loads that they show."""

import math

import numpy as np

from ..failures import Part
from ..home import Role, StateEntity
from ..loads import Loads
from ..mains.signal.series import bin_at
from ..mains.signal.stretch import Signal
from ..mains.steps.finder import LEAST_STEP_W
from ..report_handler import ReportHandler
from ..reports import Booked, EventType, Noticed, Settled, Solved
from ..source import plausible_range
from ..suggestions import raise_suggestions
from ..units import BIN_S, DAY_S, HOUR_S, MINUTE_S, floor_to
from .history import put_logs, read_logs
from .learner import Learner
from .levels import LEVELS
from .load import StateLoad, state_load
from .log import Log
from .owners import give_owner, withdraw_same
from .runs import ended_runs, open_run

LEARN_EVERY_S = 6 * HOUR_S
SOLVED_S = 30 * DAY_S
# An hour is booked this long after its end, when every late state has come.
BOOK_AFTER_S = 15 * MINUTE_S


class StateHandler:
    """It keeps no cache in the store: all that it holds is made from the facts and evidence."""

    def __init__(self, loads: Loads, reports: ReportHandler) -> None:
        """Take up the levels that the evidence has."""
        self._loads, self._state, self._reports = loads, loads.state, reports
        self._read()

    @property
    def entities(self) -> dict[str, StateEntity]:
        """Return the entities that are watched."""
        return self._loads.home.states_by_id

    def configure(self, past: dict[str, Log] | None) -> None:
        """Catch up with the home's entities, given the levels that newcomers have had."""
        state, evidence = self._state, self._state.evidence
        for entity in sorted(evidence.levels.keys() - self.entities.keys()):
            loads = state.state_loads.items()
            load = next((id_ for id_, it in loads if it.followed == entity), state_load(entity))
            # It has not been seen to finish, so its run is left to be cancelled.
            self._keep(state.now, entity, 0.0, "")
            del evidence.levels[entity]
            if load in state.state_loads and not state.owner(load):
                del state.state_loads[load]
                self._reconsider()
            elif load in state.state_loads:
                evidence.explained.add_up()
        new = [key for key in self.entities if key not in evidence.levels]
        if past and new:
            put_logs(evidence, {key: past[key] for key in new if key in past}, state.now)
        evidence.levels |= {key: 0.0 for key in new if key not in evidence.levels}
        if past and new:
            self._read()
            self._solve({key: it for key, it in state.state_loads.items() if it.followed in new})
            self.learn_now()

    def take(self, time: float, entity: str, level: float | None) -> None:
        """Take an entity's level."""
        estimates = self.entities[entity].estimates
        most = plausible_range(Role.PLUG)[1] if estimates else LEVELS[-1]
        level = round(level, 2) if level is not None and 0 <= level <= most else math.nan
        self._keep(time, entity, level, state_load(estimates or entity))

    def _keep(self, time: float, entity: str, level: float, id_: str) -> None:
        state, time = self._state, floor_to(time, 1.0)
        explained, load = state.evidence.explained, state.state_loads.get(id_)
        load = load if load and load.followed == entity else None
        before = (log := explained.logs.setdefault(entity, Log())).latest
        ended = open_run(explained, load, time) if load and level == 0 else None
        if not log.add(time, level):
            return
        state.evidence.add_level(time, entity, level, has_mains=state.mains is not None)
        if load is None:
            return
        explained.note(time, load, before, level)
        if ended:
            self._reports.inbox.append(Noticed(id_, EventType.FINISHED, state.now, ended))
        elif level > 0 and not before > 0 and (run := open_run(explained, load, time)):
            self._reports.inbox.append(Noticed(id_, EventType.STARTED, state.now, run))
        self._reports.file()

    def review(self) -> None:
        """Book the hours that are over, and learn again if that is due."""
        state = self._state
        if not (self.entities or state.state_loads):
            return
        self._book(floor_to(state.now - BOOK_AFTER_S, HOUR_S))
        # In history that nobody waits on, once at the end is enough.
        if state.now >= max(state.states_learnt_at + LEARN_EVERY_S, state.quiet_until):
            self._learn()

    def learn_now(self) -> None:
        """Learn from history that has just been read, and put what it shows to the user."""
        if self.entities:
            with self._reports.failures.contained(Part.RECORDS, self._state.now):
                self._learn()
                raise_suggestions(self._loads, self._reports.outbox)

    def take_loads(self, loads: dict[str, StateLoad]) -> None:
        """Take up loads that another installation has learnt, and give them their past."""
        if loads:
            self._book(floor_to(self._state.now - BOOK_AFTER_S, HOUR_S))
            self._state.state_loads |= loads
            self._reconsider()
            self._solve(loads)
            for id_ in loads:
                withdraw_same(self._loads, id_)

    def close(self, now: float) -> None:
        """Book everything, at the end of a recording."""
        for entity in self.entities:
            self.take(now, entity, None)
        self._book(now)

    def _read(self) -> None:
        explained = self._state.evidence.explained
        explained.logs = read_logs(self._state.evidence, self._state.now)
        explained.loads = self._state.state_loads
        explained.mains_w = Signal(self._state.evidence).remainder_w
        explained.add_up()

    def _book(self, until: float) -> None:
        state, explained = self._state, self._state.evidence.explained
        since = max(state.states_booked_until, until - SOLVED_S)
        state.states_booked_until = max(state.states_booked_until, until)
        if since >= until or not state.state_loads:
            return
        for id_, power_w in explained.shares_w(bin_at(since), bin_at(until), state.state_loads):
            if (power_w > 0).any():
                self._reports.inbox.append(Booked(id_, since, np.nan_to_num(power_w)))
            runs = ended_runs(explained, state.state_loads[id_], since, until)
            self._reports.inbox += [Settled(id_, run) for run in runs]
        self._reports.file()

    def _learn(self) -> None:
        state = self._state
        if state.mains is None:
            return
        self._book(floor_to(state.now - BOOK_AFTER_S, HOUR_S))
        self._read()
        state.states_learnt_at, before, last = state.now, dict(state.state_loads), bin_at(state.now)
        if (first := self._first_bin()) < last:
            Learner(self._loads, first, last).learn()
        changed = {id_: it for id_, it in state.state_loads.items() if it != before.get(id_)}
        self._solve(changed)
        moved_w = 0.0
        for id_, load in changed.items():
            if (old := before.get(id_)) is None:
                give_owner(self._loads, self._reports, id_)
            is_alike = old and _manner(old) == _manner(load)
            moved_w += abs(load.usual_w - (old.usual_w if old and is_alike else 0.0))
        if moved_w >= LEAST_STEP_W or before.keys() - state.state_loads.keys():
            self._reconsider()

    def _first_bin(self) -> int:
        now = self._state.now
        return Signal(self._state.evidence).first_bin(bin_at(now - SOLVED_S), bin_at(now))

    def _reconsider(self) -> None:
        self._state.evidence.explained.add_up()
        if self._state.mains:
            self._state.mains.leave_to_states()

    def _solve(self, loads: dict[str, StateLoad]) -> None:
        """Give the ledger some loads' past, as it now seems."""
        state, explained = self._state, self._state.evidence.explained
        until, first = state.states_booked_until, self._first_bin()
        if not loads or bin_at(until) <= first:
            return
        for id_, power_w in explained.shares_w(first, bin_at(until), loads):
            load = loads[id_]
            start = max(first * BIN_S, floor_to(max(load.since, 0.0), HOUR_S))
            runs = ended_runs(explained, load, start, until)
            own_w = power_w[bin_at(start) - first :]
            self._reports.inbox.append(Solved(id_, start, own_w, tuple(runs)))
        self._reports.file()


def _manner(load: StateLoad) -> object:
    """Return all that decides a load's power, apart from its size."""
    return load.modulation, load.estimate, load.plugged
