"""Statistics and totals change only through new knowledge, whatever is lost."""

import numpy as np
import pytest
from homeassistant.components.recorder import get_instance
from homeassistant.components.recorder.statistics import statistics_during_period
from homeassistant.util.dt import utc_from_timestamp
from pytest_homeassistant_custom_component.components.recorder.common import do_adhoc_statistics

from finder_tools.trace import Trace
from tests.integration.house import DAY, HOUR, MAINS, MINUTE, PLUG, T0, heard
from tests.integration.test_energy_dashboard import bars, boil, rows

ENERGY = "sensor.kettle_energy"


async def test_a_power_cut_keeps_the_hours_of_a_plug_that_is_not_recorded(house):
    get_instance(house.hass).entity_filter = lambda entity_id: entity_id != PLUG
    await house.with_kettle()
    await boil(house, 1)
    await boil(house, 3)
    await house.forget_history()
    await house.crash()
    await house.start()
    await boil(house, 6)
    assert await bars(house, "Kettle") == {1: 0.2, 3: 0.2, 6: 0.2}
    assert house.number(ENERGY) == 0.6

    # What it took over from the statistics can be corrected like anything else.
    await house.act("reject_run", device_id=house.device("Kettle").id)
    assert await bars(house, "Kettle") == {1: 0.2, 3: 0.2}


async def test_a_backup_from_weeks_ago_lowers_no_hour_and_no_total(house):
    await house.with_kettle()
    await boil(house, 1)
    await house.stop()
    backup = house.files()
    await house.start()
    await boil(house, 30)
    await house.wait(18 * DAY)
    await house.forget_history()
    await boil(house, 480)
    await house.stop()
    house.put_back(backup)
    await house.start()
    assert house.number(ENERGY) == 0.6
    await boil(house, 483)

    assert await bars(house, "Kettle") == {1: 0.2, 30: 0.2, 480: 0.2, 483: 0.2}
    assert house.number(ENERGY) == 0.8


async def test_an_hour_in_which_nothing_measured_it_gets_no_row(house):
    await house.with_kettle()
    await boil(house, 1)
    house.set(PLUG, None)
    await house.wait(3 * HOUR)
    house.set(PLUG, 0)
    await house.wait(2 * HOUR)
    assert [(it["start"] - T0) / HOUR for it in await rows(house, "Kettle")] == [0, 1, 2, 5, 6]


@pytest.mark.parametrize("has_backup", [True, False])
async def test_a_clustered_load_is_found_again_when_the_store_is_gone(house, has_backup):
    times = T0 + np.arange(0, 5 * DAY, 40.0)
    shower_w = 8500.0 * ((times - T0 - 7 * HOUR) % (12 * HOUR) < 400)
    house.sensor(MAINS)
    await house.live_through({MAINS: Trace(times, 200 + np.arange(len(times)) % 2 + shower_w)})
    await house.install(mains=[MAINS])
    await house.answer(*await house.cards(), kind="shower", name="Shower")
    await house.wait(HOUR)
    before = await bars(house, "Shower")
    await house.stop()
    house.put_back({})
    if not has_backup:
        # As the first release left it.
        (subentry,) = house.entry.subentries.values()
        data = {"kind": "shower", "plug": None}
        house.hass.config_entries.async_update_subentry(house.entry, subentry, data=data)
    # With its first use gone, clustering would give it another id.
    await house.hass.services.async_call("recorder", "purge", {"keep_days": 4}, blocking=True)
    await house.start()

    assert list(house.repairs()) == ["store_missing"]
    assert await house.cards() == {}
    calls = await house.automation("event.shower_activity")
    for power_w in [200] * 20 + [8700] * 10 + [200] * 5:
        await house.run(MAINS, power_w, 38, then=power_w + 1)
    assert heard(calls) == ["started", "finished"]
    await house.wait(3 * HOUR)
    after = await bars(house, "Shower")
    assert {hour: after[hour] for hour in before} == before
    assert house.number("sensor.shower_energy") == pytest.approx(0.94, abs=0.05)


@pytest.mark.parametrize("later_runs", [0, 14])
async def test_all_of_an_uneven_run_that_crosses_the_hour_is_rejected(house, later_runs):
    house.sensor(PLUG)
    await house.install()
    await house.add_by_hand(PLUG, "dishwasher")

    def wash(start):
        return [(start, PLUG, 2000), (start + 1033, PLUG, 90), (start + 70 * MINUTE, PLUG, 0)]

    start = T0 + HOUR + 44 * MINUTE
    await house.play(
        [it for number in range(1 + later_runs) for it in wash(start + number * 4 * HOUR)]
    )
    await house.wait(3 * HOUR)
    before = await bars(house, "Dishwasher")
    time = utc_from_timestamp(start + 10 * MINUTE)
    await house.act("reject_run", device_id=house.device("Dishwasher").id, time=time)
    assert (before.pop(1), before.pop(2)) == (0.53, 0.12)
    assert await bars(house, "Dishwasher") == before


async def test_an_appliance_that_is_added_again_makes_no_negative_bar(house):
    async def compile_statistics():
        await house.wait(10 * MINUTE)
        await house.recorded()
        now = house.hass.loop.time()
        do_adhoc_statistics(house.hass, start=utc_from_timestamp(now // 300 * 300 - 300))
        await house.recorded()

    await house.with_kettle()
    await compile_statistics()
    await boil(house, 1)
    await compile_statistics()
    await house.act("forget", device_id=house.device("Kettle").id)
    await house.add_by_hand(PLUG, "kettle")
    await compile_statistics()
    await boil(house, 4)
    await compile_statistics()

    found = await get_instance(house.hass).async_add_executor_job(
        statistics_during_period,
        *(house.hass, utc_from_timestamp(0), None, {ENERGY}, "5minute", None, {"sum"}),
    )
    sums = [round(it["sum"], 3) for it in found[ENERGY]]
    assert sums == sorted(sums) and sums[-1] == 0.4
    assert house.number(ENERGY) == 0.2
    assert await bars(house, "Kettle") == {1: 0.2, 4: 0.2}
