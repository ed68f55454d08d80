"""The named triggers, the condition and the blueprints."""

import re
from pathlib import Path

import pytest
import yaml
from homeassistant.components.automation.helpers import async_get_blueprints
from homeassistant.components.energy.data import async_get_manager
from homeassistant.components.websocket_api.automation import async_get_triggers_for_target
from pytest_homeassistant_custom_component.common import async_capture_events, async_mock_service

from custom_components.appliance_finder import blueprints
from tests.integration.house import DOMAIN, HOUR, MAINS, MINUTE, PLUG

FINISHED, LEFT_ON = "notify_when_finished.yaml", "warn_when_left_on.yaml"


async def use_blueprint(house, name, **inputs):
    await house.use_blueprint(name, **{"appliances": ["event.kettle_activity"]} | inputs)


async def test_named_triggers_and_the_condition_work_on_a_device(house):
    await house.with_kettle()
    calls = async_mock_service(house.hass, "test", "heard")
    target = {"device_id": house.device("Kettle").id}
    names = ("started", "finished", "cancelled", "ran", "running_long", "overdue", "found")
    await house.automate(
        *(
            {
                "triggers": {"trigger": f"appliance_finder.{name}", "target": target},
                "actions": {
                    "if": {"condition": "appliance_finder.is_running", "target": target},
                    "then": {"action": "test.heard", "data": {name: "running"}},
                    "else": {"action": "test.heard", "data": {name: "idle"}},
                },
            }
            for name in names
        ),
    )
    assert [it.state for it in house.hass.states.async_all("automation")] == ["on"] * len(names)
    house.set(PLUG, 2000)
    await house.wait(MINUTE)
    await house.run(PLUG, 2000, 120)
    await house.wait(MINUTE)
    assert [call.data for call in calls] == [{"started": "running"}, {"finished": "idle"}]


@pytest.mark.parametrize(
    ("price", "cost"),
    [
        ({}, ""),
        ({"number_energy_price": 0.3}, ", which cost 0.03 EUR"),
        ({"entity_energy_price": "sensor.price"}, ", which cost 0.05 EUR"),
        ({"entity_energy_price": "sensor.unavailable"}, ""),
        ({"entity_energy_price": "sensor.nan"}, ""),
    ],
)
async def test_the_finished_blueprint_gives_energy_and_cost(house, price, cost):
    house.hass.states.async_set("sensor.price", "500", {"unit_of_measurement": "EUR/MWh"})
    for state in ("unavailable", "nan"):
        house.hass.states.async_set(f"sensor.{state}", state)
    manager = await async_get_manager(house.hass)
    solar = {"type": "solar", "stat_energy_from": "sensor.yield"}
    await manager.async_update({"energy_sources": [{"type": "grid", **price}, solar]})
    await house.with_kettle()
    await use_blueprint(house, FINISHED, notifiers=["notify.phone"])
    calls = async_mock_service(house.hass, "notify", "send_message")
    await house.run(PLUG, 2000, 180)
    await house.wait(MINUTE)

    (call,) = calls
    assert call.data["entity_id"] == ["notify.phone"]
    assert call.data["message"] == f"Kettle has finished after 3 min. It used 0.10 kWh{cost}."


async def test_the_left_on_blueprint_warns_once(house):
    await house.with_kettle()
    await use_blueprint(house, LEFT_ON)
    calls = async_mock_service(house.hass, "persistent_notification", "create")
    for _ in range(30):
        await house.run(PLUG, 2000, 180)
        await house.wait(6 * HOUR)
    assert calls == []
    house.set(PLUG, 2000)
    await house.wait(3 * HOUR, step=10 * MINUTE)

    (call,) = calls
    assert call.data["message"].startswith("Kettle has been on for ")


