"""Discovered cards, and the corrections that a user can make."""

import json

import numpy as np
import pytest
from homeassistant.core import Context
from homeassistant.exceptions import ServiceValidationError, Unauthorized

from custom_components.appliance_finder.diagnostics import async_get_config_entry_diagnostics
from finder_tools.replay import merge
from finder_tools.simulate.home import simulated_appliances
from finder_tools.trace import Trace
from tests.integration.house import DAY, DOMAIN, HOUR, MINUTE, PLUG, T0, heard

CARD = "Kettle on Worktop plug"
OTHER_PLUG = "sensor.spare_plug_power"


def used(kind, first_day, last_day):
    return simulated_appliances(T0, 12)[kind].between(T0 + first_day * DAY, T0 + last_day * DAY)


async def with_card(house, plugs=(PLUG,)):
    for plug in plugs:
        house.sensor(plug)
    await house.play(merge(dict.fromkeys(plugs, used("kettle", 0, 3))))
    await house.install()


async def test_an_ignored_suggestion_stays_away_until_it_is_asked_for(house):
    await with_card(house)
    await house.ignore(CARD)
    await house.wait(HOUR)
    await house.stop()
    await house.start()
    assert await house.cards() == {}

    entries = house.hass.config_entries
    (ignored,) = (it for it in entries.async_entries(DOMAIN) if it.source == "ignore")
    await entries.async_remove(ignored.entry_id)
    await house.settle()
    assert list(await house.cards()) == [CARD]


async def test_the_user_corrects_the_kind_and_name(house):
    await with_card(house)
    await house.answer(CARD, kind="coffee_machine", name="Espresso")
    assert house.device("Espresso").model == "Coffee machine"
    assert house.state("sensor.worktop_plug_plugged_in") == "coffee_machine"


async def test_five_cards_show_at_a_time_and_the_sure_ones_are_added_at_once(house):
    await with_card(house, [f"sensor.plug_{number}_power" for number in range(7)])
    assert len(await house.cards()) == 5
    await house.ignore(next(iter(await house.cards())))
    assert len(await house.cards()) == 5

    await house.act("add_sure")
    assert await house.cards() == {}
    titles = {it.title for it in house.entry.subentries.values()}
    assert titles == {"Kettle", *(f"Kettle {number}" for number in range(2, 7))}


async def test_a_plug_that_is_off_for_a_week_is_not_suggested(house):
    house.sensor(PLUG)
    await house.install()
    await house.wait(7 * DAY)
    assert await house.cards() == {}
    assert house.state("sensor.worktop_plug_plugged_in") == "unknown"


async def test_a_new_suggestion_fires_an_event(house):
    house.sensor(PLUG)
    await house.install()
    calls = await house.automation("event.appliance_finder_suggestion", "found")
    await house.play(merge({PLUG: used("kettle", 0.01, 3)}))
    assert heard(calls) == ["found"]
    assert house.hass.states.get("event.appliance_finder_suggestion").attributes["title"] == CARD


@pytest.mark.parametrize("how", ["page", "action", "while stopped"])
async def test_deleting_an_appliance_counts_as_ignoring_it(house, how):
    await with_card(house)
    await house.answer(CARD, kind="kettle")
    await house.wait(MINUTE)
    if how == "action":
        await house.act("forget", device_id=house.device("Kettle").id)
    else:
        if how == "while stopped":
            await house.stop()
        house.hass.config_entries.async_remove_subentry(house.entry, *house.entry.subentries)
        if how == "while stopped":
            await house.start()
    await house.wait(HOUR)

    assert house.device("Kettle") is None
    assert house.hass.states.get("sensor.kettle_energy") is None
    assert await house.cards() == {}
    await house.add_by_hand(PLUG, "kettle")
    assert house.number("sensor.kettle_energy") == 0
    assert len(house.hass.config_entries.async_entries(DOMAIN)) == 1


async def swap_kettle_for_washer(house):
    await with_card(house)
    await house.answer(CARD, kind="kettle")
    await house.play(merge({PLUG: used("washing_machine", 3, 8).polled(30).changes()}))
    flow_id = (await house.cards())["Is something else on Worktop plug?"]["flow_id"]
    menu = await house.hass.config_entries.flow.async_configure(flow_id)
    assert menu["menu_options"] == ["confirm", "unchanged"]
    assert house.state("sensor.worktop_plug_plugged_in") == "kettle"
    return flow_id


async def test_it_asks_when_a_plug_feeds_something_else_and_moves_the_energy(house):
    flow_id = await swap_kettle_for_washer(house)
    flows = house.hass.config_entries.flow
    await flows.async_configure(flow_id, {"next_step_id": "confirm"})
    await flows.async_configure(flow_id, {"kind": "washing_machine"})
    await house.wait(HOUR)

    assert house.state("sensor.worktop_plug_plugged_in") == "washing_machine"
    assert house.state("binary_sensor.kettle_running") == "unavailable"
    kettle, washer = await house.entry.runtime_data.async_read(
        lambda engine: [engine.hours().kwh[key] for key in engine.appliance_ids()]
    )
    for kwh, trace in ((kettle, used("kettle", 0, 3)), (washer, used("washing_machine", 3, 8))):
        true_kwh = Trace(np.append(trace.times, trace.times[-1] + 1), np.append(trace.values, 0))
        assert kwh.sum() == pytest.approx(true_kwh.means(T0, HOUR, 200).sum() / 1000, rel=0.05)


async def test_the_user_can_answer_that_nothing_has_changed(house):
    flow_id = await swap_kettle_for_washer(house)
    result = await house.hass.config_entries.flow.async_configure(
        flow_id, {"next_step_id": "unchanged"}
    )
    await house.wait(HOUR)
    assert result["reason"] == "kept"
    assert await house.cards() == {}


