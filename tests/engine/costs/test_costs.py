"""Energy is priced at its own time, and its cost follows whatever revises it."""

import math
from dataclasses import replace

import numpy as np
import pytest

from custom_components.appliance_finder.engine import (
    Announcement,
    Booked,
    CommandError,
    Engine,
    Home,
    Meter,
    Moved,
    NamePlug,
    RejectRun,
    Role,
    Run,
    Schedule,
    Sensor,
    SetTariff,
    Slot,
    Solved,
)
from custom_components.appliance_finder.engine.costs.cheapest import cheapest_start
from custom_components.appliance_finder.engine.costs.meters import price_of
from custom_components.appliance_finder.engine.ledger import Ledger
from finder_tools.replay import merge, replay
from finder_tools.trace import Trace
from tests.engine.saving import through_json

T0, QUARTER, HOUR, DAY = 1772409600.0, 900, 3600, 86400
PLUG, HOME = "plug", Home((Sensor("plug", Role.PLUG),))


def tariff(*changes, at=T0, settings=""):
    return SetTariff(at, -math.inf, settings, (Meter(Schedule.of(*changes)),))


def kettle(models, *changes):
    engine = Engine(HOME, models)
    engine.feed([(T0, PLUG, 0.0)])
    engine.command(tariff(*changes))
    return engine, engine.command(NamePlug(PLUG, "kettle"))


def boil(engine, start):
    """Use 0.1 kWh, and return the run that is announced."""
    events = engine.feed([(start, PLUG, 2000.0), (start + 180, PLUG, 0.0), (start + 400, "", None)])
    return [it.run for it in events if isinstance(it, Announcement)][-1]


def costs(engine, key):
    found = engine.costs(key, engine.prices())
    return found.last_run, found.total


def test_a_run_keeps_the_price_of_its_own_quarter_of_an_hour(models):
    engine, key = kettle(models, (T0, 0.6), (T0 + QUARTER, 0.05), (T0 + 2 * QUARTER, -0.2))
    boil(engine, T0 + 1300)
    assert costs(engine, key) == pytest.approx((0.005, 0.005))
    boil(engine, T0 + 2000)
    engine.advance(T0 + 3 * HOUR)
    engine = Engine.restore(replace(through_json(engine.save()), caches=None), HOME, models)
    assert costs(engine, key) == pytest.approx((-0.02, -0.015))
    assert engine.overview().costs.daily[key] == pytest.approx([-0.015])

    engine.command(RejectRun(key))
    assert costs(engine, key) == pytest.approx((0.005, 0.005), abs=1e-4)
    assert engine.overview().costs.daily["other"] == pytest.approx([-0.02], abs=1e-4)


def test_energy_without_a_price_has_no_cost(models):
    engine, key = kettle(models, (T0, 0.3), (T0 + HOUR, math.nan))
    boil(engine, T0 + 100)
    boil(engine, T0 + HOUR + 100)
    engine.advance(T0 + 2 * HOUR - 1)
    assert costs(engine, key) == (None, pytest.approx(0.03))
    shown = engine.overview().costs
    assert (shown.hourly[key], shown.daily[key]) == ([pytest.approx(0.03), None], [None])


@pytest.mark.parametrize(("after_s", "past_price"), [(600, 0.3), (2 * HOUR, 30)])
def test_only_a_prompt_correction_of_the_first_settings_prices_the_past(
    models, after_s, past_price
):
    engine = Engine(HOME, models)
    engine.feed([(T0, PLUG, 0.0)])
    engine.command(NamePlug(PLUG, "kettle"))
    before = boil(engine, T0 + 100)
    engine.command(tariff((-math.inf, 30), at=engine.now, settings="30"))
    engine.advance(engine.now + after_s)
    engine.command(tariff((-math.inf, 0.3), at=engine.now, settings="0.3"))
    after = boil(engine, engine.now + 100)
    found = [engine.prices().run_cost(it) for it in (before, after)]
    assert found == pytest.approx([0.1 * past_price, 0.03])


