"""A heat pump, a car and a tank. Their simulators are ones that training leaves out."""

import numpy as np
import pytest

from custom_components.appliance_finder.engine import ALWAYS_ON, Engine, EventType, Role
from custom_components.appliance_finder.engine.mains.spans import energy_f1
from finder_tools.replay import merge
from finder_tools.simulate import climate, cooking, heavy, weather
from finder_tools.trace import Trace

from ..homes import FLOOR_W, METERED, START, at, home_of, load, metered, play, scaled, uses
from ..network.appliances import f1, made, only

DAYS = 5
PHASES = home_of(l1=Role.MAINS, l2=Role.MAINS, l3=Role.MAINS)


@pytest.fixture(scope="module")
def truth():
    return {
        "heat_pump": made("heat_pump", DAYS),
        "ev_charger": load(uses(11000, 9000, [1, 3], hours=(22,))),
        "water_heater": load(uses(3000, 4000, DAYS, hours=(4, 20.5))),
        "fridge": made("fridge", DAYS),
        "kettle": made("kettle", DAYS),
    }


@pytest.fixture(scope="module")
def replayed(models, truth):
    """The heat pump and the car are on all three phases, and the rest are each on one."""
    shared = [scaled(truth[kind], 1 / 3) for kind in ("heat_pump", "ev_charger")]
    traces = {
        f"l{n}": metered(DAYS, *shared, truth[kind], every_s=30, floor_w=FLOOR_W / 3, seed=n)
        for n, kind in enumerate(("fridge", "kettle", "water_heater"), 1)
    }
    return play(models, PHASES, **traces)


def test_each_is_one_card_and_the_small_loads_show_beneath_them(replayed, truth):
    assert len(replayed.appliances) == len(truth)
    for kind, trace in truth.items():
        true_w = trace.means(replayed.start, 60, replayed.minutes)[1440:]
        card = max(replayed.appliances, key=lambda it: energy_f1(it.power_w[1440:], true_w))
        assert energy_f1(card.power_w[1440:], true_w) > 0.7, kind
        # A flat block of 3 kW could be many things besides a tank.
        assert card.kind == kind or (kind == "water_heater" and not card.named)


def test_the_car_is_offered_after_its_first_session_and_the_next_is_announced(replayed, truth):
    car = only(replayed, "ev_charger")
    assert car.suggested_at <= at(2, 6)
    start, end = truth["ev_charger"].times[-2:]
    started, finished = (it for it in replayed.events if it.appliance == car.key)
    assert (started.type, finished.type) == (EventType.STARTED, EventType.FINISHED)
    assert 0 < started.at - start < 1500
    assert 0 < finished.at - end < 1500
    assert finished.run.energy_kwh == pytest.approx(11 * (end - start) / 3600, rel=0.15)


def test_the_heat_pump_starts_and_finishes_in_turn(replayed):
    pump = only(replayed, "heat_pump")
    live = (EventType.STARTED, EventType.FINISHED, EventType.CANCELLED)
    said = [it.type for it in replayed.events if it.appliance == pump.key and it.type in live]
    assert len(said) >= 6
    assert set(said[::2]) == {EventType.STARTED}
    assert set(said[1::2]) == {EventType.FINISHED}


def test_a_heat_pump_that_never_stops_is_mostly_not_always_on(models):
    pump = heavy.heat_pump(np.random.default_rng(0), START, 3)
    restless = Trace(pump.times[pump.values > 500], pump.values[pump.values > 500])
    restless = Trace(np.append(START, restless.times[1:]), restless.values)
    replayed = play(models, mains=metered(3, restless, every_s=60))
    assert replayed.always_on_kwh < (FLOOR_W + restless.values.min() / 2) * 72 / 1000
    assert f1(replayed, "heat_pump", restless, 1) > 0.85


@pytest.mark.parametrize(("mean_c", "kind"), [(0, "heat_pump"), (30, "air_conditioner")])
def test_the_weather_says_whether_it_heats_or_cools(models, mean_c, kind):
    rng = np.random.default_rng(3)
    machine = climate.heat_pump(rng, START, 3, 120)
    air = weather.outdoors(rng, START, 3, mean_c).polled(1800)
    home = home_of(mains=Role.MAINS, air=Role.TEMPERATURE)
    (found,) = play(models, home, mains=metered(3, machine, every_s=60), air=air).appliances
    assert (found.kind, found.named) == (kind, True)


@pytest.mark.parametrize("change_w", [60, -60])
def test_always_on_follows_a_real_change_within_two_days(models, change_w):
    changed = Trace(np.array([START, at(1, 0)]), np.array([0.0, change_w]))
    engine = Engine(METERED, models)
    engine.feed(merge({"mains": metered(3, changed, every_s=60)}))
    assert engine.live()[ALWAYS_ON].power_w == pytest.approx(FLOOR_W + change_w, abs=2)


def test_a_load_that_varies_is_described_by_its_range_and_its_phase(models):
    pump = made("heat_pump", 4)
    traces = {f"l{n}": metered(4, *[pump] * (n == 2), every_s=60, seed=n) for n in (1, 2, 3)}
    engine = Engine(home_of(l2=Role.MAINS, l3=Role.MAINS, l1=Role.MAINS), models)
    engine.feed(merge(traces))
    card = max(engine.suggestions(), key=lambda it: it.daily_kwh)
    assert card.phase == 2
    power_w = pump.means(START, 60, 4 * 1440)
    true_w = np.quantile(power_w[power_w > 200], (0.15, 0.85))
    assert card.varying_w == pytest.approx(true_w, rel=0.2)


def test_most_of_a_hobs_meals_are_announced_while_they_cook(models):
    hob = cooking.hob(np.random.default_rng(2), START, 8)
    types = [it.type for it in play(models, mains=metered(8, hob, every_s=30)).events]
    assert types.count(EventType.FINISHED) > 2 * types.count(EventType.RAN)
