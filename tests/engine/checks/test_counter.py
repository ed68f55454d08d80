"""A plug's counter and its power disagree."""

import numpy as np
import pytest

from custom_components.appliance_finder.engine import EventType
from finder_tools.trace import Trace
from tests.engine.checks.devices import (
    blocks,
    counted,
    cycling,
    daily,
    faults,
    on_plug,
    polled,
    runs_kwh,
    with_readings,
)
from tests.engine.mains.homes import FLOOR_W, at, kwh, load, metered, scaled

WASH = ((4, 30), (25, 2050), (50, 60), (6, 300))
DISHES = ((10, 70), (12, 1900), (40, 70), (15, 1900), (2, 30))


@pytest.mark.parametrize("times_fast", [10, 0.1, 1000, 3, 0.4])
@pytest.mark.parametrize(
    ("kind", "truth"),
    [
        ("heater", daily(2, (180, 1000))),
        ("washing_machine", daily(2, *WASH)),
        ("fridge", cycling(2)),
    ],
)
def test_a_counter_in_the_wrong_scale_is_not_believed(models, kind, truth, times_fast):
    counter = counted(truth, 2, times_fast=times_fast)
    found, replayed = on_plug(models, kind, plug=polled(truth, 2, 30), counter=counter)
    assert found.energy_kwh == pytest.approx(kwh(truth, 2), rel=0.02)
    assert sum(runs_kwh(found)) == pytest.approx(kwh(truth, 2), rel=0.02)
    assert faults(replayed) == {("wrong_counter", "counter")}


@pytest.mark.parametrize(("power", "counter"), [(1, 10), (1, 0.1), (0.1, 1), (10, 1)])
def test_the_mains_decides_which_is_in_the_wrong_scale(models, power, counter):
    heater = load([(at(0, hour), 5400, 1500) for hour in (3, 9, 15)])
    found, replayed = on_plug(
        models,
        "heater",
        plug=scaled(polled(heater, 1, 30), power),
        counter=counted(heater, 1, times_fast=counter),
        mains=metered(1, heater, every_s=60),
    )
    assert found.energy_kwh == pytest.approx(6.75, rel=0.02)
    assert runs_kwh(found) == pytest.approx([2.25] * 3, rel=0.04)
    now = {(fault.value, sensor) for fault, sensor in replayed.engine.faults() if sensor}
    assert now - {("plugs_exceed_mains", "plug")} == {
        ("wrong_counter", "counter") if power == 1 else ("wrong_power", "plug")
    }


@pytest.mark.parametrize("goes_wrong", [True, False])
def test_a_counter_whose_scale_changes_is_believed_only_while_it_is_right(models, goes_wrong):
    heater = daily(4, (240, 1000))
    counter = counted(heater, 4)
    rises = np.diff(counter.values, prepend=0) * np.where(
        (counter.times > at(2, 0)) == goes_wrong, 10, 1
    )
    counter = Trace(counter.times, np.cumsum(rises).round(6))
    found, replayed = on_plug(models, "heater", plug=polled(heater, 4, 30), counter=counter)
    assert found.energy_kwh == pytest.approx(16, abs=0.3)
    assert bool(replayed.engine.faults()) == goes_wrong


@pytest.mark.parametrize(
    ("every_s", "counter_s", "step_kwh"), [(10, 60, 0.01), (30, 300, 0.01), (5, 5, 0.001)]
)
@pytest.mark.parametrize(("kind", "phases"), [("washing_machine", WASH), ("dishwasher", DISHES)])
def test_a_plug_that_reads_a_tenth_of_its_heater_gives_runs_that_follow_the_counter(
    models, kind, phases, every_s, counter_s, step_kwh
):
    truth = daily(2, *phases)
    plug = polled(truth, 2, every_s)
    plug.values[plug.values > 1000] /= 10
    counter = counted(truth, 2, counter_s, step_kwh)
    found, replayed = on_plug(models, kind, plug=plug, counter=counter)
    run_kwh = kwh(truth, 2) / 2
    assert found.energy_kwh == pytest.approx(2 * run_kwh, abs=0.02)
    assert runs_kwh(found) == pytest.approx([run_kwh] * 2, abs=0.03)
    told = [it.run.energy_kwh for it in replayed.events if it.type is EventType.FINISHED]
    assert told == pytest.approx([run_kwh] * 2, abs=0.1)
    assert faults(replayed) == {("wrong_power", "plug")}


