"""Carries out what the user says of the mains: marks, and the kinds that the home has or lacks."""

import math
from dataclasses import dataclass, replace

from . import commands as c
from .commands import CommandError
from .facts import Mark
from .kinds import RunStyle
from .loads import Loads
from .mains.catalogue import kind_load
from .mains.judging import Judging
from .mains.mains import Mains
from .mains.marking import MARKED, Marking
from .mains.network.inputs import KINDS
from .mains.spans import LONGEST_RUN_BINS
from .report_handler import ReportHandler
from .suggestions import verdicts_to_ask
from .units import BIN_S

LONGEST_MARK_S = 2 * LONGEST_RUN_BINS * BIN_S


def searching_mains(loads: Loads) -> Mains:
    """Return the mains, or raise CommandError if nothing is looked for in it."""
    mains = loads.state.mains
    if mains is None or not mains.is_searching:
        raise CommandError("no_mains")
    return mains


def snapped(loads: Loads, start: float, end: float) -> Mark:
    """Return the run that a loose stretch means, or raise CommandError."""
    mains = searching_mains(loads)
    if not (math.isfinite(start) and 0 < end - start <= LONGEST_MARK_S):
        raise CommandError("bad_stretch")
    is_past = 0 < start < loads.state.now
    mark = Marking(mains.settler, mains.now).snap(start, end) if is_past else None
    if mark is None:
        raise CommandError("nothing_ran")
    return mark


def marks_of(loads: Loads, load: str) -> list[Mark]:
    """Return a load's marks, in the order in which they were made."""
    mains = loads.state.mains
    own = mains.settler.catalogue.loads.get(load) if mains else None
    return list(own.marked.marks) if own and own.marked else []


def markable(loads: Loads, appliance: str) -> list[str]:
    """Return those of an appliance's loads that are looked for in the mains."""
    mains = loads.state.mains
    offered = mains.settler.catalogue.offered if mains else {}
    return [it for it in loads.state.appliances[appliance].loads if it in offered]


@dataclass(frozen=True, slots=True)
class Teaching:
    """Each method checks everything before it changes anything."""

    loads: Loads
    reports: ReportHandler

    def mark_new(self, command: c.MarkNew) -> str:
        """Return the load that a new appliance is to be made of, which now has the mark."""
        mark = snapped(self.loads, command.start, command.end)
        mark = replace(mark, cycles=self._cycles(command.kind), is_first=True)
        load = self._marking.load_for(mark, command.kind)
        self._marking.add(load, mark)
        return load

    def mark(self, command: c.MarkRun) -> None:
        """Give a mark to the load of an appliance that is likeliest to have made it."""
        mark = snapped(self.loads, command.start, command.end)
        if not (own := markable(self.loads, command.appliance)):
            raise CommandError("not_in_mains")
        load = next((it for it in self._marking.likeness(mark) if it in own), own[0])
        appliance = self.loads.state.appliances[command.appliance]
        if appliance.rejected and mark.overlaps(appliance.rejected.start, appliance.rejected.end):
            appliance.rejected = None
        is_first = any(it.is_first for it in marks_of(self.loads, load))
        mark = replace(mark, cycles=self._cycles(appliance.kind), is_first=is_first)
        self._marking.add(load, mark)

    def unmark(self, command: c.Unmark) -> bool:
        """Take a mark back, and return whether the appliance was made of nothing else."""
        appliance, time = self.loads.state.appliances[command.appliance], command.time
        marks = [(load, it) for load in appliance.loads for it in marks_of(self.loads, load)]
        if time is not None:
            # People give a time to the minute.
            near = [it for it in marks if it[1].overlaps(time - 60, time + 60)]
            marks = sorted(near, key=lambda it: -abs(it[1].start - time))
        if not marks:
            raise CommandError("unknown_mark")
        load, mark = marks[-1]
        left = [it for it in marks_of(self.loads, load) if it != mark]
        if mark.is_first and not left and appliance.loads == [load]:
            return True
        self._marking.keep(load, left)
        return False

    def unmark_run(self, load: str, start: float, end: float) -> None:
        """Take back the marks on a run that the user has rejected."""
        marks = marks_of(self.loads, load)
        if (left := [it for it in marks if not it.overlaps(start, end)]) != marks:
            self._marking.keep(load, left)

    def forget(self, load: str) -> None:
        """Drop a load's marks, and the load itself if nothing else speaks for it."""
        mains, marks = self.loads.state.mains, marks_of(self.loads, load)
        own = mains.settler.catalogue.loads.get(load) if mains else None
        if mains and own and (marks or load.startswith(MARKED)):
            marking = Marking(mains.settler, mains.now)
            marking.keep(load, [])
            is_believed = not own.is_slot or (own.verdict and own.verdict.ready)
            if load.startswith(MARKED) or not (is_believed or own.loan):
                marking.withdraw(load, self.reports.inbox)

    def say_has(self, command: c.Has) -> None:
        """Note which kinds the home has or lacks, and judge the mains' loads again."""
        state = self.loads.state
        if not command.kinds.keys() <= self.loads.models.table.kinds.keys():
            raise CommandError("unknown_kind")
        mains, said = searching_mains(self.loads), state.has | command.kinds
        state.has = {kind: has for kind, has in said.items() if has is not None}
        settler, mains.settler.has = mains.settler, dict(state.has)
        for id_, load in list(settler.catalogue.loads.items()):
            if load.confirmed or load.verdict is None:
                continue
            # A name that was sure is otherwise never judged again.
            load.verdict = replace(load.verdict, sure=False)
            lacked = (kind_load(it) for it in KINDS if state.has.get(it) is False)
            if load.offered and id_ in lacked:
                self._marking.withdraw(id_, self.reports.inbox)
        if settler.reviewed:
            Judging(settler).review(mains.now)

    def await_start(self, command: c.Await) -> None:
        """Note whether the user wants to be told when a suggestion next starts."""
        state, asked = self.loads.state, verdicts_to_ask(self.loads)
        if command.suggestion not in asked:
            raise CommandError("unknown_suggestion")
        others = [it for it in state.awaited if it in asked and it != command.suggestion]
        state.awaited = others + [command.suggestion] * command.wanted

    def redraw(self) -> None:
        """Solve the past again at once, if what was said has put it in doubt."""
        if mains := self.loads.state.mains:
            mains.redraw(self.reports.inbox)

    @property
    def _marking(self) -> Marking:
        mains = searching_mains(self.loads)
        return Marking(mains.settler, mains.now)

    def _cycles(self, kind: str) -> bool:
        return self.loads.style(kind) is RunStyle.CYCLING
