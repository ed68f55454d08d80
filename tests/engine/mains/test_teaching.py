"""Marks, the kinds that a home has or lacks, and the timeline that shows their effect."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from custom_components.appliance_finder.engine import (
    REVIEW_S,
    Announcement,
    Await,
    CommandError,
    Confirm,
    Engine,
    Forget,
    Has,
    MarkNew,
    MarkRun,
    RejectRun,
    Spotted,
    Unmark,
)
from finder_tools.replay import merge
from tests.engine.mains.homes import METERED, ONE_RUN, START, at, load, metered, said, uses
from tests.engine.saving import through_json

DAYS = 3
KETTLE = uses(2400, 170, DAYS + 1, (7, 10, 15, 21))
# Too seldom used to be suggested.
PRESS = [(at(day, 18), 900 + 60 * day, 750) for day in range(DAYS + 1)]
PRESS_KWH = sum(length_s * 750 / 3.6e6 for _, length_s, _ in PRESS[:DAYS])
MAINS = metered(DAYS + 1, load(KETTLE), load(PRESS))


@cache
def saved(models):
    engine = Engine(METERED, models)
    engine.feed(merge({"mains": MAINS.between(START, at(DAYS, 0))}))
    return through_json(engine.save())


@pytest.fixture
def engine(models):
    return Engine.restore(saved(models), METERED, models)


def around(block):
    start, length_s, _ = block
    return start - 100, start + length_s + 150


def used_kwh(engine, key):
    return float(engine.hours().kwh[key].sum())


def drawn_kwh(engine, key):
    month = engine.timeline(0, engine.now, 500)
    return sum(month.bands_w[key]) * month.step_s / 3.6e6


def add_kettle(engine):
    (kettle,) = engine.suggestions()
    return engine.command(Confirm(kettle.id, "kettle"))


def test_one_loose_mark_finds_the_other_runs_past_and_live(engine):
    key = engine.command(MarkNew("iron", *around(PRESS[1])))

    assert used_kwh(engine, key) == pytest.approx(PRESS_KWH, rel=0.1)
    assert [it.start for it in engine.runs(key)] == pytest.approx(
        [it[0] for it in PRESS[:DAYS]], abs=60
    )
    events = engine.feed(merge({"mains": MAINS.between(at(DAYS, 0), at(DAYS, 20))}))
    assert said(it for it in events if isinstance(it, Announcement)) == ONE_RUN


def test_any_loose_stretch_snaps_to_the_steps(engine):
    rng = np.random.default_rng(0)
    for start, length_s, power_w in (*PRESS[:DAYS], *KETTLE[:8]):
        early_s, late_s = rng.uniform(-40, 180, 2)
        found = engine.selection(start - early_s, start + length_s + late_s)

        assert (found.start, found.end) == pytest.approx((start, start + length_s), abs=45)
        assert found.energy_kwh == pytest.approx(power_w * length_s / 3.6e6, rel=0.12)


@pytest.mark.parametrize(("early_s", "late_s"), [(900, 600), (0, 700), (-60, 1200)])
def test_a_stretch_that_is_far_too_wide_snaps_to_the_run_within_it(engine, early_s, late_s):
    start, length_s, _ = PRESS[1]
    found = engine.selection(start - early_s, start + length_s + late_s)
    assert (found.start, found.end) == pytest.approx((start, start + length_s), abs=45)


def test_marks_outlive_the_caches_and_the_evidence(engine, models):
    key = engine.command(MarkNew("iron", *around(PRESS[0])))
    engine.command(Has({"dryer": False}))
    facts_only = replace(through_json(engine.save()), caches=None, days={}, today=None)

    rebuilt = Engine.restore(facts_only, METERED, models)
    rebuilt.feed(merge({"mains": MAINS.between(at(DAYS, 0), at(DAYS + 1, 0))}))

    assert rebuilt.lessons().marks == engine.lessons().marks != {}
    assert rebuilt.overview().learning.has["dryer"] is False
    assert used_kwh(rebuilt, key) == pytest.approx(PRESS_KWH + 0.225, rel=0.1)


def test_a_wrong_mark_takes_only_that_run_and_can_be_undone(engine):
    kettle = add_kettle(engine)
    before_kwh, (_, length_s, power_w) = drawn_kwh(engine, kettle), KETTLE[5]
    assert engine.selection(*around(KETTLE[5])).appliances == [kettle]

    slip = engine.command(MarkNew("hair_dryer", *around(KETTLE[5])))
    run_kwh = length_s * power_w / 3.6e6
    assert used_kwh(engine, slip) == pytest.approx(run_kwh, rel=0.2)
    assert used_kwh(engine, kettle) == pytest.approx(before_kwh - run_kwh, rel=0.05)

    engine.command(Unmark(slip))
    assert engine.appliance_ids() == [kettle]
    assert used_kwh(engine, kettle) == pytest.approx(before_kwh, rel=0.02)


def test_a_second_mark_takes_the_look_alikes_from_the_appliance_that_had_them(engine):
    kettle = add_kettle(engine)
    before_kwh = used_kwh(engine, kettle)
    key = engine.command(MarkNew("hair_dryer", *around(KETTLE[5])))
    engine.command(MarkRun(key, *around(KETTLE[6])))

    assert used_kwh(engine, key) > 0.7 * before_kwh
    assert used_kwh(engine, key) + used_kwh(engine, kettle) < 1.15 * before_kwh


def test_an_appliance_that_was_not_made_by_marking_outlasts_its_marks(engine):
    kettle = add_kettle(engine)
    before_kwh = drawn_kwh(engine, kettle)
    engine.command(MarkRun(kettle, *around(PRESS[1])))
    assert used_kwh(engine, kettle) > before_kwh + 0.15

    engine.command(Unmark(kettle, PRESS[1][0] + 300))
    assert used_kwh(engine, kettle) == pytest.approx(before_kwh, rel=0.02)


def test_a_rejected_run_loses_its_mark_and_its_band(engine):
    key = engine.command(MarkNew("iron", *around(PRESS[0])))
    engine.command(MarkRun(key, *around(PRESS[1])))
    assert key in engine.timeline(*around(PRESS[1]), 100).bands_w
    engine.command(RejectRun(key, PRESS[1][0]))

    assert len(engine.lessons().marks[key]) == 1
    assert key not in engine.timeline(*around(PRESS[1]), 100).bands_w


def test_deleting_a_marked_appliance_leaves_nothing_to_suggest(engine):
    before = [it.id for it in engine.suggestions()]
    engine.command(Forget(engine.command(MarkNew("iron", *around(PRESS[0])))))
    engine.advance(engine.now + 1800)

    assert [it.id for it in engine.suggestions()] == before


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        (MarkNew("iron", at(1, 3), at(1, 4)), "nothing_ran"),
        (MarkNew("iron", at(9, 3), at(9, 4)), "nothing_ran"),
        (MarkNew("iron", at(1, 4), at(1, 3)), "bad_stretch"),
        (MarkNew("iron", at(0, 1), at(2, 1)), "bad_stretch"),
        (MarkNew("iron", float("nan"), at(1, 3)), "bad_stretch"),
        (MarkNew("teapot", *around(PRESS[0])), "unknown_kind"),
        (MarkRun("nobody", *around(PRESS[0])), "unknown_appliance"),
        (Has({"oven": True, "teapot": True}), "unknown_kind"),
        (Confirm("nothing", "oven", unsure=True), "unknown_suggestion"),
    ],
)
def test_what_cannot_be_taught_changes_nothing(engine, command, reason):
    before = engine.save()
    with pytest.raises(CommandError, match=reason):
        engine.command(command)
    assert engine.save() == before


def test_a_kind_that_the_home_lacks_is_not_suggested_until_that_is_taken_back(engine):
    def kinds():
        engine.advance(engine.now + REVIEW_S)
        return [it.kind for it in engine.suggestions()]

    assert kinds() == ["kettle"]
    engine.command(Has({"kettle": False}))
    assert "kettle" not in kinds()
    engine.command(Has({"kettle": True}))
    assert "kettle" in kinds()


def test_what_is_still_unsure_can_be_confirmed_and_is_named_sooner_if_the_home_has_one(models):
    engine = Engine(METERED, models)
    engine.feed(merge({"mains": MAINS.between(at(0, 8), at(0, 12.1))}))

    def watched():
        return next(it for it in engine.overview().learning.watched if it.id == "mains:kettle")

    def chance():
        candidates = engine.describe("mains:kettle").verdict.candidates
        return sum(it.probability for it in candidates if it.kind == "kettle")

    key, before = watched().id, chance()
    engine.command(Has({"kettle": True}))
    assert chance() > before

    assert engine.command(Confirm(key, "kettle", unsure=True)) == key
    assert used_kwh(engine, key) == pytest.approx(2400 * 170 / 3.6e6, rel=0.4)


def test_only_the_next_start_of_an_awaited_suggestion_is_told(engine):
    (kettle,) = engine.suggestions()
    engine.command(Await(kettle.id))
    events = engine.feed(merge({"mains": MAINS.between(at(DAYS, 0), at(DAYS, 11))}))

    (spotted,) = (it for it in events if isinstance(it, Spotted))
    assert spotted == Spotted(kettle.id, pytest.approx(KETTLE[4 * DAYS][0] + 30, abs=30))


def test_the_timeline_agrees_with_the_ledger_and_its_bands_fit_under_the_total(engine):
    (pattern,) = engine.lessons().patterns
    assert (round(pattern.power_w, -1), pattern.count, pattern.part_of_day) == (750, 3, "evening")
    keys = add_kettle(engine), engine.command(MarkNew("iron", *pattern.example))
    assert engine.lessons().patterns == []

    for key in keys:
        assert drawn_kwh(engine, key) == pytest.approx(used_kwh(engine, key), rel=0.03)
    rng = np.random.default_rng(0)
    for start, length_s in rng.uniform((at(-1, 0), 1), (at(DAYS + 1, 0), 1e5), (20, 2)):
        part = engine.timeline(start, start + length_s, 200)
        stacked_w = sum(map(np.array, part.bands_w.values()), np.zeros(len(part.total_w)))
        assert len(part.total_w) <= 202
        assert (stacked_w <= np.array([it or 0 for it in part.total_w]) + len(keys)).all()
