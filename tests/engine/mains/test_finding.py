"""Which loads become cards."""

from dataclasses import replace

import numpy as np
import pytest

from custom_components.appliance_finder.engine import UNKNOWN, Engine, Home, Role, Sensor
from finder_lab.recordings import house
from finder_tools.replay import merge, replay
from finder_tools.simulate import heavy, household
from finder_tools.trace import Trace
from tests.engine.mains.homes import (
    METERED,
    START,
    at,
    kwh,
    load,
    metered,
    play,
    shower,
    uses,
)

DAYS = 5


def test_a_load_used_once_a_day_is_found_within_ten_days_with_its_past(models):
    daily = load(uses(8500, 400, 10, hours=(7,)))
    (found,) = play(models, mains=metered(10, daily, every_s=30)).appliances
    assert found.kind == "shower"
    assert len(found.runs) == 10
    assert found.energy_kwh == pytest.approx(kwh(daily, 10), rel=0.03)


def test_a_load_like_no_kind_is_shown_with_no_name(models):
    (found,) = play(models, mains=metered(DAYS, load(uses(5000, 60, DAYS)))).appliances
    assert not found.named


def test_one_busy_day_is_not_a_habit(models):
    once = load(uses(5000, 400, [1], hours=range(6, 22)))
    assert not play(models, mains=metered(4, once)).appliances


def test_loads_that_never_repeat_make_no_card(models):
    rng = np.random.default_rng(0)
    powers_w = np.exp(rng.uniform(np.log(3500), np.log(20000), 100))
    blocks = zip(
        rng.uniform(START, at(DAYS, 0), 100), rng.uniform(100, 900, 100), powers_w, strict=True
    )
    assert not play(models, mains=metered(DAYS, load(blocks))).appliances


def test_an_oven_is_one_card_with_one_run_for_each_meal(models):
    rng = np.random.default_rng(0)
    pulses = [
        (at(day, 18) + (900 + 240 * n if n else 0), 70 if n else 800, 3800 * rng.normal(1, 0.005))
        for day in range(9)
        for n in range(8)
    ]
    (oven,) = play(models, mains=metered(9, load(pulses))).appliances
    assert len(oven.runs) == 9
    assert oven.announced[-1][1] is not None


def test_two_appliances_of_one_power_are_told_apart_by_how_long_they_run(models):
    brief, long = (
        load(uses(5000, 150, DAYS, hours=(9, 16))),
        load(uses(5000, 3600, DAYS, hours=(3, 21))),
    )
    # Together they are just like a tank, which is what the network for large loads would call them.
    found = play(replace(models, mains_slow_loads={}), mains=metered(DAYS, brief, long)).appliances
    assert sorted(it.energy_kwh for it in found) == pytest.approx(
        [kwh(brief, DAYS), kwh(long, DAYS)], rel=0.05
    )


def test_two_appliances_that_are_alike_give_one_card(models):
    twins = shower(DAYS), load(uses(8600, 500, DAYS, hours=(10, 22), seed=1))
    assert len(play(models, mains=metered(DAYS, *twins)).appliances) == 1


@pytest.mark.parametrize("modes_w", [(4000, 9000), (9000, 4000)])
def test_an_appliance_with_two_modes_gives_one_card(models, modes_w):
    first = uses(modes_w[0], 600, DAYS)
    second = [(on + lasts_s, 900, modes_w[1]) for on, lasts_s, _ in first]
    both = load(first, second)
    (found,) = play(replace(models, mains_slow_loads={}), mains=metered(DAYS, both)).appliances
    assert found.energy_kwh == pytest.approx(kwh(both, DAYS), rel=0.05)


def test_a_load_keeps_its_identity_as_its_power_drifts(models):
    blocks = [(on, s, w * (1 - 0.01 * (on - START) / 86400)) for on, s, w in uses(8500, 400, 16)]
    (found,) = play(models, mains=metered(16, load(blocks), every_s=30)).appliances
    assert len(found.runs) == len(blocks)


