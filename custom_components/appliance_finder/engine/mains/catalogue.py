"""The loads that are looked for in a home's mains."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..facts import Block
from ..reports import Run, Verdict
from ..units import DAY_S, Floats, Floats32
from .examples import LEARNT_BINS, Background
from .loan import Loan
from .marks import Marked
from .network.inputs import KINDS
from .network.traits import Traits
from .sightings import NO_SIGHTINGS, Column, conviction, phase_shares, usual_level_w
from .slow.inputs import KINDS as SLOW_KINDS
from .spans import RunShape, shape_of
from .steps.history import History
from .steps.signature import REACH, Signature
from .steps.uses import ELSEWHERE, MODE_MARK, Use, same_power
from .track import Track

# A load is judged on its latest runs.
JUDGED_S, JUDGED_RUNS = 21 * DAY_S, 150
# A load that was taught by switching it has no usual duration until it has been used this often.
USES_TO_LEARN_DURATION = 8
REJECTED_KEPT = 30
# Over a year, so that an ignored heater does not come back as new next winter.
UNSEEN_LIFE_S = 400 * DAY_S
# A load is on a phase that has this share of its steps.
ON_PHASE = 0.75
# In this time a magnetron's power falls by several percent, and a toaster's by less than this.
WARM_S, ELEMENT_SAG = 90.0, 0.02


def kind_load(kind: str) -> str:
    """Return the id of the load that stands for one of the networks' kinds."""
    return f"mains:{kind}"


def new_id(uses: Collection[Use]) -> str:
    """Return an id for the load that made these uses, which is the same whenever they are read."""
    return f"mains:{min(use.start for use in uses):.0f}"


@dataclass(slots=True)
class Load:
    """One of the networks' kinds, a cluster, something that was taught, or a lent plug's load."""

    # None for a load that is known only by its steps.
    kind: str | None = None
    # Only a load that has been offered gets any energy.
    offered: bool = False
    # A confirmed load is kept for good. Any other is forgotten long after it was last seen.
    confirmed: bool = False
    seen_at: float = 0.0
    verdict: Verdict | None = None
    # The step by which it switches off, where a network is told that.
    level_w: float = 0.0
    # How many settings it has. Each has a signature under its own label.
    modes: int = 1
    # What stands in for its signature while it has few uses.
    taught: Signature | None = None
    # The share of its first uses that each of the networks' kinds had taken.
    shared_with: dict[str, float] = field(default_factory=dict)
    rejected: list[Block] = field(default_factory=list)
    # Whether its steps announce it, which is quicker than a network can.
    by_steps: bool = True
    loan: Loan | None = None
    marked: Marked | None = None
    # What the follower is told.
    traits: Traits | None = None
    track: Track = field(default_factory=Track)
    sightings: Floats = field(default_factory=NO_SIGHTINGS.copy)

    @property
    def shape(self) -> RunShape:
        """Return the limits of its runs."""
        return shape_of(self.kind)

    @property
    def kept_bins(self) -> int:
        """Return how much of its past is held: for taking it back, or to learn its heatings."""
        return LEARNT_BINS if self.loan or self.kind == "dishwasher" else 0

    @property
    def is_on_plug(self) -> bool:
        """Return whether it is a lent load that its plug still measures."""
        return self.loan is not None and not self.offered

    @property
    def is_slot(self) -> bool:
        """Return whether it stands for one of the networks' kinds."""
        return self.kind is not None and self.loan is None

    @property
    def is_followed(self) -> bool:
        """Return whether it is picked out by its steps and by the follower."""
        return self.kind is None or (self.loan is not None and self.kind not in KINDS)

    @property
    def is_stepped(self) -> bool:
        """Return whether its plain uses add to what a network finds.

        A kettle's do not, and under a heat pump many steps of a fridge's size are paired wrongly.
        """
        return self.by_steps and self.kind not in ("kettle", "fridge")

    @property
    def learns_from_uses(self) -> bool:
        """Return whether the follower looks for it, and has no plug's days to go by."""
        return self.traits is None if self.loan else self.by_steps and self.kind not in KINDS

    @property
    def phase(self) -> int | None:
        """Return which phase it is on, counted from zero, if it is on just one."""
        shares = phase_shares(self.sightings)
        return int(shares.argmax()) if shares is not None and shares.max() > ON_PHASE else None

    def see(self, rows: Sequence[Floats]) -> None:
        """Note some more runs."""
        sightings = np.vstack([self.sightings, *rows])[-JUDGED_RUNS:]
        starts = sightings[:, Column.START]
        self.sightings = sightings[starts > starts[-1] - JUDGED_S]
        self.seen_at = max(self.seen_at, float(starts[-1]))

    def learn_level(self) -> None:
        """Take the level of its runs, once it is offered or they amount to a certain one."""
        fitting = self.sightings[self.sightings[:, Column.LEVEL_W] <= self.shape.most_w]
        if self.offered or conviction(self.sightings).sum() >= 1:
            self.level_w = usual_level_w(fitting, self.shape.spread)[0]


