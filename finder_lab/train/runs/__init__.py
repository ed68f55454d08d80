"""`train runs`: the model of whether a washer's, dishwasher's or dryer's run is over."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from custom_components.appliance_finder.models import load_models

from .lessons import Lesson, simulated_lessons
from .trees import export, grow

_TRAINED_ON = "simulated washers, dishwashers and dryers"


def main(data: Path, out: Path) -> None:
    """Write the weights. It needs no recordings, so all of those are left to measure it on."""
    weights: dict[str, Any] = train(list(simulated_lessons(load_models().table)))
    np.savez_compressed(out / "run_endings.npz", trained_on=_TRAINED_ON, **weights)


def train(lessons: Sequence[Lesson]) -> dict[str, NDArray[Any]]:
    """Return the weights that some lessons give."""
    return export(grow(lessons), max(it.names for it in lessons))
