"""`bench speed`: what each path costs, in a small home and a large one. It wants a quiet CPU."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from ...table import print_table
from . import in_engine, in_hass

_HEADER = ("Measure", "Ours", "Baseline", "Ratio")


def main(data: Path) -> None:
    """Print a table for each scene. Each has a process to itself, so that its memory shows."""
    scenes = {
        "Replay": in_engine.replay_speed,
        "Small home in Home Assistant: 3 plugs at 1 Hz": in_hass.small_home,
        "Large home in Home Assistant: 100 plugs and three phases at 1 Hz": in_hass.large_home,
        "Ten days of 20 plugs at 10 s and the mains at 1 s": in_hass.back_fill,
        "A year of the large home, read once a minute": in_engine.a_year,
    }
    for title, scene in scenes.items():
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            rows = process.submit(scene, data).result()
        print_table(title, _HEADER, [row.cells() for row in rows])
