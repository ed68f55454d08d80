"""Weighs a plug's days, its context and what the user has taught, and reaches a verdict."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from ..kinds import Kind, Models, RunStyle
from ..reports import Candidate, Verdict
from ..units import HOUR_S, Floats
from . import context, forest, phase
from .features import Activity
from .known import Known, identify
from .profile import IDLE_DAYS_KEPT, NO_IDEA, QUIET_S, Day, switches, telling_days

OTHER = "other"
SURE = 0.7
LOOK_ALIKE_SURE = 0.8
FAMILY_SURE = 0.85
# The user is asked after one use only if it is clear, and otherwise once more days have spoken.
CLEAR = 0.9
SURE_AFTER_DAYS = 2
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
    days: list[Day], now: float, about: context.Context, taught: Mapping[str, Known], models: Models
) -> Verdict:
    """Say what the days show. `taught` holds the loads other than this one."""
    model = models.plug_forest
    if not model:
        return NO_IDEA
    kinds: list[str] = model["kinds"].tolist()
    alike = np.array([_is_look_alike(models.table.kinds[kind]) for kind in kinds])
    days = telling_days(days)
    log_odds = context.log_odds(about, kinds, models.table)
    if days:
        twin = _twin_log_odds(model, days, taught, kinds)
        told = (twin > 0) | np.isin(kinds, context.named_kinds(about.name, models.table))
        log_odds += twin + _open_to(told, power_log_odds(model, days), alike)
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
    look_alike = alike[best[0]]
    sure = first.kind != OTHER and first.probability >= (LOOK_ALIKE_SURE if look_alike else SURE)
    family_only = not sure and first.kind != OTHER and chances[in_family].sum() >= FAMILY_SURE
    days_needed = UNSURE_AFTER_DAYS
    if sure and not look_alike:
        days_needed = 1 if first.probability >= CLEAR else SURE_AFTER_DAYS
    ready = _ready(days, now, days_needed)
    return Verdict(candidates, sure, family if family_only else None, ready)


def power_log_odds(model: forest.Arrays, days: list[Day]) -> Floats:
    """Return how much the power alone favours each of the forest's kinds."""
    scores = pooled_scores(model, days)
    terms = forest.sharpness_terms(scores, len(days), switches(days))
    factors = [day.power_factor for day in days if day.power_factor is not None]
    log_odds: Floats = np.log(forest.sharpened(scores, terms @ model["sharpness"]))
    return log_odds + phase.log_odds(factors, model["kinds"].tolist())


def pooled_scores(model: forest.Arrays, days: Sequence[Day]) -> Floats:
    """Return each kind's log score, with the forest and the network weighing the same."""
    kinds: list[str] = model["kinds"].tolist()
    votes = forest.votes(model, np.array([day.features for day in days]))
    opinions = [[day.opinion.get(kind, 0.0) for kind in kinds] for day in days]
    return forest.pool(np.vstack([votes, opinions]))


def _is_look_alike(kind: Kind) -> bool:
    """Screens, lamps and boxes all draw a little for hours, and one evening cannot part them."""
    return kind.runs in (RunStyle.SESSION, RunStyle.STEADY) and kind.block_w is None


def _open_to(told: NDArray[np.bool_], log_odds: Floats, alike: NDArray[np.bool_]) -> Floats:
    least = log_odds[alike].max() - MOST_LOOK_ALIKE_LOG_ODDS
    return np.where(told & alike, np.maximum(log_odds, least), log_odds)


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


def _ready(days: list[Day], now: float, days_needed: int) -> bool:
    if not switches(days):
        return len(days) >= IDLE_DAYS_KEPT
    # A day counts once its use is over, so that half a wash is not taken for a whole one.
    latest = days[-1]
    cycled = len(latest.uses) > SHOWN_AFTER_CYCLES and now - latest.first_use >= SHOWN_AFTER_S
    return len(days) - (now - latest.last_use < QUIET_S and not cycled) >= days_needed
