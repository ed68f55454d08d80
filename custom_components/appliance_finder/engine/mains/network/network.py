"""Runs the network that names the small kinds, and the one that follows any load."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...residual import ResidualNetwork
from ...units import Floats32
from ..signal.series import bridged
from ..track import Share
from ..windows import Tiling
from . import inputs
from .inputs import SHARES
from .traits import Traits, channels

# The log odds of what is ruled out.
NEVER = -20.0


@dataclass(frozen=True, slots=True)
class Estimate:
    """What a network makes of some mains, bin by bin."""

    # The power that the shares are of.
    most_w: Floats32
    # As (bin, slot, 2): the log odds of each slot's share, and of its being in mid-run.
    logits: Floats32

    @staticmethod
    def joined(parts: Sequence[Estimate]) -> Estimate:
        """Return one estimate after another."""
        most_w = np.concatenate([it.most_w for it in parts])
        return Estimate(most_w, np.concatenate([it.logits for it in parts]))

    def share(self, slot: int = 0, boldness: float = 0.0) -> Share:
        """Return a slot's share, with something added to its log odds."""
        share, running = sigmoid(self.logits[:, slot] + boldness).T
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
        features = self._layers.features(inputs.channels(excess_w, levels_w[None]))
        logits = self._layers.logits(tiling.joined(features))
        odds = np.exp(logits[:, :SHARES] - logits[:, :SHARES].max(1, keepdims=True))
        others = (odds.sum(1, keepdims=True) - odds).clip(1e-7)
        own = np.stack([np.log(odds.clip(1e-12) / others)[:, :-1], logits[:, SHARES:]], -1)
        return Estimate(tiling.joined(excess_w) * seen, own)

    def follow(
        self, mains_w: Floats32, tiling: Tiling, traits: Traits, wanted: slice = slice(None)
    ) -> Estimate:
        """Pick one load out of the mains. Only windows where it can matter to `wanted` are read."""
        excess_w, seen = _excess(mains_w, tiling)
        most_w = np.minimum(tiling.joined(excess_w), np.float32(traits.most_w)) * seen
        may_work = np.zeros_like(seen)
        may_work[wanted] = most_w[wanted] >= traits.least_w
        logits = np.full((*excess_w.shape, 2), NEVER, np.float32)
        if len(read := tiling.answering(may_work)):
            given = channels(excess_w[read], [traits] * len(read))
            logits[read] = self._layers.logits(self._layers.features(given))
        return Estimate(most_w, tiling.joined(logits)[:, None])


def _excess(mains_w: Floats32, tiling: Tiling) -> tuple[Floats32, NDArray[np.bool_]]:
    windows_w = tiling.cut(mains_w)
    excess_w = inputs.above_floor(np.array([bridged(it) for it in windows_w]))
    return excess_w, np.isfinite(tiling.joined(windows_w))
