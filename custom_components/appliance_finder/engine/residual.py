"""Runs a trained residual network on numpy. Arrays are (window, time, channel)."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import count, takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .units import Floats32, Ints


class ResidualNetwork:
    """The layers of a network. Its shape is read from the names of the weights."""

    def __init__(self, weights: Mapping[str, NDArray[Any]]) -> None:
        arrays = {
            name: np.ascontiguousarray(array, np.float32)
            for name, array in weights.items()
            if name.startswith(("body.", "head."))
        }
        self._body, self._head = _Level(arrays, "body"), _Linear(arrays, "head")

    def features(self, inputs: Floats32) -> Floats32:
        """Return what the head reads, for each step."""
        # One window's work stays in the processor's cache.
        return np.array([self._body(window) for window in inputs])

    def logits(self, features: Floats32) -> Floats32:
        """Return the head's output."""
        return self._head(features)


class _Linear:
    def __init__(self, weights: Mapping[str, Floats32], name: str) -> None:
        self.weight, self._bias = weights[f"{name}.weight"], weights[f"{name}.bias"]

    def __call__(self, x: Floats32) -> Floats32:
        y: Floats32 = x @ self.weight
        y += self._bias
        return y


class _Block:
    def __init__(self, weights: Mapping[str, Floats32], name: str) -> None:
        self._dilation = int(weights[f"{name}.dilation"].item())
        self._first, self._second = (_Linear(weights, f"{name}.layers.{at}") for at in (0, 1))
        has_shortcut = f"{name}.shortcut.weight" in weights
        self._shortcut = _Linear(weights, f"{name}.shortcut") if has_shortcut else None

    def __call__(self, x: Floats32) -> Floats32:
        y = _rectified(self._first(_with_neighbours(x, self._dilation)))
        y = self._second(_with_neighbours(y, self._dilation))
        y += self._shortcut(x) if self._shortcut else x
        return _rectified(y)


class _Level:
    """Blocks before and after a slower level, which reads several steps as one."""

    def __init__(self, weights: Mapping[str, Floats32], name: str) -> None:
        def blocks(part: str) -> list[_Block]:
            names = (f"{name}.{part}.{index}" for index in count())
            found = takewhile(lambda it: f"{it}.dilation" in weights, names)
            return [_Block(weights, it) for it in found]

        self._before, self._after, self._slower = blocks("before"), blocks("after"), None
        if f"{name}.down.weight" in weights:
            down, up = _Linear(weights, f"{name}.down"), _Linear(weights, f"{name}.up")
            self._slower = down, _Level(weights, f"{name}.slower"), up

    def __call__(self, x: Floats32) -> Floats32:
        for block in self._before:
            x = block(x)
        if self._slower:
            down, slower, up = self._slower
            folded = _rectified(down(x.reshape(-1, len(down.weight))))
            x = x + up(slower(folded)).reshape(x.shape)
        for block in self._after:
            x = block(x)
        return x


def _rectified(x: Floats32) -> Floats32:
    # numpy compares with an array four times as fast as with a number.
    return np.maximum(x, _zeros(x.shape), out=x)


@lru_cache
def _zeros(shape: tuple[int, ...]) -> Floats32:
    return np.zeros(shape, np.float32)


def _with_neighbours(x: Floats32, distance: int) -> Floats32:
    """Return each step's channels between those of the steps `distance` before and after it."""
    wide = x.take(_neighbours(len(x), distance), 0)
    wide[:distance, 0] = wide[-distance:, 2] = 0
    return wide.reshape(len(x), -1)


@lru_cache
def _neighbours(steps: int, distance: int) -> Ints:
    places: Ints = (np.arange(steps)[:, None] + [-distance, 0, distance]) % steps
    return places
