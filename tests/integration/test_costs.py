"""Costs from each kind of Energy settings, and the cheapest start."""

import time
from datetime import UTC, datetime, timedelta

import probatio
import pytest
from homeassistant.components.energy.data import async_get_manager
from homeassistant.components.recorder.db_schema import Statistics, StatisticsShortTerm
from homeassistant.components.recorder.models import StatisticMeanType
from homeassistant.const import EVENT_RECORDER_5MIN_STATISTICS_GENERATED
from homeassistant.core import SupportsResponse
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.recorder import get_instance
from homeassistant.setup import async_setup_component
from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.common import MockConfigEntry, async_mock_service

from tests.integration.house import DOMAIN, HOUR, MINUTE, PLUG, START

PRICE = "sensor.price"


async def set_sources(house, *sources):
    manager = await async_get_manager(house.hass)
    await manager.async_update({"energy_sources": [{"type": "grid"} | it for it in sources]})
    await house.settle()


def set_price(house, price):
    house.hass.states.async_set(PRICE, price, {"unit_of_measurement": "EUR/MWh"})


async def boil(house):
    await house.run(PLUG, 2000, 180)
    await house.wait(MINUTE)


def shown(house):
    """The last run's cost, and the total."""
    ids = house.hass.states.async_entity_ids("sensor")
    names = "kettle_last_run_cost", "kettle_cost"
    states = [house.state(it) for name in names for it in ids if it.endswith(name)]
    return [None if it == "unknown" else pytest.approx(float(it), abs=2e-4) for it in states]


