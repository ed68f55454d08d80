"""What the panel and the report are given."""

import json
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from custom_components.appliance_finder.engine import (
    DAY_S,
    HOUR_S,
    Engine,
    Home,
    NamePlug,
    Role,
    Run,
    Sensor,
    encode,
)
from custom_components.appliance_finder.engine.views.usage import describe_usage
from finder_tools.replay import merge
from finder_tools.simulate.home import simulated_appliances
from finder_tools.trace import Trace

BERLIN = ZoneInfo("Europe/Berlin")
T0 = datetime(2026, 3, 27, tzinfo=BERLIN).timestamp()


def daily(hour, hours, days=6):
    starts = (20_000 + np.arange(days)) * DAY_S + hour * HOUR_S
    return [Run(start, start + hours * HOUR_S, 1.0) for start in starts.tolist()]


def engine_with(models, *sensors):
    return Engine(Home(sensors, BERLIN), models)


@pytest.mark.parametrize(
    ("runs", "zone", "usual"),
    [
        (daily(7, 0.5), UTC, [(7, 8)]),
        (daily(7, 0.25), ZoneInfo("Asia/Kolkata"), [(12, 13)]),
        (daily(23, 3), UTC, [(23, 2)]),
        (daily(0, 23), UTC, [(0, 24)]),
        (daily(7, 1, days=2), UTC, []),
        ([run for hour in (1, 6, 11, 16) for run in daily(hour, 1)], UTC, []),
    ],
)
def test_usual_hours_are_local_and_only_named_when_there_is_a_habit(runs, zone, usual):
    assert describe_usage(runs, zone).usual_hours == usual


def test_the_typical_run_is_an_ordinary_real_one():
    odd, usual = Run(0, 9000, 5.0, (2000,)), Run(10_000, 10_180, 0.1, (2001,))
    without_curve = Run(20_000, 20_170, 0.1)

    usage = describe_usage([odd, usual, without_curve], UTC)

    assert usage.example == usual
    assert usage.typical.duration_s == 180
    assert [run.start for run in usage.last_runs] == [20_000, 10_000, 0]


def test_a_home_with_no_readings_yet_can_be_shown(models):
    engine = engine_with(models, Sensor("mains", Role.MAINS), Sensor("plug", Role.PLUG, "Shed"))

    shown = json.loads(json.dumps(encode(engine.overview())))

    assert shown["daily"]["starts"] == []
    assert [it["allows"] for it in shown["learning"]["sensors"]] == ["waiting", "waiting"]
    assert [(it["plug"], it["run_count"]) for it in shown["learning"]["watched"]] == [("Shed", 0)]


def test_days_are_local_also_when_the_clocks_change(models):
    engine = engine_with(models, Sensor("plug", Role.PLUG))
    engine.feed([(T0, "plug", 1000.0)])
    key = engine.command(NamePlug("plug", "heater"))
    engine.advance(T0 + 4 * DAY_S)

    assert engine.overview().daily.kwh[key] == [24, 24, 23, 24, 1]


def test_standby_is_what_it_draws_between_runs_for_a_year(models):
    engine = engine_with(models, Sensor("plug", Role.PLUG))
    engine.advance(T0)
    engine.command(NamePlug("plug", "tv"))
    for day in range(5):
        midnight = T0 + day * DAY_S
        engine.feed([(midnight, "plug", 2.0), (midnight + 18 * HOUR_S, "plug", 100.0)])
    engine.feed([(T0 + 5 * DAY_S, "plug", 2.0), (T0 + 5.7 * DAY_S, "", None)])

    (tv,) = engine.overview().appliances

    assert tv.standby.power_w == pytest.approx(2, rel=0.1)
    assert tv.standby.yearly_kwh == pytest.approx(2 * 18 * 0.365, rel=0.1)


def test_the_last_hours_of_the_mains_are_not_passed_off_as_other(models):
    engine = engine_with(models, Sensor("mains", Role.MAINS))
    times = T0 + np.arange(0, 12.5 * HOUR_S, 10)
    engine.feed(merge({"mains": Trace(times, 200.0 + np.arange(len(times)) % 2)}))

    kwh = engine.overview().hourly.kwh

    assert kwh["unsettled"][-1] > 0 == kwh["other"][-1]
    assert not any(kwh["unsettled"][:-3])
    assert np.sum(list(kwh.values()), axis=0)[:-1] == pytest.approx(0.2005, abs=0.002)


@pytest.mark.parametrize(
    ("name", "area", "reasons"),
    [
        ("Plug 3", "Garden", ["plug_power"]),
        ("Wasserkocher", "Kitchen", ["plug_power", "plug_name", "usual_room"]),
    ],
)
def test_a_suggestion_gives_only_the_reasons_that_apply(models, name, area, reasons):
    engine = engine_with(models, Sensor("plug", Role.PLUG, name, area))
    engine.feed(merge({"plug": simulated_appliances(T0, 4)["kettle"]}))
    before = engine.save()

    (suggestion,) = engine.overview(engine.suggestions()).suggestions

    assert [reason.why for reason in suggestion.reasons] == reasons
    assert engine.save() == before


@pytest.mark.parametrize(
    ("every_s", "allows"), [(5, "mains_fast"), (60, "mains_minutely"), (900, "mains_slow")]
)
def test_it_says_what_the_meters_rate_allows(models, every_s, allows):
    engine = engine_with(models, Sensor("mains", Role.MAINS))
    times = T0 + every_s * np.arange(200.0)
    engine.feed(merge({"mains": Trace(times, np.random.default_rng(0).normal(300, 5, 200))}))

    (meter,) = engine.overview().learning.sensors

    assert (meter.interval_s, meter.allows) == (every_s, allows)
