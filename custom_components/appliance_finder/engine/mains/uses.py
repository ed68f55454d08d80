"""Joins the pulses of a thermostat into one use, and describes what a load's uses are like."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import Self

import numpy as np

from ..reports import CURVE_POINTS, Booked, Run
from ..units import BIN_S, HOUR_S, WS_PER_KWH, Floats, floor_to
from .operations import Operation
from .steps import Switching

# An oven's thermostat rests for up to about six minutes.
LONGEST_PAUSE_S = 400.0
PULSE_SHARE = 0.06
PULSE_MARGIN_W = 10.0
# Something that pulses all day is cut into uses, so that it is booked in time.
LONGEST_USE_S = 6 * HOUR_S
MOST_PULSES = 60
# Spreads are of logarithms, so these are about 1.5% and a factor of 1.2.
LEAST_POWER_SPREAD = 0.015
MOST_POWER_SPREAD = 0.05
LEAST_TIME_SPREAD = 0.2
MOST_TIME_SPREAD = 0.7
# The longest use that fits is this many times one of its longer ones.
LONG_QUANTILE = 0.8
LONG_SLACK = 1.8
REACTIVE_SPREAD = 0.12
# A use belongs within this many spreads of the middle.
REACH = 3.2
MAD_TO_SPREAD = 1.48
# A load is pulsed when at least this share of its uses have a pause.
PULSED_SHARE = 0.3
PAUSE_SLACK = 1.3
# The claimant of a use that was probably a plug's, or that the user said was something else's.
ELSEWHERE = "elsewhere"
MODE_MARK = "#mode"


def same_power(a_w: float, b_w: float) -> bool:
    """Return whether two steps could be pulses of one element."""
    return abs(a_w - b_w) <= PULSE_SHARE * b_w + PULSE_MARGIN_W


def load_of(label: str) -> str:
    """Return the load that a label stands for. Each of a load's modes has a label of its own."""
    return label.partition(MODE_MARK)[0]


@dataclass(slots=True)
class Use:
    """One or more operations of the same power, close together."""

    on: Switching
    power_w: float
    # When each pulse starts and ends, in whole seconds after the first one starts.
    edges_s: list[int]
    # Whether it was seen well enough to count as evidence of a new load.
    clear: bool = True
    # Whose it is, and how much of its energy was booked to that load from here.
    load: str | None = None
    booked: float = 0.0
    # What the network booked for it, until that is known to be right.
    claim: Booked | None = None
    # The network's load that took most of it.
    claimant: str | None = None
    # Whether it was measured by a plug.
    plugged: bool = False

    @classmethod
    def of(cls, operation: Operation) -> Self:
        """Return a use of one pulse."""
        clear = operation.paired and not operation.on.doubtful
        return cls(operation.on, operation.power_w, [0, max(round(operation.duration_s), 1)], clear)

    @property
    def label(self) -> str | None:
        """Return whose it is, whichever method says so."""
        return self.load or self.claimant

    @property
    def start(self) -> float:
        """Return when it began."""
        return self.on.time

    @property
    def end(self) -> float:
        """Return when its last pulse ended."""
        return self.on.time + self.edges_s[-1]

    @property
    def pulses(self) -> int:
        """Return how many times it switched on."""
        return len(self.edges_s) // 2

    @property
    def on_s(self) -> float:
        """Return how long it drew power."""
        return sum(self.edges_s[1::2]) - sum(self.edges_s[::2])

    @property
    def longest_pause_s(self) -> float:
        """Return the longest time between two of its pulses."""
        ends_s, starts_s = self.edges_s[1:-1:2], self.edges_s[2::2]
        return max((start - end for end, start in zip(ends_s, starts_s, strict=True)), default=0)

    def bins(self) -> tuple[float, Floats]:
        """Return the start of its first bin, and its mean power in each."""
        first = floor_to(self.start, BIN_S)
        count = math.ceil((self.end - first) / BIN_S)
        return first, self.means_w(first + BIN_S * np.arange(count + 1, dtype=np.float64))

    def means_w(self, edges: Floats) -> Floats:
        """Return its mean power between each two times."""
        lengths_s = np.diff(self.edges_s, prepend=0)
        lengths_s[::2] = 0
        on_s = np.interp(edges - self.start, self.edges_s, np.cumsum(lengths_s))
        means_w: Floats = self.power_w * np.diff(on_s) / np.diff(edges)
        return means_w

    def run(self) -> Run:
        """Return it as a run."""
        points = min(CURVE_POINTS, math.ceil(self.edges_s[-1] / BIN_S))
        curve_w = self.means_w(np.linspace(self.start, self.end, points + 1))
        energy_kwh = self.power_w * self.on_s / WS_PER_KWH
        return Run(self.start, self.end, energy_kwh, tuple(map(round, curve_w.tolist())))


