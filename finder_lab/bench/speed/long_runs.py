"""What months of running do to the time, the memory and the disk."""

import gc
import json
import time
import tracemalloc
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from custom_components.appliance_finder.engine import (
    BIN_S,
    DAY_S,
    MINUTE_S,
    Confirm,
    Engine,
    Home,
    Reading,
    Saved,
)
from custom_components.appliance_finder.models import load_models
from custom_components.appliance_finder.store.store import Store
from custom_components.appliance_finder.worker import Worker
from finder_tools.replay import merge
from finder_tools.trace import Trace

from .homes import START, built_home
from .rows import Row

_MONTH_DAYS = 30
_COMPARED_DAYS = 15


def a_year(data: Path) -> list[Row]:
    """Run the integration's worker for twelve months, with everything confirmed."""
    home, traces = _month(data, plugs=10, phases=1, lights=20)
    models, process_mb = load_models(), []
    with TemporaryDirectory() as folder:
        worker = Worker(Store(Path(folder), "bench"), home, models)
        for month in range(12):
            _play_month(worker, _days(traces, month))
            gc.collect()
            process_mb.append(psutil.Process().memory_info().rss / 1e6)
            Path(folder, f"{month}").write_text(json.dumps(asdict(worker.engine.save())))

        def after(months: int) -> Engine:
            saved = Saved(**json.loads(Path(folder, f"{months - 1}").read_text()))
            return Engine.restore(saved, home, models)

        # They take turns, so that whatever else the machine does slows both alike.
        plays = [_day_s(after(months), _days(traces, months)) for months in (1, 9)]
        turns = [[next(it) for it in plays] for _ in range(_COMPARED_DAYS)]
        early_ms, late_ms = (1e3 * sum(it) / _COMPARED_DAYS for it in zip(*turns, strict=True))
        early_mb, late_mb = _held_mb(after(2)), _held_mb(worker.engine)
    return [
        Row("A day in month 10", late_ms, "ms", early_ms, "month 2"),
        Row("The engine's state after month 12", late_mb, "MB", early_mb, "month 2"),
        Row("The whole process after month 12", process_mb[11], "MB", process_mb[1], "month 2"),
    ]


def a_month(data: Path) -> list[Row]:
    """Fill the large home's month, and then live through a day."""
    home, traces = _month(data, plugs=100, phases=3, lights=500)
    with TemporaryDirectory() as folder:
        worker = Worker(Store(Path(folder), "bench"), home, load_models())
        _play_month(worker, _days(traces, 0))
        began = time.process_time()
        written_mb = _live_through(worker, next(_days(traces, 1)), Path(folder))
        day_s = time.process_time() - began
    return [
        Row("The engine's state", _held_mb(worker.engine), "MB"),
        Row("Written to its store in the next day", written_mb, "MB"),
        Row("CPU in that day", day_s, "s"),
    ]


def _month(data: Path, **size: int) -> tuple[Home, dict[str, Trace]]:
    home, traces = built_home(
        data, START, _MONTH_DAYS * DAY_S, plug_s=MINUTE_S, mains_s=MINUTE_S, **size
    )
    # Without their flicker, so that a year takes minutes.
    return home, {key: Trace(it.times, it.values.round()).changes() for key, it in traces.items()}


def _days(traces: dict[str, Trace], month: int) -> Iterator[list[Reading]]:
    """Yield each day's readings. Every month has the same ones."""
    shift_s = month * _MONTH_DAYS * DAY_S
    for day in range(_MONTH_DAYS):
        start = START + day * DAY_S
        parts = {key: it.between(start, start + DAY_S) for key, it in traces.items()}
        yield merge({key: Trace(it.times + shift_s, it.values) for key, it in parts.items()})


def _play_month(worker: Worker, days: Iterator[list[Reading]]) -> None:
    worker.feed(chain.from_iterable(days))
    for it in worker.engine.suggestions():
        if not it.is_question:
            worker.command(Confirm(it.id, it.kind))
    if (view := worker.update().view) and view.failed_parts:
        raise ChildProcessError(f"these parts failed: {', '.join(view.failed_parts)}")


def _day_s(engine: Engine, days: Iterator[list[Reading]]) -> Iterator[float]:
    for readings in days:
        began = time.process_time()
        engine.feed(readings)
        yield time.process_time() - began


def _live_through(worker: Worker, readings: list[Reading], folder: Path) -> float:
    """Feed a day's readings a bin at a time, and return the megabytes written."""
    seen = {path: path.stat().st_mtime_ns for path in folder.iterdir()}
    written, done, start = 0, 0, readings[0][0]
    for bins in range(1, round(DAY_S / BIN_S) + 1):
        now = start + bins * BIN_S
        first, done = done, bisect_left(readings, now, key=lambda it: it[0])
        worker.advance(readings[first:done], now)
        worker.update()
        for path in folder.iterdir():
            if (status := path.stat()).st_mtime_ns != seen.get(path):
                seen[path] = status.st_mtime_ns
                # A disk writes whole blocks.
                written += status.st_blocks * 512
    return written / 1e6


def _held_mb(engine: Engine) -> float:
    """Return the size of the engine's state, by building it again."""
    saved = engine.save()
    gc.collect()
    tracemalloc.start()
    copy = Engine.restore(saved, engine.home, engine.models)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    del copy
    return held / 1e6
