"""The questions that the readings cannot settle, and what each answer does."""

import pytest

from custom_components.appliance_finder.engine import Role
from tests.engine.sensors.signals import DAY
from tests.integration.house import HOUR
from tests.integration.real_homes import RealHome, load
from tests.integration.test_choosing import fix

METER = "sensor.pro_3em_power"
CIRCUIT = {"shelly/Kitchen circuit": {"pm1:0-power|Power": "kettle +washer +desk PLUG"}}


async def past_kwh(house):
    hours = await house.entry.runtime_data.async_read(lambda engine: engine.hours())
    return sum(it.sum() for it in hours.kwh.values())


def recorded_kwh(home, *signals):
    return sum(home.signals[it][-2 * DAY - 1 : -1].sum() for it in signals) * 24 / DAY / 1000


async def is_asked_again(house, topic):
    await house.stop()
    await house.start()
    await house.wait(7 * HOUR)
    await house.wait(5)
    return topic in house.repairs()


@pytest.mark.parametrize(("answer", "role"), [("mains", Role.MAINS), ("load", Role.PLUG)])
async def test_a_meter_that_no_plug_vouches_for_may_not_be_the_mains(house, answer, role):
    home = await RealHome.build(house, load("known")["shelly_pro_3em_unlisted"], plugs={})
    await home.record()
    await house.install()

    step = await fix(house, "is_mains", {"next_step_id": answer})

    assert step["menu_options"] == ["mains", "load"]
    assert step["description_placeholders"] == {"sensor": "Pro 3EM Power"}
    read = {it: found for it in (Role.MAINS, Role.PLUG) if (found := home.used(it))}
    assert read == {role: home.tagged["PHASE"] if role is Role.MAINS else {METER}}
    assert await past_kwh(house) == pytest.approx(recorded_kwh(home, "house"), rel=0.01)
    assert not await is_asked_again(house, "is_mains")
    assert home.used(role) == read[role]
    assert "wrong_sensors" not in house.repairs()


@pytest.mark.parametrize(("answer", "twice"), [("behind", []), ("apart", ["kettle"])])
async def test_a_plug_that_shows_in_a_circuit_may_be_counted_twice(house, answer, twice):
    home = await RealHome.build(house, CIRCUIT)
    await home.record()
    await house.install()

    step = await fix(house, "is_behind", {"next_step_id": answer})

    assert step["menu_options"] == ["behind", "apart"]
    names = {"sensor": "Kettle Current consumption", "other": "Kitchen circuit Power"}
    assert step["description_placeholders"] == names
    counted = ["kettle", "washer", "desk", "fridge", *twice]
    assert await past_kwh(house) == pytest.approx(recorded_kwh(home, *counted), rel=0.01)
    assert not await is_asked_again(house, "is_behind")
    assert home.used(Role.PLUG) == home.tagged["PLUG"]
    assert house.repairs() == {}
