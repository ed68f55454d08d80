"""What a load's uses are like, and how far from that another use is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import Self

from .finder import Switching
from .uses import LONGEST_PAUSE_S, PULSE_MARGIN_W, Use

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
# One that misses by this much is not the load's, whatever a network makes of it.
UNLIKE = 1.5 * REACH
MAD_TO_SPREAD = 1.48
# A load is pulsed when at least this share of its uses have a pause.
PULSED_SHARE = 0.3
PAUSE_SLACK = 1.3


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
        ratios = [ratio for use in uses if (ratio := use.on.reactive_ratio) is not None]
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
        ratio = on.reactive_ratio
        if ratio is None or self.reactive_ratio is None:
            return 0.0
        return abs(math.atan(ratio) - math.atan(self.reactive_ratio)) / REACTIVE_SPREAD


def _middle_and_spread(values: Sequence[float]) -> tuple[float, float]:
    middle = median(values)
    return middle, MAD_TO_SPREAD * median([abs(math.log(value / middle)) for value in values])
