"""The slow loads' network: it reads a window, sums the home up in a memory, and reads again."""

# PyTorch is not installed where types are checked, so its base classes are untyped.
# mypy: disable-error-code="misc"

from dataclasses import fields
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..model import Level, ResidualNetwork
from .engine_inputs import slow_inputs as inputs
from .lesson import Lesson, blocks, entropy, made_up_w, share_error, tensor
from .mixer import LARGE, Array, Mixer

KINDS, MEMORY, OUTPUTS = inputs.KINDS, inputs.MEMORY, inputs.OUTPUTS
BINS_PER_HOUR = 30
# For each kind: what its error is divided by, in watts, so that the smaller loads count too; the
# energy in kWh from which a home has been seen to have one; and the least power of one that runs.
SCALES = ((150, 1.5, 150), (130, 2.0, 300), (70, 1.0, 300), (60, 0.5, 100), (60, 0.3, 100))
# A kind runs on through pauses that are shorter than this many bins.
PAUSE_BINS = (1, 5, 1, 5, 3)
# How many homes a step has, and how many windows of each. Steps take these in turn.
SHAPES = ((20, 3), (10, 6), (20, 3), (4, 14))
# The newest bins are all that the live estimate has, so whether a kind runs counts more there.
LIVE_BINS = 8
WRONG_CLOCK_SHARE = 0.2
REMEMBERED = MEMORY.means + MEMORY.means_by_size
# Steps of 2, 8 and 32 minutes.
FIRST = (
    Level(blocks(24, 1)),
    Level(blocks(40, 1), blocks(40, 2), fold=4),
    Level(blocks(56, 1, 2), fold=4),
)
SECOND = (
    Level((), blocks(24, 2, 1)),
    Level(blocks(48, 1), blocks(48, 1), fold=4),
    Level(blocks(64, 1, 2), fold=4),
)
# This one runs along the sizes of step, and not along time.
RECALL = (Level(blocks(32, 1, 2)),)


class SlowNetwork(nn.Module):
    """Three residual networks. The engine's `SlowNetwork` joins them in the same way."""

    def __init__(self) -> None:
        super().__init__()
        joined = FIRST[0].before[-1].filters[-1] + 2 * MEMORY.recalled
        self.first = ResidualNetwork(inputs.CHANNELS, FIRST, REMEMBERED + OUTPUTS)
        self.recall = ResidualNetwork(REMEMBERED + 2, RECALL, 2 * MEMORY.recalled + len(KINDS))
        self.second = ResidualNetwork(joined, SECOND, OUTPUTS)
        # It starts out naming, and remembering, almost nothing.
        with torch.no_grad():
            for head in (self.first.head, self.second.head):
                head.weight[-OUTPUTS:] *= 0.1
                head.bias.fill_(-3)
                head.bias[[len(KINDS) - OUTPUTS, 2 * len(KINDS) + 1 - OUTPUTS]] = 0

    def forward(self, windows: Any, homes: int) -> tuple[Tensor, Tensor, Tensor]:
        """Return the logits of both readings, and those that the home has each kind.

        Each window's memory holds its home's windows up to itself.
        """
        device, bins = windows.mains_w.device, windows.mains_w.shape[1]
        rows = torch.arange(MEMORY.sizes, device=device)
        weights = inputs.size_weights(torch, windows.mains_w, rows)
        channels = inputs.channels(torch, windows)
        features = self.first.body(channels)
        first = self.first.head(features)
        sums = inputs.summary(torch, first, weights).unflatten(0, (homes, -1)).cumsum(1)
        counts = torch.arange(1, sums.shape[1] + 1, device=device).repeat(homes)[:, None, None]
        means, hours = sums.flatten(0, 1) / counts, counts * bins / BINS_PER_HOUR
        memory = self.recall(inputs.memory_channels(torch, means, hours, rows))
        recalled, present = inputs.recalled(torch, memory, weights)
        second = self.second(torch.cat([features, recalled], -1))
        return first[..., REMEMBERED:], second, present


