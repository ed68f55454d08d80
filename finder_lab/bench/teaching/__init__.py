"""`bench teaching`: how much it helps to be told things."""

from pathlib import Path

from custom_components.appliance_finder.models import load_models

from .states import print_states


def main(data: Path) -> None:
    """Print every score of teaching."""
    print_states(data, load_models())
