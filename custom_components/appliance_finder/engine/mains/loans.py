"""Learns how a load looks in the mains while a plug says when it runs."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ..units import BIN_S
from .claims import TAKEN, Claims
from .history import History
from .signature import REACH
from .uses import Use

USES_TO_LEARN = 3
USES_TO_JUDGE = 4


@dataclass(slots=True)
class StepLoan:
    """One load on a plug. Each use is first predicted from those before it, then learnt."""

    kind: str
    # Whether the network is learning it too.
    by_network: bool
    unfiled_w: list[float] = field(default_factory=list)
    drawn_ws: float = 0.0
    found_ws: float = 0.0
    mistaken_ws: float = 0.0
    judged: int = 0

    @property
    def quality(self) -> float | None:
        """Return the energy F1 that following its steps would have had."""
        if self.judged < USES_TO_JUDGE or not self.drawn_ws:
            return None
        shared_ws = min(self.found_ws, self.drawn_ws)
        return 2 * shared_ws / (self.found_ws + self.mistaken_ws + self.drawn_ws)


@dataclass(slots=True)
class StepLoans:
    """All the loads on plugs that could be followed."""

    by_load: dict[str, StepLoan] = field(default_factory=dict)
    drawn: Claims = field(default_factory=Claims)

    def add_bin(self, lent_w: Mapping[str, float]) -> None:
        """Take what each one drew."""
        for load, loan in self.by_load.items():
            loan.unfiled_w.append(lent_w.get(load, 0.0))

    def file(self, end: float, history: History) -> None:
        """Make the bins up to now ready for `attribute`."""
        count = max((len(loan.unfiled_w) for loan in self.by_load.values()), default=0)
        if not count:
            return
        power_w = {}
        for load, loan in self.by_load.items():
            power_w[load] = np.pad(np.array(loan.unfiled_w), (count - len(loan.unfiled_w), 0))
            if len(history.of(load)) >= USES_TO_LEARN:
                loan.drawn_ws += sum(loan.unfiled_w) * BIN_S
            loan.unfiled_w = []
        self.drawn.extend(end - count * BIN_S, count, power_w)

    def attribute(self, use: Use, history: History) -> None:
        """Learn from a use that a plug made, if it was one of these loads'."""
        claim = self.drawn.on(use)
        if claim is None or claim.fraction < TAKEN or claim.booked.load not in self.by_load:
            return
        use.load = claim.booked.load
        loan = self.by_load[use.load]
        if (fits := _fits(use.load, use, history)) is not None:
            loan.judged += 1
            loan.found_ws += fits * use.energy_ws
        history.add(use)

    def rehearse(self, use: Use, history: History) -> None:
        """Count a use that is not on a plug against each load that would have taken it."""
        for load, loan in self.by_load.items():
            if load not in history.followed and _fits(load, use, history):
                loan.mistaken_ws += use.energy_ws


def _fits(load: str, use: Use, history: History) -> bool | None:
    signature = history.signature(load)
    if signature is None or len(history.of(load)) < USES_TO_LEARN:
        return None
    return signature.miss(use) <= REACH
