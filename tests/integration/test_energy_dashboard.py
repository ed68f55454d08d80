"""The hourly statistics, and the appliances' entries on the Energy dashboard."""

import pytest
from homeassistant.components.energy.data import async_get_manager
from homeassistant.components.recorder import get_instance
from homeassistant.components.recorder.statistics import (
    async_list_statistic_ids,
    statistics_during_period,
)
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers import device_registry as dr
from homeassistant.util.dt import utc_from_timestamp

from tests.integration.house import DAY, HOUR, MAINS, MINUTE, PLUG, T0

SPARE = "sensor.spare_plug_power"
COUNTER = "sensor.worktop_plug_energy"


async def statistics(house):
    """Our statistics' ids, by name."""
    await house.recorded()
    listed = await async_list_statistic_ids(house.hass)
    return {it["name"]: it["statistic_id"] for it in listed if it["source"] == "appliance_finder"}


async def bars(house, name):
    """The dashboard's bars that are not zero: kWh by hours since the start."""
    statistic = (await statistics(house))[name]
    rows = await get_instance(house.hass).async_add_executor_job(
        statistics_during_period,
        *(house.hass, utc_from_timestamp(0), None, {statistic}, "hour", None, {"change"}),
    )
    kwh = {round((it["start"] - T0) / HOUR): round(it["change"], 2) for it in rows[statistic]}
    return {hour: it for hour, it in kwh.items() if it}


async def boil(house, hour, plug=PLUG):
    """Use 0.2 kWh in an hour, and wait for that hour to end."""
    start = T0 + hour * HOUR + 10 * MINUTE
    await house.play([(start, plug, 2000), (start + 6 * MINUTE, plug, 0)])
    await house.wait(HOUR)


async def listed(house, entries=None):
    manager = await async_get_manager(house.hass)
    if entries is not None:
        await manager.async_update({"device_consumption": entries})
    return manager.data["device_consumption"]


async def with_two(house):
    house.sensor(SPARE)
    await house.with_kettle()
    await house.add_by_hand(SPARE, "toaster")


async def merge(house):
    keep, other = house.device("Kettle").id, house.device("Toaster").id
    await house.act("merge", device_id=keep, other_device_id=other)


async def test_the_past_and_new_energy_are_in_the_hours_in_which_they_were_used(house):
    house.sensor(PLUG)
    await boil(house, 2)
    await boil(house, 30)
    await house.install()
    await house.add_by_hand(PLUG, "kettle")
    assert await bars(house, "Kettle") == {2: 0.2, 30: 0.2}

    await house.stop()
    await house.start()
    await boil(house, 33)
    assert await bars(house, "Kettle") == {2: 0.2, 30: 0.2, 33: 0.2}


async def test_a_rejected_run_leaves_its_hour_and_makes_no_negative_bar(house):
    await house.with_kettle()
    for hour in (1, 3, 5):
        await boil(house, hour)

    time = utc_from_timestamp(T0 + 3 * HOUR + 12 * MINUTE)
    await house.act("reject_run", device_id=house.device("Kettle").id, time=time)

    assert await bars(house, "Kettle") == {1: 0.2, 5: 0.2}


async def test_hours_that_have_left_the_ledger_are_kept_also_through_a_merge(house):
    await with_two(house)
    await boil(house, 1)
    await boil(house, 3, SPARE)
    await house.wait(32 * DAY, step=16 * DAY)
    await boil(house, 800, SPARE)
    assert await bars(house, "Toaster") == {3: 0.2, 800: 0.2}

    await merge(house)
    await boil(house, 803)

    assert await bars(house, "Kettle") == {1: 0.2, 3: 0.2, 800: 0.2, 803: 0.2}
    assert list(await statistics(house)) == ["Kettle"]


async def test_losing_what_was_learnt_and_the_history_does_not_wipe_the_past(house, tmp_path):
    await house.with_kettle()
    await boil(house, 1)
    await house.wait(DAY)
    await boil(house, 30)
    await house.stop()
    for path in tmp_path.glob(".storage/appliance_finder*"):
        path.unlink()
    purge = {"keep_days": 0}
    await house.hass.services.async_call("recorder", "purge", purge, blocking=True)
    await house.recorded()
    await house.start()
    await boil(house, 33)

    assert await bars(house, "Kettle") == {1: 0.2, 30: 0.2, 33: 0.2}


