"""Which sensors it offers, and what happens when they change."""

import pytest
from homeassistant.components.energy.data import async_get_manager
from homeassistant.components.repairs import repairs_flow_manager
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.setup import async_setup_component

from tests.integration.house import DOMAIN, HOUR, MAINS, MINUTE, PLUG, suggested


async def energy_settings(house, sources=(), devices=()):
    manager = await async_get_manager(house.hass)
    await manager.async_update(
        {"energy_sources": list(sources), "device_consumption": list(devices)}
    )


def grid(**fields):
    return {"type": "grid", "stat_energy_from": None, "cost_adjustment_day": 0} | fields


async def form(house):
    return await house.hass.config_entries.flow.async_init(DOMAIN, context={"source": "user"})


async def test_the_form_is_filled_in_from_the_energy_settings(house):
    for name in ("house_in", "roof", "store"):
        house.sensor(f"sensor.{name}")
    house.sensor("sensor.roof_string_1", device="Roof")
    house.sensor(PLUG)
    await energy_settings(
        house,
        [
            grid(stat_rate="sensor.house_in"),
            {"type": "solar", "stat_energy_from": "sensor.a", "stat_rate": "sensor.roof"},
            {"type": "battery", "stat_energy_from": "sensor.b", "stat_rate": "sensor.store"},
        ],
    )
    assert suggested(await form(house)) == {
        "mains": ["sensor.house_in"],
        "solar": ["sensor.roof"],
        "battery": ["sensor.store"],
        "plug": [PLUG],
    }


@pytest.mark.parametrize(
    ("sensors", "offered"),
    [
        (["power", "power_l1", "power_l2", "peak_power"], {"mains": ["sensor.m_power"]}),
        (["power_l1", "power_l2"], {"mains": ["sensor.m_power_l1", "sensor.m_power_l2"]}),
        (
            ["power_production", "power_consumption", "power_consumption_phase_l1"],
            {"mains": ["sensor.m_power_consumption"], "export": ["sensor.m_power_production"]},
        ),
    ],
)
async def test_the_mains_is_found_on_the_kwh_meters_device(house, sensors, offered):
    house.sensor("sensor.m_energy", device="M", kind="energy", unit="kWh")
    for name in sensors:
        house.sensor(f"sensor.m_{name}", device="M")
    await energy_settings(house, [grid(stat_energy_from="sensor.m_energy")])
    assert suggested(await form(house)) == offered


async def test_the_form_takes_two_grid_sensors_and_finds_the_inverters_power(house):
    for name in ("in", "out", "roof_power"):
        house.sensor(f"sensor.{name}")
    house.sensor("sensor.roof_energy", device="Roof", kind="energy", unit="kWh")
    pair = {"stat_rate_from": "sensor.in", "stat_rate_to": "sensor.out"}
    solar = {"type": "solar", "stat_energy_from": "sensor.roof_energy"}
    await energy_settings(house, [grid(power_config=pair), solar])
    assert suggested(await form(house)) == {
        "mains": ["sensor.in"],
        "export": ["sensor.out"],
        "solar": ["sensor.roof_power"],
    }


async def test_derived_sensors_and_sums_are_not_taken_for_plugs(house):
    for platform in ("template", "powercalc", "group", "min_max", "forecast_solar"):
        house.sensor(f"sensor.by_{platform}", platform=platform)
    for name in ("outlet_1_power", "outlet_2_power", "total_power"):
        house.sensor(f"sensor.strip_{name}", device="Strip")
    for name in ("phase_a_power", "phase_b_power", "total_power"):
        house.sensor(f"sensor.wallbox_{name}", device="Wallbox")
    plugs = [
        "sensor.strip_outlet_1_power",
        "sensor.strip_outlet_2_power",
        "sensor.wallbox_total_power",
    ]
    assert suggested(await form(house)) == {"plug": plugs}

    await house.install()
    await house.wait(5)
    assert sorted(house.entry.runtime_data.sources.entity_ids.values()) == plugs


@pytest.mark.parametrize(
    ("answers", "errors"),
    [
        ({}, {"base": "no_sensors"}),
        ({"mains": [PLUG], "plug": [PLUG]}, {"plug": "chosen_twice"}),
        ({"solar": [PLUG]}, {"mains": "mains_needed"}),
        ({"plug": ["sensor.volts"]}, {"plug": "not_power"}),
    ],
)
async def test_a_wrong_choice_is_explained_and_can_be_mended(house, answers, errors):
    house.sensor(PLUG)
    house.sensor("sensor.volts", unit="V")
    flows, flow_id = house.hass.config_entries.flow, (await form(house))["flow_id"]
    assert (await flows.async_configure(flow_id, answers))["errors"] == errors
    assert (await flows.async_configure(flow_id, {"plug": [PLUG]}))["type"] == "create_entry"
    await house.settle()
    assert (await form(house))["step_id"] == "reconfigure"


