"""The system clock is wrong, in either direction, at the start or later."""

from unittest.mock import patch

import pytest
from homeassistant.components.repairs import repairs_flow_manager
from homeassistant.const import EVENT_HOMEASSISTANT_STARTED
from homeassistant.core import CoreState
from homeassistant.helpers.recorder import get_instance
from homeassistant.setup import async_setup_component
from homeassistant.util.dt import utcnow

from tests.integration.house import DAY, DOMAIN, HOUR, MINUTE, PLUG, T0, House, heard
from tests.integration.test_energy_dashboard import bars, boil, rows

ENERGY, ACTIVITY = "sensor.kettle_energy", "event.kettle_activity"


async def with_past(house):
    await house.with_kettle()
    calls = await house.automation(ACTIVITY)
    await boil(house, 1)
    await boil(house, 3)
    return calls


async def brief_boil(house):
    await house.run(PLUG, 2000, 180)
    await house.wait(MINUTE)


@pytest.mark.parametrize("error_s", [-2 * DAY, -20_000 * DAY])
async def test_a_start_with_the_clock_behind_waits_for_it_and_loses_nothing(house, error_s):
    calls = await with_past(house)
    await house.stop()
    await boil(house, 5)
    house.clock_error_s = error_s
    await house.start()
    await brief_boil(house)
    assert house.state(ENERGY) == "unavailable"
    house.clock_error_s = 0
    await house.wait(4, step=2)
    await house.wait(HOUR)

    assert house.repairs() == {}
    assert await bars(house, "Kettle") == {1: 0.2, 3: 0.2, 5: 0.2, 6: 0.1}
    assert house.number(ENERGY) == 0.7
    assert heard(calls) == ["started", "finished"] * 3


async def test_nothing_is_invented_when_the_clock_was_set_before_the_integration_started(house):
    await house.with_kettle()
    await house.run(PLUG, 2000, 180, then=2000.5)
    await house.stop()
    # The machine is off for two days, but starts at the time at which it stopped.
    await house.restart_recorder()
    get_instance(house.hass).recorder_runs_manager._recording_start = utcnow()
    house.set(PLUG, 2000)
    await house.wait(2 * DAY)
    house.hass.set_state(CoreState.not_running)
    booted_at = "custom_components.appliance_finder.sources.history.booted_at"
    with patch(booted_at, return_value=utcnow().timestamp() - 30):
        await house.start()
        house.hass.set_state(CoreState.running)
        house.hass.bus.async_fire(EVENT_HOMEASSISTANT_STARTED)
        await house.settle()
    assert house.number(ENERGY) == pytest.approx(0.1, abs=0.003)


async def test_a_clock_that_stays_behind_stops_nothing_and_changes_no_recorded_hour(house):
    calls = await with_past(house)
    await house.stop()
    house.clock_error_s = -3 * DAY
    await house.start()
    await house.wait(6 * MINUTE, step=MINUTE)
    await brief_boil(house)
    await house.wait(2 * HOUR)
    assert list(house.repairs()) == ["clock_behind"]
    assert heard(calls) == ["started", "finished"] * 3
    assert await bars(house, "Kettle") == {1: 0.2, 3: 0.2}

    house.clock_error_s = 0
    await house.wait(HOUR, step=HOUR / 2)
    assert house.repairs() == {}
    assert await bars(house, "Kettle") == {1: 0.2, 3: 0.2, 4: 0.1}


@pytest.mark.parametrize(
    ("ahead_s", "stop"),
    [(2 * HOUR + 77, None), (40 * DAY, None), (40 * DAY, House.stop), (3650 * DAY, House.stop)],
)
async def test_a_clock_that_runs_ahead_for_a_while_leaves_no_trace(house, ahead_s, stop):
    calls = await with_past(house)
    house.clock_error_s = ahead_s
    await house.wait(MINUTE)
    await brief_boil(house)
    await house.wait(HOUR + 20 * MINUTE)
    if stop:
        await stop(house)
    house.clock_error_s = 0
    await (house.start() if stop else house.wait(MINUTE))
    await boil(house, 7)

    assert house.repairs() == {}
    assert heard(calls) == ["started", "finished"] * 4
    assert house.number(ENERGY) == 0.7
    assert await bars(house, "Kettle") == {1: 0.2, 3: 0.2, 4: 0.1, 7: 0.2}
    assert max(it["start"] for it in await rows(house, "Kettle")) == T0 + 7 * HOUR
    runs = await house.entry.runtime_data.async_read(lambda it: it.runs(*it.appliance_ids()))
    assert [(it.start - T0) // HOUR for it in runs] == [1, 3, 4, 7]


async def test_a_start_with_the_clock_ahead_is_taken_back_when_it_is_set(house):
    await with_past(house)
    await house.stop()
    house.clock_error_s = 400 * DAY
    await house.restart_recorder()
    await house.start()
    await brief_boil(house)
    house.clock_error_s = 0
    await boil(house, 7)
    assert house.repairs() == {}
    assert await bars(house, "Kettle") == {1: 0.2, 3: 0.2, 4: 0.1, 7: 0.2}


@pytest.mark.parametrize("jump_s", [-HOUR, 40, DAY, 3650 * DAY])
async def test_a_run_carries_on_across_a_jump(house, jump_s):
    await house.with_kettle()
    calls = await house.automation(ACTIVITY)
    house.set(PLUG, 2000)
    await house.wait(90)
    house.clock_error_s = jump_s
    await house.wait(30)
    await house.run(PLUG, 2000, 60)
    await house.wait(20 * MINUTE)
    assert house.number(ENERGY) == pytest.approx(0.1, abs=0.001)
    assert heard(calls) == ["started", "finished"]
    assert calls[1].data["duration_s"] == 180


async def test_the_user_can_say_that_a_clock_was_ahead_from_the_beginning(house):
    house.clock_error_s = 30 * DAY
    await with_past(house)
    house.clock_error_s = 0
    await house.wait(10 * MINUTE, step=5 * MINUTE)
    assert list(house.repairs()) == ["clock_behind"]

    assert await async_setup_component(house.hass, "repairs", {})
    flows = repairs_flow_manager(house.hass)
    form = await flows.async_init(DOMAIN, data={"issue_id": "clock_behind"})
    await flows.async_configure(form["flow_id"], {})
    await boil(house, 7)
    assert house.repairs() == {}
    assert await bars(house, "Kettle") == {1: 0.2, 3: 0.2, 7: 0.2}


async def test_a_new_time_zone_is_followed(house):
    await house.with_kettle()
    await house.hass.config.async_update(time_zone="Asia/Tokyo")
    await house.wait(6, step=3)
    overview = await house.entry.runtime_data.async_read(lambda engine: engine.overview())
    assert overview.time_zone == "Asia/Tokyo"
