"""A washer on a plug, for the tests of what a family sees of it."""

import time

from tests.integration.house import MINUTE, PLUG

WAITS = "binary_sensor.washer_needs_emptying"


def tumbling(minutes):
    return [(25, 120), (35, 40)] * minutes


def cycle(heat_min, wash_min):
    """Seconds and watts."""
    rinse = [(2 * MINUTE, 280), (MINUTE, 9), *tumbling(4)]
    heat, spin = (heat_min * MINUTE, 2050), (8 * MINUTE, 520)
    return [*tumbling(3), heat, *tumbling(wash_min), *rinse, *rinse, spin]


QUICK, COTTON = cycle(5, 5), cycle(25, 40)


async def with_washer(house, name="Washer"):
    house.sensor(PLUG)
    await house.install()
    await house.add_by_hand(PLUG, "washing_machine", name=name)
    await house.wait(MINUTE)


async def draw(house, steps, timers_every_s=10 * MINUTE):
    """Play some of a programme, and leave the plug at its last power."""
    readings, now = [], time.time()
    for seconds, power_w in steps:
        readings.append((now, PLUG, power_w))
        now += seconds
    await house.play([*readings, (now, PLUG, power_w)], timers_every_s)


async def finish(house):
    """Switch off, and wait until the finish has been announced."""
    house.set(PLUG, 0)
    for _ in range(20):
        await house.wait(MINUTE)
        if house.hass.states.get("event.washer_activity").attributes["event_type"] == "finished":
            return
    raise AssertionError("it did not finish")


async def wash(house, steps=QUICK):
    await draw(house, steps)
    await finish(house)


async def press_emptied(house, **details):
    target = {"entity_id": "button.washer_mark_as_emptied"}
    await house.hass.services.async_call("button", "press", target, blocking=True, **details)
