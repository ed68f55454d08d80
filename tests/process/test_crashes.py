"""Twenty power cuts at random moments."""

import asyncio
import sqlite3
import time
from contextlib import closing
from functools import partial

import numpy as np
import pytest

from custom_components.appliance_finder.engine import Home, Role, Sensor
from finder_tools.demo.client import wait_for
from finder_tools.trace import Trace
from tests.process.real import add_by_hand, heard, instance

ROUNDS = 2
WALLBOX, WALLBOX_W = "sensor.drive_power", 20_000
KETTLE = "sensor.worktop_power"
SPARES = [f"sensor.spare_{number}_power" for number in range(ROUNDS + 1)]


def busy_home(now):
    """A wallbox that reports each second, and idle plugs."""
    seconds = np.arange(4 * 3600.0)
    traces = {WALLBOX: Trace(now + seconds, WALLBOX_W + seconds % 2)}
    traces |= {plug: Trace(np.array([now]), np.zeros(1)) for plug in (KETTLE, *SPARES)}
    return Home(tuple(Sensor(plug, Role.PLUG) for plug in traces)), traces


def recorded_stretches(hass):
    """The times of the wallbox's first and last row, for each start that recorded any."""
    with closing(sqlite3.connect(hass.folder / "home-assistant_v2.db")) as database:
        rows = database.execute(
            "SELECT last_updated_ts, old_state_id FROM states JOIN states_meta USING (metadata_id)"
            " WHERE states_meta.entity_id = ? ORDER BY 1",
            (WALLBOX,),
        ).fetchall()
    stretches = []
    for when, earlier_row in rows:
        # The first row after a start follows no other.
        first = stretches.pop()[0] if earlier_row else when
        stretches.append((first, when))
    return stretches


def wallbox_kwh(stretches, since):
    return sum(max(end - max(start, since), 0) for start, end in stretches) * WALLBOX_W / 3.6e6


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

            # A kettle needs two seconds to count as on, and the cut may have lost the first ones.
            await asyncio.sleep(0 if power_w else 3)
            await hass.set_value(KETTLE, power_w)
            await wait_for("the kettle's event", announced)

        async def teach():
            name = f"Lamp {len(totals)}"
            assert await add_by_hand(hass, SPARES[len(totals) - 2], "lamp", name)
            totals[f"sensor.lamp_{len(totals)}_energy"] = 0.0

        await hass.add_integration()
        asked = time.time()
        await wait_for("history", lambda: add_by_hand(hass, WALLBOX, "ev_charger", "Wallbox"))
        confirmed = time.time()
        assert await add_by_hand(hass, KETTLE, "kettle", "Kettle")
        # A new Home Assistant takes minutes to store its entity registry by itself.
        await hass.stop()
        cuts = [time.time()]

        # Cuts come soon after a start, a finish or a lesson, or while it is starting up.
        for deed in [partial(switch_kettle, 2000), partial(switch_kettle, 0), teach, None] * ROUNDS:
            await hass.start()
            if deed:
                await wait_for("the appliances", look)
                await asyncio.sleep(rng.uniform(0, 2))
                await deed()
                await look()
            await asyncio.sleep(rng.exponential(0.7))
            await hass.kill()
            cuts.append(time.time())

        await hass.start()
        await wait_for("the appliances", look)
        await hass.set_value(WALLBOX, 0)
        await teach()
        await wait_for("the appliances", look)
        cuts.append(time.time())
        await hass.stop()

        # What was shown just before a cut may not have been recorded, but nothing came after it.
        recorded = recorded_stretches(hass)
        # The rows from before the first start follow no other either, and add no time.
        starts = {next(cut for cut in cuts if cut >= start): start for start, _ in recorded}
        up = [(start, cut) for cut, start in starts.items()]
        least_kwh, most_kwh = wallbox_kwh(recorded, confirmed), wallbox_kwh(up, asked)
        assert least_kwh - 0.005 <= totals["sensor.wallbox_energy"] <= most_kwh + 0.005
        assert most_kwh + 0.02 < wallbox_kwh([(confirmed, cuts[-1])], confirmed)
        said = [what for _, what, _ in heard(hass)]
        assert said[0::2] == ["started"] * ROUNDS
        assert len(said[1::2]) == ROUNDS and "started" not in said[1::2]
        assert hass.errors() == []
