"""One configurable residual network, with two heads.

Tensors are (window, time, channel). A convolution is a matrix product over shifted copies, which
on a CPU is about twice as fast as Conv1d, and is also how the engine runs it on numpy.
"""

# PyTorch is not installed where types are checked, so its base classes are untyped.
# mypy: disable-error-code="misc"

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

# About the size that training brings a convolution's weights to.
USUAL_WEIGHT = 0.07


@dataclass(frozen=True)
class Block:
    """Convolutions, each with its own filter count and kernel size, and a shortcut around them."""

    filters: tuple[int, ...]
    kernels: tuple[int, ...]
    dilation: int = 1


@dataclass(frozen=True)
class Level:
    """The blocks that work at one time scale: `before` and `after` the next, slower level."""

    before: tuple[Block, ...]
    after: tuple[Block, ...] = ()
    # How many steps of the level above make one step here.
    fold: int = 1


class Convolution(nn.Module):
    """A convolution that keeps the length, and its batch normalisation."""

    def __init__(self, inputs: int, filters: int, kernel: int = 1, dilation: int = 1) -> None:
        super().__init__()
        self.kernel, self.dilation = kernel, dilation
        self.linear = nn.Linear(inputs * kernel, filters, bias=False)
        self.norm = nn.BatchNorm1d(filters)

    def forward(self, x: Tensor) -> Tensor:
        windows, steps, _ = x.shape
        if self.kernel > 1:
            reach = (self.kernel - 1) * self.dilation
            padded = functional.pad(x, (0, 0, reach // 2, reach - reach // 2))
            x = torch.cat(
                [padded[:, at : at + steps] for at in range(0, reach + 1, self.dilation)], 2
            )
        return self.norm(self.linear(x.flatten(0, 1))).view(windows, steps, -1)


class Residual(nn.Module):
    """One block. Its shortcut is a one-step convolution where the width changes."""

    def __init__(self, inputs: int, block: Block) -> None:
        super().__init__()
        widths = (inputs, *block.filters)
        self.layers = nn.ModuleList(
            Convolution(*shape, block.dilation)
            for shape in zip(widths[:-1], block.filters, block.kernels, strict=True)
        )
        self.shortcut = nn.Identity() if inputs == widths[-1] else Convolution(inputs, widths[-1])

    def forward(self, x: Tensor) -> Tensor:
        y = self.layers[0](x)
        for layer in self.layers[1:]:
            y = layer(y.relu())
        return (y + self.shortcut(x)).relu()


def _stack(inputs: int, blocks: Sequence[Block]) -> tuple[nn.Sequential, int]:
    widths = [inputs, *(block.filters[-1] for block in blocks)]
    pairs = zip(widths[:-1], blocks, strict=True)
    return nn.Sequential(*(Residual(width, block) for width, block in pairs)), widths[-1]


class Body(nn.Module):
    """The first of the levels, with the slower ones nested inside it."""

    def __init__(self, inputs: int, levels: Sequence[Level]) -> None:
        super().__init__()
        self.before, width = _stack(inputs, levels[0].before)
        self.slower = Body(levels[1].before[0].filters[0], levels[1:]) if levels[1:] else None
        if self.slower is not None:
            self.fold = levels[1].fold
            self.down = Convolution(width * self.fold, levels[1].before[0].filters[0])
            self.up = Convolution(self.slower.width, width * self.fold)
        self.after, width = _stack(width, levels[0].after)
        self.width: int = width

    def forward(self, x: Tensor) -> Tensor:
        x = self.before(x)
        if self.slower is not None:
            folded = x.reshape(len(x), -1, x.shape[2] * self.fold)
            x = x + self.up(self.slower(self.down(folded).relu())).view(x.shape)
        return self.after(x)


class ResidualNetwork(nn.Module):
    """Gives logits for each step, or with `classify` for each window, by global average pooling."""

    def __init__(
        self, inputs: int, levels: Sequence[Level], outputs: int, *, classify: bool = False
    ) -> None:
        super().__init__()
        self.classify = classify
        self.body = Body(inputs, levels)
        self.head = nn.Linear(self.body.width, outputs)

    def forward(self, x: Tensor) -> Tensor:
        features = self.body(x)
        # The head keeps full precision: a share is the exponential of its logit.
        with torch.autocast(x.device.type, enabled=False):
            return self.head(features.float().mean(1) if self.classify else features.float())


def exported(network: nn.Module) -> dict[str, NDArray[Any]]:
    """Return the weights of a network on the CPU, as the engine reads them."""
    return {name: array.detach().numpy() for name, array in _arrays(network)}


def _arrays(network: nn.Module) -> Iterator[tuple[str, Tensor]]:
    """Yield each layer's weights as (inputs, outputs), with batch normalisation folded in."""
    for name, module in network.named_modules():
        if isinstance(module, Convolution):
            gain = module.norm.weight / (module.norm.running_var + module.norm.eps).sqrt()
            yield f"{name}.weight", (module.linear.weight * gain[:, None]).T.half()
            yield f"{name}.bias", module.norm.bias - module.norm.running_mean * gain
        elif isinstance(module, Residual):
            yield f"{name}.dilation", torch.tensor(module.layers[0].dilation)
        elif isinstance(module, ResidualNetwork):
            yield f"{name}.head.weight".lstrip("."), module.head.weight.T
            yield f"{name}.head.bias".lstrip("."), module.head.bias


@torch.no_grad()  # type: ignore[untyped-decorator]
def load_exported(
    network: nn.Module, arrays: Mapping[str, NDArray[Any]], run: Callable[[], object]
) -> None:
    """Take exported weights back, so that training can carry on from them.

    `run` passes a batch through the network. Its statistics undo the folding of the normalisation.
    """

    def unfold(norm: nn.Module, given: tuple[Tensor]) -> None:
        norm.weight *= (given[0].var(0, correction=0) + norm.eps).sqrt()
        norm.bias += given[0].mean(0) * gains[norm]

    gains, hooks = {}, []
    for name, module in network.named_modules():
        if isinstance(module, nn.Linear):
            key = name.removesuffix(".linear")
            module.weight.copy_(torch.from_numpy(arrays[f"{key}.weight"]).T)
            if module.bias is not None:
                module.bias.copy_(torch.from_numpy(arrays[f"{key}.bias"]))
    for name, module in network.named_modules():
        if isinstance(module, Convolution):
            weight, norm = module.linear.weight, module.norm
            gains[norm] = weight.square().mean(1).sqrt() / USUAL_WEIGHT + 1e-6
            weight /= gains[norm][:, None]
            norm.weight.copy_(gains[norm])
            norm.bias.copy_(torch.from_numpy(arrays[f"{name}.bias"]))
            hooks.append(norm.register_forward_pre_hook(unfold))
    run()
    for hook in hooks:
        hook.remove()
