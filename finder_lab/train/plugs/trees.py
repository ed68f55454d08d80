"""Grows the forest with scikit-learn, and turns it into arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import ExtraTreesClassifier

from custom_components.appliance_finder.engine.plugs import forest
from custom_components.appliance_finder.engine.plugs.features import feature_names

from .samples import SEED, Lessons, features

type Model = dict[str, NDArray[Any]]

TREES = 100
# The training days are many variations of few appliances. A tree that draws this many of them is as
# good as one that reads them all, and far quicker to grow.
DAYS_A_TREE = 15_000
LEAF_DAYS = 3


def grow(lessons: Lessons, trees: int) -> ExtraTreesClassifier:
    """Fit scikit-learn's forest."""
    drawn = min(DAYS_A_TREE, len(lessons.days))
    unfitted = new_forest(trees, LEAF_DAYS).set_params(
        bootstrap=True, max_samples=drawn, max_features=0.33
    )
    return unfitted.fit(np.asfortranarray(features(lessons.days)), lessons.kinds, lessons.weights)


def new_forest(trees: int, leaf_days: int = 5) -> ExtraTreesClassifier:
    """Return an unfitted forest."""
    return ExtraTreesClassifier(
        trees, max_features=0.2, min_samples_leaf=leaf_days, random_state=SEED
    )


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
