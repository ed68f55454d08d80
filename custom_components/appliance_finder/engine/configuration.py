"""Takes note of sensors that come, go or change their role."""

from dataclasses import dataclass

import numpy as np

from .home import HOUSE_ROLES, Home, Role
from .ledger import PLUGS
from .loads import Loads
from .mains.signal.faults import Checks
from .past import take_past
from .placement import Placement
from .reading_handler import ReadingHandler
from .rebuild import Rebuilder
from .recount import Change
from .source import Source
from .state import State, is_plug_load
from .units import BIN_S, floor_to


@dataclass(slots=True)
class Configuration:
    """Changes the engine over to other sensors. One with a new role counts as a new sensor."""

    loads: Loads
    placement: Placement
    rebuilder: Rebuilder
    readings: ReadingHandler

    def change(self, home: Home, past: State | None) -> None:
        """Take a home's sensors, and what a second engine has learnt of the new ones."""
        state, reports = self.loads.state, self.placement.reports
        change = Change.to(home, self.loads)
        self._part_with_others(change)
        mains_before = state.mains
        before, after = (
            {(it.reading, it.parent) for it in own.sensors} for own in (self.loads.home, home)
        )
        if state.mains and before - after:
            # What was wrong with the other sensors would take days to fade.
            state.mains.checks = Checks()
        if past:
            reports.book_plugs()
            take_past(self.placement, past, change)
        self.loads.home = home
        for sensor in home.sensors:
            state.sources.setdefault(sensor.id, Source(since=state.now))
            if sensor.role is Role.PLUG:
                state.absent.pop(sensor.id, None)
                if sensor.id not in state.plugs:
                    self.placement.add_plug(sensor.id)
        if state.mains:
            state.mains.configure(home, self.loads.models, state.evidence)
        elif home.with_role(Role.MAINS):
            self.rebuilder.mains(settled=True)
        if state.mains and state.mains is not mains_before:
            state.mains.settler.has = dict(state.has)
            self._introduce_sensors()
        self.readings.route()
        self.readings.states.configure(past.evidence.explained.logs if past else None)
        reports.file()

    def _part_with_others(self, change: Change) -> None:
        """Stop reading the sensors that the home now lacks, or has in another role."""
        home = change.after
        state, roles = self.loads.state, {it.id: it.role for it in home.sensors}
        kept = {it.id for it in self.loads.home.sensors if roles.get(it.id) is it.role}
        self.readings.refresh()
        for sensor in [it for it in state.plugs if it not in kept and it not in state.absent]:
            source = state.sources.get(sensor)
            state.absent[sensor] = source.since if source and source.value is None else state.now
            self.readings.lose_plug(sensor)
            self.placement.end_run(state.plugs[sensor])
        self._forget_as_plugs(change.wrong_plugs | {it.id for it in home.with_role(*HOUSE_ROLES)})
        # If one of those is put back, all of its past is read again.
        state.absent |= dict.fromkeys(change.wrong_plugs, 0.0)
        state.sources = {key: it for key, it in state.sources.items() if key in kept}
        if state.mains and not home.with_role(Role.MAINS):
            self._drop_mains()

    def _forget_as_plugs(self, sensors: frozenset[str]) -> None:
        """Take what some sensors measured as plugs out of the sum of the plugs."""
        state = self.loads.state
        for load, stays in state.stays.items():
            if stays[-1][1] in sensors and not state.owner(load):
                self.placement.reports.book_plugs()
                plugs_kwh = state.ledger.account(PLUGS)
                plugs_kwh[:] = np.maximum(plugs_kwh - state.ledger.accounts.pop(load, 0.0), 0)

    def _drop_mains(self) -> None:
        """Settle the mains and carry on without it. What its loads are known by is kept."""
        state, reports = self.loads.state, self.placement.reports
        if state.mains:
            state.mains.close(floor_to(state.now, BIN_S), reports.inbox)
        reports.file()
        self.rebuilder.copy_mains_facts()
        state.evidence.close_mains_day()
        state.mains = None
        for load in state.appliances_by_load():
            if not is_plug_load(load) or load in state.followed:
                self.placement.cancel_run(load)

    def _introduce_sensors(self) -> None:
        """Tell a new mains what the sensors read, and what the user has said of the plugs."""
        state, inbox = self.loads.state, self.placement.reports.inbox
        # A value that holds is not passed on again.
        for sensor in self.loads.home.with_role(*HOUSE_ROLES):
            if state.mains and (power_w := state.sources[sensor.id].value) is not None:
                state.mains.update(state.now, sensor.id, power_w, inbox)
        for sensor in self.loads.home.with_role(Role.PLUG):
            if state.mains and (power_w := state.plug_power_w(sensor.id)) is not None:
                state.mains.update(state.now, sensor.id, power_w, inbox)
        for load, kind in state.kinds_by_load().items():
            self.placement.teach(load, kind)
