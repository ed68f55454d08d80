"""The plug models' training and export, on simulated appliances."""

from dataclasses import replace

import numpy as np
import pytest

from custom_components.appliance_finder.engine.plugs import forest
from custom_components.appliance_finder.engine.plugs.chances import Votes
from custom_components.appliance_finder.engine.plugs.features import feature_names
from finder_lab.train.plugs.calibration import UNKNOWN_APPLIANCES, Case, calibrate
from finder_lab.train.plugs.folds import folds, kind_folds, without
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
def test_calibrated_chances_match_how_often_the_leader_was_right_and_allow_for_new_kinds(right):
    votes = Votes(["kettle", "toaster", "other"], np.log([0.5, 0.45, 0.05]), 0, np.ones(1))
    cases = [Case("a", "kettle", True, index < 10 * right, votes.terms) for index in range(1000)]
    cases += [Case("b", "kiln", False, False, votes.terms)] * 500
    kettle, toaster, other = votes.chances(calibrate(cases))
    assert kettle == pytest.approx((1 - UNKNOWN_APPLIANCES) * right / 100, abs=0.02)
    assert other >= UNKNOWN_APPLIANCES and kettle + toaster + other == pytest.approx(1)


@pytest.mark.parametrize("seed", range(5))
def test_chances_add_up_to_one_and_keep_the_leader_before_every_kind(seed):
    rng = np.random.default_rng(seed)
    for _ in range(50):
        scores, model = rng.normal(0, 3, 5), {"trust": rng.normal(0, 4, 1), "unknown_share": 0.4}
        leader = int(scores[:-1].argmax())
        chances = Votes([*"abcd", "other"], scores, leader, np.ones(1)).chances(model)
        assert chances.sum() == pytest.approx(1) and chances.min() > 0
        assert chances[:-1].argmax() == leader


def test_folds_hold_each_appliance_once_and_spread_each_kind():
    kinds = {f"{kind}{index}": kind for kind in "ab" for index in range(5)}
    dealt = folds(kinds, 5)
    assert sorted(name for fold in dealt for name in fold) == sorted(kinds)
    assert all({kinds[name] for name in fold} == {"a", "b"} for fold in dealt)


def test_a_held_out_appliance_is_also_left_out_of_power_strips(subjects):
    alone, strip, other = (replace(subjects[0], appliances=tuple(x)) for x in ("a", "bac", "b"))
    assert without([alone, strip, other], {"a"}) == [other]


def test_a_kind_is_left_out_with_its_simulations_and_the_strips_that_hold_it(subjects):
    kettle = next(each for each in subjects if each.kind == "kettle")
    strip = replace(kettle, kind="other", parts=("toaster", "kettle", "microwave"))
    left = without([*subjects, strip], {"kettle"})
    assert left == [each for each in subjects if each.kind != "kettle"]


def test_each_recorded_kind_is_left_out_once(subjects):
    recorded = [replace(each, recorded=(each.altered,)) for each in subjects if each.kind < "m"]
    dealt = kind_folds([*subjects, *recorded], 4)
    assert sorted(kind for fold in dealt for kind in fold) == sorted({it.kind for it in recorded})


def test_small_changes_add_up_until_they_are_reported():
    trace = Trace(np.arange(6.0), np.array([0, 3, 6, 8, np.nan, 8]))
    assert on_change(trace, 5).times.tolist() == [0, 2, 4, 5]
