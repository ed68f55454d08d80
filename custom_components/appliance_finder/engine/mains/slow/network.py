"""Runs the slow loads' network on numpy."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...residual import ResidualNetwork
from ...units import BIN_S, BINS_PER_HOUR, Floats32
from ..signal.series import bridged, known
from ..signal.stretch import Stretch
from ..track import Share
from ..windows import Tiling
from . import inputs
from .inputs import FOLD, KINDS, MEMORY, Outputs, Windows

READ_BINS = FOLD * inputs.WINDOW_BINS
# These run for long enough to hide other loads. An oven or a hob pulses within a bin.
UNDERLYING = ("heat_pump", "ev_charger", "water_heater")
_ROWS = np.arange(MEMORY.sizes, dtype=np.float32)
_MEAN = np.full(FOLD, 1 / FOLD, np.float32)


@dataclass(slots=True)
class Memory:
    """What the network has seen of a home. Old hours fade."""

    means: Floats32 = field(default_factory=lambda: np.zeros((1, 1, 1), np.float32))
    hours: float = 0.0
    # The chance that the home has each kind.
    chances: dict[str, float] = field(default_factory=dict)
    # The heat pump's mean power, and the part of it that seemed to cool.
    pump_w: float = 0.0
    cooling_w: float = 0.0


class SlowNetwork:
    """Reads some windows, adds them to the home's memory, and reads them again with that in mind.

    One window seldom shows whether a block of 3 kW is a tank, a car or a heater. How steps of that
    size have come and gone for days does.
    """

    def __init__(self, weights: Mapping[str, NDArray[Any]], zone: tzinfo) -> None:
        """Take the weights, and the home's time zone."""
        self._zone = zone
        self._first, self._recall, self._second = (
            ResidualNetwork({name.removeprefix(f"{part}."): it for name, it in weights.items()})
            for part in ("first", "recall", "second")
        )

    def share(
        self, stretch: Stretch, tiling: Tiling, lowest_w: float, memory: Memory, new_hours: float
    ) -> dict[str, Share]:
        """Return each kind's share. `lowest_w` is the least that the house has lately drawn."""
        mains_w = np.array([bridged(it) for it in tiling.cut(stretch.mains_w)])
        # A solar sensor that lags digs holes in the mains, above which the floor would seem a load.
        least_w = np.minimum(np.median(mains_w, axis=1, keepdims=True), np.float32(lowest_w))
        windows = self._windows(stretch, tiling, np.maximum(mains_w, least_w), lowest_w)
        found = self.read(windows, memory, new_hours)
        power_w = tiling.joined(_unfolded(found.power_w, mains_w))
        running = tiling.joined(inputs.sigmoid(np, found.running_logits).repeat(FOLD, 1))
        return {kind: Share(power_w[:, at], running[:, at]) for at, kind in enumerate(KINDS)}

    def read(self, windows: Windows, memory: Memory, new_hours: float) -> Outputs:
        """Return the shares of some windows, which add these many hours to the memory."""
        weights = inputs.size_weights(np, windows.mains_w, _ROWS)
        features = self._first.features(inputs.channels(np, windows))
        new = 0.0
        if new_hours or not memory.hours:
            memory.hours = min(memory.hours + max(new_hours, 1), MEMORY.most_hours)
            new = max(new_hours, 1) / memory.hours
            summary = inputs.summary(np, self._first.logits(features), weights).mean(0)
            memory.means = memory.means + (summary - memory.means) * np.float32(new)
        hours = np.full((1, 1, 1), memory.hours, np.float32)
        remembered = self._recall.features(inputs.memory_channels(np, memory.means, hours, _ROWS))
        recalled, present = inputs.recalled(np, self._recall.logits(remembered), weights)
        second = self._second.features(np.concatenate([features, recalled], -1))
        found = inputs.outputs(np, self._second.logits(second), windows.mains_w)
        if new:
            memory.chances = dict(zip(KINDS, inputs.sigmoid(np, present[0]).tolist(), strict=True))
            pump_w = found.power_w[..., KINDS.index("heat_pump")]
            cooling_w = pump_w * inputs.sigmoid(np, found.cooling_logit)
            memory.pump_w += new * (float(pump_w.mean()) - memory.pump_w)
            memory.cooling_w += new * (float(cooling_w.mean()) - memory.cooling_w)
        return found

    def _windows(
        self, stretch: Stretch, tiling: Tiling, mains_w: Floats32, lowest_w: float
    ) -> Windows:
        imbalance_w = np.zeros((len(mains_w), 3, READ_BINS), np.float32)
        balance = np.zeros((len(mains_w), 3, 1), np.float32)
        if (known_w := stretch.imbalance_w()) is not None:
            imbalance_w[:, : len(known_w)] = np.nan_to_num(tiling.cut(known_w)).swapaxes(0, 1)
            balance[:, : len(known_w)] = 1 / len(known_w)
        local = datetime.fromtimestamp(stretch.start * BIN_S, self._zone)
        hours = local.hour + local.minute / 60 + tiling.places[:, ::FOLD] / BINS_PER_HOUR
        coarse_w = _folded(mains_w)
        lowest = np.minimum(inputs.floor_w(np, coarse_w), np.float32(lowest_w))
        sun_w = _folded(known(tiling.cut(stretch.sun_w)))
        return Windows(
            coarse_w, _folded(imbalance_w), balance, hours.astype(np.float32), lowest, sun_w
        )


def _folded(power_w: Floats32) -> Floats32:
    folded_w: Floats32 = power_w.reshape(*power_w.shape[:-1], -1, FOLD) @ _MEAN
    return folded_w


def _unfolded(coarse_w: Floats32, mains_w: Floats32) -> Floats32:
    """Return each kind's power in the engine's bins, switching where the mains does.

    An underlying load follows the mains only between the powers on either side of its own bin, so
    that it takes its own steps and leaves a kettle's.
    """
    wide_w = np.concatenate([coarse_w[:, :1], coarse_w, coarse_w[:, -1:]], 1)
    around_w = np.array([wide_w[:, :-2], coarse_w, wide_w[:, 2:]])
    underlying = np.array([kind in UNDERLYING for kind in KINDS])
    lowest_w = np.where(underlying, around_w.min(0), 0).repeat(FOLD, 1)
    highest_w = np.where(underlying, around_w.max(0), FOLD * coarse_w).repeat(FOLD, 1)
    detail_w = (mains_w - _folded(mains_w).repeat(FOLD, 1))[..., None]
    power_w: Floats32 = np.clip(coarse_w.repeat(FOLD, 1) + detail_w, lowest_w, highest_w)
    return power_w
