"""river's classifier learns each confirmed day once, and answers as if it had just learnt all."""

from unittest.mock import patch

import numpy as np
import pytest
from river.neighbors import KNNClassifier

from custom_components.appliance_finder.engine import DAY_S
from custom_components.appliance_finder.engine.plugs.features import Activity
from custom_components.appliance_finder.engine.plugs.known import Known
from custom_components.appliance_finder.engine.plugs.learner import Learner
from custom_components.appliance_finder.engine.plugs.profile import Day


@pytest.fixture
def model(models):
    return models.plug_forest


def day(model, number, level):
    features = (model["scales"] * level).astype(np.float32)
    return Day(number * DAY_S, Activity.USED, 0.0, features, np.zeros((0, 3), np.float32))


def test_each_confirmation_is_learnt_once_and_counts_at_once(model):
    learner, known = Learner(), {"a": Known("kettle"), "b": Known("toaster")}
    asked, answers = [day(model, 9, 21)], []
    with patch.object(
        KNNClassifier, "learn_one", autospec=True, side_effect=KNNClassifier.learn_one
    ) as learn_one:
        for number, (load, level) in enumerate([("a", 0), ("b", 10), ("a", 20)]):
            known[load].learn(day(model, number, level))
            learner.learn(known, model)
            learner.learn(known, model)
            answers.append(learner.identify(known, asked))
    assert (answers, learn_one.call_count) == (["a", "b", "a"], 3)


def test_a_rejected_day_no_longer_votes_and_only_the_loads_asked_about_are_named(model):
    learner, known = Learner(), {"a": Known("kettle"), "b": Known("toaster")}
    for number, (load, level) in enumerate([("a", 0), ("a", 20), ("b", 15)]):
        known[load].learn(day(model, number, level))
    learner.learn(known, model)
    asked = [day(model, 9, 20)]
    assert learner.identify(known, asked) == "a"
    assert learner.identify({"b": known["b"]}, asked) == "b"
    assert learner.identify({"new": Known("tv")}, asked) is None
    known["a"].examples.pop()
    learner.learn(known, model)
    assert learner.identify(known, asked) == "b"


@pytest.mark.parametrize("seed", range(3))
def test_after_any_history_it_answers_as_after_a_restart(model, seed):
    rng, learner, known = np.random.default_rng(seed), Learner(), {}
    for number in range(200):
        load = str(rng.integers(4))
        if rng.random() < 0.05:
            known.pop(load, None)
        else:
            known.setdefault(load, Known("lamp")).learn(day(model, number, rng.integers(12)))
            known[load].thin(model)
        restarted, asked = Learner(), [day(model, 0, rng.integers(12))]
        for each in (learner, restarted):
            each.learn(known, model)
        assert learner.identify(known, asked) == restarted.identify(known, asked)
