"""The choice of sensors after set-up: later sensors, corrections, questions and the live sum."""

import time

import numpy as np
import pytest
from homeassistant.components.recorder.db_schema import StatisticsMeta, StatisticsShortTerm
from homeassistant.components.repairs import repairs_flow_manager
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.recorder import get_instance, session_scope
from homeassistant.setup import async_setup_component
from pytest_homeassistant_custom_component.common import MockConfigEntry

from custom_components.appliance_finder.engine import MEAN_S, Role
from custom_components.appliance_finder.sources.recent import async_read_means
from custom_components.appliance_finder.sources.survey import Survey
from tests.integration.house import DOMAIN, HOUR, MAINS, MINUTE, PLUG, suggested
from tests.integration.real_homes import RealHome, load

HOMES = load("known")
SOLAR = "sensor.roof_power"
# What the first release chose in some of those homes, besides the kettle and the fridge.
FIRST_RELEASE = {
    "shelly_pro_3em": {
        "mains": ["pro_3em_power"],
        "plug": [f"pro_3em_phase_{it}_power" for it in "abc"],
    },
    "homewizard_kwh_meter_as_the_grid": {
        "mains": ["kwh_meter_power"],
        "export": ["kwh_meter_production_power"],
    },
    "powerwall_with_only_counters_listed": {
        "mains": ["mysite_site_power"],
        "solar": ["mysite_solar_power"],
    },
    "dsmr_with_a_template_on_one_tariff": {
        "mains": ["net_power", "electricity_meter_power_consumption"],
        "export": ["electricity_meter_power_production"],
    },
    "zha_plug_with_two_readings": {
        "plug": ["washer_plug_power", "washer_plug_instantaneous_demand"],
    },
    "zha_three_phase_meter": {"mains": ["meter_power"]},
    "iotawatt": {
        "mains": ["mains"],
        "plug": [f"iotawatt_{it}" for it in ("main_1", "main_2", "dryer", "heat_pump")],
    },
    "tplink_hs300": {
        "plug": [f"strip_{it}current_consumption" for it in ("", "tv_", "desk_", "server_")],
    },
    "apsystems_without_a_meter": {"mains": ["ez1_power_of_p1"]},
}


def used(house, role):
    sources = house.entry.runtime_data.sources
    return [sources.entity_ids[it.id] for it in sources.home.with_role(role)]


async def fix(house, repair, answer):
    assert await async_setup_component(house.hass, "repairs", {})
    flows = repairs_flow_manager(house.hass)
    step = await flows.async_init(DOMAIN, data={"issue_id": house.repairs()[repair].issue_id})
    assert (await flows.async_configure(step["flow_id"], answer))["type"] == "create_entry"
    await house.wait(5)
    await house.wait(5)
    return step


async def set_up_as_first_release(house, chosen):
    registry = er.async_get(house.hass)
    chosen = chosen | {
        "plug": [*chosen.get("plug", []), "kettle_current_consumption", "fridge_power"]
    }
    data = {
        role: [
            entry.id if (entry := registry.async_get(f"sensor.{it}")) else f"sensor.{it}"
            for it in chosen.get(role, [])
        ]
        for role in ("mains", "export", "solar", "battery", "plug", "left_out")
    }
    MockConfigEntry(domain=DOMAIN, unique_id="home", data=data).add_to_hass(house.hass)
    await house.start()
    await house.wait(5)


@pytest.mark.parametrize("name", FIRST_RELEASE)
async def test_the_first_releases_list_is_corrected_by_a_repair(house_without_recorder, name):
    house = house_without_recorder
    home = await RealHome.build(house, HOMES[name])
    await set_up_as_first_release(house, FIRST_RELEASE[name])
    assert len(used(house, Role.PLUG)) == 2 + len(FIRST_RELEASE[name].get("plug", []))

    step = await fix(house, "wrong_sensors", {})
    assert step["description_placeholders"]["changes"].startswith("- ")
    await home.assert_is_right()
    assert house.repairs().keys() == {"no_recorder"}


async def test_a_right_list_of_the_first_release_needs_no_repair(house_without_recorder):
    house = house_without_recorder
    home = await RealHome.build(house, HOMES["discovergy"])
    await set_up_as_first_release(house, {"mains": ["electricity_hauptstrasse_1_total_power"]})
    assert house.repairs().keys() == {"no_recorder"}
    await home.assert_is_right()


async def test_a_later_plug_joins_once_it_shows_in_the_mains_and_a_rating_never_does(house):
    house.sensor(MAINS)
    house.set(MAINS, 600)
    await house.install(mains=[MAINS])
    house.sensor(PLUG)
    house.sensor("sensor.ups_capacity")
    house.set("sensor.ups_capacity", 900)
    await house.wait(5)
    await house.wait(20 * MINUTE)
    assert used(house, Role.PLUG) == []

    for power_w in (2000, 0):
        house.set(PLUG, power_w)
        house.set(MAINS, 600 + power_w)
        await house.wait(3 * MINUTE)
    for _ in range(3):
        await house.recorded()
        await house.wait(5 * MINUTE)
    await house.wait(5)
    assert used(house, Role.PLUG) == [PLUG]


