"""Corrects a plug's energy by its own counter."""

from dataclasses import dataclass, field

import numpy as np

from .reports import Booked
from .units import BIN_S, HOUR_S, WS_PER_KWH, Floats

# A counter that disagrees with the power by more than this plus half has reset or glitched.
# It allows for a coarse counter, and for a kettle that a slowly polled plug missed.
_COUNTER_SLACK_KWH = 0.25


@dataclass(slots=True)
class Counter:
    """Corrects a meter by the plug's own energy counter, which sees what polling misses."""

    # The counter and the meter, when the counter last reported.
    anchor_kwh: tuple[float, float] | None = None
    owed_kwh: float = 0.0
    # The heaviest recent stretch of use, which is where the difference most likely arose.
    use_start: float = 0.0
    use_w: Floats = field(default_factory=lambda: np.zeros(0))

    def update(self, counter_kwh: float | None, metered_kwh: float) -> None:
        """Compare the counter's rise with the meter's. Nothing is counted across an outage."""
        if counter_kwh is not None and self.anchor_kwh is not None:
            counted = counter_kwh - self.anchor_kwh[0]
            metered = metered_kwh - self.anchor_kwh[1]
            if counted >= 0 and abs(counted - metered) <= _COUNTER_SLACK_KWH + metered / 2:
                self.owed_kwh += counted - metered
        self.anchor_kwh = None if counter_kwh is None else (counter_kwh, metered_kwh)

    def correct(self, booked: Booked) -> Booked | None:
        """Return the correction that is due after a booking of the meter's bins."""
        if booked.start - self.use_start > HOUR_S or booked.power_w.sum() >= self.use_w.sum():
            self.use_start, self.use_w = booked.start, booked.power_w
        use_kwh = float(self.use_w.sum()) * BIN_S / WS_PER_KWH
        paid_kwh = max(self.owed_kwh, -use_kwh)
        if abs(paid_kwh) < 1e-9:
            return None
        shape = self.use_w if use_kwh > 0 else np.ones_like(self.use_w)
        extra_w = shape / shape.sum() * paid_kwh * WS_PER_KWH / BIN_S
        self.owed_kwh -= paid_kwh
        self.use_w = np.maximum(self.use_w + extra_w, 0)
        return Booked(booked.load, self.use_start, extra_w)
