"""`train mains`: trains the networks of the mains, and then the judge. Run it again to resume."""

from pathlib import Path

from ...network.mains.library import Library
from .prepare import prepare

CACHE = Path(".cache/mains")


def main(data: Path, out: Path) -> None:
    """Write the shipped weights to `out`. Whatever is already in the cache is not made again."""
    # Imported late, so that the rest of the lab works without PyTorch and scikit-learn.
    from ...network.mains.fit import fit
    from .judge import train_judge

    CACHE.mkdir(parents=True, exist_ok=True)
    if not Library.is_in(CACHE):
        prepare(data).save(CACHE)
    fit(CACHE, out)
    train_judge(data, CACHE, out)
