"""Washers, dishwashers and dryers start once and finish once, on time."""

from dataclasses import replace

import pytest
from pytest import approx

from custom_components.appliance_finder.engine import RejectRun
from tests.engine.runs.conftest import Plug

ONE_RUN = ["started", "finished"]
LOADS = {"washing_machine": Plug.wash, "dishwasher": Plug.wash_dishes, "dryer": Plug.dry}


@pytest.mark.parametrize("idle_w", [0, 3.5, 12])
def test_a_washer_finishes_whatever_it_idles_at_afterwards(plug, idle_w):
    washer = plug("washing_machine")
    end = washer.wash()
    washer.draw(120, idle_w)
    assert washer.said == ONE_RUN
    assert 0 < washer.times("finished")[0] - end <= 300
    assert washer.runs[0].end == end


@pytest.mark.parametrize("lit_w", [23, 27, 30])
@pytest.mark.parametrize("kind", LOADS)
def test_a_bright_display_that_stays_on_afterwards_is_not_work(plug, kind, lit_w):
    machine, ends = plug(kind), []
    for _ in range(3):
        ends.append(LOADS[kind](machine))
        machine.pulse(180, 60, lit_w + 0.5, 60, lit_w)
        machine.idle(300)
    assert machine.said == ONE_RUN * 3
    late_s = [at - end for at, end in zip(machine.times("finished"), ends, strict=True)]
    assert 0 < min(late_s) <= max(late_s) <= 600
    assert late_s[-1] <= 300
    assert [run.end for run in machine.runs] == approx(ends, abs=60)


@pytest.mark.parametrize("timer_w", [2, 9, 20])
@pytest.mark.parametrize("kind", ["washing_machine", "dishwasher", "dryer"])
def test_a_delayed_start_is_not_a_start(plug, kind, timer_w):
    machine = plug(kind)
    begins = machine.pulse(240, 300, timer_w + 0.5, 300, timer_w - 0.5)
    assert machine.said == []
    LOADS[kind](machine)
    machine.idle(120)
    assert machine.said == ONE_RUN
    assert machine.times("started")[0] - begins <= 240
    assert machine.runs[0].start == approx(begins, abs=30)


def test_draining_before_a_delayed_start_is_not_a_start(plug):
    dishwasher = plug("dishwasher")
    dishwasher.draw(1, 40)
    dishwasher.draw(240, 4)
    assert dishwasher.said == []


@pytest.mark.parametrize("earlier_washes", [0, 3])
def test_a_soak_is_part_of_the_run(plug, earlier_washes):
    washer = plug("washing_machine")
    for _ in range(earlier_washes):
        washer.wash()
        washer.idle(120)
    end = washer.wash(soak=10)
    washer.idle(60)
    assert washer.said == ONE_RUN * (earlier_washes + 1)
    assert 0 < washer.times("finished")[-1] - end <= 300


@pytest.mark.parametrize("idle_w", [0, 12])
def test_the_finish_follows_the_final_spin_and_not_the_longest_pause(plug, idle_w):
    washer = plug("washing_machine")
    for _ in range(4):
        end = washer.wash(soak=14)
        washer.draw(20, idle_w)
        washer.idle(120)
    assert washer.said == ONE_RUN * 4
    assert 0 < washer.times("finished")[-1] - end <= 150


@pytest.mark.parametrize("soak_w", [3, 5])
def test_a_soak_after_the_first_spin_is_part_of_the_run(plug, soak_w):
    washer = plug("washing_machine")
    washer.tumble(12)
    washer.draw(2, 280)
    washer.draw(20, soak_w)
    washer.wash()
    washer.idle(60)
    assert washer.said == ONE_RUN


def test_a_washer_dryer_that_rests_before_drying_is_learnt(plug):
    machine = plug("washing_machine")
    for _ in range(3):
        machine.events.clear()
        machine.wash()
        machine.draw(6, 3)
        end = machine.dry(1200, 90)
        machine.idle(240)
    assert machine.said == ONE_RUN
    assert [run.end for run in machine.runs][2:] == [end]


def test_without_the_model_a_wash_finishes_by_the_clock(models):
    washer = Plug(replace(models, run_endings={}), "washing_machine")
    end = washer.wash(soak=5)
    washer.idle(60)
    assert washer.times("finished") == approx([end + 480], abs=5)


def test_a_pause_that_once_ended_a_run_is_waited_out_next_time(plug):
    dishwasher = plug("dishwasher")
    for _ in range(3):
        dishwasher.wash_dishes()
        dishwasher.idle(6)
        end = dishwasher.draw(15, 450)
        dishwasher.idle(180)
    assert dishwasher.said == ONE_RUN * 4
    assert 0 < dishwasher.times("finished")[-1] - end <= 600
    assert len(dishwasher.runs) == 3


def test_a_dishwasher_that_dries_and_then_pumps_out_makes_one_run(plug):
    dishwasher = plug("dishwasher")
    ends = []
    for _ in range(3):
        dishwasher.wash_dishes()
        dishwasher.idle(25)
        ends.append(dishwasher.draw(1, 35))
        dishwasher.idle(180)
    assert dishwasher.said == ONE_RUN * 3
    assert [run.end for run in dishwasher.runs] == ends
    # Once it has seen the pump-out, it waits for it.
    assert dishwasher.times("finished")[1:] == approx([end + 60 for end in ends[1:]], abs=30)


def test_rejecting_a_run_unlearns_its_pauses(plug):
    dishwasher = plug("dishwasher")
    dishwasher.wash_dishes()
    dishwasher.idle(25)
    dishwasher.draw(1, 35)
    dishwasher.idle(180)
    dishwasher.engine.command(RejectRun(dishwasher.key))
    end = dishwasher.wash_dishes()
    dishwasher.idle(60)
    assert 0 < dishwasher.times("finished")[-1] - end <= 300


