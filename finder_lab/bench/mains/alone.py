"""The networks with nothing around them, as a baseline for the product."""

from datetime import UTC

import numpy as np

from custom_components.appliance_finder.engine import BIN_S, HOUR_S, Models, floor_to
from custom_components.appliance_finder.engine.evidence import Evidence
from custom_components.appliance_finder.engine.mains.catalogue import Catalogue
from custom_components.appliance_finder.engine.mains.network.network import Network
from custom_components.appliance_finder.engine.mains.settler import REVIEW_BINS
from custom_components.appliance_finder.engine.mains.signal.series import bin_at
from custom_components.appliance_finder.engine.mains.signal.stretch import Signal
from custom_components.appliance_finder.engine.mains.slow.network import Memory, SlowNetwork
from custom_components.appliance_finder.engine.mains.solver import Period, Solver
from custom_components.appliance_finder.engine.units import BINS_PER_HOUR, Floats32

from .real import PHASES, Channels, Found, Played, kwh


def networks_alone(channels: Channels, models: Models) -> Played:
    """Return every output of the networks, whether or not the home seems to have that kind."""
    start = floor_to(channels["mains"].times[0], HOUR_S)
    count = int((channels["mains"].times[-1] - start) / BIN_S // REVIEW_BINS + 1) * REVIEW_BINS

    def bins(key: str) -> Floats32:
        seen = np.isfinite(channels[key].at(start + BIN_S * (np.arange(count) + 0.5)))
        return np.where(seen, channels[key].means(start, BIN_S, count), np.nan).astype(np.float32)

    mains_w = (bins("mains") + (np.nan_to_num(bins("solar")) if "solar" in channels else 0)).clip(0)
    phases_w, evidence = {it: bins(it) for it in PHASES if it in channels}, Evidence()
    for at, power_w in enumerate(mains_w.tolist()):
        sensors_w = {key: it[at] for key, it in phases_w.items()}
        evidence.add_bin(start + BIN_S * (at + 1), power_w, 0.0, sensors_w, {})
    slow = SlowNetwork(models.mains_slow_loads, UTC)
    solver = Solver(Signal(evidence, tuple(phases_w)), Network(models.mains_network), None, slow)
    catalogue, memory, first = Catalogue(), Memory(), bin_at(start)
    found_w = {load: np.zeros(count) for load in catalogue.loads}
    for at in range(0, count, REVIEW_BINS):
        period = Period.of(solver.signal, first + at, first + at + REVIEW_BINS, first + count)
        if np.isfinite(period.mains_w).any():
            lowest_w = float(
                np.nanquantile(mains_w[max(at - 8 * REVIEW_BINS, 0) : at + REVIEW_BINS], 0.01)
            )
            shares = solver.slow_loads(period, lowest_w, memory, REVIEW_BINS / BINS_PER_HOUR)
            for load, share in (shares | solver.kinds(period, catalogue)).items():
                found_w[load][at : at + REVIEW_BINS] = share.power_w * np.isfinite(period.mains_w)
    found = [
        Found(catalogue.loads[load].kind or "", True, it.reshape(-1, 2).mean(1))
        for load, it in found_w.items()
    ]
    total_kwh = kwh(np.nan_to_num(mains_w).astype(np.float64)) / 2
    return Played(channels, start, count // 2, found, total_kwh, np.nan)
