"""Trains the forest and the network that name what is on a plug."""

from pathlib import Path
from typing import Any

import numpy as np

from .samples import appliance_kinds, subjects

TRAINED_ON = (
    "The plug recordings that may ship (tracebase, REFIT, IDEAL and UK-DALE), varied, and"
    " simulated appliances of every kind and of none"
)


def main(data: Path, out: Path) -> None:
    """Train on everything that may ship, and write the models into a folder."""
    # Imported late, so that the rest of this package works without PyTorch.
    from .fitting import fit, trials

    training = subjects(data)
    models: tuple[dict[str, Any], ...] = fit(training, trials(training, appliance_kinds(data)))
    for name, model in zip(("plug_forest.npz", "plug_network.npz"), models, strict=True):
        np.savez_compressed(out / name, trained_on=TRAINED_ON, **model)
