"""Copies the facts out of the mains, and works the rest out again from them and the evidence."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..evidence import MainsDay
from ..facts import Block, MainsLoad
from ..reports import Report
from ..units import BIN_S, DAY_S, floor_to
from .always_on import AlwaysOn
from .catalogue import Load
from .history import KEPT_PER_LOAD
from .known.evidence import Sighting
from .known.loan import Loan
from .known.series import Series, bin_at
from .known.track import Track
from .mains import Mains
from .signature import Signature
from .steps import Switching
from .switchboard import Bin
from .teaching import taught_signature
from .uses import MODE_MARK, Use


def mains_loads(mains: Mains) -> dict[str, MainsLoad]:
    """Return what each load is known by."""
    roster, settler = mains.known.roster, mains.settler
    catalogue, found = settler.catalogue, {}
    for load in dict.fromkeys([*roster.kinds, *settler.loans.by_load, *catalogue.loads]):
        facts = MainsLoad(
            examples=tuple(
                _block(use, mode)
                for mode, label in enumerate(catalogue.labels(load))
                for use in catalogue.history.of(label)[-KEPT_PER_LOAD:]
            ),
            verdict=mains.named.get(load),
            offered=load in settler.offered,
        )
        if track := roster.track(load):
            rejected = (
                Block(it.start, it.level_w, (0, round(it.duration_s)))
                for it in track.evidence.rejected
            )
            facts = replace(
                facts, kind=track.kind, level_w=track.evidence.level_w, rejected=tuple(rejected)
            )
        if own := catalogue.loads.get(load):
            facts = replace(
                facts,
                rejected=tuple(map(_block, own.rejected)),
                shown=_shown(own.taught, own.seen_at) if own.taught else None,
                shared_with=dict(own.claimed),
            )
        if lent := settler.loans.by_load.get(load):
            facts = replace(facts, kind=lent.kind, by_steps=own is not None)
        if loan := roster.loans.get(load):
            facts = replace(
                facts,
                level_w=float(loan.levels_w[loan.slot]),
                standby_w=loan.standby_w,
                gain=loan.gain,
                has_twin=loan.has_twin,
                quality=loan.quality,
            )
        if facts.offered or facts.rejected or load not in roster.kinds:
            found[load] = facts
    return found


def recall_loads(
    mains: Mains, loads: Mapping[str, MainsLoad], followed: Collection[str], now: float
) -> None:
    """Make a mains look for loads that it does not know, under their old ids."""
    roster, settler = mains.known.roster, mains.settler
    catalogue = settler.catalogue
    # The kinds come first, because a lent load is looked for with their levels.
    for load, facts in sorted(loads.items(), key=lambda it: it[0] not in roster.kinds):
        if load in roster.kinds:
            _recall_kind(roster.kinds[load], facts)
        elif facts.kind is None:
            catalogue.loads[load] = _catalogued(facts)
            if facts.verdict:
                mains.named[load] = facts.verdict
        elif not mains.lend(load, facts.kind):
            continue
        if loan := roster.loans.get(load):
            _recall_loan(loan, facts)
            loan.levels_w = roster.levels_w()
            loan.levels_w[loan.slot] = facts.level_w
        if load in followed:
            catalogue.history.followed.append(load)
            if loan and not facts.by_steps:
                loan.followed = True
                settler.offer(load)
            else:
                catalogue.loads[load] = replace(_catalogued(facts), confirmed=True)
        elif facts.offered and load in roster.kinds:
            settler.offer(load)
        for block in facts.examples:
            use, label = _use(block), f"{load}{MODE_MARK}{block.mode}" if block.mode else load
            use.load, use.claimant = (None, load) if load in roster.kinds else (label, None)
            use.plugged = load in settler.loans.by_load
            catalogue.history.add(use)


def search_again(
    mains: Mains, days: Sequence[MainsDay], always_on_w: float | None, now: float, out: list[Report]
) -> None:
    """Play the evidence to a mains that knows only its loads. Its bookings are made again."""
    history = mains.settler.catalogue.history
    recalled = list(history.uses)
    _fit_loans(mains, days)
    reached = -math.inf
    mains.always_on.power_w = mains.known.large.lowest_w = always_on_w
    for day in days:
        reached = _play(mains, day, reached, floor_to(now, BIN_S), out)
    # Whatever had not settled when the readings stopped settles in the same way now.
    while reached > -math.inf and reached < min(floor_to(now, BIN_S), days[-1].end + DAY_S / 6):
        reached += BIN_S
        _play_bin(mains, reached, math.nan, 0.0, {}, {}, out)
    mains.settler.accounts.unbooked_w = []
    if always_on_w is not None:
        mains.always_on = AlwaysOn(always_on_w, [], [(now, always_on_w)], mains.always_on.left_w)
    for loan in mains.known.roster.loans.values():
        loan.fitted_bins *= loan.followed
    # An example that was met again counts once.
    met = [use for use in history.uses if use.label and all(use is not it for it in recalled)]
    twice = {
        id(use)
        for use in recalled
        if any(it.label == use.label and abs(it.start - use.start) < BIN_S for it in met)
    }
    history.uses = sorted((it for it in history.uses if id(it) not in twice), key=lambda it: it.end)
    history.relearn()


def _fit_loans(mains: Mains, days: Sequence[MainsDay]) -> None:
    """Give each lent load its days on the plug. A followed one is learnt from them now."""
    for load, loan in mains.known.roster.loans.items():
        rest = Series()
        for day in days:
            if load in day.lent_w and (seen := np.flatnonzero(np.isfinite(day.lent_w[load]))).size:
                bins = slice(seen[-1] + 1)
                loan.plug.put(bin_at(day.start), day.lent_w[load][bins] + 0.5)
                rest.put(bin_at(day.start), day.remainder_w[bins].clip(0))
                loan.seen_bins += len(seen)
        loan.lent_at, loan.fitted_bins = loan.plug.start, loan.seen_bins
        if loan.followed:
            mains.known.fit(loan, rest)


def _play(mains: Mains, day: MainsDay, since: float, until: float, out: list[Report]) -> float:
    """Play the bins of a day that end in a period, and return the time that it has reached."""
    board, reached = mains.board, since
    steps = [_step(day.start, *row) for row in day.steps.tolist()][::-1]
    remainder_w, plugs_w = day.remainder_w.tolist(), np.nan_to_num(day.plugs_w).tolist()
    lent = {
        load: it.tolist() for load, it in day.lent_w.items() if load in mains.settler.loans.by_load
    }
    sensors = {sensor: it.tolist() for sensor, it in day.sensors_w.items()}
    if day.start > since:
        mains.settler.accounts.unbooked_w = []
    elif day.start < since:
        steps = [it for it in steps if it[0].time >= since]
    for at, power_w in enumerate(remainder_w):
        if not since < (end := day.start + BIN_S * (at + 1)) <= until:
            continue
        while steps and steps[-1][0].time < end - BIN_S:
            board.pair(*steps.pop())
        if board.pairing.open and not math.isnan(power_w):
            # A step lies somewhere in its bin, so the bins around it count too.
            highest_w = max(power_w, *remainder_w[max(at - 2, 0) : at + 2])
            board.end_beyond(end, highest_w - (mains.always_on.power_w or 0.0))
        lent_w = {load: it[at] for load, it in lent.items() if not math.isnan(it[at])}
        sensors_w = {sensor: it[at] for sensor, it in sensors.items()}
        _play_bin(mains, end, power_w, plugs_w[at], sensors_w, lent_w, out)
        reached = end
    while steps and steps[-1][0].time < until + BIN_S:
        board.pair(*steps.pop())
    return reached


def _play_bin(
    mains: Mains,
    end: float,
    rest_w: float,
    plugs_w: float,
    sensors_w: Mapping[str, float],
    lent_w: Mapping[str, float],
    out: list[Report],
) -> None:
    covered = not math.isnan(rest_w)
    rest_w = rest_w if covered else 0.0
    house_w = rest_w + plugs_w
    bin_ = Bin(end, house_w, float(covered), plugs_w, rest_w, rest_w, None, False, False)
    mains.board.meter.house_w = house_w if covered else None
    mains.settler.add_bin(bin_, out)
    mains.search(bin_, sensors_w, lent_w, out)
    for loan in mains.known.roster.loans.values():
        # It has these bins already.
        loan.newest_w.clear()
    mains.board.meter.house_w = None


def _recall_kind(track: Track, facts: MainsLoad) -> None:
    track.evidence.rejected = _sightings(facts.rejected)
    if facts.offered:
        # It was believed in, and that stands until the user says otherwise.
        track.evidence.level_w, track.evidence.strength = facts.level_w, 1.0


def _recall_loan(loan: Loan, facts: MainsLoad) -> None:
    loan.standby_w, loan.gain = facts.standby_w, facts.gain
    loan.has_twin, loan.quality = facts.has_twin, facts.quality
    loan.track.evidence.rejected = _sightings(facts.rejected)


def _catalogued(facts: MainsLoad) -> Load:
    blocks = [*facts.examples, *filter(None, [facts.shown])]
    return Load(
        taught=taught_signature([_use(facts.shown)]) if facts.shown else None,
        modes=1 + max((it.mode for it in blocks), default=0),
        claimed=dict(facts.shared_with),
        rejected=list(map(_use, facts.rejected)),
        seen_at=max((it.start for it in blocks), default=0.0),
    )


def _sightings(blocks: Iterable[Block]) -> list[Sighting]:
    return [Sighting(it.start, it.edges_s[-1], it.power_w, 1.0) for it in blocks]


def _shown(signature: Signature, time: float) -> Block:
    ratio = signature.reactive_ratio
    return Block(time, signature.power_w, (0, 1), ratio and ratio * signature.power_w)


def _block(use: Use, mode: int = 0) -> Block:
    return Block(
        use.start, use.power_w, tuple(use.edges_s), use.on.reactive_var, use.on.surge_w, mode
    )


def _use(block: Block) -> Use:
    on = Switching(block.start, block.power_w, block.reactive_var, block.surge_w)
    return Use(on, block.power_w, list(block.edges_s))


def _step(start: float, *row: float) -> tuple[Switching, bool]:
    offset_s, delta_w, var, surge_w, rise_s, doubtful, plugged = row
    reactive_var = None if math.isnan(var) else var
    step = Switching(start + offset_s, delta_w, reactive_var, surge_w, rise_s, 0.0, bool(doubtful))
    return step, bool(plugged)
