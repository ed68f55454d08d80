"""Adds what another installation was taught to what this one knows. It takes nothing away."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ..command_handler import CommandHandler
from ..commands import CommandError, Has
from ..facts import Appliance, MainsLoad
from ..grouping import finished_runs, regroup
from ..mains.catalogue import kind_load
from ..mains.recall import recall, with_lessons
from ..runs.programmes import Programme
from ..state import is_plug_load, plug_load
from ..states.handler import StateHandler
from ..states.levels import LEVELS
from ..states.load import StateLoad, is_state_load, state_load
from ..suggestions import raise_suggestions
from .contents import Export, ExportedAppliance, ExportedLoad, Label, Surroundings
from .lent_days import put_lent_days
from .matching import Matching, same_areas, same_entities


@dataclass(frozen=True, slots=True)
class Imported:
    """What became of an export. Labels have the ids of this installation."""

    added: dict[str, Label] = field(default_factory=dict)
    # How many of its appliances were here already.
    known: int = 0
    # Those of the added ones whose plug or entity is not here.
    unplaced: tuple[str, ...] = ()
    # The title of each suggestion that is to be ignored.
    ignored: dict[str, str] = field(default_factory=dict)


class Importer:
    """Imports one export. Where the two installations disagree, this one is right."""

    def __init__(
        self, commands: CommandHandler, states: StateHandler, export: Export, here: Surroundings
    ) -> None:
        """Raise CommandError if it cannot be imported."""
        self._commands, self._states, self._export = commands, states, export
        self._state, self._loads, self._placement = (
            commands.state,
            commands.loads,
            commands.placement,
        )
        kinds = {*export.has, *(it.kind for it in export.appliances)}
        if not kinds <= self._loads.models.table.kinds.keys():
            raise CommandError("file_too_new")
        entities = same_entities(export.surroundings.entities, here.entities)
        self._matching = Matching(self._loads, export, entities)
        self._areas = same_areas(export.surroundings, here)
        # Our id for each of their loads, and the loads that no appliance had before.
        self._ours: dict[str, str] = {}
        self._fresh: set[str] = set()

    def run(self, names: Mapping[str, str]) -> Imported:
        """Import it, given what the appliances that are here are called."""
        state, export, matching = self._state, self._export, self._matching
        matching.work_out(names)
        self._ours = {it.id: self._id_here(it) for it in export.loads()}
        self._fresh = {it for it in self._ours.values() if not state.owner(it)}
        self._take_states()
        added, unplaced = {}, []
        for at, theirs in enumerate(export.appliances):
            key = self._take_appliance(theirs, matching.owners.get(at))
            if at not in matching.owners:
                area, door = theirs.label.area or "", theirs.label.door or ""
                door_here = matching.entities.get(door)
                added[key] = replace(theirs.label, area=self._areas.get(area), door=door_here)
                if all((it.plug or it.state) and it.id not in matching.same for it in theirs.loads):
                    unplaced.append(key)
        ignored = {}
        for it in export.ignored:
            ours = self._ours[it.load.id]
            if ours in self._fresh and (it.load.id in matching.same or _is_in_mains(ours)):
                self._take_mains(it.load, None, is_new=False)
                ignored[ours] = it.title
        self._ask_about_plugs()
        self._follow_lent()
        self._take_has()
        self._show()
        return Imported(added, len(matching.owners), tuple(unplaced), ignored)

    def _id_here(self, load: ExportedLoad) -> str:
        state, matching = self._state, self._matching
        ours = matching.same.get(load.id)
        if load.state:
            # One whose entity has come since it was last imported now follows that.
            entity = matching.entity(load)
            return state_load(entity) if entity else ours or self._unused(state_load(load.id))
        if ours or not is_plug_load(load.id):
            return ours or load.id
        return self._unused(plug_load(f"imported:{load.id}", state.now))

    def _unused(self, load: str) -> str:
        return self._unused(f"{load}+") if self._state.owner(load) else load

    def _take_states(self) -> None:
        found = {
            self._ours[it.id]: self._state_load(it.state, entity)
            for it in self._export.loads()
            if it.state and (entity := self._matching.entity(it))
        }
        known = self._state.state_loads
        self._states.take_loads({key: it for key, it in found.items() if key not in known})

    def _state_load(self, load: StateLoad, entity: str) -> StateLoad:
        watched, ids = self._loads.home.states_by_id, self._matching.entities
        others = (ids[it] for it in load.entities if ids.get(it) in watched.keys() - {entity})
        estimate = ids.get(load.estimate or "")
        is_known = len(load.levels_w) == len(LEVELS)
        return replace(
            load,
            entities=(entity, *others),
            levels_w=load.levels_w if is_known else (load.usual_w,) * len(LEVELS),
            estimate=estimate if estimate in watched and watched[estimate].estimates else None,
            since=-math.inf,
            plugged=(),
        )

    def _take_appliance(self, theirs: ExportedAppliance, key: str | None) -> str:
        state, matching, is_new = self._state, self._matching, key is None
        # A light that is not here is left to be learnt, unless the appliance has nothing else.
        loads = [it for it in theirs.loads if not it.state or it.id in matching.same]
        loads += [it for it in theirs.loads if it not in loads and matching.entity(it)]
        for load in loads or theirs.loads[:is_new]:
            ours = self._ours[load.id]
            self._take_mains(load, theirs.kind, is_new=is_new)
            if load.state and ours not in state.state_loads and ours in self._fresh:
                absent = self._state_load(load.state, ours.partition(":")[2])
                state.state_loads[ours] = replace(absent, modulation=None)
            if key is None:
                key = self._commands.create(ours, theirs.kind)
            elif not state.owner(ours):
                self._commands.attach(state.appliances[key], ours)
            if load.id not in matching.met:
                state.appliances_by_load()[ours].origins |= dict.fromkeys(load.origins, ours)
                self._take_days(load)
            self._put_on_plug(load, theirs.kind)
        assert key is not None
        appliance, area = state.appliances[key], theirs.lights_of
        if area and appliance.lights_of is None:
            area = self._areas.get(area, area)
            if all(it.lights_of != area for it in state.appliances.values()):
                appliance.lights_of = area
        self._name_programmes(appliance, theirs)
        return key

    def _take_mains(self, load: ExportedLoad, kind: str | None, *, is_new: bool) -> None:
        """Tell the mains what a load is known by. `is_new` says that its appliance is."""
        state, ours = self._state, self._ours[load.id]
        if load.mains is None or is_state_load(ours):
            return
        marks = (
            replace(
                it,
                found_by=tuple(self._ours.get(by, by) for by in it.found_by),
                # Taking it back must not delete an appliance that was here before.
                is_first=it.is_first and is_new,
            )
            for it in load.mains.marks
        )
        facts = replace(load.mains, marks=tuple(marks), verdict=None)
        if is_plug_load(ours):
            if kind is None or not is_plug_load(load.id):
                return
            facts = replace(facts, kind=kind)
        if state.mains is None:
            known = state.mains_loads.get(ours)
            state.mains_loads[ours] = with_lessons(known, facts) if known else facts
        elif ours in self._fresh or ours in state.mains.settler.catalogue.loads:
            recall(state.mains, ours, facts, state.now)

    def _take_days(self, load: ExportedLoad) -> None:
        """Give a plug's load the examples by which it is known again on any plug."""
        state, ours = self._state, self._ours[load.id]
        if (known := state.recogniser.known.get(ours)) is None:
            return
        plug, last_use = f"imported:{ours}", known.last_use
        curves = {it.day: it.curve() for it in load.days}
        for day in self._matching.days[load.id]:
            if all(it.start != day.start for it in known.examples):
                state.evidence.add_curve(plug, day.start, curves[day.start])
                known.learn(day, plug)
        known.examples.sort(key=lambda it: it.start)
        # That it was in use there does not say that it has been on none of the plugs here.
        known.last_use = last_use
        if model := self._loads.models.plug_forest:
            known.thin(model)
        if sensor := state.plug_of(ours):
            ruled_out = state.recogniser.profile(sensor).ruled_out
            ruled_out += {self._ours[it] for it in load.ruled_out if it in self._ours} - {
                *ruled_out
            }

    def _put_on_plug(self, load: ExportedLoad, kind: str) -> None:
        """Give a load its plug, if that has come since the load was last imported."""
        state, ours = self._state, self._ours[load.id]
        if not is_plug_load(ours) or ours in state.stays or load.id not in self._matching.met:
            return
        if sensor := self._matching.free_plug(load, kind):
            self._placement.replace(sensor, ours, state.began or state.now)
            self._commands.attach(state.appliances_by_load()[ours], ours)

    def _name_programmes(self, appliance: Appliance, theirs: ExportedAppliance) -> None:
        programmes, style = appliance.programmes, self._loads.style(appliance.kind)
        named = {it.id: it.name for it in programmes.known if it.name}
        for it in theirs.programmes:
            runs = finished_runs(self._loads, appliance)
            same = programmes.get(programmes.match(style, it.example, runs) if it.example else None)
            if it.name in named.values() or (same and same.id in named):
                continue
            if same and it.example and not same.name:
                same.name, same.example = it.name, replace(it.example, programme=same.id)
            else:
                programmes.add(Programme("", it.name, example=it.example))
        regroup(self._loads, appliance)

    def _follow_lent(self) -> None:
        """Look in the mains for the new plug loads that are on no plug here."""
        state, export = self._state, self._export
        owned = state.appliances_by_load().keys() & self._fresh
        ours = {key: it for key, it in self._ours.items() if it in owned and is_plug_load(it)}
        if state.mains:
            ours = {key: it for key, it in ours.items() if it in state.lent}
        has_days = put_lent_days(state, export, ours)
        for load in export.loads():
            if (id_ := ours.get(load.id)) is None or id_ not in has_days:
                continue
            state.lent += {id_} - {*state.lent}
            if state.plug_of(id_):
                continue
            state.followed.append(id_)
            self._follow(id_, state.kinds_by_load()[id_])

    def _follow(self, load: str, kind: str) -> None:
        state, mains, slot = self._state, self._state.mains, kind_load(kind)
        if mains is None:
            state.mains_loads.setdefault(load, MainsLoad(kind))
            return
        searched = mains.settler.catalogue.loads
        if loan := searched[load].loan:
            # Another appliance of its kind must keep what it has.
            loan.has_twin |= state.owner(slot) not in (None, state.owner(load))
        # One that seems to be on a plug here has not been in what the plugs leave.
        changes = filter(None, map(state.recogniser.change, state.plugs))
        is_on_plug = any(it.load == load for it in changes)
        if slot in searched and not (is_on_plug or (loan and loan.has_twin)):
            mains.withdraw(slot)
        since = state.now if is_on_plug else state.began or state.now
        mains.follow(load, since, self._placement.reports.inbox)

    def _take_has(self) -> None:
        state = self._state
        new: dict[str, bool | None] = {
            kind: has for kind, has in self._export.has.items() if kind not in state.has
        }
        if new and state.mains and state.mains.is_searching:
            self._commands.obey(Has(new))
        else:
            state.has |= {kind: bool(has) for kind, has in new.items()}

    def _ask_about_plugs(self) -> None:
        """Look at once for the plugs that seem to feed one of the new appliances."""
        state, loads = self._state, self._loads
        if self._fresh & state.recogniser.known.keys() and state.began is not None:
            state.recogniser.review(state.now, loads.home, loads.models, state.evidence)
            self._placement.review()

    def _show(self) -> None:
        """Solve the past again, and put any questions to the user."""
        reports = self._placement.reports
        if self._state.mains:
            self._state.mains.redraw(reports.inbox)
        reports.file()
        raise_suggestions(self._loads, reports.outbox)


def _is_in_mains(load: str) -> bool:
    return load.startswith(kind_load(""))
