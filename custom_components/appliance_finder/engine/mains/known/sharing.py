"""Shares the mains out among the kinds and the followed loads, so that nothing counts twice."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from ...reports import Report
from ...units import BIN_S, Floats32
from .inputs import KINDS
from .loan import Loan
from .network import MARGIN_BINS, Network
from .roster import Roster, kind_load
from .surroundings import Surroundings
from .track import Share

# A large load's estimate is often a little high, so a small one may have this part of it.
LEEWAY = 0.2


@dataclass(frozen=True, slots=True)
class Window:
    """Some hours of the mains, in each form in which the small kinds are sought."""

    mains_w: Floats32
    # Without the slow part of the large loads.
    left_w: Floats32
    # What each of three phases has of its own, plugs included.
    phases_w: Floats32 | None
    # The large loads that come before the small kinds, and those that get what is then left.
    first: Mapping[str, Share]
    last: Mapping[str, Share]


def _small_shares(network: Network, roster: Roster, window: Window) -> dict[str, Share]:
    levels_w, seen = roster.levels_w(), ~np.isnan(window.mains_w)
    # A phase still holds its plugs' appliances, so those kinds are sought in what the plugs leave.
    plugged = {it.track.kind for it in roster.loans.values() if not it.followed} & set(KINDS)
    by_phase = [] if window.phases_w is None else list(window.phases_w)
    streams_w = [window.mains_w, window.left_w, *by_phase]
    read = cache(lambda index: network.window(streams_w[index], levels_w))
    found = {}
    for slot, (load, track) in enumerate(roster.of(*KINDS).items()):
        shares = []
        # A fridge's cycles are as slow as what would be taken out, and would go with it.
        whole = int(not track.shape.cycles and window.left_w is not window.mains_w)
        on_phases = by_phase and track.kind not in plugged
        for estimate in map(read, range(2, len(streams_w)) if on_phases else [whole]):
            power_w = estimate.power_w[:, : len(KINDS)]
            most_w = power_w[:, slot] + estimate.excess_w - power_w.sum(axis=1)
            share = Share(power_w[:, slot], estimate.running[:, slot] * seen)
            shares.append(track.filled(share, float(levels_w[slot]), most_w))
        running = np.max([it.running for it in shares], axis=0)
        # Its doubts about the other phases do not add up to anything.
        kept_w = [it.power_w * (it.running >= running / 2) for it in shares]
        found[load] = Share(np.sum(kept_w, axis=0), running)
    return found


def share_window(network: Network, roster: Roster, window: Window) -> dict[str, Share]:
    """Return each load's share of a window."""
    mains_w, found = window.mains_w, dict[str, Share]()
    spare_w, levels_w = np.nan_to_num(mains_w), roster.levels_w()
    small = _small_shares(network, roster, window)
    room_w = (spare_w - (1 - LEEWAY) * sum(it.power_w for it in window.first.values())).clip(0)
    scale = np.minimum(room_w / (sum(it.power_w for it in small.values()) + 1e-3), 1)
    for level_w, (load, share) in zip(levels_w.tolist(), small.items(), strict=False):
        share = share.lowered(share.power_w * scale)
        found[load] = roster.kinds[load].within_runs(share, mains_w, level_w)
    for load, share in (*window.first.items(), *window.last.items()):
        free_w = (spare_w - sum(it.power_w for it in found.values())).clip(0)
        share, track = share.lowered(np.minimum(share.power_w, free_w)), roster.kinds[load]
        found[load] = track.within_runs(share, mains_w, track.evidence.level_w)
    kinds = list(found)
    room_w = np.nan_to_num(mains_w)
    for loan in roster.followed:
        # A lent load of another kind may be the very one that was taken out.
        beneath = loan.track.kind in KINDS and not loan.track.shape.cycles
        estimate = network.window(window.left_w if beneath else mains_w, loan.levels_w)
        own = loan.share(estimate, mains_w)
        found[loan.track.load] = share = _as_booked(own, loan, room_w)
        room_w = room_w - share.power_w
        kinds_w = {load: found[load].power_w for load in kinds}
        free_w = np.minimum(spare_w - own.power_w, room_w)
        for load, kept_w in _make_way(kinds_w, loan, own.power_w, free_w).items():
            found[load] = found[load].lowered(kept_w)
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
