"""The plug models' training and export, on simulated appliances."""

from dataclasses import replace

import numpy as np
import pytest

from custom_components.appliance_finder.engine.plugs import forest
from custom_components.appliance_finder.engine.plugs.features import feature_names
from finder_lab.train.plugs.calibration import Case, calibrate
from finder_lab.train.plugs.folds import folds, without
from finder_lab.train.plugs.samples import Lessons, simulated
from finder_lab.train.plugs.trees import export, grow
from finder_lab.train.plugs.variety import on_change
from finder_tools.trace import Trace


@pytest.fixture(scope="module")
def subjects():
    return list(simulated(8))


def test_the_numpy_forest_agrees_with_scikit_learn(subjects):
    trained = grow(Lessons.of(subjects[::2]), 20)
    rows = np.array([each.altered[0].features for each in subjects])
    votes = forest.votes(export(trained), rows)
    assert votes == pytest.approx(trained.predict_proba(rows), abs=0.5 / forest.WHOLE_VOTE + 1e-9)


def test_training_is_repeatable():
    first, second = (export(grow(Lessons.of(list(simulated(3))), 3)) for _ in range(2))
    assert all(np.array_equal(first[name], second[name]) for name in first)


def test_the_shipped_model_was_trained_on_todays_features(models):
    assert models.plug_forest["features"].tolist() == feature_names()


def test_a_real_appliance_weighs_the_same_however_long_it_was_recorded(subjects):
    (day,) = subjects[0].altered
    short, long = (replace(subjects[0], recorded=([day] * count,)) for count in (1, 9))
    weights = Lessons.of([short, long]).weights
    assert (weights[:2].sum(), weights[2:].sum()) == pytest.approx((1, 1))


@pytest.mark.parametrize("right", [60, 90])
def test_calibrated_chances_match_how_often_the_votes_were_right(right):
    scores = np.log([0.75, 0.25])
    cases = [Case(scores, 1, True, int(index >= right)) for index in range(100)]
    sharpness = forest.sharpness_terms(scores, 1, True) @ calibrate(cases)["sharpness"]
    assert forest.sharpened(scores, sharpness)[0] == pytest.approx(right / 100, abs=0.02)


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
