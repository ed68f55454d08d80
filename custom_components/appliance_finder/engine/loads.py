"""Answers questions about a load, wherever it is measured."""

from dataclasses import dataclass

from .facts import Appliance
from .home import Home, Role, StateEntity
from .kinds import USUAL_IDLE_W, Models, RunStyle
from .reports import UNKNOWN, Run, Verdict
from .state import Plug, State
from .states import naming
from .states.runs import open_run

# A guess this likely says more about how its runs end than knowing nothing does.
_LIKELY = 0.35


@dataclass(slots=True)
class Loads:
    """Reads the state and changes nothing."""

    state: State
    home: Home
    models: Models

    def plug(self, load: str) -> tuple[str, Plug] | None:
        """Return the plug that measures a load, unless the mains has taken over."""
        sensor = None if load in self.state.followed else self.state.plug_of(load)
        return None if sensor is None else (sensor, self.state.plugs[sensor])

    def entity(self, load: str) -> StateEntity | None:
        """Return the entity that a load follows, if it does and the home still has that."""
        own = self.state.state_loads.get(load)
        return self.home.states_by_id.get(own.entity) if own else None

    def power_w(self, load: str) -> float | None:
        """Return its power now, or None if nothing can measure it."""
        if found := self.plug(load):
            return self.state.plug_power_w(found[0])
        if own := self.state.state_loads.get(load):
            evidence = self.state.evidence
            is_watched = own.followed in evidence.levels
            return evidence.explained.power_w(own, self.state.now) if is_watched else None
        mains = self.state.mains
        return mains.power_w(load) if mains and mains.available else None

    def current(self, load: str) -> Run | None:
        """Return its open run."""
        if found := self.plug(load):
            return found[1].tracker.current(self.state.now)
        if own := self.state.state_loads.get(load):
            return open_run(self.state.evidence.explained, own, self.state.now)
        return self.state.mains.current(load, self.state.now) if self.state.mains else None

    def verdict(self, load: str) -> Verdict | None:
        """Return what it seems to be."""
        if sensor := self.state.plug_of(load):
            return self.state.recogniser.verdict(sensor)
        if entity := self.entity(load):
            return naming.verdict(entity, self.state.state_loads[load], self.models.table)
        return self.state.mains.verdicts().get(load) if self.state.mains else None

    def switched_w(self, load: str) -> float | None:
        """Return the step by which a load switches, if it was found by its steps in the mains."""
        return self.state.mains.switched_w(load) if self.state.mains else None

    def phase(self, load: str) -> int | None:
        """Return which phase a load in the mains is on, counted from one, if it is on just one."""
        sensor = self.state.mains.phase(load) if self.state.mains else None
        # Phases may be chosen in any order, but their names end in A, B and C, or in numbers.
        phases = sorted(self.home.with_role(Role.MAINS), key=lambda it: it.name or it.id)
        return next((number for number, it in enumerate(phases, 1) if it.id == sensor), None)

    def style(self, kind: str) -> RunStyle:
        """Return how a kind's runs go."""
        return self.models.table.kinds[kind].runs

    def plug_style(self, sensor: str, confirmed_kind: str | None) -> RunStyle:
        """Return how the runs on a plug go: by the user's word, or else by the best guess."""
        if confirmed_kind and self.style(confirmed_kind) is not RunStyle.UNKNOWN:
            return self.style(confirmed_kind)
        verdict = self.state.recogniser.verdict(sensor)
        best = verdict.candidates[0]
        style = self.style(best.kind if best.probability >= _LIKELY else UNKNOWN)
        # Half a hot wash looks like a drying, and the rest would be lost as its crease guard.
        return RunStyle.WASHER if style is RunStyle.DRYER and not verdict.ready else style

    def idle_w(self, confirmed_kind: str | None) -> tuple[float, float]:
        """Return the range of the most that a plug's appliance draws between uses."""
        kind = self.models.table.kinds.get(confirmed_kind or UNKNOWN)
        return kind.idle_w if kind else USUAL_IDLE_W

    def appliance_power_w(self, appliance: Appliance) -> float | None:
        """Return the power of all its loads that can be measured."""
        known = [power for load in appliance.loads if (power := self.power_w(load)) is not None]
        return sum(known) if known else None

    def appliance_current(self, appliance: Appliance) -> Run | None:
        """Return the open run of any of its loads."""
        return next((run for load in appliance.loads if (run := self.current(load))), None)

    def running_since(self, appliance: Appliance) -> float | None:
        """Return when its open run began, which is far quicker than describing that run."""
        for load in appliance.loads:
            if found := self.plug(load):
                if (run := found[1].tracker.open_run) and run.announced:
                    return run.start
            elif current := self.current(load):
                return current.start
        return None

    def settled_until(self, appliance: Appliance) -> float | None:
        """Return the time up to which all that it did is among its runs, if it is in the mains."""
        mains, loads = self.state.mains, [it for it in appliance.loads if not self.plug(it)]
        return min(filter(None, map(mains.settled_until, loads)), default=None) if mains else None

    def runs(self, loads: list[str]) -> list[Run]:
        """Return the recent settled runs of some loads, oldest first."""
        runs = [run for load in loads for run in self.state.runs.get(load, ())]
        return sorted(runs, key=lambda run: run.start)

    def unbooked_kwh(self, loads: list[str]) -> float:
        """Return the energy that their plugs have measured and the ledger has not seen yet."""
        plugs = filter(None, map(self.plug, loads))
        return sum(plug.energy.unbooked_kwh(self.state.now) for _, plug in plugs)
