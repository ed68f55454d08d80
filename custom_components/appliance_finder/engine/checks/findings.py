"""What the checks tell the rest of the engine."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..reports import Booked, Run
from ..units import BIN_S, DAY_S, WS_PER_KWH, Time, floor_to

# A repair stays for this long after its fault was last seen, so a daily one does not come and go.
REPAIR_LASTS_S = 3 * DAY_S


@dataclass(frozen=True, slots=True)
class Belief:
    """What a plug has really drawn since a time, which may be a little in the past."""

    power_w: float | None
    since: Time


@dataclass(frozen=True, slots=True)
class Correction:
    """Energy that a plug's power missed between two times. It is negative if it read too much."""

    start: Time
    end: Time
    energy_kwh: float

    def booked(self, load: str) -> Booked:
        """Return it spread evenly over its time."""
        first, end = floor_to(self.start, BIN_S), max(self.end, self.start + 1)
        edges = first + BIN_S * np.arange(math.ceil((end - first) / BIN_S) + 1)
        used_ws = np.interp(edges, (self.start, end), (0.0, self.energy_kwh * WS_PER_KWH))
        return Booked(load, first, np.diff(used_ws) / BIN_S)

    def shares(self, runs: Sequence[Run]) -> list[float]:
        """Return the energy that falls to each run, by how much of the time it has."""
        times_s = [max(min(it.end, self.end) - max(it.start, self.start), 0.0) for it in runs]
        whole_s = sum(times_s) or 1.0
        return [self.energy_kwh * time_s / whole_s for time_s in times_s]


type Finding = Belief | Correction


@dataclass(slots=True)
class Sightings:
    """The last two times that a fault was seen."""

    last: Time = -math.inf
    before: Time = -math.inf

    def add(self, time: float) -> None:
        """Note that it was seen."""
        self.before, self.last = self.last, time

    def is_recent(self, now: float) -> bool:
        """Return whether it was seen lately."""
        return now - self.last < REPAIR_LASTS_S

    def recurs(self, now: float) -> bool:
        """Return whether it was seen lately, and not for the first time. Any sensor slips once."""
        return self.is_recent(now) and self.last - self.before < REPAIR_LASTS_S
