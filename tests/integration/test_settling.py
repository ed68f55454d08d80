"""The Energy sensor of an appliance in the mains, which counts a run once it has settled."""

import numpy as np
import pytest
from homeassistant.core import callback
from homeassistant.helpers.event import async_track_state_change_event

from finder_tools.replay import merge
from finder_tools.trace import Trace
from tests.integration.house import DAY, HOUR, MAINS, T0
from tests.integration.test_energy_dashboard import bars

ENERGY = "sensor.pump_energy"
PUMP_W, RUN_S, EVERY_S = 5500, 120, 5 * HOUR
RUN_KWH = PUMP_W * RUN_S / 3.6e6


async def test_it_counts_each_new_run_once_and_never_the_past(house):
    times = T0 + np.arange(0, 4 * DAY, 30.0)
    pump_w = PUMP_W * ((times - T0 - HOUR) % EVERY_S < RUN_S)
    mains = Trace(times, 200.0 + np.arange(len(times)) % 2 + pump_w)

    async def play(from_hour, until_hour):
        part = mains.between(T0 + from_hour * HOUR, T0 + until_hour * HOUR)
        await house.play(merge({MAINS: part}))

    house.sensor(MAINS)
    await play(0, 60)
    await house.install(mains=[MAINS])
    await house.answer(*await house.cards(), kind="pump")
    shown = [house.number(ENERGY)]
    async_track_state_change_event(
        house.hass, ENERGY, callback(lambda event: shown.append(event.data["new_state"].state))
    )

    # It runs in hours 61, 66 and 71. A restart comes before the second run has settled.
    await play(60.01, 65)
    assert house.number(ENERGY) == pytest.approx(RUN_KWH, rel=0.05)
    await play(65, 66.25)
    await house.stop()
    await house.start()
    await play(66.26, 75)

    values = [float(it) for it in shown if it != "unavailable"]
    assert values[0] == 0
    assert values[-1] == pytest.approx(3 * RUN_KWH, rel=0.05)
    assert 0 <= min(np.diff(values)) <= max(np.diff(values)) < 1.05 * RUN_KWH
    new = {hour: kwh for hour, kwh in (await bars(house, "Pump")).items() if hour > 60}
    assert new == pytest.approx(dict.fromkeys((61, 66, 71), RUN_KWH), abs=0.01)
