"""Appliances whose work is hardly above idle, or whose idling looks like work."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from custom_components.appliance_finder.engine import Engine
from finder_lab.bench.runs.marked import ONE_PLUG, PLUG, judge
from finder_lab.bench.runs.odd import marked
from finder_tools.replay import merge, replay
from finder_tools.simulate.odd import ODD_PROGRAMMES
from tests.engine.saving import through_json

ONE_RUN = ["started", "finished"]


def late_s(machine, ends):
    return [at - end for at, end in zip(machine.times("finished"), ends, strict=True)]


def wool_wash(washer, rock_s=5, every_s=60, motor_w=55, spin_w=150):
    for minutes in (16, 7, 7):
        washer.draw(0.6, 30)
        washer.draw(1.3, 8)
        washer.pulse(minutes, rock_s, motor_w, every_s - rock_s, 2)
    washer.draw(1.5, 30)
    return washer.draw(3, spin_w)


@pytest.mark.parametrize(
    ("rock_s", "every_s", "motor_w", "spin_w", "poll_s"),
    [(5, 60, 55, 150, None), (3, 90, 40, 80, None), (8, 45, 110, 260, None), (4, 57, 70, 120, 10)],
)
def test_a_wool_wash_starts_early_and_finishes_once(plug, rock_s, every_s, motor_w, spin_w, poll_s):
    washer = plug("washing_machine", poll_s=poll_s)
    begins = washer.now
    end = wool_wash(washer, rock_s, every_s, motor_w, spin_w)
    washer.idle(60)
    assert washer.said == ONE_RUN
    assert washer.times("started")[0] - begins <= 600
    assert 0 < late_s(washer, [end])[0] <= 600
    assert [(run.start, run.end) for run in washer.runs] == [approx((begins, end), abs=10)]


@pytest.mark.parametrize("gap_min", [6, 12])
def test_a_wool_wash_that_follows_another_wash_starts_early(plug, gap_min):
    washer = plug("washing_machine", repeat_s=5)
    washer.wash()
    begins = washer.draw(gap_min, 2)
    end = wool_wash(washer)
    washer.idle(60)
    assert washer.said == ONE_RUN * 2
    assert washer.times("started")[1] - begins <= 600
    assert (washer.runs[1].start, washer.runs[1].end) == (begins, end)


def test_a_display_that_goes_dark_during_a_crease_guard_is_no_fill(plug):
    washer = plug("washing_machine")
    washer.wash()
    washer.pulse(14, 10, 120, 70, 9)
    washer.pulse(60, 10, 120, 70, 2)
    assert washer.said == ONE_RUN


def test_a_wool_wash_that_was_cut_before_the_kind_was_known_is_one_run(plug):
    washer = plug(None)
    begins, end = washer.now, wool_wash(washer, every_s=100)
    washer.idle(60)
    washer.name("washing_machine")
    assert [(run.start, run.end) for run in washer.runs] == [(begins, end)]


@pytest.mark.parametrize(
    ("on_s", "every_s", "motor_w", "minutes"),
    [(20, 240, 100, 90), (10, 60, 140, 30), (30, 120, 70, 180), (15, 420, 120, 60)],
)
def test_a_washers_crease_guard_is_not_washing(plug, on_s, every_s, motor_w, minutes):
    washer, ends = plug("washing_machine"), []
    for heat in (15, 6):
        ends.append(washer.wash(heat=heat))
        washer.pulse(minutes, on_s, motor_w, every_s - on_s, 3)
        washer.idle(60)
    assert washer.said == ONE_RUN * 2
    first_s, second_s = late_s(washer, ends)
    assert 0 < first_s <= 600
    assert 0 < second_s <= 300
    assert [run.end for run in washer.runs] == ends


def test_a_crease_guard_is_seen_after_a_last_spin_that_was_not_the_fastest(plug):
    washer, ends = plug("washing_machine"), []
    for _ in range(2):
        washer.wash()
        washer.draw(1.25, 9)
        washer.tumble(6)
        ends.append(washer.draw(7, 330))
        washer.pulse(60, 12, 120, 138, 3)
        washer.idle(120)
    assert washer.said == ONE_RUN * 2
    first_s, second_s = late_s(washer, ends)
    assert 0 < first_s <= 600
    assert 0 < second_s <= 300


def test_a_crease_guard_is_still_seen_after_an_outage(plug):
    washer = plug("washing_machine")
    end = washer.wash()
    washer.pulse(2, 10, 120, 50, 3)
    washer.draw(1, None)
    washer.pulse(40, 10, 120, 50, 3)
    assert washer.said == ONE_RUN
    assert late_s(washer, [end])[0] <= 900


def test_a_crease_guard_that_the_plug_misses_for_a_while_is_no_wool_wash(plug):
    washer = plug("washing_machine")
    washer.wash()
    washer.draw(40, 3)
    washer.pulse(40, 30, 100, 210, 3)
    washer.idle(60)
    assert washer.said == ONE_RUN


def test_a_wool_wash_that_spins_between_rinses_has_not_finished(plug):
    washer = plug("washing_machine")
    wool_wash(washer)
    end = wool_wash(washer)
    washer.idle(60)
    assert washer.said == ONE_RUN
    assert late_s(washer, [end])[0] > 0


def eco_wash(dishwasher, pump_w, minutes, rng):
    def bath(heat, circulate):
        dishwasher.draw(1.2, 7)
        dishwasher.draw(heat, 2000)
        for power_w in rng.normal(pump_w, 1.5, circulate):
            dishwasher.draw(1, power_w)
        return dishwasher.draw(0.7, 30)

    dishwasher.draw(0.7, 30)
    bath(0, 9)
    bath(13, minutes)
    bath(0, 8)
    return bath(11, 2)


@pytest.mark.parametrize(("pump_w", "minutes"), [(19, 120), (15, 80), (22, 150), (17, 45)])
def test_hours_on_a_slow_pump_are_one_run(plug, pump_w, minutes):
    dishwasher, rng, spans = plug("dishwasher"), np.random.default_rng(pump_w), []
    for _ in range(3):
        spans.append((dishwasher.now, eco_wash(dishwasher, pump_w, minutes, rng)))
        dishwasher.idle(240)
    assert dishwasher.said == ONE_RUN * 3
    assert all(0 < it <= 300 for it in late_s(dishwasher, [end for _, end in spans]))
    assert [(run.start, run.end) for run in dishwasher.runs] == spans


def test_a_pump_that_slows_down_for_hours_has_not_finished(plug):
    dishwasher = plug("dishwasher")
    ends = [dishwasher.wash_dishes()]
    dishwasher.idle(240)
    ends.append(dishwasher.wash_dishes(circulating_w=17, wash=130))
    dishwasher.idle(60)
    assert all(0 < it <= 300 for it in late_s(dishwasher, ends))


def test_an_eco_wash_that_was_cut_before_the_kind_was_known_is_one_run(plug):
    dishwasher = plug(None)
    end = eco_wash(dishwasher, 19, 120, np.random.default_rng(0))
    dishwasher.idle(180)
    dishwasher.name("dishwasher")
    assert [run.end for run in dishwasher.runs] == [end]


@pytest.mark.parametrize(("rinse", "soaks", "soak_w"), [(12, (15, 35, 20), 3), (6, (45, 10), 0)])
def test_a_cold_rinse_and_a_soak_belong_to_the_wash(plug, rinse, soaks, soak_w):
    dishwasher, ends = plug("dishwasher"), []
    for soak in soaks:
        dishwasher.draw(rinse, 110)
        dishwasher.draw(soak, soak_w)
        ends.append(dishwasher.wash_dishes())
        dishwasher.idle(240)
    assert dishwasher.said == ONE_RUN * len(soaks)
    assert all(0 < it <= 300 for it in late_s(dishwasher, ends))


def test_a_dishwasher_that_only_ever_rinses_cold_is_learnt(plug):
    dishwasher, ends = plug("dishwasher"), []
    for _ in range(3):
        ends.append(dishwasher.draw(12, 110))
        dishwasher.idle(240)
    assert 0 < late_s(dishwasher, ends)[-1] <= 300


@pytest.mark.parametrize("drain_w", [(21, 23), (21, 21), (18, 20)])
@pytest.mark.parametrize(("dry", "dry_w"), [(15, 0), (30, 3), (30, 11)])
def test_a_weak_pump_out_after_drying_is_waited_for(plug, dry, dry_w, drain_w):
    dishwasher, ends = plug("dishwasher"), []
    for _ in range(3):
        dishwasher.wash_dishes()
        dishwasher.draw(dry, dry_w)
        ends.append(dishwasher.pulse(0.5, 2, drain_w[1], 8, drain_w[0]))
        dishwasher.idle(240)
    assert dishwasher.said == ONE_RUN * 3
    assert all(0 < it <= 120 for it in late_s(dishwasher, ends)[1:])
    assert [run.end for run in dishwasher.runs] == approx(ends)


@pytest.mark.parametrize("drain_w", [(), (16, 21, 18)])
def test_a_drying_is_waited_for_whether_or_not_the_plug_shows_its_first_pump_out(plug, drain_w):
    dishwasher, ends = plug("dishwasher", poll_s=30), []
    for means_w in [(30, 30, 30)] * 3 + [drain_w]:
        dishwasher.wash_dishes()
        dishwasher.idle(4.5 - len(means_w) / 2)
        for mean_w in means_w:
            dishwasher.draw(0.5, mean_w)
        dishwasher.idle(25)
        ends.append(dishwasher.draw(1, 35))
        dishwasher.idle(240)
    assert dishwasher.said == ONE_RUN * 4
    assert 0 < late_s(dishwasher, ends)[-1] <= 180


@pytest.mark.parametrize("after_min", [0, 2, 20])
def test_a_dishwashers_display_is_not_a_pump_out(plug, after_min):
    dishwasher = plug("dishwasher")
    end = dishwasher.wash_dishes()
    dishwasher.idle(after_min)
    dishwasher.draw(45, 19)
    dishwasher.idle(120)
    assert dishwasher.said == ONE_RUN
    assert 0 < late_s(dishwasher, [end])[0] <= 360
    assert [run.end for run in dishwasher.runs] == [end]


@pytest.mark.parametrize("kind", ["ebike_charger", None])
@pytest.mark.parametrize(
    ("top_w", "last_w", "minutes"), [(178, 10, 55), (90, 6, 120), (400, 14, 30)]
)
def test_a_charge_lasts_until_its_taper_stops(plug, kind, top_w, last_w, minutes):
    charger = plug(kind, standby_w=0.5)
    charger.draw(90, top_w)
    for power_w in np.geomspace(top_w, last_w, minutes):
        end = charger.draw(1, round(power_w))
    charger.idle(30)
    if kind is None:
        charger.name("ebike_charger")
    assert [run.end for run in charger.runs] == [end]


def test_a_charge_that_levels_out_at_a_trickle_finishes(plug):
    charger = plug("ebike_charger")
    charger.draw(90, 180)
    for power_w in np.geomspace(180, 8, 50):
        end = charger.draw(1, power_w)
    charger.draw(120, 8)
    assert charger.said == ONE_RUN
    assert 0 < late_s(charger, [end])[0] <= 1200


@pytest.mark.parametrize(
    ("on_w", "awake_w", "awake_h"), [(65, 20, 3), (48, 16, 1), (110, 33, 2), (55, 25, 3)]
)
def test_a_television_that_stays_awake_while_off_runs_only_for_viewing(
    plug, on_w, awake_w, awake_h
):
    tv, rng, viewings = plug("tv"), np.random.default_rng(0), []
    for _ in range(4):
        begins = tv.now
        for power_w in rng.uniform(0.85 * on_w, 1.15 * on_w, 15):
            end = tv.draw(8, power_w)
        viewings.append((begins, end))
        tv.pulse(20 * 60, awake_h * 3600, awake_w, (4 - awake_h) * 3600, 0.3)
        tv.idle(120)
    assert [(run.start, run.end) for run in tv.runs if run.end > viewings[2][0]] == viewings[2:]


def test_a_lamp_that_is_mostly_dimmed_still_runs_then(plug):
    lamp = plug("lamp")
    for _ in range(3):
        lamp.draw(90, 30)
        lamp.draw(240, 12)
        lamp.idle(1110)
    assert [run.duration_s for run in lamp.runs] == [330 * 60] * 3


@pytest.mark.parametrize("programme", ODD_PROGRAMMES)
def test_a_simulated_machine_finishes_once_and_on_time(models, programme):
    machine = marked(programme, seed=2, count=2)
    readings = [*merge({PLUG: machine.trace}), (machine.runs[-1].quiet_from + 3 * 3600, "", None)]
    events = replay(ONE_PLUG, readings, models, {PLUG: machine.kind}).events
    finishes = [event.at for event in events if event.type == "finished"]
    assert [judge(run, finishes).right for run in machine.runs] == [True, True]


def guarded_wash(washer):
    end = washer.wash()
    washer.pulse(60, 10, 120, 50, 3)
    return end


def dried_dishes(dishwasher):
    dishwasher.wash_dishes()
    dishwasher.draw(30, 3)
    return dishwasher.pulse(0.5, 2, 23, 8, 21)


def viewing(tv):
    end = tv.draw(120, 65)
    tv.draw(600, 20)
    return end


@pytest.mark.parametrize(
    ("kind", "use"),
    [("washing_machine", guarded_wash), ("dishwasher", dried_dishes), ("tv", viewing)],
)
def test_what_was_learnt_is_learnt_again_without_the_caches(plug, models, kind, use):
    machine = plug(kind)
    for _ in range(2):
        use(machine)
        machine.idle(720)
    saved = replace(machine.engine.save(), caches=None)
    machine.engine = Engine.restore(through_json(saved), ONE_PLUG, models)
    machine.idle(60)
    machine.events.clear()
    end = use(machine)
    machine.idle(120)
    assert machine.said == ONE_RUN
    assert 0 < late_s(machine, [end])[0] <= 150
