"""Describes a day of one plug, or part of a day, as the numbers that the forest reads.

To EDIM's features it adds the shape of each use, which says more about a kind than totals do.
Watts and seconds are on log scales, so that equal differences are equal ratios.
"""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from enum import IntEnum

import numpy as np

from .. import standby
from ..units import DAY_S, HOUR_S, MINUTE_S, Floats, Floats32
from . import edim, shape
from .signal import Signal, Spans, median, quantiles

# Days start at this local time, when a use is least likely to be cut in two.
DAY_STARTS_S = 4 * HOUR_S
# Standby is the lowest level that is held this long, and "on" is clearly above it.
STANDBY_HELD_S = 2 * MINUTE_S
ABOVE_STANDBY_W = 3.5
ABOVE_STANDBY_SHARE = 0.25
# No standby draws this much: such a plug is on all the time.
MOST_STANDBY_W = 45.0
# A plug that never reaches this has nothing on it.
NOTHING_W = 2.5
# Less than this above standby is a blip, such as a display lighting up.
LEAST_USE_WS = 600.0
# Pauses shorter than this are part of one use.
PAUSE_S = 10 * MINUTE_S
# Above this share of its working level, the main element or motor is on.
HEAVY_SHARE = 0.6
SLICES = 8


class Activity(IntEnum):
    """How much a day can say about what is on the plug."""

    TRICKLE = 1
    STANDING = 2  # above EDIM's threshold, but never switched on or off
    USED = 3


@dataclass(frozen=True, slots=True)
class Description:
    """What was made of a day."""

    activity: Activity
    energy_ws: float
    features: Floats32
    window: Floats32
    # In real time.
    uses: Spans
    peaks_w: Floats


@dataclass(frozen=True, slots=True)
class _Day:
    signal: Signal
    standby_w: float
    on_w: float
    on: Spans
    uses: Spans
    # The level at which most of its energy is used.
    working_w: float


type _Named = dict[str, float]


def describe(signal: Signal, day_start: float) -> Description | None:
    """Describe the part of a day that a signal covers, unless it shows nothing at all."""
    if not signal.seen_s or signal.power_w.max() < NOTHING_W:
        return None
    day = _segment(signal)
    values = list(_named_features(day, day_start).values())
    return Description(
        _activity(day),
        round(signal.used_ws[-1]),
        # Half precision is plenty, and compresses to half the size in storage.
        np.array(values, dtype=np.float16).astype(np.float32),
        shape.window(signal, day.uses, day_start),
        signal.real(day.uses),
        signal.peaks_w(day.uses),
    )


def feature_names() -> list[str]:
    """Return the name of each feature, in order."""
    return list(_named_features(_segment(Signal.of(np.zeros(1), np.ones(1), DAY_S)), 0.0))


def _segment(signal: Signal) -> _Day:
    power_w = signal.power_w
    held_w = power_w[signal.durations_s >= STANDBY_HELD_S]
    # One day is short, so any level that it has held for a while counts too.
    standby_w = float(held_w.min(initial=standby.standby_w(power_w, signal.durations_s)))
    on_w = edim.ON_W
    if standby_w <= MOST_STANDBY_W:
        on_w = max(on_w, standby_w + max(ABOVE_STANDBY_W, ABOVE_STANDBY_SHARE * standby_w))
    on = edim.on_off_times(signal, on_w)
    uses = on.joined(PAUSE_S)
    extra_ws = signal.energy_ws(uses.starts, uses.ends) - min(standby_w, on_w) * uses.durations_s
    above_ws = np.maximum(power_w - on_w, 1e-6) * signal.durations_s
    working_w = float(quantiles(power_w, (0.7,), above_ws)[0])
    return _Day(signal, standby_w, on_w, on, uses.only(extra_ws >= LEAST_USE_WS), working_w + 0.1)


def _activity(day: _Day) -> Activity:
    if day.uses and (day.standby_w <= MOST_STANDBY_W or day.working_w > 2 * day.standby_w):
        return Activity.USED
    return Activity.STANDING if day.standby_w > edim.ON_W else Activity.TRICKLE


def _named_features(day: _Day, day_start: float) -> _Named:
    paper = edim.device_features(day.signal, day.on_w)
    return {
        **{item.name: _log(getattr(paper, item.name)) for item in fields(paper)},
        **_levels(day),
        **_rhythm("on", day.signal, day.on),
        **_heavy(day),
        **_uses(day),
        **_edges(day),
        **_texture(day),
        **_times_of_day(day, day_start),
    }


