"""Learns what the follower is told of a load from examples of its runs, whoever gave them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..units import DAY_S, Floats32
from .network.traits import MARGIN_BINS, Source, Traits, usual_steps
from .signal.series import BINS_PER_DAY, Series, bin_at
from .signal.stretch import Signal
from .steps.uses import Use

# A load is learnt from this many runs, against this much of the mains.
EXAMPLES, LEARNT_BINS = 12, 14 * BINS_PER_DAY


@dataclass(frozen=True)
class Background:
    """The latest days of the mains, which a load's examples are set against."""

    mains: Series

    @classmethod
    def of(cls, signal: Signal, last: int) -> Background:
        """Read the evidence up to a bin."""
        return cls(Series(last - LEARNT_BINS, signal.mains_w(last - LEARNT_BINS, last)))

    @cached_property
    def _steps(self) -> Floats32:
        return usual_steps(self.mains.power_w)

    def traits(self, runs: Sequence[Series], mean_w: float, source: Source) -> Traits | None:
        """Return the traits of a load with these runs, and this mean power if that is known."""
        examples = [
            (it.power_w, self.mains.get(it.start - MARGIN_BINS, it.end + MARGIN_BINS))
            for it in runs[-EXAMPLES:]
        ]
        return Traits.of(examples, self._steps, mean_w, source) if examples else None

    def traits_of_plug(self, runs: Sequence[Series], mean_w: float) -> Traits:
        """Return the traits of a plug's load. A door's lamp is seldom picked as one of its runs."""
        sums = np.cumsum([it.power_w.sum() for it in runs])
        picked = np.unique(sums.searchsorted((np.arange(EXAMPLES) + 0.5) / EXAMPLES * sums[-1]))
        # The mains adds nothing to a plug's own steps but their lag.
        examples = [(it, np.pad(it, MARGIN_BINS)) for it in (runs[at].power_w for at in picked)]
        return Traits.of(examples, self._steps, mean_w, Source.PLUG)

    def traits_of_uses(self, uses: Sequence[Use]) -> Traits | None:
        """Return the traits of a load that is known by its steps."""
        uses = sorted(uses, key=lambda it: it.start)
        span_s = max(uses[-1].start - uses[0].start, DAY_S) if uses else DAY_S
        drawn = (it.bins() for it in ([it for it in uses if it.clear] or uses)[-EXAMPLES:])
        runs = [Series(bin_at(start), power_w.astype(np.float32)) for start, power_w in drawn]
        return self.traits(runs, sum(it.energy_ws for it in uses) / span_s, Source.FOUND)
