"""Months and years, a plug's earlier statistics, and the trend of always-on."""

import asyncio
from unittest.mock import patch

import numpy as np
import pytest
from homeassistant.components.recorder import get_instance
from homeassistant.components.recorder.db_schema import Statistics
from homeassistant.components.recorder.models import StatisticMeanType
from homeassistant.helpers.recorder import session_scope
from homeassistant.util.dt import utc_from_timestamp
from sqlalchemy import insert

from custom_components.appliance_finder.energy import pasts
from tests.integration.house import DAY, DOMAIN, HOUR, MAINS, MINUTE, PLUG, T0
from tests.integration.test_costs import PRICE, set_price, set_sources
from tests.integration.test_energy_dashboard import (
    SPARE,
    bars,
    boil,
    listed,
    merge,
    rows,
    statistics,
    with_two,
)
from tests.integration.test_panel import connect  # noqa: F401

EARLIER = "Kettle (earlier)"


@pytest.fixture
def ask(house, connect, hass_admin_user):  # noqa: F811
    """Send a command of the panel's, and return its result or the key of its refusal."""

    async def ask(name, **fields):
        await house.recorded()
        panel = await connect(hass_admin_user)
        reply = await panel.send(name, **fields)
        await panel.client.close()
        error = reply.get("error", {})
        return error.get("translation_key") or error.get("code") or reply["result"]

    return ask


async def record(house, statistic, unit, days, **columns):
    """Give a sensor hourly statistics, from some days before the start until a day after it."""
    starts = np.arange(T0 - days * DAY, T0 + DAY, HOUR)
    has_sum = "sum" in columns
    metadata = {
        "source": "recorder",
        "statistic_id": statistic,
        "name": None,
        "has_sum": has_sum,
        "mean_type": StatisticMeanType.NONE if has_sum else StatisticMeanType.ARITHMETIC,
        "unit_class": {"W": "power", "kW": "power", "kWh": "energy"}.get(unit),
        "unit_of_measurement": unit,
    }
    values = {key: it + 0.0 * starts for key, it in columns.items()}
    values = {key: it.cumsum() if key == "sum" else it for key, it in values.items()}
    recorder = get_instance(house.hass)
    recorder.async_import_statistics(metadata, [], Statistics)
    await house.recorded()

    def write():
        with session_scope(hass=house.hass) as session:
            number, _ = recorder.statistics_meta_manager.get(session, statistic)
            table = np.array([starts, *values.values()]).T.tolist()
            hours = [dict(zip(["start_ts", *values], it, strict=True)) for it in table]
            session.execute(insert(Statistics), [it | {"metadata_id": number} for it in hours])

    await recorder.async_add_executor_job(write)


def by_name(house, table):
    """A table's rows by name, each as what is not zero by column."""
    names = house.entry.runtime_data.names()
    found = {key: {at: it for at, it in enumerate(row) if it} for key, row in table.items()}
    return {names.get(key, key): row for key, row in found.items() if row}


async def give(house, ask, since):
    (past, *_) = await house.entry.runtime_data.pasts.async_list()
    return await ask("give_past", plug=past.plug, since=since), past.plug


async def test_months_keep_the_prices_of_their_time_beyond_the_ledger_and_through_a_merge(
    house, ask
):
    set_price(house, 500)
    await set_sources(house, {"entity_energy_price": PRICE})
    await with_two(house)
    await boil(house, 1)
    set_price(house, -1000)
    await boil(house, 3, SPARE)
    await house.wait(35 * DAY)
    set_price(house, "unavailable")
    await boil(house, 36 * 24)
    set_price(house, 2000)
    await boil(house, 37 * 24)

    year = await ask("long_view", span="year")
    assert by_name(house, year["kwh"]) == {"Kettle": {2: 0.2, 3: 0.4}, "Toaster": {2: 0.2}}
    assert by_name(house, year["costs"]) == {"Kettle": {2: 0.1, 3: 0.4}, "Toaster": {2: -0.2}}
    assert by_name(house, year["unpriced"]) == {"Kettle": {3: True}}

    await merge(house)
    march = await ask("long_view", span="month", back=1)
    assert (len(march["starts"]), march["has_earlier"]) == (31, False)
    assert by_name(house, march["kwh"]) == {"Kettle": {1: 0.4}}
    assert by_name(house, march["costs"]) == {"Kettle": {1: -0.1}}
    assert "Toaster: cost" not in await statistics(house)

    await house.entry.runtime_data.appliances.async_forget(next(iter(march["kwh"])))
    assert by_name(house, (await ask("long_view", span="years"))["kwh"]) == {"other": {0: 0.8}}


