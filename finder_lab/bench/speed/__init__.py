"""`bench speed`: what each path costs, in a small home and a large one. It wants a quiet CPU."""

from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

from finder_tools.table import print_table

from .rows import HEADER, Row

SCENES = {
    "replay": ("replays.command", "The replay command"),
    "growth": ("replays.growth", "More plugs, and more days"),
    "small": ("in_hass.small_home", "Small home in Home Assistant: 3 plugs at 1 Hz"),
    "large": (
        "in_hass.large_home",
        "Large home in Home Assistant: 100 plugs and three phases at 1 Hz, and 500 lights",
    ),
    "back-fill": ("in_hass.back_fill", "Ten days of 20 plugs at 10 s and the mains at 1 s"),
    "month": ("long_runs.a_month", "A month of the large home, read once a minute"),
    "year": ("long_runs.a_year", "A year of 10 plugs, a mains and 20 lights, read once a minute"),
}


def main(data: Path, scene: str | None = None, beside: Path | None = None) -> None:
    """Print a table for one scene, or for each. `beside` is a checkout of another release."""
    if scene and scene not in SCENES:
        raise SystemExit(f"{scene} is not one of the scenes: {', '.join(SCENES)}")
    if beside and not (beside / "custom_components" / "appliance_finder").is_dir():
        raise SystemExit(f"{beside} is not a checkout of Appliance Finder")
    data, beside = data.resolve(), beside and beside.resolve()
    for name in [scene] if scene else SCENES:
        function, title = SCENES[name]
        rows = _play(function, data, *([beside] if name == "replay" else []))
        if beside and name == "back-fill":
            rows += _play("in_hass.back_fill_of", data, beside)
        print_table(title, HEADER, [it.cells() for it in rows])


def _play(function: str, *arguments: Path | None) -> list[Row]:
    """Run in a fresh process, so that loading the integration counts in its time and memory."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(_call, function, *arguments).result()


def _call(function: str, *arguments: Path | None) -> list[Row]:
    module, _, name = function.partition(".")
    return list(getattr(import_module(f".{module}", __package__), name)(*arguments))
