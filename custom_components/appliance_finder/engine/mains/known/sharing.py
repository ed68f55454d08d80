"""Shares the mains out among the kinds and the followed loads, so that nothing counts twice."""

import numpy as np

from ...reports import Report
from ...units import BIN_S, Floats32
from .loan import Loan
from .network import MARGIN_BINS, Network
from .roster import Roster, kind_load
from .surroundings import Surroundings
from .track import Share


def share_window(network: Network, roster: Roster, mains_w: Floats32) -> dict[str, Share]:
    """Return each load's share of a window."""
    levels_w = roster.levels_w()
    estimate = network.window(mains_w, levels_w)
    power_w, running = estimate.power_w, estimate.running * ~np.isnan(mains_w)[:, None]
    unnamed_w = estimate.excess_w - power_w[:, : len(roster.kinds)].sum(axis=1)
    found = {}
    for slot, (load, track) in enumerate(roster.kinds.items()):
        share, level_w = Share(power_w[:, slot], running[:, slot]), float(levels_w[slot])
        share = track.filled(share, level_w, share.power_w + unnamed_w)
        found[load] = track.within_runs(share, mains_w, level_w)
    room_w = np.nan_to_num(mains_w)
    for loan in roster.followed:
        own = loan.share(network.window(mains_w, loan.levels_w), mains_w)
        found[loan.track.load] = share = _as_booked(own, loan, room_w)
        room_w = room_w - share.power_w
        kinds_w = {load: found[load].power_w for load in roster.kinds}
        free_w = np.minimum(estimate.excess_w - own.power_w, room_w)
        for load, left_w in _make_way(kinds_w, loan, own.power_w, free_w).items():
            found[load] = found[load].lowered(left_w)
    return found


def fill_in(
    network: Network,
    roster: Roster,
    loan: Loan,
    history: Surroundings,
    start: int,
    end: int,
    out: list[Report],
) -> None:
    """Book settled bins to a load that has just been followed, taking them from the kinds."""
    mains_w = history.mains.get(start - MARGIN_BINS, history.mains.end)
    estimate = network.sweep(mains_w, loan.levels_w)
    bins = slice(MARGIN_BINS, MARGIN_BINS + end - start)
    own, room_w = loan.share(estimate, mains_w)[bins], np.nan_to_num(mains_w[bins])
    for other in roster.followed:
        room_w -= other.track.booked_w(start, end)
    share = _as_booked(own, loan, room_w)
    kinds_w = {load: track.booked_w(start, end) for load, track in roster.kinds.items()}
    # Only the followed load's own work takes anything back.
    free_w = np.minimum(
        np.where(own.power_w > 0, estimate.excess_w[bins] - own.power_w, np.inf),
        room_w - share.power_w,
    )
    for load, left_w in _make_way(kinds_w, loan, own.power_w, free_w).items():
        track = roster.kinds[load]
        track.rebook(start, left_w, out)
        if track.kind == loan.track.kind:
            track.evidence.withdraw(start * BIN_S, track.proof)
    loan.track.book(start, share, history, out)


def _as_booked(share: Share, loan: Loan, room_w: Floats32) -> Share:
    """Return what its plug would have counted, as far as the mains has room for that."""
    return Share(np.minimum(loan.as_on_plug(share.power_w), room_w.clip(0)), share.running)


def _make_way(
    kinds_w: dict[str, Floats32], loan: Loan, own_w: Floats32, free_w: Floats32
) -> dict[str, Floats32]:
    """Return the kinds' powers, lowered to what a followed load leaves free: it knows better."""
    if (twin := kind_load(loan.track.kind)) in kinds_w:
        # The rest of its kind is a second appliance only if one was known while the plug was there.
        left_w = kinds_w[twin] - own_w
        second = (left_w > kinds_w[twin] / 3) & loan.has_twin
        kinds_w = kinds_w | {twin: left_w * second}
    total_w = np.sum(list(kinds_w.values()), axis=0)
    scale = np.minimum(free_w.clip(0) / np.maximum(total_w, 1e-3), 1)
    return {load: power_w * scale for load, power_w in kinds_w.items()}
