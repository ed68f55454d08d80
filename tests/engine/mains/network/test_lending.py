from dataclasses import replace

import numpy as np
import pytest

from custom_components.appliance_finder.engine import Engine, NamePlug, Role
from custom_components.appliance_finder.engine.mains.lending import MOST_LOANS
from finder_tools.replay import merge

from ..homes import START, at, home_of, kwh, load, metered, play, scaled, uses
from .appliances import f1, finishes, made, only, true_runs, unplugged

DAYS, TAKEN = 12, 6
HOME = home_of(mains=Role.MAINS, plug=Role.PLUG)


def lend(models, kind, appliance, *others, back=None):
    mains = metered(DAYS, appliance, *others, every_s=15)
    return play(models, HOME, {"plug": kind}, mains=mains, plug=unplugged(appliance, TAKEN, back))


def quality(replayed):
    return replayed.engine.follow_quality(replayed.engine.load_on("plug"))


@pytest.fixture(scope="module")
def others():
    return [made(kind, DAYS, seed=2) for kind in ("fridge", "kettle", "oven")]


@pytest.mark.parametrize("kind", ["dishwasher", "washing_machine"])
def test_a_programme_carries_on_from_the_mains_as_one_appliance(models, others, kind):
    appliance = made(kind, DAYS, seed=3)
    replayed = lend(models, kind, appliance, *others)
    assert only(replayed, kind).source == "mains"
    score = f1(replayed, kind, appliance, TAKEN)
    assert score > 0.8
    assert quality(replayed) == pytest.approx(score, abs=0.15)
    runs, announced = true_runs(appliance, at(TAKEN, 6), at(DAYS, 0)), finishes(replayed, kind)
    in_time = [sum(end - 120 <= time <= end + 3000 for time in announced) == 1 for _, end in runs]
    assert sum(in_time) >= 0.75 * len(runs) > 1


def test_the_hours_before_the_hand_over_are_filled_in_once(models):
    fridge = made("fridge", DAYS)
    replayed = lend(models, "fridge", fridge)
    gap = slice(TAKEN * 1440, TAKEN * 1440 + 360)
    true_w = fridge.means(at(TAKEN, 0), 6 * 3600, 1)[0]
    assert only(replayed, "fridge").power_w[gap].mean() == pytest.approx(true_w, rel=0.15)


@pytest.mark.parametrize("gain", [0.7, 1.5])
def test_a_fridge_that_a_clamp_misreads_keeps_the_energy_that_its_plug_measured(models, gain):
    fridge = load([(START + 3000 * n, 1200 + 60 * (n % 5), 130) for n in range(DAYS * 28)])
    mains = metered(DAYS, scaled(fridge, gain), every_s=15)
    replayed = play(models, HOME, {"plug": "fridge"}, mains=mains, plug=unplugged(fridge, TAKEN))
    assert f1(replayed, "fridge", fridge, TAKEN) > 0.93


def test_a_plug_that_returns_takes_its_appliance_back(models, others):
    dishwasher = made("dishwasher", DAYS, seed=3)
    replayed = lend(models, "dishwasher", dishwasher, *others, back=9)
    found = only(replayed, "dishwasher")
    assert found.source == "plug"
    assert found.energy_kwh == pytest.approx(kwh(dishwasher, DAYS), rel=0.1)
    assert f1(replayed, "dishwasher", dishwasher, 9) > 0.99


def test_a_second_fridge_stays_its_own_appliance(models):
    lent, freezer = made("fridge", DAYS, seed=4, volts=120), made("fridge", DAYS, seed=0)
    replayed = lend(models, "fridge", lent, freezer)
    by_plug = {it.entity: it.power_w[TAKEN * 1440 :].mean() for it in replayed.appliances}
    for entity, truth in (("plug", lent), (None, freezer)):
        true_w = truth.means(at(TAKEN, 0), (DAYS - TAKEN) * 86400, 1)[0]
        # While both run, the smaller is partly hidden.
        assert 0.5 * true_w < by_plug[entity] < 1.25 * true_w


@pytest.mark.parametrize(
    ("kind", "power_w", "own_s", "least_f1"),
    # Only a microwave's runs are short enough here to be told from the other load's.
    [("microwave", 1400, 120, 0.85), ("toaster", 1000, 150, 0.5)],
)
def test_a_lent_load_and_one_of_its_power_both_keep_energy(models, kind, power_w, own_s, least_f1):
    lent = load(uses(power_w, own_s, DAYS, hours=(7, 12, 18)))
    alike = load(uses(power_w, 195, DAYS, hours=(9, 15, 21), seed=1))
    replayed = lend(models, kind, lent, alike)
    assert f1(replayed, kind, lent, TAKEN) > least_f1
    assert f1(replayed, "unknown", alike, TAKEN) > least_f1


def test_a_large_load_that_the_network_has_no_name_for_is_followed(models, others):
    # Two powers in turn, so that it is no simple block.
    firings = uses(1300, 1500, DAYS, hours=(10, 14))
    kiln = load(firings, [(on + lasts + 1, 900, 600) for on, lasts, _ in firings])
    assert f1(lend(models, "other", kiln, *others), "other", kiln, TAKEN) > 0.8


@pytest.mark.parametrize("named_on_day", [0, 1.1])
def test_solving_again_after_a_rebuild_leaves_what_the_plug_measured(models, named_on_day):
    fridge = made("fridge", 2)
    readings = merge({"mains": metered(2, fridge, every_s=60), "plug": unplugged(fridge, 1)})
    engine = Engine(HOME, models)
    engine.feed(it for it in readings if it[0] <= at(named_on_day, 0))
    key = engine.command(NamePlug("plug", "fridge"))
    engine.feed(it for it in readings if it[0] > at(named_on_day, 0))
    rebuilt = Engine.restore(replace(engine.save(), caches=None), HOME, models)
    (solved,) = (it for it in rebuilt._state.mains.solved() if it.load == key)
    assert solved.start >= at(1, 0)


def test_a_dishwasher_that_the_network_would_not_know_is_followed_by_its_examples(models, others):
    odd = load(*(uses(1500, 200, DAYS, hours=(hour,), seed=1) for hour in np.arange(9, 11, 0.2)))
    replayed = lend(models, "dishwasher", odd, *others)
    assert f1(replayed, "dishwasher", odd, TAKEN) > 0.8
    assert quality(replayed) > 0.8


def test_of_a_hundred_plugs_only_so_many_large_loads_are_learnt(models):
    kinds = dict(enumerate(["fridge", "heater", "lamp", "kettle", "washing_machine"] * 20))
    engine = Engine(home_of(mains=Role.MAINS, **{f"p{n}": Role.PLUG for n in kinds}), models)
    engine.advance(START)
    for number, kind in kinds.items():
        engine.command(NamePlug(f"p{number}", kind))
    lent = [it.kind for it in engine.overview().appliances if it.lent]
    assert len(lent) == MOST_LOANS
    assert "lamp" not in lent
