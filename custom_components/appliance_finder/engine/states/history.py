"""Reads the entities' levels out of the days of the mains, and puts a newcomer's past in."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..evidence import Evidence, MainsDay
from ..units import Floats32
from .log import Log


def read_logs(evidence: Evidence, now: float) -> dict[str, Log]:
    """Return the levels of every entity that the evidence knows."""
    days = evidence.mains_until(now)
    found: defaultdict[str, list[tuple[int, Floats32]]] = defaultdict(list)
    for number, day in enumerate(days):
        for entity, rows in day.states.items():
            found[entity].append((number, rows))
    starts, logs = np.array([day.start for day in days]), {}
    for entity, parts in found.items():
        rows = np.vstack([rows for _, rows in parts]).astype(np.float64)
        numbers = np.repeat([it for it, _ in parts], [len(it) for _, it in parts])
        # A day that does not open with an entity's level found it off.
        unopened = np.delete(starts, numbers[rows[:, 0] == 0])
        # A clock that was put back leaves changes in what is then the future.
        past = starts[numbers] + rows[:, 0] <= np.append(starts[1:], now)[numbers]
        times = np.append(unopened, (starts[numbers] + rows[:, 0])[past])
        levels = np.append(0 * unopened, rows[past, 1].round(2))
        order = np.argsort(times, kind="stable")
        logs[entity] = Log.of(times[order], levels[order])
    for entity, level in evidence.levels.items():
        logs.setdefault(entity, Log()).add(now, level)
    return logs


def put_logs(evidence: Evidence, logs: Mapping[str, Log], now: float) -> None:
    """Give the days some entities' levels, from the last change that they have of each.

    What was seen live stays, because the recorder keeps less: it has no brightness.
    """
    had = {key: it.times[-1] for key, it in read_logs(evidence, now).items() if it.times}
    since = {key: max(it.times[0], had.get(key, 0.0)) for key, it in logs.items() if it.times}

    def with_logs(day: MainsDay) -> MainsDay:
        states = dict(day.states)
        known = {key: it for key, it in logs.items() if since.get(key, day.end) < day.end}
        for entity, log in known.items():
            times, levels = log.between(max(day.start, since[entity]), day.end)
            rows = np.column_stack([times - day.start, levels]).astype(np.float32)
            earlier = states.get(entity, rows[:0])
            states[entity] = np.vstack([earlier[earlier[:, 0] < rows[0, 0]], rows])
        return replace(day, states=states) if known else day

    evidence.mains_days = {name: with_logs(day) for name, day in evidence.mains_days.items()}
    evidence.mains_today = evidence.mains_today and with_logs(evidence.mains_today)
    evidence.levels |= {entity: log.latest for entity, log in logs.items()}
