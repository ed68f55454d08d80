"""Says what kinds a load that switches on and off may be, from the table's usual blocks."""

import math
from collections.abc import Collection, Sequence
from statistics import median

from ..kinds import Kind, KindTable, RunStyle
from ..reports import UNKNOWN, Candidate, Verdict
from ..units import DAY_S, HOUR_S
from .uses import Signature, Use

# Outside a kind's usual range, its likelihood falls off over about 12% in power and 35% in time.
POWER_EDGE = 0.12
TIME_EDGE = 0.3
# The likelihood of a load that is none of the kinds: a little under that of the vaguest kind.
UNKNOWN_DENSITY = 0.06
# A kind that the network knows, and did not see here.
OVERRULED = 0.25
# A kind whose manner of running does not fit.
WRONG_MANNER = 0.15
# A kind that switches itself does so at least this often, at hours when nobody is about too.
CYCLES_PER_DAY = 3.0
COOLING_HOURS = 16
SURE = 0.85


def name_load(
    signature: Signature, uses: Sequence[Use], table: KindTable, overruled: Collection[str]
) -> Verdict:
    """Return the verdict on a load. `overruled` are kinds that would have been found otherwise."""
    length_s = median(use.end - use.start for use in uses) if uses else signature.on_s
    weights = {UNKNOWN: UNKNOWN_DENSITY}
    for name, kind in table.kinds.items():
        if kind.block_w and kind.block_s:
            times_s = length_s, signature.on_s, median(use.on_s / use.pulses for use in uses)
            weights[name] = (
                _density(signature.power_w, kind.block_w, POWER_EDGE)
                * sum(_density(time_s, kind.block_s, TIME_EDGE) for time_s in times_s)
                / len(times_s)
                * _manner(kind, signature, uses)
                * (OVERRULED if name in overruled else 1.0)
            )
    total = sum(weights.values())
    best = sorted(weights, key=weights.__getitem__, reverse=True)[:3]
    candidates = tuple(Candidate(name, weights[name] / total) for name in best)
    sure = best[0] != UNKNOWN and candidates[0].probability >= SURE
    family = table.kinds[best[0]].family
    of_family = sum(w for name, w in weights.items() if table.kinds[name].family == family)
    knows_family = not sure and best[0] != UNKNOWN and of_family / total >= SURE
    return Verdict(candidates, sure, family if knows_family else None, ready=True)


def _density(value: float, usual: tuple[float, float], edge: float) -> float:
    """Return a density over the logarithm that is flat in the usual range, with soft edges."""
    low, high = usual
    outside = max(math.log(low / value), math.log(value / high), 0.0)
    width = math.log(high / low) + edge * math.sqrt(math.tau)
    return math.exp(-((outside / edge) ** 2) / 2) / width


def _manner(kind: Kind, signature: Signature, uses: Sequence[Use]) -> float:
    if kind.family == "cooling":
        hours = {use.start % DAY_S // HOUR_S for use in uses}
        return float(len(hours) >= min(COOLING_HOURS, 0.6 * len(uses)))
    if kind.runs is RunStyle.CYCLING:
        days = len({use.start // DAY_S for use in uses})
        return 1.0 if len(uses) >= CYCLES_PER_DAY * days else 2 * WRONG_MANNER
    if signature.pulsed:
        return 1.0 if kind.runs is RunStyle.PULSED else WRONG_MANNER
    return 2 * WRONG_MANNER if kind.runs is RunStyle.PULSED else 1.0
