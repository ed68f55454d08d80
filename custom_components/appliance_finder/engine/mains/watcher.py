"""The live view: which loads are running now, by their steps or by a network."""

from dataclasses import dataclass, field

from ..reports import EventType, Noticed, Report, Run
from ..units import BIN_S
from .catalogue import Catalogue, Load, kind_load
from .listener import PROGRAMME, SLOW, Listener
from .network.inputs import KINDS
from .settler import Settler
from .signal.series import bin_at
from .steps.spotter import Live, Spotter


@dataclass(slots=True)
class Watcher:
    """Gives each offered load to the one of its two announcers that knows it better."""

    live: Live = field(default_factory=Live)
    listener: Listener = field(default_factory=Listener)
    # When each load's finish was announced before a restart. The history may end before that.
    finished_at: dict[str, float] = field(default_factory=dict)

    def current(self, load: str, now: float) -> Run | None:
        """Return a load's announced run so far."""
        return self.listener.current(load, now) or self.live.current(load, now)

    def power_w(self, load: str, room_w: float) -> float | None:
        """Return what a load draws, given what the plugs leave of the mains."""
        if run := self.listener.runs.get(load):
            return min(run.power_w, max(room_w, 0.0))
        return self.live.power_w(load)

    def forget(self, load: str) -> None:
        """Drop a load's run, and announce nothing."""
        self.live.running.pop(load, None)
        self.listener.runs.pop(load, None)

    def spotter(
        self, catalogue: Catalogue, now: float, out: list[Report], *, quiet: bool
    ) -> Spotter:
        """Return what announces runs from the steps. A quiet one starts none."""
        self._end_finished(now, out)
        loads = [] if quiet else list(self._announced(catalogue, by_steps=True))
        return Spotter(self.live, catalogue, loads, now, out)

    def listen(self, settler: Settler, now: int, out: list[Report]) -> None:
        """Ask the networks about the newest bins, if it is time to."""
        if not (now % PROGRAMME.every_bins and now % SLOW.every_bins):
            self._end_finished(now * BIN_S, out)
            loads = self._announced(settler.catalogue, by_steps=False)
            self.listener.listen(settler, loads, now, out)

    def _end_finished(self, now: float, out: list[Report]) -> None:
        """End the runs that the user knows to be over, so that the next is no part of them."""
        for load in [load for load, at in self.finished_at.items() if at < now]:
            at = self.finished_at.pop(load)
            if heard := self.listener.runs.get(load):
                self.listener.closed_at[load] = bin_at(at)
            if run := heard.run if heard else self.live.current(load, at):
                out.append(Noticed(load, EventType.FINISHED, at, run))
                self.forget(load)

    def _announced(self, catalogue: Catalogue, *, by_steps: bool) -> dict[str, Load]:
        """Return the loads that the steps announce, or the networks. A run stays with its own."""
        own, other = (self.live.running, self.listener.runs)[:: 1 if by_steps else -1]
        offered = catalogue.offered
        # A kind's share may have gone to the load that had a plug.
        given = {
            kind_load(it.kind)
            for id_, it in offered.items()
            if it.loan and it.kind in KINDS and catalogue.holder(it.kind) == id_
        }
        return {
            id_: it
            for id_, it in offered.items()
            if id_ in own or (it.by_steps == by_steps and id_ not in other and id_ not in given)
        }
