"""Time remaining comes from the past runs that are most alike."""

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