async def test_a_renamed_appliance_is_renamed_on_the_dashboard(house):
    await house.with_kettle()
    dr.async_get(house.hass).async_update_device(house.device("Kettle").id, name_by_user="Tea")
    await house.wait(6 * MINUTE)

    assert list(await statistics(house)) == ["Tea"]


async def test_the_users_entries_are_kept_and_a_second_press_adds_nothing(house):
    await house.with_kettle()
    own = {"stat_consumption": "sensor.pool_energy", "name": "Pool"}
    await listed(house, [own])

    await house.act("add_to_energy_dashboard")
    await house.act("add_to_energy_dashboard")

    assert await listed(house) == [own, {"stat_consumption": (await statistics(house))["Kettle"]}]


@pytest.mark.parametrize("how", ["counter", "power", "integral", "strip"])
async def test_an_appliance_goes_inside_its_plug_when_that_is_listed(house, how):
    entry = {"stat_consumption": COUNTER}
    if how == "power":
        entry["stat_rate"] = PLUG
    elif how == "integral":
        house.hass.states.async_set(COUNTER, "1", {"source": PLUG})
    elif how == "strip":
        entry = {"stat_consumption": "sensor.strip_energy"}
        house.sensor("sensor.second_outlet_power", device="Worktop plug")
    if how in ("counter", "strip"):
        house.sensor(entry["stat_consumption"], "Worktop plug", kind="energy", unit="kWh")
    await listed(house, [entry])
    await with_two(house)

    await house.act("add_to_energy_dashboard")

    ids = await statistics(house)
    assert await listed(house) == [
        entry,
        {"stat_consumption": ids["Kettle"], "included_in_stat": entry["stat_consumption"]},
        {"stat_consumption": ids["Toaster"]},
    ]


async def test_an_appliance_whose_own_sensor_is_listed_is_not_added_again(house):
    await house.with_kettle()
    entries = await listed(house, [{"stat_consumption": "sensor.kettle_energy"}])

    await house.act("add_to_energy_dashboard")

    assert await listed(house) == entries


async def test_its_days_on_a_plug_do_not_count_twice_once_the_mains_takes_over(house):
    house.sensor(MAINS)
    house.sensor(PLUG)
    house.sensor(COUNTER, "Worktop plug", kind="energy", unit="kWh")
    await listed(house, [{"stat_consumption": COUNTER}])
    await house.install(mains=[MAINS], plug=[PLUG])
    await house.add_by_hand(PLUG, "kettle")
    await house.act("add_to_energy_dashboard")

    house.set(PLUG, None)
    await house.wait(7 * HOUR)

    assert (await listed(house))[1]["included_in_stat"] == COUNTER


async def test_a_plug_that_is_listed_later_and_then_removed_is_followed(house):
    house.sensor(COUNTER, "Worktop plug", kind="energy", unit="kWh")
    await house.with_kettle()
    await house.act("add_to_energy_dashboard")
    (kettle,) = await listed(house)

    await listed(house, [kettle, {"stat_consumption": COUNTER}])
    await house.wait(6 * MINUTE)
    inside, _ = await listed(house)
    assert inside["included_in_stat"] == COUNTER

    await listed(house, [inside])
    await house.wait(6 * MINUTE)
    assert await listed(house) == [kettle]


async def test_a_deleted_appliance_leaves_the_dashboard(house):
    await with_two(house)
    await house.act("add_to_energy_dashboard")

    await house.act("forget", device_id=house.device("Kettle").id)

    assert await listed(house) == [{"stat_consumption": (await statistics(house))["Toaster"]}]


@pytest.mark.parametrize("before", [["Kettle", "Toaster"], ["Toaster"]])
async def test_merged_appliances_are_listed_once(house, before):
    await with_two(house)
    ids = await statistics(house)
    await listed(house, [{"stat_consumption": ids[name]} for name in before])

    await merge(house)

    assert await listed(house) == [{"stat_consumption": ids["Kettle"]}]


async def test_without_a_recorder_it_says_why_not(house_without_recorder):
    await house_without_recorder.with_kettle()

    with pytest.raises(ServiceValidationError, match="needs the recorder"):
        await house_without_recorder.act("add_to_energy_dashboard")
