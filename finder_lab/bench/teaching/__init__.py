"""`bench teaching`: how much it helps to be told things."""

from pathlib import Path

from custom_components.appliance_finder.models import load_models

from .marks import print_marks
from .states import print_states


def main(data: Path) -> None:
    """Print every score of teaching."""
    models = load_models()
    print_marks(data, models)
    print_states(data, models)
