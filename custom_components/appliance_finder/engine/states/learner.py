"""Brings the loads that follow a state into line with the evidence."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..home import Role, StateEntity
from ..loads import Loads
from ..mains.signal.stretch import Signal
from ..units import BIN_S, DAY_S
from .explained import Explained
from .learning import Learnt, learn, windows
from .levels import DOMAINS
from .load import StateLoad, state_load
from .modulation import modulation
from .plugged import plugged_periods

SLOWEST_METER_S = 150.0
# A power that moves by less than the first share stays. Beyond the second, the load has changed.
WORTH_CHANGING, ANOTHER_LOAD = 0.03, 0.3
# Until a load has been known for this long, it is the estimate that was wrong.
SETTLED_S = 7 * DAY_S


@dataclass(frozen=True, slots=True)
class Learner:
    """Changes `state_loads`, going by the bins of the mains from `first` until `last`."""

    loads: Loads
    first: int
    last: int

    @property
    def _explained(self) -> Explained:
        return self.loads.state.evidence.explained

    def learn(self) -> None:
        """Add the loads that have become certain, and correct the known ones."""
        explained = self._explained
        self._take_estimates()
        mains_w = explained.mains_w(self.first, self.last)
        domains = {it.id: it.domain for it in self._preferred()}
        self._find_plugged(dict(explained.loads))
        known = set(explained.loads)
        # What a load draws cannot be seen in the mains while a plug measures it.
        logs = explained.logs | {
            entity: explained.logs[entity].except_in(it.plugged, math.nan)
            for it in explained.loads.values()
            for entity in explained.logs.keys() & it.entities
        }
        for it in learn(logs, domains, mains_w, self.first * BIN_S, self._interval_s()):
            self._take_up(it)
        self._find_plugged({id_: it for id_, it in explained.loads.items() if id_ not in known})
        self._modulate()
        explained.add_up()

    def _find_plugged(self, loads: dict[str, StateLoad]) -> None:
        """Note when some loads have been on a plug, which then counts their energy."""
        state, explained, bins = self.loads.state, self._explained, (self.first, self.last)
        if not (loads and (state.plugs or any(it.plugged for it in loads.values()))):
            return
        explained.add_up()
        stretch, window = Signal(state.evidence).read(*bins), windows(self._interval_s())[1]
        # A stretch counts the loads that follow a state among the plugs.
        plugs_w = stretch.plugs_w + stretch.mains_w - explained.mains_w(*bins)
        left_w, start = explained.without_steady_w(*bins), self.first * BIN_S
        for id_, load in loads.items():
            plugged = plugged_periods(explained, load, plugs_w, left_w, start, window)
            explained.loads[id_] = replace(load, plugged=plugged)

    def _take_estimates(self) -> None:
        """Follow the sensors that estimate an entity's power, for as long as they are there."""
        loads, home = self._explained.loads, self.loads.home
        copies = {entity for load in loads.values() for entity in load.entities[1:]}
        for sensor in home.states:
            if sensor.estimates not in home.states_by_id or sensor.estimates in copies:
                continue
            old, log = (
                loads.get(id_ := state_load(sensor.estimates)),
                self._explained.logs[sensor.id],
            )
            drawn_w = [it for it in log.values if it > 0]
            if drawn_w and not (old and old.estimate in home.states_by_id):
                new = StateLoad((sensor.estimates,), (), float(np.median(drawn_w)), sensor.id)
                since = log.times[0] if old else new.since
                loads[id_] = replace(new, since=since, rejected=old.rejected if old else ())

    def _preferred(self) -> list[StateEntity]:
        """Return the entities in the order in which they are chosen to stand for their copies."""
        state = self.loads.state

        def rank(entity: StateEntity) -> tuple[bool, bool, int, float, str]:
            load, log = state_load(entity.id), self._explained.logs[entity.id]
            is_new = not state.owner(load), load not in state.state_loads
            # A copy changes after its original.
            latest = log.times[-1] if log.times else 0.0
            return *is_new, DOMAINS.index(entity.domain), latest, entity.name

        return sorted((it for it in self.loads.home.states if not it.estimates), key=rank)

    def _interval_s(self) -> float:
        sources = (self.loads.state.sources[it.id] for it in self.loads.home.with_role(Role.MAINS))
        return min(max((it.interval_s or 0.0 for it in sources), default=0.0), SLOWEST_METER_S)

    def _take_up(self, learnt: Learnt) -> None:
        """Keep what was learnt if it is certain, or if what was known certainly no longer holds."""
        state, id_, effect = self.loads.state, state_load(learnt.entities[0]), learnt.effect
        loads, old = state.state_loads, state.state_loads.get(id_)
        # Loads that have lately been switched only together keep what each was seen to draw.
        if any(state_load(it) in loads for it in learnt.entities[1:]):
            return
        new = StateLoad(learnt.entities, learnt.levels_w, round(max(effect.usual_w, 0.0), 1))
        if old is None or old.estimate:
            if learnt.is_certain and not (old and old.estimate in self.loads.home.states_by_id):
                loads[id_] = replace(new, rejected=old.rejected if old else ())
            return
        _, levels = self._explained.log(old).between()
        was_w, is_w = old.power_w(levels), new.power_w(levels)
        moved = np.abs(is_w - was_w).sum() / max(was_w.sum(), 1e-9)
        is_gone = effect.usual_w + 4 * effect.error_w < old.usual_w / 2
        if is_gone and not state.owner(id_):
            del loads[id_]
        elif moved > WORTH_CHANGING and (learnt.is_certain or is_gone):
            known_s = state.now - state.suggested_at.get(id_, math.inf)
            is_other = moved > ANOTHER_LOAD and known_s > SETTLED_S
            since = state.states_booked_until if is_other else old.since
            kept = replace(old, entities=new.entities, levels_w=new.levels_w, usual_w=new.usual_w)
            loads[id_] = replace(kept, since=since)
        elif learnt.is_certain:
            loads[id_] = replace(old, entities=learnt.entities)

    def _modulate(self) -> None:
        """Let the largest thermostat's load follow the mains, if it is not steady."""
        explained, bins = self._explained, (self.first, self.last)
        thermostats = {
            id_: it
            for id_, it in explained.loads.items()
            if (entity := self.loads.entity(id_)) and entity.domain == "climate" and not it.estimate
        }
        # Two would both claim the slow part.
        if not thermostats:
            return
        id_, load = max(thermostats.items(), key=lambda it: (bool(it[1].modulation), it[1].usual_w))
        old = load.modulation
        # Its own power must be left in the mains.
        explained.loads[id_] = replace(load, levels_w=tuple(0.0 for _ in load.levels_w))
        explained.add_up()
        new = modulation(explained.without_steady_w(*bins), explained.on(load, *bins), load.usual_w)
        if old and (new is None or new.is_like(old)):
            new = old
        explained.loads[id_] = replace(load, modulation=new)
