"""Time remaining comes from the past runs that are most alike."""

import pytest
from pytest import approx

RINSES_AND_SPIN_S = 32.5 * 60


def test_it_is_unknown_until_a_run_has_been_seen(plug):
    dryer = plug("dryer")
    dryer.draw(20, 2400)
    assert dryer.remaining_s is None
    dryer.dry(minutes=25)
    dryer.idle(120)
    dryer.draw(20, 2400)
    assert dryer.remaining_s == approx(33 * 60, abs=120)


def test_it_follows_the_programme_that_matches(plug):
    washer = plug("washing_machine")
    for heat, main in [(30, 60), (30, 60), (8, 10), (30, 60)]:
        washer.wash(heat=heat, main=main)
        washer.idle(120)
    washer.tumble(4)
    washer.draw(8, 2050)
    washer.tumble(10)
    assert washer.remaining_s == approx(RINSES_AND_SPIN_S, abs=240)


def test_slow_heating_does_not_shorten_what_follows_it(plug):
    washer = plug("washing_machine")
    for _ in range(3):
        washer.wash(heat=12)
        washer.idle(120)
    washer.tumble(4)
    washer.draw(20, 2050)
    washer.tumble(10)
    assert washer.remaining_s == approx(10 * 60 + RINSES_AND_SPIN_S, abs=180)


def test_it_is_unknown_once_a_run_has_far_outlasted_every_other(plug):
    dryer = plug("dryer")
    dryer.dry()
    dryer.idle(120)
    dryer.draw(90, 2400)
    assert dryer.remaining_s is None


def test_a_dryer_is_not_expected_to_end_with_the_one_run_whose_drum_reversed_alike(plug):
    dryer = plug("dryer")
    for minutes, turn_s in [(45, 240), (50, 260), (24, 180), (48, 220), (46, 280)]:
        dryer.pulse(minutes, turn_s, 2400, 20, 150)
        dryer.draw(8, 190)
        dryer.idle(120)
    dryer.pulse(20, 180, 2400, 20, 150)
    assert dryer.remaining_s == approx(33 * 60, abs=6 * 60)


def test_a_dryer_that_is_cooling_down_has_only_that_left(plug):
    dryer = plug("dryer")
    for minutes in (45, 50, 55):
        dryer.dry(minutes=minutes)
        dryer.idle(120)
    dryer.draw(30, 2400)
    dryer.draw(4, 190)
    assert dryer.remaining_s == approx(4 * 60, abs=120)


@pytest.mark.parametrize("wet_min", [14, 28])
def test_a_dryer_whose_thermostat_begins_later_has_longer_to_go(plug, wet_min):
    dryer = plug("dryer")
    for minutes in (20, 16, 25, 21, 18):
        dryer.draw(minutes, 2400)
        dryer.pulse(2 * minutes, 60, 2400, 60, 190)
        dryer.idle(120)
    dryer.draw(wet_min, 2400)
    dryer.pulse(wet_min, 60, 2400, 60, 190)
    assert dryer.remaining_s == approx(wet_min * 60, abs=4 * 60)
