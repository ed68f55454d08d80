"""However the supply is measured, the same appliances and totals come out."""

import numpy as np
import pytest

from custom_components.appliance_finder.engine import Fault, Role
from finder_tools.simulate.heavy import solar
from finder_tools.trace import Trace
from tests.engine.mains.homes import (
    FLOOR_W,
    ONE_RUN,
    START,
    at,
    home_of,
    in_mains,
    kwh,
    load,
    metered,
    play,
    said,
    scaled,
    uses,
)

DAYS = 5
FLOOR_KWH = FLOOR_W * 24 * DAYS / 1000
TANK = load(uses(4200, 1500, DAYS, hours=(6, 13)))
SUN = solar(np.random.default_rng(3), START, DAYS)


def raised(replayed):
    return {fault for fault, _ in replayed.engine.faults()}


def assert_only_the_tank(replayed, rel=0.03):
    (tank,) = in_mains(replayed)
    assert tank.energy_kwh == pytest.approx(kwh(TANK, DAYS), rel=rel)
    assert len(tank.runs) == 2 * DAYS


@pytest.mark.parametrize("every_s", [15, 60])
def test_a_slow_uneven_meter_still_finds_a_load(models, every_s):
    replayed = play(models, mains=metered(DAYS, TANK, every_s=every_s, jitter=0.6))
    assert_only_the_tank(replayed)
    assert replayed.always_on_kwh == pytest.approx(FLOOR_KWH, rel=0.01)
    assert replayed.total_kwh == pytest.approx(FLOOR_KWH + kwh(TANK, DAYS), rel=0.01)
    assert not raised(replayed)


def test_a_quarter_hourly_meter_raises_a_fault_until_it_is_sped_up(models):
    noisy_w = np.random.default_rng(0).uniform(100, 900, 96 + 720)
    times = np.append(START + 900 * np.arange(96), at(1, 0) + 10 * np.arange(720))
    assert raised(play(models, mains=Trace(times[:96], noisy_w[:96]))) == {Fault.SLOW_METER}
    assert not raised(play(models, mains=Trace(times, noisy_w)))


def test_a_quiet_house_that_reports_on_change_is_not_a_slow_meter(models):
    replayed = play(models, mains=Trace(TANK.times, TANK.values + FLOOR_W))
    assert not raised(replayed)
    assert len(in_mains(replayed)) == 1


@pytest.mark.parametrize("phases", [2, 3])
def test_a_load_across_phases_that_report_apart_is_one_appliance(models, phases):
    share = scaled(TANK, 1 / phases)
    traces = {
        f"l{n}": metered(DAYS, share, offset_s=3 * n, floor_w=40, seed=n) for n in range(phases)
    }
    replayed = play(models, home_of(**dict.fromkeys(traces, Role.MAINS)), **traces)
    assert_only_the_tank(replayed)
    assert said(replayed.events, since=at(DAYS - 1, 0)) == 2 * ONE_RUN


def test_solar_and_a_battery_hide_nothing_and_add_nothing(models):
    demand = metered(DAYS, TANK, every_s=10)
    times = SUN.times
    battery = Trace(times, np.clip(demand.at(times) - SUN.values, -1500, 1500))
    replayed = play(
        models,
        home_of(mains=Role.MAINS, solar=Role.SOLAR, battery=Role.BATTERY),
        mains=metered(DAYS, TANK, scaled(SUN, -1), scaled(battery, -1)),
        solar=metered(DAYS, SUN, floor_w=0, offset_s=2),
        battery=metered(DAYS, battery, floor_w=0, offset_s=4),
    )
    assert_only_the_tank(replayed)
    assert replayed.total_kwh == pytest.approx(kwh(demand, DAYS), rel=0.02)
    assert not raised(replayed)


def test_separate_import_and_export_sensors_make_one_total(models):
    net = metered(DAYS, TANK, scaled(SUN, -1))
    replayed = play(
        models,
        home_of(mains=Role.MAINS, export=Role.EXPORT, solar=Role.SOLAR),
        mains=Trace(net.times, np.maximum(net.values, 0)),
        export=Trace(net.times, np.maximum(-net.values, 0)),
        solar=SUN,
    )
    assert_only_the_tank(replayed)
    assert replayed.total_kwh == pytest.approx(FLOOR_KWH + kwh(TANK, DAYS), rel=0.005)


def test_solar_that_is_unavailable_at_night_counts_as_nothing(models):
    asleep = Trace(SUN.times, np.where(SUN.values > 0, SUN.values, np.nan))
    home = home_of(mains=Role.MAINS, solar=Role.SOLAR)
    replayed = play(
        models, home, mains=metered(2, scaled(SUN, -1)), solar=asleep.between(START, at(2, 0))
    )
    assert replayed.total_kwh == pytest.approx(FLOOR_W * 48 / 1000, rel=0.01)