def test_prices_that_the_recorder_has_dropped_are_kept(models):
    engine, key = kettle(models, (T0, 0.3))
    boil(engine, T0 + 100)
    engine.command(tariff((T0 + HOUR, 0.9)))
    assert costs(engine, key) == pytest.approx((0.03, 0.03))


@pytest.mark.parametrize("unplugged", [False, True])
def test_the_total_outlives_the_ledger(models, unplugged):
    engine, key = kettle(models, (T0, 0.3), (T0 + DAY, 0.1))
    for day in range(3):
        boil(engine, T0 + day * DAY + 5000)
    engine.feed([(engine.now, PLUG, None if unplugged else 0.0)])
    for day in (34,) if unplugged else (29.5, 30.5, 31.5, 34):
        engine.advance(T0 + day * DAY)
        assert costs(engine, key)[1] == pytest.approx(0.05)


def test_a_clock_that_ran_a_year_ahead_changes_no_cost(models):
    engine, key = kettle(models, (T0, 0.3))
    boil(engine, T0 + 100)
    engine.advance(T0 + HOUR)
    engine.set_clock(engine.now + 365 * DAY)
    engine.advance(engine.now + 2 * HOUR)
    engine.set_clock(T0 + 3 * HOUR)
    boil(engine, T0 + 4 * HOUR)
    assert costs(engine, key) == pytest.approx((0.03, 0.06))


def test_the_quarters_follow_a_move_a_correction_of_the_hour_and_a_new_solution():
    ledger = Ledger()
    ledger.advance(T0)
    ledger.book(Booked("a", T0, np.repeat([4000.0, 0, 0, 8000], 30)))
    runs = [Run(T0, T0 + QUARTER, 1.0), Run(T0 + 3 * QUARTER, T0 + HOUR, 2.0)]
    ledger.move(Moved("a", "b", T0 + 2 * QUARTER, math.inf), runs)
    ledger.account("b")[:] *= 0.5
    assert ledger.by_quarter(["a"])[-4:] == pytest.approx([1, 0, 0, 0], abs=1e-6)
    assert ledger.by_quarter(["b"])[-4:] == pytest.approx([0, 0, 0, 1], abs=1e-6)
    ledger.revise(Solved("b", T0, np.repeat([0, 2000.0, 0, 0], 30), ()))
    assert ledger.by_quarter(["b"])[-4:] == pytest.approx([0, 0.5, 0, 0], abs=1e-6)


