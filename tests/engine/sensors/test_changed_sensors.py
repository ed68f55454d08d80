"""What the engine makes of a corrected choice of sensors."""

from bisect import bisect_left
from dataclasses import replace

import pytest

from custom_components.appliance_finder.engine import HOUR_S, Engine, Fault, Home, Role, Sensor
from finder_tools.replay import merge
from finder_tools.trace import Trace
from tests.engine.mains.homes import START, at, home_of, kwh, load, metered, scaled, uses

DAYS = 2
END = at(DAYS, 0)
KETTLE = load(uses(2000, 240, DAYS, hours=(7, 12, 19)))
HOUSE = metered(DAYS, KETTLE, every_s=120)


def readings(traces, since):
    found = merge({key: it.between(since, END) for key, it in traces.items()})
    return [*found[: bisect_left(found, (END,))], (END, "", None)]


def lived(models, home, traces):
    engine = Engine(home, models)
    engine.feed(readings(traces, START))
    return engine


def correct(engine, home, traces, history_from=START):
    past = engine.for_newcomers(home)
    past.feed(readings(traces, history_from))
    engine.configure(home, past)


def hourly_kwh(engine):
    return sum(engine.hours().kwh.values())[: DAYS * 24]


def truly(trace):
    return pytest.approx(trace.means(START, HOUR_S, DAYS * 24) / 1000, abs=0.003)


def test_a_fault_goes_with_the_sensor_that_caused_it(models):
    mains = Sensor("mains", Role.MAINS)
    engine = Engine(Home((mains, Sensor("rating", Role.PLUG))), models)
    engine.feed([(START, "mains", 600.0), (START, "rating", 900.0)])
    engine.advance(START + 4 * HOUR_S)
    assert {fault for fault, _ in engine.faults()} == {Fault.PLUGS_EXCEED_MAINS}
    engine.configure(Home((mains,)))
    assert engine.faults() == set()


@pytest.mark.parametrize("history_from", [START, at(1, 17.3)], ids=["history", "little history"])
@pytest.mark.parametrize(("role", "sign"), [(Role.MAINS, 1), (Role.EXPORT, -1), (Role.PLUG, 2)])
def test_hours_that_a_wrong_sensor_doubled_are_right_once_it_is_taken_out(
    models, role, sign, history_from
):
    traces = {"mains": HOUSE, "wrong": scaled(HOUSE, sign)}
    engine = lived(models, home_of(mains=Role.MAINS, wrong=role), traces)
    assert hourly_kwh(engine).sum() == pytest.approx(2 * kwh(HOUSE, DAYS), rel=0.01)
    correct(engine, home_of(mains=Role.MAINS), traces, history_from)
    assert hourly_kwh(engine) == truly(HOUSE)


@pytest.mark.parametrize("successor", [None, "new"])
def test_solar_that_has_stopped_or_makes_way_for_a_new_sensor_keeps_its_past(models, successor):
    sun = load([(at(day, 10), 4 * HOUR_S, 700) for day in range(DAYS)])
    grid = Trace(HOUSE.times, HOUSE.values - sun.at(HOUSE.times))
    traces = {"mains": grid, "solar": Trace(grid.times, sun.at(grid.times))}
    engine = lived(models, home_of(mains=Role.MAINS, solar=Role.SOLAR), traces)
    before_kwh = hourly_kwh(engine)
    if successor is None:
        engine.feed([(END, "solar", None)])
    roles = {successor: Role.SOLAR} if successor else {}
    correct(engine, home_of(mains=Role.MAINS, **roles), traces)
    assert hourly_kwh(engine) == pytest.approx(before_kwh)
    assert before_kwh.sum() == pytest.approx(kwh(HOUSE, DAYS), rel=0.01)


@pytest.mark.parametrize("away_s", [0, HOUR_S])
def test_a_plugs_copy_leaves_the_past_with_it_and_comes_back_with_it(models, away_s):
    traces, both = {"plug": KETTLE, "copy": KETTLE}, home_of(plug=Role.PLUG, copy=Role.PLUG)
    engine = lived(models, both, traces)
    correct(engine, home_of(plug=Role.PLUG), traces)
    assert hourly_kwh(engine) == truly(KETTLE)
    engine.advance(END + away_s)
    correct(engine, both, traces)
    assert hourly_kwh(engine) == truly(scaled(KETTLE, 2))


def test_a_plug_that_turns_out_to_be_behind_a_meter_is_counted_once_however_often_that_is_said(
    models,
):
    circuit = Trace(KETTLE.times, KETTLE.values + 120)
    traces = {"circuit": circuit, "plug": KETTLE}
    apart = home_of(circuit=Role.PLUG, plug=Role.PLUG)
    behind = replace(apart, sensors=(apart.sensors[0], replace(apart.sensors[1], parent="circuit")))
    engine = lived(models, apart, traces)
    for home in (behind, apart, behind):
        correct(engine, home, traces)
        engine.feed([(END, key, it.values[-1]) for key, it in traces.items()])
        assert hourly_kwh(engine) == truly(circuit)
