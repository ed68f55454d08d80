"""Trains the large loads' network, on a GPU if there is one, from its last checkpoint."""

import copy
import time
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from custom_components.appliance_finder.engine import BIN_S, WS_PER_KWH
from custom_components.appliance_finder.engine.mains.large import inputs
from custom_components.appliance_finder.engine.mains.large.inputs import KINDS, Outputs, Windows

from ...network import SEED
from ...network.muon import Muon
from .library import Library
from .mixer import Batch, Mixer
from .model import LargeLoadNetwork
from .recorded import HOUSES

# For each kind: what its error is divided by, in watts, so that the smaller loads count too; the
# energy in kWh from which a home has been seen to have one; and the least power of one that runs.
SCALES = {
    "heat_pump": (150, 1.5, 150),
    "ev_charger": (130, 2.0, 300),
    "water_heater": (70, 1.0, 300),
    "oven": (60, 0.5, 100),
    "stove": (60, 0.3, 100),
}
# A kind runs on through pauses that are shorter than this many bins.
PAUSE_BINS = (1, 5, 1, 5, 3)
TRAINED_ON = (
    f"Simulated homes; the mains of {', '.join(HOUSES)}; and the plug recordings that may ship."
)


@dataclass(frozen=True, slots=True)
class Recipe:
    """How the network is trained."""

    steps: int = 3500
    appliances_per_group: int = 600
    # How many homes a step has, and how many windows of each. Steps take these in turn.
    shapes: tuple[tuple[int, int], ...] = ((24, 3), (12, 6), (24, 3), (5, 14))
    learning_rate: float = 0.008
    # The newest bins are all that the live estimate has, so whether a kind runs counts more there.
    live_bins: int = 8
    # Energy F1 is best when a load is booked at somewhat less than even odds.
    missed_weight: float = 1.2
    save_every: int = 100


