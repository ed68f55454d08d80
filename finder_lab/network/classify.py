"""Trains the residual network's classifying head. It needs only numpy and PyTorch."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from .model import Level, ResidualNetwork

# Windows are classified this many at a time, which keeps them in the processor's cache.
_PREDICT_BATCH = 32

# Changes a batch of windows and the chance of each class that goes with them.
Alteration = Callable[[np.random.Generator, Tensor, Tensor], tuple[Tensor, Tensor]]


@dataclass(frozen=True)
class Recipe:
    """A network, and how to train it."""

    levels: tuple[Level, ...]
    epochs: int
    batch: int
    learning_rate: float
    # Penalties on the sum of the convolutions' absolute weights, and on half that of their squares.
    l1: float = 0.0
    l2: float = 0.0
    weight_decay: float = 0.0
    label_smoothing: float = 0.0
    # Whether the learning rate rises and then falls, instead of staying as it is.
    one_cycle: bool = False
    # Whether each batch is rotated in time by a random amount.
    rotate: bool = False
    alter: Alteration | None = None


def best_device() -> torch.device:
    """Return a GPU if there is one."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def train(
    recipe: Recipe,
    windows: NDArray[np.floating],
    labels: NDArray[np.int64],
    seed: int,
    weights: NDArray[np.float64] | None = None,
) -> ResidualNetwork:
    """Fit a network to (window, time, channel) inputs, and return it as the last epoch left it.

    With weights, an epoch draws its windows in proportion to them.
    """

    def epoch() -> NDArray[np.int64]:
        if weights is None:
            return rng.permutation(len(windows))
        return rng.choice(len(windows), len(windows), p=weights / weights.sum())

    torch.manual_seed(seed)
    rng, device = np.random.default_rng(seed), best_device()
    inputs, targets = torch.tensor(windows, device=device), torch.tensor(labels, device=device)
    classes = int(labels.max()) + 1
    network = ResidualNetwork(windows.shape[2], recipe.levels, classes, classify=True)
    network.to(device)
    kernels = [kernel for kernel in network.body.parameters() if kernel.ndim > 1]
    optimiser = torch.optim.AdamW(
        network.parameters(), recipe.learning_rate, weight_decay=recipe.weight_decay, fused=True
    )
    batches = math.ceil(len(windows) / recipe.batch)
    schedule = (
        torch.optim.lr_scheduler.OneCycleLR(
            optimiser, recipe.learning_rate, recipe.epochs * batches
        )
        if recipe.one_cycle
        else None
    )
    for _ in range(recipe.epochs):
        for chosen in np.array_split(epoch(), batches):
            batch, wanted = inputs[chosen].float(), targets[chosen]
            if recipe.alter:
                batch, wanted = recipe.alter(
                    rng, batch, functional.one_hot(wanted, classes).float()
                )
            if recipe.rotate:
                batch = batch.roll(int(rng.integers(batch.shape[1])), 1)
            loss = functional.cross_entropy(
                _logits(network, batch), wanted, label_smoothing=recipe.label_smoothing
            )
            if recipe.l1 or recipe.l2:
                flat = torch.cat([kernel.flatten() for kernel in kernels])
                loss = loss + recipe.l1 * flat.abs().sum() + recipe.l2 / 2 * flat.square().sum()
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            if schedule:
                schedule.step()
    # After a short training, batch normalisation's running statistics lag behind the weights.
    with _precision(device):
        shuffled = inputs[epoch()[:1024]].float()
        torch.optim.swa_utils.update_bn(shuffled.split(_PREDICT_BATCH), network)
    network.eval()
    return network


def probabilities(network: ResidualNetwork, windows: NDArray[np.float32]) -> NDArray[np.float32]:
    """Return the probability of each class, for each window."""
    inputs = torch.tensor(windows, device=best_device())
    with torch.no_grad():
        logits = torch.cat([_logits(network, batch) for batch in inputs.split(_PREDICT_BATCH)])
    return np.asarray(logits.softmax(1).cpu().numpy())


def _logits(network: ResidualNetwork, batch: Tensor) -> Tensor:
    with _precision(batch.device):
        return network(batch)


def _precision(device: torch.device) -> torch.autocast:
    """Use bfloat16 where the hardware has it. Elsewhere it is four times slower than float32."""
    native = device.type == "cuda" or torch.backends.cpu.get_cpu_capability() == "AVX512"
    return torch.autocast(device.type, torch.bfloat16, enabled=native)
