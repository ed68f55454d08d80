"""A sensor's identity and role change, and it goes and comes back."""

import numpy as np
import pytest
from homeassistant.helpers import entity_registry as er

from finder_tools.trace import Trace
from tests.integration.house import DAY, HOUR, MAINS, MINUTE, PLUG, T0, heard, suggested
from tests.integration.test_energy_dashboard import bars, boil

SPARE = "sensor.spare_plug_power"
ENERGY, ACTIVITY = "sensor.kettle_energy", "event.kettle_activity"


async def total_kwh(house):
    hours = await house.entry.runtime_data.async_read(lambda engine: engine.hours())
    return sum(it.sum() for it in hours.kwh.values())


async def metered_boil(house, hour):
    start = T0 + hour * HOUR + 10 * MINUTE
    on, off = ([(at, PLUG, w), (at, MAINS, w + 100)] for at, w in ((start, 2000), (start + 360, 0)))
    await house.play(on + off)
    await house.wait(HOUR)


@pytest.mark.parametrize("away_s", [5, HOUR])
@pytest.mark.parametrize("which", [PLUG, MAINS])
async def test_a_sensor_that_is_paired_again_carries_on_as_before(house, which, away_s):
    house.sensor(MAINS)
    house.sensor(PLUG)
    await house.install(mains=[MAINS], plug=[PLUG])
    await house.add_by_hand(PLUG, "kettle")
    calls = await house.automation(ACTIVITY)
    await metered_boil(house, 1)
    await house.pair_again(which, away_s)
    await metered_boil(house, 5)
    await house.stop()
    await house.start()
    await metered_boil(house, 7)

    assert suggested(await house.reconfiguration()) == {"mains": [MAINS], "plug": [PLUG]}
    assert house.repairs().keys() <= {"slow_meter"}
    assert heard(calls) == ["started", "finished"] * 3
    assert await bars(house, "Kettle") == {1: 0.2, 5: 0.2, 7: 0.2}
    assert house.number(ENERGY) == 0.6
    unseen_kwh = 0.1 * away_s / HOUR * (which == MAINS)
    assert await total_kwh(house) == pytest.approx(0.6 + 0.71 - unseen_kwh, abs=0.02)


async def test_a_plug_that_is_paired_under_another_name_and_then_renamed_is_the_same(house):
    await house.with_kettle()
    await boil(house, 1)
    house.sensor(SPARE)
    await house.wait(6, step=3)
    registry = er.async_get(house.hass)
    registry.async_remove(PLUG)
    for entity_id in (PLUG, SPARE):
        house.hass.states.async_remove(entity_id)
    registry.async_update_entity(SPARE, new_entity_id=PLUG)
    house.set(PLUG, 0)
    await house.wait(6, step=3)
    await boil(house, 3)
    assert await bars(house, "Kettle") == {1: 0.2, 3: 0.2}
    assert await total_kwh(house) == pytest.approx(0.4)
    assert house.repairs() == {}


@pytest.mark.parametrize("while_stopped", [False, True])
async def test_a_plug_that_is_made_the_mains_is_the_mains_with_its_history(house, while_stopped):
    factor = "sensor.meter_power_factor"
    house.sensor(MAINS)
    house.sensor(factor, "Meter", kind="power_factor", unit="")
    house.sensor(PLUG)
    await house.install(plug=[MAINS, PLUG])
    await metered_boil(house, 1)
    if while_stopped:
        await house.stop()
    await house.reconfigure(mains=[MAINS], plug=[PLUG])
    await (house.start() if while_stopped else house.wait(6, step=3))
    await house.wait(HOUR)
    house.set(factor, 0.9)
    await metered_boil(house, 4)
    assert house.number("sensor.appliance_finder_other_power") + house.number(
        "sensor.appliance_finder_always_on_power"
    ) == pytest.approx(100, abs=1)
    assert await total_kwh(house) == pytest.approx(0.4 + 0.41, abs=0.02)


@pytest.mark.parametrize("with_mains", [False, True])
async def test_what_a_plug_measured_while_it_was_taken_out_is_read_from_history(house, with_mains):
    mains = [MAINS] if with_mains else []
    for entity_id in (MAINS, PLUG, SPARE):
        house.sensor(entity_id)
    await house.install(mains=mains, plug=[PLUG, SPARE])
    await house.add_by_hand(PLUG, "kettle")
    await metered_boil(house, 1)
    await house.reconfigure(mains=mains, plug=[SPARE])
    await house.wait(6, step=3)
    await metered_boil(house, 3)
    await house.wait(3 * HOUR)
    await house.reconfigure(mains=mains, plug=[PLUG, SPARE])
    await house.wait(6, step=3)
    await metered_boil(house, 9)

    assert await bars(house, "Kettle") == {1: 0.2, 3: 0.2, 9: 0.2}
    assert house.number(ENERGY) == pytest.approx(0.6, abs=0.005)
    runs = await house.entry.runtime_data.async_read(lambda it: it.runs(*it.appliance_ids()))
    assert [(it.start - T0) // HOUR for it in runs] == [1, 3, 9]


async def test_a_plug_that_is_taken_out_in_mid_run_cancels_it(house):
    house.sensor(SPARE)
    await house.with_kettle()
    calls = await house.automation(ACTIVITY)
    house.set(PLUG, 2000)
    await house.wait(MINUTE)
    await house.reconfigure(plug=[SPARE])
    await house.wait(6, step=3)
    assert heard(calls) == ["started", "cancelled"]


async def test_without_its_mains_it_is_a_home_of_plugs_until_that_comes_back(house):
    times = T0 + np.arange(0, 6 * DAY, 40.0)
    loads_w = sum(
        w * ((times - T0 - at * HOUR) % (12 * HOUR) < 400) for w, at in ((8500, 7), (5000, 2))
    )
    meter = Trace(times, 200.0 + np.arange(len(times)) % 2 + loads_w)
    house.sensor(MAINS)
    house.sensor(PLUG)
    await house.live_through({MAINS: meter.between(T0, T0 + 5 * DAY)})
    await house.install(mains=[MAINS], plug=[PLUG])
    cards = await house.cards()
    (shower,) = (it for it in cards if "shower" in it or "8.5 kW" in it)
    assert len(cards) == 2
    await house.answer(shower, kind="shower", name="Shower")

    await house.reconfigure(plug=[PLUG])
    house.set(PLUG, 60)
    assert await house.cards() == {}
    await house.wait(MINUTE)
    assert house.number("sensor.appliance_finder_other_power") == 60
    assert house.state("binary_sensor.shower_running") == "unavailable"
    house.set(PLUG, 0)
    await house.live_through({MAINS: meter.between(T0 + 5.1 * DAY, T0 + 6 * DAY)})

    await house.reconfigure(mains=[MAINS], plug=[PLUG])
    # Its usual length is taken from one more day of runs.
    assert [it.partition(" that runs")[0] for it in await house.cards()] == ["A load of 5.0 kW"]
    await house.wait(HOUR)
    assert house.state("binary_sensor.shower_running") == "off"
    assert await bars(house, "Shower") == pytest.approx(
        dict.fromkeys(range(7, 144, 12), 0.94), abs=0.02
    )
