"""Says whose each use is: a load's, a plug's or a state's."""

from collections.abc import Sequence
from datetime import tzinfo

from .catalogue import Catalogue
from .claims import claimant
from .discovery import Discovery, is_worth_clustering, owns
from .sightings import NO_SIGHTINGS
from .signal.stretch import Signal
from .steps.clustering import QUICK
from .steps.uses import ELSEWHERE, Use


def label_uses(
    uses: Sequence[Use], catalogue: Catalogue, discovery: Discovery, signal: Signal, zone: tzinfo
) -> None:
    """Give each settled use to its load, and cluster the rest."""
    loads = catalogue.loads
    labels = catalogue.labels()
    on_plugs = [id_ for id_, it in loads.items() if it.is_on_plug]
    estimated = [
        id_
        for id_, it in loads.items()
        if it.kind and id_ not in on_plugs and it.track.power.power_w.any()
    ]
    for use in sorted(uses, key=lambda it: it.start):
        if use.plugged:
            use.load = claimant(use, on_plugs, signal.lent_w)
        elif _follows_state(signal, use):
            use.load = ELSEWHERE
        elif use.load is None:
            use.claimant = claimant(
                use, estimated, lambda id_, *bins: loads[id_].track.power_w(*bins)
            )
            host = loads[use.claimant] if use.claimant else None
            use.load = catalogue.match(use, labels)
            # A network knows a programme by what surrounds its heater. A cluster cannot.
            if host and host.offered and owns(host, use) and not (use.load and host.by_steps):
                use.load = None if catalogue.rules_out(use.claimant or "", use) else use.claimant
        if use.load or not use.plugged:
            catalogue.history.add(use)
        if use.load is None and not use.plugged and is_worth_clustering(use):
            discovery.clustering.add(QUICK, use, zone)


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
