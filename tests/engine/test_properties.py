"""What must hold for any home, with drop-outs, glitches and a user who does anything."""

from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import cache
from itertools import pairwise
from unittest.mock import patch
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from custom_components.appliance_finder.engine import (
    Announcement,
    Engine,
    Home,
    Role,
    Sensor,
    encode,
)
from custom_components.appliance_finder.engine import commands as c
from custom_components.appliance_finder.engine.ledger import PLUGS
from finder_tools.replay import merge
from finder_tools.simulate.home import MAINS, PLUG_KINDS, simulated_home
from finder_tools.trace import Trace
from tests.engine.saving import through_json

# The clocks change in Europe on the third day.
START = 1774569600.0
DAYS = 4
SEEDS = range(3)
KINDS = ("kettle", "washing_machine", "fridge", "heater", "unknown")
FAILING = [
    f"custom_components.appliance_finder.engine.{name}"
    for name in (
        *(
            "runs.tracker.RunTracker.update",
            "runs.tracker.RunTracker.wake",
            "plugs.profile.describe",
        ),
        *("mains.mains.Mains.search", "mains.mains.Mains.update", "report_handler.rejoin"),
    )
]


@cache
def troubled_home(seed):
    rng = np.random.default_rng(seed)
    home, traces = simulated_home(START, DAYS, seed)
    first, second = rng.choice(list(PLUG_KINDS), 2, replace=False)
    swap = START + rng.uniform(2, 3) * 86400
    for one, other in ((traces[first], second), (traces[second], first)):
        before, after = simulated_home(START, DAYS, seed)[1][other].between(START, swap), one
        after = after.between(swap, np.inf)
        traces[other] = Trace(
            np.append(before.times, after.times), np.append(before.values, after.values)
        )
    readings = merge(traces)
    for sensor in [MAINS, *PLUG_KINDS] * 2:
        gone = START + rng.uniform(0, DAYS * 86400)
        back = gone + rng.choice([20, 600, 30_000])
        readings = [it for it in readings if it[1] != sensor or not gone <= it[0] < back]
        readings.append((gone, sensor, rng.choice([None, 65535.0, float("nan")])))
    readings.sort(key=lambda reading: reading[0])
    for index in rng.integers(1, len(readings), 50):
        readings[index - 1], readings[index] = readings[index], readings[index - 1]
    return replace(home, time_zone=ZoneInfo("Europe/Berlin")), readings


def meddle(engine, rng):
    """Do what a user might, sensible or not."""
    suggestions = engine.suggestions()
    known = [*engine.appliances(), "none"]
    anything = [*known, *(it.id for it in suggestions)]
    pick = lambda items: items[rng.integers(len(items))]  # noqa: E731
    commands = [c.Confirm(it.id, it.kind) for it in suggestions[:2]]
    commands.append(
        pick(
            [
                c.ChangeKind(pick(known), pick(KINDS)),
                c.Merge(pick(known), pick(anything)),
                c.RejectRun(pick(known)),
                c.Forget(pick(known)),
                c.KeepLabel(pick(anything)),
                c.NamePlug(pick(list(PLUG_KINDS)), pick(KINDS)),
            ]
        )
    )
    for command in commands:
        with suppress(c.CommandError):
            engine.command(command)
            yield command


def live(seed, models, cuts=0, restore=False, watch=lambda engine: None):
    """Return the engine and its events. The user acts at the same points whatever the cuts."""
    home, readings = troubled_home(seed)
    user = np.random.default_rng(seed)
    acts = set(user.integers(1, len(readings), 25).tolist())
    pauses = set(np.random.default_rng(cuts).integers(1, len(readings), cuts).tolist())
    engine, events = Engine(home, models), []
    for start, end in pairwise(sorted({0, *acts, *pauses, len(readings)})):
        events += engine.feed(readings[start:end])
        if end in acts:
            for command in meddle(engine, user):
                events += [*engine.feed([]), command]
        if end in pauses and restore:
            engine = Engine.restore(through_json(engine.save()), home, models)
        elif end in pauses:
            events += engine.advance((engine.now + readings[end][0]) / 2)
        watch(engine)
    return engine, events


@cache
def plain(seed, models):
    engine, events = live(seed, models)
    return engine.save(), encode(events), events


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("cuts", "restore"), [(1000, False), (25, True)])
def test_batching_and_restoring_change_nothing(seed, models, cuts, restore):
    engine, events = live(seed, models, cuts, restore)
    assert encode(events) == plain(seed, models)[1]
    assert engine.save() == plain(seed, models)[0]


@pytest.mark.parametrize("seed", SEEDS)
def test_starts_and_finishes_alternate(seed, models):
    said = {}
    for index, event in enumerate(plain(seed, models)[2]):
        if isinstance(event, c.Forget | c.Merge):
            # That appliance has gone, and its id may come back as a new one.
            said[index] = said.pop(getattr(event, "other", event.appliance), [])
        if isinstance(event, Announcement) and event.type in ("started", "finished", "cancelled"):
            said.setdefault(event.appliance, []).append(event.type == "started")
    assert sum(map(len, said.values())) > 20
    repeats = sum(one == other for starts in said.values() for one, other in pairwise(starts))
    assert repeats == 0


