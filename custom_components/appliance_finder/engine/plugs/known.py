"""The appliances that the user has named, and how like one of them a day is."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ..units import Floats, Floats32
from .forest import Arrays
from .profile import Day

EXAMPLES_KEPT = 8
# A feature that is out by this many times its scatter from day to day is far out.
FAR_SCATTERS = 8
# The distance is made to part look-alikes, and is lenient with days of plainly different kinds.
# So the network's opinions count too, where they overlap less than one appliance's days usually do.
USUAL_OVERLAP = 0.5
MOST_DISAGREEMENT = 3.0


@dataclass(frozen=True, slots=True, eq=False)
class Example:
    """A day that is known to be an appliance's."""

    start: float
    features: Floats32
    opinion: dict[str, float]
    plug: str = ""


@dataclass(slots=True)
class Known:
    """A load that the user has named."""

    kind: str
    examples: list[Example] = field(default_factory=list)
    last_use: float = -math.inf
    # Days that began before this have been learnt, or passed over.
    learnt_until: float = -math.inf

    def learn(self, day: Day, plug: str = "") -> None:
        """Take a day as an example, in place of any earlier part of it."""
        self.examples = [example for example in self.examples if example.start != day.start]
        self.examples.append(Example(day.start, day.features, day.opinion, plug))
        self.last_use = max(self.last_use, day.last_use)

    def thin(self, model: Arrays) -> None:
        """Drop the examples that are most like a later one, so that rare ways of use are kept."""
        while len(self.examples) > EXAMPLES_KEPT:
            rows = self.rows()
            apart = distance(model, rows[:, None], rows)
            apart[np.tril_indices(len(rows))] = np.inf
            del self.examples[int(apart.min(axis=1).argmin())]

    def rows(self) -> Floats32:
        """Return the features of its examples."""
        return np.array([example.features for example in self.examples])

    def likeness(self, model: Arrays, day: Day) -> float:
        """Return the log odds that a day is this appliance's. It must have an example."""
        apart = distance(model, self.rows(), day.features)
        apart += [_disagreement(example.opinion, day.opinion) for example in self.examples]
        return float(model["alike_below"] - apart.min())


def _disagreement(one: Mapping[str, float], other: Mapping[str, float]) -> float:
    """Return the log odds against one appliance, from how little two days' opinions overlap."""
    if not one or not other:
        return 0.0
    overlap = sum(math.sqrt(chance * other.get(kind, 0.0)) for kind, chance in one.items())
    return MOST_DISAGREEMENT * max(1 - overlap / USUAL_OVERLAP, 0.0)


def differences(scales: Floats32, one: Floats32, other: Floats32) -> Floats32:
    """Return whether each feature differs beyond its usual scatter, and then by how much.

    Both grow slowly, so that no single feature can decide.
    """
    gaps = np.abs(one - other) / scales
    return np.concatenate([gaps / (1 + gaps), np.log1p(gaps / FAR_SCATTERS)], axis=-1)


def distance(model: Arrays, one: Floats32, other: Floats32) -> Floats:
    """Return how unlike days are, by weights that were fitted to tell appliances apart."""
    return np.asarray(differences(model["scales"], one, other) @ model["weights"], np.float64)
