"""Each of EDIM's 19 features, against a value worked out from the paper's formula."""

import numpy as np
import pytest

from custom_components.appliance_finder.engine.plugs import edim
from custom_components.appliance_finder.engine.plugs.signal import Signal, Spans

# Off, 100 W for 60 s, 300 W for 40 s, a 2 W standby for 1,000 s, 50 W for 300 s, and off.
TIMES = np.array([0.0, 100, 160, 200, 1200, 1500])
POWER_W = np.array([0.0, 100, 300, 2, 50, 0])
DAY = Signal.of(TIMES, POWER_W, 86400)


def spans(*pairs):
    return Spans(*np.array(pairs, dtype=float).reshape(-1, 2).T)


@pytest.mark.parametrize(
    ("feature", "expected"),
    [
        ("daily_power_ws", 100 * 60 + 300 * 40 + 2 * 1000 + 50 * 300),
        ("max_power_w", 300),
        ("power_deviation_ws", (300 - 100) * 60 + (300 - 50) * 300),
        ("average_power_w", 35_000 / 86400),
        ("average_active_power_w", (100 * 60 + 300 * 40 + 50 * 300) / 400),
        ("lowest_active_power_w", 50),
        ("average_peak_w", (300 + 50) / 2),
        ("standby", True),
        ("active_times", 2),
        ("active_duration_s", 100 + 300),
        ("average_active_time_s", 400 / 2),
        ("longest_use_s", 300),
    ],
)
def test_a_devices_own_features(feature, expected):
    assert getattr(edim.device_features(DAY), feature) == pytest.approx(expected)


def test_a_reading_every_second_gives_the_same_features_as_one_per_change():
    seconds = np.arange(86400.0)
    every_second = Signal.of(seconds, POWER_W[np.searchsorted(TIMES, seconds, "right") - 1], 86400)
    assert edim.device_features(every_second) == edim.device_features(DAY)


def test_a_short_spell_at_low_power_is_not_standby():
    day = Signal.of(np.array([0.0, 100, 200]), np.array([0.0, 2, 0]), 86400)
    assert not edim.device_features(day).standby


def test_unavailable_time_counts_as_neither_on_nor_off():
    day = Signal.of(np.array([0.0, 100, 900]), np.array([60.0, np.nan, 0]), 1000)
    features = edim.device_features(day)
    assert (features.active_duration_s, features.average_power_w) == (100, 30)


def test_energy_consumption():
    used_ws = edim.energy_consumption_ws(DAY, np.array([0.0, 180, 1300, 86400]))
    assert used_ws == pytest.approx([100 * 60 + 300 * 20, 300 * 20 + 2000 + 50 * 100, 50 * 200])


def test_power_dense_location():
    half = edim.POWER_DENSE_WS / 2
    devices = [("kitchen", half), ("kitchen", half + 1), ("hall", half + 1)]
    assert edim.power_dense_locations(devices) == {"kitchen"}


def test_on_off_time():
    switched = edim.on_off_times(DAY)
    assert (list(switched.starts), list(switched.ends)) == ([100, 1200], [200, 1500])


def test_devices_used_in_sequence():
    washer, dryer = spans((0, 5000), (90_000, 95_000)), spans((5600, 9000), (150_000, 155_000))
    assert edim.used_in_sequence(dryer, washer).tolist() == [True, False]
    assert edim.used_in_sequence(washer, dryer).tolist() == [False, False]


def test_devices_used_in_parallel():
    tv = spans((0, 5000), (10_000, 15_000))
    speaker = spans((1000, 6000), (15_000 - edim.PARALLEL_S + 1, 20_000))
    assert edim.used_in_parallel(speaker, tv).tolist() == [True, False]


@pytest.mark.parametrize("seed", range(20))
def test_pairs_of_uses_agree_with_comparing_each_with_each(seed):
    rng = np.random.default_rng(seed)
    # Whole minutes make ties at the thresholds.
    own, other = (
        spans(*60 * rng.integers(1, rng.choice([9, 90]), 2 * rng.integers(12)).cumsum())
        for _ in range(2)
    )
    starts, ends = own.starts[:, None], own.ends[:, None]
    shared_s = np.minimum(ends, other.ends) - np.maximum(starts, other.starts)
    follows = (starts >= other.ends) & (starts - other.ends <= edim.SEQUENCE_GAP_S)
    assert np.array_equal(edim.used_in_parallel(own, other), (shared_s >= edim.PARALLEL_S).any(1))
    assert np.array_equal(edim.used_in_sequence(own, other), follows.any(1))


def test_sequence_of_usage_location():
    uses = {"hall": spans((0, 1), (2, 3), (8, 9)), "bedroom": spans((4, 5))}
    assert edim.usage_locations(uses) == ("hall", "bedroom", "hall")


def test_place_of_use():
    assert edim.places_of_use({"hall": spans((0, 1)), "garage": spans()}) == {"hall"}
