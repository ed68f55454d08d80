"""Runs the network that names the small kinds, and the one that follows any load."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...residual import ResidualNetwork
from ...units import Floats32
from ..signal.series import bridged
from ..track import Share
from ..windows import Tiling
from . import inputs
from .inputs import HEADROOM, SHARES

# A load's level in watts, how many seconds it stays on at a time, and the share of time it is on.
type Habits = tuple[float, float, float]


@dataclass(frozen=True, slots=True)
class Estimate:
    """What a network makes of some mains, bin by bin."""

    # The power that the shares are of.
    most_w: Floats32
    inputs: Floats32
    features: Floats32
    # As (bin, slot, 2): the log odds of each slot's share, and of its being in mid-run.
    logits: Floats32

    @staticmethod
    def joined(parts: Sequence[Estimate]) -> Estimate:
        """Return one estimate after another."""
        return Estimate(
            *(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(Estimate))
        )

    def share(self, slot: int, correction: Floats32 | float = 0.0) -> Share:
        """Return a slot's share."""
        share, running = sigmoid(self.logits[:, slot] + correction).T
        return Share(share * self.most_w, running)


def sigmoid(logits: Floats32) -> Floats32:
    """Return probabilities, without overflow."""
    probabilities: Floats32 = 0.5 + 0.5 * np.tanh(logits / 2)
    return probabilities


class Network:
    """Either network. A NaN bin of the mains has nothing to share."""

    def __init__(self, weights: Mapping[str, NDArray[Any]]) -> None:
        """Take its weights."""
        self._layers = ResidualNetwork(weights)

    def name(self, mains_w: Floats32, tiling: Tiling, levels_w: Floats32) -> Estimate:
        """Share the mains out among the kinds, knowing some of their levels."""
        excess_w, seen = _excess(mains_w, tiling)
        given = inputs.channels(excess_w, levels_w[None])
        features = tiling.joined(self._layers.features(given))
        logits = self._layers.logits(features)
        odds = np.exp(logits[:, :SHARES] - logits[:, :SHARES].max(1, keepdims=True))
        others = (odds.sum(1, keepdims=True) - odds).clip(1e-7)
        own = np.stack([np.log(odds.clip(1e-12) / others)[:, :-1], logits[:, SHARES:]], -1)
        return Estimate(tiling.joined(excess_w) * seen, tiling.joined(given), features, own)

    def follow(self, mains_w: Floats32, tiling: Tiling, habits: Habits) -> Estimate:
        """Pick one load out of the mains."""
        excess_w, seen = _excess(mains_w, tiling)
        given = inputs.follower_channels(excess_w, np.array([habits], np.float32))
        features = tiling.joined(self._layers.features(given))
        most_w = np.minimum(tiling.joined(excess_w), np.float32(HEADROOM * habits[0])) * seen
        logits = self._layers.logits(features)[:, None]
        return Estimate(most_w, tiling.joined(given), features, logits)


def _excess(mains_w: Floats32, tiling: Tiling) -> tuple[Floats32, NDArray[np.bool_]]:
    windows_w = tiling.cut(mains_w)
    excess_w = inputs.above_floor(np.array([bridged(it) for it in windows_w]))
    return excess_w, np.isfinite(tiling.joined(windows_w))
