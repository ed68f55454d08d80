"""The figures that a card or the panel gives for a load."""

import numpy as np
import pytest

from custom_components.appliance_finder.engine import (
    DAY_S,
    HOUR_S,
    Confirm,
    Engine,
    Forget,
    Home,
    Merge,
    NamePlug,
    Role,
    Sensor,
)
from finder_tools.replay import merge
from finder_tools.simulate.home import simulated_appliances, simulated_home
from finder_tools.trace import Trace

T0 = 20_000 * DAY_S
PLUG, MAINS = Sensor("plug", Role.PLUG, "Shed"), Sensor("mains", Role.MAINS)


def on_a_plug(models, kind):
    engine = Engine(Home((PLUG,)), models)
    engine.feed([(T0, "plug", 0.0)])
    return engine, kind and engine.command(NamePlug("plug", kind))


def use(engine, start, hours, power_w):
    engine.feed([(start, "plug", power_w), (start + hours * HOUR_S, "plug", 0.0)])


@pytest.mark.parametrize("days", [(5, 12), (0, 7), (10, 12), (13,)])
def test_the_daily_energy_counts_the_days_before_the_first_use(models, days):
    engine, _ = on_a_plug(models, "dryer")
    for day in days:
        use(engine, T0 + (day + 0.5) * DAY_S, 1, 800.0)
    engine.advance(T0 + 14 * DAY_S)

    (dryer,) = engine.overview().appliances
    assert dryer.daily_kwh == pytest.approx(0.8 * len(days) / 14, rel=0.01)


def test_a_fridge_on_a_plug_that_lay_idle_is_judged_from_its_arrival(models):
    engine, _ = on_a_plug(models, "fridge")
    for hour in range(10 * 24, 13 * 24):
        use(engine, T0 + hour * HOUR_S, 0.5, 100.0)
    engine.advance(T0 + 13 * DAY_S)

    (fridge,) = engine.overview().appliances
    assert fridge.daily_kwh == pytest.approx(1.2, rel=0.01)


@pytest.mark.parametrize("power_w", [9.0, 140.0])
def test_a_plug_that_never_switches_off_shows_its_power_and_for_how_long(models, power_w):
    engine, _ = on_a_plug(models, None)
    for hours in (6, 96):
        times = np.arange(max(engine.now, T0 + 1.5 * HOUR_S), T0 + (1.5 + hours) * HOUR_S, 60)
        engine.feed(merge({"plug": Trace(times, power_w + 0.1 * (np.arange(len(times)) % 2))}))
        shown = engine.overview(engine.suggestions())

        (plug,) = (*shown.learning.watched, *shown.suggestions)
        assert plug.steady.power_w == pytest.approx(power_w, rel=0.02)
        assert plug.steady.duration_s == pytest.approx(hours * HOUR_S, abs=120)
    assert shown.suggestions


@pytest.fixture
def with_bursts(models):
    """A kettle on a plug, and in the mains a load that switches 2.7 kW for a third of the time."""
    times = T0 + np.arange(0, 6 * DAY_S, 10.0)
    into_s = (times - T0 - HOUR_S) % (7 * HOUR_S)
    kettle = simulated_appliances(T0, 6)["kettle"]
    mains_w = 200 + np.arange(len(times)) % 2 + np.nan_to_num(kettle.at(times))
    mains_w += 2700 * ((into_s < 2400) & (into_s % 120 < 40))
    engine = Engine(Home((MAINS, PLUG)), models)
    engine.feed(merge({"mains": Trace(times, mains_w), "plug": kettle}))
    return engine, next(it for it in engine.suggestions() if not it.plug)


def test_a_load_in_bursts_has_its_switched_power_and_stays_an_estimate_when_merged(with_bursts):
    engine, found = with_bursts
    assert found.typical.switched_w == pytest.approx(2700, rel=0.02)
    assert found.typical.power_w < 1000

    key = engine.command(NamePlug("plug", "kettle"))
    engine.command(Confirm(found.id, "oven"))
    before = engine.overview().daily
    assert before.estimated_kwh == {found.id: before.kwh[found.id]}
    engine.command(Merge(key, found.id))

    shown = engine.overview()
    (both,) = shown.appliances
    assert shown.daily.estimated_kwh == {key: before.kwh[found.id]}
    long_runs = [it.start for it in both.usage.last_runs if it.duration_s > 1000]
    assert both.usage.estimated_runs == sorted(long_runs) != []
    assert len(long_runs) < len(both.usage.last_runs)


def test_no_run_in_the_mains_has_more_energy_than_its_hours(models):
    home, traces = simulated_home(20_810 * DAY_S, 18)
    engine = Engine(home, models)
    engine.feed(merge({key: it.between(0, 20_816 * DAY_S) for key, it in traces.items()}))
    found = [it for it in engine.suggestions() if not it.plug]
    for it in found:
        engine.command(Confirm(it.id, it.kind))

    hours = engine.hours()
    assert "dishwasher" in [it.kind for it in found]
    for it in found:
        for run in engine.runs(it.id):
            touched = (hours.starts + HOUR_S > run.start) & (hours.starts < run.end)
            assert run.energy_kwh <= 1.02 * hours.kwh[it.id][touched].sum() + 0.005


@pytest.mark.parametrize(
    ("really", "days", "given_back"),
    [("kettle", 0.01, True), ("kettle", 3, True), ("washing_machine", 5, False)],
)
def test_deleting_a_mistake_gives_the_plug_back_to_what_it_displaced(
    models, really, days, given_back
):
    traces = simulated_appliances(T0, 9)
    engine, kettle = on_a_plug(models, "kettle")
    engine.feed(merge({"plug": traces["kettle"].between(T0, T0 + 3 * DAY_S)}))
    engine.advance(T0 + 3 * DAY_S)
    newcomer = engine.command(NamePlug("plug", "washing_machine"))
    engine.feed(merge({"plug": traces[really].between(engine.now, engine.now + days * DAY_S)}))
    engine.advance(T0 + (3 + days) * DAY_S)
    before = {key: kwh.sum() for key, kwh in engine.hours().kwh.items()}

    engine.command(Forget(newcomer))

    assert (engine.appliance(kettle).plug == "plug") is given_back
    expected_kwh = before[kettle] + given_back * before[newcomer]
    assert engine.hours().kwh[kettle].sum() == pytest.approx(expected_kwh, abs=0.001)


@pytest.mark.parametrize("kind", ["washing_machine", "fridge", "tv"])
def test_an_appliance_with_runs_and_a_standby_is_not_said_to_be_always_on(models, kind):
    engine, _ = on_a_plug(models, None)
    trace = simulated_appliances(T0, 4)[kind]
    engine.feed(merge({"plug": Trace(trace.times, trace.values + 2)}))
    engine.command(NamePlug("plug", kind))

    (appliance,) = engine.overview().appliances
    assert appliance.steady is None
    assert appliance.usage.run_count
