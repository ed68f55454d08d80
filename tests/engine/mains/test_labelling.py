"""Which uses a load is known by."""

import numpy as np
import pytest

from custom_components.appliance_finder.engine import BIN_S
from custom_components.appliance_finder.engine.mains.catalogue import Catalogue, Load, kind_load
from custom_components.appliance_finder.engine.mains.labelling import label_again
from custom_components.appliance_finder.engine.mains.signal.series import bin_at
from custom_components.appliance_finder.engine.mains.steps.finder import Switching
from custom_components.appliance_finder.engine.mains.steps.uses import Use

from .homes import START, at


def use(hour, power_w, on_s, load=None):
    return Use(Switching(at(0, hour), power_w), power_w, [0, on_s], load=load)


def knowing(*uses):
    catalogue = Catalogue()
    for it in uses:
        catalogue.history.add(it)
    return catalogue


def give(load, *uses):
    """Make these all of a load's share of the day."""
    power_w = np.zeros(bin_at(at(1, 0)) - bin_at(START), np.float32)
    for it in uses:
        first = bin_at(it.start) - bin_at(START)
        power_w[first : first + round(it.on_s / BIN_S)] = it.power_w
    load.track.power.put(bin_at(START), power_w, len(power_w))


def test_many_small_uses_do_not_outvote_the_few_that_hold_the_energy():
    car = kind_load("ev_charger")
    cycles = [use(hour / 2, 180, 900, car) for hour in range(30)]
    catalogue = knowing(use(0, 7200, 9000, car), *cycles, use(16, 7200, 9000, car))
    assert catalogue.signature(car).power_w == 7200


def test_a_use_goes_with_its_energy_when_the_past_is_solved_again():
    tank, oven = kind_load("water_heater"), kind_load("oven")
    moved, dropped = use(2, 3000, 1800, oven), use(8, 3000, 1800, oven)
    catalogue = knowing(moved, dropped)
    catalogue.loads[tank].offered = catalogue.loads[oven].offered = True
    give(catalogue.loads[tank], moved)
    label_again(catalogue, START, at(1, 0))
    assert (moved.load, dropped.load) == (tank, None)


@pytest.mark.parametrize(("power_w", "is_own"), [(2120, True), (2500, False)])
def test_a_followed_load_learns_from_a_use_that_is_only_a_little_larger(power_w, is_own):
    warm = use(20, power_w, 600)
    catalogue = knowing(*(use(hour, 2000, 600, "mains:1") for hour in range(8)), warm)
    catalogue.loads["mains:1"] = Load(offered=True)
    give(catalogue.loads["mains:1"], warm)
    assert catalogue.match(warm, ["mains:1"]) is None
    label_again(catalogue, START, at(1, 0))
    assert warm.load == ("mains:1" if is_own else None)