def test_negative_mains_with_no_solar_sensor_asks_for_one(models):
    replayed = play(models, mains=metered(DAYS, scaled(SUN, -1)))
    assert raised(replayed) == {Fault.NEGATIVE_MAINS}
    assert not replayed.appliances
    assert replayed.total_kwh > 0


# Sampling the sun each quarter of an hour alone puts this home's total out by 8%.
@pytest.mark.parametrize(("every_s", "rel"), [(60, 0.02), (900, 0.1)])
def test_slow_solar_makes_no_phantom_and_keeps_the_total(models, every_s, rel):
    grid = metered(DAYS, TANK, scaled(SUN, -1))
    polled = SUN.polled(every_s).between(START, at(DAYS, 0))
    replayed = play(models, home_of(mains=Role.MAINS, solar=Role.SOLAR), mains=grid, solar=polled)
    (tank,) = in_mains(replayed)
    assert tank.energy_kwh == pytest.approx(kwh(TANK, DAYS), rel=0.05)
    assert replayed.total_kwh == pytest.approx(FLOOR_KWH + kwh(TANK, DAYS), rel=rel)
    assert replayed.always_on_kwh == pytest.approx(FLOOR_KWH, rel=0.25)


@pytest.mark.parametrize("every_s", [60, 900])
def test_clouds_with_sharp_edges_are_no_appliance(models, every_s):
    rng = np.random.default_rng(1)
    shade = load([(rng.uniform(START, at(DAYS, 0)), rng.uniform(100, 400), 70) for _ in range(500)])
    times = np.arange(START, at(DAYS, 0), 10.0)
    clear_w = 4000 * np.sin(np.pi * np.clip((times % 86400 / 3600 - 6) / 12, 0, 1))
    sun = Trace(times, np.round(clear_w * (1 - shade.at(times) / 100)))
    home = home_of(mains=Role.MAINS, solar=Role.SOLAR)
    mains = metered(DAYS, scaled(sun, -1))
    assert not play(models, home, mains=mains, solar=sun.polled(every_s)).appliances


@pytest.mark.parametrize("lag_s", [10, 45])
def test_a_plug_that_reports_late_is_counted_once(models, lag_s):
    heater = load(uses(2000, 200, DAYS, hours=(8, 11, 16, 20), seed=1))
    replayed = play(
        models,
        home_of(mains=Role.MAINS, plug=Role.PLUG),
        kinds={"plug": "heater"},
        mains=metered(DAYS, TANK, heater),
        plug=Trace(heater.times + lag_s, heater.values),
    )
    assert_only_the_tank(replayed)
    parts_kwh = sum(it.energy_kwh for it in replayed.appliances) + replayed.always_on_kwh
    assert replayed.total_kwh == pytest.approx(
        FLOOR_KWH + kwh(TANK, DAYS) + kwh(heater, DAYS), rel=0.005
    )
    assert parts_kwh <= replayed.total_kwh * 1.000001
    assert not raised(replayed)


def test_a_plug_behind_a_circuit_meter_is_subtracted_once(models):
    heater = load(uses(2000, 3000, DAYS, hours=(6, 13), seed=1))
    replayed = play(
        models,
        home_of(mains=Role.MAINS, circuit=Role.PLUG, plug=(Role.PLUG, "circuit")),
        kinds={"plug": "heater", "circuit": "other"},
        mains=metered(DAYS, TANK, heater),
        circuit=Trace(heater.times, heater.values + 30),
        plug=heater,
    )
    assert_only_the_tank(replayed)
    assert replayed.always_on_kwh == pytest.approx(FLOOR_KWH * (1 - 30 / FLOOR_W), rel=0.02)
    assert not raised(replayed)


def test_a_plug_that_the_mains_does_not_feed_raises_a_fault(models):
    outside = load(uses(1500, 3 * 3600, 2))
    home = home_of(mains=Role.MAINS, plug=Role.PLUG)
    replayed = play(models, home, mains=metered(2), plug=outside)
    assert raised(replayed) == {Fault.PLUGS_EXCEED_MAINS}
    assert not in_mains(replayed)


def test_starting_in_a_busy_hour_does_not_swell_always_on(models):
    replayed = play(models, mains=metered(1, load([(START, 5 * 3600, 900)])))
    assert replayed.always_on_kwh == pytest.approx(FLOOR_W * 24 / 1000, rel=0.02)
