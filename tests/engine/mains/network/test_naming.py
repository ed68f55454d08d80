from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest

from custom_components.appliance_finder.engine import (
    HOUR_S,
    Booked,
    Confirm,
    Engine,
    EventType,
    RejectRun,
    Role,
)
from custom_components.appliance_finder.engine.mains.network.inputs import KINDS
from finder_lab.recordings import house
from finder_tools.replay import merge
from finder_tools.simulate import heavy
from finder_tools.trace import Trace
from tests.engine.saving import through_json

from ..homes import FLOOR_W, METERED, START, at, home_of, kwh, load, metered, play, uses
from .appliances import f1, finishes, made, only, true_runs

DAYS = 10
PROGRAMMES = ("dishwasher", "washing_machine", "dryer")


@pytest.fixture(scope="module")
def household():
    return {kind: made(kind, DAYS) for kind in KINDS}


@pytest.fixture(scope="module")
def replayed(models, household):
    return play(models, mains=metered(DAYS, *household.values()))


def named(replayed):
    return sorted(it.kind for it in replayed.appliances if it.kind in KINDS)


def test_each_kind_is_offered_once_and_gets_its_energy_from_the_first_day(replayed, household):
    assert named(replayed) == sorted(KINDS)
    for kind, truth in household.items():
        # Standby is part of what is always on.
        working = Trace(truth.times, truth.values - truth.values.min())
        assert f1(replayed, kind, working) > 0.6, kind


def test_a_meter_that_reports_once_a_minute_is_enough(models, household):
    kinds = ("fridge", "kettle", "dishwasher", "washing_machine")
    mains = metered(DAYS, *(household[kind] for kind in kinds), every_s=60, jitter=0.3)
    assert named(play(models, mains=mains)) == sorted(kinds)


def test_an_american_home_is_named(models):
    kinds = ("fridge", "microwave", "dishwasher", "washing_machine", "dryer")
    mains = metered(DAYS, *(made(kind, DAYS, volts=120) for kind in kinds))
    assert named(play(models, mains=mains)) == sorted(kinds)


def test_a_home_without_a_dishwasher_is_not_offered_one(models):
    kinds = ("fridge", "washing_machine", "oven", "stove", "water_heater", "heater")
    mains = metered(14, *(made(kind, 14, seed=1) for kind in kinds), every_s=30)
    assert named(play(models, mains=mains)) == ["fridge", "washing_machine"]


def test_one_programme_is_not_evidence(models, household):
    (start, end), *_ = true_runs(household["dishwasher"], START, at(DAYS, 0))
    once = household["dishwasher"].between(START, end + HOUR_S)
    assert start < at(3, 0)
    assert named(play(models, mains=metered(4, once, every_s=30))) == []


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", ["heat_pump", "ev_charger"])
def test_a_modulating_load_is_no_dryer_or_fridge_and_is_not_always_on(models, kind, seed):
    rng = np.random.default_rng(seed)
    if kind == "heat_pump":
        modulating = heavy.heat_pump(rng, START, 7)
    else:
        modulating = heavy.sun_following_ev_charger(rng, heavy.solar(rng, START, 7))
    replayed = play(models, mains=metered(7, modulating, every_s=30))
    assert not {"fridge", *PROGRAMMES} & set(named(replayed))
    floor_kwh = FLOOR_W * 24 * 7 / 1000
    assert replayed.always_on_kwh - floor_kwh < 0.05 * kwh(modulating, 7)


def test_what_a_plug_leaves_of_its_washer_is_not_a_second_washer(models, household):
    washer = household["washing_machine"]
    # The meter reads apparent power, so it sees more of the motor than the plug does.
    seen = Trace(washer.times, washer.values + 0.6 * np.minimum(washer.values, 500))
    home = home_of(mains=Role.MAINS, plug=Role.PLUG)
    replayed = play(models, home, mains=metered(DAYS, seen), plug=washer.polled(20))
    assert [it.kind for it in replayed.appliances if it.entity is None and it.kind in KINDS] == []


