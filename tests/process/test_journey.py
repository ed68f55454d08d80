"""From history to a card, a device and an automation, in a real Home Assistant."""

import asyncio
import time

import numpy as np
import pytest

from finder_tools.demo.client import wait_for
from finder_tools.engine.home import Home, Role, Sensor
from finder_tools.simulate.home import simulated_appliances
from finder_tools.trace import Trace
from tests.process.real import DOMAIN, heard, instance

MAINS, PLUG = "sensor.meter_power", "sensor.worktop_plug_power"
BASE_W, PUMP_W = 150, 5500


def kettle_and_pump(now):
    """Ten days that end quietly: a kettle on a plug, and a pump that is only in the mains."""
    start = now - 10 * 86400
    kettle = simulated_appliances(start, 10)["kettle"].between(start, now - 3600)
    kettle = Trace(np.append(kettle.times, now - 3600), np.append(kettle.values, 0))
    times = np.arange(start, now + 600, 3.0)
    rng = np.random.default_rng(0)
    pump_w = np.zeros(len(times))
    for first in np.arange(500, len(times) - 4000, 7000):
        pump_w[first + rng.integers(2000) :][: rng.integers(11, 15)] = PUMP_W
    mains_w = BASE_W + np.arange(len(times)) % 2 + pump_w + kettle.at(times)
    home = Home((Sensor(MAINS, Role.MAINS, "Meter"), Sensor(PLUG, Role.PLUG, "Worktop plug")))
    return home, {MAINS: Trace(times, mains_w), PLUG: kettle}


@pytest.mark.process
async def test_a_plug_and_a_load_in_the_mains_reach_an_automation(tmp_path, socket_enabled):
    entities = ["event.kettle_activity", "event.pump_activity"]
    async with instance(tmp_path, *kettle_and_pump(time.time()), entities) as hass:

        async def card(words):
            cards = await hass.client.cards(DOMAIN)
            found = (it for it in cards if words in it["context"]["title_placeholders"]["name"])
            return next(found, None)

        async def draw(plug_w, pump_w, seconds):
            await hass.set_value(PLUG, plug_w)
            for second in range(seconds // 2):
                await hass.set_value(MAINS, BASE_W + plug_w + pump_w + second % 2)
                await asyncio.sleep(2)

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
        await draw(2400, 0, 30)
        assert (await hass.client.states())["binary_sensor.kettle_running"]["state"] == "on"
        await wait_for("both to finish", finished)

        states = await hass.client.states()
        assert float(states["sensor.kettle_energy"]["state"]) == pytest.approx(0.02, abs=0.003)
        assert sorted(what for _, what, _ in heard(hass)) == ["finished"] * 2 + ["started"] * 2
        (entry,) = await hass.client.command("config_entries/get", domain=DOMAIN)
        path = f"/api/diagnostics/config_entry/{entry['entry_id']}"
        assert len((await hass.client.request("GET", path))["data"]["appliances"]) == 2
        assert hass.errors() == []
