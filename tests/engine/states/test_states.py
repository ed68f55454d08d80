"""Loads that follow a state, through the engine's door."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from custom_components.appliance_finder.engine import (
    LIGHTS,
    Announcement,
    Confirm,
    Engine,
    NamePlug,
    RejectRun,
    Role,
    Sensor,
    StateEntity,
    encode,
)
from custom_components.appliance_finder.engine.mains.spans import energy_f1
from finder_tools.replay import merge
from finder_tools.trace import Trace
from tests.engine.mains.homes import (
    METERED,
    ONE_RUN,
    START,
    at,
    kwh,
    load,
    metered,
    play,
    said,
    uses,
)
from tests.engine.saving import through_json

DAYS = 4
DRAWN_W = {
    "light.hall": load(uses(9, 1500, DAYS, (6, 12, 18, 22), seed=1)),
    "light.desk": load(uses(30, 3000, DAYS, (8, 14, 20), seed=2)),
    "switch.shower": load(uses(8500, 400, DAYS, seed=3)),
    # It comes into use later than the rest.
    "light.stairs": load(uses(20, 900, (2, 3), (1, 7, 11, 15), seed=4)),
}
HOME = replace(
    METERED, states=tuple(StateEntity(it, *it.split("."), area_id=it[-4:]) for it in DRAWN_W)
)


def on(trace):
    return Trace(trace.times, 1.0 * (trace.values > 0)).changes().between(START, at(DAYS, 0))


@cache
def readings(since=0.0, until=np.inf):
    traces = {"mains": metered(DAYS, *DRAWN_W.values(), every_s=30)}
    every = merge(traces | {key: on(it) for key, it in DRAWN_W.items()})
    return [it for it in every if since <= it[0] < until]


@pytest.fixture(scope="module")
def saved(models):
    """Two days on, with the lights and the shower added."""
    engine = Engine(HOME, models)
    engine.feed(readings(until=at(2, 0.5)))
    assert {it.id for it in engine.suggestions()} == {LIGHTS, "state:switch.shower"}
    engine.command(Confirm(LIGHTS, "lamp"))
    engine.command(Confirm("state:switch.shower", "shower"))
    return through_json(engine.save())


@pytest.fixture(scope="module")
def carried_on(saved, models):
    engine = Engine.restore(saved, HOME, models)
    return engine, engine.feed(readings(since=at(2, 0.5)))


def lights_of(engine):
    return next(key for key, it in engine.appliances().items() if it.kind == "lamp")


def announcements(events, key):
    return [it for it in events if isinstance(it, Announcement) and it.appliance == key]


def booked_kwh(engine, key):
    return float(engine.hours().kwh[key].sum())


def test_the_lights_are_one_appliance_which_a_later_light_joins(carried_on):
    engine, _ = carried_on
    lights = lights_of(engine)

    assert set(engine.appliance(lights).entities) == DRAWN_W.keys() - {"switch.shower"}
    drawn_kwh = sum(kwh(it, DAYS) for key, it in DRAWN_W.items() if key.startswith("light"))
    assert booked_kwh(engine, lights) == pytest.approx(drawn_kwh, rel=0.04)


def test_a_load_is_announced_by_its_state_and_is_not_found_again_in_the_mains(carried_on):
    engine, events = carried_on

    assert said(announcements(events, "state:switch.shower")) == ONE_RUN * 4
    assert not engine.suggestions()


def test_without_its_state_the_same_load_is_found_in_the_mains_and_the_state_then_takes_over(
    models,
):
    engine = Engine(METERED, models)
    engine.feed(readings(until=at(DAYS, -0.5)))
    (found,) = engine.suggestions()
    key = engine.command(Confirm(found.id, "shower"))

    past = engine.for_newcomers(HOME)
    past.feed(readings(until=at(DAYS, -0.5)))
    engine.configure(HOME, past)
    engine.advance(at(DAYS, -0.4))

    assert engine.appliance(key).entities == ("switch.shower",)
    assert [it.id for it in engine.suggestions()] == [LIGHTS]
    shower_kwh = kwh(DRAWN_W["switch.shower"], DAYS - 1 / 12)
    assert booked_kwh(engine, key) == pytest.approx(shower_kwh, rel=0.03)


@pytest.mark.parametrize("has_caches", [True, False])
def test_restarts_and_rebuilds_change_nothing(saved, carried_on, models, has_caches):
    whole, expected = carried_on
    cut = DRAWN_W["switch.shower"].times[9] + 100.5
    engine = Engine.restore(saved, HOME, models)
    events = engine.feed(readings(at(2, 0.5), cut))
    again = through_json(engine.save())
    engine = Engine.restore(again if has_caches else replace(again, caches=None), HOME, models)
    events += engine.feed(readings(since=cut))

    for key in whole.appliance_ids():
        assert announcements(events, key) == announcements(expected, key)
        assert booked_kwh(engine, key) == pytest.approx(booked_kwh(whole, key), rel=1e-3)
    if has_caches:
        assert encode(engine.save()) == encode(whole.save())


def test_a_run_outlasts_a_drop_out_and_an_entity_that_is_removed_keeps_its_past(saved, models):
    engine, shower = Engine.restore(saved, HOME, models), "state:switch.shower"
    before_kwh = booked_kwh(engine, shower)

    events = engine.feed([(at(2, 0.6), "switch.shower", 1.0)])
    assert engine.live()[shower].power_w == pytest.approx(8500, rel=0.02)
    for hour, level in ((0.65, None), (0.75, 1.0), (0.8, 0.0), (0.85, 1.0)):
        events += engine.feed([(at(2, hour), "switch.shower", level)])
    engine.configure(METERED)
    events += engine.advance(at(2, 0.95))

    assert said(announcements(events, shower)) == [*ONE_RUN, "started", "cancelled"]
    assert engine.live()[shower].power_w is None
    assert booked_kwh(engine, shower) == before_kwh


def test_a_rejected_run_is_taken_out(saved, models):
    engine, shower = Engine.restore(saved, HOME, models), "state:switch.shower"
    before_kwh, run = booked_kwh(engine, shower), engine.runs(shower)[3]

    engine.command(RejectRun(shower, run.start))

    assert booked_kwh(engine, shower) == pytest.approx(before_kwh - run.energy_kwh, rel=0.01)


def test_a_thermostat_labels_a_heat_pump_whose_power_varies(models):
    calls = load(uses(1, 6000, DAYS, range(1, 23, 3), seed=5))
    times = np.arange(START, at(DAYS, 0), 60.0)
    pump = Trace(times, calls.at(times) * (1100 + 600 * np.sin(times / 20_000)))
    others = load(uses(2000, 200, DAYS, range(6, 22, 2))), load(uses(7000, 7200, DAYS, (2,)))
    home = replace(METERED, states=(StateEntity("climate.hall", "climate"),))
    traces = {"mains": metered(DAYS, pump, *others, every_s=30), "climate.hall": on(pump)}

    replayed = play(models, home, **traces)

    (found,) = (it for it in replayed.appliances if it.kind == "heat_pump")
    assert (found.source, found.entity) == ("state", "climate.hall")
    assert energy_f1(found.power_w, pump.means(START, 60, replayed.minutes)) > 0.93
    assert sum(it.energy_kwh for it in found.runs) == pytest.approx(found.energy_kwh, rel=0.02)


def test_an_estimate_is_believed_at_once_and_comes_out_of_other(models):
    lamp = load(uses(40, 7200, 1, (9,)))
    states = StateEntity("light.a", "light"), StateEntity("sensor.a", "sensor", estimates="light.a")
    traces = {"light.a": on(lamp), "sensor.a": lamp}
    traces = {key: it.between(START, at(1, 0)) for key, it in traces.items()}

    replayed = play(
        models, replace(METERED, states=states), mains=metered(1, lamp, every_s=30), **traces
    )

    (found,) = replayed.appliances
    assert found.energy_kwh == pytest.approx(kwh(lamp, 1), rel=0.01)
    assert replayed.other_kwh < 0.3 * found.energy_kwh


def test_the_lights_have_a_band_on_the_timeline(carried_on):
    engine, _ = carried_on
    lights, month = lights_of(engine), engine.timeline(0, engine.now, 500)

    drawn_kwh = sum(month.bands_w[lights]) * month.step_s / 3.6e6
    assert drawn_kwh == pytest.approx(float(engine.hours().kwh[lights].sum()), rel=0.05)


@pytest.mark.parametrize("is_on_plug", [True, False])
def test_a_lamp_that_is_put_on_a_plug_counts_once_and_comes_back_when_that_goes(models, is_on_plug):
    """Otherwise the plug has a lamp of its own, which is just as strong and switches with it."""
    models = replace(models, mains_network={}, mains_follower={}, mains_slow_loads={})
    days, key = 7, "state:light.desk"
    blocks = uses(30, 3000, days, (8, 14, 20), seed=2)
    lamp, on_plug = load(blocks), load([it for it in blocks if at(3, 0) < it[0] < at(5, 0)])
    others = [load(uses(2000, 200, days, range(6, 22, 2))), *[on_plug] * (not is_on_plug)]
    traces = {"mains": metered(days, lamp, *others, every_s=30), "plug": on_plug.polled(60)}
    traces["light.desk"] = Trace(lamp.times, 1.0 * (lamp.values > 0))
    every = merge({name: it.between(START, at(days, 0)) for name, it in traces.items()})
    sensors = (*METERED.sensors, Sensor("plug", Role.PLUG))
    engine = Engine(replace(HOME, sensors=sensors, states=HOME.states[1:2]), models)
    engine.feed(it for it in every if it[0] < at(3, 0))
    engine.command(Confirm(key, "lamp"))
    plug = engine.command(NamePlug("plug", "lamp"))

    for first, last in ((3, 4.1), (4.1, days)):
        events = engine.feed(it for it in every if at(first, 0) <= it[0] < at(last, 0))
        plug_kwh = kwh(on_plug, last)
        assert booked_kwh(engine, plug) == pytest.approx(plug_kwh, rel=0.03)
        own_kwh = kwh(lamp, last) - plug_kwh * is_on_plug
        assert booked_kwh(engine, key) == pytest.approx(own_kwh, rel=0.03)
        assert said(announcements(events, key)) == ONE_RUN * 3 * round(last - first)
