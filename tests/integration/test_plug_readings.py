"""What a user sees of an appliance, however its plug reports."""

import asyncio

import pytest
from homeassistant.const import EVENT_STATE_CHANGED
from pytest_homeassistant_custom_component.common import async_capture_events

from tests.integration.house import HOUR, MINUTE, PLUG, heard

RUNNING = "binary_sensor.kettle_running"
ENERGY = "sensor.kettle_energy"
ACTIVITY = "event.kettle_activity"


async def test_a_run_ends_by_timer_after_one_last_zero(house):
    await house.with_kettle()
    calls = await house.automation(ACTIVITY)
    await house.wait(6 * HOUR)

    house.set(PLUG, 2000)
    await house.wait(3 * MINUTE, step=5)
    assert house.state(RUNNING) == "on"
    house.set(PLUG, 0)
    await house.wait(MINUTE, step=5)

    assert house.state(RUNNING) == "off"
    assert heard(calls) == ["started", "finished"]
    assert calls[1].data == {"event_type": "finished", "duration_s": 180, "energy_kwh": 0.1}
    assert house.number(ENERGY) == 0.1
    assert house.number("sensor.kettle_last_run_energy") == 0.1
    assert house.number("sensor.kettle_last_run_duration") == 3


async def test_a_reader_that_gives_up_takes_no_event_with_it(house):
    await house.with_kettle()
    calls = await house.automation(ACTIVITY)
    house.set(PLUG, 2000)
    await house.wait(MINUTE)
    house.set(PLUG, 0)
    house.freezer.tick(MINUTE)
    # As the panel does when it is closed, before the timer has come round.
    read = house.entry.runtime_data.async_read(lambda engine: None)
    asyncio.Task(read, loop=house.hass.loop, eager_start=True).cancel()
    await house.wait(MINUTE)
    assert heard(calls) == ["started", "finished"]


async def test_repeated_values_change_nothing(house):
    await house.with_kettle()
    calls = await house.automation(ACTIVITY)
    for power_w in [0] * 5 + [2000] * 3 + [0] * 5:
        house.set(PLUG, power_w)
        await house.wait(MINUTE)
    assert heard(calls) == ["started", "finished"]
    assert house.number(ENERGY) == 0.1


async def test_silence_holds_the_last_value(house):
    await house.with_kettle()
    house.set(PLUG, 1000)
    await house.wait(30 * MINUTE, step=60)
    assert house.state(RUNNING) == "on"
    house.set(PLUG, 0)
    await house.wait(MINUTE)
    assert house.number(ENERGY) == 0.5


@pytest.mark.parametrize("value", ["unavailable", "unknown", "nan", "inf", "error", 65535])
async def test_a_short_drop_out_is_unavailable_and_does_not_split_the_run(house, value):
    await house.with_kettle()
    calls = await house.automation(ACTIVITY)
    await house.run(PLUG, 2000, 90, then=value)
    assert house.state(RUNNING) == "unavailable"
    assert house.state(ACTIVITY) != "unavailable"
    await house.wait(30)
    await house.run(PLUG, 2000, 90)
    await house.wait(MINUTE)

    assert heard(calls) == ["started", "finished"]
    assert house.number(ENERGY) == 0.1


async def test_a_finish_on_reconnect_reaches_an_automation(house, caplog):
    caplog.set_level("INFO")
    await house.with_kettle()
    calls = await house.automation(ACTIVITY)
    await house.run(PLUG, 2000, 180, then=None)
    await house.wait(HOUR)
    assert heard(calls) == ["started"]
    assert caplog.text.count(f"{RUNNING} is unavailable") == 1
    house.set(PLUG, 0)
    await house.wait(5 * MINUTE)
    assert heard(calls) == ["started", "finished"]
    assert house.number(ENERGY) == 0.1


async def test_a_change_of_unit_changes_nothing_live_or_in_history(house):
    await house.with_kettle()
    await house.run(PLUG, 2000, 180)
    house.set(PLUG, 0, unit="kW")
    await house.run(PLUG, 2, 180)
    await house.stop()
    await house.run(PLUG, 2, 180)
    house.set(PLUG, 0, unit="W")
    await house.run(PLUG, 2000, 180)
    await house.start()
    assert house.number(ENERGY) == 0.4


async def test_the_plugs_own_counter_is_believed_but_not_its_reset(house):
    counter = "sensor.worktop_plug_energy"
    house.sensor(counter, device="Worktop plug", kind="energy", unit="Wh")
    house.set(counter, 5000)
    await house.with_kettle()
    await house.run(PLUG, 2000, 180)
    house.set(counter, 5110)
    await house.wait(HOUR)
    assert house.number(ENERGY) == 0.11
    for glitch in (0, 5110, 0):
        house.set(counter, glitch)
        await house.wait(HOUR)
    assert house.number(ENERGY) == 0.11


async def test_a_plug_that_reports_each_second_causes_few_writes(house):
    await house.with_kettle()
    changes = async_capture_events(house.hass, EVENT_STATE_CHANGED)
    for second in range(600):
        house.set(PLUG, 2000 + second % 7)
        await house.wait(1)
    ours = [event for event in changes if event.data["entity_id"] != PLUG]
    assert 2 <= len(ours) <= 8


async def test_one_plug_sending_nonsense_gets_a_repair_and_harms_no_other(house):
    broken = "sensor.broken_plug_power"
    house.sensor(broken)
    await house.with_kettle()
    for attempt in range(12):
        house.set(broken, 1e6 + attempt)
    await house.run(PLUG, 2000, 180)
    await house.wait(4 * HOUR)

    assert house.repairs()["nonsense"].translation_placeholders["sensor"] == "Broken plug"
    assert house.number(ENERGY) == 0.1
    assert house.number("sensor.appliance_finder_other_energy") == 0
    await house.wait(24 * HOUR)
    assert house.repairs() == {}


async def test_a_counter_that_runs_ten_times_too_fast_gets_a_repair_with_its_name(house):
    counter = "sensor.worktop_plug_energy"
    house.sensor(counter, device="Worktop plug", kind="energy", unit="kWh")
    house.set(counter, 0)
    await house.with_kettle()
    for boil in range(1, 8):
        await house.run(PLUG, 2000, 180)
        house.set(counter, boil)
        await house.wait(HOUR)
    assert house.number(ENERGY) == 0.7
    named = house.repairs()["wrong_counter"].translation_placeholders["sensor"]
    assert named == house.hass.states.get(counter).name == "worktop plug energy"
