"""A washer waits to be emptied, and the blueprint tells the family so."""

from datetime import timedelta

import pytest
from homeassistant.components.persistent_notification import _async_get_or_create_notifications
from homeassistant.core import Context
from homeassistant.helpers import entity_registry as er
from homeassistant.setup import async_setup_component
from homeassistant.util import dt as dt_util

from tests.integration.house import HOUR, MINUTE, PLUG, suggested
from tests.integration.laundry import QUICK, WAITS, draw, finish, press_emptied, wash, with_washer

DOOR = "binary_sensor.washer_door"
WAITING = "Washer is waiting to be emptied."


async def settings(house, **answers):
    """Open the appliance's form, and submit it if there are answers."""
    flows = house.hass.config_entries.subentries
    context = {"source": "reconfigure", "subentry_id": next(iter(house.entry.subentries))}
    form = await flows.async_init((house.entry.entry_id, "appliance"), context=context)
    if answers:
        assert (await flows.async_configure(form["flow_id"], answers))["type"] == "abort"
        await house.settle()
    return form


async def door(house, *states, entity_id=DOOR):
    for state in states:
        house.hass.states.async_set(entity_id, state)
        await house.wait(2)


@pytest.fixture
async def with_door(house):
    er.async_get(house.hass).async_get_or_create(
        "binary_sensor", "test", "door", suggested_object_id="washer_door"
    )
    await door(house, "off")
    await with_washer(house)
    await settings(house, kind="washing_machine", door=DOOR)


async def test_it_waits_until_anyone_presses_the_button_or_it_runs_again(house):
    await with_washer(house)
    assert house.state(WAITS) == "off"
    await wash(house)
    house.set(PLUG, None)
    await house.crash()
    await house.start()
    assert house.state(WAITS) == "on"

    user = await house.hass.auth.async_create_user("Child", group_ids=["system-users"])
    await press_emptied(house, context=Context(user_id=user.id))
    assert house.state(WAITS) == "off"
    await house.crash()
    await house.start()
    assert house.state(WAITS) == "off"

    await house.wait(HOUR)
    await wash(house)
    await house.wait(HOUR)
    assert house.state(WAITS) == "on"
    await draw(house, QUICK[:9])
    assert house.state(WAITS) == "off"


async def test_the_door_counts_when_it_opens_after_the_run_whatever_it_is_called(house, with_door):
    await door(house, "on", "off")
    await wash(house)
    await door(house, "unavailable", "off")
    assert house.state(WAITS) == "on"

    renamed = "binary_sensor.hatch"
    er.async_get(house.hass).async_update_entity(DOOR, new_entity_id=renamed)
    house.hass.states.async_remove(DOOR)
    await door(house, "off", "unavailable", "on", entity_id=renamed)
    assert house.state(WAITS) == "off"
    assert suggested(await settings(house)) == {"door": renamed}

    # Somebody is quicker than the announcement.
    await door(house, "off", entity_id=renamed)
    await house.wait(HOUR)
    await draw(house, [*QUICK, (20, 0)])
    await door(house, "on", "off", entity_id=renamed)
    await finish(house)
    assert house.state(WAITS) == "off"

    await settings(house, kind="washing_machine")
    await house.wait(HOUR)
    await wash(house)
    await door(house, "on", entity_id=renamed)
    assert house.state(WAITS) == "on"


@pytest.mark.parametrize(
    ("during_run", "while_stopped", "waits"),
    [
        ("off", ["on", "off"], "off"),
        ("off", ["unavailable"], "on"),
        ("on", ["unknown", "on"], "on"),
    ],
)
async def test_a_restart_neither_misses_an_opening_nor_makes_one_up(
    house, with_door, during_run, while_stopped, waits
):
    await door(house, during_run)
    await wash(house)
    await house.stop()
    await door(house, *while_stopped)
    await house.start()
    assert house.state(WAITS) == waits
    await door(house, "off", "on")
    assert house.state(WAITS) == "off"


