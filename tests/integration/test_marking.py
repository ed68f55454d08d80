"""Marking runs with the actions, and being told when a suggestion starts."""

from datetime import UTC, datetime

import pytest
from homeassistant.components import persistent_notification
from homeassistant.exceptions import ServiceValidationError

from custom_components.appliance_finder.engine import Await
from finder_tools.replay import merge
from finder_tools.simulate.home import simulated_appliances
from finder_tools.trace import Trace
from tests.engine.mains.homes import START, at, load, metered
from tests.integration.house import MAINS, PLUG, T0

PRESS = [(at(0, hour), 900, 750) for hour in (2, 5, 8)]


def around(block):
    start, length_s, _ = block
    edges = (start - 100, start + length_s + 100)
    times = (datetime.fromtimestamp(it - START + T0, UTC).isoformat() for it in edges)
    return dict(zip(("start", "end"), times, strict=True))


@pytest.fixture
async def pressed(house):
    """A home in which something has run three times."""
    house.sensor(MAINS)
    mains = metered(0.5, load(PRESS), every_s=30)
    await house.live_through({MAINS: Trace(mains.times - START + T0, mains.values)})
    await house.install(mains=[MAINS])
    return house


async def test_a_marked_appliance_outlasts_a_restart_and_goes_with_its_last_mark(pressed):
    await pressed.act("mark", kind="iron", name="Press", **around(PRESS[0]))
    device_id = pressed.device("Press").id
    assert pressed.number("sensor.press_last_run_energy") == pytest.approx(0.19, abs=0.02)
    await pressed.act("mark", device_id=device_id, **around(PRESS[1]))
    for data, reason in (
        (around(PRESS[2]), "device_or_kind"),
        (around((at(0, 3.5), 600, 0)) | {"kind": "iron"}, "nothing_ran"),
    ):
        with pytest.raises(ServiceValidationError) as refusal:
            await pressed.act("mark", **data)
        assert refusal.value.translation_key == reason
    await pressed.stop()
    await pressed.start()

    await pressed.act("unmark", device_id=device_id)
    assert pressed.device("Press")
    await pressed.act("unmark", device_id=device_id)
    assert pressed.device("Press") is None
    assert pressed.entry.runtime_data.cards.ignored() == {}


async def test_an_awaited_suggestion_sends_one_notification_that_links_to_its_form(house):
    house.sensor(PLUG)
    await house.play(merge({PLUG: simulated_appliances(T0, 3)["kettle"]}))
    await house.install()
    finder, updates = house.entry.runtime_data, []
    persistent_notification.async_register_callback(
        house.hass, lambda how, shown: updates.extend((how, it["message"]) for it in shown.values())
    )
    (suggestion,) = finder.view.suggestions
    await finder.async_command(Await(suggestion.id))

    for _ in range(2):
        await house.run(PLUG, 2000, 180)
        await house.wait(600, step=60)

    ((_, message),) = updates
    assert "Kettle on Worktop plug" in message
    assert "(/appliance-finder#suggestions/plug%3A" in message

    await house.answer("Kettle on Worktop plug")
    assert [how for how, _ in updates] == ["added", "removed"]
