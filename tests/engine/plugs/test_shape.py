"""The network's view of a day."""

import numpy as np
import pytest

from custom_components.appliance_finder.engine import DAY_S
from custom_components.appliance_finder.engine.plugs import shape
from custom_components.appliance_finder.engine.plugs.features import describe
from custom_components.appliance_finder.engine.plugs.signal import Signal


def window(times, power_w, end=DAY_S):
    seen = describe(Signal.of(np.array(times, float), np.array(power_w, float), end), 0.0)
    return seen and seen.window


def test_numpy_gives_what_pytorch_gave_at_training_time(models):
    network = models.plug_network
    assert np.ptp(network["check_logits"]) > 3
    # The weights ship in half precision, and PyTorch's are in full.
    logits = shape.logits(network, network["check_windows"])
    assert logits == pytest.approx(network["check_logits"], abs=0.02)


def test_the_network_alone_knows_a_kettle_from_a_fridge(models):
    cycles = np.arange(0, DAY_S, 3600)[:, None] + [0, 2, 90, 1200]
    fridge = window(cycles.ravel(), [600, 110, 95, 0] * len(cycles))
    kettle = window([0, 11_000, 11_150], [0, 2800, 0])
    opinions = [shape.opinion(models.plug_network, each) for each in (fridge, kettle)]
    assert [max(it, key=it.get) for it in opinions] == ["fridge", "kettle"]


def test_repeated_readings_do_not_change_the_window():
    times, power_w = np.array([0, 9000, 9004, 12_000, 15_000]), np.array([1, 90, 40, 44, 1])
    often = np.arange(0, DAY_S, 2)
    repeated = power_w[np.searchsorted(times, often, "right") - 1]
    assert window(often, repeated) == pytest.approx(window(times, power_w), abs=1e-3)


@pytest.mark.parametrize("seed", range(40))
def test_any_day_gives_finite_chances(models, seed):
    rng = np.random.default_rng(seed)
    count, end = rng.choice([1, 2, 5, 400]), rng.choice([1, 60, DAY_S + 3600])
    times = np.append(0, np.sort(rng.integers(1, end + 1, count)))
    power_w = np.append(50, rng.choice([0, 3, 40, 1e5, np.nan], count))
    chances = shape.opinion(models.plug_network, window(times, power_w, end))
    assert 0.8 < sum(chances.values()) < 1.02


def test_the_clock_stands_still_while_the_plug_is_away():
    signal = Signal.of(np.array([100.0, 200, 500]), np.array([5, np.nan, 7]), 600)
    assert signal.clock_s(np.array([0.0, 150, 300, 550, 900])).tolist() == [0, 50, 100, 150, 200]
