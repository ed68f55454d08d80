"""Draws the shape of a day's largest use, and asks the residual network what it looks like.

The forest reads statistics that were thought of beforehand. The network reads the curve, so the two
make different mistakes. Five views of the day, each at its own scale, lie end to end in one window.
"""

import numpy as np

from ..residual import ResidualNetwork
from ..units import DAY_S, HOUR_S, MINUTE_S, Floats, Floats32
from .forest import LEAST_VOTE, Arrays, probabilities
from .signal import Signal, Spans, median

# The edges of each view's bins. Time is on a log scale around the switchings, so that one view
# holds the inrush, the boot and the warm-up, and another the shut-down and the fan that runs on.
_AROUND_ON_S = np.concatenate([[-60, -10, 0], np.geomspace(2, 3 * HOUR_S, 46)])
_AROUND_OFF_S = np.concatenate([-np.geomspace(20 * MINUTE_S, 3, 11), [0, 5, 20, 80, 300, 1200]])
_OF_THE_USE = np.linspace(-0.05, 1.05, 49)
_AROUND_MIDDLE_S = np.linspace(-4 * MINUTE_S, 4 * MINUTE_S, 33)
_OF_THE_DAY_S = np.linspace(0, DAY_S, 49)
# The network takes this many bins as one step.
_BINS_A_STEP = 8
# How many steps each view takes.
VIEW_STEPS = (6, 2, 6, 4, 6)
_STEPS = sum(VIEW_STEPS)
# Convolutions do not know where they are, so slow waves tell them which view they are reading.
_POSITIONS = np.cos(np.pi * np.outer((np.arange(_STEPS) + 0.5) / _STEPS, np.arange(1, 9)))
# Differences up to about this share of the use's level count in proportion, larger ones by ratio.
_FINE_SHARE = 1 / 30


def window(signal: Signal, uses: Spans, day_start: float) -> Floats32:
    """Return the network's input, as (step, channel). A day without a use is shown whole."""
    start, end = 0.0, signal.seen_s
    if uses:
        largest = signal.energy_ws(uses.starts, uses.ends).argmax()
        start, end = uses.starts[largest], uses.ends[largest]
    inside = slice(*np.searchsorted(signal.edges_s, [start, end]))
    power_w = signal.power_w[inside]
    level_w = median(power_w, power_w * signal.durations_s[inside]) + 0.1
    views_s = (
        start + _AROUND_ON_S,
        end + _AROUND_OFF_S,
        start + (end - start) * _OF_THE_USE,
        (start + end) / 2 + _AROUND_MIDDLE_S,
        signal.clock_s(day_start + _OF_THE_DAY_S),
    )
    opens_s = np.concatenate([edges[:-1] for edges in views_s])
    # The signal's clock stands still while the plug is away, and a bin needs some length.
    closes_s = np.maximum(np.concatenate([edges[1:] for edges in views_s]), opens_s + 1e-3)
    bins = _channels(signal, opens_s, closes_s, level_w)
    return np.hstack([bins.reshape(-1, _BINS_A_STEP * bins.shape[1]), _POSITIONS], dtype=np.float32)


def _channels(signal: Signal, opens_s: Floats, closes_s: Floats, level_w: float) -> Floats:
    """Return each bin's power, and how it departs from the level, the last bin and a flat line."""
    means_w = signal.mean_w(opens_s, closes_s).clip(0)
    # Nothing is drawn before the signal or after it.
    power_w = np.concatenate([[0], signal.power_w, [0, 0]])
    firsts = np.searchsorted(signal.edges_s, opens_s, "right")
    lasts = np.maximum(np.searchsorted(signal.edges_s, closes_s), firsts)
    bounds = np.column_stack([firsts, lasts + 1]).ravel()
    highs_w = np.maximum.reduceat(power_w, bounds)[::2]
    lows_w = np.minimum.reduceat(power_w, bounds)[::2]
    travelled_w = np.append(0, np.abs(np.diff(power_w)).cumsum())
    departures_w = np.column_stack(
        [
            means_w - level_w,
            np.diff(means_w, prepend=means_w[0]),
            highs_w - means_w,
            means_w - lows_w,
            travelled_w[lasts] - travelled_w[firsts] - (highs_w - lows_w),
        ]
    )
    return np.column_stack(
        [np.log1p(means_w) / 2 - 1.5, np.arcsinh(departures_w / (_FINE_SHARE * level_w)) / 2]
    )


def logits(network: Arrays, windows: Floats32) -> Floats32:
    """Return the network's output for each window and kind."""
    layers = ResidualNetwork(network)
    return layers.logits(layers.features(windows.astype(np.float32)).mean(axis=1))


def opinion(network: Arrays, seen: Floats32) -> dict[str, float]:
    """Return the chance of each kind that a window could be, or nothing without a network.

    This is stored in place of the window. It is far smaller, and means the same to a later network.
    """
    if not network:
        return {}
    (chances,) = probabilities(logits(network, seen[None]).astype(np.float64))
    named = zip(network["kinds"].tolist(), chances.round(3).tolist(), strict=True)
    return {kind: chance for kind, chance in named if chance >= LEAST_VOTE}
