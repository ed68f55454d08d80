"""Trains the network that shares out the mains, on a CPU or a GPU.

On a machine with only numpy and PyTorch: python -m finder_lab.network.fit LIBRARY.npz FOLDER
"""

import copy
import sys
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from . import HELD_OUT_FILE, HELD_OUT_HOME, SEED, SHIPPED_FILE, TRAINED_ON
from .inputs import inputs as engine
from .library import Library
from .mixer import Batch, Mixer
from .model import Block, Level, ResidualNetwork, exported
from .muon import Muon

FIRST_STEPS, FURTHER_STEPS = 22_000, 4_000
WINDOWS_PER_STEP = 24
LEARNING_RATE = 0.0035
# Each slot's loss is divided by this: about its mean power in the mixed windows, so that small
# loads count. The fridge, which every home has, counts more, and the spare slot less.
TYPICAL_W = (25.0, 18.0, 10.0, 45.0, 35.0, 90.0, 150.0)
# The newest bins are all that the live estimate has, so whether a kind runs counts more there.
LIVE_BINS, LIVE_WEIGHT = 32, 3.0
LIVE_EVERY = 6


def _blocks(width: int, *dilations: int) -> tuple[Block, ...]:
    return tuple(Block((width, width), (3, 3), dilation) for dilation in dilations)


# Steps of 30 s, 2 min and 8 min. Most of the weights are in the slow levels, where they cost least.
LEVELS = (
    Level(_blocks(32, 1), _blocks(32, 2, 1)),
    Level(_blocks(64, 1, 2), _blocks(64, 2, 1), fold=4),
    Level(_blocks(96, 1, 2, 4), fold=4),
)


def _loss(network: ResidualNetwork, batch: Batch, sharpness: float) -> Tensor:
    """Return the loss. Cross-entropy finds the kinds; absolute error is what Energy F1 counts."""
    device = network.head.weight.device
    excess = engine.above_floor(batch.mains_w)
    inputs, excess_w, known = (
        torch.from_numpy(a).to(device)
        for a in (engine.channels(excess, batch.levels_w), excess, batch.known)
    )
    power_w, running = (torch.from_numpy(a).to(device) for a in (batch.power_w, batch.running))
    with torch.autocast(device.type, torch.bfloat16):
        logits = network(inputs).transpose(1, 2).contiguous()
    share = logits[:, : engine.SHARES].softmax(1)[:, :-1].clamp(1e-6, 1 - 1e-6)
    excess_w = excess_w[:, None]
    true_share = (power_w / (excess_w + 1e-3)).clamp(max=1)
    entropy = functional.binary_cross_entropy(share, true_share, reduction="none")
    error = (1 - 0.7 * sharpness) * entropy + 2 * sharpness * (share - true_share).abs()
    by_kind = (error * excess_w).mean(2) / torch.tensor(TYPICAL_W, device=device)
    bin_weight = torch.ones(running.shape[2], device=device)
    bin_weight[-LIVE_BINS:] = LIVE_WEIGHT
    runs = functional.binary_cross_entropy_with_logits(
        logits[:, engine.SHARES :], running, bin_weight, reduction="none"
    )
    return ((by_kind + 3 * runs.mean(2)) * known).mean()


def train(
    network: ResidualNetwork,
    mixer: Mixer,
    steps: int,
    rates: tuple[float, float],
    sharpness: tuple[float, float],
) -> None:
    """Train for some steps, moving evenly between two learning rates and two sharpnesses."""
    matrices = [p for p in network.body.parameters() if p.ndim == 2]
    rest = [p for p in network.parameters() if all(p is not matrix for matrix in matrices)]
    muon, adam = Muon(matrices), torch.optim.Adam(rest, fused=True)
    network.train()
    total = 0.0
    for step in range(steps):
        rate = float(np.interp(step, (0, steps), rates)) * min(1, (step + 1) / 50)
        network.zero_grad()
        batch = mixer.batch(WINDOWS_PER_STEP)
        loss = _loss(
            network,
            batch if step % LIVE_EVERY else batch.halved(),
            float(np.interp(step, (0, steps), sharpness)),
        )
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        adam.param_groups[0]["lr"] = rate
        adam.step()
        muon.step(rate)
        total += loss.item()
        if step % 500 == 499:
            print(f"step {step + 1} of {steps}: loss {total / 500:.4f}", flush=True)
            total = 0.0


def export(network: ResidualNetwork, check: Batch, path: Path) -> None:
    """Write the weights for numpy, with PyTorch's own output for one simulated window."""
    network = copy.deepcopy(network).cpu().eval()
    with torch.no_grad():
        logits = network(
            torch.from_numpy(engine.channels(engine.above_floor(check.mains_w), check.levels_w))
        )
    arrays: dict[str, Any] = exported(network)
    np.savez_compressed(
        path,
        check_mains_w=check.mains_w,
        check_levels_w=check.levels_w,
        trained_on=np.array(TRAINED_ON),
        check_logits=logits.numpy(),
        **arrays,
    )


def new_network() -> ResidualNetwork:
    """Return the untrained network, which starts out naming almost nothing."""
    torch.manual_seed(SEED)
    network = ResidualNetwork(engine.CHANNELS, LEVELS, engine.OUTPUTS)
    with torch.no_grad():
        network.head.weight *= 0.1
        network.head.bias.fill_(-2.5)[engine.SLOTS] = 0
    network.to("cuda" if torch.cuda.is_available() else "cpu")
    return network


def fit(library: Library, held_out: Path, shipped: Path) -> None:
    """Train without one home and keep those weights, then go on with everything."""
    network = new_network()
    mixer = Mixer(library.without(HELD_OUT_HOME), SEED)
    train(network, mixer, FIRST_STEPS, (LEARNING_RATE, 0), (0, 1))
    export(network, mixer.simulated(), held_out)
    mixer = Mixer(library, SEED + 1)
    train(network, mixer, FURTHER_STEPS, (LEARNING_RATE / 5, 0), (1, 1))
    export(network, mixer.simulated(), shipped)


if __name__ == "__main__":
    fit(
        Library.load(Path(sys.argv[1])),
        Path(sys.argv[2], HELD_OUT_FILE),
        Path(sys.argv[2], SHIPPED_FILE),
    )
