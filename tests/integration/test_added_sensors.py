"""Sensors that are added after set-up bring their history."""

import numpy as np
import pytest
from homeassistant.components.energy.data import async_get_manager

from finder_tools.simulate.home import simulated_appliances
from finder_tools.trace import Trace
from tests.integration.house import DAY, HOUR, MAINS, MINUTE, PLUG, T0, heard

SPARE = "sensor.spare_plug_power"
CARD = "Kettle on Worktop plug"
DAYS = 4
KETTLE = simulated_appliances(T0, DAYS)["kettle"]
KETTLE_KWH = KETTLE.means(T0, HOUR, DAYS * 24).sum() / 1000
TIMES = T0 + np.arange(0, DAYS * DAY, 20.0)
# 5.5 kW for two minutes, every two hours.
PUMP_W = 5500.0 * ((TIMES - HOUR) % (2 * HOUR) < 120)
METER = Trace(TIMES, 200 + np.arange(len(TIMES)) % 2 + np.nan_to_num(KETTLE.at(TIMES)) + PUMP_W)


async def with_history(house, traces, **chosen):
    for entity_id in traces:
        house.sensor(entity_id)
    await house.live_through(traces)
    await house.wait(10 * MINUTE)
    await house.install(**chosen)


async def add(house, **chosen):
    await house.reconfigure(**chosen)
    await house.wait(5)


async def ledger_kwh(house):
    """The home's energy, and each appliance's."""

    def read(engine):
        kwh = {key: it.sum() for key, it in engine.hours().kwh.items()}
        return [sum(kwh.values()), *(kwh[key] for key in engine.appliance_ids())]

    return await house.entry.runtime_data.async_read(read)


async def test_a_plug_is_suggested_at_once_with_its_past_and_then_followed(house):
    house.sensor(SPARE)
    await with_history(house, {PLUG: KETTLE}, plug=[SPARE])
    await add(house, plug=[SPARE, PLUG])
    await house.answer(CARD, kind="kettle")

    assert house.state("event.appliance_finder_suggestion") == "unknown"
    assert house.number("sensor.kettle_energy") == 0
    assert await ledger_kwh(house) == pytest.approx([KETTLE_KWH] * 2, rel=0.01)

    await house.stop()
    await house.start()
    calls = await house.automation("event.kettle_activity")
    await house.wait(HOUR)
    await house.run(PLUG, 2000, 180)
    await house.wait(20 * MINUTE)
    assert heard(calls) == ["started", "finished"]
    assert await ledger_kwh(house) == pytest.approx([KETTLE_KWH + 0.1] * 2, rel=0.01)


@pytest.mark.parametrize("role", ["mains", "plug"], ids=["the mains", "a circuit meter"])
async def test_a_plugs_past_that_was_measured_already_does_not_count_twice(house, role):
    circuit = {"stat_consumption": "sensor.c", "stat_rate": MAINS}
    inner = {"stat_consumption": "sensor.p", "stat_rate": PLUG, "included_in_stat": "sensor.c"}
    if role == "plug":
        manager = await async_get_manager(house.hass)
        await manager.async_update({"device_consumption": [circuit, inner]})
    await with_history(house, {MAINS: METER, PLUG: KETTLE}, **{role: [MAINS]})
    (before_kwh,) = await ledger_kwh(house)
    await add(house, **{"plug": [PLUG]} | {role: [MAINS, PLUG] if role == "plug" else [MAINS]})

    finder = house.entry.runtime_data
    (kettle,) = (it for it in finder.view.suggestions if finder.cards.title(it) == CARD)
    assert kettle.daily_kwh == pytest.approx(KETTLE_KWH / DAYS, rel=0.15)
    await house.add_by_hand(PLUG, "kettle")
    assert await ledger_kwh(house) == pytest.approx([before_kwh, 0], abs=0.05)


async def test_the_first_mains_sensor_gives_what_it_would_have_at_set_up(house):
    await with_history(house, {MAINS: METER, PLUG: KETTLE}, plug=[PLUG])
    await house.answer(CARD, kind="kettle")
    await add(house, mains=[MAINS], plug=[PLUG])

    # The kettle's steps are in the mains too, but are its plug's.
    (title,) = await house.cards()
    await house.answer(title, kind="pump")
    house_kwh, pump_kwh = (watts.sum() * 20 / 3.6e6 for watts in (METER.values, PUMP_W))
    assert await ledger_kwh(house) == pytest.approx([house_kwh, KETTLE_KWH, pump_kwh], rel=0.05)

    calls = await house.automation("event.pump_activity")
    for power_w in [200] * 30 + [5700] * 6 + [200] * 9:
        await house.run(MAINS, power_w, 18, then=power_w + 1)
    assert heard(calls) == ["started", "finished"]


@pytest.mark.parametrize("hindrance", [None, "an appliance", "no history"])
async def test_a_missing_phase_makes_it_learn_the_mains_afresh_if_nothing_is_lost(house, hindrance):
    other = "sensor.meter_l2_power"
    traces = {MAINS: METER, PLUG: KETTLE, other: Trace(TIMES + 1, 500 + np.arange(len(TIMES)) % 2)}
    if hindrance == "no history":
        del traces[other]
    await with_history(house, traces, mains=[MAINS], plug=[PLUG])
    await house.answer(CARD, kind="kettle")
    if hindrance == "an appliance":
        await house.answer(*await house.cards(), kind="pump")
    elif hindrance == "no history":
        house.sensor(other)
    total_kwh, *parts_kwh = await ledger_kwh(house)
    await add(house, mains=[MAINS, other], plug=[PLUG])

    gained_kwh = 0 if hindrance == "no history" else 0.5 * 24 * DAYS
    assert await ledger_kwh(house) == pytest.approx([total_kwh + gained_kwh, *parts_kwh], rel=0.02)
    assert len(await house.cards()) == (hindrance != "an appliance")
    overview = await house.entry.runtime_data.async_read(lambda engine: engine.overview())
    assert [it.kind for it in overview.appliances if it.lent] == ["kettle"]


async def test_a_meter_that_was_counted_twice_is_counted_once_also_for_its_appliance(house):
    copy, meter = "sensor.meter_copy_power", Trace(TIMES, 200 + np.arange(len(TIMES)) % 2 + PUMP_W)
    await with_history(house, {MAINS: meter, copy: meter}, mains=[MAINS, copy])
    await house.answer(*await house.cards(), kind="pump")
    total_kwh, pump_kwh = await ledger_kwh(house)
    await add(house, mains=[MAINS])

    assert total_kwh == pytest.approx(2 * meter.values.sum() * 20 / 3.6e6, rel=0.01)
    assert await ledger_kwh(house) == pytest.approx([total_kwh / 2, pump_kwh / 2], rel=0.05)


async def test_the_days_that_are_read_again_after_a_correction_are_the_ones_that_are_stored(house):
    copy, meter = "sensor.meter_copy_power", METER.between(T0, T0 + 1.1 * DAY).polled(120)
    await with_history(house, {MAINS: meter, copy: meter}, mains=[MAINS, copy])
    await add(house, mains=[MAINS])
    await house.stop()
    await house.start()

    days = await house.entry.runtime_data.async_read(lambda engine: engine.closed_days())
    (day,) = (it for name, it in days.items() if name.startswith("mains"))
    assert np.nanmedian(day.remainder_w) == pytest.approx(200, abs=2)
