"""Reviews the networks' kinds and the clusters, and offers those that are appliances."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo

import numpy as np

from ..reports import Verdict
from ..units import BIN_S, DAY_S, WS_PER_KWH, Floats
from .catalogue import Catalogue, Load, kind_load, new_id
from .sightings import Column
from .spans import LAUNDRY
from .steps.clustering import QUICK, Clustering
from .steps.signature import REACH, Signature
from .steps.uses import LONGEST_PAUSE_S, Use, load_of, same_power

# A cluster is a part of any load that has this share of its uses.
PART_OF = 0.3
# Smaller uses are lost among lamps and screens, or too brief to matter.
LEAST_W, LEAST_USE_KWH = 50.0, 0.008
# A cluster that was turned down is tried again after as long as it has been known, up to this.
LONGEST_WAIT_S = 8 * DAY_S
# Two clusters are one appliance's if this share of their uses start or stop this near together.
TOGETHER_SHARE, MODE_CHANGE_S = 0.6, 45.0
# Two clusters of one power are one load unless their durations differ by more than this factor.
DURATION_FACTOR = 3.5
# Each costs a pass of the follower an hour.
MOST_MODES, MOST_CLUSTERS = 3, 12
# A kind is announced by its steps if plain ones hold this share of its energy.
STEPPED_SHARE = 0.8
# Each day this many bands of power are tried, if they hold this share of all uses' energy.
BANDS, BAND_SHARE = 3, 0.04


def is_worth_clustering(use: Use) -> bool:
    """Return whether a use could be evidence of a load that is worth a card."""
    return use.clear and use.power_w >= LEAST_W and use.energy_ws >= LEAST_USE_KWH * WS_PER_KWH


@dataclass(frozen=True, slots=True)
class Review:
    """What a review needs of the settled view."""

    now: float
    zone: tzinfo
    catalogue: Catalogue
    # Returns the verdict on a load with some runs and uses.
    judge: Callable[[Load, Sequence[Use]], Verdict | None]
    # Returns the runs that a load with a signature and some uses would lately have had.
    try_out: Callable[[Signature, Sequence[Use]], Floats]


@dataclass(frozen=True, slots=True)
class Refusal:
    """A cluster that was turned down."""

    signature: Signature
    first_at: float
    again_at: float


@dataclass(slots=True)
class Discovery:
    """The clusters of uses that no load has."""

    clustering: Clustering = field(default_factory=Clustering)
    refusals: list[Refusal] = field(default_factory=list)

    def review(self, review: Review) -> bool:
        """Judge everything again, and return whether the offered loads have changed."""
        catalogue = review.catalogue
        before = catalogue.labels(*catalogue.offered)
        for id_, load in catalogue.loads.items():
            if not load.loan and len(load.sightings):
                _judge_again(review, id_, load)
        seen = [use for use in catalogue.history.uses if use.clear and not use.plugged]
        for find in self.clustering.review(QUICK, review.now, seen, review.zone):
            if done := self._consider(review, set(find.members)):
                self.clustering.remove(done)
        for starts in _bands(seen) if review.now % DAY_S == 0 else ():
            self.clustering.remove(self._consider(review, starts))
        self.refusals = [it for it in self.refusals if it.again_at > review.now - LONGEST_WAIT_S]
        return bool(catalogue.offered) and catalogue.labels(*catalogue.offered) != before

    def _consider(self, review: Review, starts: Collection[float]) -> list[float]:
        """Deal with a cluster, and return the uses that need no more clustering."""
        catalogue = review.catalogue
        uses = [use for use in catalogue.history.uses if not use.plugged]
        members = [use for use in uses if use.start in starts and use.load is None]
        if len(members) < len(starts) / 2:
            return list(starts)
        signature = Signature.of(members)
        refusal = next((it for it in self.refusals if _alike(signature, it.signature)), None)
        if refusal and review.now < refusal.again_at:
            return []
        alike = [use for use in uses if signature.miss(use) <= REACH]
        own = [use for use in alike if use.load is None]
        # What a network or a plug has a good share of is only its remains.
        if len(own) <= (1 - PART_OF) * len(alike):
            return list(starts)
        label = _mode(catalogue, signature, own) or _found(review, signature, own, refusal)
        if label is None:
            first_at = refusal.first_at if refusal else review.now
            wait_s = min(max((review.now - first_at) / 2, DAY_S), LONGEST_WAIT_S)
            others = [it for it in self.refusals if it is not refusal]
            self.refusals = [*others, Refusal(signature, first_at, review.now + wait_s)]
            return []
        catalogue.gather(label, own)
        return [*starts, *(use.start for use in own)]


def _bands(uses: Sequence[Use]) -> Iterator[set[float]]:
    """Yield the starts of the uses in the narrow bands of power that hold the most energy.

    Lights and fans stay on for any length of time, so their uses make no cluster.
    """
    least_ws = BAND_SHARE * sum(it.energy_ws for it in uses)
    rows = [(it.power_w, it.on_s, it.start) for it in uses if it.load is None]
    power_w, on_s, starts = np.reshape(rows, (-1, 3)).T
    near = np.asarray(same_power(power_w, power_w[:, None]))
    for _ in range(BANDS if rows else 0):
        # A use that was paired wrongly may be far too long.
        band = near[np.argmax(near @ (power_w * np.sqrt(on_s)))]
        is_usual = len(set(starts[band] // DAY_S)) >= QUICK.least_days
        if is_usual and band.sum() >= QUICK.full_size and power_w[band] @ on_s[band] >= least_ws:
            yield set(starts[band].tolist())
        near = near & ~band


def _judge_again(review: Review, id_: str, load: Load) -> None:
    catalogue, labels = review.catalogue, review.catalogue.labels(id_)
    uses = [it for it in catalogue.history.uses if it.load in labels or it.claimant == id_]
    load.learn_level()
    if load.is_slot and not load.shape.is_block and load.kind not in LAUNDRY:
        load.by_steps = _is_stepped(load, uses)
    # A name that was sure stays, and one that the user gave needs no second opinion.
    if load.verdict and load.offered and (load.verdict.sure or load.confirmed):
        return
    # What is left of a cluster that a network also sees is not another appliance.
    taken_ws = sum(use.energy_ws for use in uses if use.load and use.load not in labels)
    remains = not load.offered and taken_ws > sum(use.energy_ws for use in uses) / 2
    load.verdict = None if remains else review.judge(load, uses) or load.verdict
    if load.verdict and load.verdict.ready and not load.offered:
        load.offered = True
        load.learn_level()
        catalogue.gather(id_, [use for use in uses if use.load is None and owns(load, use)])


def owns(load: Load, use: Use) -> bool:
    """Return whether a use that rose with a load's share is its own, and not a look-alike's."""
    near = abs(use.power_w - load.level_w) <= 2 * load.shape.spread * load.level_w
    return load.kind is not None and (near or not load.shape.is_block or not load.level_w)


def _is_stepped(load: Load, uses: Sequence[Use]) -> bool:
    plain = [use for use in uses if use.clear and use.end > load.sightings[0, Column.START]]
    usual = (
        Signature.of([it for it in plain if it.power_w > load.level_w / 2] or plain)
        if plain
        else None
    )
    stepped_ws = sum(it.energy_ws for it in plain if usual and usual.miss(it) <= REACH)
    settled_ws = float(load.sightings[:, Column.ENERGY_KWH].sum()) * WS_PER_KWH
    return stepped_ws >= STEPPED_SHARE * settled_ws


def _found(
    review: Review, signature: Signature, uses: Sequence[Use], refusal: Refusal | None
) -> str | None:
    """Add a load for a cluster, if it is an appliance that no network is about to name."""
    loads, id_ = review.catalogue.loads, new_id(uses)
    if id_ in loads or sum(it.kind is None for it in loads.values()) >= MOST_CLUSTERS:
        return None
    claims = Counter(use.claimant for use in uses if use.claimant)
    shared_with = {host: count / len(uses) for host, count in claims.items()}
    waited = refusal is not None and review.now - refusal.first_at >= LONGEST_WAIT_S / 2
    if not waited and _is_awaited(loads, shared_with):
        return None
    load = Load(offered=True, shared_with=shared_with, seen_at=review.now)
    if len(rows := review.try_out(signature, uses)):
        load.see(list(rows))
        load.learn_level()
        load.verdict = review.judge(load, uses)
    if load.verdict is None or not load.verdict.ready:
        return None
    # A fridge that its network finds in part is not another load, unless that is a second fridge.
    fridge, best = kind_load("fridge"), load.verdict.candidates[0].kind
    if loads[fridge].offered and shared_with.get(fridge, 0) >= PART_OF and best != "fridge":
        return None
    loads[id_] = load
    return id_


def _is_awaited(loads: Mapping[str, Load], shared_with: Mapping[str, float]) -> bool:
    """Return whether a kind that has a cluster's uses, and more besides, may soon be offered."""
    for id_, share in shared_with.items():
        host = loads.get(id_)
        if host and share >= PART_OF and not host.offered and not host.shape.is_block:
            candidates = host.verdict.candidates if host.verdict else ()
            if any(it.kind == host.kind and it.probability >= PART_OF for it in candidates):
                return True
    return False


