"""Builds a simulated appliance's power, piece by piece."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from custom_components.appliance_finder.engine import DAY_S, HOUR_S, floor_to

from ..trace import Trace


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    """Draw a value that is as likely to be near `low` as near `high`, in proportion."""
    return float(low * (high / low) ** rng.random())


@dataclass(slots=True)
class Sketch:
    """A trace under construction. `time` is where the next piece goes."""

    rng: np.random.Generator
    time: float
    standby_w: float = 0.0
    times: list[float] = field(default_factory=list)
    values: list[float] = field(default_factory=list)

    def about(self, value: float, spread: float = 0.1) -> float:
        """Return the value as it differs from one use to the next."""
        return value * float(np.exp(self.rng.normal(0, spread)))

    def hold(self, duration_s: float, power_w: float) -> None:
        """Draw one power."""
        self.times.append(self.time)
        self.values.append(power_w)
        self.time += duration_s

    def rest(self, duration_s: float) -> None:
        """Stand by."""
        self.hold(duration_s, self.standby_w)

    def ramp(self, duration_s: float, from_w: float, to_w: float, noise_w: float = 0.0) -> None:
        """Move evenly between two powers, read about every ten seconds."""
        count = int(duration_s // 10) + 1
        for power_w in np.linspace(from_w, to_w, count) + self.rng.normal(0, noise_w, count):
            self.hold(duration_s / count, max(float(power_w), 0.0))

    def pulse(
        self, duration_s: float, on_s: float, on_w: float, off_s: float, off_w: float
    ) -> None:
        """Alternate between two powers."""
        end = self.time + duration_s
        while self.time < end:
            self.hold(self.about(on_s, 0.03), on_w)
            self.hold(self.about(off_s, 0.03), off_w)

    def used(
        self, days: int, per_day: float, hours: Sequence[float], use: Callable[[], None]
    ) -> Trace:
        """Return `days` of standing by and of uses, which gather around the given hours."""
        start, end = self.time, self.time + days * DAY_S
        # Evenly spread with a random offset, so that even a short trace has its share of uses.
        count = int(per_day * (days + 1) + self.rng.random())
        day = np.floor((np.arange(count) + self.rng.random(count)) / per_day)
        hour = self.rng.choice(hours, count) + self.rng.normal(0, 1.0, count)
        self.rest(1)
        for time in np.sort(floor_to(start, DAY_S) + day * DAY_S + hour * HOUR_S):
            if start < time < end:
                self.time = max(float(time), self.time)
                begun = self.time
                use()
                # A use that had to wait for the last one follows it after a break.
                self.rest(max(300.0, (self.time - begun) / 2))
        return self.trace(start, end)

    def trace(self, start: float, end: float) -> Trace:
        """Return the part from start until end, as a plug would report it."""
        whole = Trace(np.array(self.times), np.round(self.values, 1))
        return whole.between(start, end).changes()
