"""From history to a card, a device and an automation, in a real Home Assistant."""

import asyncio
import time
from datetime import datetime

import numpy as np
import pytest

from custom_components.appliance_finder.engine import DAY_S, HOUR_S, Home, Role, Sensor
from finder_tools.demo.client import wait_for
from finder_tools.simulate.home import simulated_appliances
from finder_tools.trace import Trace
from tests.process.real import DOMAIN, at_midday, heard, instance

MAINS, PLUG = "sensor.meter_power", "sensor.worktop_plug_power"
BASE_W, PUMP_W = 150, 5500


def kettle_and_pump():
    """Ten days that end quietly: a kettle on a plug, and a pump that is only in the mains."""
    zone, start = at_midday()
    end = start + 10 * DAY_S
    kettle = simulated_appliances(start, 10)["kettle"].between(start, end)
    kettle = Trace(np.append(kettle.times, end), np.append(kettle.values, 0))
    times = np.arange(start, end + 14 * HOUR_S, 3.0)
    rng = np.random.default_rng(0)
    pump_w = np.zeros(len(times))
    for first in np.arange(500, len(times) - 5000, 7000):
        pump_w[first + rng.integers(2000) :][: rng.integers(11, 15)] = PUMP_W
    mains_w = BASE_W + np.arange(len(times)) % 2 + pump_w + kettle.at(times)
    sensors = Sensor(MAINS, Role.MAINS, "Meter"), Sensor(PLUG, Role.PLUG, "Worktop plug")
    return Home(sensors, zone), {MAINS: Trace(times, mains_w), PLUG: kettle}


@pytest.mark.process
async def test_a_plug_and_a_load_in_the_mains_reach_an_automation(tmp_path, socket_enabled):
    entities = ["event.kettle_activity", "event.pump_activity"]
    async with instance(tmp_path, *kettle_and_pump(), entities) as hass:

        async def card(words):
            cards = await hass.client.cards(DOMAIN)
            found = (it for it in cards if words in it["context"]["title_placeholders"]["name"])
            return next(found, None)

        async def draw(plug_w, pump_w, seconds):
            """Keep to the clock, however long the requests take."""
            began = time.monotonic()
            await hass.set_value(PLUG, plug_w)
            for report in range(seconds // 2):
                await hass.set_value(MAINS, BASE_W + plug_w + pump_w + report % 2)
                await asyncio.sleep(began + 2 * (report + 1) - time.monotonic())

        async def plug_changed():
            return datetime.fromisoformat((await hass.client.states())[PLUG]["last_changed"])

        async def boiling():
            await draw(2400, 0, 4)
            return (await hass.client.states())["binary_sensor.kettle_running"]["state"] == "on"

        async def finished():
            await draw(0, 0, 4)
            return {entity for entity, what, _ in heard(hass) if what == "finished"} == {*entities}

        await hass.add_integration()
        for words, kind in (("Kettle on Worktop plug", "kettle"), ("", "pump")):
            flow = await wait_for("a card", lambda words=words: card(words))
            assert (await hass.client.submit(flow["flow_id"], {"kind": kind}))["reason"] == "added"

        await draw(0, 0, 10)
        await draw(0, PUMP_W, 36)
        await draw(0, 0, 14)
        await draw(2400, 0, 20)
        await wait_for("the kettle to start", boiling)
        switched_on = await plug_changed()
        await wait_for("both to finish", finished)

        boiled_kwh = (await plug_changed() - switched_on).total_seconds() * 2400 / 3.6e6
        energy = (await hass.client.states())["sensor.kettle_energy"]
        assert float(energy["state"]) == pytest.approx(boiled_kwh, abs=0.002)
        assert sorted(what for _, what, _ in heard(hass)) == ["finished"] * 2 + ["started"] * 2
        (entry,) = await hass.client.command("config_entries/get", domain=DOMAIN)
        path = f"/api/diagnostics/config_entry/{entry['entry_id']}"
        assert len((await hass.client.request("GET", path))["data"]["appliances"]) == 2
        assert hass.errors() == []
