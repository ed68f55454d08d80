"""What the network reads and writes.

Training shares this file, so it keeps to Python 3.11, and each function takes the array library,
`xp`: numpy or PyTorch.
Arrays are (window, bin), or (window, bin, channel).
"""

import math
from dataclasses import dataclass
from typing import Any

Array = Any

# An air conditioner is a heat pump that cools, so the two share an output.
KINDS = ("heat_pump", "ev_charger", "water_heater", "oven", "stove")
# The network's own bins are this many of the engine's, which makes a window 8.5 hours.
FOLD, WINDOW_BINS = 4, 256
# Whatever is narrower than each of these many bins gets a channel of its own.
PULSE_BINS = (4, 16, 64)
CHANNELS, OUTPUTS = 38, 3 * len(KINDS) + 3


@dataclass(frozen=True, slots=True)
class MemoryShape:
    """What the network keeps of a home: means over all bins, and means by the size of step."""

    means: int = 24
    sizes: int = 48
    means_by_size: int = 8
    # The sizes of step, which are evenly spread in their logarithm.
    least_w: float = 300.0
    most_w: float = 20000.0
    # Training's homes are this long, and a longer memory counts as no more.
    most_hours: float = 136.0
    # How many numbers the second reading gets about each bin's step, and about the home.
    recalled: int = 8


MEMORY = MemoryShape()


@dataclass(frozen=True, slots=True)
class Windows:
    """Some hours of a home."""

    # What the plugs leave of the mains.
    mains_w: Array
    # As (window, phase, bin): how far each of three phases is above their mean, and its part of a
    # balanced load. Both are zero for a phase that is not there, and for a meter of one sensor.
    imbalance_w: Array
    balance: Array
    local_hours: Array
    # As (window, 1): the lowest floor of the last days.
    lowest_w: Array
    # What the panels made. It is zero where there are none, or they have no sensor.
    sun_w: Array


@dataclass(frozen=True, slots=True)
class Outputs:
    """The network's answer for each bin. Each of the first two has a channel for each kind."""

    power_w: Array
    running_logits: Array
    cooling_logit: Array


def floor_w(xp: Any, mains_w: Array) -> Array:
    """Return each window's floor. A plug that reports late digs a brief hole, which is not it."""
    return xp.amin(_running(xp.maximum, mains_w, 2), -1)[..., None]


def channels(xp: Any, windows: Windows) -> Array:
    """Return the network's input.

    Levels and steps come both compressed, which shows a small load, and in proportion, which tells
    a 2.0 kW heater from a 2.4 kW one.
    """
    low_w = floor_w(xp, windows.mains_w)
    excess_w = (windows.mains_w - low_w).clip(0)
    into_w, out_of_w = _steps(xp, excess_w)
    found = [_log(xp, windows.mains_w) - 1, _log(xp, excess_w) - 1, _kilowatts(xp, excess_w)]
    # A switching in mid-bin is split between two differences, and whole in their sum.
    for step_w in (into_w, out_of_w, into_w + out_of_w):
        found += [_signed_log(xp, step_w), _kilowatts(xp, step_w)]
    found.append(_log(xp, 2 * xp.minimum(abs(into_w), abs(out_of_w))))
    for bins in PULSE_BINS:
        pulse_w = _pulses(xp, excess_w, bins)
        found += [_log(xp, pulse_w), _kilowatts(xp, pulse_w)]
    raised_w = (low_w - windows.lowest_w).clip(0) + 0 * excess_w
    found += [_log(xp, low_w) - 1 + 0 * excess_w, _log(xp, raised_w), _kilowatts(xp, raised_w)]
    angle = windows.local_hours * (math.tau / 24)
    found += [xp.sin(angle), xp.cos(angle)]
    found.append(raised_w / (low_w + 20))
    return xp.stack([*found, *_phase_channels(xp, windows), *_sun_channels(xp, windows)], -1)


def _sun_channels(xp: Any, windows: Windows) -> list[Array]:
    """Return the sun, and how closely the house keeps to it, as one does that uses the surplus."""
    sun_w, grid_w = windows.sun_w, windows.mains_w - windows.sun_w
    shining = xp.tanh(sun_w / 1000)
    return [
        _kilowatts(xp, sun_w),
        _signed_log(xp, sum(_steps(xp, sun_w))),
        shining * _signed_log(xp, grid_w / 4),
        shining * _signed_log(xp, sum(_steps(xp, grid_w))),
        shining * 3 / (1 + (grid_w / 500) ** 2),
    ]


def _phase_channels(xp: Any, windows: Windows) -> list[Array]:
    """Return what the phases share, and what each has of its own.

    The middle one of three steps is what a balanced load or inverter made, whatever else switched.
    """
    into_w, _ = _steps(xp, windows.imbalance_w + windows.balance * windows.mains_w[:, None])
    shared_w = (into_w.sum(1) - xp.amax(into_w, 1) - xp.amin(into_w, 1))[:, None]
    own_w = (into_w - shared_w) * (windows.balance > 0)
    level_w = xp.concatenate([own_w, 3 * shared_w], 1).cumsum(-1)
    level_w = level_w - xp.amin(level_w, -1)[..., None]
    parts = _log(xp, level_w), _kilowatts(xp, level_w), _signed_log(xp, sum(_steps(xp, level_w)))
    # The order of the phases means nothing, so they are given by their extremes.
    own = [part[:, :3] for part in parts]
    return [
        *(extreme(part, 1) for part in own for extreme in (xp.amax, xp.amin)),
        own[1].sum(1),
        *(part[:, 3] for part in parts),
        3 * windows.balance[:, 0] + 0 * windows.mains_w,
    ]