@pytest.mark.parametrize("seed", range(2))
def test_what_was_imported_adds_up_to_the_grids_own_cost(models, seed):
    """Solar and a battery feed a house, at prices that change each quarter of an hour."""
    rng, times = np.random.default_rng(seed), T0 + np.arange(0, DAY, 20.0)
    hour = (times - T0) / HOUR

    def held(values):
        return np.resize(np.repeat(values, len(times) // len(values)), len(times))

    plug_w = 2000.0 * held(rng.random(480) < 0.1)
    house_w = 200 + plug_w + held(rng.choice([0, 0, 0, 900], 160))
    solar_w = (3000 * np.sin((hour - 6) / 12 * np.pi)).clip(0) * held(rng.uniform(0.3, 1, 720))
    battery_w = np.select([hour < 2, hour >= 18], [-1500, np.minimum(house_w, 800)], 0.0)
    grid_w, price = house_w - solar_w - battery_w, held(rng.uniform(-0.1, 0.6, 96))
    roles = {Role.PLUG: plug_w, Role.MAINS: grid_w, Role.SOLAR: solar_w, Role.BATTERY: battery_w}
    readings = merge({role.value: Trace(times, it) for role, it in roles.items()})
    told = replace(
        tariff(*zip(times, price, strict=True)), exports=(Meter(Schedule.of((0, 0.08))),)
    )
    home = Home(tuple(Sensor(role.value, role) for role in roles))
    result = replay(home, readings, models, {PLUG: "kettle"}, tariff=told)

    to_kwh = 20 / 3.6e6
    stored_kwh = -battery_w.clip(max=0) * to_kwh
    bill = grid_w.clip(0) @ price * to_kwh - stored_kwh @ price
    grid, solar, battery = np.sum([it.cost_from for it in result.spent.values()], axis=0)
    assert grid == pytest.approx(bill, rel=0.01)
    assert solar == pytest.approx(0.08 * np.minimum(solar_w, house_w).sum() * to_kwh, rel=0.02)
    stored_price = np.average(price, weights=stored_kwh)
    assert battery == pytest.approx(stored_price * battery_w.clip(0).sum() * to_kwh, rel=0.02)
    (appliance,) = (it for it in result.appliances if it.source == "plug")
    spent, shown = result.spent[appliance.key], result.engine.overview().costs
    assert sum(map(result.prices.run_cost, appliance.runs)) == pytest.approx(spent.cost, rel=0.005)
    assert shown.spent[appliance.key].cost == pytest.approx(spent.cost, rel=1e-4)


def test_an_appliance_has_its_share_of_solar_without_any_price(models):
    engine = Engine(Home(tuple(Sensor(it, Role(it)) for it in (PLUG, "mains", "solar"))), models)
    engine.advance(T0)
    key = engine.command(NamePlug(PLUG, "kettle"))
    engine.feed([(T0, PLUG, 1000.0), (T0, "mains", 500.0), (T0, "solar", 1500.0)])
    engine.advance(T0 + HOUR)
    assert engine.overview().kwh_from[key] == pytest.approx([0.25, 0.75, 0], abs=0.01)


def rows(*values, every_s=QUARTER):
    return Schedule.of(*((T0 + at * every_s, it) for at, it in enumerate([*values, math.nan])))


def test_tariffs_are_weighted_by_what_their_meters_counted():
    cheap, dear = (Schedule.of((0, it)) for it in (0.1, 0.4))
    price = price_of([Meter(cheap, rows(2, 0, 0, 3)), Meter(dear, rows(0, 0, 1, 1))])
    found = price.at(T0 + QUARTER * np.arange(-1, 6))
    assert found == pytest.approx([np.nan, 0.1, 0.4, 0.4, 0.175, 0.175, np.nan], nan_ok=True)


def test_an_hourly_bill_prices_only_the_hours_that_it_has():
    meter = Meter(None, rows(1, 1, 3, 3, *[2] * 8), rows(0.5, -0.2, every_s=HOUR))
    found = price_of([meter]).at(T0 + HOUR * np.arange(3))
    assert found == pytest.approx([0.25, -0.1, np.nan], nan_ok=True)


@pytest.mark.parametrize("seed", range(5))
def test_no_start_is_cheaper_than_the_cheapest(seed):
    rng = np.random.default_rng(seed)
    curve_w, prices = rng.choice([50, 100, 2000], 40), rng.uniform(-0.1, 0.5, 48)
    run = Run(0, 80 * 60, curve_w.sum() * 120 / 3.6e6, tuple(curve_w))
    slots = [Slot(T0 + QUARTER * at, None, it) for at, it in enumerate(prices) if at != 20]
    prices[20] = np.nan
    by_minute = np.correlate(prices.repeat(15), curve_w.repeat(2) / 60e3)[30:521]

    best = cheapest_start(run, slots, T0 + 1800, T0 + 10 * HOUR)
    assert (best.start - T0) / 60 == 30 + np.nanargmin(by_minute)
    assert (best.cost, best.earliest_cost) == pytest.approx((np.nanmin(by_minute), by_minute[0]))
    with pytest.raises(CommandError, match="forecast_too_short"):
        cheapest_start(run, slots, T0 + 4 * HOUR, T0 + 6 * HOUR)
