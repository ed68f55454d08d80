"""A small head that corrects one slot of the frozen network for one appliance."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...units import Floats32
from .network import Estimate, sigmoid

HIDDEN = 16
STEPS, BATCH, LEARNING_RATE = 600, 256, 0.006
# Pulls the head towards no correction, which is the shipped model.
DECAY = 1.0
# The head also sees the means of the features over this many bins before and after.
CONTEXT_BINS = 24


def head_inputs(estimate: Estimate) -> Floats32:
    """Return what a head reads in each bin."""
    features = np.concatenate([estimate.features / 3, estimate.inputs], axis=1)
    padded = np.pad(estimate.features / 3, ((CONTEXT_BINS + 1, CONTEXT_BINS), (0, 0)))
    sums = np.cumsum(padded, axis=0, dtype=np.float64)
    means = ((sums[CONTEXT_BINS:] - sums[:-CONTEXT_BINS]) / CONTEXT_BINS).astype(np.float32)
    before, after = means[: len(features)], means[CONTEXT_BINS + 1 :]
    return np.concatenate([features, before, after, np.ones((len(features), 1), np.float32)], 1)


@dataclass(frozen=True, slots=True)
class Lesson:
    """Bins whose truth a plug gave."""

    inputs: Floats32
    # The shipped head's answers and the true ones: the share, then whether it runs.
    logits: Floats32
    truth: Floats32
    most_w: Floats32


@dataclass(frozen=True, slots=True)
class Head:
    """One hidden layer, whose output is added to the shipped head's."""

    hidden: Floats32
    output: Floats32

    def correction(self, inputs: Floats32) -> Floats32:
        """Return what to add to the slot's two logits."""
        logits: Floats32 = np.maximum(inputs @ self.hidden, 0) @ self.output
        return logits

    def averaged(self, other: Self) -> Self:
        """Return the head whose correction is the mean of the two."""
        return type(self)(
            np.hstack([self.hidden, other.hidden]),
            np.vstack([self.output, other.output]) / np.float32(2),
        )

    @classmethod
    def fit(cls, lesson: Lesson) -> Self:
        """Fit by Adam, on the loss that the network was trained with."""
        rng = np.random.default_rng(0)
        width = lesson.inputs.shape[1]
        hidden = rng.standard_normal((width, HIDDEN), np.float32) / np.float32(width**0.5)
        output = np.zeros((HIDDEN, 2), np.float32)
        # Most bins are plainly idle. Draw the ones that matter more often, and weigh them less.
        doubt = np.maximum(lesson.truth, sigmoid(lesson.logits)) + 0.02
        weights = np.stack([lesson.most_w, np.ones_like(lesson.most_w)], axis=1)
        weights /= (weights * doubt).mean(0) + 1e-6
        interest = (weights * doubt).sum(1, dtype=np.float64)
        weights *= (interest.mean() / interest)[:, None].astype(np.float32)
        batches = rng.choice(len(interest), (STEPS, BATCH), p=interest / interest.sum())
        moments = [(np.zeros_like(p), np.zeros_like(p)) for p in (hidden, output)]
        for step, rows in enumerate(batches, 1):
            x = lesson.inputs[rows]
            units = np.maximum(x @ hidden, 0)
            guess = sigmoid(lesson.logits[rows] + units @ output)
            miss = guess - lesson.truth[rows]
            miss[:, 0] = 0.3 * miss[:, 0] + 2 * np.sign(miss[:, 0]) * guess[:, 0] * (
                1 - guess[:, 0]
            )
            miss *= weights[rows]
            gradients = x.T @ ((miss @ output.T) * (units > 0)), units.T @ miss
            rate = LEARNING_RATE * min(step / 20, 1 - step / STEPS)
            for weight, gradient, (mean, square) in zip(
                (hidden, output), gradients, moments, strict=True
            ):
                mean += (gradient - mean) * max(0.1, 1 / step)
                square += (gradient * gradient - square) * max(0.01, 1 / step)
                weight -= rate * (mean / (np.sqrt(square) + 1e-6) + DECAY * weight)
        # Half precision is plenty, and stores in half the space.
        return cls(*(weight.astype(np.float16).astype(np.float32) for weight in (hidden, output)))
