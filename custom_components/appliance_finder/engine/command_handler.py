"""Carries out commands."""

from copy import deepcopy
from dataclasses import dataclass, field, replace

import numpy as np

from . import commands as c
from .backup import Adoption
from .commands import Command, CommandError
from .costs.tariff import SetTariff
from .facts import Appliance
from .grouping import finished_runs, regroup, relabel
from .loads import Loads
from .placement import Placement
from .report_handler import RUNS_KEPT, SETTLES_S
from .reports import ALWAYS_ON, OTHER, EventType, Noticed
from .state import State, is_plug_load, plug_load
from .states.load import LIGHTS, WHOLE_HOME
from .suggestions import verdicts_to_ask, waiting_lights
from .teaching import Teaching
from .units import DAY_S, HOUR_S, floor_to


@dataclass(slots=True)
class CommandHandler:
    """Checks each command in full before it changes anything."""

    state: State
    loads: Loads
    placement: Placement
    _adoption: Adoption = field(init=False)
    _teaching: Teaching = field(init=False)

    def __post_init__(self) -> None:
        self._adoption = Adoption(self.placement)
        self._teaching = Teaching(self.loads, self.placement.reports)

    def obey(self, command: Command) -> str | None:
        """Carry out a command, and return the id of the appliance that it made, if any."""
        kind = getattr(command, "kind", None)
        if kind is not None and kind not in self.loads.models.table.kinds:
            raise CommandError("unknown_kind")
        match command:
            case (
                c.Confirm(unsure=True)
                | c.MarkNew()
                | c.MarkRun()
                | c.Unmark()
                | c.Has()
                | c.Await()
            ):
                return self._teach(command)
            case c.Confirm():
                return self._confirm(command)
            case c.NamePlug():
                return self._name_plug(command)
            case c.TeachLoad():
                return self._teach_load(command)
            case c.Demonstrate():
                self._demonstrate(command)
            case c.KeepLabel():
                self._keep_label(command)
            case c.ChangeKind():
                self._label(self._appliance(command.appliance), command.kind)
            case c.Merge():
                self._merge(command)
            case c.Forget():
                self._forget(command)
            case c.RejectRun() | c.NameProgramme() | c.Emptied():
                self._about_runs(command, self._appliance(command.appliance))
            case _:
                self._catch_up(command)
        return None

    def _teach(self, command: Command) -> str | None:
        """Carry out what the user teaches, and show its effect on the past at once."""
        made = None
        match command:
            case c.Confirm():
                made = self.create(self._watched(command.suggestion), command.kind)
            case c.MarkNew():
                made = self.create(self._teaching.mark_new(command), command.kind)
            case c.MarkRun():
                self._appliance(command.appliance)
                self._teaching.mark(command)
            case c.Unmark():
                self._appliance(command.appliance)
                if self._teaching.unmark(command):
                    self._forget(c.Forget(command.appliance))
            case c.Has():
                self._teaching.say_has(command)
            case c.Await():
                self._teaching.await_start(command)
        # Several kinds are ticked in a row, so their effect waits for the next bin.
        if not isinstance(command, c.Has | c.Await):
            self._teaching.redraw()
        return made

    def _watched(self, load: str) -> str:
        if self.state.owner(load) or self.loads.verdict(load) is None:
            raise CommandError("unknown_suggestion")
        return load

    def _about_runs(self, command: Command, appliance: Appliance) -> None:
        match command:
            case c.RejectRun():
                self._reject_run(command, appliance)
            case c.NameProgramme():
                self._name_programme(command, appliance)
            case c.Emptied():
                appliance.waiting_since, appliance.emptied_at = None, self.state.now

    def _catch_up(self, command: Command) -> None:
        """Carry out the commands that go with reading history after a start."""
        match command:
            case c.Adopt():
                self._adoption.begin(command)
            case c.Recall():
                self._recall(command)
            case c.Resume():
                self._adoption.finish()
                self.placement.reports.speak_up()
            case c.RaiseTotals():
                self._raise_totals(command)
            case c.RaiseHours():
                self._raise_hours(command)
            case SetTariff():
                self.state.tariff.take(command, self.state.now)

    def _appliance(self, key: str) -> Appliance:
        if key not in self.state.appliances:
            raise CommandError("unknown_appliance")
        return self.state.appliances[key]

    def _claim(self, suggestion: str, known_load: str | None = None) -> str:
        """Return the load that a suggestion stands for, first putting a newcomer on its plug."""
        if suggestion not in verdicts_to_ask(self.loads):
            raise CommandError("unknown_suggestion")
        sensor = self.state.plug_asking(suggestion) or self.state.plug_of(suggestion)
        load = known_load or suggestion
        if sensor and self.state.plugs[sensor].load != load:
            change = self.state.recogniser.change(sensor)
            runs = self.state.runs.get(suggestion)
            since = change.since if change else runs[0].start if runs else self.state.now
            self.placement.replace(sensor, load, since)
        return load

    def _confirm(self, command: c.Confirm) -> str:
        if command.suggestion != LIGHTS:
            return self.create(self._claim(command.suggestion), command.kind)
        key = self.create(self._lights(command.lights_of)[0], command.kind)
        appliance = self.state.appliances[key]
        appliance.lights_of = command.lights_of
        for load in waiting_lights(self.loads, command.lights_of):
            appliance.loads.append(load)
            if run := self.loads.current(load):
                appliance.announcer.join(load, run)
        return key

    def _lights(self, area_id: str) -> list[str]:
        if not (lights := waiting_lights(self.loads, area_id)):
            raise CommandError("unknown_suggestion")
        return lights

    def create(self, load: str, kind: str) -> str:
        """Make an appliance of a load that has none, and return its id."""
        now = self.state.now
        appliance = Appliance(kind, [], now, count_began=now, unchecked_since=0.0)
        self.state.appliances[load] = appliance
        self.attach(appliance, load)
        if run := self.loads.current(load):
            appliance.announcer.join(load, run)
        return load

    def attach(self, appliance: Appliance, *loads: str) -> None:
        """Make some loads part of an appliance."""
        for load in loads:
            if load not in appliance.loads:
                appliance.loads.append(load)
                appliance.counted_kwh -= self.loads.unbooked_kwh([load])
            appliance.plug = self.state.plug_of(load) or appliance.plug
        self._label(appliance, appliance.kind)

    def _label(self, appliance: Appliance, kind: str) -> None:
        appliance.kind = kind
        for load in appliance.loads:
            self.placement.teach(load, kind)
        regroup(self.loads, appliance)

    def _name_plug(self, command: c.NamePlug) -> str:
        state = self.state
        if (plug := state.plugs.get(command.plug)) is None:
            raise CommandError("unknown_plug")
        if state.owner(plug.load):
            change = state.recogniser.change(command.plug)
            since = change.since if change else state.now
            load = plug.question or plug_load(command.plug, since)
            if state.owner(load):
                raise CommandError("already_added")
            self.placement.replace(command.plug, load, since)
        return self.create(plug.load, command.kind)

    def _teach_load(self, command: c.TeachLoad) -> str:
        if self.state.mains is None:
            raise CommandError("no_mains")
        load = self.state.mains.learn_load(command.pairs, self.state.appliances_by_load())
        if self.state.owner(load):
            raise CommandError("already_added")
        return self.create(load, command.kind)

    def _demonstrate(self, command: c.Demonstrate) -> None:
        state = self.state
        recent = (it for it in state.demonstrations if it[1] > state.now - DAY_S)
        others = [it for it in recent if it[0] != command.since]
        state.demonstrations = [*others, (command.since, state.now + command.more_s)]

    def _keep_label(self, command: c.KeepLabel) -> None:
        if (sensor := self.state.plug_asking(command.suggestion)) is None:
            raise CommandError("unknown_suggestion")
        self.state.recogniser.dismiss_change(sensor)
        self.state.plugs[sensor].question = None

    def _merge(self, command: c.Merge) -> None:
        state, appliance = self.state, self._appliance(command.appliance)
        if command.other == command.appliance:
            raise CommandError("same_appliance")
        asking = state.plug_asking(command.other)
        if other := state.appliances.get(command.other):
            loads = other.loads
            new_ids = {it.id: appliance.programmes.add(it) for it in other.programmes.known}
            relabel(self.loads, other, new_ids.get)
            appliance.older_runs += other.older_runs
            appliance.lights_of = appliance.lights_of or other.lights_of
            appliance.origins |= other.all_origins()
            del state.appliances[command.other]
        elif command.other == LIGHTS:
            loads = self._lights(WHOLE_HOME)
        elif asking and state.plugs[asking].load in appliance.loads:
            self._keep_label(c.KeepLabel(command.other))
            return
        else:
            loads = [self._claim(command.other, self._moved_load(appliance, command.other))]
        self.attach(appliance, *loads)
        for load in loads:
            if run := self.loads.current(load):
                self.placement.reports.inbox.append(
                    Noticed(load, EventType.STARTED, state.now, run)
                )

    def _moved_load(self, appliance: Appliance, suggestion: str) -> str | None:
        """Return the load that has moved to a suggestion's plug, unless it is one more load."""
        if not is_plug_load(suggestion):
            return None
        is_question = self.state.plug_asking(suggestion) is not None
        loads = filter(is_plug_load, appliance.loads)
        return next((it for it in loads if is_question or not self.loads.plug(it)), None)

    def _name_programme(self, command: c.NameProgramme, appliance: Appliance) -> None:
        if (programme := appliance.programmes.get(command.programme)) is None:
            raise CommandError("unknown_programme")
        programme.name = " ".join(command.name.split()) or None
        latest = programme.latest(finished_runs(self.loads, appliance))
        programme.example = latest[-1] if programme.name and latest else None
        regroup(self.loads, appliance)

    def _reject_run(self, command: c.RejectRun, appliance: Appliance) -> None:
        state = self.state
        runs = [(load, run) for load in appliance.loads for run in state.runs.get(load, ())]
        last = appliance.last_run
        if last and not any(last.overlaps(run) for _, run in runs):
            runs.append((appliance.loads[-1], last))
        time = state.now if command.time is None else command.time
        if command.time is not None:
            # People give a time to the minute.
            runs = [(load, run) for load, run in runs if run.start - 60 <= time <= run.end + 60]
        if not runs:
            raise CommandError("unknown_run")
        load, run = min(runs, key=lambda found: abs(found[1].start - time))
        self.placement.reports.book_plugs()
        state.runs[load] = [other for other in state.runs.get(load, ()) if other != run]
        if last and last.overlaps(run):
            appliance.last_run, appliance.rejected, appliance.waiting_since = None, last, None
        for programme in appliance.programmes.known:
            if programme.example and programme.example.overlaps(run):
                latest = programme.latest(finished_runs(self.loads, appliance))
                programme.example = next((it for it in latest if not it.overlaps(run)), None)
        regroup(self.loads, appliance)
        state.ledger.take(load, run)
        if found := self.loads.plug(load):
            found[1].tracker.forget_run(run)
            state.recogniser.forget_run(load, run, self.loads.models)
        elif own := state.state_loads.get(load):
            rejected = (*own.rejected[1 - RUNS_KEPT :], (run.start, run.end))
            state.state_loads[load] = replace(own, rejected=rejected)
        elif state.mains:
            state.mains.forget_run(load, run)
            self._teaching.unmark_run(load, run.start, run.end)

    def _forget(self, command: c.Forget) -> None:
        appliance = self._appliance(command.appliance)
        del self.state.appliances[command.appliance]
        relabel(self.loads, appliance, lambda _: None)
        for load in appliance.loads:
            self._teaching.forget(load)
            self.placement.teach(load, None)
            self.placement.give_back(load)

    def _recall(self, command: c.Recall) -> None:
        self.state.quiet_until = command.quiet_until
        hour = floor_to(self.state.now, HOUR_S)
        for key, appliance in self.state.appliances.items():
            # The mains had not settled its last hours.
            since = hour - SETTLES_S * (not all(map(self.loads.plug, appliance.loads)))
            if appliance.unchecked_since is None:
                appliance.unchecked_since = since
            if key in command.announced:
                appliance.announcer.announced = deepcopy(command.announced[key])
                for load in appliance.loads:
                    self._recall_finish(load, command.announced[key].closed_until)

    def _recall_finish(self, load: str, at: float) -> None:
        if found := self.loads.plug(load):
            found[1].tracker.closed_at = at
        elif self.state.mains and at > self.state.now:
            self.state.mains.watcher.finished_at[load] = at

    def _raise_totals(self, command: c.RaiseTotals) -> None:
        state, totals = self.state, command.totals_kwh
        state.always_on_kwh = max(state.always_on_kwh, totals.get(ALWAYS_ON, 0))
        state.other_kwh = max(state.other_kwh, totals.get(OTHER, 0))
        for key, appliance in state.appliances.items():
            if key in totals:
                floor_kwh = totals[key] - self.loads.unbooked_kwh(appliance.loads)
                appliance.counted_kwh = max(appliance.counted_kwh, floor_kwh)

    def _raise_hours(self, command: c.RaiseHours) -> None:
        ledger, appliance = self.state.ledger, self._appliance(command.appliance)
        since, appliance.unchecked_since = appliance.unchecked_since, None
        if since is None:
            return
        recorded = np.array([command.kwh.get(it, 0.0) for it in ledger.hour_starts().tolist()])
        # Statistics are kept to a milliwatt-hour.
        lacking = recorded - ledger.split({"": appliance.loads}).appliances[""]
        load = next(filter(self.loads.plug, appliance.loads), appliance.loads[0])
        ledger.account(load)[:] += np.where(lacking > 1e-5, lacking, 0)
