"""A finish in the mains was announced, and the power went before its pause was recorded."""

import pytest

from custom_components.appliance_finder.engine import (
    Announcement,
    Confirm,
    Engine,
    MarkNew,
    Recall,
    Resume,
)
from finder_tools.replay import merge
from finder_tools.trace import Trace
from tests.engine.saving import through_json

from .homes import METERED, ONE_RUN, at, load, metered, said
from .network.appliances import made, true_runs

DAYS = 4
NOON = at(DAYS, 12)


def pulses(start):
    return [(start + 300 * it, 120, 2600) for it in range(6)]


def play(engine, readings, until):
    events = engine.feed([it for it in readings if engine.now <= it[0] < until])
    return [it for it in events + engine.advance(until) if isinstance(it, Announcement)]


def readings(*blocks):
    daily = [it for day in range(DAYS) for hour in (7, 19) for it in pulses(at(day, hour))]
    return merge({"mains": metered(DAYS + 1, load(daily, *blocks))})


@pytest.fixture(scope="module")
def saved(models):
    engine = Engine(METERED, models)
    play(engine, readings(), NOON - 600)
    engine.command(MarkNew("oven", at(1, 7), at(1, 7) + 1620))
    return through_json(engine.save())


def cut(models, saved, lost_s, next_s, down_s=10):
    """Return an engine that has read the history after the cut, its readings, and when it began."""
    engine = Engine.restore(saved, METERED, models)
    started, finished = play(engine, readings(pulses(NOON)), NOON + 3600)
    assert said([started, finished]) == ONE_RUN
    back = finished.at + down_s
    since = finished.at - lost_s
    later = readings(pulses(NOON), pulses(back + next_s))
    history = [*(it for it in later if it[0] < since), (since, "mains", None), (back, "mains", 120)]
    again = Engine.restore(saved, METERED, models)
    again.command(Recall(engine.announced(), back + 1))
    assert play(again, history, back + 1) == []
    again.command(Resume())
    return again, later, finished


@pytest.mark.parametrize("next_s", [4, 100])
@pytest.mark.parametrize("down_s", [1, 31, 600])
@pytest.mark.parametrize("lost_s", [5, 60, 300, 400])
def test_the_next_run_is_a_run_of_its_own(models, saved, lost_s, down_s, next_s):
    engine, later, finished = cut(models, saved, lost_s, next_s, down_s)
    events = play(engine, later, NOON + 6 * 3600)
    assert said(events) == ONE_RUN
    assert events[1].run.start == pytest.approx(finished.at + down_s + next_s, abs=30)


def test_the_last_run_is_the_one_that_was_announced(models, saved):
    engine, later, finished = cut(models, saved, 5, 9000)
    assert play(engine, later, finished.at + 300) == []
    last = engine.appliance(finished.appliance).last_run
    assert (last.start, last.end) == (finished.run.start, finished.run.end)


@pytest.mark.parametrize("lost_s", [5, 400])
def test_a_programme_that_follows_at_once_is_a_run_of_its_own(models, lost_s):
    dryer = made("dryer", 12)
    start, end = true_runs(dryer, at(9, 0), at(12, 0))[0]
    first = merge({"mains": metered(12, dryer)})
    engine = Engine(METERED, models)
    play(engine, first, start - 600)
    (suggestion,) = engine.suggestions()
    engine.command(Confirm(suggestion.id, "dryer"))
    saved = through_json(engine.save())
    _, finished = play(engine, first, end + 3600)
    back, since = finished.at + 10, finished.at - lost_s
    copy = dryer.between(start - 1, end + 60)
    second = Trace(copy.times + back + 5 - start, copy.values)
    later = merge({"mains": metered(12, second.between(back, at(12, 0)))})
    history = [*(it for it in first if it[0] < since), (since, "mains", None), (back, "mains", 120)]
    again = Engine.restore(saved, METERED, models)
    again.command(Recall(engine.announced(), back + 1))
    assert play(again, history, back + 1) == []
    again.command(Resume())
    events = play(again, later, back + end - start + 4 * 3600)
    assert said(events) == ONE_RUN
    assert events[1].run.start == pytest.approx(back, abs=120)
