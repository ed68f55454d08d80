from dataclasses import fields
from datetime import UTC

import numpy as np
import pytest

from custom_components.appliance_finder.engine import BIN_S
from custom_components.appliance_finder.engine.evidence import Evidence, MainsDay
from custom_components.appliance_finder.engine.mains.signal.stretch import Signal
from custom_components.appliance_finder.engine.mains.slow import inputs
from custom_components.appliance_finder.engine.mains.slow.network import (
    READ_BINS,
    Memory,
    SlowNetwork,
)


def test_numpy_gives_what_pytorch_gave_at_training_time(models):
    weights, memory = models.mains_slow_loads, Memory()
    window = inputs.Windows(*(weights[f"check_{it.name}"] for it in fields(inputs.Windows)))
    found = SlowNetwork(weights, UTC).read(window, memory, READ_BINS * BIN_S / 3600)
    expected = inputs.outputs(np, weights["check_logits"], window.mains_w)
    assert np.ptp(expected.running_logits) > 3
    assert found.running_logits == pytest.approx(expected.running_logits, abs=0.05)
    assert found.power_w == pytest.approx(expected.power_w, abs=20)
    present = inputs.sigmoid(np, weights["check_present"][0])
    assert list(memory.chances.values()) == pytest.approx(present, abs=0.01)


def own_w(sun_wiring):
    """Return what three phases have of their own, under a car and some panels, and a kettle."""
    bins = np.arange(512)
    kettle_w, car_w = 2000.0 * (abs(bins - 300) < 4), 11000.0 * (bins > 200)
    sun_w = 3000 * np.sin(bins / 170) * (bins > 100)
    drawn_w = np.array([[40.0], [150.0], [90.0]]) + car_w / 3 + np.outer([1, 0, 0], kettle_w)
    grid_w = dict(zip("abc", drawn_w - np.outer(sun_wiring, sun_w), strict=True))
    day = MainsDay(0.0, drawn_w.sum(0), np.zeros(len(bins)), grid_w)
    signal = Signal(Evidence(mains_today=day), tuple(grid_w))
    return signal.own_phases_w(signal.read(0, len(bins))), kettle_w


def test_what_the_phases_share_is_taken_out():
    found_w, kettle_w = own_w([1 / 3] * 3)
    assert found_w == pytest.approx(np.outer([1, 0, 0], kettle_w), abs=1.5)


def test_an_inverter_on_one_phase_leaves_the_phases_unused():
    assert own_w([0, 1, 0])[0] is None
