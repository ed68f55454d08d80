"""`bench mains`: what is found in the mains, with no plug and nothing taught."""

from pathlib import Path

from custom_components.appliance_finder.models import load_models

from .ablation import print_ablation
from .energy import print_energy
from .events import print_events
from .loads import print_loads
from .offers import print_offers


def main(data: Path) -> None:
    """Print every score of the mains."""
    models = load_models()
    print_energy(data, models)
    print_offers(data, models)
    print_loads(data, models)
    print_events(data, models)
    print_ablation(data, models)
