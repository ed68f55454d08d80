"""The work that is done at fixed boundaries of data time."""

from dataclasses import dataclass

from .costs.bill import close_old_hours
from .facts import Appliance
from .failures import Part
from .gaps import forget_old_gap
from .insights.review import review
from .insights.rises import LOOK_EVERY_S
from .ledger import HOURS
from .loads import Loads
from .placement import Placement
from .report_handler import SETTLES_S, ReportHandler
from .reports import EventType, Noticed
from .runs.warnings import may_warn
from .state import State
from .states.handler import StateHandler
from .suggestions import raise_suggestions
from .units import HOUR_S, MINUTE_S

WARN_S = 5 * MINUTE_S
REVIEW_S = 15 * MINUTE_S


@dataclass(slots=True)
class PeriodicJobs:
    """Each method runs when data time reaches a multiple of its period."""

    state: State
    loads: Loads
    reports: ReportHandler
    placement: Placement
    states: StateHandler

    def do_due_jobs(self) -> bool:
        """Do those whose time it is, and return whether what is on the plugs may have changed."""
        now, failures = self.state.now, self.reports.failures
        for period_s, job in (
            (WARN_S, self.warn),
            (REVIEW_S, self.review),
            (HOUR_S, self.hour),
            (LOOK_EVERY_S, self.tell),
        ):
            if now % period_s == 0:
                with failures.contained(Part.RECORDS, now):
                    job()
        return now % REVIEW_S == 0

    def warn(self) -> None:
        """Look for appliances that run too long or have stopped cycling."""
        state, loads = self.state, self.loads
        for appliance in state.appliances.values():
            since, style = loads.running_since(appliance), loads.style(appliance.kind)
            # A start that was announced just before a crash may never have been recorded.
            if since is None and state.now > state.quiet_until + WARN_S:
                for load in list(appliance.announcer.announced.open):
                    self.placement.cancel_run(load)
            if loads.appliance_power_w(appliance) is None:
                appliance.watched_since = None
                continue
            appliance.watched_since = appliance.watched_since or state.now
            if may_warn(style, None if since is None else state.now - since):
                self._warn_of(appliance, appliance.watched_since)
        self.reports.file()

    def _warn_of(self, appliance: Appliance, watched_since: float) -> None:
        loads, now, warnings = self.loads, self.state.now, appliance.warnings
        past, settled_until = loads.runs(appliance.loads), loads.settled_until(appliance)
        load, out = appliance.loads[0], self.reports.inbox
        if current := loads.appliance_current(appliance):
            if warnings.is_newly_long(loads.style(appliance.kind), current, past, settled_until):
                out.append(Noticed(load, EventType.RUNNING_LONG, now, current))
            return
        since = max(watched_since, appliance.announcer.announced.closed_until)
        if warnings.is_newly_overdue(past, since, settled_until or now):
            out.append(Noticed(load, EventType.OVERDUE, now, past[-1]))

    def review(self) -> None:
        """Book the plugs' energy, reconsider what is on them, and raise suggestions."""
        state = self.state
        self.reports.book_plugs()
        self.name_plugs()
        self.placement.review()
        with self.reports.failures.contained(Part.RECORDS, state.now):
            self.states.review()
        raise_suggestions(self.loads, self.reports.outbox)

    def name_plugs(self) -> None:
        """Close the plugs' days that are over, and reconsider what is on them."""
        state, loads, failures = self.state, self.loads, self.reports.failures
        if not failures.is_set_aside(Part.NAMING):
            with failures.contained(Part.NAMING, state.now):
                state.recogniser.review(state.now, loads.home, loads.models, state.evidence)

    def tell(self) -> None:
        """Speak up about what has changed."""
        self.reports.outbox += review(self.loads)

    def hour(self) -> None:
        """Begin the ledger's next hour, count the newest settled hour, and drop what has gone."""
        state = self.state
        with self.reports.failures.contained(Part.RECORDS, state.now):
            close_old_hours(self.loads)
        state.ledger.advance(state.now)
        settled = HOURS - 1 - round(SETTLES_S / HOUR_S)
        split = state.ledger.split(state.loads_by_appliance(), slice(settled, settled + 1))
        state.always_on_kwh += float(split.always_on[0])
        state.other_kwh += float(split.other[0])
        state.evidence.keep_mains_days(state.lent)
        forget_old_gap(state)
        alive = {
            *state.ledger.accounts,
            *state.state_loads,
            *(state.mains.verdicts() if state.mains else ()),
            *(() if state.mains and state.mains.is_searching else state.mains_loads),
            *(key for plug in state.plugs.values() for key in (plug.load, plug.question)),
            *(load for appliance in state.appliances.values() for load in appliance.loads),
        }
        state.runs = {load: runs for load, runs in state.runs.items() if load in alive}
        state.stays = {load: stays for load, stays in state.stays.items() if load in alive}
        state.suggested_at = {key: at for key, at in state.suggested_at.items() if key in alive}
