"""`bench runs`: when runs are said to end, how long they have left, and the warnings."""

from pathlib import Path

from custom_components.appliance_finder.models import load_models

from .ends import print_ends
from .marked import marked_recordings
from .odd import print_odd
from .remaining import print_remaining
from .warnings import print_warnings


def main(data: Path) -> None:
    """Print the scores, each beside its baseline or target."""
    models, marked = load_models(), marked_recordings(data)
    print_ends(marked, models)
    print_odd(models)
    print_remaining(marked, models)
    print_warnings(data, models)
