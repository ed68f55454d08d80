"""Tells a heat pump from an air conditioner, which is the same machine run the other way."""

from dataclasses import dataclass

import numpy as np

from ...units import Floats32
from .inputs import MEMORY, sigmoid

# Few homes are heated above this temperature outdoors, or cooled below it. Each of these many
# degrees from it adds one to the log odds.
NEUTRAL_C, DEGREES_PER_LOGIT = 17.0, 1.2


@dataclass(slots=True)
class Climate:
    """How much of the machine's recent energy went to cooling."""

    outdoors_c: float | None = None
    used_w: float = 0.0
    cooling_w: float = 0.0

    @property
    def cooling_chance(self) -> float:
        """Return the chance that it is an air conditioner."""
        return self.cooling_w / self.used_w if self.used_w else 0.5

    def add_hour(self, power_w: Floats32, cooling_logits: Floats32) -> None:
        """Weigh the network's opinion of an hour, and the weather's if that is known."""
        if self.outdoors_c is not None:
            cooling_logits = cooling_logits + (self.outdoors_c - NEUTRAL_C) / DEGREES_PER_LOGIT
        kept = 1 - 1 / MEMORY.most_hours
        self.used_w = kept * self.used_w + float(power_w.sum())
        self.cooling_w = kept * self.cooling_w + float(power_w @ sigmoid(np, cooling_logits))