def _mode(catalogue: Catalogue, signature: Signature, uses: Sequence[Use]) -> str | None:
    """Return a label for a cluster that is more of a known load, giving that a mode if it can."""
    for label in catalogue.labels():
        load, other = catalogue.loads[load_of(label)], catalogue.signature(label)
        others = [use for use in catalogue.history.uses if use.load == label]
        if other and not load.loan and (_alike(signature, other) or _go_together(uses, others)):
            if load.modes == MOST_MODES:
                return label
            load.modes += 1
            return catalogue.labels(load_of(label))[-1]
    return None


def _alike(a: Signature, b: Signature) -> bool:
    shorter_s, longer_s = sorted((a.on_s, b.on_s))
    same_power = min(a.power_miss(b.power_w), b.power_miss(a.power_w)) <= REACH
    return same_power and longer_s <= max(DURATION_FACTOR * shorter_s, LONGEST_PAUSE_S)


def _go_together(uses: Sequence[Use], others: Sequence[Use]) -> bool:
    """Return whether most of either lot start or end when one of the other does."""

    def touching(some: Sequence[Use], rest: Sequence[Use]) -> bool:
        slots = {round(edge / BIN_S) for use in rest for edge in (use.start, use.end)}
        near = (-MODE_CHANGE_S / 2, MODE_CHANGE_S / 2)
        hits = sum(
            any(round((edge + by) / BIN_S) in slots for edge in (it.start, it.end) for by in near)
            for it in some
        )
        return hits >= TOGETHER_SHARE * len(some)

    return bool(others) and (touching(uses, others) or touching(others, uses))
