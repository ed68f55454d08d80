"""Questions to Home Assistant's own conversation agent."""

import re

import pytest
from homeassistant.components import conversation
from homeassistant.components.homeassistant.const import DATA_EXPOSED_ENTITIES
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.core import Context
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.setup import async_setup_component

from tests.integration.house import HOUR, MINUTE, PLUG
from tests.integration.laundry import QUICK, WAITS, draw, finish, press_emptied, wash, with_washer

RUNNING = "binary_sensor.washer_running"
SPARE = "sensor.spare_plug_power"


@pytest.fixture
async def ask(house):
    """Return the answer, or None if Assist has none."""
    assert await async_setup_component(house.hass, "conversation", {})

    async def ask(text, language="en"):
        await house.settle()
        result = await conversation.async_converse(house.hass, text, None, Context(), language)
        return None if result.response.error_code else result.response.speech["plain"]["speech"]

    return ask


async def test_it_answers_through_a_wash_in_english_and_german(house, ask):
    await with_washer(house)
    assert await ask("Is the washer done?") == "Washer is not running."
    assert await ask("What is running?") == "No appliance is running."
    await draw(house, QUICK[:9])
    assert await ask("what's running right now") == "Washer is running."
    await draw(house, QUICK[9:])
    await finish(house)
    done = "Washer is done, and is waiting to be emptied."
    for text in ("Has the washing machine finished yet?", "is the laundry ready"):
        assert await ask(text) == done
    assert await ask("Which appliances are running?") == f"No appliance is running. {done}"
    assert await ask("Ist die Wäsche schon fertig?", "de") == (
        "Washer ist fertig und kann ausgeräumt werden."
    )
    await press_emptied(house)
    assert await ask("Läuft die Waschmaschine noch?", "de") == "Washer läuft gerade nicht."

    await house.wait(3 * HOUR)
    await draw(house, QUICK[:17])
    for text in ("When will the washer be done?", "How long has the washer got left?"):
        assert re.fullmatch(r"Washer is running, with about 2\d minutes left\.", await ask(text))
    for text in ("Was läuft gerade?", "Wie lange läuft die Waschmaschine noch?"):
        assert re.fullmatch(r"Washer läuft noch etwa 2\d Minuten\.", await ask(text, "de"))
    async_expose_entity(house.hass, "conversation", "sensor.washer_finish_time", False)
    assert await ask("When is the washer done?") == "Washer is running."

    await draw(house, QUICK[17:])
    await finish(house)
    await press_emptied(house)
    house.set(PLUG, None)
    await house.wait(MINUTE)
    assert await ask("Is the washer done?") == "I cannot tell whether Washer is running."


async def test_it_speaks_only_of_what_is_exposed_and_leaves_other_questions_alone(house, ask):
    house.sensor(SPARE)
    await with_washer(house)
    await house.add_by_hand(SPARE, "fridge")
    house.set(SPARE, 120)
    await wash(house)
    assert house.state("binary_sensor.fridge_or_freezer_running") == "on"
    async_expose_entity(house.hass, "conversation", WAITS, False)
    assert await ask("Is the washer done?") == "Washer is not running."
    assert await ask("What is running?") == "No appliance is running."
    assert await ask("Is the pizza done?") is None

    async_expose_entity(house.hass, "conversation", "binary_sensor.fridge_or_freezer_running", True)
    async_expose_entity(house.hass, "conversation", WAITS, True)
    async_expose_entity(house.hass, "conversation", RUNNING, False)
    await house.stop()
    assert await ask("What is running?") is None
    await house.start()
    assert await ask("Is the washer done?") is None
    assert await ask("What is running?") == "Fridge or freezer is running."
    async_expose_entity(house.hass, "conversation", RUNNING, True)
    assert await ask("Is the washer done?") == "Washer is done, and is waiting to be emptied."


async def test_an_appliance_from_an_earlier_release_can_be_asked_about(house, ask):
    await with_washer(house)
    await house.stop()
    er.async_get(house.hass).async_update_entity(RUNNING, translation_key=None)
    async_expose_entity(house.hass, "conversation", RUNNING, False)
    await house.start()
    await house.wait(MINUTE)
    assert await ask("Is the washer done?") == "Washer is not running."


async def test_nothing_is_exposed_for_a_user_who_exposes_no_new_entities(house, ask):
    house.hass.data[DATA_EXPOSED_ENTITIES].async_set_expose_new_entities("conversation", False)
    await with_washer(house)
    assert await ask("Is the washer done?") is None


async def test_an_appliance_is_known_by_its_name_its_aliases_and_its_kind(house, ask):
    house.sensor(SPARE)
    await with_washer(house, "Miele")
    await house.add_by_hand(SPARE, "washing_machine", name="Bosch")
    assert await ask("Is the washer done?") == "Bosch is not running. Miele is not running."

    devices, miele = dr.async_get(house.hass), house.device("Miele").id
    for name, spoken in (
        ("Mum’s {old} <A|B> (top-loader)!", "Mum's old A B top-loader"),
        ("Washer", "washer"),
        ("?", "Big one"),
    ):
        devices.async_update_device(miele, name_by_user=name)
        er.async_get(house.hass).async_update_entity(
            "binary_sensor.miele_running", aliases=["Big one"]
        )
        assert await ask(f"Is {spoken} done?") == f"{name} is not running."
