"""The hourly statistics, and the appliances' entries on the Energy dashboard."""

import numpy as np
import pytest
from homeassistant.components.energy.data import async_get_manager
from homeassistant.components.recorder import get_instance
from homeassistant.components.recorder.models import StatisticMeanType
from homeassistant.components.recorder.statistics import (
    async_add_external_statistics,
    async_list_statistic_ids,
    statistics_during_period,
)
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers import device_registry as dr
from homeassistant.util.dt import utc_from_timestamp

from custom_components.appliance_finder.energy.statistic_ids import async_listed
from finder_tools.replay import merge as interleave
from finder_tools.trace import Trace
from tests.integration.house import DAY, DOMAIN, HOUR, MAINS, MINUTE, PLUG, T0
from tests.integration.test_cards import CARD, used, with_card

SPARE = "sensor.spare_plug_power"
COUNTER = "sensor.worktop_plug_energy"


async def statistics(house):
    """The ids of the appliances' statistics, by name."""
    await house.recorded()
    listed = await async_list_statistic_ids(house.hass)
    ours = (it for it in listed if it["source"] == DOMAIN)
    return {it["name"]: it["statistic_id"] for it in ours if "Appliance Finder" not in it["name"]}


async def rows(house, name):
    statistic = (await statistics(house))[name]
    found = await get_instance(house.hass).async_add_executor_job(
        statistics_during_period,
        *(house.hass, utc_from_timestamp(0), None, {statistic}, "hour", None, {"change"}),
    )
    return found.get(statistic, [])


async def bars(house, name):
    """The dashboard's bars that are not zero: kWh by hours since the start."""
    found = await rows(house, name)
    kwh = {round((it["start"] - T0) / HOUR): round(it["change"], 2) for it in found}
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
    await house.settle()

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


BOTH_PLUGS = [
    {"stat_consumption": COUNTER, "stat_rate": PLUG},
    {"stat_consumption": "sensor.spare_energy", "stat_rate": SPARE},
]


async def inside(house):
    """The upstream device of each of our entries, by name."""
    names = {statistic: name for name, statistic in (await statistics(house)).items()}
    ours = (it for it in await listed(house) if it["stat_consumption"] in names)
    return {names[it["stat_consumption"]]: it.get("included_in_stat") for it in ours}


async def test_an_appliance_that_moves_between_listed_plugs_is_inside_each_for_its_days(house):
    house.sensor(SPARE)
    await listed(house, BOTH_PLUGS)
    await with_card(house)
    await house.answer(CARD, kind="kettle")
    await house.act("add_to_energy_dashboard")
    await house.wait(HOUR)
    before = await bars(house, "Kettle")
    await house.play(interleave({SPARE: used("kettle", 3.2, 6)}))
    await house.answer("Has Kettle moved to Spare plug?", next_step_id="moved")
    await house.wait(HOUR)

    part = "Kettle (Spare plug)"
    assert await inside(house) == {"Kettle": COUNTER, part: "sensor.spare_energy"}
    assert await bars(house, "Kettle") == before
    after = await bars(house, part)
    moved_kwh = used("kettle", 3.2, 6).means(T0, HOUR, 150).sum() / 1000
    assert sum(after.values()) == pytest.approx(moved_kwh, rel=0.05)

    # With the second plug off the dashboard, there is no need for two.
    await listed(house, [it for it in await listed(house) if it != BOTH_PLUGS[1]])
    await house.wait(6 * MINUTE)
    assert await inside(house) == {"Kettle": COUNTER}
    assert await bars(house, "Kettle") == before | after
    assert list(await statistics(house)) == ["Kettle"]


async def test_appliances_on_two_listed_plugs_stay_inside_them_when_merged(house):
    await listed(house, BOTH_PLUGS)
    await with_two(house)
    await house.act("add_to_energy_dashboard")
    await boil(house, 1)
    await boil(house, 3, SPARE)
    await house.wait(32 * DAY, step=16 * DAY)
    await merge(house)
    await boil(house, 800, SPARE)

    part = "Kettle (Spare plug)"
    assert await inside(house) == {"Kettle": COUNTER, part: "sensor.spare_energy"}
    assert await bars(house, "Kettle") == {1: 0.2}
    assert await bars(house, part) == {3: 0.2, 800: 0.2}


