"""Fits the measure that tells one appliance's days from another's."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from custom_components.appliance_finder.engine import Floats
from custom_components.appliance_finder.engine.plugs.known import differences
from custom_components.appliance_finder.engine.units import Floats32

from .samples import SEED, Subject, features
from .trees import Model

PAIRS = 20_000
# On the squares of the weights.
PENALTY = 0.0005


def fit_likeness(training: list[Subject]) -> Model:
    """Weigh the features by logistic regression on pairs of days: one appliance, or two?"""
    rng = np.random.default_rng(SEED)
    real = [each for each in training if len(each.replugged) > 1]
    own = [features([day for days in each.recorded for day in days]) for each in real]
    moved = [features(each.replugged) for each in real]

    def draw(index: int) -> Floats32:
        rows = own[index] if rng.random() < 0.6 else moved[index]
        return np.asarray(rows[rng.integers(len(rows))])

    varied = [index for index, rows in enumerate(own) if len(rows) > 1]
    same = np.array([[draw(index), draw(index)] for index in rng.choice(varied, PAIRS // 3)])
    same = same[(same[:, 0] != same[:, 1]).any(axis=1)]
    indexes = rng.integers(len(real), size=(PAIRS, 2))
    other = np.array([[draw(one), draw(two)] for one, two in indexes if one != two])
    scales = (np.median(np.abs(same[:, 0] - same[:, 1]), axis=0) + 0.02).astype(np.float32)
    pairs = np.concatenate([same, other])
    apart = np.column_stack([np.ones(len(pairs)), -differences(scales, pairs[:, 0], pairs[:, 1])])
    alike = np.arange(len(pairs)) < len(same)

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = apart @ weights
        penalty = PENALTY * np.append(0, weights[1:])
        value = np.logaddexp(0, np.where(alike, -odds, odds)).mean() + penalty @ weights / 2
        return float(value), (expit(odds) - alike) @ apart / len(pairs) + penalty

    count = apart.shape[1]
    weights = minimize(loss, np.zeros(count), jac=True, bounds=[(0, None)] * count).x
    return {"scales": scales, "weights": weights[1:], "alike_below": np.array(weights[0])}
