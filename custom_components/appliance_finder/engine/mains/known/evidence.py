"""Decides whether a home has a kind, from how its runs repeat."""

import math
from dataclasses import dataclass, field

import numpy as np

from ...reports import Run
from ...units import DAY_S, WS_PER_KWH


@dataclass(frozen=True, slots=True)
class Proof:
    """What it takes to believe in a kind."""

    # Runs whose levels are within this fraction of each other may be one appliance's.
    spread: float
    # How much their weights must add up to.
    weight: float
    kept: int = 40
    # A run that the network is no surer of than this weighs nothing. A certain one weighs one.
    doubtful: float = 0.7
    # The spread expected of the logarithms of their durations. A microwave is set for each dish,
    # where a toaster always takes the same time.
    variety: float = 0.0
    # The strength from which the network is told the level. Untold, it misses most runs of an
    # unusual dishwasher or dryer, and an hour of one is seldom mimicked twice at the same level.
    trial: float = 1.0
    # How long it must have been since the first of them. A day's rhythm tells heating from cooling.
    least_s: float = 0.0
    # A run with this much energy at its level counts twice. Little but a car takes so much at once.
    double_kwh: float = math.inf


PROOFS = {
    "fridge": Proof(0.2, 6.0, kept=72),
    "kettle": Proof(0.06, 3.5),
    "microwave": Proof(0.12, 2.6, doubtful=0.45, variety=0.7),
    "dishwasher": Proof(0.08, 1.1, trial=0.3),
    "washing_machine": Proof(0.15, 1.5),
    "dryer": Proof(0.15, 1.9, trial=0.3),
    # The large loads' network remembers the home, and has already weighed how their runs repeat.
    "heat_pump": Proof(math.inf, 3.0, kept=200, least_s=DAY_S),
    "ev_charger": Proof(math.inf, 0.6, doubtful=0.5, double_kwh=20.0),
    "water_heater": Proof(0.15, 3.0, doubtful=0.6, least_s=DAY_S),
    "oven": Proof(math.inf, 2.0),
    "stove": Proof(math.inf, 3.0),
}
REMEMBERED_S = 30 * DAY_S
MOST_REJECTED = 8


@dataclass(frozen=True, slots=True)
class Sighting:
    """One settled run."""

    start: float
    duration_s: float
    level_w: float
    # The mean probability that the kind was running.
    confidence: float

    def resembles(self, other: Sighting) -> bool:
        """Return whether the two could be uses of one appliance on one setting."""
        return (
            abs(self.level_w - other.level_w) <= 0.05 * other.level_w
            and 1 / 2 <= self.duration_s / other.duration_s <= 2
        )


@dataclass(slots=True)
class Evidence:
    """A load's latest runs. One appliance always switches off by the same step; mistakes do not."""

    sightings: list[Sighting] = field(default_factory=list)
    # Runs that the user said were something else.
    rejected: list[Sighting] = field(default_factory=list)
    level_w: float = 0.0
    # One or more is enough to believe in the kind.
    strength: float = 0.0

    def add(self, sighting: Sighting, proof: Proof) -> None:
        """Weigh another run."""
        recent = [s for s in self.sightings if s.start > sighting.start - REMEMBERED_S]
        self.sightings = [*recent, sighting][-proof.kept :]
        before = self.strength
        self._weigh(proof)
        # A kind that has been proved stays so, unless the user says otherwise.
        if before >= 1:
            self.strength = max(self.strength, before)

    def withdraw(self, since: float, proof: Proof) -> None:
        """Forget the runs from a time on, which were another load's."""
        self.sightings = [s for s in self.sightings if s.start < since]
        self._weigh(proof)

    def reject(self, run: Run, proof: Proof) -> None:
        """Learn that a run was something else."""
        wrong = [
            s for s in self.sightings if s.start < run.end and s.start + s.duration_s > run.start
        ]
        self.sightings = [s for s in self.sightings if s not in wrong]
        self.rejected = [*self.rejected, *wrong][-MOST_REJECTED:]
        self._weigh(proof)

    def rules_out(self, sighting: Sighting, own_level_w: float) -> bool:
        """Return whether a run is like a rejected one, and unlike the appliance itself."""
        return abs(sighting.level_w - own_level_w) > 0.05 * own_level_w and any(
            sighting.resembles(wrong) for wrong in self.rejected
        )

    def strength_since(self, since: float, proof: Proof) -> float:
        """Return the strength of the runs from a time on."""
        return _weighed([s for s in self.sightings if s.start >= since], proof)[1]

    def _weigh(self, proof: Proof) -> None:
        self.level_w, self.strength = _weighed(self.sightings, proof)


def _weighed(sightings: list[Sighting], proof: Proof) -> tuple[float, float]:
    """Return the level that the most convincing runs share, and how strong they are together."""
    if not sightings:
        return 0.0, 0.0
    levels_w = np.array([s.level_w for s in sightings])
    confidences = np.array([s.confidence for s in sightings])
    weights = np.maximum(confidences - proof.doubtful, 0) / (1 - proof.doubtful)
    sizes_kwh = levels_w * [s.duration_s for s in sightings] / WS_PER_KWH
    weights *= 1 + (sizes_kwh >= proof.double_kwh)
    alike = np.abs(levels_w - levels_w[:, None]) <= proof.spread * (levels_w[:, None] + 1e-9)
    group = alike[np.argmax(alike @ (weights + 1e-3))]
    strength = float(weights[group].sum() / proof.weight)
    if proof.least_s and strength:
        starts = np.array([s.start for s in sightings])[group & (weights > 0)]
        strength = min(strength, float(np.ptp(starts)) / proof.least_s)
    if proof.variety and strength:
        durations_s = np.array([s.duration_s for s in sightings])[group & (weights > 0)]
        strength *= min(float(np.log(durations_s).std()) / proof.variety, 1) ** 2
    return float(np.median(levels_w[group])), strength
