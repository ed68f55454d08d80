"""Gives a mains that is already searching what another installation knew of its loads."""

from collections import Counter
from dataclasses import replace

from ..facts import MainsLoad
from .catalogue import REJECTED_KEPT, Catalogue
from .mains import Mains
from .marking import MARKS_KEPT, Marking
from .rebuild import mains_loads, recall_loads, use_of
from .steps.uses import load_of


def load_like(catalogue: Catalogue, facts: MainsLoad) -> str | None:
    """Return the load that is known by its steps, and would take most of another's examples."""
    labels = [it for it in catalogue.labels() if catalogue.loads[load_of(it)].kind is None]
    found = Counter(load_of(catalogue.match(use_of(it), labels) or "") for it in facts.examples)
    return next((id_ for id_, count in found.items() if 2 * count > found.total()), None) or None


def with_lessons(ours: MainsLoad, theirs: MainsLoad) -> MainsLoad:
    """Return a load with as many of another's marks and rejected runs as it has room for."""
    said = [(it.start, it.end) for it in ours.marks]
    said += [(it.start, it.start + it.edges_s[-1]) for it in ours.rejected]

    def is_new(start: float, end: float) -> bool:
        return not any(start < until and since < end for since, until in said)

    marks = [it for it in theirs.marks if is_new(it.start, it.end)]
    rejected = [it for it in theirs.rejected if is_new(it.start, it.start + it.edges_s[-1])]
    return replace(
        ours,
        marks=(*marks, *ours.marks)[-MARKS_KEPT:],
        rejected=(*rejected, *ours.rejected)[-REJECTED_KEPT:],
    )


def recall(mains: Mains, id_: str, facts: MainsLoad, now: float) -> None:
    """Look for a load by what is known of it. One that is known already keeps its own examples."""
    settler = mains.settler
    catalogue, history = settler.catalogue, settler.catalogue.history
    load = catalogue.loads.get(id_)
    if load and (load.offered or not load.is_slot):
        ours = mains_loads(mains)[id_]
        if (both := with_lessons(ours, facts)) != ours:
            load.rejected = list(both.rejected)
            Marking(settler, mains.now).keep(id_, list(both.marks))
        return
    recall_loads(mains, {id_: facts}, (), now)
    history.uses.sort(key=lambda it: it.end)
    history.relearn()
    if facts.kind is None:
        labels, offered = catalogue.labels(id_), catalogue.offered
        for use in history.uses:
            if use.clear and not (use.load or use.plugged or use.claimant in offered):
                use.load = catalogue.match(use, labels)
        history.relearn()
    settler.doubt()
