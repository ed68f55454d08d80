"""What the networks read and write. Training shares this file, so it keeps to Python 3.11.

Arrays are (window, bin), or (window, bin, channel).
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Array = NDArray[np.float32]

KINDS = ("fridge", "kettle", "microwave", "dishwasher", "washing_machine", "dryer")
# The outputs: a logit for each kind's share, one for all other loads, then one for whether each
# kind is in the middle of a run.
SHARES = len(KINDS) + 1
OUTPUTS = SHARES + len(KINDS)
WINDOW_BINS = 512
# The live estimate is made often, so it reads half as much.
LIVE_WINDOW_BINS = WINDOW_BINS // 2
# The floor is not quite the lowest bin: a plug that reports late digs a brief hole in the mains.
FLOOR_RANK = 8
# Whatever is narrower than each of these many bins gets a channel of its own.
PULSE_BINS = (4, 16, 64, 256)
# For each kind, the pulse channel that its work fits in, and how closely its steps repeat.
KIND_PULSES = (3, 1, 1, 2, 2, 3)
KIND_SPREADS = np.array([0.2, 0.07, 0.09, 0.07, 0.1, 0.1], np.float32)[:, None]
# A drift is a slope that is kept up for most of this many bins.
DRIFT_BINS = 17
CHANNELS = 17 + 2 * len(PULSE_BINS) + 4 * len(KINDS)


def above_floor(power_w: Array) -> Array:
    """Return the power that is shared out: all above the floor of each window."""
    floor_w = np.partition(power_w, FLOOR_RANK, axis=1)[:, FLOOR_RANK, None]
    excess_w: Array = np.maximum(power_w - floor_w, 0)
    return excess_w


def channels(excess_w: Array, levels_w: Array) -> Array:
    """Return the input of the network that names the kinds.

    Levels and steps come both compressed, which shows a fridge, and in proportion, which tells a
    2.0 kW heater from a 2.4 kW one. `levels_w` is (window, kind): the step by which this home's
    appliance switches off, or zero where that is not known.
    """
    into_w, out_of_w, wide_w = steps(excess_w)
    found = [np.log1p(excess_w / 20) / 2 - 1, _proportional(excess_w)]
    for step_w in (into_w, out_of_w, into_w + out_of_w, wide_w):
        found += [np.arcsinh(step_w / 15) / 2, _proportional(step_w)]
    found.append(np.log1p(np.minimum(np.abs(into_w), np.abs(out_of_w)) / 4) / 2)
    pulses_w = pulses(excess_w)
    for pulse_w in pulses_w:
        found += [np.log1p(pulse_w / 20) / 2, _proportional(pulse_w)]
    known, level_w = levels_w[..., None] > 0, np.maximum(levels_w[..., None], 1)
    pulse_w = np.stack([pulses_w[index] for index in KIND_PULSES], axis=1)
    against_levels = (
        match((into_w + out_of_w)[:, None] / level_w, KIND_SPREADS),
        match(wide_w[:, None] / level_w, KIND_SPREADS),
        np.tanh(3 * (pulse_w / level_w - 1)),
        level_w / np.maximum(excess_w[:, None], level_w),
    )
    parts = np.stack(found, 1), *(known * it for it in against_levels), _steadied(excess_w, into_w)
    return np.ascontiguousarray(np.concatenate(parts, axis=1).transpose(0, 2, 1))


def _steadied(excess_w: Array, into_w: Array) -> Array:
    """Return some channels of the mains without its drift, under which a fridge has no shape."""
    margin = np.zeros((len(into_w), DRIFT_BINS // 2), np.float32)
    around_w = sliding_window_view(np.concatenate([margin, into_w, margin], axis=1), DRIFT_BINS, 1)
    slope_w = np.sort(around_w)[..., DRIFT_BINS // 2]
    steady_w = excess_w - slope_w.cumsum(1)
    steady_w -= steady_w.min(1, keepdims=True)
    pulses_w = pulses(steady_w, PULSE_BINS[2:])
    changes_w = slope_w, *steps(steady_w)[:2]
    return np.stack(
        [
            *(np.log1p(it / 20) / 2 for it in (steady_w, *pulses_w)),
            *(np.arcsinh(it / 8) / 2 for it in changes_w),
        ],
        1,
    )


def match(levels: Array, spread: Array | float) -> Array:
    """Return how nearly each step is one level, up or down."""
    miss = (np.abs(levels) - 1) / spread
    match: Array = np.copysign(3, levels) / (1 + miss * miss)
    return match


def _proportional(power_w: Array) -> Array:
    """Return kilowatts, levelling off above what a household socket can give."""
    kilowatts: Array = 5 * np.tanh(power_w / 5000)
    return kilowatts


def steps(rows: Array) -> tuple[Array, Array, Array]:
    """Return the change into each bin, out of it, and across the five around it.

    A switching in mid-bin is split between the first two. A slow meter spreads it further.
    """
    wide = np.concatenate([rows[:, :1], rows[:, :1], rows, rows[:, -1:], rows[:, -1:]], axis=1)
    return rows - wide[:, 1:-3], wide[:, 3:-1] - rows, wide[:, 4:] - wide[:, :-4]


def pulses(rows: Array, widths: tuple[int, ...] = PULSE_BINS) -> list[Array]:
    """Return the peaks that are narrower than each of some numbers of bins.

    Beyond its ends a row counts as zero, so a load that has just come on is a narrow peak.
    """
    peaks = []
    for bins in widths:
        margin = np.zeros((len(rows), bins - 1), np.float32)
        opened = np.concatenate([margin, rows, margin], axis=1)
        for extreme in (np.minimum, np.maximum):
            for shift in (1 << power for power in range(bins.bit_length() - 1)):
                opened = extreme(opened[:, :-shift], opened[:, shift:])
        peaks.append(rows - opened)
    return peaks
