"""`bench insights`: how often a lasting rise is told, and how often one is told unprovoked.

The rules are given each recording's own hours, without the rest of the engine.
"""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from custom_components.appliance_finder.engine import DAY_S, HOUR_S, Floats
from custom_components.appliance_finder.engine.insights import rises
from finder_tools.table import print_table
from finder_tools.trace import Trace

from ..recordings import plug_recordings, read_channels

_LOOK_HOURS = round(rises.LOOK_EVERY_S / HOUR_S)
_SPAN_HOURS, _FIRST_HOUR, _WITHIN_HOURS = rises.DAYS * 24, 7 * 24, 4 * 24


def main(data: Path) -> None:
    """Print the scores."""
    houses = [read_channels(path) for path in sorted((data / "houses").glob("*.parquet"))]
    lows_w = [rises.lowest_by_hour(_means(it["mains"], 300), 12) for it in houses if "mains" in it]
    fridges = [it.trace() for it in plug_recordings(data) if it.kind == "fridge"]
    # The fridges of REDD are among the plugs already.
    lengths = {len(it.times) for it in fridges}
    fridges += [
        it["fridge"] for it in houses if "fridge" in it and len(it["fridge"].times) not in lengths
    ]
    means_w = [_means(it, HOUR_S) for it in fridges]
    header = (
        "Rise",
        "Recordings",
        "Days",
        "Told in four days",
        "Mean of recordings",
        "Unprovoked in 90 days",
    )
    rows = [
        ("Always-on, 50 W", *_scores(rises.ALWAYS_ON, lows_w, lambda it: it + 50)),
        ("A fridge, 40%", *_scores(rises.FRIDGE, means_w, lambda it: it * 1.4)),
    ]
    print_table("Lasting rises", header, rows)


def _means(trace: Trace, step_s: float) -> Floats:
    count = int((trace.times[-1] - trace.times[0]) // HOUR_S * HOUR_S / step_s)
    known = Trace(trace.times, np.isfinite(trace.values) * 1.0).means(trace.times[0], step_s, count)
    return np.where(known > 0.9, trace.means(trace.times[0], step_s, count), np.nan)


def _told(rule: rises.Rule, hours_w: Floats, ends: range) -> Iterator[bool]:
    """Yield, for each look at which it can judge, whether it tells of a new rise."""
    padded_w, told = np.append(np.full(_SPAN_HOURS, np.nan), hours_w), None
    for end in ends:
        days_w, before = rule.days(padded_w[end : end + _SPAN_HOURS]), told
        told = rule.review(days_w, end * HOUR_S, told)
        if np.isfinite(days_w[-rises.RECENT_DAYS :]).all() and np.isfinite(days_w).sum() >= 10:
            yield told is not None and told is not before


def _scores(
    rule: rises.Rule, recordings: list[Floats], raised: Callable[[Floats], Floats]
) -> tuple[object, ...]:
    """Begin a rise on each day in turn, and play each recording as it is."""
    hits, unprovoked = list[list[bool]](), list[bool]()
    for hours_w in recordings:
        unprovoked += _told(rule, hours_w, range(0, len(hours_w), _LOOK_HOURS))
        trials = []
        for start in range(_FIRST_HOUR, len(hours_w) - _WITHIN_HOURS, 25):
            more_w = np.append(hours_w[:start], raised(hours_w[start : start + _WITHIN_HOURS]))
            first = start + _LOOK_HOURS - start % _LOOK_HOURS
            if looks := list(_told(rule, more_w, range(first, len(more_w) + 1, _LOOK_HOURS))):
                trials.append(any(looks))
        hits += [trials] if trials else []
    days = len(unprovoked) * rises.LOOK_EVERY_S / DAY_S
    pooled, mean = np.concatenate(hits).mean(), np.mean([np.mean(it) for it in hits])
    return (
        len(hits),
        round(days),
        f"{pooled:.0%}",
        f"{mean:.0%}",
        f"{90 * sum(unprovoked) / days:.1f}",
    )
