"""Weighs a plug's days, its context and what the user has taught, and reaches a verdict."""

import numpy as np
from numpy.typing import NDArray

from ..kinds import Models
from ..reports import Candidate, Verdict
from ..units import HOUR_S, Floats
from . import context, forest, phase
from .chances import OTHER, Votes, is_look_alike
from .features import Activity
from .learner import Others
from .profile import IDLE_DAYS_KEPT, NO_IDEA, QUIET_S, Day, switches, telling_days

SURE = 0.75
FAMILY_SURE = 0.8
# The user is asked after one use only if it is sure, and otherwise once more days have spoken.
LIKELY = 0.6
LIKELY_AFTER_DAYS = 2
UNSURE_AFTER_DAYS = 4
# A load that seldom rests, such as a fridge, has shown itself after this much.
SHOWN_AFTER_CYCLES = 3
SHOWN_AFTER_S = 3 * HOUR_S
# The most that a twin of a taught appliance gains: enough to overrule the forest.
MOST_TWIN_LOG_ODDS = 7.0
TWIN_GAIN = 2.0
# Against a name or a twin, power can favour one look-alike over another by no more than this.
MOST_LOOK_ALIKE_LOG_ODDS = 2.5


def judge(
    days: list[Day], now: float, about: context.Context, others: Others, models: Models
) -> Verdict:
    """Say what the days show. `others` may hold a twin."""
    model = models.plug_forest
    if not model:
        return NO_IDEA
    kinds: list[str] = model["kinds"].tolist()
    alike = np.array([is_look_alike(models.table.kinds[kind]) for kind in kinds])
    days = telling_days(days)
    log_odds = context.log_odds(about, kinds, models.table)
    if days:
        twin = _twin_log_odds(model, days, others, kinds)
        told = (twin > 0) | np.isin(kinds, context.named_kinds(about.name, models.table))
        log_odds += twin + _open_to(told, power_log_odds(models, days), alike)
    else:
        log_odds += np.isin(kinds, [each.kind for each in NO_IDEA.candidates]) * 0.5
    shares = forest.probabilities(log_odds)
    # "Something else" is no help as an answer, so the likeliest kinds are given unless it is sure.
    ranked = np.where(np.array(kinds) == OTHER, shares * (shares >= SURE), shares)
    best = np.argsort(-ranked, kind="stable")[:3]
    candidates = tuple(Candidate(kinds[i], round(float(shares[i]), 4)) for i in best)
    if not days or days[0].activity is Activity.TRICKLE:
        return Verdict(candidates)
    first = candidates[0]
    family = models.table.kinds[first.kind].family
    in_family = [models.table.kinds[kind].family == family for kind in kinds]
    named = first.kind != OTHER
    sure = named and first.probability >= SURE
    family_only = named and not sure and shares[in_family].sum() >= FAMILY_SURE
    days_needed = UNSURE_AFTER_DAYS
    if named and not alike[best[0]] and first.probability >= LIKELY:
        days_needed = 1 if sure else LIKELY_AFTER_DAYS
    ready = _ready(days, now, days_needed)
    return Verdict(candidates, sure, family if family_only else None, ready)


def power_log_odds(models: Models, days: list[Day]) -> Floats:
    """Return how much the power alone favours each of the forest's kinds."""
    votes = Votes.on(days, models.plug_forest, models.table)
    factors = [day.power_factor for day in days if day.power_factor is not None]
    log_odds: Floats = np.log(votes.chances(models.plug_forest))
    return log_odds + phase.log_odds(factors, votes.kinds)


def _open_to(told: NDArray[np.bool_], log_odds: Floats, alike: NDArray[np.bool_]) -> Floats:
    least = log_odds[alike].max() - MOST_LOOK_ALIKE_LOG_ODDS
    return np.where(told & alike, np.maximum(log_odds, least), log_odds)


def _twin_log_odds(
    model: forest.Arrays, days: list[Day], others: Others, kinds: list[str]
) -> Floats:
    """Favour the kind that the user gave to an appliance that is just like this one."""
    load = others.identify(days[-3:])
    if load is None:
        return np.zeros(len(kinds))
    likeness = np.mean([others.known[load].likeness(model, day) for day in days])
    gain = float(np.clip(TWIN_GAIN * likeness, 0, MOST_TWIN_LOG_ODDS))
    return gain * np.array([kind == others.known[load].kind for kind in kinds], dtype=np.float64)


def _ready(days: list[Day], now: float, days_needed: int) -> bool:
    if not switches(days):
        return len(days) >= IDLE_DAYS_KEPT
    # A day counts once its use is over, so that half a wash is not taken for a whole one.
    latest = days[-1]
    cycled = len(latest.uses) > SHOWN_AFTER_CYCLES and now - latest.first_use >= SHOWN_AFTER_S
    return len(days) - (now - latest.last_use < QUIET_S and not cycled) >= days_needed
