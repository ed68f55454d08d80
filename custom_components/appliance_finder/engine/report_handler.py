"""Files what the parts report: in the ledger, the lists of runs and the appliances' events."""

from bisect import insort
from dataclasses import dataclass, field, replace

import numpy as np

from .events import Announcement, Event
from .home import Role
from .ledger import PLUGS
from .loads import Loads
from .reports import Booked, EventType, Moved, Noticed, Report, Run, Settled
from .runs.rejoin import rejoin
from .state import Appliance
from .units import BIN_S, HOUR_S, WS_PER_KWH, floor_to

RUNS_KEPT = 60
_CURVES_KEPT = 12
# The mains has settled an hour within this time of its start. Later bookings are corrections.
SETTLES_S = 3 * HOUR_S


@dataclass(slots=True)
class ReportHandler:
    """Takes reports from `inbox` and leaves events in `outbox`."""

    loads: Loads
    inbox: list[Report] = field(default_factory=list)
    outbox: list[Event] = field(default_factory=list)

    def file(self) -> None:
        """Empty the inbox."""
        state = self.loads.state
        for report in self.inbox:
            if isinstance(report, Moved):
                self._move(report)
                continue
            owner = state.owner(report.load)
            match report:
                case Noticed() if owner:
                    self._notice(owner, report)
                case Settled():
                    self._settle(owner, report)
                case Booked():
                    self._book(report)
                    if owner:
                        self._count(state.appliances[owner], report)
        self.inbox.clear()

    def book_plugs(self) -> None:
        """Book the plugs' closed bins. A sub-meter gets what its own plugs leave."""
        state = self.loads.state
        start, state.booked_until = state.booked_until, floor_to(state.now, BIN_S)
        if start == state.booked_until:
            return
        gross = {key: np.array(plug.energy.bins_w) for key, plug in state.plugs.items()}
        net = dict(gross)
        for sensor in self.loads.home.with_role(Role.PLUG):
            if sensor.parent in net and sensor.id in net:
                net[sensor.parent] = np.maximum(net[sensor.parent] - gross[sensor.id], 0)
        counting = state.appliances_by_load()
        for key, plug in state.plugs.items():
            plug.energy.bins_w.clear()
            measured = Booked(plug.load, start, net[key])
            for booked in (measured, plug.counter.correct(measured) if plug.counter else None):
                if booked and booked.power_w.any():
                    self._book(booked)
                    self._book(replace(booked, load=PLUGS))
                    if appliance := counting.get(plug.load):
                        appliance.counted_kwh += float(booked.power_w.sum()) * BIN_S / WS_PER_KWH

    def speak_up(self) -> None:
        """Announce the starts that were held back while reading history."""
        state = self.loads.state
        for key, appliance in state.appliances.items():
            if said := appliance.announcer.speak_up():
                self.outbox.append(Announcement(key, said[0], state.now, said[1]))

    def _book(self, booked: Booked) -> None:
        self.loads.state.ledger.book(booked)
        self.outbox.append(booked)

    def _count(self, appliance: Appliance, booked: Booked) -> None:
        """Add what is new in a booking from the mains to an energy sensor, which must not jump."""
        since = max(appliance.confirmed_at, self.loads.state.now - SETTLES_S)
        fresh_w = booked.power_w[max(0, round((since - booked.start) / BIN_S)) :]
        appliance.counted_kwh += float(fresh_w.sum()) * BIN_S / WS_PER_KWH

    def _notice(self, owner: str, noticed: Noticed) -> None:
        state = self.loads.state
        appliance = state.appliances[owner]
        if said := appliance.announcer.notice(noticed, quiet=noticed.at < state.quiet_until):
            if said[0] is EventType.FINISHED:
                appliance.last_run = said[1]
            self.outbox.append(Announcement(owner, said[0], noticed.at, said[1]))

    def _settle(self, owner: str | None, settled: Settled) -> None:
        state, load, run = self.loads.state, settled.load, settled.run
        appliance = state.appliances[owner] if owner else None
        if appliance and appliance.rejected and appliance.rejected.overlaps(run):
            return
        self._keep(load, [run])
        self.outbox.append(settled)
        if owner is None or appliance is None:
            return
        state.runs[load] = rejoin(state.runs[load], self.loads.style(appliance.kind))
        if self.loads.plug(load) or state.now < state.quiet_until:
            return
        if run.end > appliance.confirmed_at and appliance.announcer.missed(run, state.now):
            self.outbox.append(Announcement(owner, EventType.RAN, state.now, run))

    def _move(self, moved: Moved) -> None:
        state = self.loads.state
        runs = state.runs.get(moved.load, [])
        state.ledger.move(moved, runs)
        state.runs[moved.load] = [run for run in runs if not moved.takes(run)]
        self._keep(moved.to, [run for run in runs if moved.takes(run)])
        self.outbox.append(moved)

    def _keep(self, load: str, new: list[Run]) -> None:
        runs = self.loads.state.runs.setdefault(load, [])
        for run in new:
            insort(runs, run, key=lambda run: run.start)
        del runs[:-RUNS_KEPT]
        for index, run in enumerate(runs[:-_CURVES_KEPT]):
            if run.curve_w:
                runs[index] = replace(run, curve_w=())
