from itertools import permutations

import numpy as np
import pytest

from custom_components.appliance_finder.engine import may_be_behind
from finder_lab.recordings import house

HOURS = np.arange(10 * 24)
WASHES = 1.0 * (HOURS % 41 == 0) + 0.02 * (HOURS % 41 == 1)
FRIDGE = np.full(len(HOURS), 0.04)


def in_steps(kwh, step_kwh):
    return np.diff(np.cumsum(kwh) // step_kwh * step_kwh, prepend=0)


def once_a_day(kwh):
    return np.where(HOURS % 24 == 23, np.repeat(kwh.reshape(-1, 24).sum(axis=1), 24), 0)


CASES = {
    "its own meter": (WASHES, 0.9 * WASHES, True),
    "a fridge on a busy circuit": (FRIDGE, FRIDGE + WASHES, True),
    "a new meter": (WASHES, np.where(HOURS < 200, np.nan, WASHES), True),
    "a meter that counts whole kWh": (FRIDGE, in_steps(FRIDGE, 1.0), True),
    "a meter that reports once a day": (WASHES, once_a_day(WASHES + FRIDGE), True),
    "what follows it": (WASHES, np.roll(WASHES, 2), False),
    "a smaller load": (WASHES, FRIDGE, False),
    "a fridge and the washer's meter": (FRIDGE, WASHES, False),
    "a meter that stands still": (WASHES, 0 * WASHES, False),
    "never used": (0 * WASHES, WASHES, False),
    "no record": (WASHES, np.nan * WASHES, False),
}


@pytest.mark.parametrize("estimated", [False, True])
@pytest.mark.parametrize("case", CASES)
def test_the_hours_rule_out_only_a_meter_that_had_no_room_for_it(case, estimated):
    kwh, meter_kwh, possible = CASES[case]
    assert may_be_behind(kwh, meter_kwh, estimated=estimated) is possible


@pytest.mark.parametrize("name", ["kelly2012", "redd1"])
def test_real_appliances_are_asked_about_for_their_circuit_and_seldom_for_another(data, name):
    channels = house(data, name)
    start = channels.pop("mains").times[0]
    hours = (np.nan_to_num(it.means(start, 3600, 14 * 24)) / 1000 for it in channels.values())
    pairs = list(permutations([kwh for kwh in hours if kwh.sum() > 0.5], 2))

    for kwh, other in pairs:
        assert may_be_behind(kwh, in_steps(kwh + other, 0.1), estimated=False)
    asked = [may_be_behind(kwh, other, estimated=False) for kwh, other in pairs]
    assert np.mean(asked) < 0.2
