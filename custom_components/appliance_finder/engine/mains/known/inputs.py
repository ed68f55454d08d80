"""What the network reads and writes. Training shares this file, so it keeps to Python 3.11."""

import numpy as np
from numpy.typing import NDArray

KINDS = ("fridge", "kettle", "microwave", "dishwasher", "washing_machine", "dryer")
# The network has a slot for each kind, and a spare one for any load whose level it is told.
SPARE = len(KINDS)
SLOTS = SPARE + 1
# The outputs: a logit for each slot's share, one for all other loads, then one for whether each
# slot is in the middle of a run.
SHARES = SLOTS + 1
OUTPUTS = SHARES + SLOTS
WINDOW_BINS = 512
# The live estimate is made often, so it reads half as much.
LIVE_WINDOW_BINS = WINDOW_BINS // 2
# The floor is not quite the lowest bin: a plug that reports late digs a brief hole in the mains.
FLOOR_RANK = 8
# Whatever is narrower than each of these many bins gets a channel of its own.
PULSE_BINS = (4, 16, 64, 256)
# For each slot, the pulse channel that its work fits in, and how closely its steps repeat.
SLOT_PULSES = (3, 1, 1, 2, 2, 3, 2)
SLOT_SPREADS = np.array([0.2, 0.07, 0.09, 0.07, 0.1, 0.1, 0.08], np.float32)[:, None]
CHANNELS = 9 + 2 * len(PULSE_BINS) + 3 * SLOTS


def above_floor(power_w: NDArray[np.float32]) -> NDArray[np.float32]:
    """Return the power that is shared out: all above the floor of each window (row)."""
    floor_w = np.partition(power_w, FLOOR_RANK, axis=1)[:, FLOOR_RANK, None]
    excess_w: NDArray[np.float32] = np.maximum(power_w - floor_w, 0)
    return excess_w


def channels(excess_w: NDArray[np.float32], levels_w: NDArray[np.float32]) -> NDArray[np.float32]:
    """Return the network's input, as (window, bin, channel).

    Levels and steps come both compressed, which shows a fridge, and in proportion, which tells a
    2.0 kW heater from a 2.4 kW one. `levels_w` is (window, slot): the step by which this home's
    appliance switches off, or zero where that is not known.
    """
    padded = _extended(excess_w, 1)
    into_w, out_of_w = excess_w - padded[:, :-2], padded[:, 2:] - excess_w
    found = [np.log1p(excess_w / 20) / 2 - 1, _proportional(excess_w)]
    # A switching in mid-bin is split between two differences, and whole in their sum.
    for step_w in (into_w, out_of_w, into_w + out_of_w):
        found += [np.arcsinh(step_w / 15) / 2, _proportional(step_w)]
    found.append(np.log1p(np.minimum(np.abs(into_w), np.abs(out_of_w)) / 4) / 2)
    pulses_w = [excess_w - _opening(excess_w, bins) for bins in PULSE_BINS]
    for pulse_w in pulses_w:
        found += [np.log1p(pulse_w / 20) / 2, _proportional(pulse_w)]
    known, level_w = levels_w[..., None] > 0, np.maximum(levels_w[..., None], 1)
    step_w = (into_w + out_of_w)[:, None]
    miss = (np.abs(step_w) / level_w - 1) / SLOT_SPREADS
    pulse_w = np.stack([pulses_w[index] for index in SLOT_PULSES], axis=1)
    against_levels = (
        np.copysign(3, step_w) / (1 + miss * miss),
        np.tanh(3 * (pulse_w / level_w - 1)),
        level_w / np.maximum(excess_w[:, None], level_w),
    )
    stacked = np.concatenate([np.stack(found, 1), *(known * c for c in against_levels)], axis=1)
    return np.ascontiguousarray(stacked.transpose(0, 2, 1))


def _proportional(power_w: NDArray[np.float32]) -> NDArray[np.float32]:
    """Return kilowatts, levelling off above what a household socket can give."""
    kilowatts: NDArray[np.float32] = 5 * np.tanh(power_w / 5000)
    return kilowatts


def _extended(rows: NDArray[np.float32], bins: int) -> NDArray[np.float32]:
    first, last = rows[:, :1].repeat(bins, 1), rows[:, -1:].repeat(bins, 1)
    return np.concatenate([first, rows, last], axis=1)


def _opening(rows: NDArray[np.float32], bins: int) -> NDArray[np.float32]:
    """Return the rows with every peak narrower than `bins`, a power of two, cut off.

    Beyond its ends a row counts as zero, so a load that has just come on is a narrow peak.
    """
    margin = np.zeros((len(rows), bins - 1), np.float32)
    rows = np.concatenate([margin, rows, margin], axis=1)
    for extreme in (np.minimum, np.maximum):
        for shift in (1 << power for power in range(bins.bit_length() - 1)):
            rows = extreme(rows[:, :-shift], rows[:, shift:])
    return rows
