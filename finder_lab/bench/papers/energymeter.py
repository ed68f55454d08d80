"""The EnergyMeter paper's switch-on windows, through the product's step finder and classifier."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

import numpy as np
from pyarrow import parquet

from custom_components.appliance_finder.engine import Switching
from custom_components.appliance_finder.engine.mains.steps.finder import StepFinder
from custom_components.appliance_finder.engine.mains.steps.switch_on import SwitchOnClassifier
from finder_tools.table import print_table

SAMPLE_S = 0.2
WINDOW_S = 8.0
# The paper's threshold. A phone charger is far below the one that a whole house needs.
LEAST_STEP_W = 5.0
NONE = "none"
FOLDS = 5
EXAMPLES = (1, 2, 3, 5, 10)
DRAWS = 20


@dataclass(frozen=True, slots=True)
class Window:
    """Eight seconds in which one appliance, or none, was switched on."""

    split: str
    label: str
    on: Switching | None


def main(data: Path) -> None:
    """Print the accuracy beside the paper's, and how it grows with the examples."""
    windows = read_windows(data)
    unaided = [replace(w, on=w.on and replace(w.on, reactive_var=None)) for w in windows]
    columns = [_scores(windows), _scores(unaided)]
    print_table(
        "EnergyMeter: switch-on windows named correctly",
        ("Examples", "Tested on", "With reactive power", "Power alone", "Paper"),
        (
            (*row, *(f"{column[row]:.1%}" for column in columns), "99.2%" if index == 0 else "")
            for index, row in enumerate(columns[0])
        ),
    )


def read_windows(data: Path) -> list[Window]:
    """Find the step in each window. A window has no time of day, so each starts at midnight."""
    rows = parquet.read_table(data / "energymeter.parquet").to_pylist()
    windows = []
    for (split, label, _), group in groupby(rows, lambda r: (r["split"], r["label"], r["run"])):
        samples, finder = list(group), StepFinder(LEAST_STEP_W)
        for index, sample in enumerate(samples):
            finder.update(
                index * SAMPLE_S, sample["power"], samples[0]["reactive"], WINDOW_S, False
            )
        step = finder.finish(samples[-1]["reactive"])
        windows.append(Window(split, label, step if step and step.delta_w > 0 else None))
    return windows


def accuracy(examples: Sequence[Window], tested: Sequence[Window]) -> float:
    """Return the share named correctly. No step, and no sure answer, both count as "none"."""
    classifier = SwitchOnClassifier()
    for window in examples:
        if window.on:
            classifier.learn(window.on, None if window.label == NONE else window.label)
    return float(np.mean([((w.on and classifier.name(w.on)) or NONE) == w.label for w in tested]))


def _scores(windows: Sequence[Window]) -> dict[tuple[str, str], float]:
    train = [window for window in windows if window.split == "train"]
    test = [window for window in windows if window.split == "test"]
    folds = [
        accuracy([w for i, w in enumerate(train) if i % FOLDS != fold], train[fold::FOLDS])
        for fold in range(FOLDS)
    ]
    scores = {
        ("80 of each", f"the {len(train)} windows, in {FOLDS} folds"): float(np.mean(folds)),
        ("100 of each", f"the {len(test)} test files"): accuracy(train, test),
    }
    rng = np.random.default_rng(0)
    labels = np.array([window.label for window in train])
    for count in EXAMPLES:
        draws = []
        for _ in range(DRAWS):
            chosen = {
                int(index)
                for label in np.unique(labels)
                for index in rng.choice(np.flatnonzero(labels == label), count, replace=False)
            }
            rest = [window for index, window in enumerate(train) if index not in chosen]
            draws.append(accuracy([train[index] for index in sorted(chosen)], rest))
        scores[f"{count} of each", f"the other windows, in {DRAWS} draws"] = float(np.mean(draws))
    return scores
