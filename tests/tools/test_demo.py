import time

import numpy as np
import pytest

from custom_components.appliance_finder.engine import DAY_S, HOUR_S, Home, Role, Sensor
from finder_tools.demo.client import wait_for
from finder_tools.demo.energy import with_counters
from finder_tools.demo.homes import recorded_until
from finder_tools.demo.instance import Instance
from finder_tools.trace import Trace


def trace(*readings):
    return Trace(*np.array(readings, float).T)


def test_a_download_is_moved_to_end_now_and_then_plays_again():
    home = Home((Sensor("number.Tea", Role.PLUG, "tea"), Sensor("switch.tea", Role.PLUG)))
    traces = {"number.Tea": trace((0, 0), (60, 2000), (100, 1)), "switch.tea": trace((0, np.nan))}

    home, traces = recorded_until(5000, home, traces)

    assert [sensor.id for sensor in home.sensors] == ["sensor.tea"]
    assert traces["sensor.tea"].at(np.array([4959, 4960, 5000, 5061])).tolist() == [
        0,
        2000,
        1,
        2000,
    ]


def test_import_and_export_each_get_a_counter():
    home = Home((Sensor("sensor.grid", Role.MAINS),))
    grid = trace((0, 2000), (HOUR_S, -500), (2 * HOUR_S, 0))

    metered = with_counters(home, {"sensor.grid": grid})

    (source,) = metered.sources
    assert metered.traces[source["stat_energy_from"]].values[-1] == 2
    assert metered.traces[source["stat_energy_to"]].values[-1] == 0.5


@pytest.mark.process
async def test_sensors_have_a_past_and_keep_a_set_value_through_a_crash(tmp_path, socket_enabled):
    now, plug = time.time(), "sensor.shed_plug_power"
    home = Home((Sensor(plug, Role.PLUG, "Shed plug", "Shed"),))
    readings = trace((now - DAY_S / 2, 5), (now - HOUR_S, 7))

    async with Instance(tmp_path, home, {plug: readings}) as hass:
        path = f"/api/history/period?filter_entity_id={plug}"
        (past,) = await wait_for("history", lambda: hass.client.request("GET", path))
        assert [row["state"] for row in past][:2] == ["5.0", "7.0"]

        await hass.set_value(plug, 900)
        assert (await hass.client.states())[plug]["state"] == "900"
        await hass.kill()
        await hass.start()

        assert (await hass.client.states())[plug]["state"] == "900"
        assert not hass.errors()
