"""Power cuts at random moments."""

import asyncio
import sqlite3
import time
from contextlib import closing
from functools import partial
from itertools import pairwise

import numpy as np
import pytest

from finder_tools.demo.client import wait_for
from finder_tools.engine.home import Home, Role, Sensor
from finder_tools.trace import Trace
from tests.process.real import add_by_hand, heard, instance

CRASHES = 20
WALLBOX, WALLBOX_W = "sensor.drive_power", 20_000
KETTLE = "sensor.worktop_power"
SPARES = [f"sensor.spare_{number}_power" for number in range(CRASHES // 4 + 1)]


def busy_home(now):
    """A wallbox that reports each second, and idle plugs."""
    seconds = np.arange(3600.0)
    traces = {WALLBOX: Trace(now + seconds, WALLBOX_W + seconds % 2)}
    traces |= {plug: Trace(np.array([now]), np.zeros(1)) for plug in (KETTLE, *SPARES)}
    return Home(tuple(Sensor(plug, Role.PLUG) for plug in traces)), traces


def recorded_kwh(hass, since):
    """The wallbox's energy by the recorder's rows, leaving out the times when it was down."""
    with closing(sqlite3.connect(hass.folder / "home-assistant_v2.db")) as database:
        rows = database.execute(
            "SELECT last_updated_ts, old_state_id FROM states JOIN states_meta USING (metadata_id)"
            " WHERE states_meta.entity_id = ? AND last_updated_ts > ? ORDER BY 1",
            (WALLBOX, since),
        ).fetchall()
    # The first row after a start follows no other.
    return sum(b[0] - a[0] for a, b in pairwise(rows) if b[1]) * WALLBOX_W / 3.6e6


@pytest.mark.process
async def test_nothing_is_lost_repeated_or_invented(tmp_path, socket_enabled):
    rng = np.random.default_rng(0)
    totals = {"sensor.wallbox_energy": 0.0, "sensor.kettle_energy": 0.0}

    async with instance(tmp_path, *busy_home(time.time()), ["event.kettle_activity"]) as hass:

        async def look():
            """Return whether every appliance is there. No total may have fallen."""
            states = await hass.client.states()
            shown = {it: states.get(it, {"state": "unavailable"})["state"] for it in totals}
            for entity, state in shown.items():
                if state != "unavailable":
                    assert float(state) >= totals[entity], entity
                    totals[entity] = float(state)
            return "unavailable" not in shown.values()

        async def switch_kettle(power_w):
            before = len(heard(hass))

            async def announced():
                return len(heard(hass)) > before

            await hass.set_value(KETTLE, power_w)
            await wait_for("the kettle's event", announced, 90)

        async def teach():
            name = f"Lamp {len(totals)}"
            assert await add_by_hand(hass, SPARES[len(totals) - 2], "lamp", name)
            totals[f"sensor.lamp_{len(totals)}_energy"] = 0.0

        await hass.add_integration()
        await wait_for("history", lambda: add_by_hand(hass, WALLBOX, "ev_charger", "Wallbox"))
        confirmed = time.time()
        assert await add_by_hand(hass, KETTLE, "kettle", "Kettle")
        # A new Home Assistant takes minutes to store its entity registry by itself.
        await hass.stop()

        # Cuts come soon after a start, a finish or a lesson, or while it is starting up.
        for deed in [partial(switch_kettle, 2000), partial(switch_kettle, 0), teach, None] * 5:
            await hass.start()
            if deed:
                await wait_for("the appliances", look, 30)
                await asyncio.sleep(rng.uniform(0, 2))
                await deed()
                await look()
            await asyncio.sleep(rng.exponential(0.7))
            await hass.kill()

        await hass.start()
        await wait_for("the appliances", look, 30)
        await hass.set_value(WALLBOX, 0)
        await teach()
        await wait_for("the appliances", look, 30)
        await hass.stop()

        # What was shown just before a cut may not have been recorded: a second or two each time.
        slack_kwh = CRASHES * 2 * WALLBOX_W / 3.6e6
        least_kwh = recorded_kwh(hass, confirmed)
        assert least_kwh - 0.005 <= totals["sensor.wallbox_energy"] <= least_kwh + slack_kwh
        assert least_kwh + slack_kwh < (time.time() - confirmed) * WALLBOX_W / 3.6e6
        said = [what for _, what, _ in heard(hass)]
        assert said[0::2] == ["started"] * 5
        assert len(said[1::2]) == 5 and "started" not in said[1::2]
        assert hass.errors() == []