def _log(value: float) -> float:
    return float(np.log1p(value))


def _series(name: str, values: Iterable[float]) -> _Named:
    return {f"{name}_{index}": value for index, value in enumerate(values)}


def _squash(shares: Floats) -> Floats:
    """Spread out the small shares, keeping their sign: 1% and 3% differ as much as 10% and 30%."""
    return np.arcsinh(shares * 100)


def _spread(values: Floats) -> float:
    """Return how much the middle half of the values differ, or -1 for too few to say."""
    if len(values) < 3:
        return -1.0
    low, high = quantiles(values, (0.25, 0.76))
    return _log(100 * (high - low) / (high + low))


def _levels(day: _Day) -> _Named:
    signal = day.signal
    on = signal.power_w > (day.on_w if day.uses else -1)
    power_w, durations_s = signal.power_w[on], signal.durations_s[on]
    levels_w = quantiles(power_w, (0.05, 0.25, 0.5, 0.75, 0.95, 0.995), durations_s)
    middle_w = levels_w[2] + 0.1
    bands = np.searchsorted([0.03, 0.1, 0.3, 0.6, 0.85, 0.96, 1.04, 1.2], power_w / day.working_w)
    off = signal.power_w <= day.on_w
    idle_w = quantiles(signal.power_w[off], (0.5, 0.98), signal.durations_s[off])
    return {
        "seen": _log(signal.seen_s),
        # How fast the plug reports, without which a missing inrush would say something.
        "shortest_step": _log(signal.durations_s[1:-1].min(initial=MINUTE_S)),
        "standby_level": _log(day.standby_w),
        "working_level": _log(day.working_w),
        "peak_over_working": _log(100 * max(signal.power_w.max() / day.working_w - 1, 0)),
        "on_share": float(day.on.durations_s.sum()) / signal.seen_s,
        **_series("idle", np.log1p(idle_w)),
        **_series("level", np.log1p(levels_w)),
        **_series("around_middle", _squash(np.delete(levels_w, 2) / middle_w - 1)),
        **_series("band", _squash(np.bincount(bands, durations_s, 9) / durations_s.sum())),
    }


def _rhythm(name: str, signal: Signal, spans: Spans) -> _Named:
    durations_s, gaps_s = spans.durations_s, spans.gaps_s
    means_w = signal.mean_w(spans.starts, spans.ends)
    return {
        f"{name}_rate": _log(len(spans) * DAY_S / signal.seen_s),
        f"{name}_duration_spread": _spread(durations_s),
        f"{name}_gap_spread": _spread(gaps_s),
        f"{name}_level_spread": _spread(means_w),
        f"{name}_short_gaps": _log(((gaps_s > MINUTE_S) & (gaps_s < HOUR_S)).sum()),
        **_series(f"{name}_duration", np.log1p(quantiles(durations_s, (0.15, 0.5, 1.0)))),
        **_series(f"{name}_gap", np.log1p(quantiles(gaps_s, (0.15, 0.5, 0.9)))),
    }


def _heavy(day: _Day) -> _Named:
    signal = day.signal
    chosen = signal.power_w > max(HEAVY_SHARE * day.working_w, day.on_w)
    heavy = signal.spans(chosen)
    durations_s = heavy.durations_s
    low_w, high_w = quantiles(signal.power_w[chosen], (0.15, 0.85), signal.durations_s[chosen])
    light = (signal.power_w > day.on_w) & ~chosen
    light_w = quantiles(signal.power_w[light], (0.2, 0.5, 0.9), signal.durations_s[light])
    return {
        **_rhythm("heavy", signal, heavy),
        "heavy_typical": _log(median(durations_s, durations_s)),
        "heavy_per_use": _log(len(heavy) / max(len(day.uses), 1)),
        "heavy_share": float(durations_s.sum() / max(day.on.joined(PAUSE_S).durations_s.sum(), 1)),
        "heavy_ripple": _log(300 * (high_w - low_w) / day.working_w),
        "light_per_use": _log(signal.durations_s[light].sum() / max(len(day.uses), 1)),
        **_series("light_level", np.log1p(light_w)),
    }


