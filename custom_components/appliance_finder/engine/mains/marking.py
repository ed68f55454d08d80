"""Gives the user's marks to loads, and takes them back."""

from dataclasses import dataclass, replace

import numpy as np

from ..facts import Mark
from ..reports import Report, Solved
from ..units import BIN_S, Floats32
from .catalogue import Load, kind_load
from .marks import FOUND, Marked, curve_w, snap
from .settler import SOLVED_BINS, Settler
from .signal.series import bin_at
from .solver import Period
from .spans import energy_f1
from .steps.signature import REACH, Signature
from .steps.uses import Use, load_of

# The id of a load that is known only by its marks begins with this.
MARKED = "mains:marked:"
# A load keeps its latest marks.
MARKS_KEPT = 60
# A stretch is a load's own run if their energy F1 is this high.
SAME_RUN = 0.6


@dataclass(frozen=True, slots=True)
class Marking:
    """The settled view's marks, when the evidence reaches to bin `now`."""

    settler: Settler
    now: int

    def snap(self, start: float, end: float) -> Mark | None:
        """Return the run that a loose stretch means, if anything ran."""
        first = bin_at(start)
        found = snap(self.settler.solver.signal, first, max(bin_at(end), first) + 1)
        if found is None:
            return None
        return Mark(found[0] * BIN_S, tuple(found[1].astype(int).tolist()))

    def likeness(self, mark: Mark) -> dict[str, float]:
        """Return the loads that already have a mark as a run, the closest first."""
        scores = {id_: energy_f1(it, curve_w(mark)) for id_, it in self._drawn_w(mark).items()}
        ranked = sorted(scores, key=lambda it: -scores[it])
        return {it: scores[it] for it in ranked if scores[it] >= SAME_RUN}

    def load_for(self, mark: Mark, kind: str) -> str:
        """Return the load for a new appliance: one that has found the mark, or else a new one."""
        loads = self.settler.catalogue.loads
        free = [id_ for id_, it in loads.items() if not it.confirmed and not it.loan]
        if kind_load(kind) in free and kind_load(kind) in self._finders(mark):
            return kind_load(kind)
        alike = (it for it in self.likeness(mark) if it in free and loads[it].offered)
        new = (f"{MARKED}{mark.start + it:.0f}" for it in range(len(loads) + 1))
        return next(alike, None) or next(it for it in new if it not in loads)

    def add(self, id_: str, mark: Mark) -> None:
        """Give a load a mark, in place of any of its own that this overlaps."""
        load = self.settler.catalogue.loads.setdefault(id_, Load(offered=True, seen_at=mark.start))
        before = load.marked.marks if load.marked else []
        load.rejected = [
            it for it in load.rejected if not mark.overlaps(it.start, it.start + it.edges_s[-1])
        ]
        # What it finds is judged without its other marks, since those are learnt again.
        load.marked = None
        found_by = tuple(it for it in self._finders(mark) if it == id_ or self._is_offered(it))
        others = [it for it in before if not it.overlaps(mark.start, mark.end)]
        self.keep(id_, [*others, replace(mark, found_by=found_by)][-MARKS_KEPT:])

    def keep(self, id_: str, marks: list[Mark]) -> None:
        """Make these a load's marks, and have the past solved again."""
        settler = self.settler
        catalogue, solver = settler.catalogue, settler.solver
        load = catalogue.loads[id_]
        load.marked = Marked(marks) if marks else None
        if load.marked:
            load.marked.learn(id_, solver.follower, solver.signal)
        if id_.startswith(MARKED):
            self._gather(id_, marks)
        settler.doubt()

    def withdraw(self, id_: str, out: list[Report]) -> None:
        """Take its energy from a load that only the user had believed in."""
        settler = self.settler
        load = settler.catalogue.loads[id_]
        load.offered = False
        first = settler.solver.signal.first_bin(settler.settled - SOLVED_BINS, settler.settled)
        out.append(Solved(id_, first * BIN_S, np.zeros(max(settler.settled - first, 0)), ()))
        self._gather(id_, [])
        if id_.startswith(MARKED):
            del settler.catalogue.loads[id_]
        settler.doubt()

    def _gather(self, id_: str, marks: list[Mark]) -> None:
        """Give a load the plain uses that make up its marks, and their like, to be known live."""
        catalogue = self.settler.catalogue
        for use in catalogue.history.uses:
            use.load = None if load_of(use.load or "") == id_ else use.load
        free = [
            it
            for it in catalogue.history.uses
            if it.clear and not (it.load or it.plugged or self._is_offered(it.claimant))
        ]
        if own := [use for use in free if any(_makes_up(use, it) for it in marks)]:
            signature = Signature.of(own)
            own += [it for it in free if signature.miss(it) <= REACH]
        catalogue.gather(id_, own)

    def _is_offered(self, id_: str | None) -> bool:
        load = self.settler.catalogue.loads.get(id_ or "")
        return load is not None and load.offered

    def _finders(self, mark: Mark) -> list[str]:
        own_w, count = curve_w(mark), len(mark.curve_w)
        # A fridge, which runs so much of the time, would otherwise seem to find everything.
        risen = {
            id_: np.minimum(it[count:-count], own_w).sum()
            - min(it[:count].sum(), it[-count:].sum())
            for id_, it in self._drawn_w(mark, count).items()
        }
        return [id_ for id_, it in risen.items() if it >= FOUND * own_w.sum()]

    def _drawn_w(self, mark: Mark, around: int = 0) -> dict[str, Floats32]:
        """Return what each load has of a mark's bins, or would have if it were offered."""
        first, count = bin_at(mark.start), len(mark.curve_w)
        last = first + count + around
        period = Period.of(self.settler.solver.signal, first - around, last, max(self.now, last))
        return {id_: it.power_w for id_, it in self.settler.shares(period).items()}


def _makes_up(use: Use, mark: Mark) -> bool:
    inside = mark.start - BIN_S <= use.start and use.end <= mark.end + BIN_S
    return inside and use.energy_ws >= SAME_RUN * sum(mark.curve_w) * BIN_S
