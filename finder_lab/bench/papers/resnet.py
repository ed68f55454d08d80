"""Reproduces Ukil, Jara and Marin's residual network on its five UCR sets, and tries to beat it.

Our recipe was chosen on rows held out of the training splits. Every network is scored as its last
epoch left it.
"""

import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from custom_components.appliance_finder.engine import Floats
from custom_components.appliance_finder.engine.units import Floats32
from finder_tools.table import print_table

from ...network.classify import Recipe, best_device, probabilities, train
from ...network.model import Block, Level


@dataclass(frozen=True, slots=True)
class UcrSet:
    """A data set, the paper's accuracy on it, and the epochs that our budget allows."""

    name: str
    published: float
    paper_epochs: int
    our_epochs: int


SETS = (
    UcrSet("Computers", 0.788, 15, 120),
    UcrSet("ElectricDevices", 0.723, 5, 36),
    UcrSet("ItalyPowerDemand", 0.964, 100, 300),
    UcrSet("LargeKitchenAppliances", 0.907, 15, 120),
    UcrSet("SmallKitchenAppliances", 0.709, 15, 120),
)
BEST_PUBLISHED_MEAN = 0.850  # HIVE-COTE 2
OUR_SEEDS = 5
# Table 1 lists six kernel sizes for the five layers of the second block. These are the first five.
_OUTER_BLOCK = Block((64, 64, 64), (8, 5, 3))
_PAPER_LEVELS = (Level((_OUTER_BLOCK, Block((128,) * 5, (8, 7, 6, 5, 4)), _OUTER_BLOCK)),)
_OUR_LEVELS = (
    Level((Block((16, 16), (5, 3)),)),
    Level((Block((32, 32), (3, 3)),), fold=4),
    Level((Block((48, 48), (3, 3)), Block((48, 48), (3, 3), dilation=3)), fold=3),
)
# The smallest gap between a window's values is looked for among this many multiples of a count.
_MAX_GAP_COUNTS = 64


def main(data: Path) -> None:
    """Train both recipes on each set, and print their accuracy on its test split."""
    rows, scores, spent_s = [], [], np.zeros(2)
    for ucr in SETS:
        with np.load(data / "ucr" / f"{ucr.name}.npz") as arrays:
            train_x, test_x = arrays["X_train"], arrays["X_test"]
            classes, train_y = np.unique(arrays["y_train"], return_inverse=True)
            test_y = np.searchsorted(classes, arrays["y_test"])
        began = time.process_time()
        network = train(paper_recipe(ucr, train_x.shape[1]), train_x[..., None], train_y, seed=0)
        paper = _accuracy(probabilities(network, test_x[..., None]), test_y)
        between = time.process_time()
        train_in, test_in = our_inputs(train_x), our_inputs(test_x)
        votes = [
            probabilities(train(our_recipe(ucr, len(train_y)), train_in, train_y, seed), test_in)
            for seed in range(OUR_SEEDS)
        ]
        spent_s += between - began, time.process_time() - between
        alone = sum(_accuracy(vote, test_y) for vote in votes) / OUR_SEEDS
        scores.append((ucr.published, paper, alone, _accuracy(np.sum(votes, axis=0), test_y)))
        epochs = f"{ucr.paper_epochs}, {ucr.our_epochs}"
        rows.append((ucr.name, len(train_y), len(test_y), epochs, *_formatted(scores[-1])))
    rows.append(("Mean", *[""] * 3, *_formatted(np.mean(scores, axis=0))))
    print_table(
        f"ResNet on the UCR sets: test accuracy (best published mean {BEST_PUBLISHED_MEAN:.3f})",
        (
            *("Set", "Train", "Test", "Epochs (paper's, ours)", "Published", "Paper's recipe"),
            *("Ours, one network", f"Ours, {OUR_SEEDS} voting"),
        ),
        rows,
    )
    print(
        f"Trained on {best_device()}: {spent_s[0] / 60:.1f} CPU-minutes for the paper's recipe, "
        f"and {spent_s[1] / 60:.1f} for ours. The paper trains for 1000 epochs.\n"
        "ElectricDevices has 8926 training and 7711 test rows in the archive.\n"
    )


def paper_recipe(ucr: UcrSet, length: int) -> Recipe:
    """Return the paper's Table 1. It gives no learning rate, so this is Adam's usual one."""
    return Recipe(_PAPER_LEVELS, ucr.paper_epochs, min(length // 10, 16), 1e-3, l1=0.01, l2=0.1)


def our_recipe(ucr: UcrSet, rows: int) -> Recipe:
    """Return a small network with three time scales, like the one that reads the mains."""
    return Recipe(
        _OUR_LEVELS,
        ucr.our_epochs,
        batch=16 if rows < 1000 else 64,
        learning_rate=5e-3,
        weight_decay=0.05,
        label_smoothing=0.1,
        one_cycle=True,
        rotate=True,
    )


def our_inputs(series: Floats32) -> Floats32:
    """Return each series as it is, in its meter's counts, as steps, and with the time of day."""
    above = series.astype(np.float64) - series.min(axis=1, keepdims=True)
    counts = above / np.array([[_one_count(row)] for row in above])
    steps = np.diff(counts, axis=1, prepend=counts[:, :1])
    angle = np.broadcast_to(np.linspace(0, 2 * np.pi, series.shape[1], endpoint=False), above.shape)
    channels = (
        np.arcsinh(series),
        np.log1p(counts) / 2,
        counts / 300,
        np.arcsinh(steps) / 2,
        np.sin(angle) / 4,
        np.cos(angle) / 4,
    )
    return np.stack(channels, axis=2).astype(np.float32)


def _one_count(above: Floats) -> float:
    """Return the meter's resolution: the largest step that all of the values are multiples of.

    Normalising took the watts out of these series, and this gives most of them their scale back.
    """
    values = np.unique(above)
    gaps = np.diff(values)
    if not (gaps > 1e-4).any():
        return 1.0
    steps = gaps[gaps > 1e-4].min() / np.arange(1, _MAX_GAP_COUNTS + 1)
    counts = gaps / steps[:, None]
    whole = np.abs(counts - counts.round()).max(axis=1) < 0.05
    return float(steps[whole.argmax()])


def _accuracy(chances: Floats32, labels: NDArray[np.int64]) -> float:
    return float(np.mean(chances.argmax(axis=1) == labels))


def _formatted(scores: tuple[float, ...]) -> list[str]:
    return [f"{score:.3f}" for score in scores]
