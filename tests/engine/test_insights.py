"""A lasting rise is told once, with its figure and its cost."""

import math

import numpy as np
import pytest

from custom_components.appliance_finder.engine import (
    Engine,
    Home,
    Insight,
    MainsDay,
    Meter,
    NamePlug,
    Role,
    Schedule,
    Sensor,
    SetTariff,
)
from custom_components.appliance_finder.engine.insights.rises import ALWAYS_ON, FRIDGE
from tests.engine.saving import through_json

T0, HOUR, DAY = 1772409600.0, 3600, 86400


def told(events):
    return [it for it in events if isinstance(it, Insight)]


def cycles(first_day, last_day, on_s):
    starts = np.arange(T0 + first_day * DAY, T0 + last_day * DAY, 2 * HOUR).tolist()
    return [it for at in starts for it in ((at, "plug", 100.0), (at + on_s, "plug", 0.0))]


def test_a_fridge_that_uses_more_is_told_once_and_listed_until_it_is_mended(models):
    home = Home((Sensor("plug", Role.PLUG),))
    engine = Engine(home, models)
    engine.advance(T0)
    key = engine.command(NamePlug("plug", "fridge"))
    engine.command(SetTariff(T0, -math.inf, "", (Meter(Schedule.of((0, 0.25))),)))
    (insight,) = told(engine.feed(cycles(0, 8, 2160) + cycles(8, 12, 3672)))
    assert (insight.type, insight.appliance) == ("uses_more", key)
    assert (insight.before_w, insight.after_w) == pytest.approx((30, 51))
    assert abs(insight.since - (T0 + 8 * DAY)) < DAY

    engine = Engine.restore(through_json(engine.save()), home, models)
    assert told(engine.feed(cycles(12, 15, 3672))) == []
    (listed,) = engine.overview().insights
    assert listed.cost == pytest.approx(21 * 8.76 * 0.25)
    engine.feed(cycles(15, 19, 2160))
    assert engine.overview().insights == []


@pytest.mark.parametrize(("house_w", "rises_w"), [(160.0, []), (240.0, [80])])
def test_always_on_rises_with_something_new_but_not_with_a_plug_that_goes(models, house_w, rises_w):
    """The house drew 160 W, of which 60 W were on a plug until three days ago."""
    engine = Engine(Home((Sensor("mains", Role.MAINS),)), models)
    for day in range(-12, 0):
        rows_w = (100, 60) if day < -3 else (house_w, 0)
        days = (np.full(2880, it, np.float32) for it in rows_w)
        engine._state.evidence.add_mains_day(MainsDay(T0 + day * DAY, *days))
    times = np.arange(T0, T0 + 19 * HOUR, 60).tolist()
    found = told(engine.feed((at, "mains", house_w + at // 60 % 2) for at in times))
    assert [it.after_w - it.before_w for it in found] == pytest.approx(rises_w, abs=1)


@pytest.mark.parametrize("seed", range(3))
def test_a_season_and_a_party_are_no_rise(seed):
    rng, days = np.random.default_rng(seed), np.arange(365)
    days_w = 40 * (1 + 0.3 * np.sin(days / 58)) * rng.normal(1, 0.04, len(days))
    days_w[(days % 30) < 2] *= 2
    hours_w = days_w.repeat(24)
    ends = range(FRIDGE.hours, len(hours_w), 24)
    assert not any(FRIDGE.review(hours_w[:end], 0, None) for end in ends)


def notices(lows_w):
    """Each figure that the list has shown, by when it was told."""
    hours_w, standing, shown = np.repeat(np.array(lows_w, float), 24), None, {}
    for end in range(ALWAYS_ON.hours, len(hours_w) + 1, 6):
        if standing := ALWAYS_ON.review(hours_w[:end], end * HOUR, standing):
            shown.setdefault(standing.at, set()).add(standing.after_w - standing.before_w)
    return list(shown.values())


def test_a_rise_is_found_in_a_home_where_things_are_often_left_on_for_a_night():
    usual_w = [100, 160, 140] * 6
    assert notices(usual_w * 2) == []
    ((rise_w,),) = notices(usual_w + [it + 50 for it in usual_w])
    assert 40 <= rise_w <= 50


def test_a_rise_that_goes_on_rising_is_told_once_and_a_later_one_again():
    assert notices([100] * 18 + [150] * 3 + [200] * 12 + [260] * 4) == [{50, 100}, {60}]
