"""Tells a load that switches from one that modulates, by the steps that come around its uses.

An appliance has a power or two, and even a meal is cooked with a handful. A charger that follows
the sun steps by every size for hours, and some of those steps pair up and repeat by chance.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import median, median_high

from ..units import HOUR_S, MINUTE_S
from .steps import Switching
from .uses import Use, same_power

# Smaller steps are lamps and fridges, or say nothing about a load that is so much larger.
LEAST_W = 180.0
LEAST_SHARE = 0.15
AROUND_S = HOUR_S
# Enough for the window of a use that settles two hours after its end.
KEPT_S = 5 * HOUR_S
# A thermostat's pulses are noted only this often.
REPEAT_S = 10 * MINUTE_S
RESTLESS_SIZES = 7
# Fewer are enough if they are whole uses, within this factor of its power, that nothing explains.
CROWDING_POWERS, CROWDING_FACTOR = 3, 3.0


@dataclass(slots=True)
class Unrest:
    """The time and size of the last hours' large steps."""

    steps: list[tuple[float, float]] = field(default_factory=list)

    def add(self, step: Switching) -> None:
        """Take a step that no plug made."""
        size_w = abs(step.delta_w)
        if size_w < LEAST_W:
            return
        self.steps = [(time, w) for time, w in self.steps if time > step.time - KEPT_S]
        if not any(step.time - time < REPEAT_S and same_power(size_w, w) for time, w in self.steps):
            self.steps.append((step.time, size_w))

    def around(self, use: Use) -> int:
        """Count the other sizes of step within an hour of a use, or of a long one's last hour."""
        since = max(use.start, use.end - AROUND_S) - AROUND_S
        near_w = (w for time, w in self.steps if since < time < use.end + AROUND_S)
        return _other_sizes(use, (w for w in near_w if w > LEAST_SHARE * use.power_w))


def are_restless(uses: Sequence[Use]) -> bool:
    """Return whether the uses mostly come among so many other steps that they may be chance."""
    return median(use.unrest for use in uses) >= RESTLESS_SIZES


def are_crowded(uses: Sequence[Use], unexplained: Sequence[Use]) -> bool:
    """Return whether the uses mostly come among unexplained ones of several other powers."""
    power_w = uses[0].power_w
    others = [
        it for it in unexplained if 1 / CROWDING_FACTOR < it.power_w / power_w < CROWDING_FACTOR
    ]
    counts = (
        _other_sizes(use, (it.power_w for it in others if it.is_near(use, AROUND_S)))
        for use in uses
    )
    return median_high(counts) >= CROWDING_POWERS


def _other_sizes(use: Use, sizes_w: Iterable[float]) -> int:
    seen_w = [use.power_w]
    for size_w in sizes_w:
        if not any(same_power(size_w, other_w) for other_w in seen_w):
            seen_w.append(size_w)
    return len(seen_w) - 1
