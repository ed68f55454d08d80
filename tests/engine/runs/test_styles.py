"""Everything that is not a washer, a dishwasher or a dryer."""

import numpy as np
import pytest
from pytest import approx

from custom_components.appliance_finder.engine import RunStyle
from custom_components.appliance_finder.engine.runs.rejoin import rejoin

ONE_RUN = ["started", "finished"]


@pytest.mark.parametrize("hours", [2, 72])
def test_an_led_lamp_runs_for_as_long_as_it_is_on(plug, hours):
    lamp = plug("lamp", standby_w=0.3)
    lamp.pulse(hours * 60, 1800, 6.1, 1800, 5.9)
    lamp.idle(5)
    assert lamp.said == ONE_RUN
    assert lamp.runs[0].duration_s == hours * 3600


def test_a_lamp_that_is_on_when_its_plug_is_added_is_running(plug):
    lamp = plug("lamp", standby_w=9)
    assert lamp.running
    lamp.draw(5, 0.3)
    assert lamp.said == ONE_RUN


def test_a_lamp_that_is_dimmed_for_hours_is_no_television_on_standby(plug):
    lamp = plug("lamp")
    for _ in range(4):
        lamp.draw(120, 60)
        lamp.draw(300, 22)
        lamp.idle(1020)
    assert [run.duration_s for run in lamp.runs] == [420 * 60] * 4


@pytest.mark.parametrize("lamp_w", [32, 55])
def test_a_microwaves_open_door_is_not_cooking(plug, lamp_w):
    microwave = plug("microwave", standby_w=2)
    microwave.draw(3, lamp_w)
    end = microwave.draw(2, 1250)
    microwave.draw(30, lamp_w)
    assert microwave.said == ONE_RUN
    assert [(run.start, run.end) for run in microwave.runs] == [(end - 120, end)]


@pytest.mark.parametrize("plate_w", [40, 80])
def test_coffee_is_ready_while_its_hot_plate_is_still_on(plug, plate_w):
    machine = plug("coffee_machine")
    end = machine.draw(7, 950)
    machine.draw(40, plate_w)
    assert machine.said == ONE_RUN
    assert [run.end for run in machine.runs] == [end]


def test_a_plug_that_flickers_while_idle_never_starts(plug):
    lamp = plug("lamp")
    lamp.pulse(240, 200, 2, 100, 0)
    assert lamp.said == []


@pytest.mark.parametrize("on_w", [45, 140])
def test_a_television_is_off_on_a_high_standby(plug, on_w):
    tv = plug("tv", standby_w=15)
    for _ in range(2):
        tv.draw(90, on_w)
        tv.pulse(600, 600, 15.5, 600, 14.5)
    assert tv.said == ONE_RUN * 2
    assert [run.duration_s for run in tv.runs] == [5400, 5400]


def test_a_television_is_off_on_standby_even_if_it_is_sometimes_off_at_the_wall(plug):
    tv = plug("tv")
    for _ in range(2):
        tv.draw(90, 110)
        tv.draw(300, 15)
        tv.draw(480, 0)
    assert [run.duration_s for run in tv.runs] == [5400, 5400]


def test_a_laptop_that_is_never_off_does_not_start_all_day(plug):
    laptop, rng = plug("laptop", standby_w=15), np.random.default_rng(0)
    for power_w in rng.uniform(15, 32, 500):
        laptop.draw(3, power_w)
    assert laptop.said.count("started") <= 5


def test_a_router_runs_until_it_loses_power(plug):
    router = plug("network", standby_w=7)
    router.pulse(3 * 24 * 60, 1800, 9, 1800, 7)
    assert router.said == ["started"]
    router.draw(10, 0)
    assert router.said == ONE_RUN


def test_an_iron_makes_one_run_of_its_pulses(plug):
    iron = plug("iron")
    iron.draw(1.5, 1800)
    iron.idle(2)
    end = iron.pulse(20, 15, 1800, 70, 0)
    iron.idle(15)
    assert iron.said == ONE_RUN
    assert iron.runs[0].end == end


def test_a_coffee_machine_that_keeps_warm_is_learnt(plug):
    machine = plug("coffee_machine")
    for _ in range(2):
        machine.events.clear()
        machine.draw(1.5, 1300)
        machine.pulse(90, 12, 1300, 480, 1)
        machine.idle(600)
    assert machine.said == ONE_RUN


def test_a_microwave_that_never_rests_finishes_promptly_once_it_is_known(plug):
    microwave = plug("microwave", standby_w=3)
    for _ in range(8):
        end = microwave.draw(2, 1200)
        microwave.idle(240)
    assert microwave.said == ONE_RUN * 8
    assert microwave.times("finished")[-1] - end <= 60


def test_a_fridge_runs_with_its_compressor_and_not_its_door_light(plug):
    fridge = plug("fridge", standby_w=1)
    for light_min, light_w in [(0.5, 15), (1, 25), (4, 15), (4, 25)]:
        fridge.draw(15, 90)
        fridge.idle(10)
        fridge.draw(light_min, light_w)
        fridge.idle(15)
    assert fridge.said == ONE_RUN * 4
    assert [run.duration_s for run in fridge.runs] == approx([900] * 4)


@pytest.mark.parametrize("style", RunStyle)
def test_joining_runs_again_changes_nothing(plug, style):
    unknown, rng = plug("kettle"), np.random.default_rng(1)
    for _ in range(25):
        unknown.draw(rng.choice([1, 8, 40]), rng.choice([30, 200, 2000]))
        unknown.idle(rng.choice([0.5, 4, 12, 90]))
    once = rejoin(unknown.runs, style)
    assert once
    assert rejoin(once, style) == once
