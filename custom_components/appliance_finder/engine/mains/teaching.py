"""Makes a load from the times that the user switched something on and off."""

from collections.abc import Sequence
from dataclasses import replace

from .catalogue import Catalogue, Load, new_id
from .steps import Switching
from .steps.operations import Operation
from .steps.signature import REACH, Signature
from .steps.uses import Use

# Nothing is known yet of how long it runs: from half a minute to half a day fits.
UNKNOWN_ON_S = 1100.0
UNKNOWN_TIME_SPREAD = 1.15
# Three switchings in a row see one voltage, and later ones will see others.
TAUGHT_POWER_SPREAD = 0.025


def loads_like(catalogue: Catalogue, pairs: Sequence[tuple[Switching, Switching]]) -> list[str]:
    """Return the loads that could have made the steps, the likeliest first."""
    uses = [Use.of(Operation.between(on, off)) for on, off in pairs]
    shown = Signature.of(uses)
    misses = {
        load: signature.power_miss(shown.power_w)
        for load, it in catalogue.offered.items()
        if it.by_steps
        for signature in catalogue.signatures(load)
        if all(signature.fits(replace(use.on, delta_w=use.power_w), REACH * 2 / 3) for use in uses)
    }
    return sorted(misses, key=misses.__getitem__)


def add_load(catalogue: Catalogue, pairs: Sequence[tuple[Switching, Switching]]) -> str:
    """Add a load that is known only by these steps, and return its id."""
    uses = [Use.of(Operation.between(on, off)) for on, off in pairs]
    load = new_id(uses)
    catalogue.loads.setdefault(
        load, Load(offered=True, seen_at=uses[-1].end, taught=taught_signature(uses))
    )
    return load


def taught_signature(uses: Sequence[Use]) -> Signature:
    """Return what stands in for a load's signature after a demonstration."""
    shown = Signature.of(uses)
    return replace(
        shown,
        power_spread=max(shown.power_spread, TAUGHT_POWER_SPREAD),
        on_s=UNKNOWN_ON_S,
        short_spread=UNKNOWN_TIME_SPREAD,
        long_spread=UNKNOWN_TIME_SPREAD,
    )
