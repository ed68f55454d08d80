"""Fits the boosted trees with scikit-learn, and turns them into arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import HistGradientBoostingClassifier

from custom_components.appliance_finder.engine.runs.over import DEPTH

from .lessons import Lesson

# More of one of these can only make an ending likelier, and more of one of those less likely. That
# keeps the trees sensible about machines unlike any that they learnt from.
_FOR = (
    *("silent_s", "silent_steps", "stopped_s", "unhummed_s", "over_longest_pause", "sunk_w"),
    *("near_endings", "pause_distance", "guarded_share", "guard_stirs", "spins", "heatings"),
    *("latest_w", "latest_over_motor", "latest_over_earlier", "since_first_heating"),
    *("unlike_pause", "ending_over_pause", "stopped_steps"),
)
_AGAINST = (
    *("ending_distance", "near_pauses", "pause_left_s", "longest_pause_s", "step_s"),
    *("over_standby_w", "silent_over_standby_w", "over_idle_w", "over_rest_w", "over_motor"),
    *("lowest_w", "middle_w", "unlike_ending", "guard_over_motor", "guard_w"),
)


def grow(lessons: Sequence[Lesson], trees: int = 350) -> HistGradientBoostingClassifier:
    """Fit scikit-learn's trees."""
    lessons = [it for it in lessons if it.names]
    return HistGradientBoostingClassifier(
        max_iter=trees,
        learning_rate=0.07,
        max_depth=DEPTH,
        max_leaf_nodes=32,
        min_samples_leaf=400,
        l2_regularization=150,
        max_bins=40,
        max_features=0.2,
        monotonic_cst=[(name in _FOR) - (name in _AGAINST) for name in lessons[0].names],
        early_stopping=False,
        random_state=0,
    ).fit(
        np.vstack([it.rows for it in lessons]),
        np.concatenate([it.over for it in lessons]),
    )


def export(fitted: HistGradientBoostingClassifier, names: Sequence[str]) -> dict[str, NDArray[Any]]:
    """Return the trees as the arrays that the engine reads."""
    # scikit-learn has no public way to read them.
    trees = [tree.nodes for (tree,) in fitted._predictors]
    roots = np.cumsum([0, *map(len, trees[:-1])])
    nodes, offsets = np.concatenate(trees), np.repeat(roots, [len(it) for it in trees])
    children = np.column_stack([nodes["left"], nodes["right"]]) + offsets[:, None]
    leaves = np.flatnonzero(nodes["is_leaf"])
    children[leaves] = leaves[:, None]
    return {
        "signs": np.array(names),
        "bias": np.array(fitted._baseline_prediction.item()),
        "roots": roots,
        "children": children.astype(np.uint16),
        "columns": nodes["feature_idx"].astype(np.uint8),
        "splits": nodes["num_threshold"].astype(np.float32),
        "values": nodes["value"].astype(np.float32),
    }
