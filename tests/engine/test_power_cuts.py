"""A power cut can come after a finish was announced, and before its silence was recorded."""

import numpy as np
import pytest

from custom_components.appliance_finder.engine import (
    Announcement,
    Engine,
    EventType,
    Home,
    NamePlug,
    Recall,
    Resume,
    Role,
    Sensor,
)
from tests.engine.saving import through_json

START, HOUR, PLUG = 1772409600.0, 3600, "sensor.plug_power"
HOME = Home((Sensor(PLUG, Role.PLUG),))


def use(start, power_w, seconds):
    on = [(at, PLUG, power_w + at % 3) for at in np.arange(start, start + seconds, 5.0).tolist()]
    return [*on, (start + seconds, PLUG, 0.0)]


def play(engine, readings, until):
    events = engine.feed(readings) + engine.advance(until)
    return [it for it in events if isinstance(it, Announcement)]


@pytest.mark.parametrize("begins", ["after the start-up", "during the start-up"])
@pytest.mark.parametrize("is_off_recorded", [True, False])
@pytest.mark.parametrize(
    ("kind", "power_w", "seconds"),
    [("kettle", 2000, 120), ("fridge", 90, 900), ("tv", 80, 1800), ("dryer", 2000, 3600)],
)
def test_the_next_run_is_a_run_of_its_own(models, kind, power_w, seconds, is_off_recorded, begins):
    engine = Engine(HOME, models)
    engine.feed([(START, PLUG, 0.0)])
    key = engine.command(NamePlug(PLUG, kind))
    engine.advance(START + HOUR)
    saved = through_json(engine.save())
    first = use(START + HOUR, power_w, seconds)
    _, finished = play(engine, first, first[-1][0] + HOUR)
    assert finished.type is EventType.FINISHED

    recorded = first if is_off_recorded else first[:-1]
    back = finished.at + 10
    history = [*recorded, (recorded[-1][0] + 1, PLUG, None), (back, PLUG, 0.0)]
    second = use(back + 3, power_w, seconds)
    cut, live_at = (1, back + 4) if begins == "during the start-up" else (0, back + 2)
    again = Engine.restore(saved, HOME, models)
    again.command(Recall(engine.announced(), live_at))
    assert play(again, history + second[:cut], live_at) == []
    again.command(Resume())
    said = play(again, second[cut:], second[-1][0] + HOUR)

    assert [(it.appliance, it.type, it.run.start) for it in said] == [
        (key, EventType.STARTED, back + 3),
        (key, EventType.FINISHED, back + 3),
    ]
    assert said[1].run.energy_kwh == pytest.approx(power_w * seconds / 3.6e6, rel=0.02)
