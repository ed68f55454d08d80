"""The settled view: what each load drew in some bins, given the evidence and the catalogue."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial

import numpy as np

from ..units import BIN_S, DAY_S, Floats32
from .allocate import allocate
from .catalogue import Catalogue, Load, kind_load
from .loan import Loan
from .marks import Marked
from .network.inputs import KINDS, WINDOW_BINS
from .network.network import Network
from .network.traits import Traits
from .signal.stretch import Signal, Stretch
from .slow.network import READ_BINS, Memory, SlowNetwork
from .steps.signature import REACH, UNLIKE
from .steps.uses import ELSEWHERE, Use, same_power
from .track import Share
from .windows import AHEAD_BINS, Tiling

# A second opinion can only add to the first, so it is a careful one.
SECOND_BOLDNESS = -1.0
# The network doubts a microwave until it is told its level, which takes runs that it has believed.
SEEKING_BOLDNESS = {"microwave": 1.0}

type Labelled = Sequence[tuple[str | None, Use]]


@dataclass(frozen=True)
class Period:
    """The bins to solve, and the evidence around them."""

    first: int
    last: int
    stretch: Stretch
    signal: Signal
    # Which of its bins are asked for. The others are only there to show whole runs.
    own: slice = slice(None)

    @classmethod
    def of(cls, signal: Signal, first: int, last: int, now: int) -> Period:
        """Read the evidence, up to bin `now` at most."""
        stretch = signal.read(first - READ_BINS, min(last + AHEAD_BINS, now))
        return cls(first, last, stretch, signal)

    @cached_property
    def own_phases_w(self) -> Floats32 | None:
        """Return what each of three phases has of its own, in the same bins as the stretch."""
        return self.signal.own_phases_w(self.stretch)

    @property
    def mains_w(self) -> Floats32:
        """Return what the plugs left."""
        return self.stretch.mains_w[self.stretch.bins(self.first, self.last)]

    def widened(self) -> Period:
        """Return it with the hours around it, so that a run at its edge can be judged whole."""
        before = 2 * AHEAD_BINS
        own = slice(before, before + self.last - self.first)
        return replace(self, first=self.first - before, last=self.stretch.end, own=own)

    def tiling(self, window: int = WINDOW_BINS) -> Tiling:
        """Return the windows in which a network reads it."""
        start = self.stretch.start
        return Tiling.of(self.first - start, self.last - start, len(self.stretch.mains_w), window)


@dataclass(frozen=True, slots=True)
class Solver:
    """The estimators. Each proposes shares, and `allocate` has the last word."""

    signal: Signal = field(default_factory=Signal)
    # A model with no weights proposes nothing.
    network: Network | None = None
    follower: Network | None = None
    slow: SlowNetwork | None = None

    def solve(
        self,
        period: Period,
        catalogue: Catalogue,
        unlabelled: Sequence[Use],
        slow: dict[str, Share],
    ) -> dict[str, Share]:
        """Return each load's share. One that is not offered gets what it would have if it were.

        `unlabelled` are the uses that have not settled, and `slow` is from `slow_loads`.
        """
        mains_w, loads = period.mains_w, catalogue.loads
        named = self.kinds(period, catalogue)
        proposed = named | slow
        labelled = _labelled(period, catalogue, unlabelled)
        for id_, load in catalogue.offered.items():
            if load.loan:
                proposed[id_] = self._lent(period, catalogue, id_, labelled, named)
            elif load.is_followed:
                proposed[id_] = self._cluster(period, catalogue, id_, labelled)
            elif load.is_stepped and id_ in proposed:
                proposed[id_] = self.sharpened(period, catalogue, id_, labelled, proposed[id_])
        for id_, share in proposed.items():
            load = loads[id_]
            proposed[id_] = share.within_runs(
                load.shape, period.first, mains_w, load.rejected, load.level_w
            )
        _make_way(proposed, catalogue, period.first)
        room_w = np.nan_to_num(mains_w)
        offered = allocate(room_w, {id_: it for id_, it in proposed.items() if loads[id_].offered})
        for id_, load in catalogue.offered.items():
            if marked := load.marked:
                follow = partial(self._like_marks, period, load, marked)
                offered = marked.claim(id_, offered, period.first, mains_w, follow)
        return allocate(room_w, proposed) | offered

    def slow_loads(
        self, period: Period, lowest_w: float, memory: Memory, new_hours: float
    ) -> dict[str, Share]:
        """Return what the slow loads' network proposes."""
        if self.slow is None:
            return {}
        found = self.slow.share(
            period.stretch, period.tiling(READ_BINS), lowest_w, memory, new_hours
        )
        return {kind_load(kind): share for kind, share in found.items()}

    def follow(
        self, period: Period, traits: Traits | None, phase: int | None = None, boldness: float = 0.0
    ) -> Share:
        """Return what the follower proposes for a load with these traits."""
        if self.follower is None or traits is None:
            return Share.nothing(period.last - period.first)
        own_w = None if phase is None else period.own_phases_w
        mains_w = period.stretch.mains_w if own_w is None else own_w[phase]
        return self.follower.follow(mains_w, period.tiling(), traits, period.own).share(0, boldness)

    def kinds(
        self, period: Period, catalogue: Catalogue, window: int = WINDOW_BINS
    ) -> dict[str, Share]:
        """Return what the network proposes for the small kinds."""
        if (network := self.network) is None:
            return {}
        levels_w, tiling = catalogue.levels_w(), period.tiling(window)
        phases_w = () if period.own_phases_w is None else tuple(period.own_phases_w)
        rows_w = (period.stretch.mains_w, *phases_w)
        read = cache(lambda row: network.name(rows_w[row], tiling, levels_w))
        # A phase still holds its plugs' appliances, so those kinds are sought in the sum.
        plugged = {it.kind for it in catalogue.loads.values() if it.is_on_plug}
        found = {}
        for slot, kind in enumerate(KINDS):
            rows = (1, 2, 3) if phases_w and kind not in plugged else (0,)
            shares = [read(row).share(slot, _boldness(catalogue, kind)) for row in rows]
            running = np.max([it.running for it in shares], axis=0)
            # Its doubts about the other phases do not add up to anything.
            kept_w = [it.power_w * (it.running >= running / 2) for it in shares]
            found[kind_load(kind)] = Share(np.sum(kept_w, axis=0), running)
        return found

    def _cluster(self, period: Period, catalogue: Catalogue, id_: str, labelled: Labelled) -> Share:
        """Return the share of a load that is known by its steps. Plain uses settle the matter."""
        load, labels = catalogue.loads[id_], catalogue.labels(id_)
        signatures = catalogue.signatures(id_)

        def is_anothers(own: str | None, use: Use) -> bool:
            alike = [it for it in signatures if 0.6 < use.power_w / it.power_w < 1.4]
            # One pulse of a thermostat may have been cut off from the others.
            unlike = all(
                it.miss(use) > UNLIKE and (use.on_s > it.shortest_s or not it.pause_s)
                for it in alike
            )
            return bool(alike) and own not in (*labels, ELSEWHERE) and bool(own or unlike)

        return self.follow(period, load.traits, load.phase).with_uses(
            period.first,
            [use for own, use in labelled if own in labels],
            [use for own, use in labelled if is_anothers(own, use)],
        )

    def sharpened(
        self, period: Period, catalogue: Catalogue, id_: str, labelled: Labelled, share: Share
    ) -> Share:
        """Return a kind's share, now that it is known what this home's appliance is like."""
        load = catalogue.loads[id_]
        # The slow loads' network reads means of two minutes, and gives too little when unsure.
        if load.kind not in KINDS:
            share = share.joined(self.follow(period, load.traits, load.phase, SECOND_BOLDNESS))
        return _with_its_uses(share, period, catalogue, id_, labelled)

    def _like_marks(self, period: Period, load: Load, marked: Marked, taken_w: Floats32) -> Share:
        """Return what is like a load's marks, in what other loads have not taken."""
        if self.follower is None or marked.traits is None:
            return Share.nothing(len(taken_w))
        rest_w = period.stretch.mains_w.copy()
        rest_w[period.stretch.bins(period.first, period.last)] -= taken_w
        read = self.follower.follow(rest_w.clip(0), period.tiling(), marked.traits, period.own)
        return read.share(0, marked.boldness).within_runs(
            load.shape, period.first, period.mains_w, load.rejected, marked.traits.level_w
        )

    def _lent(
        self,
        period: Period,
        catalogue: Catalogue,
        id_: str,
        labelled: Labelled,
        named: dict[str, Share],
    ) -> Share:
        """Return a lent load's share, in the bins since its plug went."""
        load = catalogue.loads[id_]
        loan, kind = load.loan, load.kind or ""
        if kind_load(kind) in named and catalogue.holder(kind) == id_:
            share = self.follow(period, load.traits, load.phase, loan.boldness[1] if loan else 0.0)
            share = share.joined(named[kind_load(kind)])
        else:
            share = self.follow(period, load.traits, load.phase)
        if load.is_stepped:
            share = _with_its_uses(share, period, catalogue, id_, labelled)
        gone = np.arange(period.first, period.last) >= (loan.since if loan else 0)
        return Share(share.power_w * gone, share.running * gone)


