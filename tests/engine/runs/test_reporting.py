"""How a plug reports, and whether it drops out, does not change the runs."""

import math

import pytest
from pytest import approx

ONE_RUN = ["started", "finished"]


def test_a_run_ends_by_timer_when_the_last_reading_comes_only_once(plug):
    kettle = plug("kettle")
    end = kettle.draw(3, 2000)
    kettle.idle(1)
    assert kettle.said == ONE_RUN
    assert 0 < kettle.times("finished")[0] - end <= 20


def test_a_kettle_after_six_silent_hours_uses_a_tenth_of_a_kwh(plug):
    kettle = plug("kettle")
    kettle.idle(360)
    kettle.draw(3, 2000)
    kettle.idle(30)
    assert [run.energy_kwh for run in kettle.runs] == approx([0.1])
    assert kettle.energy_kwh == approx(0.1)


def test_a_steady_load_is_still_running_after_half_an_hour_of_silence(plug):
    heater = plug("heater")
    heater.draw(30, 1500)
    assert heater.running
    assert heater.said == ["started"]
    assert heater.energy_kwh == approx(0.75)


@pytest.mark.parametrize("option", [{"repeat_s": 60}, {"restarts": True}], ids=str)
def test_repeats_and_restarts_change_nothing(plug, option):
    plain, other = plug("dishwasher"), plug("dishwasher", **option)
    for dishwasher in (plain, other):
        for _ in range(2):
            dishwasher.wash_dishes()
            dishwasher.idle(25)
            dishwasher.draw(1, 35)
            dishwasher.idle(5)
            dishwasher.draw(3, None)
            dishwasher.idle(120)
    assert plain.said == ONE_RUN * 2
    assert (other.events, other.runs) == (plain.events, plain.runs)
    assert other.energy_kwh == plain.energy_kwh


def test_a_washer_that_is_polled_every_minute_finishes_once(plug):
    washer = plug("washing_machine", poll_s=60)
    end = washer.wash()
    washer.idle(60)
    assert washer.said == ONE_RUN
    assert 0 < washer.times("finished")[0] - end <= 360


@pytest.mark.parametrize("reading", [None, math.nan, math.inf])
def test_a_drop_out_makes_no_finish_and_no_energy_and_does_not_split_the_run(plug, reading):
    dryer = plug("dryer")
    dryer.draw(15, 2000)
    dryer.draw(10, reading)
    assert dryer.power_w is None
    assert dryer.said == ["started"]
    dryer.draw(15, 2000)
    dryer.idle(120)
    assert dryer.said == ONE_RUN
    assert [run.energy_kwh for run in dryer.runs] == approx([1.0])
    assert dryer.energy_kwh == approx(1.0)


def test_a_drop_out_in_a_pause_does_not_count_as_silence(plug):
    washer = plug("washing_machine")
    washer.wash()
    washer.idle(1)
    washer.draw(3.5, None)
    washer.idle(1)
    assert washer.running


def test_a_plug_that_keeps_dropping_out_still_finishes(plug):
    washer = plug("washing_machine")
    washer.wash()
    washer.pulse(10, 15, None, 45, 0)
    assert washer.said == ONE_RUN


@pytest.mark.parametrize("outage_min", [45, 300])
def test_a_run_that_ended_during_an_outage_finishes_once_after_it(plug, outage_min):
    washer = plug("washing_machine")
    lost = washer.draw(15, 2000)
    back = washer.draw(outage_min, None)
    washer.idle(60)
    assert washer.said == ONE_RUN
    assert 0 <= washer.times("finished")[0] - back <= 300
    assert [(run.end, run.energy_kwh) for run in washer.runs] == [(lost, approx(0.5))]
    assert washer.energy_kwh == approx(0.5)


def test_work_after_a_long_outage_is_another_run(plug):
    kettle = plug("kettle")
    kettle.draw(1, 2000)
    kettle.draw(120, None)
    kettle.draw(2, 2000)
    kettle.idle(5)
    assert kettle.said == ONE_RUN * 2
    assert [run.duration_s for run in kettle.runs] == [60, 120]