@pytest.mark.parametrize("kind", PROGRAMMES)
def test_a_programme_is_announced_live_and_finishes_once(replayed, household, kind):
    appliance = only(replayed, kind)
    runs = true_runs(household[kind], appliance.suggested_at, at(DAYS, 0))
    announced = finishes(replayed, kind)
    in_time = [sum(end - 600 <= time <= end + 1800 for time in announced) == 1 for _, end in runs]
    assert len(runs) >= 2
    assert sum(in_time) > len(runs) / 2
    assert all(sum(start < time < end + HOUR_S for time in announced) <= 1 for start, end in runs)
    assert len(announced) <= len(runs) + 1
    live = (EventType.STARTED, EventType.FINISHED, EventType.CANCELLED)
    said = [e.type for e in replayed.events if e.appliance == appliance.key and e.type in live]
    assert set(said[::2]) == {EventType.STARTED}
    assert EventType.STARTED not in said[1::2]


def test_no_energy_is_invented_while_the_meter_is_away(models, household):
    mains = metered(5, household["fridge"], every_s=30)
    away = (mains.times > at(3, 2)) & (mains.times < at(3, 11))
    replayed = play(models, mains=Trace(mains.times, np.where(away, np.nan, mains.values)))
    power_w = only(replayed, "fridge").power_w
    assert not power_w[(3 * 24 + 3) * 60 : (3 * 24 + 10) * 60].any()
    assert power_w[(3 * 24 + 12) * 60 :].mean() > 0.7 * power_w[: 3 * 24 * 60].mean() > 0


def test_without_weights_nothing_is_named(models, household):
    mains = metered(3, household["dishwasher"], household["fridge"], every_s=30)
    replayed = play(replace(models, mains_network={}), mains=mains)
    assert not any(it.key in (f"mains:{kind}" for kind in KINDS) for it in replayed.appliances)


def test_solving_again_without_a_model_takes_nothing_from_its_loads(models, household):
    engine = Engine(METERED, models)
    engine.feed(merge({"mains": metered(2, household["fridge"], every_s=60)}))
    engine.command(Confirm("mains:fridge", "fridge"))
    before = engine.hours().kwh["mains:fridge"]
    broken = Engine.restore(engine.save(), METERED, replace(models, mains_network={}))
    broken._state.mains.settler.doubt()
    broken.advance(broken.now + 30)
    assert broken.hours().kwh["mains:fridge"].sum() == pytest.approx(before.sum())
    assert before.sum() > 1


def test_a_restart_in_mid_programme_changes_nothing(models, household):
    dishwasher = household["dishwasher"]
    readings = merge({"mains": metered(DAYS, dishwasher, household["fridge"], every_s=30)})
    start, end = true_runs(dishwasher, START, at(DAYS, 0))[-1]
    engine = Engine(METERED, models)
    engine.feed(r for r in readings if r[0] < start)
    engine.command(Confirm("mains:dishwasher", "dishwasher"))
    engine.feed(r for r in readings if start <= r[0] < end - 300)
    restored = Engine.restore(through_json(engine.save()), METERED, models)
    rest = [r for r in readings if r[0] >= end - 300]
    events = [[e for e in it.feed(rest) if not isinstance(e, Booked)] for it in (engine, restored)]
    assert events[0] == events[1]
    assert [e.type for e in events[0] if hasattr(e, "type")] == [EventType.FINISHED]
    assert engine.save() == restored.save()


def test_a_rejected_run_keeps_its_like_from_the_kettle(models):
    kettle, urn = uses(2900, 130, 9, hours=(7, 10, 16, 19)), uses(2740, 170, 9, hours=(13,))
    readings = merge({"mains": metered(9, load(kettle, urn), every_s=10)})

    def urn_kwh(reject):
        engine = Engine(METERED, models)
        engine.feed(r for r in readings if r[0] < at(4, 18))
        engine.command(Confirm("mains:kettle", "kettle"))
        if reject:
            engine.command(RejectRun("mains:kettle", urn[4][0] + 60))
        events = engine.feed(r for r in readings if r[0] >= at(4, 18))
        booked = [e for e in events if isinstance(e, Booked) and e.load == "mains:kettle"]
        return (
            sum(e.power_w.sum() for e in booked if (e.start - START) % 86400 // HOUR_S in (12, 13))
            / 120_000
        )

    assert urn_kwh(reject=True) < urn_kwh(reject=False) / 5


def test_a_real_dishwasher_beside_an_oven_does_not_finish_before_its_last_heating(models, data):
    day = datetime(2015, 3, 14, tzinfo=UTC).timestamp()
    mains = house(data, "refit2")["mains"].between(day - 10 * 86400, day + 18 * 3600)
    (finish,) = (it for it in finishes(play(models, mains=mains), "dishwasher") if it > day)
    # Its plug shows the last heating ending at 16:16.
    assert 16 + 16 / 60 < (finish - day) / 3600 < 17
