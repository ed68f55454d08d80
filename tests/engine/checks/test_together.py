"""What must hold while every sensor of a home is wrong in its own way."""

from dataclasses import replace
from itertools import pairwise
from unittest.mock import patch

import numpy as np
import pytest

from custom_components.appliance_finder.engine import Engine, NamePlug, Role, encode
from custom_components.appliance_finder.engine.checks.zeros import Zeros
from finder_tools.replay import merge
from tests.engine.checks.devices import counted, cycling, daily, polled, sticking, with_readings
from tests.engine.mains.homes import START, at, home_of, metered
from tests.engine.saving import through_json

KINDS = {"heater": "heater", "fridge": "fridge", "washer": "washing_machine"}
HOME = home_of(
    mains=Role.MAINS,
    **dict.fromkeys(KINDS, Role.PLUG),
    **{f"{plug}_kwh": (Role.COUNTER, plug) for plug in KINDS},
)


@pytest.fixture(scope="module")
def readings():
    truths = {
        "heater": daily(1, (90, 900), hour=3),
        "fridge": cycling(1),
        "washer": daily(1, (25, 2000), (50, 80), hour=6),
    }
    traces = {name: polled(truth, 1, 60) for name, truth in truths.items()}
    traces["washer"].values[traces["washer"].values > 1000] /= 10
    traces["washer"].values[[700, 900]] = 12_000
    zeros = np.arange(START + 30, at(1, 0), 300)
    mains = metered(1, *truths.values(), every_s=60)
    traces |= {
        "heater": sticking(traces["heater"]),
        "fridge": with_readings(traces["fridge"], zeros, 0 * zeros),
        "mains": with_readings(mains.between(START, at(0, 10)), at(0, 10), 4000),
        "heater_kwh": counted(truths["heater"], 1),
        "fridge_kwh": counted(truths["fridge"], 1, times_fast=10),
        "washer_kwh": counted(truths["washer"], 1),
    }
    return merge(traces)


def live(models, readings, cuts, between=lambda engine: engine, on_failure=None):
    engine, events = Engine(HOME, models, on_failure), []
    engine.advance(START)
    for plug, kind in KINDS.items():
        engine.command(NamePlug(plug, kind))
    pauses = np.random.default_rng(cuts).integers(1, len(readings), cuts).tolist()
    for start, end in pairwise(sorted({0, *pauses, len(readings)})):
        events += engine.feed(readings[start:end])
        if end < len(readings):
            events += engine.advance((engine.now + readings[end][0]) / 2)
        engine = between(engine)
    return engine, encode(events)


def test_each_is_named_and_batching_and_restoring_change_nothing(models, readings):
    def restore(engine):
        return Engine.restore(through_json(engine.save()), HOME, models)

    plain, events = live(models, readings, 0)
    assert {(fault.value, sensor) for fault, sensor in plain.faults() if sensor} == {
        ("stuck_power", "heater"),
        ("false_readings", "fridge"),
        ("wrong_counter", "fridge_kwh"),
        ("wrong_power", "washer"),
        ("false_readings", "washer"),
        ("frozen_mains", "mains"),
    }
    for engine, same_events in (live(models, readings, 900), live(models, readings, 15, restore)):
        assert same_events == events
        assert engine.save() == plain.save()


@pytest.mark.parametrize("loses_caches", [False, True])
def test_no_total_falls_when_energy_is_taken_back(models, readings, loses_caches):
    seen = []

    def watch(engine):
        seen.append(engine.totals_kwh())
        if loses_caches and len(seen) % 300 == 0:
            return Engine.restore(replace(engine.save(), caches=None), HOME, models)
        return engine

    live(models, readings, 2000, watch)
    for before, after in pairwise(seen):
        assert all(after[key] >= kwh - 1e-9 for key, kwh in before.items())
    assert min(kwh for key, kwh in seen[-1].items() if key.startswith("plug")) > 0.5


def test_a_check_that_fails_loses_no_reading(models):
    fridge, failures = cycling(1), []
    readings = merge({"fridge": fridge})
    with patch.object(Zeros, "wait_s", side_effect=ValueError):
        engine, _ = live(models, readings, 0, on_failure=lambda *it: failures.append(it))
    cycles = len(readings) // 2
    assert engine.totals_kwh()["plug:fridge"] == pytest.approx(cycles * 90 * 1260 / 3.6e6)
    assert len(failures) == 1