async def test_a_past_ends_where_the_seen_hours_begin_and_can_be_taken_back(house, ask):
    await record(house, PLUG, "kW", 70, mean=0.01)
    await record(house, "sensor.grid", "kWh", 70, sum=2)
    await record(house, "sensor.bill", "EUR", 10, sum=0.6)
    await set_sources(house, {"stat_energy_from": "sensor.grid", "stat_cost": "sensor.bill"})
    await house.with_kettle()
    await listed(house, [{"stat_consumption": "sensor.strip", "stat_rate": PLUG}])
    await house.act("add_to_energy_dashboard")
    await boil(house, 1)
    own, entries = await rows(house, "Kettle"), await listed(house)

    assert (await give(house, ask, "2026-03-02"))[0] == "no_past"
    assert (await give(house, ask, "soon"))[0] == "invalid_format"
    _, plug = await give(house, ask, "2026-01-31")
    year = await ask("long_view", span="year")
    assert by_name(house, year["kwh"]) == {"Kettle": {0: 0.24, 1: 6.72, 2: 0.44}}
    # The grid's bill is known for the last nine days of February.
    assert by_name(house, year["costs"])["Kettle"][1] == pytest.approx(9 * 0.24 * 0.3, abs=0.004)
    assert by_name(house, year["unpriced"])["Kettle"].keys() >= {0, 1}
    assert await rows(house, "Kettle") == own
    assert (await listed(house))[-1] == {
        "stat_consumption": (await statistics(house))[EARLIER],
        "included_in_stat": "sensor.strip",
    }

    await house.act("reject_run", device_id=house.device("Kettle").id)
    await house.crash()
    await house.start()
    assert await bars(house, EARLIER) == dict.fromkeys(range(-30 * 24, 0), 0.01)

    await ask("take_past_back", plug=plug)
    assert not any("earlier" in it for it in await statistics(house))
    assert await listed(house) == entries
    assert by_name(house, (await ask("long_view", span="year"))["kwh"]) == {"other": {2: 0.2}}


async def test_a_past_that_was_broken_off_is_finished_and_follows_a_merge(house, ask):
    await record(house, SPARE, "W", 32, mean=10)
    await with_two(house)
    await boil(house, 1)
    clear, calls = pasts.async_clear, []

    async def stop_after_the_first_step(hass, ids):
        calls.append(await clear(hass, ids))
        if len(calls) == 2:
            raise asyncio.CancelledError

    with patch.object(pasts, "async_clear", stop_after_the_first_step):
        await give(house, ask, "0001-01-01")
    assert len(await bars(house, "Toaster (earlier)")) == 30 * 24
    await house.crash()
    await house.start()
    assert await bars(house, "Toaster (earlier)") == dict.fromkeys(range(-32 * 24, 0), 0.01)

    await merge(house)
    assert by_name(house, (await ask("long_view", span="years"))["kwh"]) == {"Kettle": {0: 7.88}}


async def test_a_past_is_taken_out_of_other_where_the_house_was_known(house, ask):
    await record(house, PLUG, "W", 2, mean=100)
    house.sensor(PLUG)
    await house.install()
    await house.run(PLUG, 100, DAY)
    await house.wait(35 * DAY)
    await house.add_by_hand(PLUG, "kettle")

    async def march():
        return by_name(house, (await ask("long_view", span="month", back=1))["kwh"])

    assert await march() == {"other": {1: pytest.approx(2.4, abs=0.002)}}
    await give(house, ask, "2026-03-01")
    assert await march() == {"Kettle": {0: 2.4, 1: 2.4}}


async def test_a_past_gives_way_to_the_hours_that_the_mains_saw_of_the_same_appliance(house, ask):
    await record(house, PLUG, "W", 2, mean=10)
    house.sensor(MAINS)
    await house.install(mains=[MAINS])
    await boil(house, 1, MAINS)
    await house.wait(3 * HOUR)
    await ask("mark_new", kind="toaster", start=T0 + HOUR + 500, end=T0 + HOUR + 1100)
    house.sensor(PLUG)
    await house.reconfigure(mains=[MAINS], plug=[PLUG])
    await house.wait(5)
    await house.add_by_hand(PLUG, "kettle")
    await give(house, ask, "2026-03-01")
    assert max(await bars(house, EARLIER)) >= 3

    await merge(house)
    assert await bars(house, EARLIER) == dict.fromkeys(range(-24, 0), 0.01)


async def test_what_came_to_a_plug_later_is_offered_no_past(house, ask):
    await record(house, PLUG, "W", 5, mean=10)
    await house.with_kettle()
    await house.wait(10 * MINUTE)
    await house.add_by_hand(PLUG, "toaster")
    finder = house.entry.runtime_data
    assert [finder.names()[it.appliance] for it in await finder.pasts.async_list()] == ["Kettle"]
    assert await ask("give_past", plug="nothing", since="2026-01-01") == "no_past"
    assert await ask("long_view", span="year", appliance="nothing") == "unknown_appliance"


async def test_the_trend_comes_from_the_meters_earlier_statistics(house, ask):
    lows_w = np.repeat([100, 180, 180], [31 * 24, 28 * 24, 48]) + np.arange(61 * 24) % 24 * 20
    await record(house, MAINS, "W", 60, mean=900, min=lows_w, max=3000)
    house.sensor(MAINS)
    await house.install(mains=[MAINS])
    trend = await ask("trend")
    assert [utc_from_timestamp(it).month for it in trend["starts"]] == [1, 2]
    assert trend["lowest_w"] == [100, 180]


async def test_without_a_recorder_it_says_so(house_without_recorder, hass_ws_client):
    await house_without_recorder.with_kettle()
    client = await hass_ws_client(house_without_recorder.hass)
    await client.send_json_auto_id({"type": f"{DOMAIN}/long_view", "span": "year"})
    assert (await client.receive_json())["error"]["translation_key"] == "no_statistics"
