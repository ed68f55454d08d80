"""Trains the forest that names what is on a plug, and the measure that tells appliances apart."""

from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.ensemble import ExtraTreesClassifier

from ..engine.plugs import forest
from ..engine.plugs.features import feature_names
from ..engine.plugs.known import differences
from ..engine.plugs.profile import USED_DAYS_KEPT, Day, switches
from ..engine.units import Floats, Floats32
from .plugs_samples import SEED, Subject, subjects

type Model = dict[str, NDArray[Any]]

TREES = 100
INNER_TREES = 25
INNER_FOLDS = 4
# All the simulations of a kind together weigh as much as this many real appliances.
SIMULATED_WEIGHT = 5.0
POWER_STRIPS_WEIGHT = 6.0
# Pulls the sharpness of a kind with few recordings towards that of the rest.
SHARPNESS_PENALTY = 0.15
PAIRS = 20_000


def main(data: Path, out: Path) -> None:
    """Train on everything that may ship, and write the model into a folder."""
    model: dict[str, Any] = fit(subjects(data))
    np.savez_compressed(out / "plug_forest.npz", **model)


def fit(training: list[Subject]) -> Model:
    """Return a calibrated model."""
    return export(grow(training, TREES)) | _calibrate(training) | fit_likeness(training)


def folds(kinds: Mapping[str, str], count: int) -> list[set[str]]:
    """Deal appliances into folds, given each one's kind, so that every kind is spread evenly."""
    names = sorted(kinds)
    np.random.default_rng(SEED).shuffle(names)
    names.sort(key=kinds.__getitem__)
    return [set(names[index::count]) for index in range(count)]


def without(training: list[Subject], appliances: Collection[str]) -> list[Subject]:
    """Leave out everything that holds one of these appliances."""
    return [each for each in training if not any(name in appliances for name in each.appliances)]


def grow(training: list[Subject], trees: int) -> ExtraTreesClassifier:
    """Fit scikit-learn's forest, with each real appliance weighing the same."""
    made_up = Counter((each.kind, bool(each.appliances)) for each in training if not each.recorded)
    rows, kinds, weights = [], [], []
    for each in training:
        days = _days(each)
        weight = 1.0
        if not each.recorded:
            weight = POWER_STRIPS_WEIGHT if each.appliances else SIMULATED_WEIGHT
            weight /= made_up[each.kind, bool(each.appliances)]
        rows += [day.features for day in days]
        kinds += [each.kind] * len(days)
        weights += [weight / len(days)] * len(days)
    return new_forest(trees).fit(np.array(rows), kinds, weights)


def new_forest(trees: int) -> ExtraTreesClassifier:
    """Return an unfitted forest."""
    return ExtraTreesClassifier(trees, max_features=0.2, min_samples_leaf=5, random_state=SEED)


def export(trained: ExtraTreesClassifier) -> Model:
    """Return the trees as the arrays that the engine reads."""
    trees = [estimator.tree_ for estimator in trained.estimators_]
    right = [tree.children_right for tree in trees]
    skips = np.concatenate([np.maximum(each - np.arange(len(each)), 0) for each in right])
    leaf = skips == 0
    shares = np.concatenate([tree.value[:, 0] for tree in trees])[leaf]
    leaves, rows = np.unique(
        np.round(shares * forest.WHOLE_VOTE).astype(np.uint8), axis=0, return_inverse=True
    )
    thresholds = np.concatenate([tree.threshold for tree in trees])[~leaf]
    # Features have half precision, so a threshold rounded down to it splits them the same way.
    halves = thresholds.astype(np.float16)
    halves = np.where(halves > thresholds, np.nextafter(halves, np.float16(-np.inf)), halves)
    splits = np.empty(len(skips), np.float32)
    splits[leaf], splits[~leaf] = rows, halves
    return {
        "kinds": trained.classes_,
        "features": np.array(feature_names()),
        "roots": np.cumsum([0, *map(len, right[:-1])]),
        "skips": skips.astype(np.uint16),
        "columns": np.concatenate([tree.feature for tree in trees]).clip(0).astype(np.uint8),
        "splits": splits,
        "leaves": leaves,
    }


def _days(subject: Subject) -> list[Day]:
    return [day for days in (*subject.recorded, subject.altered) for day in days]


def _calibrate(training: list[Subject]) -> Model:
    """Find how sharp the votes may be made, on real appliances that the trees have not seen."""
    real = [each for each in training if each.recorded]
    kinds = sorted({each.kind for each in training})
    cases: list[tuple[Floats, Floats, int]] = []
    for held_out in folds({each.appliances[0]: each.kind for each in real}, INNER_FOLDS):
        trees = export(grow(without(training, held_out), INNER_TREES))
        for each in (each for each in real if each.appliances[0] in held_out):
            week = max(each.recorded, key=len)[:USED_DAYS_KEPT]
            for days in (week, week[:3], week[:1], each.altered[:1] or week):
                votes = np.zeros((len(days), len(kinds)))
                votes[:, np.searchsorted(kinds, trees["kinds"])] = forest.votes(trees, _rows(days))
                pooled = forest.pool(votes)
                cases.append(
                    (
                        pooled,
                        forest.sharpness_terms(pooled, len(days), switches(days)),
                        kinds.index(each.kind),
                    )
                )
    scores, terms, truth = map(np.array, zip(*cases, strict=True))

    def surprise(sharpness: Floats) -> float:
        chances = forest.probabilities(scores * (terms @ sharpness)[:, None])
        # A few recordings are not what their label says, and must not blunt all the rest.
        misses = -np.log(chances[np.arange(len(cases)), truth] + 0.01)
        return float(misses.mean() + SHARPNESS_PENALTY * sharpness[: len(kinds)].var())

    count = len(kinds) + 2
    return {"sharpness": minimize(surprise, np.ones(count), bounds=[(0, 4)] * count).x.round(3)}


def _rows(days: list[Day]) -> Floats32:
    return np.array([day.features for day in days])


def fit_likeness(training: list[Subject]) -> Model:
    """Weigh the features by logistic regression on pairs of days: one appliance, or two?"""
    rng = np.random.default_rng(SEED)
    real = [each for each in training if len(each.replugged) > 1]
    own = [_rows([day for days in each.recorded for day in days]) for each in real]
    moved = [_rows(each.replugged) for each in real]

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
        penalty = 0.002 * np.append(0, weights[1:])
        value = np.logaddexp(0, np.where(alike, -odds, odds)).mean() + penalty @ weights / 2
        return float(value), (expit(odds) - alike) @ apart / len(pairs) + penalty

    count = apart.shape[1]
    weights = minimize(loss, np.zeros(count), jac=True, bounds=[(0, None)] * count).x
    return {"scales": scales, "weights": weights[1:], "alike_below": np.array(weights[0])}
