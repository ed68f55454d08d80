from dataclasses import fields
from datetime import UTC

import numpy as np
import pytest

from custom_components.appliance_finder.engine.mains.known.series import Series
from custom_components.appliance_finder.engine.mains.large import inputs
from custom_components.appliance_finder.engine.mains.large.large_loads import READ_BINS, LargeLoads
from custom_components.appliance_finder.engine.mains.large.network import LargeLoadNetwork, Memory
from custom_components.appliance_finder.engine.mains.phases import Phases


def test_numpy_gives_what_pytorch_gave_at_training_time(models):
    weights = models.mains_large_loads
    window = inputs.Windows(*(weights[f"check_{it.name}"] for it in fields(inputs.Windows)))
    # PyTorch's memory was of one whole window.
    network = LargeLoadNetwork(weights)
    *_, memory = network.read(window, Memory())
    found, chances, _ = network.read(window, Memory(memory.means, READ_BINS / 120 - 1))
    expected = inputs.outputs(np, weights["check_logits"], window.mains_w)
    assert np.ptp(expected.running_logits) > 3
    assert found.running_logits == pytest.approx(expected.running_logits, abs=0.05)
    assert found.power_w == pytest.approx(expected.power_w, abs=20)
    assert chances == pytest.approx(inputs.sigmoid(np, weights["check_present"][0]), abs=0.01)


@pytest.mark.parametrize("top_w", [0, 3000, 60000])
@pytest.mark.parametrize("missing", [0, 0.5])
def test_shares_never_exceed_the_mains(models, top_w, missing):
    rng, large = np.random.default_rng(0), LargeLoads()
    large.configure(models, UTC)
    mains_w = (rng.random(READ_BINS // 32).repeat(32) * top_w).astype(np.float32)
    mains_w[rng.random(READ_BINS) < missing] = np.nan
    power_w = np.array([it.power_w for it in large.share(0, mains_w, None, remember=True).values()])
    assert power_w.shape == (len(inputs.KINDS), READ_BINS)
    assert (power_w >= 0).all()
    assert (power_w.sum(0) <= np.nan_to_num(mains_w) * 1.00001).all()


def own_w(sun_wiring):
    """Return what three phases have of their own, under a car and some panels, and a kettle."""
    bins = np.arange(512)
    kettle_w, car_w = 2000.0 * (abs(bins - 300) < 4), 11000.0 * (bins > 200)
    sun_w = 3000 * np.sin(bins / 170) * (bins > 100)
    drawn_w = np.array([[40.0], [150.0], [90.0]]) + car_w / 3 + np.outer([1, 0, 0], kettle_w)
    grid_w = (drawn_w - np.outer(sun_wiring, sun_w)).astype(np.float32)
    phases = Phases([Series(0, it) for it in grid_w], [[], [], []])
    return phases.own_w(len(bins), drawn_w.sum(0).astype(np.float32)), kettle_w


def test_what_the_phases_share_is_taken_out():
    found_w, kettle_w = own_w([1 / 3] * 3)
    assert found_w == pytest.approx(np.outer([1, 0, 0], kettle_w), abs=0.1)


def test_an_inverter_on_one_phase_leaves_the_phases_unused():
    assert own_w([0, 1, 0])[0] is None