def step_sizes_w(xp: Any, mains_w: Array) -> Array:
    """Return the range of the three bins around each, which holds all of a step in mid-bin."""
    into_w, out_of_w = _steps(xp, mains_w)
    return xp.maximum(xp.maximum(abs(into_w), abs(out_of_w)), abs(into_w + out_of_w))


def size_weights(xp: Any, mains_w: Array, rows: Array) -> Array:
    """Return how each bin's step is shared between the memory's sizes, given 0, 1, 2 and so on."""
    ratio = step_sizes_w(xp, mains_w).clip(MEMORY.least_w, MEMORY.most_w) / MEMORY.least_w
    row = xp.log(ratio) * ((MEMORY.sizes - 1) / math.log(MEMORY.most_w / MEMORY.least_w))
    return (1 - abs(row[..., None] - rows)).clip(0)


def summary(xp: Any, logits: Array, weights: Array) -> Array:
    """Return what a window adds to the memory, as (window, size, channel)."""
    seen = sigmoid(xp, logits[..., : MEMORY.means + MEMORY.means_by_size])
    by_size = weights.mT @ seen[..., MEMORY.means :] / weights.shape[1]
    overall = seen[..., : MEMORY.means].mean(1)[:, None] + 0 * by_size[..., :1]
    return xp.concatenate([overall / 5, by_size], -1)


def memory_channels(xp: Any, means: Array, hours: Array, rows: Array) -> Array:
    """Return the memory as the network reads it. `hours` is (window, 1, 1)."""
    zeros = 0 * means[..., :1]
    age = xp.log(hours.clip(8, MEMORY.most_hours)) - 3 + zeros
    return xp.concatenate([xp.log1p(1000 * means), age, rows[:, None] / 12 - 2 + zeros], -1)


def recalled(xp: Any, memory_logits: Array, weights: Array) -> tuple[Array, Array]:
    """Return what the memory says of each bin, and the logits that the home has each kind."""
    count = MEMORY.recalled
    by_bin, of_home = weights @ memory_logits[..., :count], xp.amax(memory_logits[..., count:], 1)
    return xp.concatenate([by_bin, of_home[:, None, :count] + 0 * by_bin], -1), of_home[:, count:]


def outputs(xp: Any, logits: Array, mains_w: Array) -> Outputs:
    """Share out the mains. The floor and what is above it each go to the kinds or to none."""
    count, low_w = len(KINDS), xp.minimum(floor_w(xp, mains_w), mains_w)[..., None]
    excess_w = mains_w[..., None] - low_w
    power_w = excess_w * _softmax(xp, logits[..., : count + 1])
    power_w = power_w + low_w * _softmax(xp, logits[..., count + 1 : 2 * count + 2])
    return Outputs(power_w[..., :-1], logits[..., 2 * count + 2 : -1], logits[..., -1])


def sigmoid(xp: Any, logits: Array) -> Array:
    """Return probabilities, without overflow."""
    return 0.5 + 0.5 * xp.tanh(logits / 2)


def _softmax(xp: Any, logits: Array) -> Array:
    odds = xp.exp(logits - xp.amax(logits, -1)[..., None])
    return odds / odds.sum(-1)[..., None]


def _log(xp: Any, power_w: Array) -> Array:
    return xp.log1p(power_w / 50) / 2


def _signed_log(xp: Any, step_w: Array) -> Array:
    return xp.asinh(step_w / 40) / 2


def _kilowatts(xp: Any, power_w: Array) -> Array:
    """Return kilowatts, levelling off above what one circuit can give."""
    return 7 * xp.tanh(power_w / 7000)


def _extended(xp: Any, rows: Array) -> Array:
    return xp.concatenate([rows[..., :1], rows, rows[..., -1:]], -1)


def _steps(xp: Any, rows: Array) -> tuple[Array, Array]:
    """Return the change into each bin, and out of it."""
    wide = _extended(xp, rows)
    return rows - wide[..., :-2], wide[..., 2:] - rows


def _running(extreme: Any, rows: Array, bins: int) -> Array:
    """Return the extreme of every stretch of `bins`, which is a power of two."""
    for shift in (1 << power for power in range(bins.bit_length() - 1)):
        rows = extreme(rows[..., :-shift], rows[..., shift:])
    return rows


def _pulses(xp: Any, rows: Array, bins: int) -> Array:
    """Return only the peaks that are narrower than `bins`.

    Beyond its ends a row counts as zero, so a load that has just come on is a narrow peak.
    """
    margin = 0 * rows[..., : bins - 1]
    wide = xp.concatenate([margin, rows, margin], -1)
    return rows - _running(xp.maximum, _running(xp.minimum, wide, bins), bins)
