"""Names a load from its first seconds, as in the EnergyMeter paper."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field

from river.neighbors import KNNClassifier, LazySearch

from ...units import DAY_S
from .finder import Switching

NONE_OF_THESE = ""
NEIGHBOURS = 5
# The share of the neighbours' votes that an answer needs.
LEAST_VOTE = 0.55
# Features are scaled so that one unit is a telling difference.
POWER_UNIT = 0.025
# Small steps are measured less exactly, for their size.
NOISE_W = 20.0
REACTIVE_UNIT = 0.1
SURGE_UNIT = 0.5
QUIET_UNIT = 1.5
SHORT_QUIET_S = 30.0
LONG_QUIET_S = 900.0
# Opposite times of day are twice this far apart.
HOUR_WEIGHT = 0.6
# Keeps one chance near-twin from outvoting the other neighbours.
BLUR = 0.5
# More than the history ever holds: examples leave when it is rebuilt.
CAPACITY = 100_000


def _new_learner() -> KNNClassifier:
    return KNNClassifier(n_neighbors=NEIGHBOURS, engine=LazySearch(window_size=CAPACITY))


@dataclass(slots=True)
class SwitchOnClassifier:
    """A nearest-neighbour learner over steps up. It is rebuilt from examples, never stored."""

    learner: KNNClassifier = field(default_factory=_new_learner)

    def learn(self, on: Switching, load: str | None) -> None:
        """Take an example. None is a step that belongs to no load."""
        self.learner.learn_one(_features(on, 0.0), load or NONE_OF_THESE)

    def name(self, on: Switching) -> str | None:
        """Return the load that made the step, or None if it is unsure or none of them."""
        votes = self.learner.predict_proba_one(_features(on, BLUR))
        for load, vote in votes.items():
            if vote >= LEAST_VOTE and load != NONE_OF_THESE:
                return str(load)
        return None


def _features(on: Switching, blur: float) -> dict[Hashable, float]:
    angle = math.tau * on.time / DAY_S
    return {
        "power": math.log(on.delta_w + NOISE_W) / POWER_UNIT,
        "reactive": math.atan(on.reactive_ratio or 0.0) / REACTIVE_UNIT,
        "surge": math.log1p(on.surge_w / on.delta_w) / SURGE_UNIT,
        "quiet": math.log(min(on.quiet_s, LONG_QUIET_S) + SHORT_QUIET_S) / QUIET_UNIT,
        "morning": HOUR_WEIGHT * math.sin(angle),
        "night": HOUR_WEIGHT * math.cos(angle),
        "blur": blur,
    }
