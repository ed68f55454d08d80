"""Measures when runs are said to end, how long they are said to have left, and the warnings."""

from pathlib import Path

from ..models import load_models
from .runs_ends import print_ends
from .runs_marked import marked_recordings
from .runs_remaining import print_remaining
from .runs_warnings import print_warnings


def main(data: Path) -> None:
    """Print the scores, each beside its baseline or target."""
    models, marked = load_models(), marked_recordings(data)
    print_ends(marked, models)
    print_remaining(marked, models)
    print_warnings(data, models)
