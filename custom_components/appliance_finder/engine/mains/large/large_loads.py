"""Estimates the large loads, which are taken out of the mains before the small ones are sought."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo

import numpy as np

from ...kinds import Models
from ...units import BIN_S, BINS_PER_HOUR, HOUR_S, Floats32
from ..known.series import bridged
from ..known.track import Share
from .climate import Climate
from .inputs import FOLD, KINDS, WINDOW_BINS, Windows, floor_w, sigmoid
from .network import LargeLoadNetwork, Memory

READ_BINS = FOLD * WINDOW_BINS
# These run for long enough to hide other loads. The oven and the hob take what those others leave.
UNDERLYING = ("heat_pump", "ev_charger", "water_heater")


@dataclass(slots=True)
class LargeLoads:
    """What the large loads' network knows of a home."""

    memory: Memory = field(default_factory=Memory)
    climate: Climate = field(default_factory=Climate)
    # The least that the house has lately drawn, once a night has shown it.
    lowest_w: float | None = None
    # The chance that the home has each kind.
    chances: dict[str, float] = field(default_factory=dict)
    _network: LargeLoadNetwork | None = field(init=False, default=None)
    _zone: tzinfo = field(init=False, default=UTC)

    def configure(self, models: Models, zone: tzinfo) -> None:
        """Take the models. Without weights, nothing is found."""
        weights = models.mains_large_loads
        self._network, self._zone = LargeLoadNetwork(weights) if weights else None, zone

    def hides_others(self, kind: str) -> bool:
        """Return whether a kind is likely enough to be taken out before the small loads."""
        return kind in UNDERLYING and self.chances.get(kind, 0.0) > 0.5

    def share(
        self, end: int, mains_w: Floats32, imbalance_w: Floats32 | None, *, remember: bool
    ) -> dict[str, Share]:
        """Return each kind's share of the READ_BINS that end at bin `end`.

        `remember` is for the one reading in each hour that goes into the memory.
        """
        seen = ~np.isnan(mains_w)
        if self._network is None or not seen.any():
            return {}
        filled_w = bridged(mains_w)
        # A solar sensor that lags digs holes in the mains, above which the floor would seem a load.
        low_w, usual_w = np.sort(filled_w)[[READ_BINS // 4, READ_BINS // 2]].tolist()
        least_w = low_w if self.lowest_w is None else min(self.lowest_w, usual_w)
        window = self._window(end, filled_w.clip(least_w), imbalance_w)
        found, chances, memory = self._network.read(window, self.memory)
        if remember:
            self.memory, self.chances = memory, dict(zip(KINDS, chances.tolist(), strict=True))
            hour = slice(-BINS_PER_HOUR // FOLD, None)
            pump_w = found.power_w[0, hour, KINDS.index("heat_pump")]
            self.climate.add_hour(pump_w, found.cooling_logit[0, hour])
        power_w = _unfolded(found.power_w[0].T, filled_w) * seen
        running = sigmoid(np, found.running_logits[0]).T.repeat(FOLD, 1) * seen
        return {kind: Share(*rows) for kind, *rows in zip(KINDS, power_w, running, strict=True)}

    def _window(self, end: int, mains_w: Floats32, known_w: Floats32 | None) -> Windows:
        imbalance_w, balance = np.zeros((3, READ_BINS), np.float32), np.zeros((3, 1), np.float32)
        if known_w is not None:
            imbalance_w[: len(known_w)], balance[: len(known_w)] = known_w, 1 / len(known_w)
        local = datetime.fromtimestamp(end * BIN_S, self._zone)
        ages_h = np.arange(WINDOW_BINS, 0, -1, dtype=np.float32) * (FOLD * BIN_S / HOUR_S)
        coarse_w = _folded(mains_w)[None]
        return Windows(
            coarse_w,
            _folded(imbalance_w)[None],
            balance[None],
            (local.hour + local.minute / 60 - ages_h)[None],
            np.minimum(floor_w(np, coarse_w), np.inf if self.lowest_w is None else self.lowest_w),
        )


def _folded(power_w: Floats32) -> Floats32:
    folded_w: Floats32 = power_w.reshape(*power_w.shape[:-1], -1, FOLD).mean(-1)
    return folded_w


def _unfolded(coarse_w: Floats32, mains_w: Floats32) -> Floats32:
    """Return each kind's power in the engine's bins, switching where the mains does.

    An underlying load follows the mains only between the powers on either side of its own bin, so
    that it takes its own steps and leaves a kettle's. An oven or a hob pulses within a bin.
    """
    wide_w = np.pad(coarse_w, ((0, 0), (1, 1)), "edge")
    around_w = np.array([wide_w[:, :-2], coarse_w, wide_w[:, 2:]])
    underlying = np.isin(KINDS, UNDERLYING)[:, None]
    lowest_w = np.where(underlying, around_w.min(0), 0).repeat(FOLD, 1)
    highest_w = np.where(underlying, around_w.max(0), FOLD * coarse_w).repeat(FOLD, 1)
    detail_w = mains_w - _folded(mains_w).repeat(FOLD)
    power_w: Floats32 = np.clip(coarse_w.repeat(FOLD, 1) + detail_w, lowest_w, highest_w)
    power_w *= np.minimum(mains_w / (power_w.sum(0) + 1e-3), 1)
    return power_w