@pytest.mark.parametrize("seed", SEEDS)
def test_parts_never_exceed_the_whole_and_energy_never_falls(seed, models):
    highest = {}

    def watch(engine):
        state = engine._state
        split = state.ledger.split(state.loads_by_appliance())
        parts = [split.always_on, split.other, *split.appliances.values()]
        assert min(part.min() for part in parts) >= -1e-9
        assert all((it.power_w or 0) >= 0 for it in engine.live().values())
        for key, total_kwh in engine.totals_kwh().items():
            life = key, key in state.appliances and state.appliances[key].confirmed_at
            assert total_kwh >= highest.get(life, 0) - 1e-9
            highest[life] = total_kwh
        for key in state.appliances:
            engine.appliance(key)

    live(seed, models, 200, watch=watch)
    assert max(highest.values()) > 1


def true_hours_kwh(readings, sensor):
    """What a sensor's readings add up to in each hour, and whether it was there for all of it."""
    own = [
        (time, np.nan if value is None else value) for time, it, value in readings if it == sensor
    ]
    times, values = np.transpose(sorted(own, key=lambda it: it[0]))
    values = np.where(values < 60_000, values, np.nan)
    away = Trace(times, np.isnan(values).astype(float)).means(START, 3600, DAYS * 24)
    return Trace(times, values).means(START, 3600, DAYS * 24) / 1000, away == 0


@pytest.mark.parametrize("seed", SEEDS)
def test_the_parts_add_up_to_what_the_sensors_measured(seed, models):
    home, readings = troubled_home(seed)
    engine = Engine.restore(plain(seed, models)[0], home, models)
    parts_kwh = sum(engine.hours().kwh.values())[:-1]
    house_kwh, whole = (it[: len(parts_kwh)] for it in true_hours_kwh(readings, MAINS))
    assert whole.sum() > 60
    assert parts_kwh[whole] == pytest.approx(house_kwh[whole], abs=0.02)
    plugs_kwh = sum(true_hours_kwh(readings, plug)[0] for plug in PLUG_KINDS)[: len(parts_kwh)]
    booked_kwh = engine._state.ledger.accounts[PLUGS][-1 - len(parts_kwh) : -1]
    assert booked_kwh == pytest.approx(plugs_kwh, abs=0.02)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_mishap_loses_a_plugs_energy_or_lowers_a_total(seed, models):
    rng = np.random.default_rng(seed)
    home, traces = simulated_home(START, 2, seed)
    readings, ahead_s = merge(traces), 0.0
    engine = Engine(home, models, on_failure=lambda *_: None)
    engine.advance(START)
    keys = {plug: engine.command(c.NamePlug(plug, kind)) for plug, kind in PLUG_KINDS.items()}
    cuts, highest = sorted(rng.integers(1, len(readings), 11).tolist()), {}
    for start, end in pairwise([0, *cuts, len(readings)]):
        mishap = rng.choice(["caches", "clock", "exception", "sensor"]) if start else None
        if ahead_s:
            engine.set_clock(engine.now - ahead_s)
            ahead_s = 0.0
        batch = readings[start:end]
        if mishap == "caches":
            engine = Engine.restore(
                replace(engine.save(), caches=None), home, models, lambda *_: None
            )
        elif mishap == "clock" and end < len(readings):
            ahead_s = 3600.0 * rng.choice([5, 1000])
            engine.set_clock(engine.now + ahead_s)
        elif mishap == "sensor":
            out = home.sensors[rng.integers(len(home.sensors))]
            engine.configure(replace(home, sensors=tuple(it for it in home.sensors if it != out)))
        failing = (
            patch(rng.choice(FAILING), side_effect=KeyError)
            if mishap == "exception"
            else nullcontext()
        )
        with failing:
            engine.feed((time + ahead_s, sensor, value) for time, sensor, value in batch)
        if mishap == "sensor":
            past = engine.for_newcomers(home)
            past.feed(readings[:end])
            engine.configure(home, past)
            engine.feed({it[1]: it for it in readings[:end]}.values())
        for key, total_kwh in engine.totals_kwh().items():
            assert total_kwh >= highest.get(key, 0) - 1e-9, (mishap, key)
            highest[key] = total_kwh

    hours = engine.hours().kwh
    for plug, key in keys.items():
        true_kwh = true_hours_kwh(readings, plug)[0][: len(hours[key]) - 1]
        assert hours[key][:-1] == pytest.approx(true_kwh, abs=0.02), plug
        # What the mains took for it while its plug was out is taken back by making it wait.
        appliance = engine._state.appliances[key]
        assert highest[key] == pytest.approx(max(hours[key].sum(), appliance.highest_kwh), abs=0.05)
        assert appliance.counted_kwh == pytest.approx(hours[key].sum(), abs=0.05), plug


def test_a_reading_out_of_order_loses_and_doubles_nothing(models):
    engine = Engine(Home((Sensor("plug", Role.PLUG),)), models)
    key = engine.command(c.NamePlug("plug", "heater"))
    engine.feed([(START, "plug", 1000.0), (START + 1800, "plug", 1001.0)])
    engine.feed([(START + 1799, "plug", 1000.0), (START + 3600, "plug", 0.0)])
    assert engine.totals_kwh()[key] == pytest.approx(1)
