"""One Submit gives the right home, on the meters that people really own."""

import re
import time

import pytest

from custom_components.appliance_finder.engine import MEAN_S, Means, changed_roles, propose, review
from custom_components.appliance_finder.sources.catalogue import load_catalogue
from custom_components.appliance_finder.sources.stored import read_setup
from custom_components.appliance_finder.sources.survey import Survey
from tests.integration.real_homes import COMPONENTS, RealHome, load

HOMES = load("known") | load("later")
BY_READINGS = {name for name, it in HOMES.items() if "needs_readings" in it.get("_", [])}


@pytest.mark.parametrize("name", [it for it in HOMES if it not in BY_READINGS])
async def test_a_home_is_right_without_history_and_its_readings_agree(house_without_recorder, name):
    house = house_without_recorder
    home = await RealHome.build(house, HOMES[name])
    await house.install()
    await home.assert_is_right()

    survey, now = await Survey.async_take(house.hass), time.time()
    means = Means(now - MEAN_S * (len(home.signals["house"]) - 1), now)
    means.power_w = {survey.sensors[entity].id: it for entity, it in home.power_w.items()}
    setup = read_setup(house.entry.data)
    found = review(setup, survey.inventory, means)
    assert (found.setup, found.correction, found.questions) == (setup, None, ())
    assert not changed_roles(propose(survey.inventory, means), setup.choice)


@pytest.mark.parametrize("name", sorted(BY_READINGS))
async def test_a_home_that_the_registries_cannot_explain_is_right_by_its_history(house, name):
    home = await RealHome.build(house, HOMES[name])
    await home.record()
    await house.install()
    await home.assert_is_right()


def test_every_installed_integration_with_a_power_sensor_has_been_looked_at():
    catalogue = load_catalogue()
    found = {
        path.relative_to(COMPONENTS).parts[0]
        for pattern in ("*/sensor.py", "*/sensor/*.py")
        for path in COMPONENTS.glob(pattern)
        if re.search(rb"\bSensorDeviceClass\.POWER\b", path.read_bytes())
    }
    assert len(found) > 150
    assert found <= frozenset().union(*catalogue.groups.values())
