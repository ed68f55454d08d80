"""river's classifier, which learns the named appliances and says which of them a day is like."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from river.neighbors import KNNClassifier, LazySearch

from .forest import Arrays
from .known import EXAMPLES_KEPT, Example, Known, distance
from .profile import Day

# river keeps a window of examples. This is room for an appliance's own, and as many dropped ones.
ROOM_AN_APPLIANCE = 2 * EXAMPLES_KEPT
# A restart changes the order in which votes are added up, which must not decide a tie.
_TIE = 1e-9


class Learner:
    """Learns each example once, as it comes. It is a cache, and is never stored.

    Every example votes for its appliance, by the odds that a day is of the same one.
    """

    def __init__(self) -> None:
        """Start with nothing learnt."""
        self._classifier: KNNClassifier | None = None
        self._voters: set[Example] = set()
        self._room = 0

    def learn(self, known: Mapping[str, Known], model: Arrays) -> None:
        """Learn the examples that are new.

        river cannot unlearn, so a dropped example only loses its vote. Once the window is full, a
        new classifier learns those that remain.
        """
        loads = {example: load for load, it in known.items() for example in it.examples}
        self._voters.intersection_update(loads)
        if self._classifier is None or len(loads) - len(self._voters) > self._room:
            self._voters.clear()
            self._room = len(loads) + ROOM_AN_APPLIANCE * (len(known) + 1)
            self._classifier = _classifier(model, self._voters, self._room)
        for example, load in loads.items():
            if example not in self._voters:
                self._classifier.learn_one({"day": example}, load)
                self._voters.add(example)
                self._room -= 1

    def identify(self, among: Mapping[str, Known], days: Sequence[Day]) -> str | None:
        """Return the one of these loads that most of the days are like, if any has an example."""
        loads = [load for load, it in among.items() if not self._voters.isdisjoint(it.examples)]
        if self._classifier is None or not loads or not days:
            return None
        chosen = []
        for day in days:
            votes = self._classifier.predict_proba_one({"day": day})
            least = max(votes[load] for load in loads) * (1 - _TIE)
            chosen.append(next(load for load in loads if votes[load] >= least))
        return max(reversed(chosen), key=chosen.count)


@dataclass(frozen=True, slots=True)
class Others:
    """The named loads that a plug's days may be compared with."""

    known: Mapping[str, Known]
    learner: Learner

    def identify(self, days: Sequence[Day]) -> str | None:
        """Return the one that the days are most like."""
        return self.learner.identify(self.known, days)


def _classifier(model: Arrays, voters: set[Example], room: int) -> KNNClassifier:
    """Return a classifier that weighs each vote by the inverse of the odds against it."""

    def odds_against(asked: dict[str, Any], learnt: dict[str, Any]) -> float:
        if learnt["day"] not in voters:
            return math.inf
        return math.exp(distance(model, asked["day"].features, learnt["day"].features))

    return KNNClassifier(room, LazySearch(room, dist_func=odds_against), weighted=True)