def _uses(day: _Day) -> _Named:
    signal, uses = day.signal, day.uses
    energies_ws = signal.energy_ws(uses.starts, uses.ends)
    outline = np.zeros(SLICES)
    if uses:
        largest = energies_ws.argmax()
        edges_s = np.linspace(uses.starts[largest], uses.ends[largest], SLICES + 1)
        outline = signal.mean_w(edges_s[:-1], edges_s[1:]) / day.working_w
    return {
        "use_count": _log(len(uses)),
        "use_peak": _log(median(signal.peaks_w(uses), energies_ws)),
        "use_longest_gap": _log(
            np.max(np.append(uses.starts, signal.seen_s) - np.append(0, uses.ends))
        ),
        "quiet_for": _log(min(signal.seen_s - uses.ends.max(initial=0), HOUR_S)),
        **_series("use_duration", np.log1p(quantiles(uses.durations_s, (0.5, 1.0)))),
        **_series("use_energy", np.log1p(quantiles(energies_ws, (0.5, 1.0)))),
        **_series("outline", np.sqrt(outline)),
    }


# Windows after switching on and before switching off: inrush, booting, warming up, running down.
_AFTER_ON_S = np.array([[0, 6], [6, 20], [20, 60], [60, 180], [180, 600], [600, 1200]])
_BEFORE_OFF_S = np.array([[-180, -60], [-60, -15], [-15, 0]])


def _edges(day: _Day) -> _Named:
    signal = day.signal
    whole = (day.on.starts > 0) & (day.on.durations_s >= 20)
    spans = day.on.only(whole & (day.on.durations_s >= day.on.durations_s.max(initial=0) / 10))
    if not spans:
        return _series("edge", np.zeros(len(_AFTER_ON_S) + len(_BEFORE_OFF_S)))
    starts, ends = spans.starts[:, None, None], spans.ends[:, None, None]
    windows = np.concatenate([starts + _AFTER_ON_S, ends + _BEFORE_OFF_S], axis=1)
    opens = np.clip(windows[..., 0], starts[..., 0], ends[..., 0] - 1)
    closes = np.clip(windows[..., 1], opens + 1, ends[..., 0])
    settled_w = signal.mean_w(spans.starts, np.minimum(spans.ends, spans.starts + HOUR_S / 2))
    last_w = signal.mean_w(np.maximum(spans.starts, spans.ends - PAUSE_S), spans.ends)
    against_w = np.repeat([settled_w, last_w], [len(_AFTER_ON_S), len(_BEFORE_OFF_S)], axis=0).T
    return _series("edge", _squash(signal.mean_w(opens, closes) / against_w - 1).mean(axis=0))


def _texture(day: _Day) -> _Named:
    signal = day.signal
    on_w = day.on_w if day.uses else -1
    on = signal.power_w > on_w
    on_s = signal.durations_s[on].sum()
    steps_w = np.abs(np.diff(signal.power_w))[on[1:] & on[:-1]]
    edges_s = np.arange(0, signal.seen_s, MINUTE_S, dtype=np.float64)
    minutes_w = signal.mean_w(edges_s[:-1], edges_s[1:])
    # A minute next to an idle one holds a switching, not the load's own restlessness.
    busy = minutes_w > on_w
    minutes_w = minutes_w[1:-1][busy[:-2] & busy[1:-1] & busy[2:]] + 0.1
    named = _series(
        "steps", [_log(np.count_nonzero(steps_w > w) * HOUR_S / on_s) for w in (4, 12, 40, 300)]
    )
    for lag in (1, 8, 40):
        moves = np.abs(np.log(minutes_w[lag:] / minutes_w[:-lag]))
        named |= _series(f"moves_{lag}", _squash(quantiles(moves, (0.5, 0.8, 0.97))))
    bumps = np.log(minutes_w[2:-2] ** 2 / (minutes_w[:-4] * minutes_w[4:]))
    named["bumps_up"] = float((bumps**3).sum() / (np.abs(bumps**3).sum() + 1e-3))
    return named


def _times_of_day(day: _Day, day_start: float) -> _Named:
    edges = day_start + HOUR_S * np.array([0, 2, 6, 10, 14, 18, 21, 24])
    used_ws = edim.energy_consumption_ws(day.signal, edges)
    return _series("time_of_day", used_ws / (used_ws.sum() + 1))


WORKING_LEVEL = feature_names().index("working_level")
# The most that a day draws while it is off, and the least while it is on.
LOW_LEVELS = [feature_names().index(name) for name in ("idle_1", "level_0")]
