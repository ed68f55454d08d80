"""The shipped weights and the table of kinds."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..engine import KindTable, Models, decode

FOLDER = Path(__file__).parent

type Weights = dict[str, NDArray[Any]]


def load_arrays(path: Path) -> Weights:
    """Read one model's weights."""
    with path.open("rb") as file, np.load(file) as arrays:
        return dict(arrays)


def load_models(folder: Path = FOLDER, read: Callable[[Path], Weights] = load_arrays) -> Models:
    """Read the models from disk. This blocks. A model with no weights names nothing."""
    return Models(
        table=decode(KindTable, json.loads((folder / "kinds.json").read_bytes())),
        plug_forest=read(folder / "plug_forest.npz"),
        plug_network=read(folder / "plug_network.npz"),
        run_endings=read(folder / "run_endings.npz"),
        mains_network=read(folder / "mains_network.npz"),
        mains_follower=read(folder / "mains_follower.npz"),
        mains_slow_loads=read(folder / "mains_slow_loads.npz"),
        mains_offers=read(folder / "mains_offers.npz"),
    )
