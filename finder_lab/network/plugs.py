"""Trains the network that gives a second opinion on plugs. It needs only numpy and PyTorch."""

from dataclasses import replace
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from . import SEED
from .classify import Recipe, train
from .model import Block, Level, exported

# Wider networks learn the recorded appliances by heart, and name new ones no better.
RECIPE = Recipe(
    (Level(tuple(Block((32, 32), (3, 3), dilation) for dilation in (1, 2, 4))),),
    epochs=3,
    batch=64,
    learning_rate=0.006,
    weight_decay=0.05,
    label_smoothing=0.05,
    one_cycle=True,
)


def fit(
    windows: NDArray[Any],
    kinds: list[str],
    weights: NDArray[np.float64],
    epochs: int = RECIPE.epochs,
) -> dict[str, NDArray[Any]]:
    """Return the arrays that the engine reads, with PyTorch's own output for the last window."""
    names, labels = np.unique(kinds, return_inverse=True)
    network = train(replace(RECIPE, epochs=epochs), windows, labels, SEED, weights).cpu()
    check = windows[-1:].astype(np.float32)
    with torch.no_grad():
        logits = network(torch.from_numpy(check)).numpy()
    return exported(network) | {"kinds": names, "check_windows": check, "check_logits": logits}
