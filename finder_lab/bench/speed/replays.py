"""The speed of replay: beside another release, and as the home or the period grows."""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from custom_components.appliance_finder.engine import DAY_S
from custom_components.appliance_finder.models import load_models
from finder_tools.download import as_download
from finder_tools.replay import merge, replay
from finder_tools.trace import Trace

from ...recordings import house
from .homes import START, built_home
from .rows import Row

_HERE = Path(__file__).parents[3]
_MOST_DAYS = 20
_REPEATS = 3


def command(data: Path, beside: Path | None) -> list[Row]:
    """Time the whole command, taking turns with the other release."""
    homes: dict[str, dict[str, Trace]] = {}
    for name, every_s in (("redd1", 3), ("redd2", 3), ("enerpi", 2), ("ukdale3", 6)):
        mains = house(data, name)["mains"]
        mains = mains.between(mains.times[0], mains.times[0] + _MOST_DAYS * DAY_S)
        homes[f"{name}, every {every_s} s"] = {"sensor.meter": mains.polled(every_s)}
    _, homes["20 plugs and three phases, every 10 s"] = built_home(
        data, START, 3 * DAY_S, plugs=20, phases=3, plug_s=10, mains_s=10
    )
    rows = []
    with TemporaryDirectory() as folder:
        path = Path(folder, "history.csv")
        for name, traces in homes.items():
            path.write_text(as_download(traces))
            options = [str(path), "--json", *(f"--mains={it}" for it in traces if "meter" in it)]
            checkouts = [_HERE, beside] if beside else [_HERE]
            turns = [[_replay_s(it, options) for it in checkouts] for _ in range(_REPEATS)]
            count = sum(len(it.times) for it in traces.values())
            ours_us, *other_us = (median(it) * 1e6 / count for it in zip(*turns, strict=True))
            rows.append(
                Row(f"{name}, per row", ours_us, "µs", other_us[0], "the other release")
                if other_us
                else Row(f"{name}, per row", ours_us, "µs")
            )
    return rows


def _replay_s(checkout: Path, options: list[str]) -> float:
    began = os.times()
    subprocess.run(
        [sys.executable, "-m", "finder_tools", "replay", *options],
        cwd=checkout,
        env=os.environ | {"PYTHONPATH": str(checkout)},
        capture_output=True,
        check=True,
    )
    # The third and fourth are the children's times, in user code and in the system.
    return sum(os.times()[2:4]) - sum(began[2:4])


def growth(data: Path) -> list[Row]:
    """Time the engine on ten times the plugs, and on ten times the days."""
    models = load_models()

    def replay_s(plugs: int, days: int) -> float:
        home, traces = built_home(
            data, START, days * DAY_S, plugs=plugs, phases=1, plug_s=10, mains_s=10
        )
        readings, began = merge(traces), time.process_time()
        replay(home, readings, models)
        return time.process_time() - began

    # It is over so soon that one run would make both ratios noisy.
    base_s, base = median(replay_s(10, 3) for _ in range(_REPEATS)), "10 plugs, 3 days"
    return [
        Row("Ten times the plugs", replay_s(100, 3), "s", base_s, base),
        Row("Ten times the days", replay_s(10, 30), "s", base_s, base),
    ]