async def test_it_asks_when_a_known_appliance_has_moved(house):
    house.sensor(OTHER_PLUG)
    await with_card(house)
    await house.answer(CARD, kind="kettle")
    await house.play(merge({OTHER_PLUG: used("kettle", 3, 6)}))
    result = await house.answer("Has Kettle moved to Spare plug?", next_step_id="moved")
    assert result["reason"] == "merged"

    calls = await house.automation("event.kettle_activity")
    await house.wait(HOUR)
    await house.run(OTHER_PLUG, 2000, 180)
    await house.wait(MINUTE)
    assert heard(calls) == ["started", "finished"]
    assert house.number("sensor.kettle_energy") == pytest.approx(0.1, abs=0.01)
    assert await house.cards() == {}


async def test_changing_the_kind_adds_and_removes_time_remaining(house):
    await house.with_kettle()
    await house.act("change_kind", device_id=house.device("Kettle").id, kind="dryer")
    assert house.state("sensor.kitchen_kettle_time_remaining") == "unknown"

    flows = house.hass.config_entries.subentries
    context = {"source": "reconfigure", "subentry_id": next(iter(house.entry.subentries))}
    step = await flows.async_init((house.entry.entry_id, "appliance"), context=context)
    await flows.async_configure(step["flow_id"], {"kind": "lamp"})
    await house.settle()
    assert house.device("Kettle").model == "Lamp"
    assert house.hass.states.get("sensor.kitchen_kettle_time_remaining") is None


async def test_merged_appliances_run_and_count_as_one(house):
    house.sensor(OTHER_PLUG)
    await house.with_kettle()
    await house.add_by_hand(OTHER_PLUG, "kettle")
    keep, other = house.device("Kettle").id, house.device("Kettle 2").id
    await house.act("merge", device_id=keep, other_device_id=other)
    assert house.device("Kettle 2") is None
    assert len(house.hass.config_entries.async_entries(DOMAIN)) == 1

    calls = await house.automation("event.kettle_activity")
    house.set(OTHER_PLUG, 1000)
    await house.run(PLUG, 2000, 180)
    await house.run(OTHER_PLUG, 1000, 178)
    await house.wait(MINUTE)
    assert heard(calls) == ["started", "finished"]
    assert calls[1].data["energy_kwh"] == house.number("sensor.kettle_energy") == 0.2


async def test_a_second_plug_of_one_appliance_takes_nothing_from_the_first(house):
    await with_card(house, [PLUG, OTHER_PLUG])
    await house.answer(CARD, kind="kettle")

    def ledger_kwh(engine):
        kwh = engine.hours().kwh[engine.appliance_ids()[0]]
        return kwh.sum()

    finder = house.entry.runtime_data
    before_kwh = await finder.async_read(ledger_kwh)
    await house.answer(
        "Kettle on Spare plug", kind="kettle", same_as=next(iter(finder.view.appliances))
    )
    assert await finder.async_read(ledger_kwh) == pytest.approx(2 * before_kwh)


async def test_a_rejected_run_is_no_longer_the_last(house):
    await house.with_kettle()
    for seconds in (180, 90):
        await house.run(PLUG, 2000, seconds)
        await house.wait(10 * MINUTE)
    await house.act("reject_run", device_id=house.device("Kettle").id)
    assert house.number("sensor.kettle_last_run_energy") == 0.1
    assert house.number("sensor.kettle_energy") == 0.15


@pytest.mark.parametrize(
    ("action", "data", "message"),
    [
        ("change_kind", {"kind": "spaceship"}, "not a kind of appliance"),
        ("change_kind", {"kind": "tv", "device_id": "none"}, "not one of"),
        ("merge", {"other_device_id": None}, "two different appliances"),
        ("reject_run", {"time": "2020-01-01 10:00"}, "no recent run"),
    ],
)
async def test_a_wrong_correction_gets_a_translated_error(house, action, data, message):
    await house.with_kettle()
    device_id = house.device("Kettle").id
    data = {"device_id": device_id} | {key: value or device_id for key, value in data.items()}
    with pytest.raises(ServiceValidationError, match=message):
        await house.act(action, **data)


async def test_corrections_are_for_admins(house, hass_read_only_user):
    await house.with_kettle()
    data, context = {"device_id": house.device("Kettle").id}, Context(hass_read_only_user.id)
    with pytest.raises(Unauthorized):
        await house.hass.services.async_call(DOMAIN, "forget", data, True, context)


async def test_a_plugs_name_stays_text_on_its_card(house):
    house.sensor(PLUG, device="![x](y) <b>")
    await house.play(merge({PLUG: used("kettle", 0, 3)}))
    await house.install()
    (card,) = (await house.cards()).values()
    form = await house.hass.config_entries.flow.async_configure(card["flow_id"])
    assert form["description_placeholders"]["title"] == r"Kettle on \!\[x\](y) \<b\>"


async def test_cards_speak_the_homes_language(house):
    house.hass.config.language = "de"
    await with_card(house)
    assert list(await house.cards()) == ["Wasserkocher an Worktop plug"]


async def test_diagnostics_describe_the_home_without_its_names(house):
    await with_card(house, [PLUG, OTHER_PLUG])
    await house.answer(CARD, kind="kettle", name="Secret")
    diagnostics = await async_get_config_entry_diagnostics(house.hass, house.entry)
    assert [it["kind"] for it in diagnostics["appliances"]] == ["kettle"]
    assert len(diagnostics["suggestions"]) == 1
    assert not any(name in json.dumps(diagnostics) for name in ("Secret", "orktop"))
