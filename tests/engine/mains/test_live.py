"""What is announced, as it happens, of a load in the mains."""

import numpy as np
import pytest

from custom_components.appliance_finder.engine import (
    Announcement,
    Confirm,
    Engine,
    EventType,
    RejectRun,
    Role,
    TeachLoad,
)
from finder_tools.replay import merge
from finder_tools.trace import Trace
from tests.engine.mains.homes import (
    METERED,
    ONE_RUN,
    START,
    at,
    home_of,
    kwh,
    load,
    metered,
    play,
    said,
    scaled,
    shower,
    uses,
)
from tests.engine.saving import through_json

DAYS = 4
NOON = at(DAYS, 12)


def feed(engine, until, **traces):
    """Carry on to a time, and return the announcements."""
    since = max(engine.now, START)
    events = engine.feed(merge({id_: it.between(since, until) for id_, it in traces.items()}))
    return [event for event in events + engine.advance(until) if isinstance(event, Announcement)]


@pytest.fixture(scope="module")
def saved(models):
    engine = Engine(METERED, models)
    feed(engine, at(DAYS, 0), mains=metered(DAYS, shower(DAYS)))
    (suggestion,) = engine.suggestions()
    engine.command(Confirm(suggestion.id, "shower"))
    return engine.save()


@pytest.fixture
def engine(saved, models):
    """A home with a confirmed shower of 8.5 kW."""
    return Engine.restore(saved, METERED, models)


def today(*blocks):
    return metered(DAYS + 1, *(load([block]) for block in blocks))


def shower_w(engine):
    (key,) = engine.appliances()
    return engine.live()[key].power_w


def test_it_starts_and_finishes_within_half_a_minute(engine):
    mains = today((NOON, 400, 8500))
    (started,) = feed(engine, NOON + 30, mains=mains)
    assert started.type is EventType.STARTED
    assert shower_w(engine) == pytest.approx(8500, abs=10)
    (finished,) = feed(engine, NOON + 430, mains=mains)
    assert finished.run.energy_kwh == pytest.approx(8.5 * 400 / 3600, rel=0.03)
    assert shower_w(engine) == 0
    assert not feed(engine, NOON + 5 * 3600, mains=mains)


def test_a_step_of_another_size_is_none_of_these(engine):
    assert not feed(engine, NOON + 5 * 3600, mains=today((NOON, 400, 6500)))


@pytest.mark.parametrize("duration_s", [30, 3 * 3600])
def test_a_start_that_proves_false_is_cancelled(engine, duration_s):
    events = feed(engine, NOON + 8 * 3600, mains=today((NOON, duration_s, 8500)))
    assert said(events) == [EventType.STARTED, EventType.CANCELLED]


def test_a_hidden_step_down_ends_it_once_the_mains_falls_below_its_draw(engine):
    events = feed(engine, NOON + 520, mains=today((NOON, 400, 8500), (NOON + 400, 3000, 3000)))
    assert said(events) == ONE_RUN
    assert events[1].run.duration_s == pytest.approx(400, abs=10)


def test_a_run_that_was_missed_live_is_told_later(engine):
    # Its step up is too large, because a lamp comes on with it.
    events = feed(engine, NOON + 5 * 3600, mains=today((NOON, 400, 8450), (NOON, 3000, 700)))
    assert said(events) == [EventType.RAN]


def with_outage(mains, since, until):
    before, after = mains.between(START, since), mains.between(until, mains.times[-1])
    return Trace(
        np.concatenate([before.times, [since], after.times]),
        np.concatenate([before.values, [np.nan], after.values]),
    )


def test_a_short_drop_out_does_not_split_the_run(engine):
    mains = with_outage(today((NOON, 400, 8500)), NOON + 100, NOON + 160)
    events = feed(engine, NOON + 130, mains=mains)
    assert shower_w(engine) is None
    assert said(events + feed(engine, NOON + 600, mains=mains)) == ONE_RUN


def test_a_long_outage_invents_no_finish_and_no_energy(engine):
    mains = with_outage(today((NOON, 400, 8500)), NOON + 300, NOON + 3600)
    assert said(feed(engine, NOON + 3500, mains=mains)) == [EventType.STARTED]
    assert len(feed(engine, NOON + 3700, mains=mains)) == 1
    feed(engine, NOON + 5 * 3600, mains=mains)
    (key,) = engine.appliances()
    assert engine.totals_kwh()[key] <= 8.5 * 305 / 3600


def test_a_rejected_run_teaches_it_to_leave_the_next_one_like_it(engine):
    mains = today((NOON - 8 * 3600, 230, 8200), (NOON, 230, 8200))
    (key,) = engine.appliances()
    feed(engine, NOON - 3600, mains=mains)
    once_kwh = engine.totals_kwh()[key]
    assert once_kwh > 0.4
    engine.command(RejectRun(key))
    feed(engine, NOON + 5 * 3600, mains=mains)
    assert engine.totals_kwh()[key] <= once_kwh


