"""What the three networks have in common: how they are scored, trained and written out."""

import copy
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from .. import SEED
from ..model import Block, exported, load_exported
from ..muon import Muon
from .library import Library
from .mixer import Mixer

SAVE_EVERY = 200


@dataclass(frozen=True)
class Lesson:
    """How one network is trained."""

    name: str
    network: Callable[[], nn.Module]
    # Mixes a batch and returns its loss, given the step and the sharpness of `share_error`.
    loss: Callable[[Any, Mixer, int, float], Tensor]
    # Returns made-up inputs and PyTorch's outputs for them, which the engine's must equal.
    check: Callable[[Any], dict[str, Any]]
    steps: int
    learning_rate: float
    # The sharpness rises from this to one.
    sharpness: float = 0.0


def blocks(width: int, *dilations: int) -> tuple[Block, ...]:
    """Return a block of two convolutions for each dilation."""
    return tuple(Block((width, width), (3, 3), dilation) for dilation in dilations)


def tensor(network: nn.Module, array: Any) -> Tensor:
    """Return an array on the network's device."""
    return torch.from_numpy(np.asarray(array, np.float32)).to(next(network.parameters()).device)


def share_error(share: Tensor, true: Tensor, sharpness: float, missed_weight: float) -> Tensor:
    """Return cross-entropy, which finds a load, turning into the error that Energy F1 counts.

    Energy F1 is best when a load is booked at less than even odds, so a miss weighs more.
    """
    share, true = share.clamp(1e-6, 1 - 1e-6), true.clamp(max=1)
    entropy = functional.binary_cross_entropy(share, true, reduction="none")
    miss = torch.maximum(share - true, missed_weight * (true - share))
    return (1 - 0.7 * sharpness) * entropy + 2 * sharpness * miss


def entropy(logits: Tensor, truth: Tensor) -> Tensor:
    """Return the cross-entropy of each logit."""
    return functional.binary_cross_entropy_with_logits(logits, truth, reduction="none")


def train(lesson: Lesson, library: Library, start: Path, checkpoint: Path, out: Path) -> None:
    """Train from the checkpoint, or else from the weights in `start` if any, and write `out`."""
    torch.manual_seed(SEED)
    network = lesson.network().to("cuda" if torch.cuda.is_available() else "cpu")
    first = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["weights"])
        first = saved["step"]
    elif start.exists():
        mixer = Mixer(library, SEED)
        with np.load(start) as weights:
            load_exported(network, weights, lambda: lesson.loss(network, mixer, 1, 1.0))
    mixer = Mixer(library, SEED + 1 + first)
    matrices = [p for name, p in network.named_parameters() if p.ndim == 2 and "body." in name]
    rest = [p for p in network.parameters() if all(p is not matrix for matrix in matrices)]
    muon, adam = Muon(matrices), torch.optim.Adam(rest, fused=True)
    # Half precision is nearly twice as quick on a processor that has it, and far slower on others.
    halves = not torch.cuda.is_available() and torch.cpu.get_capabilities().get(
        "avx512_bf16", False
    )
    total, began = 0.0, time.monotonic()
    for step in range(first, lesson.steps):
        done = step / lesson.steps
        rate = lesson.learning_rate * min(1, 1.4 * (1 - done), (step - first + 1) / 100)
        network.zero_grad()
        sharpness = lesson.sharpness + (1 - lesson.sharpness) * done
        with torch.autocast("cpu", torch.bfloat16, enabled=halves):
            loss = lesson.loss(network, mixer, step, sharpness)
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        adam.param_groups[0]["lr"] = rate
        adam.step()
        muon.step(rate)
        total += loss.item()
        if (step + 1) % SAVE_EVERY == 0:
            spent_s = time.monotonic() - began
            print(
                f"{lesson.name} {step + 1}: {total / SAVE_EVERY:.4f}, {spent_s:.0f} s", flush=True
            )
            total, partial = 0.0, checkpoint.with_suffix(".partial")
            # The optimisers' momenta are short, and are gathered again.
            torch.save({"weights": network.state_dict(), "step": step + 1}, partial)
            partial.replace(checkpoint)
    export(lesson, network, library, out)


def export(lesson: Lesson, network: nn.Module, library: Library, out: Path) -> None:
    """Write the weights as the engine reads them."""
    network = copy.deepcopy(network).cpu().eval()
    homes = ", ".join(library.house_names)
    arrays: dict[str, Any] = exported(network)
    with torch.no_grad():
        arrays |= {f"check_{name}": np.asarray(it) for name, it in lesson.check(network).items()}
    trained_on = f"Simulated homes; the plug recordings that may ship; and the mains of {homes}."
    np.savez_compressed(out, trained_on=np.array(trained_on), **arrays)


def made_up_w(rows: int, bins: int) -> Any:
    """Return some powers that come from no recording."""
    blocks_w = np.random.default_rng(SEED).random((rows, bins // 8)) ** 6 * 2000 + 50
    return blocks_w.repeat(8, -1).astype(np.float32)