def _boldness(catalogue: Catalogue, kind: str) -> float:
    """Return what is added to the network's log odds of a kind."""
    load = catalogue.loads[catalogue.holder(kind)]
    if load.loan:
        return load.loan.boldness[0]
    return 0.0 if load.offered else SEEKING_BOLDNESS.get(kind, 0.0)


def _labelled(period: Period, catalogue: Catalogue, unlabelled: Sequence[Use]) -> Labelled:
    """Return the plain uses in a period, each with its label."""
    labels, begin, end = catalogue.labels(), period.first * BIN_S, period.last * BIN_S
    return [
        (use.load or catalogue.match(use, labels), use)
        for use in (*unlabelled, *catalogue.history.uses)
        if begin - DAY_S < use.on.time < end and use.end > begin and use.clear and not use.plugged
    ]


def _with_its_uses(
    share: Share, period: Period, catalogue: Catalogue, id_: str, labelled: Labelled
) -> Share:
    """Return a share with the plain uses that fit its load, and without any that cannot be its."""
    signature, free = catalogue.signature(id_), [it for own, it in labelled if own in (None, id_)]
    if signature is None:
        return share
    unlike = [it for it in free if catalogue.rules_out(id_, it)]
    own = [it for it in free if signature.miss(it) <= REACH and it not in unlike]
    share = share.with_uses(period.first, (), unlike)
    return share.joined(Share.nothing(len(share.running)).with_uses(period.first, own))


def _make_way(proposed: dict[str, Share], catalogue: Catalogue, first: int) -> None:
    """Take from each look-alike what belongs to a load that was lent a plug."""
    for id_, load in catalogue.offered.items():
        if load.loan is None or id_ not in proposed:
            continue
        own = kind_load(load.kind or "")
        for host in proposed.keys() & [own, *_look_alikes(catalogue, load.level_w, load.loan)]:
            share = proposed[host]
            left_w = (share.power_w - proposed[id_].power_w).clip(0)
            # The rest of its kind is another appliance only if one showed beside the plug.
            if host == own and not load.loan.has_twin:
                left_w[max(load.loan.since - first, 0) :] = 0
            proposed[host] = Share(left_w, share.running * (left_w >= share.power_w / 4))


def _look_alikes(catalogue: Catalogue, level_w: float, loan: Loan) -> list[str]:
    """Return the loads of about a lent load's power that give way to it."""
    return [
        id_
        for id_, it in catalogue.loads.items()
        if (it.is_slot and it.shape.is_block) or (it.kind is None and loan.is_distinct)
        if same_power(it.level_w, level_w)
    ]
