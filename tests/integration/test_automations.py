"""The named triggers, the condition and the blueprints."""

import shutil
from pathlib import Path

import pytest
from homeassistant.components.energy.data import async_get_manager
from homeassistant.setup import async_setup_component
from pytest_homeassistant_custom_component.common import async_mock_service

from tests.integration.house import HOUR, MINUTE, PLUG

BLUEPRINTS = Path(__file__).parents[2] / "blueprints" / "automation"


async def automate(house, *automations):
    assert await async_setup_component(house.hass, "automation", {"automation": list(automations)})


async def use_blueprint(house, name, **inputs):
    shutil.copytree(BLUEPRINTS, house.hass.config.path("blueprints/automation"))
    inputs["appliances"] = ["event.kettle_activity"]
    await automate(house, {"use_blueprint": {"path": name, "input": inputs}})


async def test_named_triggers_and_the_condition_work_on_a_device(house):
    await house.with_kettle()
    calls = async_mock_service(house.hass, "test", "heard")
    target = {"device_id": house.device("Kettle").id}
    names = ("started", "finished", "cancelled", "ran", "running_long", "overdue", "found")
    await automate(
        house,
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
    await use_blueprint(house, "notify_when_finished.yaml", notifiers=["notify.phone"])
    calls = async_mock_service(house.hass, "notify", "send_message")
    await house.run(PLUG, 2000, 180)
    await house.wait(MINUTE)

    (call,) = calls
    assert call.data["entity_id"] == ["notify.phone"]
    assert call.data["message"] == f"Kettle has finished after 3 min. It used 0.10 kWh{cost}."


async def test_the_left_on_blueprint_warns_once(house):
    await house.with_kettle()
    await use_blueprint(house, "warn_when_left_on.yaml")
    calls = async_mock_service(house.hass, "persistent_notification", "create")
    for _ in range(30):
        await house.run(PLUG, 2000, 180)
        await house.wait(6 * HOUR)
    assert calls == []
    house.set(PLUG, 2000)
    await house.wait(3 * HOUR, step=10 * MINUTE)

    (call,) = calls
    assert call.data["message"].startswith("Kettle has been on for ")
