"""The speed of replay, and what a year does to memory and the disk."""

import csv
import gc
import io
import time
import tracemalloc
from bisect import bisect_left
from collections.abc import Callable
from contextlib import redirect_stdout
from datetime import datetime
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from custom_components.appliance_finder.engine import (
    BIN_S,
    DAY_S,
    Engine,
    Models,
    Reading,
    commands,
)
from custom_components.appliance_finder.models import load_models
from custom_components.appliance_finder.store.store import Store
from custom_components.appliance_finder.worker import Worker
from finder_tools import cli
from finder_tools.download import as_download
from finder_tools.replay import merge, replay

from ...recordings import house
from .homes import built_home
from .rows import Row

_START = 1772409600.0
_MONTH_DAYS = 30


def _cpu_s(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def _only_parse(path: Path) -> None:
    """The least that any Python program must do with a download."""
    with path.open(newline="") as file:
        for row in csv.DictReader(file):
            datetime.fromisoformat(row["last_changed"]).timestamp()


def replay_speed(data: Path) -> list[Row]:
    """Time the command on 3 s meters, and the engine as the home or the period grows."""
    rows = []
    with TemporaryDirectory() as folder, redirect_stdout(io.StringIO()):
        for name in ("redd1", "redd2"):
            mains = house(data, name)["mains"].polled(3)
            path = Path(folder, "history.csv")
            path.write_text(as_download({"sensor.mains": mains}))
            arguments = ["replay", str(path), "--mains", "sensor.mains", "--json"]
            ours_s = _cpu_s(partial(cli.main, arguments))
            parse_s = _cpu_s(partial(_only_parse, path))
            each = 1e6 / len(mains.times)
            measure = f"`replay` of {name}, per reading"
            rows.append(Row(measure, ours_s * each, "µs", parse_s * each, "parsing the file"))
    models = load_models()

    def replay_s(plugs: int, days: int, repeats: int = 1) -> float:
        home, traces = built_home(
            data, _START, days * DAY_S, plugs=plugs, phases=1, plug_s=10, mains_s=10
        )
        readings = merge(traces)
        return median(_cpu_s(lambda: replay(home, readings, models)) for _ in range(repeats))

    # It is over so soon that one run would make both ratios noisy.
    base_s, base = replay_s(10, 3, repeats=5), "10 plugs, 3 days"
    return [
        *rows,
        Row("Ten times the plugs", replay_s(100, 3), "s", base_s, base),
        Row("Ten times the days", replay_s(10, 30), "s", base_s, base),
    ]


def a_year(data: Path) -> list[Row]:
    """Run the integration's worker for twelve months, with everything confirmed."""
    home, traces = built_home(
        data, _START, _MONTH_DAYS * DAY_S, plugs=100, phases=3, plug_s=60, mains_s=30
    )
    # Without their flicker, so that a year takes minutes.
    month = merge(
        {key: type(it)(it.times, it.values.round()).changes() for key, it in traces.items()}
    )
    models, held_mb = load_models(), []
    with TemporaryDirectory() as folder:
        worker = Worker(Store(Path(folder), "bench"), home, models)
        for number in range(12):
            shift_s = number * _MONTH_DAYS * DAY_S
            readings = [(time + shift_s, sensor, value) for time, sensor, value in month]
            live_from = bisect_left(month, (month[-1][0] - DAY_S,)) if number == 11 else len(month)
            worker.feed(readings[:live_from])
            for it in worker.engine.suggestions():
                if not it.is_question:
                    worker.command(commands.Confirm(it.id, it.kind))
            worker.update()
            held_mb.append(_held_mb(worker.engine, models))
        written_mb = _live_through(worker, readings[live_from:], Path(folder))
    return [
        Row("The engine's memory in month 12", held_mb[11], "MB", held_mb[1], "month 2"),
        Row("Written to its store on the last day", written_mb, "MB"),
    ]


def _live_through(worker: Worker, readings: list[Reading], folder: Path) -> float:
    """Feed readings as they come live, and return the megabytes written."""
    seen = {path: path.stat().st_mtime_ns for path in folder.iterdir()}
    written, done = 0, 0
    for index, (now, _, _) in enumerate(readings):
        if now - readings[done][0] >= BIN_S / 6:
            worker.advance(readings[done:index], now)
            worker.update()
            done = index
            for path in folder.iterdir():
                if (status := path.stat()).st_mtime_ns != seen.get(path):
                    seen[path] = status.st_mtime_ns
                    # A disk writes whole blocks.
                    written += status.st_blocks * 512
    worker.feed(readings[done:])
    return written / 1e6


def _held_mb(engine: Engine, models: Models) -> float:
    """Return the size of the engine's state, by building it again."""
    saved = engine.save()
    gc.collect()
    tracemalloc.start()
    copy = Engine.restore(saved, engine.home, models)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    del copy
    return held / 1e6
