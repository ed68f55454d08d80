from itertools import permutations

import numpy as np
import pytest

from custom_components.appliance_finder.engine import is_behind
from finder_lab.recordings import house

HOURS = 10 * 24
WASHES = 1.0 * (np.arange(HOURS) % 41 == 0)
DAILY = 1.0 * (np.arange(HOURS) % 24 == 7)


@pytest.mark.parametrize(
    ("kwh", "meter_kwh", "behind"),
    [
        (WASHES, 0.9 * WASHES, True),
        (WASHES, WASHES + 0.2, True),
        (WASHES, np.where(np.arange(HOURS) < 48, np.nan, WASHES), True),
        (WASHES, np.roll(WASHES, 1), False),
        (WASHES / 10, WASHES, False),
        (WASHES[:72], WASHES[:72], False),
        (DAILY, DAILY, False),
        (np.full(HOURS, 0.04), np.full(HOURS, 0.05), False),
        (WASHES, np.full(HOURS, np.nan), False),
    ],
    ids=[
        "its own meter",
        "a quiet circuit",
        "a new meter",
        "what follows it",
        "what goes with a larger load",
        "too few days",
        "the same habit",
        "two steady loads",
        "no record",
    ],
)
def test_only_clear_evidence_puts_an_appliance_behind_a_meter(kwh, meter_kwh, behind):
    assert is_behind(kwh, meter_kwh) is behind


@pytest.mark.parametrize("name", ["kelly2012", "redd1"])
def test_no_real_appliance_is_taken_to_be_behind_another(data, name):
    channels = house(data, name)
    start = channels.pop("mains").times[0]
    kwh = [it.means(start, 3600, 14 * 24) / 1000 for it in channels.values()]
    assert not any(is_behind(np.nan_to_num(one), other) for one, other in permutations(kwh, 2))