async def test_the_editor_offers_each_device_only_the_triggers_that_it_can_fire(house):
    house.sensor(MAINS)
    house.sensor(PLUG)
    await house.install(mains=[MAINS], plug=[PLUG])
    await house.add_by_hand(PLUG, "kettle")

    async def offered(name):
        target = {"device_id": [house.device(name).id]}
        found = await async_get_triggers_for_target(house.hass, target, True)
        return {it.partition(".")[2] for it in found if it.startswith(DOMAIN)}

    await house.automate()
    insights = {"always_on_rose", "uses_more", "high_standby"}
    assert await offered("Appliance Finder") == {"found", *insights}
    always = {"started", "finished", "cancelled", "running_long"}
    assert await offered("Kettle") == always
    await house.act("change_kind", device_id=house.device("Kettle").id, kind="fridge")
    assert await offered("Kettle") == always | {"overdue"}
    # The mains takes over from a plug that has gone.
    house.set(PLUG, None)
    await house.wait(7 * HOUR)
    assert await offered("Kettle") == always | {"overdue", "ran"}

    await house.stop()
    changes = async_capture_events(house.hass, "state_changed")
    await house.start()
    assert [it.data["entity_id"] for it in changes].count("event.kettle_activity") == 1


async def test_the_condition_takes_an_activity_entity_for_its_appliance(house):
    await house.with_kettle()
    calls = async_mock_service(house.hass, "test", "heard")
    target = {"entity_id": "event.kettle_activity"}
    await house.automate(
        {
            "triggers": {"trigger": "event", "event_type": "asked"},
            "conditions": {"condition": "appliance_finder.is_running", "target": target},
            "actions": {"action": "test.heard"},
        },
    )
    for power_w in (0, 2000):
        house.set(PLUG, power_w)
        await house.wait(MINUTE)
        house.hass.bus.async_fire("asked")
        await house.settle()
        assert len(calls) == bool(power_w)


@pytest.mark.parametrize(
    ("language", "message"),
    [
        ("en", "Kettle has finished after 45 s. It used 15 Wh."),
        ("de", "Kettle ist nach 45 s fertig. Verbrauch: 15 Wh."),
    ],
)
async def test_a_brief_run_reaches_a_phone_with_no_figure_rounded_to_nothing(
    house, phones, language, message
):
    hass = house.hass
    hass.config.language = language
    manager = await async_get_manager(hass)
    await manager.async_update({"energy_sources": [{"type": "grid", "number_energy_price": 0.3}]})
    await phones.add("Phone")
    house.sensor(PLUG)
    await house.install()
    await house.add_by_hand(PLUG, "kettle", name="Kettle")
    (activity,) = (it for it in hass.states.async_entity_ids("event") if "kettle" in it)
    await use_blueprint(house, FINISHED, notifiers=["notify.phone"], appliances=[activity])

    await house.run(PLUG, 1200, 45)
    await house.wait(MINUTE)

    assert phones.new_messages() == [("Phone", message)]


async def test_a_delivered_blueprint_is_updated_until_the_user_edits_it(house):
    await house.with_kettle()
    folder = Path(house.hass.config.path("blueprints", "automation", DOMAIN))
    edited = (folder / LEFT_ON).read_text().replace("far longer", "longer")
    (folder / LEFT_ON).write_text(edited)
    await use_blueprint(house, FINISHED)

    await house.stop()
    house.hass.config.language = "de"
    await house.start()

    offered = await async_get_blueprints(house.hass).async_get_blueprint(f"{DOMAIN}/{FINISHED}")
    assert offered.name.startswith("Melden, wenn")
    assert (folder / LEFT_ON).read_text() == edited


async def test_a_blueprint_that_the_user_deletes_stays_away(house):
    await house.with_kettle()
    folder = Path(house.hass.config.path("blueprints", "automation", DOMAIN))
    (folder / LEFT_ON).unlink()

    await house.stop()
    await house.start()

    assert {it.name for it in folder.iterdir()} == {FINISHED, "suggest_cheapest_start.yaml"}


def test_the_german_blueprints_leave_no_english_text():
    folder = Path(blueprints.__file__).parent
    english = "".join(it.read_text() for it in (folder / "en").iterdir())
    pieces = yaml.safe_load((folder / "de.yaml").read_text())
    assert [it for it in pieces if it not in english] == []
    shown = re.findall(r"^ +((?:name|description): (.*))", english, re.MULTILINE)
    assert [text for line, text in shown if line not in pieces and text not in pieces] == []
