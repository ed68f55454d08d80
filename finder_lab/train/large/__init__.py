"""`train large`: trains the network that finds the large loads. Run it again to resume."""

from pathlib import Path

from ...network import SEED
from .recorded import Recorded

CACHE = Path(".cache/large")
WEIGHTS_FILE = "mains_large_loads.npz"


def main(data: Path, out: Path) -> None:
    """Write the shipped weights to `out`. Whatever is already in the cache is not made again."""
    # Imported late, so that the rest of the lab works without PyTorch.
    from .fit import Recipe, fit
    from .library import Library

    CACHE.mkdir(parents=True, exist_ok=True)
    recorded = CACHE / "recorded.npz"
    if not recorded.exists():
        Recorded.read(data).save(recorded)
    recipe = Recipe()
    library = Library.simulate(recorded, CACHE, recipe.appliances_per_group, SEED)
    fit(library, recipe, CACHE / "checkpoint.npz", out / WEIGHTS_FILE)