async def test_a_door_sensor_that_is_paired_again_still_counts(house, with_door):
    await wash(house)
    registry = er.async_get(house.hass)
    registry.async_remove(DOOR)
    house.hass.states.async_remove(DOOR)
    await house.wait(5)
    registry.async_get_or_create("binary_sensor", "test", "new", suggested_object_id="washer_door")
    await door(house, "off", "on")
    assert house.state(WAITS) == "off"


async def notify(house, **inputs):
    await house.use_blueprint(
        "notify_when_finished.yaml", appliances=["event.washer_activity"], **inputs
    )


async def test_it_reminds_in_the_users_words_until_it_is_emptied(house, phones):
    await phones.add("Ann")
    await with_washer(house)
    texts = {"finished_text": "{appliance}: {programme} took {duration}", "waiting_text": "Go!"}
    await notify(house, notifiers=["notify.ann"], remind_every=30, **texts)
    await wash(house)
    assert phones.new_messages() == [("Ann", "Washer: Programme 1 took 35 min")]

    await house.wait(25 * MINUTE, step=MINUTE)
    assert phones.new_messages() == []
    await house.stop()
    await house.start()
    await house.wait(45 * MINUTE, step=MINUTE)
    assert phones.new_messages() == [("Ann", "Go!")] * 2
    await press_emptied(house)
    await house.wait(HOUR, step=5 * MINUTE)
    assert phones.new_messages() == []


async def test_it_tells_those_at_home_or_else_the_first_to_come_home(house, phones):
    for name in ("Ann", "Bob"):
        await phones.add(name)
        await phones.move(name, home=name == "Ann")
    await with_washer(house)
    await notify(house, notifiers=["notify.ann", "notify.bob"], only_at_home=True)
    await wash(house)
    assert [name for name, _ in phones.new_messages()] == ["Ann"]

    await phones.move("Ann", home=False)
    await house.wait(HOUR)
    await wash(house)
    await house.wait(20 * MINUTE, step=5 * MINUTE)
    assert phones.new_messages() == []
    await phones.move("Bob", home=True)
    assert phones.new_messages() == [("Bob", WAITING)]
    await phones.move("Ann", home=True)
    await house.wait(20 * MINUTE, step=5 * MINUTE)
    assert phones.new_messages() == []


@pytest.mark.parametrize("quiet_from", ["22:00:00", "00:05:00"])
async def test_a_finish_in_the_quiet_hours_is_told_once_when_they_end(house, phones, quiet_from):
    await phones.add("Ann")
    await with_washer(house)
    await notify(house, notifiers=["notify.ann"], quiet_from=quiet_from, quiet_until="01:02:00")
    await wash(house)
    await house.wait(5 * MINUTE, step=MINUTE)
    assert phones.new_messages() == []
    morning = dt_util.start_of_local_day() + timedelta(hours=1, minutes=2, seconds=1)
    await house.wait((morning - dt_util.now()).total_seconds())
    assert phones.new_messages() == [("Ann", WAITING)]
    await house.wait(24 * HOUR, step=6 * HOUR)
    assert phones.new_messages() == []


async def test_reminders_do_not_pile_up_in_home_assistants_own_notifications(house):
    assert await async_setup_component(house.hass, "persistent_notification", {})
    await with_washer(house)
    await notify(house, remind_every=5)
    await wash(house)
    await house.wait(20 * MINUTE, step=5 * MINUTE)
    finished, reminder = _async_get_or_create_notifications(house.hass).values()
    assert finished["message"].startswith("Washer has finished after 35 min.")
    assert reminder["message"] == WAITING


async def test_an_automation_with_only_the_first_inputs_says_one_thing(house, phones):
    await phones.add("Ann")
    await phones.move("Ann", home=False)
    await with_washer(house)
    await notify(house, notifiers="notify.ann")
    await wash(house)
    await house.wait(24 * HOUR, step=6 * HOUR)
    assert phones.new_messages() == [("Ann", "Washer has finished after 35 min. It used 0.28 kWh.")]