@pytest.mark.parametrize("false_kwh", [0.0, 0.01, 655.35])
@pytest.mark.parametrize("power_w", [60, 500])
def test_a_daily_counter_that_is_false_for_a_moment_adds_nothing(models, power_w, false_kwh):
    truth = daily(3, (480, power_w), hour=4)
    counter = counted(truth, 3)
    midnights = np.nan_to_num(counter.at(counter.times // 86400 * 86400))
    counter = Trace(counter.times, (counter.values - midnights).round(6))
    moments = np.array([at(day, hour) for day in range(3) for hour in (5.2, 6, 7, 15)])
    counter = with_readings(counter, moments, np.full(len(moments), false_kwh))
    found, replayed = on_plug(models, "heater", plug=polled(truth, 3, 30), counter=counter)
    assert found.energy_kwh == pytest.approx(kwh(truth, 3), abs=0.03)
    assert faults(replayed) == {("false_readings", "counter")}


def test_a_slowly_polled_kettle_gets_its_runs_from_the_counter(models):
    kettle = daily(4, (2.5, 2400))
    plug, counter = polled(kettle, 4, 60), counted(kettle, 4, 60, 0.001)
    found, replayed = on_plug(models, "kettle", plug=plug, counter=counter)
    assert runs_kwh(found) == pytest.approx([0.1] * 4, abs=0.002)
    assert replayed.engine.appliance(found.key).last_run.energy_kwh == pytest.approx(0.1, abs=0.002)
    assert not faults(replayed)


@pytest.mark.parametrize(
    ("kind", "phases", "times"),
    [("washing_machine", WASH, None), ("dishwasher", DISHES, None), ("heater", [(60, 1500)], 0.1)],
)
def test_a_plug_in_the_wrong_scale_is_taken_off_the_mains_in_full(models, kind, phases, times):
    truth = load([it for hour in (3, 9, 15, 21) for it in blocks(at(0, hour), phases)])
    plug = polled(truth, 1, 30)
    plug.values[:] *= times or np.where(plug.values > 1000, 0.1, 1)
    mains = metered(1, truth, every_s=30)
    found, replayed = on_plug(models, kind, plug=plug, counter=counted(truth, 1), mains=mains)
    run_kwh = kwh(truth, 1) / 4
    assert runs_kwh(found) == pytest.approx([run_kwh] * 4, abs=0.04)
    assert found.energy_kwh == pytest.approx(4 * run_kwh, rel=0.02)
    assert faults(replayed) == {("wrong_power", "plug")}
    evening_w = replayed.engine._state.evidence.mains_until(at(1, 0))[0].remainder_w[14 * 120 :]
    assert np.nansum(evening_w - FLOOR_W) / 120_000 < 0.25 * run_kwh


@pytest.mark.parametrize(("kind", "wrong"), [("kettle", "plug"), ("lamp", "counter")])
def test_with_one_level_and_no_mains_only_the_kind_tells_which_is_wrong(models, kind, wrong):
    truth = load([(at(0, hour), 360, 2000) for hour in range(1, 22, 3)])
    plug = scaled(polled(truth, 1, 10), 0.1)
    found, replayed = on_plug(models, kind, plug=plug, counter=counted(truth, 1))
    assert found.energy_kwh == pytest.approx(1.4 if wrong == "plug" else 0.14, rel=0.03)
    assert {sensor for _, sensor in faults(replayed)} == {wrong}
