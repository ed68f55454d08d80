"""Weighs a plug's days, its context and what the user has taught, and reaches a verdict."""

from collections.abc import Mapping

import numpy as np

from ..kinds import Models
from ..reports import Candidate, Verdict
from ..units import HOUR_S, Floats
from . import context, forest
from .features import Activity
from .known import Known, identify
from .profile import IDLE_DAYS_KEPT, NO_IDEA, QUIET_S, Day, telling_days

OTHER = "other"
SURE = 0.7
FAMILY_SURE = 0.8
# The user is asked after one use only if it is clear, and otherwise once more days have spoken.
CLEAR = 0.9
SURE_AFTER_DAYS = 2
UNSURE_AFTER_DAYS = 4
# A load that never rests, such as a fridge, has shown itself after this long.
SHOWN_AFTER_S = 4 * HOUR_S
# The most that a twin of a taught appliance gains: enough to overrule the forest.
MOST_TWIN_LOG_ODDS = 7.0
TWIN_GAIN = 2.0


def judge(
    days: list[Day], now: float, about: context.Context, taught: Mapping[str, Known], models: Models
) -> Verdict:
    """Say what the days show. `taught` holds the loads other than this one."""
    model = models.plug_forest
    if not model:
        return NO_IDEA
    kinds: list[str] = model["kinds"].tolist()
    days = telling_days(days)
    log_odds = context.log_odds(about, kinds, models.table)
    if days:
        log_odds += power_log_odds(model, days) + _twin_log_odds(model, days, taught, kinds)
    else:
        log_odds += np.isin(kinds, [each.kind for each in NO_IDEA.candidates]) * 0.5
    chances = forest.probabilities(log_odds)
    best = np.argsort(-chances, kind="stable")[:3]
    candidates = tuple(Candidate(kinds[i], round(float(chances[i]), 4)) for i in best)
    if not days or days[0].activity is Activity.TRICKLE:
        return Verdict(candidates)
    first = candidates[0]
    family = models.table.kinds[first.kind].family
    in_family = [models.table.kinds[kind].family == family for kind in kinds]
    sure = first.kind != OTHER and first.probability >= SURE
    family_only = not sure and first.kind != OTHER and chances[in_family].sum() >= FAMILY_SURE
    ready = _ready(days, now, first.probability if sure else 0.0)
    return Verdict(candidates, sure, family if family_only else None, ready)


def power_log_odds(model: forest.Arrays, days: list[Day]) -> Floats:
    """Return how much the power alone favours each of the forest's kinds."""
    votes = forest.votes(model, np.array([day.features for day in days]))
    return forest.calibrated(forest.pool(votes), len(days), model["sharpness"])


def _twin_log_odds(
    model: forest.Arrays, days: list[Day], taught: Mapping[str, Known], kinds: list[str]
) -> Floats:
    """Favour the kind that the user gave to an appliance that is just like this one."""
    load = identify(model, taught, days[-3:])
    if load is None:
        return np.zeros(len(kinds))
    likeness = np.mean([taught[load].likeness(model, day) for day in days])
    gain = float(np.clip(TWIN_GAIN * likeness, 0, MOST_TWIN_LOG_ODDS))
    return gain * np.array([kind == taught[load].kind for kind in kinds], dtype=np.float64)


def _ready(days: list[Day], now: float, sureness: float) -> bool:
    if days[0].activity is Activity.STANDING:
        return len(days) >= IDLE_DAYS_KEPT
    if now - days[-1].last_use < QUIET_S and now - days[0].first_use < SHOWN_AFTER_S:
        return False
    if sureness >= CLEAR:
        return True
    # A day counts once its last use is over, so that half a wash is not taken for a day.
    counted = len(days) - (now - days[-1].last_use < QUIET_S)
    return counted >= (SURE_AFTER_DAYS if sureness else UNSURE_AFTER_DAYS)
