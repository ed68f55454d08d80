"""Finds how far the leading kind can be trusted, on appliances and kinds that were left out."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression

from custom_components.appliance_finder.engine import Floats, KindTable
from custom_components.appliance_finder.engine.plugs.chances import OTHER, Votes
from custom_components.appliance_finder.engine.plugs.profile import USED_DAYS_KEPT

from .samples import Subject
from .trees import Model

# The share of the appliances on plugs that are taken to be of none of our kinds.
UNKNOWN_APPLIANCES = 0.15


@dataclass(frozen=True, slots=True)
class Case:
    """What the models made of some days of an unseen appliance."""

    appliance: str
    kind: str
    # Whether the models had its kind at all.
    is_known: bool
    is_right: bool
    terms: Floats


def cases(unseen: Subject, trees: Model, network: Model, table: KindTable) -> Iterator[Case]:
    """Yield a case for its first day, two days, four days and week, and for other plugs' days."""
    is_known = unseen.kind in trees["kinds"] and unseen.kind != OTHER
    week = [day.heard_by(network) for day in max(unseen.recorded, key=len)[:USED_DAYS_KEPT]]
    replugged = [day.heard_by(network) for day in unseen.replugged[:3]]
    for days in (week[:1], week[:2], week[:4], week, replugged or week):
        votes = Votes.on(days, trees, table)
        is_right = votes.kinds[votes.leader] == unseen.kind
        yield Case(unseen.appliances[0], unseen.kind, is_known, is_right, votes.terms)


def calibrate(held_out: list[Case]) -> Model:
    """Return the weights of the leader's log odds, and how often it is wrong for want of a kind."""
    known = np.array([case.is_known for case in held_out])
    right = np.array([case.is_right for case in held_out])
    weights = np.where(known, 1 - UNKNOWN_APPLIANCES, UNKNOWN_APPLIANCES)
    weights /= np.where(known, known.mean(), 1 - known.mean())
    terms = np.array([case.terms for case in held_out])
    fitted = LogisticRegression(fit_intercept=False).fit(terms, right, weights)
    return {
        "trust": fitted.coef_[0].round(3),
        "unknown_share": np.array(round(weights[~known].sum() / weights[~right].sum(), 3)),
    }
