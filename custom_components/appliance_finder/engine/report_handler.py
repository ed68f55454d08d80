"""Files what the parts report: in the ledger, the lists of runs and the appliances' events."""

from bisect import insort
from collections import deque
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile

import numpy as np

from .checks.findings import Correction
from .events import Announcement, Event, Spotted
from .facts import Appliance
from .failures import Failures, Part
from .grouping import count_older, regroup, with_programme
from .home import Role
from .ledger import PLUGS
from .loads import Loads
from .reports import HOUSE, Amended, Booked, EventType, Moved, Noticed, Report, Run, Settled, Solved
from .runs.corrections import corrected
from .runs.curves import used_ws, with_hours
from .runs.rejoin import rejoin
from .runs.rules import LAUNDRY
from .state import Plug
from .units import BIN_S, HOUR_S, WS_PER_KWH, Floats, floor_to

RUNS_KEPT = 60
_CURVES_KEPT = 12
_MOST_REFUSED = 10_000
# The mains has settled an hour within this time of its start. Later bookings are corrections.
SETTLES_S = 3 * HOUR_S


@dataclass(slots=True)
class ReportHandler:
    """Takes reports from `inbox` and leaves events in `outbox`."""

    loads: Loads
    failures: Failures
    inbox: list[Report] = field(default_factory=list)
    outbox: list[Event] = field(default_factory=list)
    # Bookings that the ledger failed to take, which are tried again with the next.
    _refused: deque[Booked] = field(default_factory=lambda: deque(maxlen=_MOST_REFUSED))

    def file(self) -> None:
        """Empty the inbox."""
        for report in self.inbox:
            try:
                self._file(report)
            except Exception as error:  # noqa: BLE001
                self.failures.note(Part.RECORDS, error, self.loads.state.now)
        self.inbox.clear()

    def book_plugs(self) -> None:
        """Book the plugs' closed bins. A sub-meter gets what its own plugs leave."""
        state = self.loads.state
        start, state.booked_until = state.booked_until, floor_to(state.now, BIN_S)
        if start == state.booked_until:
            return
        for _ in range(len(self._refused)):
            self._book(self._refused.popleft())
        net = self._net({key: np.array(it.energy.bins_w) for key, it in state.plugs.items()})
        counting = state.appliances_by_load()
        for key, plug in state.plugs.items():
            if plug.energy.seen_bins:
                state.ledger.see(plug.load, start, plug.energy.seen_bins * BIN_S)
            plug.energy.bins_w, plug.energy.seen_bins = [], 0
            appliance = counting.get(plug.load)
            self._book_plug(Booked(plug.load, start, net[key]), appliance)
            if plug.corrections:
                self._book_corrections(plug, appliance)

    def correct(self, plug: Plug, correction: Correction) -> None:
        """Book what a plug's counter has shown, and share it among the runs of that time."""
        state = self.loads.state
        plug.corrections.append(correction)
        self.file()
        runs, unsettled = state.runs.get(plug.load, []), plug.tracker.unsettled(state.now)
        recent = takewhile(lambda run: run.end > correction.start, reversed(runs))
        spans = [*((run, None) for run in recent), *unsettled]
        shares = correction.shares([run for run, _ in spans])
        appliance = state.appliances_by_load().get(plug.load)
        for (run, open_run), energy_kwh in zip(spans, shares, strict=True):
            if not energy_kwh:
                continue
            amended = Amended(plug.load, run, energy_kwh)
            if open_run:
                open_run.missed_ws += energy_kwh * WS_PER_KWH
            else:
                runs[runs.index(run)] = amended.apply(run)
                self.outbox.append(amended)
            if appliance and appliance.last_run:
                appliance.last_run = amended.apply(appliance.last_run)

    def unbooked_kwh(self) -> dict[str, float]:
        """Return, by account, what has been measured since the last booking."""
        state = self.loads.state
        gross = {
            key: np.array(it.energy.unbooked_kwh(state.now)) for key, it in state.plugs.items()
        }
        kwh = {state.plugs[key].load: float(it) for key, it in self._net(gross).items() if it}
        return kwh | ({HOUSE: state.mains.unbooked_kwh} if state.mains else {})

    def book_at_once(self, unbooked_kwh: dict[str, float]) -> None:
        """Book what unbooked_kwh() returned, because whatever held it has gone."""
        state, counting = self.loads.state, self.loads.state.appliances_by_load()
        for load, kwh in unbooked_kwh.items():
            booked = Booked(load, floor_to(state.now, BIN_S), np.array([kwh * WS_PER_KWH / BIN_S]))
            self._book(booked)
            if load != HOUSE:
                self._book(replace(booked, load=PLUGS))
            if appliance := counting.get(load):
                appliance.counted_kwh += kwh

    def raise_hours(self, load: str, kwh: Floats, *, counts: bool) -> Floats:
        """Give a load at least this much in each of the ledger's hours, and return what it gained.

        If that `counts`, it is energy that its appliance's sensor has missed too.
        """
        state = self.loads.state
        gained = np.maximum(kwh - state.ledger.account(load), 0)
        state.ledger.account(load)[:] += gained
        if counts and (appliance := state.appliances_by_load().get(load)):
            since = state.ledger.hour_starts() + HOUR_S > appliance.confirmed_at
            appliance.counted_kwh += float(gained[since].sum())
        return gained

    def add_to_total(self, appliance: Appliance, kwh: float) -> None:
        """Count energy on an appliance's sensor. What is taken back makes it wait, and not fall."""
        if kwh < 0:
            shown_kwh = appliance.counted_kwh + self.loads.unbooked_kwh(appliance.loads)
            appliance.highest_kwh = max(appliance.highest_kwh, shown_kwh)
        appliance.counted_kwh += kwh

    def speak_up(self) -> None:
        """Announce the starts that were held back while reading history."""
        state = self.loads.state
        for key, appliance in state.appliances.items():
            if said := appliance.announcer.speak_up():
                self.outbox.append(Announcement(key, said[0], state.now, said[1]))

    def _book_plug(self, booked: Booked, appliance: Appliance | None) -> None:
        if booked.power_w.any():
            self._book(booked)
            self._book(replace(booked, load=PLUGS))
            if appliance:
                self.add_to_total(appliance, float(booked.power_w.sum()) * BIN_S / WS_PER_KWH)

    def _book_corrections(self, plug: Plug, appliance: Appliance | None) -> None:
        corrections, plug.corrections = plug.corrections, []
        for correction in corrections:
            is_counted = appliance and correction.end > appliance.confirmed_at
            self._book_plug(correction.booked(plug.load), appliance if is_counted else None)

    def _net(self, gross: dict[str, Floats]) -> dict[str, Floats]:
        net = dict(gross)
        for sensor in self.loads.home.with_role(Role.PLUG):
            if sensor.parent in net and sensor.id in net:
                net[sensor.parent] = np.maximum(net[sensor.parent] - gross[sensor.id], 0)
        return net

    def _file(self, report: Report) -> None:
        if isinstance(report, Moved):
            self._move(report)
            return
        state = self.loads.state
        owner = state.owner(report.load)
        match report:
            case Noticed() if owner:
                self._notice(owner, report)
            case Noticed(type=EventType.STARTED) if report.load in state.awaited:
                if report.at >= state.quiet_until:
                    state.awaited.remove(report.load)
                    self.outbox.append(Spotted(report.load, report.at))
            case Settled():
                self._settle(owner, report)
            case Solved():
                self._revise(owner, report)
            case Booked():
                self._book(report)
                if runs := state.runs.get(report.load):
                    state.runs[report.load] = corrected(runs, report)
                if owner:
                    self._count(state.appliances[owner], report)

    def _revise(self, owner: str | None, solved: Solved) -> None:
        """Rewrite a load's past. Its energy sensor and its count of runs do not fall."""
        state = self.loads.state
        state.ledger.revise(solved)
        before = state.runs.get(solved.load, [])
        runs = solved.apply(before)
        if owner:
            appliance = state.appliances[owner]
            runs = [
                it for it in runs if not (appliance.rejected and appliance.rejected.overlaps(it))
            ]
            runs = rejoin(runs, self.loads.style(appliance.kind))
            appliance.older_runs += max(len(before) - len(runs), 0)
        state.runs[solved.load] = []
        self._keep(
            solved.load,
            [
                it if it.hour_shares else with_hours(it, partial(used_ws, it))
                for it in runs[-RUNS_KEPT:]
            ],
        )
        self.outbox.append(solved)

    def _book(self, booked: Booked) -> None:
        try:
            self.loads.state.ledger.book(booked)
        except Exception as error:  # noqa: BLE001
            self.failures.note(Part.RECORDS, error, self.loads.state.now)
            self._refused.append(booked)
        else:
            self.outbox.append(booked)

    def _count(self, appliance: Appliance, booked: Booked) -> None:
        """Add what is new in a booking from the mains to an energy sensor, which must not jump."""
        since = max(appliance.confirmed_at, self.loads.state.now - SETTLES_S)
        fresh_w = booked.power_w[max(0, round((since - booked.start) / BIN_S)) :]
        self.add_to_total(appliance, float(fresh_w.sum()) * BIN_S / WS_PER_KWH)

    def _is_demonstration(self, load: str, run: Run, *, settled: bool = False) -> bool:
        """Return whether a run may be only the user, switching something on to teach it."""
        state = self.loads.state
        # A settled run fills whole bins, and may join two demonstrations.
        slack_s = 2 * BIN_S * settled
        if not all(
            any(since - slack_s <= at <= until + slack_s for since, until in state.demonstrations)
            for at in (run.start, run.end)
        ):
            return False
        style = self.loads.style(state.kinds_by_load()[load])
        return style not in LAUNDRY and not self.loads.plug(load)

    def _notice(self, owner: str, noticed: Noticed) -> None:
        state = self.loads.state
        appliance = state.appliances[owner]
        if noticed.type is EventType.STARTED and self._is_demonstration(noticed.load, noticed.run):
            return
        # A finish in the history is not announced, but the appliance is full all the same.
        is_new = appliance.last_run is None or noticed.run.end > appliance.last_run.end
        if noticed.type is EventType.STARTED:
            appliance.waiting_since = None
        elif noticed.type is EventType.FINISHED and is_new:
            self._wait(appliance, noticed.run, noticed.at)
        if said := appliance.announcer.notice(noticed, quiet=noticed.at < state.quiet_until):
            what, run = said
            if what is EventType.FINISHED:
                run = appliance.last_run = with_programme(self.loads, appliance, noticed.load, run)
            self.outbox.append(Announcement(owner, what, noticed.at, run))
        elif noticed.type is EventType.FINISHED and is_new and not appliance.announcer.is_running:
            appliance.last_run = with_programme(self.loads, appliance, noticed.load, noticed.run)

    def _wait(self, appliance: Appliance, run: Run, finished_at: float) -> None:
        """Have an appliance wait to be emptied, unless it has been since the run ended."""
        if finished_at >= appliance.confirmed_at and appliance.emptied_at < run.end:
            appliance.waiting_since = finished_at

    def _settle(self, owner: str | None, settled: Settled) -> None:
        state, load, run = self.loads.state, settled.load, settled.run
        appliance = state.appliances[owner] if owner else None
        if appliance and appliance.rejected and appliance.rejected.overlaps(run):
            return
        # A part that was rebuilt may come upon a run again.
        if any(_is_same(run, other) for other in state.runs.get(load, ())):
            return
        if not run.hour_shares:
            run = with_hours(run, partial(used_ws, run))
        if appliance and (last := appliance.last_run) and last.start == run.start:
            run = replace(run, programme=last.programme)
        self._keep(load, [run])
        self.outbox.append(settled)
        if owner is None or appliance is None:
            return
        state.runs[load] = rejoin(state.runs[load], self.loads.style(appliance.kind))
        regroup(self.loads, appliance)
        if (
            self.loads.plug(load)
            or load in state.state_loads
            or state.now < state.quiet_until
            or self._is_demonstration(load, run, settled=True)
        ):
            return
        if run.end > appliance.confirmed_at and appliance.announcer.missed(run, state.now):
            self.outbox.append(Announcement(owner, EventType.RAN, state.now, run))
            if not appliance.announcer.is_running:
                self._wait(appliance, run, state.now)

    def _move(self, moved: Moved) -> None:
        state = self.loads.state
        runs = state.runs.get(moved.load, [])
        state.ledger.move(moved, runs)
        state.runs[moved.load] = [run for run in runs if not moved.takes(run)]
        self._keep(moved.to, [replace(it, programme=None) for it in runs if moved.takes(it)])
        for load, appliance in state.appliances_by_load().items():
            if load in (moved.load, moved.to):
                regroup(self.loads, appliance)
        self.outbox.append(moved)

    def _keep(self, load: str, new: list[Run]) -> None:
        runs = self.loads.state.runs.setdefault(load, [])
        for run in new:
            insort(runs, run, key=lambda run: run.start)
        if appliance := self.loads.state.appliances_by_load().get(load):
            for run in runs[:-RUNS_KEPT]:
                count_older(appliance, run)
        del runs[:-RUNS_KEPT]
        for index, run in enumerate(runs[:-_CURVES_KEPT]):
            if run.curve_w and not run.programme:
                runs[index] = replace(run, curve_w=())


def _is_same(run: Run, other: Run) -> bool:
    return abs(run.start - other.start) < BIN_S and run.end < other.end + BIN_S
