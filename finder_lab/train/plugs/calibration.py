"""Finds how sharp the pooled votes may be made, on appliances that the models have not seen."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from custom_components.appliance_finder.engine import Floats
from custom_components.appliance_finder.engine.plugs import forest
from custom_components.appliance_finder.engine.plugs.judge import pooled_scores
from custom_components.appliance_finder.engine.plugs.profile import USED_DAYS_KEPT, switches

from .samples import Subject
from .trees import Model

# Pulls the sharpness of a kind with few recordings towards that of the rest.
SHARPNESS_PENALTY = 0.15


@dataclass(frozen=True, slots=True)
class Case:
    """What the models made of some days of an unseen appliance, and the index of its kind."""

    scores: Floats
    days: int
    switches: bool
    truth: int


def cases(unseen: Subject, trees: Model, network: Model) -> Iterator[Case]:
    """Yield a case for its first week, three days and day, and for a day on another plug."""
    week = max(unseen.recorded, key=len)[:USED_DAYS_KEPT]
    for days in (week, week[:3], week[:1], unseen.altered[:1] or week):
        heard = [day.heard_by(network) for day in days]
        truth = trees["kinds"].tolist().index(unseen.kind)
        yield Case(pooled_scores(trees, heard), len(days), switches(days), truth)


def calibrate(held_out: list[Case]) -> Model:
    """Return the sharpness under which the true kinds are the least surprising."""
    scores = np.array([case.scores for case in held_out])
    terms = np.array([forest.sharpness_terms(it.scores, it.days, it.switches) for it in held_out])
    truths = np.arange(len(held_out)), [case.truth for case in held_out]

    def surprise(sharpness: Floats) -> float:
        chances = forest.sharpened(scores, terms @ sharpness)
        # A few recordings are not what their label says, and must not blunt all the rest.
        misses = -np.log(chances[truths] + 0.005)
        return float(misses.mean() + SHARPNESS_PENALTY * sharpness[: scores.shape[1]].var())

    count = terms.shape[1]
    return {"sharpness": minimize(surprise, np.ones(count), bounds=[(0, 4)] * count).x.round(3)}
