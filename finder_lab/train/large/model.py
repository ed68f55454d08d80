"""The large loads' network: it reads a window, sums the home up in a memory, and reads again."""

# PyTorch is not installed where types are checked, so its base classes are untyped.
# mypy: disable-error-code="misc"

from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from custom_components.appliance_finder.engine import BIN_S, HOUR_S
from custom_components.appliance_finder.engine.mains.large import inputs
from custom_components.appliance_finder.engine.mains.large.inputs import KINDS, MEMORY, OUTPUTS

from ...network.model import Block, Level, ResidualNetwork, exported

REMEMBERED = MEMORY.means + MEMORY.means_by_size


def _blocks(width: int, *dilations: int) -> tuple[Block, ...]:
    return tuple(Block((width, width), (3, 3), dilation) for dilation in dilations)


# Steps of 2, 8 and 32 minutes.
FIRST = (
    Level(_blocks(24, 1)),
    Level(_blocks(40, 1), _blocks(40, 2), fold=4),
    Level(_blocks(56, 1, 2), fold=4),
)
SECOND = (
    Level((), _blocks(24, 2, 1)),
    Level(_blocks(48, 1), _blocks(48, 1), fold=4),
    Level(_blocks(64, 1, 2), fold=4),
)
# This one runs along the sizes of step, and not along time.
RECALL = (Level(_blocks(32, 1, 2)),)


class LargeLoadNetwork(nn.Module):
    """Three residual networks. The engine's `LargeLoadNetwork` joins them in the same way."""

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

    def forward(self, windows: inputs.Windows, homes: int) -> tuple[Tensor, Tensor, Tensor]:
        """Return the logits of both readings, and those that the home has each kind.

        Each window's memory holds its home's windows up to itself.
        """
        device, bins = windows.mains_w.device, windows.mains_w.shape[1]
        rows = torch.arange(MEMORY.sizes, device=device)
        weights = inputs.size_weights(torch, windows.mains_w, rows)
        channels = inputs.channels(torch, windows)
        fast = torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda")
        with fast:
            features = self.first.body(channels)
        first = self.first.head(features.float())
        sums = inputs.summary(torch, first, weights).unflatten(0, (homes, -1)).cumsum(1)
        counts = torch.arange(1, sums.shape[1] + 1, device=device).repeat(homes)[:, None, None]
        means, hours = sums.flatten(0, 1) / counts, counts * bins * inputs.FOLD * BIN_S / HOUR_S
        with fast:
            memory = self.recall(inputs.memory_channels(torch, means, hours, rows))
        recalled, present = inputs.recalled(torch, memory, weights)
        with fast:
            parts = [it.to(features.dtype) for it in (features, recalled)]
            second = self.second(torch.cat(parts, -1))
        return first[..., REMEMBERED:], second, present

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Return the weights of a network on the CPU, as the engine reads them."""
        return {
            f"{part}.{name}": array
            for part, network in self.named_children()
            for name, array in exported(network).items()
        }