def fit(library: Library, recipe: Recipe, checkpoint: Path, out: Path) -> None:
    """Train from the checkpoint, if there is one, to the last step, and write the weights."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.manual_seed(SEED)
    network, mixer = LargeLoadNetwork().to(device), Mixer(library, device)
    first = _resume(network, checkpoint) if checkpoint.exists() else 0
    torch.manual_seed(SEED + first)
    matrices = [p for name, p in network.named_parameters() if p.ndim == 2 and ".body." in name]
    rest = [p for p in network.parameters() if all(p is not matrix for matrix in matrices)]
    muon, adam = Muon(matrices), torch.optim.Adam(rest, fused=True)
    scales = torch.tensor([SCALES[kind] for kind in KINDS], device=device).T
    total, began = torch.zeros((), device=device), time.monotonic()
    for step in range(first, recipe.steps):
        done = step / recipe.steps
        rate = recipe.learning_rate * min(1, 1.4 * (1 - done), (step - first + 1) / 100)
        batch = mixer.batch(*recipe.shapes[step % len(recipe.shapes)])
        network.zero_grad()
        loss = _loss(network, batch, recipe, scales, torch.full((), done, device=device))
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        adam.param_groups[0]["lr"] = rate
        adam.step()
        muon.step(rate)
        total += loss.detach()
        if (step + 1) % recipe.save_every == 0:
            mean, spent_s = total.item() / recipe.save_every, time.monotonic() - began
            print(
                f"step {step + 1} of {recipe.steps}: loss {mean:.4f}, {spent_s:.0f} s", flush=True
            )
            total.zero_()
            _save(network, step + 1, checkpoint)
    export(network, out)


def _loss(
    network: LargeLoadNetwork, batch: Batch, recipe: Recipe, scales: Tensor, sharpness: Tensor
) -> Tensor:
    """Return the loss. Cross-entropy finds the kinds; absolute error is what Energy F1 counts."""
    mains_w, (typical_w, least_kwh, least_w) = batch.windows.mains_w, scales
    *readings, present = network(batch.windows, batch.homes)
    first, second = (inputs.outputs(torch, logits, mains_w) for logits in readings)
    newest = torch.arange(mains_w.shape[1], 0, -1, device=mains_w.device) <= recipe.live_bins
    whole_w, running = mains_w[..., None] + 1e-3, _running(batch.power_w > least_w)
    true = (batch.power_w / whole_w).clamp(max=1)

    def of_kinds(found: Outputs, sharpness: Tensor) -> Tensor:
        share = (found.power_w / whole_w).clamp(1e-6, 1 - 1e-6)
        entropy = -true * share.log() - (1 - true) * (-share).log1p()
        miss = torch.maximum(share - true, recipe.missed_weight * (true - share))
        error_w = ((1 - 0.7 * sharpness) * entropy + 2 * sharpness * miss) * whole_w
        runs = _entropy(found.running_logits, running) * (1 + 4 * newest[:, None])
        return ((error_w / typical_w + 3 * runs).mean(1) * batch.known).mean()

    pumping = running[..., KINDS.index("heat_pump")]
    cooling = _entropy(second.cooling_logit, batch.cooling[:, None].expand_as(pumping)) * pumping
    used_w = batch.power_w.sum(1).unflatten(0, (batch.homes, -1)).cumsum(1).flatten(0, 1)
    seen = used_w * inputs.FOLD * BIN_S / WS_PER_KWH > least_kwh
    return (
        of_kinds(second, sharpness)
        + 0.3 * of_kinds(first, 0 * sharpness)
        + 0.3 * cooling.mean()
        + 0.6 * (_entropy(present, seen.float()) * batch.known).mean()
    )


def _running(drawing: Tensor) -> Tensor:
    """Return where each kind is in the middle of a run, given where it draws power."""
    rows = []
    for row, bins in zip(drawing.float().unbind(-1), PAUSE_BINS, strict=True):
        widened = functional.max_pool1d(row, bins, 1, bins // 2)
        rows.append(-functional.max_pool1d(-widened, bins, 1, bins // 2))
    return torch.stack(rows, -1)


def _entropy(logits: Tensor, truth: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, truth, reduction="none")


def _save(network: LargeLoadNetwork, step: int, path: Path) -> None:
    """Keep the weights. The optimisers' momenta are short, and are gathered again."""
    arrays: dict[str, Any] = {name: it.cpu().numpy() for name, it in network.state_dict().items()}
    partial = path.with_suffix(".partial.npz")
    np.savez(partial, step=step, **arrays)
    partial.replace(path)


def _resume(network: LargeLoadNetwork, path: Path) -> int:
    with np.load(path) as file:
        network.load_state_dict(
            {name: torch.from_numpy(file[name]) for name in network.state_dict()}
        )
        return int(file["step"])


def export(network: LargeLoadNetwork, path: Path) -> None:
    """Write the weights for numpy, with PyTorch's own output for one made-up window."""
    network = copy.deepcopy(network).cpu().eval()
    rng, bins = np.random.default_rng(SEED), inputs.WINDOW_BINS
    phases_w = (rng.random((1, 3, bins // 8)) ** 6 * 2000 + 50).repeat(8, -1)
    mains_w, hours = phases_w.sum(1), np.arange(bins)[None] / 30
    parts = mains_w, phases_w - mains_w / 3, np.full((1, 3, 1), 1 / 3), hours
    tensors = [torch.tensor(it, dtype=torch.float32) for it in parts]
    windows = Windows(*tensors, inputs.floor_w(torch, tensors[0]))  # type: ignore[call-arg]
    with torch.no_grad():
        _, logits, present = network(windows, 1)
    arrays: dict[str, Any] = network.arrays()
    arrays |= {f"check_{it.name}": getattr(windows, it.name).numpy() for it in fields(Windows)}
    arrays |= {"check_logits": logits.numpy(), "check_present": present.numpy()}
    np.savez_compressed(path, trained_on=np.array(TRAINED_ON), **arrays)
