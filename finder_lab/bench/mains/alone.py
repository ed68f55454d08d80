"""The two networks with no rule around them, as a baseline for the product."""

from datetime import UTC

import numpy as np

from custom_components.appliance_finder.engine import BIN_S, HOUR_S, Models, floor_to
from custom_components.appliance_finder.engine.mains.always_on import KEPT_HOURS
from custom_components.appliance_finder.engine.mains.known.inputs import KINDS, SLOTS
from custom_components.appliance_finder.engine.mains.known.network import Network
from custom_components.appliance_finder.engine.mains.known.series import Series, bin_at
from custom_components.appliance_finder.engine.mains.large import inputs
from custom_components.appliance_finder.engine.mains.large.large_loads import (
    READ_BINS,
    LargeLoads,
)
from custom_components.appliance_finder.engine.mains.phases import Phases
from custom_components.appliance_finder.engine.units import BINS_PER_HOUR, Floats32

from .real import PHASES, Channels, Found, Played, kwh


def networks_alone(channels: Channels, models: Models) -> Played:
    """Return every output of both networks, whether or not the home seems to have that kind."""
    start = floor_to(channels["mains"].times[0], HOUR_S)
    count = int((channels["mains"].times[-1] - start) / HOUR_S + 1) * BINS_PER_HOUR

    def bins(key: str) -> Floats32:
        seen = np.isfinite(channels[key].at(start + BIN_S * (np.arange(count) + 0.5)))
        return np.where(seen, channels[key].means(start, BIN_S, count), np.nan).astype(np.float32)

    first, large = bin_at(start), LargeLoads()
    mains_w = (bins("mains") + (np.nan_to_num(bins("solar")) if "solar" in channels else 0)).clip(0)
    large.configure(models, UTC)
    series = [Series(first, bins(phase)) for phase in PHASES if phase in channels]
    phases = Phases(series, [[] for _ in series])
    found_w = {kind: np.zeros(count, np.float32) for kind in inputs.KINDS}
    for end in range(2 * BINS_PER_HOUR, count + 1, BINS_PER_HOUR):
        window_w = Series(first, mains_w).get(first + end - READ_BINS, first + end)
        large.lowest_w = _lowest_w(mains_w[max(end - KEPT_HOURS * BINS_PER_HOUR, 0) : end])
        imbalance_w = phases.imbalance_w(first + end, window_w)
        for kind, share in large.share(first + end, window_w, imbalance_w, remember=True).items():
            found_w[kind][end - 2 * BINS_PER_HOUR : end] = share.power_w[-2 * BINS_PER_HOUR :]
    small_w = Network(models.mains_network).sweep(mains_w, np.zeros(SLOTS, np.float32)).power_w
    found_w |= {kind: small_w[:, slot] for slot, kind in enumerate(KINDS)}
    found = [
        Found(kind, True, it.reshape(-1, 2).mean(1, np.float64)) for kind, it in found_w.items()
    ]
    total_kwh = kwh(np.nan_to_num(mains_w).astype(np.float64)) / 2
    return Played(channels, start, count // 2, found, total_kwh, np.nan)


def _lowest_w(mains_w: Floats32) -> float:
    return float(np.nanquantile(mains_w, 0.01)) if np.isfinite(mains_w).any() else 0.0
