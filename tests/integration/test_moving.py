"""Exporting, and importing where the same things have other ids."""

import json

import pytest
from aiohttp import FormData
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er

from finder_tools.replay import merge
from finder_tools.simulate.home import simulated_appliances
from tests.integration.house import PLUG, T0
from tests.integration.test_panel import SPARE, connect  # noqa: F401

DOOR, GONE = "binary_sensor.washer_door", "sensor.shed_plug_power"


@pytest.fixture
async def panel(connect, hass_admin_user):  # noqa: F811
    return lambda: connect(hass_admin_user)


async def test_appliances_outlast_the_integration_and_a_bad_file_changes_nothing(
    house, panel, hass_client, hass_admin_user, tmp_path, monkeypatch
):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    hass, registry = house.hass, er.async_get(house.hass)

    async def upload(text):
        token = hass.auth.async_create_access_token(
            await hass.auth.async_create_refresh_token(hass_admin_user, "a")
        )
        form = FormData()
        form.add_field("file", text, filename="export.json")
        response = await (await hass_client(token)).post("/api/file_upload", data=form)
        return (await response.json())["file_id"]

    async def on_the_integrations_page(text):
        flows = hass.config_entries.subentries
        form = await flows.async_init((house.entry.entry_id, "import"), context={"source": "user"})
        return await flows.async_configure(form["flow_id"], {"file": await upload(text)})

    for plug in (PLUG, SPARE, GONE):
        house.sensor(plug)
    hass.states.async_set(DOOR, "off")
    await house.play(merge({SPARE: simulated_appliances(T0, 3)["kettle"]}))
    await house.install()
    area = ar.async_get(hass).async_create("Cellar")
    await house.add_by_hand(PLUG, "washing_machine", name="Wäsche", area=area.id)
    await house.add_by_hand(GONE, "tv", name="[Telly]")
    house.entry.runtime_data.appliances.async_set_door(f"plug:{registry.async_get(PLUG).id}", DOOR)
    await house.ignore("Kettle on Spare plug")
    text = (await (await panel()).send("export"))["result"]["text"]

    await hass.config_entries.async_remove(house.entry.entry_id)
    registry.async_remove(GONE)
    hass.states.async_remove(GONE)
    for plug in (PLUG, SPARE):
        await house.pair_again(plug)
    await house.install()
    newer = json.dumps(json.loads(text) | {"version": 2})
    assert (await on_the_integrations_page(newer))["errors"] == {"base": "file_too_new"}
    refusal = await (await panel()).send("import", file_id=await upload(text[:-9]))
    assert refusal["error"]["translation_key"] == "file_unreadable"
    assert not house.entry.subentries

    said = (await on_the_integrations_page(text))["description_placeholders"]
    assert said == {"added": "2", "known": "0", "unplaced": r"\[Telly\]"}
    await house.settle()
    await house.stop()
    await house.start()
    again = await (await panel()).send("import", file_id=await upload(text))
    assert again["result"] == {"added": "0", "known": "2", "unplaced": ""}

    assert house.device("Wäsche").area_id == area.id
    assert [it.data["door"] for it in house.entry.subentries.values()] == [DOOR, None]
    assert not await house.cards()
    assert house.state("binary_sensor.telly_running") == "unavailable"
    house.set(PLUG, 2000)
    await house.wait(600, step=60)
    assert house.state("binary_sensor.wasche_running") == "on"
