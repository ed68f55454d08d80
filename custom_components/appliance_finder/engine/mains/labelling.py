"""Says whose each use is: a load's, a plug's or a state's."""

from collections.abc import Iterable, Sequence
from datetime import tzinfo

from .catalogue import Catalogue
from .claims import claimant
from .discovery import Discovery, is_worth_clustering, owns
from .sightings import NO_SIGHTINGS
from .signal.stretch import Signal
from .steps.clustering import QUICK
from .steps.signature import UNLIKE
from .steps.uses import ELSEWHERE, Use, load_of


def label_uses(
    uses: Sequence[Use], catalogue: Catalogue, discovery: Discovery, signal: Signal, zone: tzinfo
) -> None:
    """Give each settled use to its load, and cluster the rest."""
    loads = catalogue.loads
    labels = catalogue.labels()
    on_plugs = [id_ for id_, it in loads.items() if it.is_on_plug]
    estimated = _estimated(catalogue)
    for use in sorted(uses, key=lambda it: it.start):
        if use.plugged:
            use.load = claimant(use, on_plugs, signal.lent_w)
        elif _follows_state(signal, use):
            use.load = ELSEWHERE
        elif use.load is None:
            use.load = catalogue.match(use, labels)
            _claim(use, catalogue, estimated)
        if use.load or not use.plugged:
            catalogue.history.add(use)
        if use.load is None and not use.plugged and is_worth_clustering(use):
            discovery.clustering.add(QUICK, use, zone)


def label_again(catalogue: Catalogue, since: float, until: float) -> None:
    """Give the uses that ended in a stretch, and are no cluster's, to whatever now has them."""
    estimated = _estimated(catalogue)
    open_to = {None, *(id_ for id_, it in catalogue.loads.items() if it.is_slot)}
    for use in catalogue.history.uses:
        if since < use.end <= until and use.load in open_to and not use.plugged:
            use.load = None
            _claim(use, catalogue, estimated)


def _estimated(catalogue: Catalogue) -> list[str]:
    loads = catalogue.loads.items()
    return [id_ for id_, it in loads if not it.is_on_plug and it.track.power.power_w.any()]


def _claim(use: Use, catalogue: Catalogue, estimated: Sequence[str]) -> None:
    """Note which load's share rose with a use, and give it to that load if it is like it."""
    loads = catalogue.loads

    def among(ids: Iterable[str]) -> str | None:
        return claimant(use, ids, lambda id_, *bins: loads[id_].track.power_w(*bins))

    use.claimant = among(it for it in estimated if loads[it].kind)
    host = loads[use.claimant] if use.claimant else None
    # A network knows a programme by what surrounds its heater. A cluster cannot.
    if host and host.offered and owns(host, use) and not (use.load and host.by_steps):
        use.load = None if catalogue.rules_out(use.claimant or "", use) else use.claimant
    elif use.load is None and use.clear:
        # A compressor draws more on a hot day than its signature allows for.
        near = catalogue.match(use, catalogue.labels(), UNLIKE)
        if near and load_of(near) in estimated and among([load_of(near)]):
            use.load = near


def leave_to_states(catalogue: Catalogue, signal: Signal) -> None:
    """Give up the uses that the states now explain."""
    catalogue.gather(ELSEWHERE, [it for it in catalogue.history.uses if _follows_state(signal, it)])


def withdraw(catalogue: Catalogue, id_: str) -> None:
    """Leave a load to the state that it has turned out to follow."""
    load, labels = catalogue.loads[id_], catalogue.labels(id_)
    catalogue.gather(ELSEWHERE, [it for it in catalogue.history.uses if it.load in labels])
    if not load.confirmed and not load.loan:
        load.offered, load.verdict, load.sightings = False, None, NO_SIGHTINGS.copy()


def _follows_state(signal: Signal, use: Use) -> bool:
    made = signal.evidence.explained.made
    return not use.plugged and made(use.start, use.power_w) and made(use.end, -use.power_w)
