"""Copies the facts out of the mains, and works the rest out again from them and the evidence."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..evidence import MainsDay
from ..facts import Block, MainsLoad
from ..reports import Report
from ..units import BIN_S, DAY_S
from .catalogue import Load
from .examples import LEARNT_BINS
from .lending import Lending
from .mains import Mains
from .marks import Marked
from .signal.always_on import AlwaysOn
from .signal.series import BINS_PER_DAY, bin_at
from .steps import Switching
from .steps.history import KEPT_PER_LOAD
from .steps.signature import Signature
from .steps.uses import Use
from .teaching import taught_signature


def mains_loads(mains: Mains) -> dict[str, MainsLoad]:
    """Return what each load is known by."""
    catalogue, found = mains.settler.catalogue, {}
    for id_, load in catalogue.loads.items():
        facts = MainsLoad(
            kind=load.kind,
            level_w=load.level_w,
            examples=tuple(
                _block(use, mode)
                for mode, label in enumerate(catalogue.labels(id_))
                for use in catalogue.history.of(label)[-KEPT_PER_LOAD:]
            ),
            rejected=tuple(load.rejected),
            shown=_shown(load.taught, load.seen_at) if load.taught else None,
            verdict=load.verdict,
            offered=load.offered,
            by_steps=load.by_steps,
            shared_with=dict(load.shared_with),
            marks=tuple(load.marked.marks) if load.marked else (),
        )
        if loan := load.loan:
            facts = replace(
                facts,
                standby_w=loan.standby_w,
                gain=loan.gain,
                has_twin=loan.has_twin,
                quality=loan.quality,
            )
        if load.offered or load.rejected or not load.is_slot:
            found[id_] = facts
    return found


def recall_loads(
    mains: Mains, loads: Mapping[str, MainsLoad], followed: Collection[str], now: float
) -> None:
    """Make a mains look for loads that it does not know, under their old ids."""
    catalogue = mains.settler.catalogue
    # The kinds come first, because a lent load is looked for with their levels.
    for id_, facts in sorted(loads.items(), key=lambda it: it[0] not in catalogue.loads):
        if facts.kind is None:
            catalogue.loads[id_] = Load(offered=True)
        elif id_ not in catalogue.loads and not mains.lend(id_, facts.kind):
            continue
        load = catalogue.loads[id_]
        blocks = [*facts.examples, *filter(None, [facts.shown])]
        load.level_w, load.verdict, load.rejected = facts.level_w, facts.verdict, [*facts.rejected]
        load.taught = taught_signature([use_of(facts.shown)]) if facts.shown else None
        load.modes = 1 + max((it.mode for it in blocks), default=0)
        load.shared_with = dict(facts.shared_with)
        load.seen_at = max([0.0, *(it.start for it in blocks), *(it.start for it in facts.marks)])
        load.by_steps |= facts.by_steps and load.is_slot
        load.offered |= facts.offered and load.is_slot
        for block in facts.examples:
            label = catalogue.labels(id_)[block.mode]
            # It may be met again in the readings, and must not then be booked twice.
            use = replace(use_of(block), load=label, plugged=load.loan is not None, clear=False)
            catalogue.history.add(use)
        if facts.marks:
            load.marked, solver = Marked(list(facts.marks)), mains.settler.solver
            load.marked.learn(id_, solver.follower, solver.signal)
        if loan := load.loan:
            loan.standby_w, loan.gain = facts.standby_w, facts.gain
            loan.has_twin, loan.quality = facts.has_twin, facts.quality
            if usual := catalogue.signature(id_):
                load.level_w = load.level_w or usual.power_w
            if id_ in followed:
                load.offered, loan.since = True, bin_at(now)
                catalogue.history.followed.append(id_)


def search_again(
    mains: Mains, days: Sequence[MainsDay], always_on_w: float | None, now: float, out: list[Report]
) -> None:
    """Play the evidence to a mains that knows only its loads. Its bookings are made again."""
    settler, history = mains.settler, mains.settler.catalogue.history
    recalled, last = list(history.uses), bin_at(now)
    _fit_loans(mains, last)
    mains.always_on.power_w = always_on_w
    settler.lowest_w = math.inf if always_on_w is None else always_on_w
    for day in days:
        _play(mains, day, last, out)
    # Whatever had not settled when the readings stopped settles in the same way now.
    mains.is_hurried = False
    while days and mains.now < min(last, bin_at(days[-1].end + DAY_S / 6)):
        mains.search(mains.now + 1, out)
    if settler.stale_from is not None:
        settler.solve_again(mains.now, (), out)
    if always_on_w is not None:
        mains.always_on = AlwaysOn(always_on_w, [], [(now, always_on_w)], mains.always_on.left_w)
    # An example that was met again counts once.
    met = [use for use in history.uses if use.load and all(use is not it for it in recalled)]
    twice = {
        id(use)
        for use in recalled
        if any(it.load == use.load and abs(it.start - use.start) < BIN_S for it in met)
    }
    history.uses = sorted((it for it in history.uses if id(it) not in twice), key=lambda it: it.end)
    history.relearn()


def _fit_loans(mains: Mains, now: int) -> None:
    """Find each lent load's days on the plug. A followed one is learnt from them now."""
    signal = mains.settler.solver.signal
    for id_, load in mains.settler.catalogue.loads.items():
        if loan := load.loan:
            last = signal.last_lent(id_, now)
            plug_w = signal.lent_w(id_, last - LEARNT_BINS, last)
            loan.seen_bins = int(np.isfinite(plug_w).sum())
            loan.lent_at = last - loan.seen_bins
            if load.offered:
                # With no evidence of when its plug went, none of its past may be solved again.
                loan.since = last or now
                Lending(mains.settler).fit(id_, last)


