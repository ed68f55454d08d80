"""Decides what a cluster is: a new load, more of a known one, or a part of something else."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from ..reports import Report
from ..units import DAY_S, WS_PER_KWH
from .accounts import Accounts
from .catalogue import Catalogue, Load, new_id
from .signature import REACH, Signature
from .unrest import are_crowded, are_restless
from .uses import ELSEWHERE, LONGEST_PAUSE_S, Use, load_of

# If the network or a plug has this share of the uses like a cluster's, the cluster is its remains.
RIVAL_SHARE = 0.3
# The network has this many uses, or days with one, to make up its mind about such a load.
RIVAL_USES = 14
RIVAL_DAYS = 7
# A card is worth showing for uses of this much, a minute or two of a toaster, or for briefer
# ones that add up to this much in a day, as a pump's do.
LEAST_USE_KWH = 0.02
LEAST_BRIEF_USE_KWH = 0.008
LEAST_DAILY_KWH = 0.04
# Below this, a house has too many lamps, screens and fridges to tell apart by their steps.
LEAST_W = 250.0
# Uses of two clusters are one appliance's if this share of them go together.
TOGETHER_SHARE = 0.6
NEAR_S = 1200.0
# Modes change at the turn of a knob.
MODE_CHANGE_S = 45.0
# Two clusters of one power are one load unless their durations differ by more than this factor,
# and one of them is not brief.
DURATION_FACTOR = 3.5
MOST_MODES = 4
MOST_LOADS = 30


def is_worth_clustering(use: Use) -> bool:
    """Return whether a use could be evidence of a load that is worth a card."""
    energy_kwh = use.energy_ws / WS_PER_KWH
    return use.clear and use.power_w >= 0.9 * LEAST_W and energy_kwh >= LEAST_BRIEF_USE_KWH


@dataclass(frozen=True, slots=True)
class Discovery:
    """One review of the clusters that have met the rule."""

    catalogue: Catalogue
    accounts: Accounts
    # The network's loads that the user has been, or will be, told about.
    offered: Collection[str]
    # Those of them that run programmes.
    programmes: Collection[str]
    # For the large loads, whether to wait until the network has made up its mind.
    awaited: Mapping[str, bool]
    out: list[Report]

    def consider(self, starts: Collection[float]) -> list[float]:
        """Deal with a cluster, and return the uses that need no more clustering."""
        history = self.catalogue.history
        free = [use for use in history.uses if use.load is None]
        members = [use for use in free if use.start in starts]
        if len(members) < len(starts) / 2:
            return list(starts)
        signature = Signature.of(members)
        if not _is_worth_a_card(signature, members):
            return []
        is_mode = any(self._is_mode(signature, members, it) for it in self.catalogue.labels())
        if not is_mode and self._modulates(signature, members, free):
            return []
        alike = [use for use in free if signature.miss(use) <= REACH]
        rivals = Counter(use.claimant for use in alike if use.claimant)
        for rival, count in rivals.items():
            if count >= self._rival_share(rival, signature) * len(alike):
                if rival == ELSEWHERE or rival in self.offered:
                    return list(starts)
                days = len({use.start // DAY_S for use in alike})
                if self.awaited.get(rival, len(alike) < RIVAL_USES and days < RIVAL_DAYS):
                    return []
        own = [
            use for use in alike if use.claimant != ELSEWHERE and use.claimant not in self.offered
        ]
        if not own or self._is_part(own) or self._is_variant(signature):
            return list(starts)
        if label := self._label(signature, own):
            self.catalogue.gather(label, own, self.accounts, self.out)
        return [*starts, *(use.start for use in own)]

    def _modulates(self, signature: Signature, members: Sequence[Use], free: Sequence[Use]) -> bool:
        """Return whether a cluster may be a chance sample of something that modulates."""
        unexplained = [use for use in free if use.claimant not in self.offered]
        # The calmest few of its steps would pass, so all those of that power are judged too.
        of_its_power = [it for it in unexplained if signature.power_miss(it.power_w) <= REACH / 2]
        return any(
            are_restless(uses) or are_crowded(uses, unexplained)
            for uses in (members, of_its_power)
            if uses
        )

    def _rival_share(self, rival: str, signature: Signature) -> float:
        """Return the share of a cluster that makes it the remains of the load that took them."""
        if rival not in self.offered:
            return RIVAL_SHARE
        # The network misses more of a programme than of a kettle.
        share = RIVAL_SHARE / 2 if rival in self.programmes else RIVAL_SHARE
        return share if self.catalogue.history.has_element(rival, signature.power_w) else 2 * share

    def _is_variant(self, signature: Signature) -> bool:
        """Return whether a cluster is just shorter or longer uses of the network's kettle, say."""
        return any(
            other.power_miss(signature.power_w) <= REACH / 2 and _alike_in_length(signature, other)
            for load in self.offered
            if load not in self.programmes and (other := self.catalogue.signature(load))
        )

    def _is_part(self, uses: Sequence[Use]) -> bool:
        """Return whether the uses happen within a programme that is already known."""
        for load in self.programmes:
            others = [u for u in self.catalogue.history.uses if u.claimant == load]
            large = [other for other in others if other.power_w > uses[0].power_w / 2]
            if _share_near(uses, large, NEAR_S) >= TOGETHER_SHARE:
                return True
        return False

    def _label(self, signature: Signature, uses: Sequence[Use]) -> str | None:
        """Return the label for a cluster's uses, making a load or a mode for it if need be."""
        catalogue = self.catalogue
        for label in catalogue.labels():
            if self._is_mode(signature, uses, label):
                load = catalogue.loads[load_of(label)]
                if load.modes == MOST_MODES:
                    return label
                load.modes += 1
                return catalogue.labels(load_of(label))[-1]
        label = new_id(uses)
        if len(catalogue.loads) >= MOST_LOADS or label in catalogue.loads:
            return None
        claims = Counter(use.claimant for use in uses if use.claimant)
        catalogue.loads[label] = Load(claimed={it: n / len(uses) for it, n in claims.items()})
        return label

    def _is_mode(self, signature: Signature, uses: Sequence[Use], label: str) -> bool:
        """Return whether a cluster is the same appliance as the uses with this label."""
        other = self.catalogue.signature(label)
        if other is None:
            return False
        others = [use for use in self.catalogue.history.uses if use.load == label]
        misses = other.power_miss(signature.power_w), signature.power_miss(other.power_w)
        if min(misses) > REACH:
            return _go_together(uses, others, MODE_CHANGE_S, _share_touching)
        if _alike_in_length(signature, other):
            return True
        return max(misses) <= REACH / 2 and _go_together(uses, others, NEAR_S, _share_near)


