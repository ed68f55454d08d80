"""Uses a plug's reactive power, apparent power or power factor, as far as physics goes.

No recording that a shipped model may learn from has any of them, so the forest does not see them.
"""

from dataclasses import dataclass, field

import numpy as np

from ..home import Role
from ..units import Floats
from .features import HEAVY_SHARE
from .outline import Outline
from .signal import Signal, median

# An outline ignores changes of a few units, so a power factor is kept in thousandths.
FACTOR_UNITS = 1000.0
# Below this, plugs measure the phase badly and any power supply may have any power factor.
LEAST_W = 100.0
# The two sensors report at different instants, so only the end of a steady step is compared.
LEAST_STEP_S = 20.0
# A heating element's power factor is 1. The reverse does not hold: motors and magnetrons can
# be corrected to 1 as well, so a good power factor says nothing.
ELEMENTS = frozenset(
    (
        *("kettle", "toaster", "coffee_machine", "stove", "oven", "air_fryer", "iron"),
        *("heater", "water_heater", "shower"),
    )
)
POOR_FACTOR, POOR_ELEMENT_ODDS = 0.93, 0.005


@dataclass(slots=True)
class Phase:
    """Today's readings of the sensor that goes with a plug's power."""

    role: Role
    outline: Outline = field(default_factory=Outline)

    def update(self, time: float, value: float | None) -> None:
        """Take a reading. Plugs disagree about the sign, so it is dropped."""
        scale = FACTOR_UNITS if self.role is Role.POWER_FACTOR else 1.0
        self.outline.update(time, None if value is None else abs(value) * scale)

    def working_factor(self, power: Signal, now: float) -> float | None:
        """Return the power factor while the appliance works hardest, if it was measured."""
        own = self.outline.signal(now)
        if not own.seen_s:
            return None
        working_w = median(power.power_w, power.power_w * power.durations_s)
        times = power.times + power.durations_s - LEAST_STEP_S / 4
        steps = (np.searchsorted(own.times, times, side="right") - 1).clip(0)
        chosen = (
            (power.power_w > max(LEAST_W, HEAVY_SHARE * working_w))
            & (power.durations_s >= LEAST_STEP_S)
            & (own.times[steps] <= times)
            & (times < own.times[steps] + own.durations_s[steps])
        )
        power_w, values = power.power_w[chosen], own.power_w[steps[chosen]]
        if self.role is Role.REACTIVE:
            factors = power_w / np.hypot(power_w, values)
        elif self.role is Role.APPARENT:
            factors = power_w / np.maximum(power_w, values)
        else:
            factors = values / FACTOR_UNITS
        return round(median(factors, power.durations_s[chosen]), 4) if chosen.any() else None


def log_odds(factors: list[float], kinds: list[str]) -> Floats:
    """Return how much the working power factors of some days favour each kind."""
    if factors and median(np.array(factors)) < POOR_FACTOR:
        return np.where(np.isin(kinds, list(ELEMENTS)), np.log(POOR_ELEMENT_ODDS), 0.0)
    return np.zeros(len(kinds))