@dataclass(slots=True)
class Joiner:
    """The uses that another pulse may still join."""

    uses: list[Use] = field(default_factory=list)

    def add(self, operation: Operation) -> None:
        """Join an operation to a use, or start one with it."""
        new = Use.of(operation)
        fitting = [use for use in self.uses if _continues(use, operation.on, operation.power_w)]
        if not fitting:
            self.uses.append(new)
            return
        use = min(fitting, key=lambda use: abs(use.power_w - new.power_w))
        before_s = use.on_s
        use.power_w += (new.power_w - use.power_w) * new.on_s / (before_s + new.on_s)
        use.clear = use.clear if before_s >= new.on_s else new.clear
        offset_s = max(round(new.start - use.start), use.edges_s[-1])
        use.edges_s += [offset_s, offset_s + new.edges_s[1]]

    def take_over(self, now: float, still_on: Sequence[Switching]) -> list[Use]:
        """Remove and return the uses that can grow no more."""
        over = [
            use
            for use in self.uses
            if now > use.end + LONGEST_PAUSE_S
            and not any(_continues(use, on, on.delta_w) for on in still_on)
        ]
        if over:
            self.uses = [use for use in self.uses if all(use is not done for done in over)]
        return over


def _continues(use: Use, on: Switching, power_w: float) -> bool:
    return (
        -1 <= on.time - use.end <= LONGEST_PAUSE_S
        and same_power(power_w, use.power_w)
        and use.edges_s[-1] < LONGEST_USE_S
        and use.pulses < MOST_PULSES
    )


@dataclass(frozen=True, slots=True)
class Signature:
    """What a load's uses are like. The spreads are of logarithms."""

    power_w: float
    power_spread: float
    on_s: float
    # Below and above the usual. A stray long use would bring far more wrong energy.
    short_spread: float
    long_spread: float
    # How long a pause may last without being the end. Zero unless it is pulsed.
    pause_s: float = 0.0
    # Reactive over real power, where the meter has it.
    reactive_ratio: float | None = None

    @classmethod
    def of(cls, uses: Sequence[Use]) -> Self:
        """Sum up some uses, taking little notice of strays among them."""
        power_w, power_spread = _middle_and_spread([use.power_w for use in uses])
        on_s, time_spread = _middle_and_spread([use.on_s for use in uses])
        long_s = sorted(use.on_s for use in uses)[int(LONG_QUANTILE * len(uses))]
        ratios = [ratio for use in uses if (ratio := reactive_ratio(use.on)) is not None]
        pauses_s = sorted(use.longest_pause_s for use in uses if use.pulses > 1)
        pulsed = len(pauses_s) >= PULSED_SHARE * len(uses)
        return cls(
            power_w=power_w,
            power_spread=min(max(power_spread, LEAST_POWER_SPREAD), MOST_POWER_SPREAD),
            on_s=on_s,
            short_spread=min(max(time_spread, LEAST_TIME_SPREAD), MOST_TIME_SPREAD),
            long_spread=math.log(LONG_SLACK * long_s / on_s) / REACH,
            pause_s=min(PAUSE_SLACK * pauses_s[len(pauses_s) * 3 // 4], LONGEST_PAUSE_S)
            if pulsed
            else 0.0,
            reactive_ratio=median(ratios) if ratios else None,
        )

    @property
    def shortest_s(self) -> float:
        """Return the least time on that fits."""
        return self.on_s * math.exp(-REACH * self.short_spread)

    @property
    def longest_s(self) -> float:
        """Return the most time on that fits."""
        return self.on_s * math.exp(REACH * self.long_spread)

    def power_miss(self, power_w: float) -> float:
        """Return how many spreads this power is from the usual."""
        spread = math.hypot(self.power_spread, PULSE_MARGIN_W / 2 / self.power_w)
        return abs(math.log(power_w / self.power_w)) / spread

    def miss(self, use: Use) -> float:
        """Return how unlike the others a use is: it fits up to REACH."""
        miss = self.power_miss(use.power_w)
        if miss > REACH:
            return miss
        longer = math.log(use.on_s / self.on_s)
        time_miss = max(longer / self.long_spread, -longer / self.short_spread)
        return max(miss, self._reactive_miss(use.on), time_miss)

    def fits(self, on: Switching, reach: float) -> bool:
        """Return whether a step up could be this load's."""
        return self.power_miss(on.delta_w) <= reach and self._reactive_miss(on) <= reach

    def _reactive_miss(self, on: Switching) -> float:
        ratio = reactive_ratio(on)
        if ratio is None or self.reactive_ratio is None:
            return 0.0
        return abs(math.atan(ratio) - math.atan(self.reactive_ratio)) / REACTIVE_SPREAD


def reactive_ratio(on: Switching) -> float | None:
    """Return a step's reactive power for each watt: near zero for an element."""
    return None if on.reactive_var is None else on.reactive_var / abs(on.delta_w)


def _middle_and_spread(values: Sequence[float]) -> tuple[float, float]:
    middle = median(values)
    return middle, MAD_TO_SPREAD * median([abs(math.log(value / middle)) for value in values])
