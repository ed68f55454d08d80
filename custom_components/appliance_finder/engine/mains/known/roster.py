"""The loads that the network looks for in this home."""

from dataclasses import dataclass, field

import numpy as np

from ...kinds import KindTable
from ...units import BIN_S, Floats32
from ..large.inputs import KINDS as LARGE_KINDS
from .inputs import KINDS, SLOTS
from .loan import Loan
from .track import Track

# Each lent load keeps two weeks of bins, and costs a pass of the network an hour once followed.
MOST_LOANS, MOST_UNNAMED_LOANS = 10, 5
# Kinds that may be large although the table gives them no usual power.
OPEN_KINDS = ("heat_pump", "other", "unknown")


def kind_load(kind: str) -> str:
    """Return the id of the load that stands for a kind."""
    return f"mains:{kind}"


@dataclass(slots=True)
class Roster:
    """A load for each of the networks' kinds, and the lent loads."""

    kinds: dict[str, Track] = field(
        default_factory=lambda: {
            kind_load(kind): Track(kind_load(kind), kind) for kind in (*KINDS, *LARGE_KINDS)
        }
    )
    confirmed: list[str] = field(default_factory=list)
    loans: dict[str, Loan] = field(default_factory=dict)
    # By kind, a level that the steps have shown without the network's help.
    hints_w: dict[str, float] = field(default_factory=dict)

    @property
    def followed(self) -> list[Loan]:
        """Return the lent loads whose plugs have gone."""
        return [loan for loan in self.loans.values() if loan.followed]

    @property
    def booked(self) -> list[Track]:
        """Return the loads that get a share of the mains."""
        return [*self.kinds.values(), *(loan.track for loan in self.followed)]

    def of(self, *kinds: str) -> dict[str, Track]:
        """Return the loads that stand for some kinds."""
        return {kind_load(kind): self.kinds[kind_load(kind)] for kind in kinds}

    def track(self, load: str) -> Track | None:
        """Return a load's track, if it is one of these."""
        return self.loans[load].track if load in self.loans else self.kinds.get(load)

    def is_lent(self, kind: str) -> bool:
        """Return whether the home's only appliance of a kind is followed as a lent load."""
        return any(it.track.kind == kind and not it.has_twin for it in self.followed)

    def believes(self, track: Track) -> bool:
        """Return whether the home has the kind, by the evidence or by the user's word."""
        return track.evidence.strength >= 1 or track.load in self.confirmed

    def levels_w(self) -> Floats32:
        """Return the levels to tell the network. A groundless one would go on to prove itself."""
        levels_w = np.zeros(SLOTS, np.float32)
        # A second of a kind that is on a plug is too unlikely to be looked for on a hunch.
        lent = {loan.track.kind for loan in self.loans.values()}
        for slot, track in enumerate(self.of(*KINDS).values()):
            evidence = track.evidence
            if self.believes(track):
                levels_w[slot] = evidence.level_w
            elif track.kind not in lent:
                on_trial = evidence.strength >= track.proof.trial
                levels_w[slot] = evidence.level_w if on_trial else self.hints_w.get(track.kind, 0.0)
        return levels_w

    def note_twins(self) -> None:
        """Note which lent loads, while on their plugs, have another of their kind in the mains."""
        for loan in self.loans.values():
            twin = self.kinds.get(kind_load(loan.track.kind))
            if twin and twin.booked.end <= loan.plug.end and not loan.followed:
                loan.has_twin = twin.evidence.strength_since(loan.lent_at * BIN_S, twin.proof) >= 1

    def can_learn(self, load: str, kind: str, table: KindTable) -> bool:
        """Return whether a plug's load is large enough to follow, and there is room for it."""
        others = [loan.track.kind for name, loan in self.loans.items() if name != load]
        if len(others) >= MOST_LOANS:
            return False
        large = kind in OPEN_KINDS or table.kinds[kind].block_w is not None
        unnamed = sum(other not in KINDS for other in others)
        return kind in KINDS or (large and unnamed < MOST_UNNAMED_LOANS)
