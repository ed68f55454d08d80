"""What a form says when its subject changes while it is open."""

import asyncio

from homeassistant.core import CoreState
from homeassistant.helpers import entity_registry as er

from tests.integration.house import DOMAIN, HOUR, PLUG
from tests.integration.test_cards import CARD, OTHER_PLUG, with_card


async def appliance_form(house, **context):
    handler = house.entry.entry_id, "appliance"
    flows = house.hass.config_entries.subentries
    return await flows.async_init(handler, context={"source": "user"} | context)


async def test_an_appliance_cannot_be_added_while_history_is_being_read(house):
    await house.with_kettle()
    await house.stop()
    house.hass.set_state(CoreState.starting)
    await house.start()
    assert (await appliance_form(house))["reason"] == "reading_history"


async def test_a_plug_that_is_taken_out_meanwhile(house):
    house.sensor(PLUG)
    house.sensor(OTHER_PLUG)
    await house.install()
    form = await appliance_form(house)
    await house.reconfigure(plug=[OTHER_PLUG])
    await house.wait(5)
    await house.wait(HOUR)

    answers = {"plug": er.async_get(house.hass).async_get(PLUG).id, "kind": "kettle"}
    result = await house.hass.config_entries.subentries.async_configure(form["flow_id"], answers)
    assert result["reason"] == "unknown_plug"


async def test_an_appliance_that_is_deleted_while_its_kind_is_being_changed(house):
    await house.with_kettle()
    (subentry_id,) = house.entry.subentries
    form = await appliance_form(house, source="reconfigure", subentry_id=subentry_id)
    await house.act("forget", device_id=house.device("Kettle").id)

    flows = house.hass.config_entries.subentries
    result = await flows.async_configure(form["flow_id"], {"kind": "lamp"})
    assert result["reason"] == "unknown_appliance"


async def test_an_appliance_that_is_deleted_before_a_card_is_merged_into_it(house):
    await with_card(house, [PLUG, OTHER_PLUG])
    await house.add_by_hand(OTHER_PLUG, "toaster")
    flows, (key,) = house.hass.config_entries.flow, house.entry.runtime_data.view.appliances
    flow_id = (await house.cards())[CARD]["flow_id"]
    await flows.async_configure(flow_id)
    await house.act("forget", device_id=house.device("Toaster").id)

    result = await flows.async_configure(flow_id, {"kind": "kettle", "same_as": key})
    assert result["reason"] == "unknown_appliance"


async def test_a_card_that_is_answered_at_the_same_moment_in_another_way(house):
    await with_card(house)
    flow_id = (await house.cards())[CARD]["flow_id"]
    _, result = await asyncio.gather(
        house.entry.runtime_data.appliances.async_add_sure(),
        house.hass.config_entries.flow.async_configure(flow_id, {"kind": "kettle"}),
    )
    assert result["reason"] == "unknown_suggestion"
    assert len(house.entry.subentries) == 1


async def test_a_page_that_is_closed_as_add_is_pressed_still_gets_its_appliance(house):
    await with_card(house)
    flow_id = (await house.cards())[CARD]["flow_id"]
    answer = house.hass.config_entries.flow.async_configure(flow_id, {"kind": "kettle"})
    asyncio.Task(answer, loop=house.hass.loop, eager_start=True).cancel()
    await house.wait(HOUR)
    assert house.number("sensor.kettle_energy") == 0
    assert await house.cards() == {}


async def test_a_suggestion_that_is_withdrawn_before_its_card_is_raised(house):
    await house.with_kettle()
    result = await house.hass.config_entries.flow.async_init(
        DOMAIN, context={"source": "integration_discovery"}, data={"suggestion": "mains:gone"}
    )
    assert result["reason"] == "unknown_suggestion"
