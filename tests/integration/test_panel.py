"""The panel's websocket commands."""

import pytest
from homeassistant.components.frontend import DATA_PANELS
from homeassistant.components.websocket_api import DOMAIN as WEBSOCKET
from homeassistant.helpers import device_registry as dr

from finder_tools.replay import merge
from finder_tools.simulate.home import simulated_appliances
from tests.integration.house import DOMAIN, MAINS, PLUG, T0

CARD = "Kettle on Worktop plug"
SPARE = "sensor.spare_plug_power"
COMMANDS = {
    "subscribe": {},
    "add": {"suggestion": "a", "kind": "kettle"},
    "confirm": {"suggestion": "a", "kind": "kettle"},
    "timeline": {"start": 0, "end": 1, "points": 10},
    "lessons": {},
    "await": {"suggestion": "a", "wanted": True},
    "selection": {"start": 0, "end": 1},
    "mark": {"appliance": "a", "start": 0, "end": 1},
    "mark_new": {"kind": "oven", "start": 0, "end": 1},
    "unmark": {"appliance": "a", "time": 1},
    "has": {"kind": "oven", "answer": "yes"},
    "long_view": {"span": "year"},
    "trend": {},
    "give_past": {"plug": "a", "since": "2020-01-01"},
    "take_past_back": {"plug": "a"},
    "add_sure": {},
    "ignore": {"suggestion": "a"},
    "bring_back": {"suggestion": "a"},
    "keep": {"suggestion": "a"},
    "merge": {"appliance": "a", "other": "b"},
    "change_kind": {"appliance": "a", "kind": "kettle"},
    "reject_run": {"appliance": "a", "time": 1},
    "name_programme": {"appliance": "a", "programme": "1", "name": "Wool"},
    "forget": {"appliance": "a"},
    "export": {},
    "import": {"file_id": "a"},
    "example_runs": {"appliance": "a"},
    "add_to_energy_dashboard": {},
    "set_meter": {"appliance": "a", "meter": "none"},
    "start_preview": {"flow_id": "a", "flow_type": "config_flow", "user_input": {}},
}


class Panel:
    """Keeps what an open panel has been sent."""

    def __init__(self, house, client):
        self.house, self.client, self.shown = house, client, {}

    async def send(self, name, /, **fields):
        await self.client.send_json_auto_id({"type": f"{DOMAIN}/{name}", **fields})
        reply = await self._until("result")
        await self.catch_up()
        return reply

    async def catch_up(self):
        await self.house.settle()
        await self.client.send_json_auto_id({"type": "ping"})
        await self._until("pong")

    async def _until(self, kind):
        while (message := await self.client.receive_json())["type"] != kind:
            self.shown |= message["event"]
        return message

    def listed(self, what):
        home = self.shown["home"]
        return {home["names"][it["id"]]: it for it in home["overview"][what]}


@pytest.fixture
async def connect(house, hass_ws_client):
    async def connect(user):
        auth = house.hass.auth
        token = auth.async_create_access_token(await auth.async_create_refresh_token(user, "a"))
        return Panel(house, await hass_ws_client(house.hass, token))

    return connect


@pytest.fixture
async def panel(house, connect, hass_admin_user):
    """An open panel in a home with two kettles to suggest."""
    house.sensor(PLUG, area="Kitchen")
    house.sensor(SPARE)
    await house.play(merge(dict.fromkeys((PLUG, SPARE), simulated_appliances(T0, 3)["kettle"])))
    await house.install()
    panel = await connect(hass_admin_user)
    await panel.send("subscribe")
    return panel


async def test_every_command_refuses_a_user_who_is_not_an_admin(
    house, connect, hass_read_only_user
):
    await house.with_kettle()
    registered = {name for name in house.hass.data[WEBSOCKET] if name.startswith(DOMAIN)}
    assert registered == {f"{DOMAIN}/{name}" for name in COMMANDS}
    assert house.hass.data[DATA_PANELS]["appliance-finder"].require_admin

    visitor = await connect(hass_read_only_user)
    for name, fields in COMMANDS.items():
        assert (await visitor.send(name, **fields))["error"]["code"] == "unauthorized"
    assert visitor.shown == {}


