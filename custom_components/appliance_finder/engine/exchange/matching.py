"""Works out what another installation's entities, loads and appliances are here. It only reads."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from operator import attrgetter

from ..loads import Loads
from ..mains.catalogue import Catalogue, kind_load
from ..mains.recall import load_like
from ..plugs.changes import MATCH
from ..plugs.known import Known
from ..plugs.profile import Day, telling_days
from ..plugs.rebuild import described
from ..state import is_plug_load
from ..states.load import LIGHTS, state_load
from .contents import Entity, Export, ExportedAppliance, ExportedLoad, Surroundings


def same_entities(theirs: Mapping[str, Entity], ours: Mapping[str, Entity]) -> dict[str, str]:
    """Return our id for each of theirs: by its hardware, its entity id, or else its name."""
    found: dict[str, str] = {}
    for way in map(attrgetter, ("hardware", "entity_id", "name")):

        def unique(entities: Mapping[str, Entity], taken: Collection[str]) -> dict[object, str]:
            marks = {
                key: (it.entity_id.partition(".")[0], mark.casefold())
                for key, it in entities.items()
                if key not in taken and (mark := way(it))  # noqa: B023
            }
            counts = Counter(marks.values())
            return {mark: key for key, mark in marks.items() if counts[mark] == 1}

        free = unique(ours, set(found.values()))
        found |= {key: free[mark] for mark, key in unique(theirs, found).items() if mark in free}
    return found


def same_areas(theirs: Surroundings, ours: Surroundings) -> dict[str, str]:
    """Return our id for each of their areas that has the same name here."""
    ids = {name.casefold(): key for key, name in ours.areas.items()}
    return {key: ids[it.casefold()] for key, it in theirs.areas.items() if it.casefold() in ids}


@dataclass(slots=True)
class Matching:
    """Their loads are known by their ids, and their appliances by their places in the file."""

    loads: Loads
    export: Export
    entities: dict[str, str]
    # The examples of their plugs' loads, as our models see them.
    days: dict[str, list[Day]] = field(default_factory=dict)
    # Our load for each of theirs that we have, and our appliance for each of theirs.
    same: dict[str, str] = field(default_factory=dict)
    owners: dict[int, str] = field(default_factory=dict)
    # Their loads that have been here before, and so have no examples to add.
    met: set[str] = field(default_factory=set)

    def work_out(self, names: Mapping[str, str]) -> None:
        """Try the surest ways first, given what our appliances are called."""
        state, theirs = self.loads.state, self.export.appliances
        known = {
            key: it for own in state.appliances.values() for key, it in own.all_origins().items()
        }
        for load in self.export.loads():
            seen = (described(it.curve(), it.day, self.loads.models) for it in load.days)
            self.days[load.id] = list(filter(None, seen))
            if ours := next((known[it] for it in load.origins if it in known), None):
                self.same[load.id] = ours
                self.met.add(load.id)
        for way in (self._in_same_place, self._with_same_examples):
            self._match(way)
        for at, appliance in enumerate(theirs):
            owners = (state.owner(self.same.get(it.id, "")) for it in appliance.loads)
            if owner := next(filter(None, owners), None):
                self.owners[at] = owner
        for at, appliance in enumerate(theirs):
            if at not in self.owners and (owner := self._namesake(appliance, names)):
                self.owners[at] = owner
                self._stand_in(appliance, state.appliances[owner].loads)

    def free_plug(self, load: ExportedLoad, kind: str) -> str | None:
        """Return the plug that a load was on, unless something else is on it here."""
        state, sensor = self.loads.state, self._plug(load)
        if sensor is None or state.owner(state.plugs[sensor].load):
            return None
        verdict, kinds = state.recogniser.verdict(sensor), self.loads.models.table.kinds
        if not verdict.sure or kinds[verdict.candidates[0].kind].family == kinds[kind].family:
            return sensor
        seen = Known(kind)
        for day in telling_days(state.recogniser.profile(sensor).seen_days()):
            seen.learn(day)
        return sensor if not self.days[load.id] or self._is_like(seen, load) else None

    def entity(self, load: ExportedLoad) -> str | None:
        """Return the entity that a load follows, if it is watched here."""
        found = (self.entities.get(it) for it in (load.state.entities if load.state else ()))
        return next((it for it in found if it in self.loads.home.states_by_id), None)

    def _plug(self, load: ExportedLoad) -> str | None:
        state, sensor = self.loads.state, self.entities.get(load.plug or "")
        return sensor if sensor in state.plugs and sensor not in state.absent else None

    def _match(self, way: Callable[[ExportedLoad, str | None], Iterable[str | None]]) -> None:
        kinds = {load.id: it.kind for it in self.export.appliances for load in it.loads}
        for load in self.export.loads():
            if load.id not in self.same:
                taken = set(self.same.values())
                found = (it for it in way(load, kinds.get(load.id)) if it not in taken)
                if ours := next(filter(None, found), None):
                    self.same[load.id] = ours

    def _in_same_place(self, load: ExportedLoad, kind: str | None) -> Iterable[str | None]:
        state = self.loads.state
        if entity := self.entity(load):
            yield state_load(entity)
        elif sensor := self._plug(load):
            ours = state.plugs[sensor].load
            if kind == state.kinds_by_load().get(ours) or (kind and self.free_plug(load, kind)):
                yield ours
        elif not is_plug_load(load.id):
            searched = state.mains.settler.catalogue.loads if state.mains else state.mains_loads
            yield load.id if load.id in (LIGHTS, *searched, *Catalogue().loads) else None

    def _with_same_examples(self, load: ExportedLoad, kind: str | None) -> Iterable[str | None]:
        state = self.loads.state
        if is_plug_load(load.id):
            known = state.recogniser.known.items()
            yield from (key for key, it in known if it.kind == kind and self._is_like(it, load))
        elif load.mains and state.mains:
            yield load_like(state.mains.settler.catalogue, load.mains)

    def _is_like(self, known: Known, load: ExportedLoad) -> bool:
        model, days = self.loads.models.plug_forest, self.days[load.id]
        alike = [known.likeness(model, it) >= MATCH for it in days if model and known.examples]
        return 2 * sum(alike) > len(days)

    def _namesake(self, appliance: ExportedAppliance, names: Mapping[str, str]) -> str | None:
        """Return one of the same kind that has its name, or is the only such one in the mains."""
        state, name = self.loads.state, appliance.label.name.casefold()
        found = [key for key, it in names.items() if it.casefold() == name]
        if all(
            is_plug_load(it.id) and it.id not in self.same and not (it.mains and it.mains.has_twin)
            for it in appliance.loads
        ):
            found += filter(None, [state.owner(kind_load(appliance.kind))])
        free = (it for it in found if it in state.appliances and it not in self.owners.values())
        return next((it for it in free if state.appliances[it].kind == appliance.kind), None)

    def _stand_in(self, appliance: ExportedAppliance, ours: list[str]) -> None:
        """Let an appliance's own loads take the place of theirs, so that nothing counts twice."""
        for load in appliance.loads:
            is_plugged = is_plug_load(load.id)
            alike = [it for it in ours if is_plug_load(it) == is_plugged]
            if not self.entity(load) and (alike or not is_plugged):
                self.same[load.id] = (alike or ours)[0]
