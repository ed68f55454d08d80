"""What a new user meets on the integration's page, and in its repairs."""

from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er

from tests.integration.house import DAY, DOMAIN, HOUR, MAINS, MINUTE, PLUG, suggested
from tests.integration.test_cards import CARD, OTHER_PLUG, with_card
from tests.integration.test_open_forms import appliance_form


def rename(house, name, to, **changes):
    dr.async_get(house.hass).async_update_device(house.device(name).id, name_by_user=to, **changes)


async def test_choosing_sensors_again_opens_the_ones_in_use(house):
    house.sensor(OTHER_PLUG)
    await house.with_kettle()
    flows = house.hass.config_entries.flow

    form = await flows.async_init(DOMAIN, context={"source": "user"})
    assert set(suggested(form)["plug"]) == {PLUG, OTHER_PLUG}
    result = await flows.async_configure(form["flow_id"], {"plug": [PLUG]})

    assert result["reason"] == "reconfigure_successful"
    assert (
        len(house.entry.data["plug"]) == len(house.hass.config_entries.async_entries(DOMAIN)) == 1
    )


async def test_the_five_most_useful_cards_show_and_one_that_is_open_stays_for_a_while(house):
    await with_card(house, [f"sensor.plug_{number}_power" for number in range(6)])
    entries, best = house.hass.config_entries, await house.cards()
    for opens in (False, True):
        await house.ignore(next(iter(best)))
        cards = await house.cards()
        (sixth,) = cards.keys() - best.keys()
        if opens:
            await entries.flow.async_configure(cards[sixth]["flow_id"])

        (ignored,) = (it for it in entries.async_entries(DOMAIN) if it.source == "ignore")
        await entries.async_remove(ignored.entry_id)
        assert (await house.cards()).keys() == {*best, *[sixth] * opens}

    await house.wait(20 * MINUTE)
    assert (await house.cards()).keys() == best.keys()


async def test_adding_by_hand_chooses_nothing_and_asks_before_it_takes_a_plug(house):
    await house.with_kettle()
    flows, plug = house.hass.config_entries.subentries, er.async_get(house.hass).async_get(PLUG).id
    form = await appliance_form(house)
    opens_with = {str(it): it.description for it in form["data_schema"].schema}
    assert opens_with["plug"] == opens_with["kind"] == {"suggested_value": ""}

    menu = await flows.async_configure(form["flow_id"], {"plug": plug, "kind": "toaster"})
    assert menu["description_placeholders"] == {"appliance": "Kettle", "plug": "Worktop plug"}
    assert (await flows.async_configure(form["flow_id"], {"next_step_id": "plug"}))["data_schema"]
    assert house.device("Toaster") is None


async def test_a_new_appliance_gets_nothing_from_one_that_was_deleted_on_its_plug(house):
    await house.with_kettle()
    rename(house, "Kettle", "Tea", area_id="cellar")
    er.async_get(house.hass).async_update_entity("sensor.kettle_energy", name="Brews")
    await house.act("forget", device_id=house.device("Tea").id)

    await house.add_by_hand(PLUG, "toaster", name="Toast")

    assert house.device("Toast").area_id == "kitchen"
    assert house.hass.states.get("sensor.toast_energy").name == "Toast Energy"


async def test_the_repair_for_a_removed_sensor_names_it_and_its_appliance(house):
    await house.with_kettle()
    rename(house, "Kettle", "Tea")
    registry = er.async_get(house.hass)
    plug_device = registry.async_get(PLUG).device_id
    dr.async_get(house.hass).async_update_device(plug_device, name_by_user="Corner plug")
    await house.wait(5)

    registry.async_remove(PLUG)
    await house.wait(5)

    assert house.repairs()["source_removed"].translation_placeholders == {
        "sensor": r"Corner plug (sensor.worktop\_plug\_power)",
        "use": "It measured Tea.",
    }


async def test_the_repair_for_plugs_that_exceed_the_mains_names_the_plug_and_the_meter(house):
    for sensor in (MAINS, OTHER_PLUG, PLUG):
        house.sensor(sensor)
    await house.install(mains=[MAINS], plug=[OTHER_PLUG, PLUG])
    # The spare plug uses more, but only the worktop plug is missing from the mains.
    for spare_w, worktop_w in ((2000, 0), (0, 900)):
        house.set(OTHER_PLUG, spare_w)
        house.set(PLUG, worktop_w)
        for wobble in range(18):
            house.set(MAINS, 200 + spare_w + wobble % 2)
            await house.wait(HOUR / 6)

    placeholders = house.repairs()["plugs_exceed_mains"].translation_placeholders
    assert placeholders == {"sensor": "Worktop plug", "mains": "Meter"}


def ignored(house):
    return sorted(it.title for it in house.entry.runtime_data.cards.ignored().values())


async def test_deleting_what_displaced_an_appliance_leaves_things_as_they_were(house):
    await house.with_kettle()
    await house.wait(MINUTE)
    await house.add_by_hand(PLUG, "printer_3d")
    assert house.state("binary_sensor.kettle_running") == "unavailable"

    await house.act("forget", device_id=house.device("3D printer").id)

    assert house.state("binary_sensor.kettle_running") == "off"
    assert ignored(house) == []


async def test_a_removed_plugs_card_goes(house):
    await with_card(house, [PLUG, OTHER_PLUG])
    assert len(await house.cards()) == 2
    er.async_get(house.hass).async_remove(OTHER_PLUG)
    house.hass.states.async_remove(OTHER_PLUG)
    assert list(await house.cards()) == [CARD]


async def test_each_part_of_a_deleted_appliance_is_ignored_as_what_it_is(house):
    await with_card(house, [PLUG, OTHER_PLUG])
    await house.act("add_sure")
    keep, other = house.device("Kettle").id, house.device("Kettle 2").id
    await house.act("merge", device_id=keep, other_device_id=other)

    await house.act("forget", device_id=keep)

    assert ignored(house) == ["Kettle on Spare plug", CARD]


async def test_the_card_of_a_plug_that_never_switches_off_says_so(house):
    house.sensor(PLUG)
    house.set(PLUG, 12)
    await house.install()
    await house.wait(4.5 * DAY)

    (card,) = (await house.cards()).values()
    form = await house.hass.config_entries.flow.async_configure(card["flow_id"])
    evidence = form["description_placeholders"]["evidence"]
    assert evidence.startswith("It has been on for at least 4 days, at about 12 W.")
