"""The loads that switch on and off: which there are, and whose each use is."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from statistics import median

from ..reports import Booked, Report, Run, Settled
from ..units import DAY_S
from .accounts import Accounts
from .history import History
from .signature import REACH, Signature
from .uses import ELSEWHERE, MODE_MARK, Use, load_of, same_power

# A load that was taught by switching it has no usual duration until it has been used this often.
USES_TO_LEARN_DURATION = 8
REJECTED_KEPT = 8
# Over a year, so that an ignored heater does not come back as new next winter.
UNSEEN_LIFE_S = 400 * DAY_S
# A load whose first uses the network had this share of is what the network was seeing, until the
# network has shown this many uses of another power.
TAKEN_OVER_SHARE = 0.3
USES_OF_ITS_OWN = 4


def new_id(uses: Collection[Use]) -> str:
    """Return an id for the load that made these uses, which is the same whenever they are read."""
    return f"mains:{min(use.start for use in uses):.0f}"


@dataclass(slots=True)
class Load:
    """Something that was found by clustering, taught, or followed from a plug."""

    # What stands in for its signature while it has few uses.
    taught: Signature | None = None
    # How many settings it has. Each has a signature under its own label.
    modes: int = 1
    # The share of its first uses that each of the network's loads had taken.
    claimed: dict[str, float] = field(default_factory=dict)
    # Uses that the user said were not its own.
    rejected: list[Use] = field(default_factory=list)
    # A confirmed load is kept for good. Any other is forgotten long after it was last seen.
    confirmed: bool = False
    seen_at: float = 0.0
    # Whether it has had a use since it was last named.
    changed: bool = False


@dataclass(slots=True)
class Catalogue:
    """The loads, and the history that they are known by."""

    loads: dict[str, Load] = field(default_factory=dict)
    history: History = field(default_factory=History)

    def labels(self, *loads: str) -> list[str]:
        """Return the labels of these loads, or else of all those in the catalogue."""
        return [
            f"{load}{MODE_MARK}{mode}" if mode else load
            for load in loads or self.loads
            for mode in range(self.loads[load].modes if load in self.loads else 1)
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

    def match(self, use: Use, labels: Collection[str] | None = None) -> str | None:
        """Return the label whose uses are most like this one, if any are."""
        misses = {
            label: miss
            for label in (self.labels() if labels is None else labels)
            if (signature := self.signature(label))
            and (miss := signature.miss(use)) <= REACH
            and not self._is_rejected(label, use, miss)
        }
        return min(misses, key=misses.__getitem__, default=None)

    def give(self, use: Use, label: str, accounts: Accounts, out: list[Report]) -> None:
        """Book a use to a load, taking its energy back from any that had it."""
        self.take_back(use, accounts, out)
        if use.claim:
            accounts.book(replace(use.claim, power_w=-use.claim.power_w), out)
        load = load_of(label)
        self.loads[load].changed = True
        self.loads[load].seen_at = max(self.loads[load].seen_at, use.end)
        start, power_w = use.bins()
        use.load, use.claim, use.claimant = label, None, None
        use.booked = accounts.affordable(start, power_w)
        accounts.book(Booked(load, start, power_w * use.booked), out)
        out.append(Settled(load, use.run()))

    def take_back(self, use: Use, accounts: Accounts, out: list[Report]) -> None:
        """Leave a use to nobody."""
        if use.booked and use.load:
            start, power_w = use.bins()
            accounts.book(Booked(load_of(use.load), start, -power_w * use.booked), out)
        use.load, use.booked = None, 0.0

    def gather(
        self, label: str, uses: Collection[Use], accounts: Accounts, out: list[Report]
    ) -> None:
        """Give past uses to a load."""
        for use in sorted(uses, key=lambda use: use.start):
            self.give(use, label, accounts, out)
        self.history.relearn()

    def reject(self, load: str, run: Run) -> None:
        """Learn that the uses in a run were not this load's."""
        labels = self.labels(load)
        for use in self.history.uses:
            if use.label in labels and use.start < run.end and use.end > run.start:
                use.load, use.claimant, use.booked = None, ELSEWHERE, 0.0
                if own := self.loads.get(load):
                    own.rejected = [*own.rejected[1 - REJECTED_KEPT :], replace(use)]
        self.history.relearn()

    def has_taken_over(self, rival: str, twins: Collection[str]) -> bool:
        """Return whether what is left to one of the network's loads is the remains of one here.

        `twins` are the loads here that seem to be of its kind.
        """
        left = [use for use in self.history.uses if use.claimant == rival]
        for id_, load in self.loads.items():
            if id_ in twins or load.claimed.get(rival, 0.0) >= TAKEN_OVER_SHARE:
                signatures = self.signatures(id_)
                least_w = min((it.power_w for it in signatures), default=0.0) / 2
                apart = [
                    use
                    for use in left
                    if use.power_w > least_w
                    and all(it.power_miss(use.power_w) > 2 * REACH for it in signatures)
                ]
                usual_w = median(use.power_w for use in apart) if apart else 0.0
                steady = sum(same_power(use.power_w, usual_w) for use in apart)
                if steady < max(USES_OF_ITS_OWN, sum(use.power_w > least_w for use in left) / 2):
                    return True
        return False

    def prune(self, now: float, others: Collection[str]) -> None:
        """Forget old loads and uses, but not what these other loads are known by."""
        self.loads = {
            id_: load
            for id_, load in self.loads.items()
            if load.confirmed or now - load.seen_at < UNSEEN_LIFE_S
        }
        self.history.prune(now, {*self.labels(), *others})

    def take_changed(self) -> list[str]:
        """Return the loads that have had a use since the last call."""
        changed = [id_ for id_, load in self.loads.items() if load.changed]
        for id_ in changed:
            self.loads[id_].changed = False
        return changed

    def _is_rejected(self, label: str, use: Use, miss: float) -> bool:
        """Return whether a use is more like one that the user rejected than like the usual ones."""
        load = self.loads.get(load_of(label))
        return bool(load and any(Signature.of([it]).miss(use) < miss - 1 for it in load.rejected))
