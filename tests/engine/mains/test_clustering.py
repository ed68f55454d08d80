"""The paper's rule and the shipped one, on the same operations."""

import numpy as np

from custom_components.appliance_finder.engine import Switching
from custom_components.appliance_finder.engine.mains.steps.clustering import PAPER, QUICK, Plan
from custom_components.appliance_finder.engine.mains.steps.uses import Use
from finder_lab.bench.mains.rules import finds
from finder_lab.bench.papers.energymeter import accuracy, read_windows
from tests.engine.mains.homes import at, uses


def operations(blocks):
    return [Use(Switching(on, power_w), power_w, [0, int(s)]) for on, s, power_w in blocks]


def test_the_papers_rule_waits_for_nineteen_operations_and_then_ten_days():
    (found,) = finds(PAPER, operations(uses(2000, 600, 40, hours=(7,))))
    assert found.at == at(19 + 10, 0)
    assert found.plan is Plan.PLAIN


def test_the_shipped_rule_needs_only_a_few():
    (found,) = finds(QUICK, operations(uses(2000, 600, 40, hours=(7,))))
    assert len(found.uses) <= 7


def test_the_time_of_day_finds_a_load_that_power_and_duration_cannot():
    rng = np.random.default_rng(0)
    clutter = [
        (at(day, rng.uniform(9, 23)), 600, 2000 * np.exp(rng.uniform(-0.3, 0.3)))
        for day in range(20)
        for _ in range(15)
    ]
    (found,) = finds(QUICK, operations(clutter + uses(2000, 600, 20, hours=(4,))))
    assert found.plan is Plan.TIME_OF_DAY


def test_the_energymeter_test_files_are_named_from_their_first_seconds(data):
    windows = read_windows(data)
    train = [window for window in windows if window.split == "train"]
    assert accuracy(train, [window for window in windows if window.split == "test"]) > 0.95
