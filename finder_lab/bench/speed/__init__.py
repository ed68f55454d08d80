"""`bench speed`: what each path costs, in a small home and a large one. It wants a quiet CPU."""

from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

from finder_tools.table import print_table

from .rows import HEADER, Row

_SCENES = {
    "in_engine.replay_speed": "Replay",
    "in_hass.small_home": "Small home in Home Assistant: 3 plugs at 1 Hz",
    "in_hass.large_home": "Large home in Home Assistant: 100 plugs and three phases at 1 Hz",
    "in_hass.back_fill": "Ten days of 20 plugs at 10 s and the mains at 1 s",
    "in_engine.a_year": "A year of the large home, with its plugs read once a minute",
}


def main(data: Path) -> None:
    """Print a table for each scene."""
    for scene, title in _SCENES.items():
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            rows = process.submit(_play, scene, data.resolve()).result()
        print_table(title, HEADER, [it.cells() for it in rows])


def _play(scene: str, data: Path) -> list[Row]:
    """Run in a fresh process, so that loading the integration counts in its time and memory."""
    module, _, function = scene.partition(".")
    return list(getattr(import_module(f".{module}", __package__), function)(data))
