"""The sum that the set-up form and the panel show."""

import pytest

from custom_components.appliance_finder.engine import (
    OTHER,
    Balance,
    Engine,
    Home,
    Role,
    Sensor,
)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"mains 1": 100, "mains 2": 500}, Balance(600, None, None, 600)),
        ({"mains": -900, "solar": 2000, "battery": -500}, Balance(-900, 2000, -500, 600)),
        ({"mains": 0, "export": 900, "solar": 1500}, Balance(-900, 1500, None, 600)),
        ({"mains": -900, "export": 900, "solar": 1500}, Balance(-900, 1500, None, 600)),
        ({"mains": 600, "solar": None}, Balance(600, 0, None, 600)),
        ({"mains 1": 600, "mains 2": None, "solar": 50}, Balance(None, 50, None, None)),
    ],
)
def test_the_sum_is_the_one_that_the_engine_uses(models, values, expected):
    engine = Engine(Home(tuple(Sensor(it, Role(it.split()[0])) for it in values)), models)
    engine.feed([(1e9, sensor, value) for sensor, value in values.items()])
    assert engine.balance() == expected
    assert engine.live()[OTHER].power_w == expected.house_w


def test_a_house_total_is_not_shown_as_the_grid(models):
    engine = Engine(Home((Sensor("house", Role.MAINS, whole_house=True),)), models)
    engine.feed([(1e9, "house", 600.0)])
    assert engine.balance() == Balance(None, None, None, 600)


def test_a_home_of_plugs_has_no_sum(models):
    assert Engine(Home((Sensor("plug", Role.PLUG),)), models).balance() is None
