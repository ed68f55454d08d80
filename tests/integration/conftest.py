import logging
import time
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from homeassistant.setup import async_setup_component

import custom_components.appliance_finder  # noqa: F401  (before the test plugin's own package)
from tests.integration.house import START, House
from tests.integration.phones import Phones


@pytest.fixture
def hass_config_dir(tmp_path):
    return str(tmp_path)


@pytest.fixture
async def house(recorder_mock, hass, enable_custom_integrations, freezer, caplog):
    """A home with a recorder, whose clock the test moves."""
    async for house in _house(hass, freezer, caplog):
        yield house


@pytest.fixture
async def house_without_recorder(hass, enable_custom_integrations, freezer, caplog):
    async for house in _house(hass, freezer, caplog):
        yield house


@pytest.fixture
def phones(house, aioclient_mock):
    return Phones(house, aioclient_mock)


async def _house(hass, freezer, caplog):
    for noisy in ("sqlalchemy.engine", "homeassistant.components.recorder"):
        logging.getLogger(noisy).setLevel(logging.WARNING)
    hass.loop.set_debug(False)
    freezer.move_to(START)
    await hass.config.async_set_time_zone("UTC")
    assert await async_setup_component(hass, "homeassistant", {})
    house = House(hass, freezer)
    clock = SimpleNamespace(
        monotonic=lambda: time.monotonic(), time=lambda: time.time() + house.clock_error_s
    )
    with patch("custom_components.appliance_finder.sources.clock.time", clock):
        yield house
    if "automation" in hass.config.components:
        await hass.services.async_call("automation", "turn_off", {"entity_id": "all"}, True)
    for entry in hass.config_entries.async_loaded_entries("appliance_finder"):
        await hass.config_entries.async_unload(entry.entry_id)
    # The integration outlives an exception, so a test would not notice one by itself.
    failures = [it for it in caplog.get_records("call") if "has failed, and" in it.getMessage()]
    if failures and not house.expects_failures:
        raise failures[0].exc_info[1]
