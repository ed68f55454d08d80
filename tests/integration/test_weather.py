"""The outdoor temperature is taken from the weather entity, unasked."""

import pytest
from homeassistant.helpers import entity_registry as er

from tests.integration.house import MAINS


def thermometers(house):
    sources = house.entry.runtime_data.sources
    return {
        entity_id: read
        for entity_id, (sensor, read) in sources.readers().items()
        if any(it.id == sensor and it.role == "temperature" for it in sources.home.sensors)
    }


async def test_a_weather_entity_that_is_added_later_is_read_in_celsius(house_without_recorder):
    house = house_without_recorder
    house.sensor(MAINS)
    await house.install(mains=[MAINS])
    assert not thermometers(house)

    er.async_get(house.hass).async_get_or_create("weather", "met", "a", suggested_object_id="home")
    attributes = {"temperature": 41, "temperature_unit": "°F"}
    house.hass.states.async_set("weather.home", "snowy", attributes)
    await house.wait(6, step=3)

    read = thermometers(house)["weather.home"]
    assert read("snowy", attributes) == pytest.approx(5)
    assert read("unavailable", attributes) is None
    assert read("snowy", {}) is None
    assert house.repairs().keys() == {"no_recorder"}
