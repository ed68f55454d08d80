"""Running long and overdue are judged against the appliance's own history."""


def cycle(fridge, count, on_min=15, off_min=30):
    for _ in range(count):
        fridge.draw(on_min, 90)
        fridge.idle(off_min)


def test_an_iron_that_is_left_on_is_reported_once_each_time(plug):
    iron = plug("iron")
    for minutes in [15, 20, 12, 25] * 3:
        iron.pulse(minutes, 20, 1800, 70, 0)
        iron.idle(600)
    assert iron.times("running_long") == []
    for count in (1, 2):
        begins = iron.now
        iron.pulse(300, 10, 1800, 170, 0)
        iron.idle(600)
        assert len(iron.times("running_long")) == count
        assert iron.times("running_long")[-1] - begins <= 75 * 60


def test_a_heater_that_is_always_on_for_hours_is_not_reported(plug):
    heater = plug("heater")
    for hours in (5, 6, 4, 8):
        heater.draw(hours * 60, 1500)
        heater.idle(600)
    assert heater.said == ["started", "finished"] * 4


def test_a_fridge_that_does_not_rest_is_reported(plug):
    fridge = plug("fridge")
    cycle(fridge, 20)
    fridge.draw(2 * 60, 90)
    assert fridge.times("running_long") == []
    fridge.draw(8 * 60, 90)
    assert len(fridge.times("running_long")) == 1


def test_a_freezer_that_stops_is_overdue_once_each_time(plug):
    freezer = plug("fridge")
    for count in (1, 2):
        cycle(freezer, 20)
        stopped = freezer.now
        freezer.idle(24 * 60)
        assert len(freezer.times("overdue")) == count
        assert freezer.times("overdue")[-1] - stopped <= 3 * 3600


def test_a_freezer_that_rests_for_hours_is_given_longer(plug):
    freezer = plug("fridge")
    cycle(freezer, 15, on_min=60, off_min=200)
    assert freezer.times("overdue") == []
    freezer.idle(10 * 60)
    assert len(freezer.times("overdue")) == 1


def test_an_outage_does_not_make_a_freezer_overdue(plug):
    freezer = plug("fridge")
    cycle(freezer, 20)
    freezer.draw(5 * 60, None)
    freezer.idle(25)
    cycle(freezer, 2)
    assert freezer.times("overdue") == []


def test_a_kettle_is_never_overdue(plug):
    kettle = plug("kettle")
    for _ in range(15):
        kettle.draw(3, 2000)
        kettle.idle(60)
    kettle.idle(24 * 60)
    assert kettle.times("overdue") == []


def test_a_fridge_that_works_hard_for_days_is_reported_once_unless_it_gets_worse(plug):
    fridge = plug("fridge")
    cycle(fridge, 40)
    cycle(fridge, 3, on_min=9 * 60, off_min=120)
    assert len(fridge.times("running_long")) == 1
    fridge.draw(30 * 60, 90)
    assert len(fridge.times("running_long")) == 2


def test_a_fridge_that_has_recovered_is_reported_as_promptly_as_before(plug):
    fridge = plug("fridge")
    for count in (1, 2):
        cycle(fridge, 20)
        begins = fridge.now
        cycle(fridge, 1, on_min=9 * 60)
        assert len(fridge.times("running_long")) == count
        assert fridge.times("running_long")[-1] - begins <= 3.1 * 3600


def test_a_fridge_that_never_rests_is_not_judged_by_the_pieces_that_outages_cut(plug):
    fridge = plug("fridge")
    for hours in (2, 5, 3, 4, 40):
        fridge.draw(hours * 60, 80)
        fridge.draw(60, None)
    assert fridge.times("running_long") == []
