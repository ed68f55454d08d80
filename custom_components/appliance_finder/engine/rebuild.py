"""Works the caches out again from the facts and the evidence.

That happens when the models or the engine's classes have changed, when the clock is put back, and
for one part when it has failed. Nothing is announced, and nothing is booked twice.
"""

import math
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from .facts import MainsLoad, PlugFacts, SensorFacts
from .failures import Part
from .ledger import PLUGS, Ledger
from .loads import Loads
from .mains.mains import Mains
from .mains.rebuild import mains_loads, recall_loads, search_again
from .plugs.rebuild import days_in_progress, plug_facts, rebuild_recogniser, taught_facts
from .report_handler import SETTLES_S, ReportHandler
from .reports import HOUSE, Booked, Report, Run, Settled, Solved
from .runs.rebuild import play_past
from .runs.tracker import RunTracker
from .source import Source
from .state import Plug, is_plug_load
from .units import BIN_S, HOUR_S, floor_to


@dataclass(slots=True)
class Rebuilder:
    """Copies the facts out of the caches, and makes the caches from them."""

    loads: Loads
    reports: ReportHandler

    def copy_facts(self) -> None:
        """Bring up to date the facts that the caches work on. A part that fails keeps its last."""
        state = self.loads.state
        state.sensor_facts = {
            it.id: SensorFacts(it.role, state.sources[it.id].value, state.sources[it.id].since)
            for it in self.loads.home.sensors
        }
        state.unbooked_kwh = self.reports.unbooked_kwh()
        with self.reports.failures.contained(Part.NAMING, state.now):
            self._copy_plug_facts()
        with self.reports.failures.contained(Part.MAINS, state.now):
            self.copy_mains_facts()

    def copy_mains_facts(self) -> None:
        """Note what each load in the mains is known by."""
        state = self.loads.state
        if state.mains:
            # Without its model the mains cannot look for every load, but none may be lost.
            owned = {load: it for load, it in state.mains_loads.items() if state.owner(load)}
            state.mains_loads = owned | mains_loads(state.mains)
            state.always_on_w = state.mains.always_on_w

    def everything(self) -> None:
        """Give a state that has only facts and evidence the caches of its plugs and sensors."""
        state, failures = self.loads.state, self.reports.failures
        state.booked_until = floor_to(state.now, BIN_S)
        state.sources = {key: Source(since=it.since) for key, it in state.sensor_facts.items()}
        for sensor, facts in state.plug_facts.items():
            state.plugs[sensor] = Plug(facts.load, RunTracker(facts.load), question=facts.question)
            state.recogniser.assign(sensor, facts.load)
        self.reports.book_at_once(state.unbooked_kwh)
        state.unbooked_kwh = {}
        with failures.contained(Part.NAMING, state.now):
            self._name_plugs()
        for sensor, facts in state.plug_facts.items():
            with failures.contained(Part.RUNS, state.now, sensor):
                self._track(sensor, facts.open_run)

    def naming(self) -> None:
        """Rebuild what names the plugs, after it has failed."""
        state = self.loads.state
        # What it knows is worth trying for, and the last copy will do if it is too broken.
        with suppress(Exception):
            self._copy_plug_facts()
        self._name_plugs()
        for sensor, profile in state.recogniser.profiles.items():
            profile.update(state.now, state.plug_power_w(sensor))

    def runs(self, sensor: str) -> None:
        """Rebuild what follows a plug's runs, after it has failed."""
        state, open_run = self.loads.state, None
        plug = state.plugs[sensor]
        with suppress(Exception):
            open_run = plug.tracker.current(state.now)
        plug.tracker = RunTracker(plug.load)
        state.evidence.plugs_today = days_in_progress(state.recogniser, state.now)
        self._track(sensor, open_run)
        plug.tracker.update(state.now, state.plug_power_w(sensor), self.reports.inbox)

    def mains(self, *, settled: bool = False) -> None:
        """Give the state a mains that knows its loads, and has searched the evidence for them.

        `settled` says that all of the evidence has been booked, its last hours too.
        """
        state, out = self.loads.state, list[Report]()
        mains = self._recalled()
        known = set(mains.settler.catalogue.offered)
        try:
            days = state.evidence.mains_until(state.now)
            search_again(mains, days, state.always_on_w, state.now, out)
            if settled and days:
                mains.close(floor_to(state.now, BIN_S), out)
            # A load that is only now found has no past in the ledger.
            found = mains.solved() if mains.settler.catalogue.offered.keys() - known else []
        except Exception as error:  # noqa: BLE001
            self.reports.failures.note(Part.MAINS, error, state.now)
            self.set_mains_aside()
            return
        self._put_mains(mains)
        if state.unshared_since is not None:
            self._book_what_was_missed(out, state.unshared_since)
            state.unshared_since = None
        self.reports.inbox += [it for it in found if it.load not in known]
        self.reports.file()

    def set_mains_aside(self) -> None:
        """Go on measuring the house, but look for nothing in it."""
        state = self.loads.state
        with suppress(Exception):
            self.copy_mains_facts()
        mains = self._recalled()
        mains.is_searching, mains.always_on.power_w = False, state.always_on_w
        self._put_mains(mains)
        if state.unshared_since is None:
            state.unshared_since = floor_to(state.now, HOUR_S) - SETTLES_S

    def _copy_plug_facts(self) -> None:
        state, recogniser = self.loads.state, self.loads.state.recogniser
        state.plug_facts = {
            sensor: replace(
                plug_facts(recogniser.profile(sensor), plug.load),
                question=plug.question,
                open_run=plug.tracker.current(state.now),
            )
            for sensor, plug in state.plugs.items()
        }
        state.taught = taught_facts(recogniser)
        state.evidence.plugs_today = days_in_progress(recogniser, state.now)

    def _name_plugs(self) -> None:
        loads, state = self.loads, self.loads.state
        plugs = {
            it: state.plug_facts.get(it, PlugFacts(plug.load)) for it, plug in state.plugs.items()
        }
        kinds = {load: kind for load, kind in state.kinds_by_load().items() if is_plug_load(load)}
        state.recogniser = rebuild_recogniser(
            plugs, state.taught, kinds, state.evidence, state.now, loads.home, loads.models
        )

    def _track(self, sensor: str, open_run: Run | None) -> None:
        loads, state = self.loads, self.loads.state
        plug, profile = state.plugs[sensor], state.recogniser.profile(sensor)
        starts = [*(day.start for day in profile.days), profile.day_start]
        curves = [
            it
            for start in starts
            if start > -math.inf and (it := state.evidence.curve(sensor, start))
        ]
        kind, runs = state.kinds_by_load().get(plug.load), state.runs.get(plug.load, [])
        tracker = RunTracker(plug.load, loads.plug_style(sensor, kind), loads.idle_w(kind))
        missed = play_past(tracker, curves, runs, loads.models.run_endings, state.now)
        plug.tracker = tracker
        plug.tracker.resume(open_run, state.now)
        self.reports.inbox += [it for it in missed if not (open_run and open_run.overlaps(it.run))]
        self.reports.file()

    def _recalled(self) -> Mains:
        loads, state, mains = self.loads, self.loads.state, Mains()
        mains.configure(loads.home, loads.models, state.evidence)
        mains.settler.has, kinds = dict(state.has), state.kinds_by_load()
        known = {load: it for load, it in state.mains_loads.items() if not is_plug_load(load)}
        for load in state.lent:
            known[load] = replace(state.mains_loads.get(load, MainsLoad()), kind=kinds[load])
        recall_loads(mains, known, state.followed, state.now)
        for load, kind in kinds.items():
            if not is_plug_load(load):
                mains.teach(load, kind)
        return mains

    def _put_mains(self, mains: Mains) -> None:
        """Put a new mains in place, and tell it what the sensors read."""
        state = self.loads.state
        if state.mains:
            self.reports.book_at_once({HOUSE: state.mains.unbooked_kwh})
        state.mains = mains
        for sensor in self.loads.home.sensors:
            if (source := state.sources.get(sensor.id)) and source.value is not None:
                mains.update(state.now, sensor.id, source.value, self.reports.inbox)

    def _book_what_was_missed(self, out: list[Report], since: float) -> None:
        state = self.loads.state
        again = Ledger(state.ledger.start)
        for report in out:
            if isinstance(report, Booked) and report.load not in (HOUSE, PLUGS):
                again.book(report)
            elif isinstance(report, Solved):
                again.revise(report)
                self.reports.inbox += [
                    Settled(report.load, it) for it in report.runs if it.end > since
                ]
            elif isinstance(report, Settled) and report.run.end > since:
                self.reports.inbox.append(report)
        missed = state.ledger.hour_starts() >= since
        for load, kwh in again.accounts.items():
            self.reports.raise_hours(load, np.where(missed, kwh, 0), counts=True)
        self.reports.file()
