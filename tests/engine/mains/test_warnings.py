"""Warnings about a load in the mains, whose runs settle hours after they end."""

import numpy as np
import pytest

from custom_components.appliance_finder.engine import HOUR_S, EventType, Run
from custom_components.appliance_finder.engine.kinds import RunStyle
from custom_components.appliance_finder.engine.runs.warnings import Warnings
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


def runs(*hours):
    return [Run(at(0, start), at(0, end), 1.0) for start, end in hours]


@pytest.mark.parametrize(
    ("settled", "settled_until", "is_long"),
    [
        # The settled view has it running from the start, or has cut its run for being so long.
        ([], 20, True),
        ([(20, 28)], 28, True),
        # It saw rests that the live estimate missed.
        ([(20, 21), (22, 23), (26, 27)], 28, False),
        ([], 29, False),
    ],
)
def test_a_run_is_long_only_since_its_last_settled_rest(settled, settled_until, is_long):
    past = runs(*((hour, hour + 0.5) for hour in range(15)), *settled)
    (current,) = runs((20, 30))
    found = Warnings().is_newly_long(RunStyle.CYCLING, current, past, at(0, settled_until))
    assert found is is_long


@pytest.mark.parametrize(("hours", "is_long"), [(30, False), (70, True)])
def test_a_pump_that_usually_runs_all_day_is_judged_by_whole_runs(hours, is_long):
    past = runs(*((25 * day + it, 25 * day + it + 8) for day in range(12) for it in (0, 8, 16)))
    (current,) = runs((300, 300 + hours))
    assert Warnings().is_newly_long(RunStyle.CYCLING, current, past, current.start) is is_long