@pytest.mark.parametrize("role", [Role.REACTIVE, Role.APPARENT, Role.POWER_FACTOR])
def test_a_motor_is_not_taken_for_an_element_of_the_same_power(models, role):
    element, motor = shower(DAYS + 1), load([(NOON, 400, 8500)])
    mains = metered(DAYS + 1, element, motor)
    var = 30 + 0.8 * motor.at(mains.times)
    apparent = np.hypot(mains.values, var)
    values = {
        Role.REACTIVE: var,
        Role.APPARENT: apparent,
        Role.POWER_FACTOR: mains.values / apparent,
    }
    home = home_of(mains=Role.MAINS, extra=(role, "mains"))
    replayed = play(models, home, extra=Trace(mains.times, values[role]), mains=mains)
    assert said(replayed.events, since=at(DAYS, 0)) == 2 * ONE_RUN
    assert len(replayed.appliances[0].runs) == 2 * (DAYS + 1)


def shown_thrice(engine, power_w, *later):
    mains = today(*((NOON + 80 * n, 40, power_w) for n in range(3)), *later)
    feed(engine, NOON + 240, mains=mains)
    steps = engine._state.mains.switchings(NOON)
    assert [step.delta_w for step in steps] == pytest.approx([power_w, -power_w] * 3, abs=3)
    return tuple(zip(steps[::2], steps[1::2], strict=True)), mains


def test_switching_something_three_times_teaches_it(engine):
    pairs, mains = shown_thrice(engine, 420, (NOON + 3600, 1800, 425))
    key = engine.command(TeachLoad(pairs, "pump"))
    events = feed(engine, NOON + 6 * 3600, mains=mains)
    assert [(event.appliance, event.type) for event in events] == [(key, it) for it in ONE_RUN]
    assert engine.totals_kwh()[key] == pytest.approx(0.2125, rel=0.05)


def test_switching_a_known_load_makes_no_second_one(engine):
    pairs, _ = shown_thrice(engine, 8500)
    assert engine._state.mains.learn_load(pairs) in engine.appliances()


def test_a_load_on_a_lent_plug_carries_on_in_the_mains(models):
    tank = load(uses(4200, 1500, 8))
    plug = with_outage(
        Trace(np.append(tank.times + 4, at(99, 0)), np.append(tank.values, 0)), at(5, 0), at(98, 0)
    )
    home = home_of(mains=Role.MAINS, plug=Role.PLUG)
    traces = {"mains": metered(8, tank), "plug": plug.between(START + 4, at(8, 0))}
    replayed = play(models, home, kinds={"plug": "water_heater"}, **traces)
    (followed,) = replayed.appliances
    assert followed.source == "mains"
    assert followed.energy_kwh == pytest.approx(kwh(tank, 8), rel=0.02)
    assert said(replayed.events, since=at(6, 0)) == 4 * ONE_RUN
    (lent,) = (it.id for it in replayed.engine.overview().appliances if it.lent)
    assert replayed.engine.follow_quality(lent) > 0.8


def test_restoring_at_any_moment_changes_nothing(models):
    rng = np.random.default_rng(0)
    heater = load(uses(2000, 200, DAYS + 1, hours=(8, 16), seed=1))
    home = home_of(l1=Role.MAINS, l2=Role.MAINS, plug=Role.PLUG)
    half = scaled(shower(DAYS + 1), 0.5)
    traces = {
        "l1": metered(DAYS + 1, half, heater),
        "l2": metered(DAYS + 1, half, offset_s=4, seed=1),
        "plug": Trace(heater.times + 8, heater.values),
    }
    edges = rng.choice(np.append(half.times[1:], heater.times[1:]), 15)
    stops = sorted([*(edges + rng.uniform(0, 40, 15)).tolist(), at(DAYS + 1, 0)])
    outcomes = []
    for restores in (False, True):
        engine, events = Engine(home, models), []
        for stop in stops:
            events += feed(engine, stop, **traces)
            for suggestion in engine.suggestions():
                engine.command(Confirm(suggestion.id, suggestion.kind))
            if restores:
                engine = Engine.restore(through_json(engine.save()), home, models)
        outcomes.append((events, engine.save()))
    assert outcomes[0][0]
    assert outcomes[0] == outcomes[1]


def test_a_live_power_is_never_more_than_the_meter_shows(engine):
    # The shower goes on, and its power then falls by too little to be its end.
    mains = metered(DAYS + 1, load([(NOON, 120, 8500), (NOON + 120, 300, 7000)]))
    feed(engine, NOON + 100, mains=mains)
    (key,) = engine.appliance_ids()
    assert engine.live()[key].power_w == pytest.approx(8500, rel=0.01)
    feed(engine, NOON + 135, mains=mains)
    assert engine.live()[key].running
    assert engine.live()[key].power_w == pytest.approx(7120, abs=5)