def test_an_eco_programme_can_circulate_on_very_little_power(plug):
    dishwasher = plug("dishwasher")
    end = dishwasher.wash_dishes(circulating_w=16, wash=50)
    dishwasher.idle(120)
    assert dishwasher.said == ONE_RUN
    assert 0 < dishwasher.times("finished")[0] - end <= 300


@pytest.mark.parametrize("poll_s", [None, 60])
@pytest.mark.parametrize("every_min", [2, 5, 11])
@pytest.mark.parametrize(("heat_w", "minutes"), [(2400, 45), (550, 140)], ids=["heater", "pump"])
def test_a_crease_guard_is_not_drying(plug, heat_w, minutes, every_min, poll_s):
    dryer = plug("dryer", poll_s=poll_s)
    end = dryer.dry(heat_w, minutes)
    dryer.idle(0.25)
    dryer.pulse(60, 15, 200, every_min * 60 - 15, 2)
    dryer.idle(120)
    assert dryer.said == ONE_RUN
    assert 0 < dryer.times("finished")[0] - end <= 240
    assert [run.end for run in dryer.runs] == approx([end], abs=60)


def test_a_new_load_interrupts_a_crease_guard(plug):
    dryer = plug("dryer")
    dryer.dry(550, 120)
    begins = dryer.pulse(20, 15, 200, 105, 2) + 180
    dryer.idle(3)
    dryer.dry(550, 120)
    dryer.idle(120)
    assert dryer.said == ONE_RUN * 2
    assert dryer.runs[1].start == begins


def test_a_washer_that_tumbles_after_its_spin_does_not_start_again(plug):
    washer = plug("washing_machine")
    washer.wash()
    washer.pulse(60, 15, 120, 345, 3)
    washer.idle(60)
    assert washer.said == ONE_RUN


@pytest.mark.parametrize("gap_min", [5, 10])
@pytest.mark.parametrize("kind", ["washing_machine", "dishwasher", "dryer"])
def test_a_second_load_soon_after_the_first_is_a_second_run(plug, kind, gap_min):
    machine = plug(kind)
    first_end = LOADS[kind](machine)
    machine.draw(gap_min, 3)
    second_end = LOADS[kind](machine)
    machine.idle(120)
    assert machine.said == ONE_RUN * 2
    assert [run.end for run in machine.runs] == [first_end, second_end]


def test_a_known_washer_that_is_reloaded_in_two_minutes_makes_two_runs(plug):
    washer = plug("washing_machine")
    for gap_min in (120, 2.5, 120):
        washer.wash()
        washer.idle(gap_min)
    assert washer.said == ONE_RUN * 3
    assert len(washer.runs) == 3


@pytest.mark.parametrize("gap_min", [1.5, 4])
def test_two_loads_that_the_silence_did_not_part_are_parted_afterwards(plug, gap_min):
    washer = plug("washing_machine")
    first_end = washer.wash()
    second_start = washer.draw(gap_min, 3)
    second_end = washer.wash(heat=25)
    washer.idle(120)
    first, second = washer.runs
    assert washer.said == ONE_RUN
    assert [first.end, second.start, second.end] == approx(
        [first_end, second_start, second_end], abs=45
    )
    assert second.energy_kwh - first.energy_kwh == approx(10 / 60 * 2.05, abs=0.005)
    assert first.energy_kwh + second.energy_kwh == approx(washer.energy_kwh, abs=0.005)
    assert washer.events[-1].run.start == second.start


def test_a_long_pause_between_a_wash_and_its_rinses_parts_nothing(plug):
    washer = plug("washing_machine")
    washer.wash()
    washer.draw(2, 3)
    washer.wash(heat=0, main=30)
    washer.idle(120)
    assert len(washer.runs) == 1


def test_a_dryer_whose_thermostat_stops_everything_finishes_once(plug):
    dryer = plug("dryer")
    for rests_min in ([1, 2], [1, 2], [1, 2, 3.5, 5.5]):
        dryer.draw(40, 2700)
        for rest_min in rests_min:
            dryer.idle(rest_min)
            dryer.draw(2, 2700)
        dryer.idle(120)
    assert dryer.said == ONE_RUN * 3


def test_a_programme_that_is_stopped_at_once_is_cancelled(plug):
    washer = plug("washing_machine")
    washer.draw(4, 100)
    washer.idle(60)
    assert washer.said == ["started", "cancelled"]
    assert washer.runs == []


def test_a_wash_that_was_cut_before_the_kind_was_known_is_one_run(plug):
    washer = plug(None)
    begins = washer.draw(240, 12)
    end = washer.wash(soak=10)
    washer.idle(60)
    washer.name("washing_machine")
    (run,) = washer.runs
    assert (run.start, run.end) == approx((begins, end), abs=400)


def test_a_kind_that_is_given_in_mid_run_governs_the_rest_of_it(plug):
    washer = plug(None)
    begins = washer.draw(240, 12)
    washer.tumble(4)
    washer.draw(5, 2050)
    washer.name("washing_machine")
    end = washer.wash(soak=10)
    washer.idle(60)
    (finish,) = washer.times("finished")
    assert 0 < finish - end <= 300
    assert [run.start for run in washer.runs] == approx([begins], abs=120)


def test_a_kind_that_is_given_during_a_delayed_start_finishes_nothing(plug):
    washer = plug(None)
    washer.draw(120, 12)
    washer.name("washing_machine")
    washer.draw(120, 12)
    assert washer.times("finished") == []
    assert not washer.running