def test_a_dishwashers_heater_is_not_a_load_of_its_own(models):
    dishwasher = household.dishwasher(np.random.default_rng(2), START, 9)
    found = play(models, mains=metered(9, dishwasher)).appliances
    assert [it.kind for it in found] == ["dishwasher"]


def test_a_kettle_is_one_card_although_both_methods_see_it(models):
    kettle = load(uses(2600, 150, DAYS, hours=(7, 10, 15, 20)))
    (found,) = play(models, mains=metered(DAYS, kettle)).appliances
    assert found.kind == "kettle"
    assert found.energy_kwh == pytest.approx(kwh(kettle, DAYS), rel=0.1)


@pytest.mark.parametrize("seed", range(2))
def test_a_charger_that_follows_the_sun_gets_a_card_and_no_wrong_name(models, seed):
    rng = np.random.default_rng(seed)
    charger = heavy.sun_following_ev_charger(rng, heavy.solar(rng, START, 8))
    found = play(models, mains=metered(8, charger, every_s=(10, 30)[seed])).appliances
    (car,) = (it for it in found if it.key == "mains:ev_charger")
    assert car.energy_kwh > 0.95 * sum(it.energy_kwh for it in found)
    assert all(it.kind == "ev_charger" for it in found if it.named)


def test_a_charger_that_follows_the_sun_is_found_although_solar_reports_seldom(models):
    rng = np.random.default_rng(2)
    sun = heavy.solar(rng, START, 8)
    charger = heavy.sun_following_ev_charger(rng, sun)
    grid = metered(8, charger, Trace(sun.times, -sun.values))
    home = Home((Sensor("grid", Role.MAINS), Sensor("sun", Role.SOLAR)))
    found = replay(home, merge({"grid": grid, "sun": sun.polled(300)}), models).appliances
    (car,) = (it for it in found if it.kind == "ev_charger")
    assert car.energy_kwh == pytest.approx(charger.means(START, 3600, 192).sum() / 1000, rel=0.2)


def test_a_shower_is_found_beside_a_charger_that_follows_the_sun(models):
    rng = np.random.default_rng(1)
    charger = heavy.sun_following_ev_charger(rng, heavy.solar(rng, START, DAYS))
    at_noon = load(uses(8500, 400, DAYS, hours=(7, 13)))
    found = play(models, mains=metered(DAYS, charger, at_noon)).appliances
    assert [it.kind for it in found if it.key != "mains:ev_charger"] == ["shower"]


def test_a_load_that_many_kinds_would_fit_is_not_given_a_name(models):
    (found,) = play(models, mains=metered(9, load(uses(1650, 540, 9, hours=(18,))))).appliances
    assert found.kind == UNKNOWN


def chance(models, blocks, days, *kinds):
    """Return how likely the one card of a home is said to be any of some kinds."""
    engine = Engine(METERED, models)
    engine.feed(merge({"mains": metered(days, load(blocks), every_s=3)}))
    (card,) = engine.suggestions()
    return sum(it.probability for it in card.verdict.candidates if it.kind in kinds)


def test_a_starting_surge_speaks_for_a_motor(models):
    runs = uses(720, 130, DAYS, hours=(7, 12, 16, 20))
    element, motor = (
        chance(
            models,
            [b for on, s, w in runs for b in ((on, 2, by * w), (on + 2, s, w))],
            DAYS,
            "pump",
        )
        for by in (1.0, 2.5)
    )
    assert motor > element + 0.1


def test_a_real_home_shows_its_shower_and_only_a_handful_of_cards(models, data):
    channels = house(data, "ideal65")
    first = channels["mains"].times[0]
    replayed = play(models, mains=channels["mains"].between(first, first + 12 * 86400))
    (found,) = (it for it in replayed.appliances if it.kind == "shower")
    true_w = channels["shower"].means(replayed.start, 60, replayed.minutes)
    assert 2 * np.minimum(true_w, found.power_w).sum() / (true_w + found.power_w).sum() > 0.8
    assert len(replayed.appliances) <= 7
