"""Runs a trained residual network on numpy. Arrays are (window, time, channel)."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .units import Floats32


class ResidualNetwork:
    """The layers of a network. Its shape is read from the names of the weights."""

    def __init__(self, weights: Mapping[str, NDArray[Any]]) -> None:
        self._weights = {
            name: np.ascontiguousarray(array, np.float32)
            for name, array in weights.items()
            if name.startswith(("body.", "head."))
        }

    def features(self, inputs: Floats32) -> Floats32:
        """Return what the head reads, for each step."""
        return self._level("body", inputs)

    def logits(self, features: Floats32) -> Floats32:
        """Return the head's output."""
        return self._linear("head", features)

    def _level(self, name: str, x: Floats32) -> Floats32:
        x = self._blocks(f"{name}.before", x)
        if (down := self._weights.get(f"{name}.down.weight")) is not None:
            folded = self._linear(f"{name}.down", x.reshape(len(x), -1, len(down)))
            slower = self._level(f"{name}.slower", np.maximum(folded, 0))
            x = x + self._linear(f"{name}.up", slower).reshape(x.shape)
        return self._blocks(f"{name}.after", x)

    def _blocks(self, name: str, x: Floats32) -> Floats32:
        index = 0
        while f"{(block := f'{name}.{index}')}.dilation" in self._weights:
            dilation = int(self._weights[f"{block}.dilation"].item())
            y = self._linear(f"{block}.layers.0", _with_neighbours(x, dilation))
            y = self._linear(f"{block}.layers.1", _with_neighbours(np.maximum(y, 0), dilation))
            y += x if x.shape == y.shape else self._linear(f"{block}.shortcut", x)
            x = np.maximum(y, 0)
            index += 1
        return x

    def _linear(self, name: str, x: Floats32) -> Floats32:
        y: Floats32 = x @ self._weights[f"{name}.weight"]
        y += self._weights[f"{name}.bias"]
        return y


def _with_neighbours(x: Floats32, distance: int) -> Floats32:
    """Return each step's channels between those of the steps `distance` before and after it."""
    windows, steps, width = x.shape
    wide = np.zeros((windows, steps, 3, width), np.float32)
    wide[:, distance:, 0] = x[:, :-distance]
    wide[:, :, 1] = x
    wide[:, :-distance, 2] = x[:, distance:]
    return wide.reshape(windows, steps, -1)