async def list_meters(house, **meters):
    """List meters that have only hourly energy, in Wh."""
    for name, kwh in meters.items():
        metadata = {
            "source": "test",
            "statistic_id": f"test:{name}",
            "name": name.capitalize(),
            "has_sum": True,
            "mean_type": StatisticMeanType.NONE,
            "unit_class": "energy",
            "unit_of_measurement": "Wh",
        }
        rows = [
            {"start": utc_from_timestamp(T0 + hour * HOUR), "sum": 1000 * total}
            for hour, total in enumerate(np.cumsum(kwh).tolist())
        ]
        async_add_external_statistics(house.hass, metadata, rows)
    await house.recorded()
    before = await async_listed(house.hass)
    await listed(house, [*before, *({"stat_consumption": f"test:{it}"} for it in meters)])
    await house.settle()


def choices(form):
    (field,) = form["data_schema"].schema.values()
    return [it["label"] for it in field.config["options"]]


async def test_a_load_in_the_mains_goes_inside_a_listed_meter_only_when_the_user_says_so(house):
    times = T0 + np.arange(0, 6 * DAY, 20.0)
    pump_w = 5500.0 * ((times - T0 - HOUR) % (5 * HOUR) < 120)
    mains = Trace(times, 200 + np.arange(len(times)) % 2 + pump_w)
    kwh = pump_w.reshape(-1, 180).mean(axis=1) / 1000
    await list_meters(house, circuit=kwh + 0.05, own=kwh, other=np.roll(kwh, 2) + 0.002)
    house.sensor(MAINS)
    await house.live_through({MAINS: mains})
    await house.install(mains=[MAINS])
    await house.answer(*await house.cards(), kind="pump")

    await house.act("add_to_energy_dashboard")
    assert await inside(house) == {"Pump": None}

    form = await house.open_repair("maybe_behind")
    assert form["description_placeholders"] == {"appliance": "Pump"}
    assert choices(form) == ["Own", "Circuit", "None of these"]
    await house.submit_repair(form, meter="test:own")
    assert await inside(house) == {"Pump": "test:own"}
    assert house.repairs() == {}


async def test_a_meter_that_is_ruled_out_is_not_asked_about_again_but_a_new_one_is(house):
    await house.with_kettle()
    await boil(house, 1)
    await house.act("add_to_energy_dashboard")
    assert house.repairs() == {}

    await list_meters(house, kitchen=[0.3, 0.5])
    await house.submit_repair(await house.open_repair("maybe_behind"), meter="none")
    await house.act("change_kind", device_id=house.device("Kettle").id, kind="toaster")
    await house.stop()
    await house.start()
    assert house.repairs() == {}
    assert await inside(house) == {"Kettle": None}

    await list_meters(house, upstairs=[0.3, 0.4])
    assert choices(await house.open_repair("maybe_behind")) == ["Upstairs", "None of these"]


async def test_listing_the_energy_sensor_as_well_raises_a_repair_that_takes_it_off(house):
    await house.with_kettle()
    await house.act("add_to_energy_dashboard")
    entries = await listed(house)

    await listed(house, [*entries, {"stat_consumption": "sensor.kettle_energy"}])
    await house.settle()
    await house.submit_repair(await house.open_repair("listed_twice"))

    assert await listed(house) == entries
    assert house.repairs() == {}


async def test_removing_the_integration_leaves_only_the_statistics(house):
    await with_two(house)
    pool = {"stat_consumption": "sensor.pool_energy"}
    await listed(house, [pool, {"stat_consumption": "sensor.appliance_finder_other_energy"}])
    await house.act("add_to_energy_dashboard")
    await boil(house, 1)
    await house.act("forget", device_id=house.device("Toaster").id)
    assert len(house.hass.config_entries.async_entries(DOMAIN)) == 2

    await house.hass.config_entries.async_remove(house.entry.entry_id)

    assert await listed(house) == [pool]
    assert house.hass.config_entries.async_entries(DOMAIN) == []
    assert await bars(house, "Kettle") == {1: 0.2}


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
