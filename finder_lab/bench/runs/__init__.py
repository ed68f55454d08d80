"""`bench runs`: when runs are said to end, their programmes, and the warnings."""

from pathlib import Path

from custom_components.appliance_finder.models import load_models

from .ends import print_ends
from .hindsight import unseen_recordings
from .marked import marked_recordings
from .odd import print_odd
from .programmes import print_programmes
from .warnings import print_warnings


def main(data: Path) -> None:
    """Print the scores, each beside its baseline or target."""
    models, marked = load_models(), marked_recordings(data)
    unseen = unseen_recordings(data)
    print_ends(marked, unseen, models)
    print_odd(models)
    print_programmes({"Plugs": marked, "Homes' channels": unseen}, models)
    print_warnings(data, models)
