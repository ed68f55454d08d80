"""Counts the warnings that real recordings raise, and the injected faults that are caught."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from custom_components.appliance_finder.engine import (
    DAY_S,
    HOUR_S,
    WS_PER_KWH,
    Announcement,
    Engine,
    Event,
    EventType,
    Models,
    Run,
    RunStyle,
)
from finder_tools.replay import merge
from finder_tools.table import print_table
from finder_tools.trace import Trace

from ...recordings import plug_recordings
from .marked import ONE_PLUG, PLUG, named_plug

# A fault is injected at the end of each recording that has shown this many runs.
_HISTORY_RUNS = 5
# It must be caught within this time. A television or a computer can rightly be on for a day.
_FAULT_S = 12 * HOUR_S
_SESSION_FAULT_S = 2 * DAY_S


@dataclass(slots=True)
class Tally:
    """The counts for one style."""

    recordings: int = 0
    days: float = 0.0
    warnings: int = 0
    # How long each injected fault took to be caught, or None.
    delays_s: defaultdict[EventType, list[float | None]] = field(
        default_factory=lambda: defaultdict(list)
    )


def print_warnings(data: Path, models: Models) -> None:
    """Print both sides for each style. Every warning on a real recording counts as false."""
    tallies: defaultdict[str, Tally] = defaultdict(Tally)
    for recording in plug_recordings(data):
        style = models.table.kinds[recording.kind].runs
        if style is RunStyle.STEADY:
            continue
        trace = recording.trace()
        engine = named_plug(recording.kind, trace.times[0], models)
        warnings = _warnings(engine.feed(merge({PLUG: trace})))
        delays_s = _inject_faults(engine, style, trace)
        for tally in (tallies[style], tallies["All"]):
            tally.recordings += 1
            tally.days += np.diff(trace.times)[~np.isnan(trace.values[:-1])].sum() / DAY_S
            tally.warnings += len(warnings)
            for warning, delay_s in delays_s.items():
                tally.delays_s[warning].append(delay_s)
    print_table(
        "Warnings (target: under one false per appliance in 90 days, and injected faults caught)",
        (
            "Style",
            "Recordings",
            "Days",
            "False",
            "In 90 days",
            "Left on: caught",
            "Stopped: caught",
        ),
        [
            (
                *(name, it.recordings, round(it.days), it.warnings),
                f"{90 * it.warnings / it.days:.2f}",
                _caught(it.delays_s[EventType.RUNNING_LONG]),
                _caught(it.delays_s[EventType.OVERDUE]),
            )
            for name, it in sorted(tallies.items(), key=lambda item: (item[0] == "All", item[0]))
        ],
    )


def _warnings(events: Iterable[Event]) -> list[Announcement]:
    types = (EventType.RUNNING_LONG, EventType.OVERDUE)
    return [event for event in events if isinstance(event, Announcement) and event.type in types]


def _inject_faults(engine: Engine, style: RunStyle, trace: Trace) -> dict[EventType, float | None]:
    """Play each fault after the recording, and return how soon its warning came."""
    past = engine.runs(engine.load_on(PLUG))
    if len(past) < _HISTORY_RUNS:
        return {}
    usual = sorted(past, key=lambda run: run.energy_kwh)[len(past) // 2]
    length_s = _SESSION_FAULT_S if style is RunStyle.SESSION else _FAULT_S
    # A long outage comes first, so that no run of the recording is still open.
    end, onset = engine.now, engine.now + 3 * HOUR_S
    faults = {EventType.RUNNING_LONG: _left_on(trace, usual, style, onset, length_s)}
    if style is RunStyle.CYCLING:
        faults[EventType.OVERDUE] = Trace(np.array([onset]), np.zeros(1))
    saved, delays_s = engine.save(), {}
    for warning, fault in faults.items():
        copy = Engine.restore(saved, ONE_PLUG, engine.models)
        readings = [(end, PLUG, None), *merge({PLUG: fault})]
        raised = _warnings(copy.feed(readings) + copy.advance(onset + length_s))
        delays_s[warning] = next((it.at - onset for it in raised if it.type is warning), None)
    return delays_s


def _left_on(trace: Trace, usual: Run, style: RunStyle, onset: float, length_s: float) -> Trace:
    """Return a usual run that never ends: a thermostat's pulses repeat, and other power holds."""
    if style is not RunStyle.PULSED:
        return Trace(
            np.array([onset]), np.array([usual.energy_kwh * WS_PER_KWH / usual.duration_s])
        )
    offsets_s = np.arange(0, length_s, 5.0)
    return Trace(onset + offsets_s, trace.at(usual.start + offsets_s % usual.duration_s)).changes()


def _caught(delays_s: list[float | None]) -> str:
    caught_s = [delay_s for delay_s in delays_s if delay_s is not None]
    median = f", after {np.median(caught_s) / HOUR_S:.1f} h" if caught_s else ""
    return f"{len(caught_s)} of {len(delays_s)}{median}" if delays_s else ""
