"""Programmes, phases, the count of runs, and waiting to be emptied."""

from dataclasses import replace

import pytest
from pytest import approx

from custom_components.appliance_finder.engine import (
    ChangeKind,
    CommandError,
    Emptied,
    Engine,
    Forget,
    NameProgramme,
    RejectRun,
)
from tests.engine.saving import through_json

HOT, QUICK = {"heat": 30, "main": 60}, {"heat": 4, "main": 5}


def washes(washer, *programmes):
    for programme in programmes:
        washer.wash(**programme)
        washer.idle(30)
    return washer


def finished(machine):
    return [it.run.programme for it in machine.events if it.type == "finished"]


def listed(machine):
    return [(it.id, it.name, it.run_count) for it in machine.status.programmes]


def test_like_runs_share_a_programme_in_events_runs_and_views(plug):
    washer = washes(plug("washing_machine"), HOT, QUICK, HOT | {"heat": 35}, QUICK | {"main": 7})
    assert finished(washer) == [run.programme for run in washer.runs] == ["1", "2", "1", "2"]
    assert listed(washer) == [("1", None, 2), ("2", None, 2)]
    hot, _ = washer.engine.overview().appliances[0].programmes
    assert (hot.duration_s, hot.energy_kwh) == (approx(129 * 60, abs=60), approx(1.3, abs=0.05))


def test_runs_from_before_the_kind_was_known_are_grouped(plug):
    washer = washes(plug(None), HOT, QUICK, HOT)
    washer.name("washing_machine")
    assert listed(washer) == [("1", None, 2), ("2", None, 1)]


def test_a_dishwasher_that_is_opened_while_it_dries_ran_the_same_programme(plug):
    dishwasher = plug("dishwasher")
    for pump_out_w in (35, 0, 35):
        dishwasher.wash_dishes()
        dishwasher.idle(45)
        dishwasher.draw(1, pump_out_w)
        dishwasher.idle(180)
    assert finished(dishwasher) == [run.programme for run in dishwasher.runs] == ["1"] * 3


@pytest.mark.parametrize("caches", [True, False])
def test_ids_and_names_outlast_a_restart_and_a_change_of_kind(plug, models, caches):
    washer = washes(plug("washing_machine"), QUICK, HOT)
    washer.engine.command(NameProgramme(washer.key, "2", "  Towels\n<60°> "))
    saved = washer.engine.save()
    saved = through_json(saved if caches else replace(saved, caches=None))
    washer.engine = Engine.restore(saved, washer.engine.home, models)
    washer.engine.command(ChangeKind(washer.key, "other"))
    assert listed(washer) == []
    washer.engine.command(ChangeKind(washer.key, "washing_machine"))
    assert listed(washes(washer, HOT)) == [("1", None, 1), ("2", "Towels <60°>", 2)]
    washer.engine.command(NameProgramme(washer.key, "2", " "))
    assert listed(washer)[1] == ("2", None, 2)
    with pytest.raises(CommandError, match="unknown_programme"):
        washer.engine.command(NameProgramme(washer.key, "3", "Wool"))


def test_counts_and_a_named_programme_outlast_the_runs_that_are_kept(plug):
    dryer = plug("dryer")

    def dry(heat_w):
        dryer.dry(heat_w, 20)
        dryer.idle(5)

    for heat_w in (900, 1500):
        dry(heat_w)
    dryer.engine.command(NameProgramme(dryer.key, "1", "Gentle"))
    for count in range(3, 66):
        dry(2600)
        assert dryer.status.run_count == count
    dry(900)
    assert listed(dryer) == [("1", "Gentle", 2), ("3", None, 63)]


def test_a_rejected_run_is_not_counted_and_leaves_no_programme(plug):
    washer = washes(plug("washing_machine"), HOT, QUICK)
    washer.engine.command(RejectRun(washer.key))
    assert (washer.status.run_count, washer.status.waiting_since) == (1, None)
    assert listed(washer) == [("1", None, 1)]


def test_an_appliance_that_is_added_again_groups_its_runs_again(plug):
    washer = washes(plug("washing_machine"), HOT, QUICK)
    washer.engine.command(Forget(washer.key))
    washer.name("washing_machine")
    assert listed(washer) == [("1", None, 1), ("2", None, 1)]


def test_a_run_shows_its_programme_once_that_is_clear_and_its_phase_and_finish(plug):
    washer = washes(plug("washing_machine"), HOT, QUICK)
    start = washer.now
    washer.tumble(4)
    assert (washer.status.programme, washer.status.phase) == (None, "washing")
    washer.draw(30, 2050)
    assert (washer.status.programme, washer.status.phase) == ("1", "heating")
    washer.tumble(30)
    assert washer.status.phase == "washing"
    assert washer.status.finishes_at == approx(start + washer.runs[0].duration_s, abs=180)
    assert washer.status.progress == approx(0.5, abs=0.03)
    washer.draw(3, 500)
    assert washer.status.phase == "spinning"
    washer.idle(60)
    status = washer.status
    assert (status.programme, status.phase, status.progress, status.finishes_at) == (None,) * 4


def test_a_dishwasher_and_a_washer_dryer_show_that_they_dry(plug):
    dishwasher, washer = plug("dishwasher"), plug("washing_machine")
    for minutes in (180, 0):
        dishwasher.wash_dishes()
        dishwasher.idle(20)
        phase = dishwasher.status.phase
        dishwasher.draw(1, 35)
        dishwasher.idle(minutes)
    washer.wash()
    washer.draw(10, 1400)
    assert (phase, washer.status.phase) == ("drying", "drying")


def test_it_waits_from_its_finish_until_it_is_emptied_or_starts_again(plug):
    washer = washes(plug("washing_machine"), QUICK)
    washer.restarts = True
    washer.idle(1)
    washer.restarts = False
    assert [washer.status.waiting_since] == washer.times("finished")
    washer.tumble(5)
    assert washer.status.waiting_since is None
    washer.engine.command(Emptied(washer.key))
    washes(washer, QUICK)
    assert washer.status.waiting_since == washer.times("finished")[1]
    washer.engine.command(Emptied(washer.key))
    assert washer.status.waiting_since is None


def test_one_that_is_emptied_before_its_finish_is_announced_does_not_wait(plug):
    washer = plug("washing_machine")
    washer.wash()
    washer.idle(0.25)
    washer.engine.command(Emptied(washer.key))
    washer.idle(30)
    assert (washer.said, washer.status.waiting_since) == (["started", "finished"], None)


def test_a_kettle_counts_its_runs_and_neither_waits_nor_has_programmes(plug):
    kettle = plug("kettle")
    kettle.pulse(30, 120, 2000, 480, 0)
    kettle.idle(5)
    assert (kettle.status.run_count, kettle.status.waiting_since, listed(kettle)) == (3, None, [])
    assert finished(kettle) == [None] * 3
