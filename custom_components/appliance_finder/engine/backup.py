"""What is kept of each appliance outside the store, and how it comes back from that."""

from dataclasses import dataclass, field, replace

from .codec import ShapeError, decode
from .commands import Adopt, CommandError
from .facts import Appliance, MainsLoad
from .mains.rebuild import mains_loads, recall_loads
from .placement import Placement
from .state import State, is_plug_load
from .states.load import StateLoad
from .suggestions import verdicts_to_ask

_EXAMPLES_A_MODE, _MARKS = 4, 3


@dataclass(frozen=True, slots=True)
class LoadBackup:
    """Where a load is measured. Like the facts, it opens in every later release."""

    id: str
    # The plug that it is on, and since when.
    plug: str | None = None
    since: float = 0.0
    mains: MainsLoad | None = None
    state: StateLoad | None = None


@dataclass(frozen=True, slots=True)
class Backup:
    """An appliance's loads."""

    loads: tuple[LoadBackup, ...] = ()
    lights_of: str | None = None


def back_up(state: State) -> dict[str, Backup]:
    """Return where each appliance is measured, and what it is known by in the mains."""
    in_mains = state.mains_loads | (mains_loads(state.mains) if state.mains else {})
    return {key: _backup(state, it, in_mains) for key, it in state.appliances.items()}


def _backup(state: State, appliance: Appliance, in_mains: dict[str, MainsLoad]) -> Backup:
    loads = []
    for load in appliance.loads:
        plug = None if load in state.followed else state.plug_of(load)
        facts = None if plug else in_mains.get(load)
        if facts:
            modes = sorted({it.mode for it in facts.examples})
            by_mode = ([it for it in facts.examples if it.mode == mode] for mode in modes)
            examples = tuple(it for blocks in by_mode for it in blocks[-_EXAMPLES_A_MODE:])
            facts = replace(facts, examples=examples, rejected=(), marks=facts.marks[-_MARKS:])
        since = state.stays[load][-1][0] if plug else 0.0
        loads.append(LoadBackup(load, plug, since, facts, state.state_loads.get(load)))
    return Backup(tuple(loads), appliance.lights_of)


@dataclass(slots=True)
class Adoption:
    """Brings back the appliances that the store lacks, before history is read for them."""

    placement: Placement
    _waiting: dict[str, list[LoadBackup]] = field(default_factory=dict)

    def begin(self, command: Adopt) -> None:
        """Make the appliance, so that history is searched for its loads."""
        state = self.placement.state
        if command.appliance in state.appliances:
            raise CommandError("already_added")
        backup = self._backup(command)
        loads = [it for it in backup.loads if not state.owner(it.id)]
        appliance = Appliance(command.kind, [it.id for it in loads], state.now, unchecked_since=0.0)
        appliance.plug, appliance.confirmed_at = command.plug, max(state.now, state.quiet_until)
        appliance.lights_of = backup.lights_of
        state.appliances[command.appliance], self._waiting[command.appliance] = appliance, loads
        known = mains_loads(state.mains) if state.mains else state.mains_loads
        lacking = {it.id: it.mains for it in loads if it.mains and it.id not in known}
        followed = list(filter(is_plug_load, lacking))
        state.mains_loads |= lacking
        state.state_loads |= {it.id: it.state for it in loads if it.state}
        state.evidence.explained.add_up()
        state.lent += followed
        state.followed += followed
        if state.mains:
            recall_loads(state.mains, lacking, followed, state.now)
        for load in appliance.loads:
            self.placement.teach(load, command.kind)

    def finish(self) -> None:
        """Put each on its plug, now that history has been read, and count on from here."""
        state, placement = self.placement.state, self.placement
        for key, loads in self._waiting.items():
            appliance = state.appliances[key]
            for load in loads:
                if load.plug in state.plugs and state.plugs[load.plug].load != load.id:
                    placement.replace(load.plug, load.id, min(load.since, state.now))
                elif not (
                    load.mains
                    or load.state
                    or is_plug_load(load.id)
                    or placement.loads.verdict(load.id)
                ):
                    appliance.loads += self._same_kind(appliance.kind)
            for load_id in appliance.loads:
                placement.teach(load_id, appliance.kind)
            appliance.counted_kwh = -placement.loads.unbooked_kwh(appliance.loads)
        self._waiting = {}

    def _backup(self, command: Adopt) -> Backup:
        try:
            backup = decode(Backup, command.backup, [])
        except ShapeError:
            backup = Backup()
        return backup if backup.loads else Backup((LoadBackup(command.appliance, command.plug),))

    def _same_kind(self, kind: str) -> list[str]:
        """Return a load in the mains that seems to be of a kind, for want of a backup."""
        verdicts = verdicts_to_ask(self.placement.loads).items()
        found = (it for it, verdict in verdicts if verdict.candidates[0].kind == kind)
        return [it for it in found if not is_plug_load(it)][:1]
