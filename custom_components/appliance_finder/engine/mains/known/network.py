"""Shares out the mains with the shipped residual network."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...residual import ResidualNetwork
from ...units import BINS_PER_HOUR, Floats32
from .inputs import KINDS, SHARES, SLOTS, WINDOW_BINS, above_floor, channels
from .series import bridged

# A long stretch is read in windows that overlap, so that each bin has this much on either side.
MARGIN_BINS = BINS_PER_HOUR
# Training homes hold far more plain heaters and toasters than real ones do, so the network
# underrates the two kinds that look like those.
_UNDERRATED = [KINDS.index("microwave"), KINDS.index("dishwasher")]
PRIOR_LOGIT = 1.0


@dataclass(frozen=True)
class Estimate:
    """What the network makes of some mains, bin by bin."""

    excess_w: Floats32
    inputs: Floats32
    # What the head reads, and its output.
    features: Floats32
    logits: Floats32

    def __getitem__(self, bins: slice) -> Estimate:
        return Estimate(
            self.excess_w[bins], self.inputs[bins], self.features[bins], self.logits[bins]
        )

    @staticmethod
    def joined(parts: Sequence[Estimate]) -> Estimate:
        """Return one estimate after another."""
        return Estimate(
            *(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(Estimate))
        )

    @cached_property
    def power_w(self) -> Floats32:
        """Return each slot's power. Together they never exceed the mains."""
        logits = self.logits[..., :SHARES]
        odds = np.exp(logits - logits.max(-1, keepdims=True))
        power_w: Floats32 = odds[..., :-1] * (self.excess_w / odds.sum(-1))[..., None]
        return power_w

    @cached_property
    def running(self) -> Floats32:
        """Return the probability that each slot is in the middle of a run."""
        return sigmoid(self.logits[..., SHARES:])


def prior_logits(levels_w: Floats32) -> Floats32:
    """Return what is added to the network's logits for the kinds that a home is known to have."""
    raised = np.zeros(SLOTS, np.float32)
    raised[_UNDERRATED] = PRIOR_LOGIT * (levels_w[_UNDERRATED] > 0)
    return np.concatenate([raised, np.zeros(1, np.float32), raised])


def sigmoid(logits: Floats32) -> Floats32:
    """Return probabilities, without overflow."""
    probabilities: Floats32 = 0.5 + 0.5 * np.tanh(logits / 2)
    return probabilities


class Network:
    """The network, fed with the mains."""

    def __init__(self, weights: Mapping[str, NDArray[Any]]) -> None:
        self._layers = ResidualNetwork(weights)

    def window(self, mains_w: Floats32, levels_w: Floats32) -> Estimate:
        """Share out one window, knowing some slots' levels. A NaN bin has nothing to share."""
        excess_w = above_floor(bridged(mains_w)[None])
        inputs = channels(excess_w, levels_w[None])
        (features,) = self._layers.features(inputs)
        return Estimate(
            excess_w[0] * ~np.isnan(mains_w),
            inputs[0],
            features,
            self._layers.logits(features) + prior_logits(levels_w),
        )

    def sweep(self, mains_w: Floats32, levels_w: Floats32) -> Estimate:
        """Share out a stretch of any length."""
        padded_w = np.pad(mains_w, (MARGIN_BINS, WINDOW_BINS), constant_values=np.nan)
        stride = WINDOW_BINS - 2 * MARGIN_BINS
        return Estimate.joined(
            [
                self.window(padded_w[at : at + WINDOW_BINS], levels_w)[
                    MARGIN_BINS : MARGIN_BINS + min(stride, len(mains_w) - at)
                ]
                for at in range(0, len(mains_w), stride)
            ]
        )
