"""What the parts of the engine report about loads.

A load is one stream of energy with a stable id: whatever is on a plug, or something found in the
mains. It exists whether or not the user has confirmed it. An appliance is one or more loads.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from .units import BIN_S, Floats, Time

UNKNOWN = "unknown"
# Two accounts in the ledger that are not loads: all that the house used, and its standing draw.
HOUSE = "house"
ALWAYS_ON = "always_on"
# What is left of the house after the appliances and its standing draw.
OTHER = "other"
CURVE_POINTS = 48


@dataclass(frozen=True, slots=True)
class Run:
    """One use of an appliance, or one cycle of a fridge."""

    start: Time
    end: Time
    energy_kwh: float
    # Mean whole watts over equal slices of the run: at most CURVE_POINTS of them.
    curve_w: tuple[int, ...] = ()
    # If it crosses the hour: the share of its energy in each hour, which corrections go by.
    hour_shares: tuple[float, ...] = ()
    # For a washer, dishwasher or dryer on a plug: an id among its appliance's programmes.
    programme: str | None = None

    @property
    def duration_s(self) -> float:
        """Return how long it lasted."""
        return self.end - self.start

    def overlaps(self, other: Run) -> bool:
        """Return whether two runs share any time."""
        return self.start < other.end and other.start < self.end


class EventType(StrEnum):
    """What an appliance's event entity can say."""

    STARTED = "started"
    FINISHED = "finished"
    CANCELLED = "cancelled"
    RAN = "ran"
    RUNNING_LONG = "running_long"
    OVERDUE = "overdue"


@dataclass(frozen=True, slots=True)
class Noticed:
    """Something seen live, at the time `at`, with no hindsight.

    The run is as far as it had got; for OVERDUE it is the last one.
    """

    load: str
    type: EventType
    at: float
    run: Run


@dataclass(frozen=True, slots=True)
class Settled:
    """The final word on a run, whether or not it was noticed live."""

    load: str
    run: Run


@dataclass(frozen=True, slots=True)
class Booked:
    """Power to add to an account, in bins from `start` on. Negative values take some back."""

    load: str
    start: float
    power_w: Floats


@dataclass(frozen=True, slots=True)
class Solved:
    """What a load in the mains drew, in bins from `start` on, in place of what was said before.

    NaN is a bin of which there is no evidence, and changes nothing.
    """

    load: str
    start: float
    power_w: Floats
    runs: tuple[Run, ...]

    def apply(self, runs: Sequence[Run]) -> list[Run]:
        """Return a load's runs, with these in place of those that it has evidence of."""
        seen = np.isfinite(self.power_w)

        def stays(run: Run) -> bool:
            at = int((run.start - self.start) // BIN_S)
            return not (0 <= at < len(seen) and seen[at])

        kept = list(filter(stays, runs))
        edges = np.array([(it.start, it.end) for it in kept]).reshape(-1, 2).T
        new = (it for it in self.runs if not ((edges[0] < it.end) & (it.start < edges[1])).any())
        return sorted([*kept, *new], key=lambda run: run.start)


@dataclass(frozen=True, slots=True)
class Moved:
    """The energy and runs of a load, from `since` until `until`, were really another load's."""

    load: str
    to: str
    since: float
    until: float

    def takes(self, run: Run) -> bool:
        """Return whether a run moves, which it does if most of it is inside."""
        return self.since <= (run.start + run.end) / 2 < self.until


@dataclass(frozen=True, slots=True)
class Amended:
    """A run used more energy than was reported, or less, as its plug's counter has since shown."""

    load: str
    run: Run
    energy_kwh: float

    def apply(self, run: Run) -> Run:
        """Return a run with the difference, if it is that one or a part of it."""
        if not run.overlaps(self.run):
            return run
        inside_s = min(run.end, self.run.end) - max(run.start, self.run.start)
        extra_kwh = self.energy_kwh * inside_s / self.run.duration_s
        return replace(run, energy_kwh=max(run.energy_kwh + extra_kwh, 0.0))


type Report = Noticed | Settled | Booked | Solved | Moved


@dataclass(frozen=True, slots=True)
class Candidate:
    """A kind that a load may be."""

    kind: str
    probability: float


@dataclass(frozen=True, slots=True)
class Verdict:
    """What a load seems to be."""

    # Up to three, best first.
    candidates: tuple[Candidate, ...]
    sure: bool = False
    # Set when unsure of the kind, but sure of its family.
    family: str | None = None
    # Whether enough has been seen to put it to the user.
    ready: bool = False


class Fault(StrEnum):
    """Something wrong with the home's sensors that the user can mend."""

    SLOW_METER = "slow_meter"
    NEGATIVE_MAINS = "negative_mains"
    PLUGS_EXCEED_MAINS = "plugs_exceed_mains"
    NONSENSE = "nonsense"
    FALSE_READINGS = "false_readings"
    STUCK_POWER = "stuck_power"
    WRONG_POWER = "wrong_power"
    WRONG_COUNTER = "wrong_counter"
    FROZEN_MAINS = "frozen_mains"
