"""What the user's answers teach, and the questions that follow when appliances move."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

from custom_components.appliance_finder.engine import (
    ChangeKind,
    Confirm,
    Forget,
    Home,
    KeepLabel,
    Merge,
    NamePlug,
    RejectRun,
    Role,
    Sensor,
)
from finder_lab.recordings import plug_recordings
from finder_tools.replay import merge, replay


def first_use(trace, after):
    return trace.times[(trace.times > after) & (trace.values > 20)][0]


def taught(house, kind, *plugs, days=4):
    """A house whose first plug has fed a confirmed appliance for some days."""
    home = house(*plugs)
    appliance = home.appliance(kind)
    home.live(days, **{plugs[0]: appliance})
    (card,) = home.cards()
    home.engine.command(Confirm(card.id, kind))
    return home, appliance, card.id


@pytest.mark.parametrize(
    "kind", ["kettle", "fridge", "washing_machine", "microwave", "tv", "laptop"]
)
def test_nothing_is_asked_while_nothing_changes(house, kind):
    home, appliance, _ = taught(house, kind, "plug", days=6)
    for _ in range(20):
        home.live(1, plug=appliance)
        assert not home.cards()


def test_another_appliance_on_a_plug_is_asked_about_from_its_first_use(house):
    home, _, kettle = taught(house, "kettle", "plug", days=4.5)
    washer = home.appliance("washing_machine")
    began = first_use(washer, home.now)
    home.live(5, plug=washer)
    (card,) = home.cards()
    assert (card.kind, card.replaces, card.moved) == ("washing_machine", kettle, None)
    assert home.engine.change("plug").since == pytest.approx(began, abs=120)

    home.engine.command(Confirm(card.id, card.kind))
    home.live(5, plug=washer)
    assert not home.cards()
    assert home.verdict("plug").candidates[0].kind == "washing_machine"


@pytest.mark.parametrize(
    ("old", "new"), [("toaster", "kettle"), ("desktop", "tv"), ("lamp", "tv"), ("tv", "toaster")]
)
def test_a_newcomer_is_not_learnt_as_the_old_appliance(house, old, new):
    home = house("plug")
    home.live(3, plug=home.appliance(old, days=3))
    named = home.engine.command(NamePlug("plug", old))
    home.live(7, plug=home.appliance(new, days=10))
    assert [card.replaces for card in home.cards()] == [named]


@pytest.mark.parametrize(("old", "standing_w"), [("kettle", 8), ("toaster", 14), ("microwave", 18)])
def test_a_low_standing_load_in_place_of_an_appliance_is_asked_about_once(house, old, standing_w):
    home, _, key = taught(house, old, "plug")
    began, router = home.now, home.steps((0, standing_w))
    home.live(6, plug=router)
    (card,) = home.cards()
    assert card.replaces == key
    assert home.engine.change("plug").since == pytest.approx(began, abs=86400)

    home.engine.command(KeepLabel(card.id))
    home.live(8, plug=router)
    assert not home.cards()


@pytest.mark.parametrize(("off_w", "away_w"), [(9, 9), (9, 11), (0, 20)])
def test_a_week_at_a_standby_that_it_has_shown_is_no_other_appliance(house, off_w, away_w):
    home = house("plug")
    evening = ((0, off_w), (9, away_w), (19, 95), (22, away_w))
    home.live(4, plug=home.steps(*((24 * day + h, w) for day in range(4) for h, w in evening)))
    home.engine.command(NamePlug("plug", "tv"))
    home.live(7, plug=home.steps((0, away_w)))
    assert not home.cards()


@pytest.mark.parametrize("left_on", list(itertools.product([False, True], repeat=3)))
def test_a_change_has_a_moment_whichever_days_the_old_appliance_was_left_on(house, left_on):
    home = house("plug")
    for day, all_day in enumerate(left_on):
        # A day runs from 04:00.
        switched = [] if all_day else [(24 * day + 5, 0), (24 * day + 18, 30)]
        home.live(1 if day else 28 / 24, plug=home.steps((0, 30), *switched))
    home.engine.command(NamePlug("plug", "lamp"))
    kettle = home.appliance("kettle")
    began = first_use(kettle, home.now)
    home.live(4, plug=kettle)
    assert home.engine.change("plug").since == pytest.approx(began, abs=120)


def test_an_unanswered_question_keeps_its_moment(house):
    home, _, _ = taught(house, "kettle", "plug")
    fridge, swapped = home.appliance("fridge"), home.now
    home.live(20, plug=fridge)
    assert home.engine.change("plug").since == pytest.approx(swapped, abs=3600)


def test_a_dismissed_question_is_not_asked_again(house):
    home, _, _ = taught(house, "washing_machine", "plug")
    drying = home.appliance("dryer")
    home.live(8, plug=drying)
    (card,) = home.cards()
    home.engine.command(KeepLabel(card.id))
    home.restart()
    for _ in range(10):
        home.live(1, plug=drying)
        assert not home.cards()


def test_a_known_appliance_is_recognised_on_another_plug(house):
    home, kettle, key = taught(house, "kettle", "old", "new")
    home.restart()
    home.live(2, new=kettle)
    (card,) = home.cards()
    assert (card.plug, card.moved) == ("new", key)

    home.engine.command(Merge(key, card.id))
    home.live(3, new=kettle)
    assert not home.cards()


def test_what_was_confirmed_still_teaches_after_the_models_are_retrained(house, models):
    home, kettle, key = taught(house, "kettle", "old", "new")
    retrained = {**models.plug_forest, "weights": models.plug_forest["weights"] * 1.01}
    home.models = replace(models, plug_forest=retrained)
    assert home.models.origins != models.origins
    home.restart()
    home.live(2, new=kettle)
    assert [(card.plug, card.moved) for card in home.cards()] == [("new", key)]


def test_a_twin_is_not_taken_for_the_appliance_having_moved(house):
    home, fridge, _ = taught(house, "fridge", "first", "second")
    for _ in range(12):
        home.live(0.25, first=fridge, second=fridge)
        assert not any(card.moved for card in home.cards())
    assert [card.kind for card in home.cards()] == ["fridge"]


def test_a_correction_teaches_the_kind_of_a_twin_and_can_be_forgotten(house):
    home = house("first", "second")
    lamp = home.appliance("lamp")
    home.live(5, first=lamp, second=lamp)
    card = next(card for card in home.cards() if card.plug == "first")
    home.engine.command(Confirm(card.id, card.kind))
    home.engine.command(ChangeKind(card.id, "audio"))
    home.live(0.1, first=lamp, second=lamp)
    assert home.verdict("second").candidates[0].kind == "audio"
    assert home.verdict("first").candidates[0].kind == card.kind != "audio"

    home.engine.command(Forget(card.id))
    home.live(0.1, first=lamp, second=lamp)
    assert home.verdict("second").candidates[0].kind == card.kind


def test_a_plug_that_was_named_before_any_use_learns_its_appliance(house):
    home = house("plug")
    key = home.engine.command(NamePlug("plug", "kettle"))
    home.live(4, plug=home.appliance("kettle"))
    assert not home.cards()
    home.live(3, plug=home.appliance("fridge"))
    assert [(card.kind, card.replaces) for card in home.cards()] == [("fridge", key)]


def test_a_rejected_run_is_no_longer_evidence(house):
    home = house("plug")
    key = home.engine.command(NamePlug("plug", "toaster"))
    home.live(0.5, plug=home.steps((0, 0), (7, 2800), (7.04, 0)))
    assert home.verdict("plug").sure
    home.engine.command(RejectRun(key))
    home.live(0.1)
    assert not home.verdict("plug").sure


def test_power_cuts_do_not_make_a_router_something_else(house):
    home = house("plug")
    cuts = [pair for day in (1, 7, 10, 13, 16) for pair in ((24 * day + 9, 0), (24 * day + 10, 9))]
    router = home.steps((0, 9), *cuts)
    home.live(6, plug=router)
    (card,) = home.cards()
    home.engine.command(Confirm(card.id, "network"))
    for _ in range(14):
        home.live(1, plug=router)
        assert not home.cards()


@pytest.mark.parametrize("seed", range(6))
def test_any_mix_of_days_and_answers_leaves_questions_about_the_past(house, seed):
    rng, home = np.random.default_rng(seed), house("a", "b", "c")
    sorts = [home.appliance(kind, seed) for kind in ("kettle", "lamp", "fridge", "media_box")]
    sorts += [home.steps((0, power_w)) for power_w in (0, 3, 12, 30, 200, np.nan)]
    usual = {plug: rng.integers(len(sorts)) for plug in "abc"}
    for _ in range(25):
        usual[rng.choice(list("abc"))] = rng.integers(len(sorts))
        home.live(rng.choice([0.2, 1, 1]), **{plug: sorts[it] for plug, it in usual.items()})
        for card in home.cards():
            if change := home.engine.change(card.plug):
                assert home.start - 86400 < change.since <= home.now
            if rng.random() < 0.7:
                keeps = card.replaces and rng.random() < 0.3
                home.engine.command(KeepLabel(card.id) if keeps else Confirm(card.id, card.kind))
                break


def test_a_plug_that_was_off_at_the_wall_for_days_keeps_its_next_use_whole(house):
    home = house("plug")
    home.live(4, plug=home.steps((0, 0), (9, 2000), (9.5, 0), (10, np.nan), (84.1, 2000), (85, 0)))
    days = home.engine._state.recogniser.profile("plug").seen_days()
    assert [it.spans.ends - it.spans.starts for it in days if len(it.uses)] == [1800, 3240]


# One has an odd first day. The other's plug comes back after two days with only a spin.
@pytest.mark.parametrize("appliance", ["ideal65-washing_machine", "washing_machine-b8f2"])
def test_a_real_washer_is_never_asked_about(models, data, appliance):
    washer = next(it for it in plug_recordings(data) if it.appliance == appliance)
    home = Home((Sensor("plug", Role.PLUG),))
    replayed = replay(home, merge({"plug": washer.trace()}), models, {"plug": washer.kind})
    assert [it.kind for it in replayed.appliances] == [washer.kind]