async def compile_statistics(house, rises, minutes=5):
    """Give statistics a row for each period since the start, as the recorder or a supplier does."""
    for statistic, rise in rises.items():
        is_money = "cost" in statistic
        metadata = {
            "source": statistic.partition(":")[0] if ":" in statistic else "recorder",
            "statistic_id": statistic,
            "name": None,
            "has_sum": True,
            "mean_type": StatisticMeanType.NONE,
            "unit_class": None if is_money else "energy",
            "unit_of_measurement": "EUR" if is_money else "kWh",
        }
        rows = [
            {"start": START + timedelta(minutes=minutes * at), "sum": rise * (at + 1)}
            for at in range(int((time.time() - START.timestamp()) // (60 * minutes)))
        ]
        table = StatisticsShortTerm if minutes == 5 else Statistics
        get_instance(house.hass).async_import_statistics(metadata, rows, table)
    await house.recorded()
    house.hass.bus.async_fire(EVENT_RECORDER_5MIN_STATISTICS_GENERATED)
    await house.settle()


async def test_a_run_is_announced_and_kept_at_the_price_of_its_time(house):
    set_price(house, 500)
    await set_sources(house, {"entity_energy_price": PRICE})
    await house.with_kettle()
    await house.wait(26 * MINUTE + 50)
    await house.run(PLUG, 2000, 180)
    await house.wait(7)
    set_price(house, 6000)
    await house.wait(MINUTE)
    assert house.hass.states.get("event.kettle_activity").attributes["cost"] == 0.05
    assert shown(house) == [0.05, 0.05]

    await house.stop()
    await house.wait(14 * MINUTE)
    set_price(house, -1000)
    await house.wait(MINUTE)
    await boil(house)
    await house.wait(20 * MINUTE)
    set_price(house, "unavailable")
    await house.start()
    assert shown(house) == [-0.1, -0.05]
    overview = await house.entry.runtime_data.async_read(lambda engine: engine.overview())
    (runs,) = overview.costs.runs.values()
    assert runs == pytest.approx([-0.1, 0.05])

    await house.wait(20 * MINUTE)
    await boil(house)
    assert "cost" not in house.hass.states.get("event.kettle_activity").attributes
    assert shown(house) == [None, -0.05]


async def test_a_fixed_price_prices_the_past_once_and_its_successor_does_not(house):
    await house.with_kettle()
    await boil(house)
    assert shown(house) == []
    await set_sources(house, {"number_energy_price": 0.3})
    assert shown(house) == [0.03, 0.03]
    await house.wait(2 * HOUR)
    await set_sources(house, {"number_energy_price": 0.5})
    await house.crash()
    await house.start()
    await house.wait(20 * MINUTE)
    await boil(house)
    assert shown(house) == [0.05, 0.08]


@pytest.mark.parametrize(
    ("sources", "rises", "cost"),
    [
        (
            [
                {"stat_energy_from": "sensor.day", "number_energy_price": 0.4},
                {"stat_energy_from": "sensor.night", "number_energy_price": 0.1},
            ],
            {"sensor.day": 0, "sensor.night": 0.2},
            0.01,
        ),
        (
            [{"stat_energy_from": "sensor.grid", "stat_cost": "sensor.cost"}],
            {"sensor.grid": 0.2, "sensor.cost": 0.05},
            0.025,
        ),
        (
            [
                {"stat_energy_from": "sensor.grid", "stat_energy_to": "sensor.export"}
                | {"number_energy_price": 0.4, "number_energy_price_export": 0.08},
                {"type": "solar", "stat_energy_from": "sensor.yield"},
            ],
            {"sensor.grid": 0.1, "sensor.export": 0.2, "sensor.yield": 0.5},
            0.1 * (0.25 * 0.4 + 0.75 * 0.08),
        ),
    ],
    ids=["tariffs", "cost entity", "solar without its power"],
)
async def test_prices_that_depend_on_statistics(house, sources, rises, cost):
    await set_sources(house, *sources)
    await house.with_kettle()
    await house.wait(30 * MINUTE)
    await compile_statistics(house, rises)
    await boil(house)
    assert shown(house) == [cost, cost]


async def test_a_suppliers_late_statistics_bring_the_cost_late(house):
    await set_sources(house, {"stat_energy_from": "tibber:energy", "stat_cost": "tibber:cost"})
    await house.with_kettle()
    await boil(house)
    assert shown(house) == [None, None]
    await house.wait(14 * HOUR - 3 * MINUTE)
    await compile_statistics(house, {"tibber:energy": 2, "tibber:cost": 0.7}, minutes=60)
    await house.wait(15 * MINUTE)
    assert shown(house) == [0.035, 0.035]


def forecast(start, end):
    """Quarters of an hour at 0.40 a kWh, apart from one tomorrow and a cheaper one too late."""
    cheap = {START + timedelta(hours=26.25): 0.1, START + timedelta(hours=36): -0.1}
    quarters = (START + timedelta(minutes=15 * it) for it in range(-96, 192))
    return [(it, cheap.get(it, 0.4)) for it in quarters if start <= it < end]


def nord_pool(hass, entry):
    """Its action as in nordpool/services.py: by area, per MWh, for a Central European day."""

    async def answer(call):
        assert call.data["config_entry"] == entry.entry_id
        start = datetime.combine(call.data["date"], datetime.min.time(), UTC) - timedelta(hours=1)
        return {
            area: [
                {
                    "start": it.isoformat(),
                    "end": (it + timedelta(minutes=15)).isoformat(),
                    "price": price * scale,
                }
                for it, price in forecast(start, start + timedelta(days=1))
            ]
            for area, scale in (("SE3", 9000), ("FI", 1000))
        }

    schema = probatio.Schema({"config_entry": str, probatio.Required("date"): cv.date})
    only = SupportsResponse.ONLY
    hass.services.async_register("nordpool", "get_prices_for_date", answer, schema, only)
    return "FI", "Nord Pool FI"


def tibber(hass, entry):
    """Its action as in tibber/services.py: by home, with no ends, and today's unless asked."""

    async def answer(call):
        today = dt_util.start_of_local_day()
        end = dt_util.parse_datetime(call.data.get("end", "")) or today + timedelta(days=1)
        homes = {
            home: [
                {"start_time": it.isoformat(timespec="milliseconds"), "price": price * scale}
                for it, price in forecast(today, end)
            ]
            for home, scale in (("Cabin", 9), ("Home", 1))
        }
        return {"prices": homes}

    schema = probatio.Schema({"start": str, "end": str})
    hass.services.async_register("tibber", "get_prices", answer, schema, SupportsResponse.ONLY)
    return "96a14971", "Home"


@pytest.mark.parametrize(("domain", "stand_in"), [("nordpool", nord_pool), ("tibber", tibber)])
async def test_the_blueprint_says_when_it_is_cheapest_to_start(house, domain, stand_in):
    hass, entry = house.hass, MockConfigEntry(domain=domain)
    entry.add_to_hass(hass)
    identifier, name = stand_in(hass, entry)
    device = dr.async_get(hass).async_get_or_create(
        config_entry_id=entry.entry_id, identifiers={(domain, identifier)}, name=name
    )
    entry_of_sensor = er.async_get(hass).async_get_or_create(
        "sensor", domain, "price", config_entry=entry, device_id=device.id
    )
    hass.states.async_set(entry_of_sensor.entity_id, "0.4", {"unit_of_measurement": "EUR/kWh"})
    helper = {"input_datetime": {"start": {"has_date": True, "has_time": True}}}
    assert await async_setup_component(hass, "input_datetime", helper)
    await house.with_kettle()
    await boil(house)
    await house.wait(7.5 * HOUR)
    calls = async_mock_service(hass, "persistent_notification", "create")
    await house.use_blueprint(
        "suggest_cheapest_start.yaml",
        appliance=house.device("Kettle").id,
        price_sensor=entry_of_sensor.entity_id,
        ask_at="07:40:00",
        start_helpers=["input_datetime.start"],
    )
    await house.wait(10 * MINUTE)

    assert [it.data["message"] for it in calls] == [
        "Kettle is cheapest to start at 02:15, for about 0.01 EUR."
        " Starting now would cost 0.04 EUR."
    ]
    assert house.state("input_datetime.start") == "2026-03-03 02:15:00"


async def test_the_action_says_why_it_has_no_answer(house):
    await house.with_kettle()
    prices = [{"start": "2026-03-02 01:00", "end": "2026-03-02 02:00", "price": 0.2}]

    async def ask(**data):
        data = {"device_id": house.device("Kettle").id, "prices": prices} | data
        call = house.hass.services.async_call
        return await call(DOMAIN, "find_cheapest_start", data, True, return_response=True)

    with pytest.raises(ServiceValidationError, match="not finished a run"):
        await ask()
    await boil(house)
    assert await ask() == {
        "start": "2026-03-02T01:00:00+00:00",
        "end": "2026-03-02T01:03:00+00:00",
        "energy_kwh": 0.1,
        "cost": 0.02,
        "cost_at_earliest": None,
    }
    for data in (
        {"prices": []},
        {"finish_by": "2026-03-02 01:02"},
        {"earliest": "2027-01-01 00:00"},
    ):
        with pytest.raises(ServiceValidationError, match="do not cover a whole run"):
            await ask(**data)
    with pytest.raises(ServiceValidationError, match="no such programme"):
        await ask(programme=2)
    for slot in ({"price": 1}, {"start": "soon", "price": 1}, prices[0] | {"price": "nan"}):
        with pytest.raises(probatio.Invalid):
            await ask(prices=[slot])