def _play(mains: Mains, day: MainsDay, until: int, out: list[Report]) -> None:
    """Play the bins of a day that are new to it, up to a bin."""
    board, first = mains.board, bin_at(day.start)
    steps = [_step(day.start, *row) for row in day.steps.tolist()][::-1]
    steps = [it for it in steps if first >= mains.now or it[0].time >= mains.now * BIN_S]
    remainder_w = day.remainder_w.tolist()
    for at in range(max(mains.now - first, 0), min(len(remainder_w), until - first)):
        end, seen = day.start + BIN_S * (at + 1), not math.isnan(remainder_w[at])
        while steps and steps[-1][0].time < end - BIN_S:
            board.pair(*steps.pop())
        if board.pairing.open and seen:
            # A step lies somewhere in its bin, so the bins around it count too.
            highest_w = max(remainder_w[at], *remainder_w[max(at - 2, 0) : at + 2])
            board.end_beyond(end, highest_w - (mains.always_on.power_w or 0.0))
        mains.is_hurried = first + at < until - BINS_PER_DAY // 2
        board.meter.house_w = remainder_w[at] if seen else None
        mains.search(first + at + 1, out)
    board.meter.house_w = None
    while steps and steps[-1][0].time < (until + 1) * BIN_S:
        board.pair(*steps.pop())


def _shown(signature: Signature, time: float) -> Block:
    ratio = signature.reactive_ratio
    return Block(time, signature.power_w, (0, 1), ratio and ratio * signature.power_w)


def _block(use: Use, mode: int = 0) -> Block:
    return Block(
        use.start, use.power_w, tuple(use.edges_s), use.on.reactive_var, use.on.surge_w, mode
    )


def use_of(block: Block) -> Use:
    """Return the use that an example was."""
    on = Switching(block.start, block.power_w, block.reactive_var, block.surge_w)
    return Use(on, block.power_w, list(block.edges_s))


def _step(start: float, *row: float) -> tuple[Switching, bool]:
    offset_s, delta_w, var, surge_w, rise_s, doubtful, plugged = row
    reactive_var = None if math.isnan(var) else var
    step = Switching(start + offset_s, delta_w, reactive_var, surge_w, rise_s, 0.0, bool(doubtful))
    return step, bool(plugged)
