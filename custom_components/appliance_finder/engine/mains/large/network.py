"""Runs the large loads' network on numpy."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...residual import ResidualNetwork
from ...units import Floats32
from . import inputs
from .inputs import MEMORY, Outputs, Windows

_ROWS = np.arange(MEMORY.sizes, dtype=np.float32)


@dataclass(frozen=True, slots=True)
class Memory:
    """What the network has seen of a home: a mean over windows, in which old ones fade."""

    means: Floats32 = field(default_factory=lambda: np.zeros((1, 1, 1), np.float32))
    hours: float = 0.0

    def after(self, summary: Floats32) -> Memory:
        """Return it with a window added, of which the last hour is new."""
        total = min(self.hours + 1, MEMORY.most_hours)
        return Memory(self.means + (summary - self.means) * np.float32(1 / total), total)


class LargeLoadNetwork:
    """Reads a window, adds it to the home's memory, and reads it again with that in mind.

    One window seldom shows whether a block of 3 kW is a tank, a car or a heater. How steps of that
    size have come and gone for days does.
    """

    def __init__(self, weights: Mapping[str, NDArray[Any]]) -> None:
        self._first, self._recall, self._second = (
            ResidualNetwork({name.removeprefix(f"{part}."): it for name, it in weights.items()})
            for part in ("first", "recall", "second")
        )

    def read(self, window: Windows, memory: Memory) -> tuple[Outputs, Floats32, Memory]:
        """Return a window's shares, the chance that the home has each kind, and the new memory."""
        weights = inputs.size_weights(np, window.mains_w, _ROWS)
        features = self._first.features(inputs.channels(np, window))
        memory = memory.after(inputs.summary(np, self._first.logits(features), weights))
        hours = np.full((1, 1, 1), memory.hours, np.float32)
        remembered = self._recall.features(inputs.memory_channels(np, memory.means, hours, _ROWS))
        recalled, present = inputs.recalled(np, self._recall.logits(remembered), weights)
        logits = self._second.logits(
            self._second.features(np.concatenate([features, recalled], -1))
        )
        return inputs.outputs(np, logits, window.mains_w), inputs.sigmoid(np, present[0]), memory
