"""Notices that a plug feeds another appliance than it did, and works out since when."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..kinds import Models
from ..reports import Verdict
from ..units import DAY_S, Floats
from .chances import OTHER
from .features import LOW_LEVELS, WORKING_LEVEL, Activity
from .forest import Arrays, probabilities
from .judge import SURE, power_log_odds
from .known import Known
from .learner import Others
from .profile import IDLE_DAYS_KEPT, QUIET_S, Change, Day, Profile, telling_days

# Log odds that a day is an appliance's own: below one it is strange, above the other a match.
STRANGE = -1.5
MATCH = 1.5
# Strange days in a row must add up to this much doubt. No one day can supply it all.
ENOUGH_DOUBT = 8.0
MOST_DOUBT_A_DAY = 5.0
# The models still find the user's kind this likely: perhaps only a new programme.
SAME_KIND = 0.3
SAME_KIND_DOUBT = 14.0
NOT_ITS_KIND = 0.02
# Fewer days than this have not shown all of an appliance's programmes.
FEW_EXAMPLES = 3
# Mains voltage moves a working level by up to this much, as a log ratio.
SAME_LEVEL = 0.06
# A standby level, which a plug reads coarsely, differs by up to this much.
SAME_STANDBY = 0.4
# Events go out under the wrong name meanwhile, so ask even if the newcomer's kind is unclear.
ASK_AFTER_DAYS = 2
# A known appliance that is missed for this long has left its plug, whatever its last day there.
MISSED_S = 2 * DAY_S

type Judge = Callable[[list[Day]], Verdict]


@dataclass(frozen=True, slots=True)
class Comparison:
    """A plug's latest days, held against the appliance that the user says is on it."""

    familiar: list[Day]
    # The unbroken row of unlike days that ends with the latest.
    strange: list[Day]
    doubt: float

    @property
    def holds_the_change(self) -> bool:
        """Return whether the first strange day is still kept. Only the latest standing ones are."""
        return bool(self.familiar and self.strange) and self.strange[0].activity is Activity.USED


def compare(profile: Profile, own: Known, models: Models) -> Comparison:
    """Split a plug's days into those that its appliance explains and the latest that it cannot."""
    days = _finished_days(profile)
    doubt, split = 0.0, len(days)
    while own.examples and split and days[split - 1].start >= profile.answered_at:
        likeness = own.likeness(models.plug_forest, days[split - 1])
        if likeness >= STRANGE:
            break
        doubt += min(-likeness, MOST_DOUBT_A_DAY)
        split -= 1
    if days[split:] and _excused(own, days[:split], days[split:], models):
        return Comparison(days, [], 0.0)
    return Comparison(days[:split], days[split:], doubt)


def proven_days(profile: Profile, own: Known, models: Models) -> list[Day]:
    """Return the days that are safe to learn as the appliance's own.

    A newcomer that is learnt once is never noticed. So a day waits until a later, whole day shows
    that the appliance is still there: it may itself end with the newcomer's first use.
    """
    days = _closed_days(profile)
    if not own.examples:
        return days
    split = len(days)
    while split and own.likeness(models.plug_forest, days[split - 1]) < 0:
        split -= 1
    if days[split:] and _excused(own, days[:split], days[split:], models):
        split = len(days)
    return days[: max(split - 1, 0)]


def _excused(own: Known, familiar: list[Day], strange: list[Day], models: Models) -> bool:
    """Say whether strange days are the same appliance after all, in a way not seen before."""
    chance = _chance_of(own.kind, strange, models)
    if chance < SAME_KIND:
        return False
    if chance >= SURE and len(own.examples) < FEW_EXAMPLES:
        return True
    apart = np.abs(own.rows()[:, WORKING_LEVEL] - strange[-1].features[WORKING_LEVEL])
    # What was learnt first may have been only its display or its door lamp.
    unlike_its_kind = bool(familiar) and _chance_of(own.kind, familiar, models) < NOT_ITS_KIND
    return bool(apart.min() < SAME_LEVEL) or unlike_its_kind


def _chance_of(kind: str, days: list[Day], models: Models) -> float:
    """Return the chance of the user's kind. An odd day of it is not one of no kind at all."""
    kinds = models.plug_forest["kinds"]
    log_odds = np.where((kinds != OTHER) | (kind == OTHER), power_log_odds(models, days), -np.inf)
    return float(probabilities(log_odds)[kinds == kind].sum())