def _home(mixer: Mixer, windows: int) -> tuple[Array, ...]:
    """Return a home's windows as the network reads them, and then the truth."""
    home = mixer.home(windows * inputs.WINDOW_BINS * inputs.FOLD)
    imbalance_w, balance = mixer.phases(home)

    def folded(rows: Array) -> Array:
        shape = *rows.shape[:-1], windows, inputs.WINDOW_BINS, inputs.FOLD
        means: Array = rows.reshape(shape) @ np.full(inputs.FOLD, 1 / inputs.FOLD, np.float32)
        return means

    mains_w, rng = folded(home.mains_w), mixer.rng
    # A real home may have an oven and a hob, with no channel to say so.
    known = [kind in LARGE or not home.real for kind in KINDS]
    return (
        mains_w,
        folded(imbalance_w).swapaxes(0, 1),
        np.tile(balance[:, None], (windows, 1, 1)),
        folded(home.hours) + rng.uniform(0, 24) * (rng.random() < WRONG_CLOCK_SHARE),
        np.minimum.accumulate(inputs.floor_w(np, mains_w)),
        folded(home.seen_sun_w),
        folded(home.of_kinds(KINDS) @ home.power_w).transpose(1, 2, 0),
        np.tile(known, (windows, 1)),
        np.full((windows, 1), home.appliances["cools"].any()),
    )


def _loss(network: SlowNetwork, mixer: Mixer, step: int, sharpness: float) -> Tensor:
    homes, windows = SHAPES[step % len(SHAPES)]
    columns = zip(*(_home(mixer, windows) for _ in range(homes)), strict=True)
    *seen, power_w, known, cooling = (tensor(network, np.concatenate(it)) for it in columns)
    mains_w, (typical_w, least_kwh, least_w) = seen[0], tensor(network, SCALES).T
    *readings, present = network(inputs.Windows(*seen), homes)
    first, second = (inputs.outputs(torch, logits, mains_w) for logits in readings)
    newest = tensor(network, np.arange(inputs.WINDOW_BINS, 0, -1)[:, None] <= LIVE_BINS)
    whole_w, running = mains_w[..., None] + 1e-3, _running(power_w > least_w)

    def of_kinds(found: Any, sharpness: float) -> Tensor:
        error_w = share_error(found.power_w / whole_w, power_w / whole_w, sharpness, 1.2) * whole_w
        runs = entropy(found.running_logits, running) * (1 + 4 * newest)
        return ((error_w / typical_w + 3 * runs).mean(1) * known).mean()

    pumping = running[..., KINDS.index("heat_pump")]
    used_w = power_w.sum(1).unflatten(0, (homes, -1)).cumsum(1).flatten(0, 1)
    was_seen = used_w / BINS_PER_HOUR / 1000 > least_kwh
    return (
        of_kinds(second, sharpness)
        + 0.3 * of_kinds(first, 0.0)
        + 0.3 * (entropy(second.cooling_logit, cooling.expand_as(pumping)) * pumping).mean()
        + 0.6 * (entropy(present, was_seen.float()) * known).mean()
    )


def _running(drawing: Tensor) -> Tensor:
    """Return where each kind is in the middle of a run, given where it draws power."""
    rows = []
    for row, bins in zip(drawing.float().unbind(-1), PAUSE_BINS, strict=True):
        widened = functional.max_pool1d(row, bins, 1, bins // 2)
        rows.append(-functional.max_pool1d(-widened, bins, 1, bins // 2))
    return torch.stack(rows, -1)


def _check(network: SlowNetwork) -> dict[str, Any]:
    phases_w = made_up_w(3, inputs.WINDOW_BINS)[None]
    mains_w, hours = phases_w.sum(1), np.arange(inputs.WINDOW_BINS)[None] / BINS_PER_HOUR
    parts = mains_w, phases_w - mains_w / 3, np.full((1, 3, 1), 1 / 3), hours
    rest = inputs.floor_w(np, mains_w), phases_w[:, 0]
    windows = inputs.Windows(*(tensor(network, it) for it in (*parts, *rest)))
    _, logits, present = network(windows, 1)
    given = {it.name: getattr(windows, it.name).numpy() for it in fields(windows)}
    return given | {"logits": logits.numpy(), "present": present.numpy()}


LESSON = Lesson("mains_slow_loads", SlowNetwork, _loss, _check, 4000, 0.004, sharpness=0.4)
