"""Power cuts at random moments."""

import asyncio
import sqlite3
import time
from contextlib import closing
from datetime import datetime
from itertools import pairwise

import numpy as np
import pytest

from finder_tools.demo.client import wait_for
from finder_tools.engine.home import Home, Role, Sensor
from finder_tools.trace import Trace
from tests.process.real import add_by_hand, heard, instance

CRASHES = 20
WALLBOX, WALLBOX_W = "sensor.drive_power", 20_000
KETTLES = [f"sensor.worktop_{number}_power" for number in range(3)]
SPARES = [f"sensor.spare_{number}_power" for number in range(CRASHES)]


def busy_home(now):
    """A wallbox that reports each second, kettles that boil in turn, and idle plugs."""
    seconds = np.arange(3600.0)
    traces = {WALLBOX: Trace(now + seconds, WALLBOX_W + seconds % 2)}
    for number, plug in enumerate(KETTLES):
        boiling = (seconds + 21 * number) % 64 < 24
        traces[plug] = Trace(now + seconds, 2000.0 * boiling).changes()
    traces |= {plug: Trace(np.array([now]), np.zeros(1)) for plug in SPARES}
    return Home(tuple(Sensor(plug, Role.PLUG) for plug in traces)), traces


def recorded_kwh(hass, since):
    """The wallbox's energy by the recorder's rows, leaving out the times when it was down."""
    with closing(sqlite3.connect(hass.folder / "home-assistant_v2.db")) as database:
        rows = database.execute(
            "SELECT last_updated_ts, old_state_id FROM states JOIN states_meta USING (metadata_id)"
            " WHERE entity_id = ? AND last_updated_ts > ? ORDER BY 1",
            (WALLBOX, since),
        ).fetchall()
    # The first row after a start follows no other.
    return sum(b[0] - a[0] for a, b in pairwise(rows) if b[1]) * WALLBOX_W / 3.6e6


@pytest.mark.process
async def test_nothing_is_lost_repeated_or_invented(tmp_path, socket_enabled):
    rng = np.random.default_rng(0)
    events = [f"event.kettle_{number}_activity" for number in range(len(KETTLES))]
    totals = {"sensor.wallbox_energy": 0.0}
    totals |= {f"sensor.kettle_{number}_energy": 0.0 for number in range(len(KETTLES))}

    now = time.time()

    def boil(kettle, start):
        """Which of a kettle's boils a run belongs to."""
        return (datetime.fromisoformat(start).timestamp() - now + 21 * kettle + 5) // 64

    async with instance(tmp_path, *busy_home(now), events) as hass:

        async def look():
            """Return whether every appliance is there. No total may have fallen."""
            states = await hass.client.states()
            shown = {it: states.get(it, {"state": "unavailable"})["state"] for it in totals}
            for entity, state in shown.items():
                if state != "unavailable":
                    assert float(state) >= totals[entity], entity
                    totals[entity] = float(state)
            return "unavailable" not in shown.values()

        await hass.add_integration()
        await wait_for("history", lambda: add_by_hand(hass, WALLBOX, "ev_charger", "Wallbox"))
        confirmed = time.time()
        for number, plug in enumerate(KETTLES):
            assert await add_by_hand(hass, plug, "kettle", f"Kettle {number}")
        # A new Home Assistant takes minutes to store its entity registry by itself.
        await hass.stop()

        began = time.time()
        for number, plug in enumerate(SPARES):
            await hass.start()
            # Some cuts come while it is still reading history, and some just after it is taught.
            if number % 4:
                await wait_for("the appliances", look, 30)
                await asyncio.sleep(rng.uniform(0, 6))
                assert await add_by_hand(hass, plug, "lamp", f"Lamp {number}")
                totals[f"sensor.lamp_{number}_energy"] = 0.0
                await look()
            await asyncio.sleep(rng.exponential(0.7))
            await hass.kill()

        await hass.start()
        await wait_for("the appliances", look, 30)
        await hass.set_value(WALLBOX, 0)
        await asyncio.sleep(2)
        assert await add_by_hand(hass, SPARES[0], "lamp", "Last")
        await look()
        await hass.stop()

        # What was shown just before a cut may not have been recorded: a second or two each time.
        slack_kwh = CRASHES * 2 * WALLBOX_W / 3.6e6
        least_kwh = recorded_kwh(hass, confirmed)
        assert least_kwh - 0.002 <= totals["sensor.wallbox_energy"] <= least_kwh + slack_kwh
        assert least_kwh + slack_kwh < (time.time() - began) * WALLBOX_W / 3.6e6
        said = heard(hass)
        assert sum(what == "finished" for _, what, _ in said) >= 2
        boils = [(who, what, boil(events.index(who), start)) for who, what, start in said]
        assert len(boils) == len(set(boils))
        assert hass.errors() == []