def replacement(
    seen: Comparison,
    own: Known,
    others: Others,
    now: float,
    judge: Judge,
    models: Models,
) -> Change | None:
    """Return the change on a plug whose appliance the user has named, if there is one."""
    if not seen.strange:
        return None
    model = models.plug_forest
    since = _moment_of_change(seen.familiar, seen.strange)
    load = others.identify(seen.strange)
    if load is not None and not (
        others.known[load].likeness(model, seen.strange[-1]) >= MATCH
        and _left(others.known[load], since, now)
    ):
        load = None
    chances = probabilities(power_log_odds(models, seen.strange))
    kinds: list[str] = model["kinds"].tolist()
    family = models.table.kinds[own.kind].family
    same_kind = _chance_of(own.kind, seen.strange, models) >= SAME_KIND
    plainly_another = (
        chances.max() >= SURE
        and models.table.kinds[kinds[chances.argmax()]].family not in (family, OTHER)
        and seen.doubt >= MOST_DOUBT_A_DAY
    )
    if load or plainly_another or seen.doubt >= (SAME_KIND_DOUBT if same_kind else ENOUGH_DOUBT):
        verdict = judge(seen.strange)
        return Change(
            since,
            load,
            replace(verdict, ready=verdict.ready or len(seen.strange) >= ASK_AFTER_DAYS),
        )
    return None


def arrival(
    profile: Profile, others: Others, now: float, judge: Judge, model: Arrays
) -> Change | None:
    """Return the change on a plug with no named appliance, if a known one has moved to it."""
    days = _finished_days(profile)
    load = others.identify(days[-1:])
    if load is None or others.known[load].likeness(model, days[-1]) < MATCH:
        return None
    split = len(days)
    while split and others.known[load].likeness(model, days[split - 1]) >= STRANGE:
        split -= 1
    if split:
        since = _moment_of_change(days[:split], days[split:])
    else:
        since = min(profile.first_use, days[0].first_use)
    return (
        Change(since, load, judge(days[split:])) if _left(others.known[load], since, now) else None
    )


def _finished_days(profile: Profile) -> list[Day]:
    """Leave out today while it is in use: half a run is like nothing that was learnt."""
    today = profile.today
    if today and today.activity is Activity.USED and profile.looked_at - today.last_use >= QUIET_S:
        return telling_days(profile.seen_days())
    return _closed_days(profile)


def _closed_days(profile: Profile) -> list[Day]:
    return [day for day in shown_days(profile.days) if day.activity is not Activity.TRICKLE]


def shown_days(days: list[Day]) -> list[Day]:
    """Return the telling days, and a last row of standing ones that are not their standby."""
    telling, latest = telling_days(days), days[-IDLE_DAYS_KEPT:]
    if not telling or any(
        day.activity is not Activity.STANDING or day in telling for day in latest
    ):
        return telling
    level = np.median([day.features[WORKING_LEVEL] for day in latest])
    # The last of them may end with the newcomer.
    off, on = np.array([day.features[LOW_LEVELS] for day in telling[:-1] or telling]).T
    is_standby = level < off.max() + SAME_STANDBY or np.abs(on - level).min() < SAME_STANDBY
    return telling if is_standby else telling + latest


def _left(known: Known, since: float, now: float) -> bool:
    """Say whether a known load has been gone from its own plug, so that this is not its twin."""
    missed = known.last_use < since + DAY_S and now - known.last_use >= MISSED_S
    return known.last_use <= since or missed


def _moment_of_change(before: list[Day], after: list[Day]) -> float:
    """Return the start of the newcomer's first use, on one of the two days where they meet."""
    before = [day for day in before if len(day.uses)]
    if not before or not len(after[0].uses):
        return after[0].first_use
    after = [day for day in after if len(day.uses)]
    near = [before[-1], after[0]]
    shapes = _use_shapes(near)
    # The two days may hold both appliances, so the others describe them where there are any.
    old = _use_shapes(before[:-1]) if len(before) > 1 else shapes[:1]
    new = _use_shapes(after[1:]) if len(after) > 1 else shapes[-1:]
    newer = _nearest(shapes, old) - _nearest(shapes, new)
    starts = np.concatenate([day.spans.starts for day in near])
    return float(starts[np.cumsum(np.append(0, newer[:-1])).argmin()])


def _use_shapes(days: list[Day]) -> Floats:
    uses = np.concatenate([day.uses for day in days], dtype=np.float64)
    # A peak repeats far more exactly than a duration does.
    return np.column_stack([0.2 * np.log1p(uses[:, 1] - uses[:, 0]), np.log1p(uses[:, 2])])


def _nearest(shapes: Floats, examples: Floats) -> Floats:
    apart: Floats = np.abs(shapes[:, None] - examples).sum(axis=2).min(axis=1)
    return apart
