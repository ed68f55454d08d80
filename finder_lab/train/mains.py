"""Trains the network that names the kinds in the mains."""

from pathlib import Path

from custom_components.appliance_finder.models import FOLDER

from ..network import HELD_OUT_FILE, HELD_OUT_FOLDER, SEED, SHIPPED_FILE
from .mains_library import prepare

LIBRARY = Path(".cache/mains_library.npz")


def main(data: Path, out: Path) -> None:
    """Write the shipped weights to `out`, and those that never saw one home for the benchmark."""
    library = prepare(data, SEED)
    LIBRARY.parent.mkdir(exist_ok=True)
    library.save(LIBRARY)
    print(f"Prepared {LIBRARY}", flush=True)
    # Imported late, so that a machine without PyTorch can still prepare the arrays for one with it.
    from ..network.fit import fit

    # Only the shipped weights belong in the integration.
    held_out = HELD_OUT_FOLDER if out.resolve() == FOLDER.resolve() else out
    fit(library, held_out / HELD_OUT_FILE, out / SHIPPED_FILE)