def _has_warmed(use: Use) -> bool:
    return use.clear and use.pulses == 1 and use.on_s > WARM_S


def _kinds() -> dict[str, Load]:
    return {
        kind_load(kind): Load(kind, by_steps=shape_of(kind).is_block)
        for kind in (*KINDS, *SLOW_KINDS)
    }


@dataclass(slots=True)
class Catalogue:
    """The loads, and the uses that they are known by."""

    loads: dict[str, Load] = field(default_factory=_kinds)
    history: History = field(default_factory=History)

    @property
    def offered(self) -> dict[str, Load]:
        """Return the loads that get a share of the mains."""
        return {id_: load for id_, load in self.loads.items() if load.offered}

    def levels_w(self) -> Floats32:
        """Return the levels that the network is told."""
        loads = (self.loads[self.holder(kind)] for kind in KINDS)
        return np.array([it.level_w for it in loads], np.float32)

    def holder(self, kind: str) -> str:
        """Return the load that gets a kind's share: the home's only one, if that had a plug."""
        lent = [(id_, it.loan) for id_, it in self.offered.items() if it.loan and it.kind == kind]
        is_only = len(lent) == 1 and not lent[0][1].has_twin
        return lent[0][0] if is_only else kind_load(kind)

    def learn(self, id_: str, background: Background) -> None:
        """Work out from a load's uses what the follower is told of it."""
        load = self.loads[id_]
        uses = [use for label in self.labels(id_) for use in self.history.of(label)]
        if load.is_slot:
            uses = [it for it in uses if same_power(it.power_w, load.level_w)]
        load.traits = background.traits_of_uses(uses)

    def labels(self, *loads: str) -> list[str]:
        """Return the labels of these loads, or else of all that their steps can tell apart."""
        stepped = (
            id_ for id_, it in self.offered.items() if it.is_followed or (it.loan and it.is_stepped)
        )
        return [
            f"{load}{MODE_MARK}{mode}" if mode else load
            for load in loads or stepped
            for mode in range(self.loads[load].modes if load in self.loads else 0)
        ]

    def signatures(self, load: str) -> list[Signature]:
        """Return the signature of each of a load's modes."""
        return [signature for label in self.labels(load) if (signature := self.signature(label))]

    def signature(self, label: str) -> Signature | None:
        """Return what the uses with this label are like."""
        learnt = self.history.signature(label)
        taught = self.loads[label].taught if label in self.loads else None
        if taught and self.is_new(label):
            return taught if learnt is None else replace(taught, pause_s=learnt.pause_s)
        return learnt

    def is_new(self, label: str) -> bool:
        """Return whether a load has too few uses to be known by them."""
        return len(self.history.of(label)) < USES_TO_LEARN_DURATION

    def match(self, use: Use, labels: Collection[str], reach: float = REACH) -> str | None:
        """Return the label whose uses are most like this one, if any are."""
        misses = {
            label: miss
            for label in labels
            if (signature := self.signature(label)) and (miss := signature.miss(use)) <= reach
        }
        return min(misses, key=misses.__getitem__, default=None)

    def rules_out(self, id_: str, use: Use) -> bool:
        """Return whether a use is too flat for a microwave whose own uses sag as it warms."""
        load = self.loads[id_]
        if load.kind != "microwave" or not _has_warmed(use) or use.sag > ELEMENT_SAG:
            return False
        sags = [it.sag for it in self.history.of(id_) if _has_warmed(it)]
        is_near = abs(use.power_w - load.level_w) < 2 * load.shape.spread * load.level_w
        return is_near and sum(it > 2 * ELEMENT_SAG for it in sags) > max(len(sags) / 5, 1)

    def gather(self, label: str, uses: Collection[Use]) -> None:
        """Give past uses to a load."""
        for use in uses:
            use.load = label
        self.history.relearn()

    def reject(self, id_: str, run: Run) -> None:
        """Learn that a run was not this load's."""
        load, labels = self.loads[id_], self.labels(id_)
        for use in self.history.uses:
            if use.load in labels and use.start < run.end and use.end > run.start:
                use.load = ELSEWHERE
        self.history.relearn()
        starts, lengths_s = load.sightings[:, [Column.START, Column.DURATION_S]].T
        wrong = (starts < run.end) & (starts + lengths_s > run.start)
        level_w = float(load.sightings[wrong, Column.LEVEL_W].max(initial=0)) or load.level_w
        block = Block(run.start, max(level_w, 1), (0, max(round(run.duration_s), 1)))
        load.rejected = [*load.rejected[1 - REJECTED_KEPT :], block]
        load.sightings = load.sightings[~wrong]

    def prune(self, now: float) -> None:
        """Forget old loads and uses."""
        self.loads = {
            id_: load
            for id_, load in self.loads.items()
            if load.kind or load.confirmed or now - load.seen_at < UNSEEN_LIFE_S
        }
        self.history.prune(now, self.labels(*self.loads))