async def test_the_panel_and_the_cards_keep_in_step(house, panel):
    key = panel.listed("suggestions")[CARD]["id"]
    await panel.send("ignore", suggestion=key)
    assert CARD not in (await house.cards())
    assert CARD not in panel.listed("suggestions")
    assert panel.shown["home"]["ignored"] == {key: CARD}

    await panel.send("bring_back", suggestion=key)
    assert CARD in panel.listed("suggestions")

    await house.answer(CARD, kind="kettle", name="Tea")
    await panel.catch_up()
    assert CARD not in panel.listed("suggestions")
    assert list(panel.listed("appliances")) == ["Tea"]


async def test_an_appliance_is_added_corrected_and_deleted(house, panel):
    key, spare = (panel.listed("suggestions")[it]["id"] for it in (CARD, "Kettle on Spare plug"))
    area = panel.shown["home"]["suggested_areas"][key]
    await panel.send("add", suggestion=key, kind="toaster", name="Tea", area=area)
    await panel.send("change_kind", appliance=key, kind="kettle")
    assert (house.device("Tea").area_id, house.device("Tea").model) == ("kitchen", "Kettle")

    last, earlier, *_ = panel.listed("appliances")["Tea"]["usage"]["last_runs"]
    await panel.send("reject_run", appliance=key, time=last["start"])
    assert panel.listed("appliances")["Tea"]["usage"]["last_runs"][0] == earlier

    await panel.send("merge", appliance=key, other=spare)
    assert await house.cards() == panel.listed("suggestions") == {}

    assert panel.shown["home"]["unlisted"] == [key]
    await panel.send("add_to_energy_dashboard")
    assert panel.shown["home"]["unlisted"] == []

    await panel.send("forget", appliance=key)
    assert house.device("Tea") is None
    assert panel.listed("appliances") == {}


async def test_a_command_about_something_that_has_gone_says_so(panel):
    for name in ("add", "ignore", "keep", "merge", "change_kind", "reject_run", "forget"):
        error = (await panel.send(name, **COMMANDS[name]))["error"]
        assert error["translation_key"] in ("unknown_suggestion", "unknown_appliance")


async def test_live_power_is_sent_until_the_integration_unloads(house, panel):
    key = panel.listed("suggestions")[CARD]["id"]
    await panel.send("add_sure")
    house.set(PLUG, 2000)
    await house.wait(30, step=2)
    await panel.catch_up()
    assert panel.shown["live"]["loads"][key] == {"power_w": 2000, "running": True}

    await house.stop()
    await panel.catch_up()
    assert panel.shown["closed"]
    assert "appliance-finder" not in house.hass.data[DATA_PANELS]
    assert (await panel.send("subscribe"))["error"]["translation_key"] == "not_loaded"


async def test_an_open_panel_follows_a_rename_and_a_plug_that_goes_unavailable(house, panel):
    key, spare = (panel.listed("suggestions")[it]["id"] for it in (CARD, "Kettle on Spare plug"))
    await panel.send("add", suggestion=key, kind="kettle")
    assert (await panel.send("add", suggestion=spare, kind="kettle"))["result"][
        "name"
    ] == "Kettle 2"

    dr.async_get(house.hass).async_update_device(house.device("Kettle").id, name_by_user="Tea")
    await panel.catch_up()
    assert panel.listed("appliances").keys() == {"Tea", "Kettle 2"}

    house.set(SPARE, None)
    await house.wait(2, step=1)
    await panel.catch_up()
    sensors = panel.shown["home"]["overview"]["learning"]["sensors"]
    assert [it["name"] for it in sensors if not it["available"]] == ["Spare plug"]


async def test_the_panel_is_sent_the_sum_that_gives_the_house(house, connect, hass_admin_user):
    values = {MAINS: -700, "sensor.roof_power": 2000, "sensor.store_power": -1000}
    for sensor in values:
        house.sensor(sensor)
    await house.install(mains=[MAINS], solar=["sensor.roof_power"], battery=["sensor.store_power"])
    panel = await connect(hass_admin_user)
    await panel.send("subscribe")

    for sensor, power_w in values.items():
        house.set(sensor, power_w)
    await house.wait(2, step=1)
    await panel.catch_up()

    terms = {"grid_w": -700, "solar_w": 2000, "battery_w": -1000, "house_w": 300}
    assert panel.shown["live"]["balance"] == terms
