"""A washer's programme, phase, progress, finish time and count of runs."""

import time
from collections import Counter
from itertools import groupby

import pytest
from homeassistant.const import EVENT_STATE_CHANGED
from homeassistant.exceptions import ServiceValidationError
from homeassistant.util.dt import parse_datetime
from pytest import approx
from pytest_homeassistant_custom_component.common import async_capture_events

from tests.integration.house import HOUR, MINUTE
from tests.integration.laundry import COTTON, QUICK, draw, finish, wash, with_washer

OF_THE_RUN = [f"sensor.washer_{it}" for it in ("programme", "phase", "progress", "finish_time")]


def last_programme(house):
    attributes = house.hass.states.get("event.washer_activity").attributes
    return attributes["programme"], attributes["programme_name"]


async def test_a_known_programme_is_followed_to_its_end_with_few_rows(house):
    await with_washer(house)
    for steps, number in ((COTTON, "1"), (QUICK, "2")):
        await wash(house, steps)
        assert last_programme(house) == (number, f"Programme {number}")
        await house.wait(3 * HOUR)
    await house.act("name_programme", device_id=house.device("Washer").id, programme=1, name="Hot")
    assert [house.state(it) for it in OF_THE_RUN] == ["unknown"] * 4

    changes = async_capture_events(house.hass, EVENT_STATE_CHANGED)
    began, length_s = time.time(), sum(seconds for seconds, _ in COTTON)
    await draw(house, COTTON[:50], timers_every_s=0)
    programme, phase, progress, finish_time = map(house.hass.states.get, OF_THE_RUN)
    assert (programme.state, programme.attributes["programme"]) == ("Hot", "1")
    assert phase.state == "washing"
    assert int(progress.state) == approx(100 * (time.time() - began) / length_s, abs=8)
    ends = parse_datetime(finish_time.state).timestamp()
    assert ends == approx(began + length_s, abs=4 * MINUTE)

    await draw(house, COTTON[50:-1], timers_every_s=0)
    # The last spin is seen, although it is over before the next of the five-minute updates.
    await draw(house, [(MINUTE, COTTON[-1][1])] * 4, timers_every_s=0)
    assert house.state("sensor.washer_phase") == "spinning"
    await draw(house, [(4 * MINUTE, COTTON[-1][1])])
    await finish(house)
    assert last_programme(house) == ("1", "Hot")
    assert [house.state(it) for it in OF_THE_RUN] == ["unknown"] * 4
    assert house.state("sensor.washer_run_count") == "3"
    phases = (it.data["new_state"].state for it in changes if it.data["entity_id"] == OF_THE_RUN[1])
    assert [key for key, _ in groupby(phases)][:3] == ["washing", "heating", "washing"]
    rows = Counter(it.data["entity_id"] for it in changes)
    assert max(rows[it] for it in OF_THE_RUN) < length_s / (3 * MINUTE)


async def test_the_last_runs_programme_is_named_and_a_bad_name_is_refused(house):
    await with_washer(house)
    washer = house.device("Washer").id
    with pytest.raises(ServiceValidationError, match="no such programme"):
        await house.act("name_programme", device_id=washer, name="Quick")
    await wash(house)
    with pytest.raises(ServiceValidationError, match="no such programme"):
        await house.act("name_programme", device_id=washer, programme=7, name="Quick")
    with pytest.raises(ServiceValidationError, match="too long"):
        await house.act("name_programme", device_id=washer, name="x" * 300)

    for name, shown in (("Quick", "Quick"), ("", "Programme 1")):
        await house.act("name_programme", device_id=washer, name=name)
        await house.crash()
        await house.start()
        await house.wait(3 * HOUR)
        await wash(house)
        assert last_programme(house) == ("1", shown)


async def test_only_the_kinds_that_they_suit_have_them(house):
    await house.with_kettle()
    kettle = house.device("Kettle").id

    def names():
        ids = house.hass.states.async_entity_ids()
        return {it.partition("kettle_")[2] for it in ids} & {"run_count", "phase", "needs_emptying"}

    assert names() == {"run_count"}
    await house.act("change_kind", device_id=kettle, kind="dryer")
    assert names() == {"run_count", "phase", "needs_emptying"}
    await house.act("change_kind", device_id=kettle, kind="fridge")
    assert names() == set()
    (running,) = house.hass.states.async_all("binary_sensor")
    assert running.attributes["runs_by_itself"]
