"""Joins the pulses of a thermostat into one use."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from ...reports import Run
from ...runs.curves import draw_curve
from ...units import BIN_S, HOUR_S, WS_PER_KWH, Floats, floor_to
from .finder import Switching
from .operations import Operation

# An oven's thermostat rests for up to about six minutes.
LONGEST_PAUSE_S = 400.0
PULSE_SHARE = 0.06
PULSE_MARGIN_W = 10.0
# Something that pulses all day is cut into uses, so that it is booked in time.
LONGEST_USE_S = 6 * HOUR_S
MOST_PULSES = 60
# The load of a use that was probably a plug's, or that the user said was something else's.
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
    # Whose it is, and which load's settled share rose with it, whether or not that is offered.
    load: str | None = None
    claimant: str | None = None
    # Whether it was measured by a plug.
    plugged: bool = False

    @classmethod
    def of(cls, operation: Operation) -> Self:
        """Return a use of one pulse."""
        clear = operation.paired and not operation.on.doubtful
        return cls(operation.on, operation.power_w, [0, max(round(operation.duration_s), 1)], clear)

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
    def energy_ws(self) -> float:
        """Return what it used."""
        return self.power_w * self.on_s

    @property
    def sag(self) -> float:
        """Return the share of its power that it lost between switching on and off."""
        return 2 * (self.on.delta_w / self.power_w - 1)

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
        used_ws = self._used_ws(edges)
        means_w: Floats = (used_ws[1:] - used_ws[:-1]) / (edges[1:] - edges[:-1])
        return means_w

    def run(self) -> Run:
        """Return it as a run."""
        curve_w = draw_curve(self.start, self.end, BIN_S, self._used_ws)
        return Run(self.start, self.end, self.energy_ws / WS_PER_KWH, curve_w)

    def add_pulse(self, start: float, duration_s: int) -> None:
        """Add a pulse after the last."""
        offset_s = max(round(start - self.start), self.edges_s[-1])
        self.edges_s += [offset_s, offset_s + duration_s]

    def _used_ws(self, times: Floats) -> Floats:
        edges_s, sums_s = self.edges_s, [0]
        for start, end in zip(edges_s[::2], edges_s[1::2], strict=True):
            sums_s += [sums_s[-1], sums_s[-1] + end - start]
        on_s: Floats = np.interp(times - self.start, edges_s, sums_s[1:])
        return self.power_w * on_s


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
        use.add_pulse(new.start, new.edges_s[1])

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