def _is_worth_a_card(signature: Signature, uses: Sequence[Use]) -> bool:
    use_kwh = signature.power_w * signature.on_s / WS_PER_KWH
    days = (max(use.end for use in uses) - min(use.start for use in uses)) / DAY_S + 1
    enough = use_kwh >= LEAST_USE_KWH or use_kwh * len(uses) / days >= LEAST_DAILY_KWH
    return enough and signature.power_w >= LEAST_W


def _alike_in_length(a: Signature, b: Signature) -> bool:
    shorter_s, longer_s = sorted((a.on_s, b.on_s))
    return longer_s <= max(DURATION_FACTOR * shorter_s, LONGEST_PAUSE_S)


def _go_together(
    uses: Sequence[Use],
    others: Sequence[Use],
    within_s: float,
    share: Callable[[Sequence[Use], Sequence[Use], float], float],
) -> bool:
    return bool(others) and (
        max(share(uses, others, within_s), share(others, uses, within_s)) >= TOGETHER_SHARE
    )


def _share_near(uses: Sequence[Use], others: Sequence[Use], within_s: float) -> float:
    """Return the share of the uses that overlap one of the others, or nearly."""
    return sum(any(use.is_near(other, within_s) for other in others) for use in uses) / len(uses)


def _share_touching(uses: Sequence[Use], others: Sequence[Use], within_s: float) -> float:
    """Return the share of the uses that start or end when one of the others does."""
    edges = [edge for other in others for edge in (other.start, other.end)]
    return sum(
        any(min(abs(use.start - edge), abs(use.end - edge)) <= within_s for edge in edges)
        for use in uses
    ) / len(uses)
