"""The shipped weights and the table of kinds."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..engine.codec import decode
from ..engine.kinds import KindTable, Models

FOLDER = Path(__file__).parent


def load_models(folder: Path = FOLDER) -> Models:
    """Read the models from disk. This blocks."""
    return Models(
        table=decode(KindTable, json.loads((folder / "kinds.json").read_bytes())),
        plug_forest=load_arrays(folder / "plug_forest.npz"),
        mains_network=load_arrays(folder / "mains_network.npz"),
    )


def load_arrays(path: Path) -> dict[str, NDArray[Any]]:
    """Read one model's weights."""
    with np.load(path) as arrays:
        return dict(arrays)
