"""The plug forest's training and export, on simulated appliances."""

from dataclasses import replace

import numpy as np
import pytest

from finder_tools.engine.plugs import forest
from finder_tools.engine.plugs.features import feature_names
from finder_tools.trace import Trace
from finder_tools.train.plugs import export, folds, grow, without
from finder_tools.train.plugs_samples import simulated
from finder_tools.train.plugs_variety import on_change


@pytest.fixture(scope="module")
def subjects():
    return list(simulated(8))


def test_the_numpy_forest_agrees_with_scikit_learn(subjects):
    trained = grow(subjects[::2], 20)
    rows = np.array([each.altered[0].features for each in subjects])
    votes = forest.votes(export(trained), rows)
    assert votes == pytest.approx(trained.predict_proba(rows), abs=0.5 / forest.WHOLE_VOTE + 1e-9)


def test_training_is_repeatable():
    first, second = (export(grow(list(simulated(3)), 3)) for _ in range(2))
    assert all(np.array_equal(first[name], second[name]) for name in first)


def test_the_shipped_model_was_trained_on_todays_features(models):
    assert models.plug_forest["features"].tolist() == feature_names()


def test_folds_hold_each_appliance_once_and_spread_each_kind():
    kinds = {f"{kind}{index}": kind for kind in "ab" for index in range(5)}
    dealt = folds(kinds, 5)
    assert sorted(name for fold in dealt for name in fold) == sorted(kinds)
    assert all({kinds[name] for name in fold} == {"a", "b"} for fold in dealt)


def test_a_held_out_appliance_is_also_left_out_of_power_strips(subjects):
    alone, strip, other = (replace(subjects[0], appliances=tuple(x)) for x in ("a", "bac", "b"))
    assert without([alone, strip, other], {"a"}) == [other]


def test_small_changes_add_up_until_they_are_reported():
    trace = Trace(np.arange(6.0), np.array([0, 3, 6, 8, np.nan, 8]))
    assert on_change(trace, 5).times.tolist() == [0, 2, 4, 5]