async def test_a_plug_behind_a_circuit_meter_is_counted_once(house):
    circuit = "sensor.circuit_power"
    for entity_id in (MAINS, circuit, PLUG):
        house.sensor(entity_id)
    await energy_settings(
        house,
        [grid(stat_rate=MAINS)],
        [
            {"stat_consumption": "sensor.c", "stat_rate": circuit},
            {"stat_consumption": "sensor.p", "stat_rate": PLUG, "included_in_stat": "sensor.c"},
        ],
    )
    await house.install()
    await house.add_by_hand(PLUG, "heater")
    await house.add_by_hand(circuit, "other", name="Circuit")
    for entity_id, power_w in ((MAINS, 2000), (circuit, 1500), (PLUG, 1000)):
        house.set(entity_id, power_w)
    await house.wait(HOUR)
    for entity_id in (MAINS, circuit, PLUG):
        house.set(entity_id, 0)
    await house.wait(5 * HOUR)

    assert house.number("sensor.heater_energy") == 1
    assert house.number("sensor.circuit_energy") == 0.5
    rest = [house.number(f"sensor.appliance_finder_{it}_energy") for it in ("other", "always_on")]
    assert sum(rest) == pytest.approx(0.5, abs=0.01)


async def test_a_new_plug_is_noticed_but_one_left_out_stays_out(house):
    house.sensor(PLUG)
    house.sensor("sensor.private_plug_power")
    await house.install(plug=[PLUG])
    house.sensor("sensor.new_plug_power")
    await house.wait(5)
    assert house.state("sensor.new_plug_plugged_in") == "unknown"
    assert house.hass.states.get("sensor.private_plug_plugged_in") is None


async def test_reconfiguring_adds_the_mains_and_keeps_the_appliances(house):
    await house.with_kettle()
    await house.run(PLUG, 2000, 180)
    house.sensor(MAINS)
    assert suggested(await house.reconfiguration()) == {"plug": [PLUG]}
    result = await house.reconfigure(plug=[PLUG], mains=[MAINS])
    assert result["reason"] == "reconfigure_successful"
    house.set(MAINS, 300)
    await house.wait(5)
    await house.wait(20 * MINUTE)

    assert house.number("sensor.kettle_energy") == 0.1
    rest = [house.state(f"sensor.appliance_finder_{it}_power") for it in ("other", "always_on")]
    assert sum(float(it) for it in rest if it != "unavailable") == pytest.approx(300)


async def test_a_renamed_source_is_followed_and_the_users_names_are_kept(house):
    await house.with_kettle()
    entities = er.async_get(house.hass)
    entities.async_update_entity("sensor.kettle_energy", new_entity_id="sensor.tea_energy")
    dr.async_get(house.hass).async_update_device(house.device("Kettle").id, name_by_user="Tea")
    entities.async_update_entity(PLUG, new_entity_id="sensor.renamed")
    house.attributes["sensor.renamed"] = house.attributes[PLUG]
    house.hass.states.async_remove(PLUG)
    house.set("sensor.renamed", 0)
    await house.wait(5)
    await house.run("sensor.renamed", 2000, 180)
    await house.stop()
    await house.start()

    assert house.number("sensor.tea_energy") == 0.1
    assert house.device("Tea")
    assert house.repairs() == {}


async def test_a_removed_source_raises_a_repair_and_keeps_the_appliance(house):
    assert await async_setup_component(house.hass, "repairs", {})
    await house.with_kettle()
    await house.run(PLUG, 2000, 180)
    er.async_get(house.hass).async_remove(PLUG)
    house.hass.states.async_remove(PLUG)
    await house.wait(5)

    repair = house.repairs()["source_removed"]
    assert repair.translation_placeholders["use"] == "It measured Kettle."
    assert house.state("binary_sensor.kettle_running") == "unavailable"

    flows = repairs_flow_manager(house.hass)
    step = await flows.async_init(DOMAIN, data={"issue_id": repair.issue_id})
    await flows.async_configure(step["flow_id"], {})
    # Anything may be published before the change to the entry is acted on.
    await house.act("change_kind", device_id=house.device("Kettle").id, kind="kettle")
    await house.wait(HOUR)
    assert house.repairs() == {}
    assert house.number("sensor.kettle_energy") == 0.1


async def test_a_slow_meter_raises_a_repair(house):
    house.sensor(MAINS)
    await house.install(mains=[MAINS])
    for quarter in range(120):
        house.set(MAINS, 200 + quarter % 7 * 30)
        await house.wait(15 * MINUTE)
    assert "slow_meter" in house.repairs()


async def test_its_own_sensor_is_refused_as_a_source(house):
    await house.with_kettle()
    result = await house.reconfigure(plug=["sensor.appliance_finder_other_power"])
    assert result["errors"] == {"plug": "own_sensor"}


async def test_adding_by_hand_offers_what_the_home_allows(house):
    house.sensor(MAINS)
    await house.install(mains=[MAINS])
    flows, handler = house.hass.config_entries.subentries, (house.entry.entry_id, "appliance")
    assert (await flows.async_init(handler, context={"source": "user"}))["step_id"] == "switch"
    await house.stop()
    assert (await flows.async_init(handler, context={"source": "user"}))["reason"] == "not_loaded"