@pytest.mark.parametrize(("answer", "plugs"), [("load", [PLUG]), ("leave_out", [])])
async def test_with_no_readings_to_go_by_it_asks_once(house_without_recorder, answer, plugs):
    house = house_without_recorder
    house.sensor(MAINS)
    await house.install(mains=[MAINS])
    house.sensor(PLUG)
    await house.wait(5)
    assert house.repairs()["is_load"].translation_placeholders == {"sensor": "worktop plug power"}

    await fix(house, "is_load", {"next_step_id": answer})
    await house.stop()
    await house.start()
    assert used(house, Role.PLUG) == plugs
    assert "is_load" not in house.repairs()


async def test_solar_that_turns_out_negative_is_counted_from_its_first_watt(house):
    house.sensor(MAINS)
    house.sensor(SOLAR)
    house.set(MAINS, 600)
    await house.install(mains=[MAINS], solar=[SOLAR])
    await house.wait(HOUR)
    house.set(MAINS, -1400)
    house.set(SOLAR, -2000)
    await house.recorded()
    await house.wait(HOUR)
    await house.wait(5)
    await house.wait(3 * HOUR)

    hours = await house.entry.runtime_data.async_read(lambda engine: engine.hours())
    assert sum(hours.kwh.values())[:4] == pytest.approx([0.6] * 4, rel=0.01)
    assert house.repairs() == {}


async def test_a_plug_that_was_taken_out_stays_out_though_it_was_disabled(house_without_recorder):
    house, private = house_without_recorder, "sensor.private_plug_power"
    house.sensor(PLUG)
    house.sensor(private)
    await house.install(plug=[PLUG])
    registry = er.async_get(house.hass)
    registry.async_update_entity(private, disabled_by=er.RegistryEntryDisabler.USER)
    house.hass.states.async_remove(private)
    await house.reconfigure(**suggested(await house.reconfiguration()))
    registry.async_update_entity(private, disabled_by=None)
    house.set(private, 5)
    await house.wait(5)
    assert used(house, Role.PLUG) == [PLUG]


async def test_the_total_is_read_again_when_a_phase_is_disabled(house_without_recorder):
    house = house_without_recorder
    home = await RealHome.build(house, HOMES["shelly_pro_3em"])
    await house.install()
    er.async_get(house.hass).async_update_entity(
        "sensor.pro_3em_phase_b_power", disabled_by=er.RegistryEntryDisabler.USER
    )
    await house.wait(5)
    home.tagged["PHASE"] = {"sensor.pro_3em_power"}
    await home.assert_is_right()


async def test_the_form_shows_its_sum_live(house_without_recorder, hass_ws_client):
    house = house_without_recorder
    for entity_id, power_w in ((MAINS, -1400), (SOLAR, -2000)):
        house.sensor(entity_id)
        house.set(entity_id, power_w)
    form = await house.hass.config_entries.flow.async_init(DOMAIN, context={"source": "user"})
    assert form["description_placeholders"]["sum"].startswith("**All plugs ")
    client = await hass_ws_client(house.hass)
    await client.send_json_auto_id(
        {
            "type": f"{form['preview']}/start_preview",
            "flow_id": form["flow_id"],
            "flow_type": "config_flow",
            "user_input": {"mains": [MAINS], "solar": [SOLAR]},
        }
    )
    assert (await client.receive_json())["success"]
    row = (await client.receive_json())["event"]
    assert row["attributes"]["friendly_name"] == "Grid −1400 W + solar 2000 W = house"
    assert row["state"] == "600"
    house.set(MAINS, -1000)
    assert (await client.receive_json())["event"]["state"] == "1000"


async def test_the_recorders_own_means_stand_in_for_older_readings(house):
    house.sensor(MAINS)
    await house.recorded()
    now = time.time()

    def write():
        with session_scope(hass=house.hass) as session:
            session.add(meta := StatisticsMeta(statistic_id=MAINS, unit_of_measurement="kW"))
            session.flush()
            for count in (1, 2):
                start = now - count * MEAN_S
                session.add(StatisticsShortTerm(metadata_id=meta.id, start_ts=start, mean=count))

    await get_instance(house.hass).async_add_executor_job(write)
    inventory = (await Survey.async_take(house.hass)).inventory
    (power_w,) = (await async_read_means(house.hass, inventory)).power_w.values()
    np.testing.assert_array_equal(power_w[-4:], [np.nan, 2000, 1000, 0])
