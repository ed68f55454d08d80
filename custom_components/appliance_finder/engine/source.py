"""What every sensor's readings go through first."""

import math
from dataclasses import dataclass, field

from .home import Role
from .pace import Pace
from .units import DAY_S

# Values outside these ranges are glitches, such as the 65,535 that Zigbee devices send for "no
# value". The largest thing on a sub-meter is a 22 kW wallbox; a large supply is 3 × 80 A.
_PLUG_W = (-5_000.0, 25_000.0)
_HOUSE_W = (-60_000.0, 60_000.0)
_PLAUSIBLE = {Role.PLUG: _PLUG_W, Role.COUNTER: (0.0, 1e9), Role.POWER_FACTOR: (-1.0, 1.0)}
# One glitch is normal. This many in a day is a broken sensor, or one in the wrong unit.
_GLITCHES_A_DAY = 10


def plausible_range(role: Role) -> tuple[float, float]:
    """Return the lowest and highest value that such a sensor can truly report."""
    return _PLAUSIBLE.get(role, _HOUSE_W)


@dataclass(slots=True)
class Source:
    """A sensor's latest value, and how well it reports."""

    value: float | None = None
    since: float = 0.0
    pace: Pace = field(default_factory=Pace)
    # How long the value before this one stood.
    gap_s: float = 0.0
    glitches: list[float] = field(default_factory=list)

    @property
    def interval_s(self) -> float | None:
        """Return how often it reports, once it has changed."""
        return self.pace.so_far_s

    def change(self, time: float, value: float | None) -> None:
        """Take a value that differs from the last."""
        if self.value is not None and time > self.since:
            self.gap_s = time - self.since
        if value is None:
            self.pace.last = None
        else:
            self.pace.note(time)
        self.value = value
        self.since = time

    def reject(self, time: float, value: float) -> None:
        """Note an impossible value. NaN is only a way of saying unavailable."""
        if not math.isnan(value):
            self.glitches = [*self.glitches[1 - _GLITCHES_A_DAY :], time]

    def sends_nonsense(self, now: float) -> bool:
        """Return whether it keeps sending impossible values."""
        return len(self.glitches) == _GLITCHES_A_DAY and now - self.glitches[0] < DAY_S
