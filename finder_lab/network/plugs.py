"""Trains the network that gives a second opinion on plugs. It needs only numpy and PyTorch."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from . import SEED
from .classify import Recipe, train
from .model import Block, Level, exported

# Wider networks learn the recorded appliances by heart, and name new ones no better.
RECIPE = Recipe(
    (Level(tuple(Block((32, 32), (3, 3), dilation) for dilation in (1, 2, 4))),),
    epochs=4,
    batch=96,
    learning_rate=0.008,
    weight_decay=0.05,
    label_smoothing=0.05,
    one_cycle=True,
)
# The share of windows that are spliced, and the share of their views that are another's.
SPLICED, VIEWS_SWAPPED = 0.2, 0.4


def splice(
    view_steps: tuple[int, ...], other: int, rng: np.random.Generator, batch: Tensor, wanted: Tensor
) -> tuple[Tensor, Tensor]:
    """Give some windows views of one of like power. Parts of two kinds are of the class `other`.

    The network then cannot name a kind from one view, when the rest speak against it.
    """
    by_power = batch[:, :, 0].amax(1).argsort()
    batch, wanted = batch[by_power], wanted[by_power]
    views = rng.random((len(batch), len(view_steps))) < VIEWS_SWAPPED
    views &= rng.random((len(batch), 1)) < SPLICED
    swapped = torch.tensor(views.repeat(view_steps, axis=1), device=batch.device)
    share, partner = swapped.float().mean(1, keepdim=True), wanted.roll(1, 0)
    foreign = 4 * share * (1 - share) * (1 - (wanted * partner).sum(1, keepdim=True))
    wanted = torch.lerp(wanted, partner, share) * (1 - foreign)
    wanted[:, other] += foreign[:, 0]
    return torch.where(swapped[:, :, None], batch.roll(1, 0), batch), wanted


def fit(
    windows: NDArray[Any],
    kinds: list[str],
    weights: NDArray[np.float64],
    epochs: int = RECIPE.epochs,
    splicing: tuple[tuple[int, ...], str] | None = None,
) -> dict[str, NDArray[Any]]:
    """Return the arrays that the engine reads, with PyTorch's own output for the last window.

    `splicing` gives the steps in each view, and the kind of a window whose views do not agree.
    """
    names, labels = np.unique(kinds, return_inverse=True)
    alter = partial(splice, splicing[0], names.tolist().index(splicing[1])) if splicing else None
    recipe = replace(RECIPE, epochs=epochs, alter=alter)
    network = train(recipe, windows, labels, SEED, weights).cpu()
    check = windows[-1:].astype(np.float32)
    with torch.no_grad():
        logits = network(torch.from_numpy(check)).numpy()
    return exported(network) | {"kinds": names, "check_windows": check, "check_logits": logits}
