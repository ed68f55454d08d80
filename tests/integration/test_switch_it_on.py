"""Teaching an appliance in the mains by switching it on and off."""

import asyncio
from itertools import count

import pytest

from tests.integration.house import HOUR, MAINS, MINUTE, PLUG, heard

WOBBLE = count()


class Lesson:
    def __init__(self, house):
        self.house = house
        self.flows = house.hass.config_entries.subentries

    async def begin(self):
        house = self.house
        house.sensor(MAINS)
        house.sensor(PLUG)
        house.set(MAINS, 200)
        await house.install(mains=[MAINS], plug=[PLUG])
        await self.draw(200, 60)
        return await self.open()

    async def open(self):
        step = await self.flows.async_init(
            (self.house.entry.entry_id, "appliance"), context={"source": "user"}
        )
        self.flow_id = step["flow_id"]
        return await self.flows.async_configure(self.flow_id, {"next_step_id": "switch"})

    async def draw(self, power_w, seconds):
        """The meter reports every two seconds."""
        for _ in range(seconds // 2):
            self.house.set(MAINS, power_w and power_w + next(WOBBLE) % 2)
            self.house.freezer.tick(2)
            await asyncio.sleep(0)
        # settle() would wait for the flow's own task, which waits for the clock.
        await self.house.entry.runtime_data.async_read(lambda engine: None)

    async def switch_to(self, power_w):
        await self.draw(power_w, 6)
        step = await self.flows.async_configure(self.flow_id, {})
        while step["type"] == "progress":
            await self.draw(power_w, 2)
            step = await self.flows.async_configure(self.flow_id)
        return step


async def test_three_rounds_make_an_appliance_that_is_recognised_live(house):
    lesson = Lesson(house)
    assert (await lesson.begin())["description_placeholders"]["request"] == "Switch it on"
    seen = []
    for power_w in (2200, 200, 2200, 200, 2200):
        seen.append((await lesson.switch_to(power_w))["description_placeholders"]["seen"])
    assert seen == (["Seen: 2.0 kW came on.", "Seen: 2.0 kW went off."] * 3)[:5]
    assert (await lesson.switch_to(200))["step_id"] == "name"
    await lesson.flows.async_configure(lesson.flow_id, {"kind": "heater"})
    await house.settle()

    calls = await house.automation("event.heater_activity")
    await lesson.draw(200, 5 * MINUTE)
    await lesson.draw(2200, 2 * MINUTE)
    await house.wait(0)
    assert house.state("binary_sensor.heater_running") == "on"
    assert house.number("sensor.heater_power") == pytest.approx(2000, abs=20)
    await lesson.draw(2200, 13 * MINUTE)
    await lesson.draw(200, 2 * MINUTE)
    await house.wait(4 * HOUR)
    assert heard(calls) == ["started", "finished"]
    assert house.number("sensor.heater_energy") == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize(
    ("mains_w", "plug_w", "reason"),
    [(200, 0, "no_step"), (None, 0, "meter_unavailable"), (2200, 2000, "on_a_plug")],
)
async def test_it_says_why_it_saw_nothing(house, mains_w, plug_w, reason):
    lesson = Lesson(house)
    await lesson.begin()
    house.set(PLUG, plug_w)
    assert (await lesson.switch_to(mains_w))["errors"] == {"base": reason}


async def test_a_step_of_another_size_is_not_taken(house):
    lesson = Lesson(house)
    await lesson.begin()
    await lesson.switch_to(2200)
    assert (await lesson.switch_to(1700))["errors"] == {"base": "other_size"}


async def test_one_that_is_like_another_is_noticed_early_and_nothing_is_announced(house):
    lesson = Lesson(house)
    await lesson.begin()
    for power_w in (1700, 200) * 3:
        await lesson.switch_to(power_w)
    await lesson.flows.async_configure(lesson.flow_id, {"kind": "heater"})
    await house.settle()
    await lesson.draw(200, 2 * MINUTE)
    calls = await house.automation("event.heater_activity", "started", "finished", "ran")

    await lesson.open()
    await lesson.draw(1760, MINUTE)
    await lesson.switch_to(1760)
    menu = await lesson.switch_to(200)
    assert (menu["step_id"], menu["description_placeholders"]["appliance"]) == ("alike", "Heater")
    await lesson.flows.async_configure(lesson.flow_id, {"next_step_id": "switch"})
    for power_w in (1760, 200) * 2:
        await lesson.switch_to(power_w)
    assert (await lesson.flows.async_configure(lesson.flow_id, {"kind": "iron"}))[
        "reason"
    ] == "added"
    await house.settle()
    await lesson.draw(200, 2 * MINUTE)
    await house.wait(3 * HOUR)
    assert heard(calls) == []

    for power_w, running in ((1760, "iron"), (1700, "heater")):
        await lesson.draw(200, MINUTE)
        await lesson.draw(power_w, MINUTE)
        await house.wait(0)
        assert house.state(f"binary_sensor.{running}_running") == "on"
    assert heard(calls) == ["started"]
