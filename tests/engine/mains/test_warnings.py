"""A fridge in the mains is reported when it stops, though its runs settle hours after they end."""

import numpy as np
import pytest

from custom_components.appliance_finder.engine import HOUR_S, EventType
from finder_tools.trace import Trace

from .homes import START, at, metered, play, shower
from .network.appliances import made, only

DAYS = 5


def overdue(models, fridge):
    replayed = play(models, mains=metered(DAYS, fridge, shower(DAYS), every_s=30))
    key = only(replayed, "fridge").key
    return [it.at for it in replayed.events if it.appliance == key and it.type is EventType.OVERDUE]


@pytest.mark.parametrize("seed", range(3))
def test_a_healthy_fridge_is_never_overdue(models, seed):
    assert overdue(models, made("fridge", DAYS, seed)) == []


@pytest.mark.parametrize("seed", range(2))
def test_one_that_stops_is_overdue_once(models, seed):
    working, died = made("fridge", DAYS, seed).between(START, at(4, 0)), at(4, 0)
    (told,) = overdue(models, Trace(np.append(working.times, died), np.append(working.values, 0)))
    assert died + 2 * HOUR_S < told < died + 9 * HOUR_S
