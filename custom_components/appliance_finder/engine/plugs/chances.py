"""Turns the models' votes into chances that allow for appliances of no known kind.

The models must share their votes among the classes that they know. How often the leader is then
right was counted on unseen appliances, some of them of kinds that the models were trained without.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..kinds import Kind, KindTable, RunStyle
from ..units import Floats
from . import forest
from .profile import Day, switches

OTHER = "other"
# Of the forest and of the network, whose votes are the more extreme.
WEIGHTS = np.array([0.7, 0.3])
# However clear the votes, the leader is wrong this often, so other evidence can overrule it.
LEAST_DOUBT = 0.02


@dataclass(frozen=True, slots=True)
class Votes:
    """What the forest and the network make of some days, together."""

    kinds: list[str]
    # Each kind's log score.
    scores: Floats
    # The index of the kind with the most votes, which is never `other`.
    leader: int
    # What the log odds that the leader is right depend on, for fitted weights to add up.
    terms: Floats

    @classmethod
    def on(cls, days: Sequence[Day], model: forest.Arrays, table: KindTable) -> Self:
        """Pool the days.

        Trust rests chiefly on the lead over all the rest together, in each model. More days help,
        but less and less: they are of one appliance. A load that never switches says little
        whatever the vote.
        """
        kinds: list[str] = model["kinds"].tolist()
        apart = pooled_scores(model, days)
        scores = WEIGHTS @ apart
        leader = int(np.where(np.array(kinds) == OTHER, -np.inf, scores).argmax())
        leads = apart[:, leader] - np.logaddexp.reduce(np.delete(apart, leader, axis=1), axis=1)
        of_use = switches(days) * np.array([1, *leads, 1 - 1 / len(days)])
        terms = np.array([1, is_look_alike(table.kinds[kinds[leader]]), *of_use])
        return cls(kinds, scores, leader, terms)

    def chances(self, model: forest.Arrays) -> Floats:
        """Return each kind's chance. `other` has the chance that it is none of them."""
        behind = self.scores - self.scores[self.leader]
        right = (1 - LEAST_DOUBT) / (1 + np.exp(-self.terms @ model["trust"]))
        rest = forest.probabilities(
            np.where(np.arange(len(behind)) == self.leader, -np.inf, behind)
        )
        # No runner-up is nearer to the leader than its votes are.
        shares: Floats = np.minimum(
            (1 - right) * (1 - model["unknown_share"]) * rest, right * np.exp(behind)
        )
        shares[self.leader] = right
        shares[self.kinds.index(OTHER)] += 1 - shares.sum()
        return shares


def pooled_scores(model: forest.Arrays, days: Sequence[Day]) -> Floats:
    """Return each kind's log score by the forest, and by the network if there is one."""
    kinds: list[str] = model["kinds"].tolist()
    votes = forest.votes(model, np.array([day.features for day in days]))
    opinions = np.array([[day.opinion.get(kind, 0.0) for kind in kinds] for day in days])
    return np.array([forest.pool(votes), forest.pool(opinions if opinions.any() else votes)])


def is_look_alike(kind: Kind) -> bool:
    """Screens, lamps and boxes all draw a little for hours, and one evening cannot part them."""
    return kind.runs in (RunStyle.SESSION, RunStyle.STEADY) and kind.block_w is None
