"""From sensor states to a card, a confirmation, entities and an automation."""

from collections import Counter
from statistics import median

import pytest
from homeassistant.const import EVENT_STATE_CHANGED
from homeassistant.helpers import entity_registry as er
from pytest_homeassistant_custom_component.common import async_capture_events

from finder_lab.recordings import house as recorded_house
from finder_lab.recordings import read_channels
from finder_tools.replay import merge
from finder_tools.simulate.home import PLUG_KINDS, simulated_appliances, simulated_home
from finder_tools.trace import Trace
from tests.integration.house import DAY, HOUR, MAINS, PLUG, T0, heard, suggested


def days(trace, first, last, entity_id):
    """Some days of a recording, moved so that it begins with the test."""
    origin = trace.times[0] // DAY * DAY + DAY
    part = trace.between(origin + first * DAY, origin + last * DAY)
    return merge({entity_id: Trace(part.times - origin + T0, part.values)})


async def test_a_real_washer_on_a_plug(house, data):
    path = data / "plugs" / "ideal65-washing_machine.parquet"
    (washer,) = read_channels(path).values()
    house.sensor(PLUG, area="Utility room")
    await house.play(days(washer, 0, 9, PLUG))
    await house.install()

    title = "Washing machine on Worktop plug"
    form = await house.hass.config_entries.flow.async_configure(
        (await house.cards())[title]["flow_id"]
    )
    assert "It usually runs for" in form["description_placeholders"]["evidence"]
    assert (await house.answer(title, **suggested(form)))["reason"] == "added"

    assert await house.cards() == {}
    assert house.device("Washing machine").area_id == "utility_room"
    assert house.number("sensor.washing_machine_energy") == 0
    calls = await house.automation("event.washing_machine_activity", "finished")
    await house.play(days(washer, 9, 16, PLUG))
    await house.wait(HOUR)

    assert calls
    assert all(call.data["duration_s"] > 20 * 60 for call in calls)
    energy_kwh = house.number("sensor.washing_machine_energy")
    assert sum(call.data["energy_kwh"] for call in calls) == pytest.approx(energy_kwh, rel=0.2)
    assert house.number("sensor.washing_machine_last_run_energy") > 0.1


async def test_a_real_shower_in_the_mains(house, data):
    channels = recorded_house(data, "ideal65")
    house.sensor(MAINS)
    await house.play(days(channels["mains"], 0, 8, MAINS))
    await house.install(mains=[MAINS])

    finder = house.entry.runtime_data
    largest = max(finder.view.suggestions, key=lambda it: it.typical.power_w)
    await house.answer(finder.cards.title(largest), kind="shower", name="Shower")
    calls = await house.automation("event.shower_activity", "finished")
    await house.play(days(channels["mains"], 8, 13, MAINS))
    await house.wait(4 * HOUR)

    true_kwh = minutes(channels["shower"], 8, 13).sum() / 60_000
    assert calls
    assert true_kwh / 2 < house.number("sensor.shower_energy") < true_kwh * 1.1
    assert house.state("binary_sensor.shower_running") == "off"


def minutes(trace, first, last):
    return trace.means(trace.times[0] // DAY * DAY + (first + 1) * DAY, 60, (last - first) * 1440)


async def test_history_gives_suggestions_at_once_and_no_events(house):
    home, traces = simulated_home(T0, 4)
    for sensor in home.sensors:
        if sensor.id in PLUG_KINDS:
            house.sensor(sensor.id, area=sensor.area)
    await house.play(merge({it: traces[it].polled(60).changes() for it in PLUG_KINDS}))
    await house.install()

    assert {"Kettle on Worktop plug", "Washing machine on Utility plug"} <= set(await house.cards())
    assert house.state("event.appliance_finder_suggestion") == "unknown"
    assert house.state("sensor.kitchen_worktop_plug_plugged_in") == "kettle"

    await house.answer("Kettle on Worktop plug", kind="kettle", add_sure=True)
    assert house.device("Washing machine")
    assert house.state("event.kettle_activity") == "unknown"
    assert house.number("sensor.kettle_energy") == 0
    assert house.number("sensor.kettle_last_run_energy") > 0


async def test_an_appliance_has_the_promised_entities(house):
    house.sensor(PLUG)
    await house.install()
    await house.add_by_hand(PLUG, "washing_machine", name="Washer")
    calls = await house.automation("event.washer_activity")

    entries = er.async_entries_for_device(er.async_get(house.hass), house.device("Washer").id, True)
    assert {entry.entity_id: entry.disabled for entry in entries} == {
        "binary_sensor.washer_needs_emptying": False,
        "binary_sensor.washer_running": False,
        "button.washer_mark_as_emptied": False,
        "event.washer_activity": False,
        "sensor.washer_energy": False,
        "sensor.washer_finish_time": False,
        "sensor.washer_last_run_duration": False,
        "sensor.washer_last_run_energy": False,
        "sensor.washer_phase": False,
        "sensor.washer_power": True,
        "sensor.washer_programme": False,
        "sensor.washer_progress": False,
        "sensor.washer_run_count": False,
        "sensor.washer_time_remaining": False,
    }
    assert house.state("sensor.washer_time_remaining") == "unknown"
    assert heard(calls) == []


async def test_an_appliance_gives_the_recorder_few_rows(house):
    kinds = ("fridge", "washing_machine", "kettle", "tv", "desktop")
    traces = {f"sensor.{kind}_plug": simulated_appliances(T0, 2)[kind] for kind in kinds}
    for entity_id in traces:
        house.sensor(entity_id)
    await house.install()
    for entity_id, kind in zip(traces, kinds, strict=True):
        await house.add_by_hand(entity_id, kind)
    readings = merge(
        {key: it.between(T0 + 9, T0 + DAY).polled(30).changes() for key, it in traces.items()}
    )
    changes = async_capture_events(house.hass, EVENT_STATE_CHANGED)
    await house.play(readings, timers_every_s=0)

    entries = (er.async_get(house.hass).async_get(it.data["entity_id"]) for it in changes)
    rows = Counter(entry.config_subentry_id for entry in entries)
    per_appliance = {it.title: rows[key] for key, it in house.entry.subentries.items()}
    print(per_appliance)
    assert 0 < median(per_appliance.values()) < 150
    assert max(per_appliance.values()) < 300
