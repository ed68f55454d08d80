"""Lights and the like are watched unasked, and offered once their power is known."""

from unittest.mock import patch

import pytest
from homeassistant.components.recorder.db_schema import States, StatesMeta
from homeassistant.const import EntityCategory
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.recorder import get_instance, session_scope
from sqlalchemy import update

from custom_components.appliance_finder.worker import Worker
from finder_tools.trace import Trace
from tests.engine.mains.homes import START, load, metered, uses
from tests.integration.house import MAINS, PLUG, T0, heard

DAYS = 2
# Each one's area, power and hours of use.
DEVICES = {
    "light.hob": ("Kitchen", 20, (6, 10, 14, 18)),
    "light.sink": ("Kitchen", 10, (7, 11, 15, 19)),
    "light.sofa": ("Lounge", 40, (8, 12, 16, 20)),
    "media_player.telly": ("Lounge", 100, (9, 13, 17, 21)),
}
LIGHTS, TELLY = "Lights, 3 found", "telly, about 100 W"


def register(house, entity_id, area=None, attributes=None, platform="test", **options):
    domain, name = entity_id.split(".")
    registry = er.async_get(house.hass)
    registry.async_get_or_create(domain, platform, name, suggested_object_id=name, **options)
    if area:
        area_id = ar.async_get(house.hass).async_get_or_create(area).id
        registry.async_update_entity(entity_id, area_id=area_id)
    house.attributes[entity_id] = attributes or {}
    house.set(entity_id, "off")


async def with_history(house):
    drawn = {
        key: load(uses(power_w, 900, DAYS, hours, seed=power_w))
        for key, (_, power_w, hours) in DEVICES.items()
    }
    house.sensor(MAINS)
    for entity_id, (area, *_) in DEVICES.items():
        register(house, entity_id, area)
    traces = {key: Trace(it.times, 1.0 * (it.values > 0)) for key, it in drawn.items()}
    traces[MAINS] = metered(DAYS, *drawn.values(), every_s=30)
    traces = {key: it.between(START + 1, START + DAYS * 86400) for key, it in traces.items()}
    traces = {key: Trace(it.times - START + T0, it.values) for key, it in traces.items()}
    await house.write_history(traces)

    def put_into_words():
        with session_scope(hass=house.hass) as session:
            ids = dict(session.query(StatesMeta.entity_id, StatesMeta.metadata_id).all())
            own = States.metadata_id.in_([ids[it] for it in DEVICES])
            for number, word in (("0.0", "off"), ("1.0", "on")):
                session.execute(
                    update(States).where(own, States.state == number).values(state=word)
                )

    await get_instance(house.hass).async_add_executor_job(put_into_words)
    await house.play([(traces[MAINS].times[-1] + 1, MAINS, 120)])


def watched(house):
    sources = house.entry.runtime_data.sources
    return {sources.entity_ids[it.id] for it in sources.home.states}


async def test_history_gives_one_card_for_the_lights_and_appliances_that_outlast_the_store(house):
    await with_history(house)
    await house.install(mains=[MAINS])
    assert (await house.cards()).keys() == {LIGHTS, TELLY}

    await house.answer(LIGHTS, add_as="areas")
    await house.answer(TELLY)

    assert not await house.cards()
    assert house.device("Kitchen lights").area_id == "kitchen"
    assert house.device("telly").model == "TV"
    calls = await house.automation("event.kitchen_lights_activity")
    for forgets in (False, True):
        await house.stop()
        if forgets:
            house.put_back({})
        await house.start()
        house.set("light.hob", "on")
        house.set("light.sink", "on")
        await house.wait(3, step=1)
        assert house.number("sensor.kitchen_lights_power") == pytest.approx(30, abs=1)
        await house.run("light.hob", "off", 60, then="off")
        await house.run("light.sink", "off", 2, then="off")
    assert heard(calls) == ["started", "finished"] * 2


async def test_entities_that_were_not_watched_before_get_their_history(house):
    await with_history(house)
    with patch("custom_components.appliance_finder.sources.sensors.watched", return_value=()):
        await house.install(mains=[MAINS])
        assert LIGHTS not in await house.cards()
        await house.stop()

    await house.start()
    await house.answer(LIGHTS)

    assert (await house.cards()).keys() == {TELLY}
    await house.act("forget", device_id=house.device("Lights").id)
    assert (await house.cards()).keys() == {TELLY}


async def test_it_leaves_out_groups_settings_and_what_has_a_power_sensor(house_without_recorder):
    house = house_without_recorder
    house.sensor(MAINS)
    house.sensor(PLUG)
    house.sensor("sensor.hob_power", device="Bulb", platform="powercalc")
    house.attributes["sensor.hob_power"]["source_entity"] = "light.hob"
    house.set("sensor.hob_power", 0.3)
    device_of = lambda it: er.async_get(house.hass).async_get(it).device_id  # noqa: E731
    register(house, "light.hob", device_id=device_of("sensor.hob_power"))
    register(house, "switch.contactor", device_id=device_of(MAINS))
    register(house, "switch.worktop", device_id=device_of(PLUG))
    register(house, "switch.child_lock", entity_category=EntityCategory.CONFIG)
    register(house, "light.all", platform="group")
    register(house, "light.room", attributes={"is_hue_group": True})
    await house.install(mains=[MAINS], plug=[PLUG])

    house.hass.states.async_set("fan.later", "off")
    await house.wait(6, step=3)

    assert watched(house) == {"light.hob", "sensor.hob_power", "switch.contactor", "fan.later"}


async def test_changes_that_nobody_waits_for_do_not_wake_the_engine(house_without_recorder):
    house = house_without_recorder
    house.sensor(MAINS)
    register(house, "light.hob")
    await house.install(mains=[MAINS])
    await house.wait(31)

    with patch.object(Worker, "advance", autospec=True, side_effect=Worker.advance) as advance:
        for hue in range(20):
            house.hass.states.async_set("light.hob", "on" if hue < 15 else "off", {"hue": hue})
            await house.wait(1)
        assert not advance.called
        await house.wait(10)

    (call,) = advance.call_args_list
    assert [value for _, _, value in call.args[1]] == [4, 0]
