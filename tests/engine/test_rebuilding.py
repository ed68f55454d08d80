"""The caches can be thrown away, and the models swapped, at any moment."""

import json
from bisect import bisect_left
from dataclasses import replace
from functools import cache
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest

from custom_components.appliance_finder.engine import (
    Announcement,
    Confirm,
    Engine,
    NamePlug,
    Part,
    Suggested,
)
from custom_components.appliance_finder.engine.backup import Backup
from custom_components.appliance_finder.engine.codec import schema
from custom_components.appliance_finder.engine.evidence import Evidence
from custom_components.appliance_finder.engine.facts import Facts
from custom_components.appliance_finder.store.store import Journal
from finder_tools.replay import merge
from finder_tools.simulate.home import PLUG_KINDS, simulated_home
from finder_tools.trace import Trace
from tests.engine.saving import through_json

ROOT = Path(__file__).parents[2]
START, HOUR, DAY = 1772409600.0, 3600, 86400
LENT, WASHER = "sensor.worktop_plug_power", "sensor.utility_plug_power"
DAYS = 8


@cache
def home_and_readings():
    """The simulated home, whose kettle loses its plug after four days."""
    home, traces = simulated_home(START, DAYS)
    lent = traces[LENT].between(START, START + 4 * DAY)
    traces[LENT] = Trace(np.append(lent.times, START + 4 * DAY), np.append(lent.values, np.nan))
    washer = traces[WASHER]
    washing = washer.times[(washer.values > 30) & (washer.times > START + 5.3 * DAY)][0]
    readings = merge(traces)
    # It is saved in the middle of a wash, and of a quarter of an hour.
    cut = bisect_left(readings, (washing + 1777,))
    return home, readings[:cut], readings[cut:]


@cache
def saved_midway(models):
    home, before, _ = home_and_readings()
    engine = Engine(home, models)
    engine.advance(START)
    for plug, kind in PLUG_KINDS.items():
        engine.command(NamePlug(plug, kind))
    cut = bisect_left(before, (START + 5 * DAY,))
    engine.feed(before[:cut])
    for it in engine.suggestions():
        engine.command(Confirm(it.id, it.kind))
    engine.feed(before[cut:])
    assert sum(it.plug is None for it in engine.appliances().values()) >= 3
    return engine.save()


def carry_on(saved, models, on_failure=None):
    home, _, after = home_and_readings()
    engine = Engine.restore(through_json(saved), home, models, on_failure)
    at_once = engine.totals_kwh(), {key: it.running for key, it in engine.live().items()}
    return engine, at_once, engine.feed(after)


@cache
def undisturbed(models):
    return carry_on(saved_midway(models), models)


def other_weights(models):
    """Networks in which every weight is a little different."""
    rng = np.random.default_rng(0)

    def disturbed(weights):
        return {
            name: it * rng.normal(1, 0.02, it.shape).astype(it.dtype)
            if name.endswith("weight")
            else it
            for name, it in weights.items()
        }

    mains = disturbed(models.mains_network)
    return replace(models, plug_network=disturbed(models.plug_network), mains_network=mains)


def announced(events, key):
    return [it for it in events if isinstance(it, Announcement) and it.appliance == key]


@pytest.mark.parametrize("change", ["no caches", "other weights"])
def test_appliances_events_and_totals_carry_on(models, change):
    saved = saved_midway(models)
    if change == "no caches":
        engine, (totals_kwh, running), events = carry_on(replace(saved, caches=None), models)
    else:
        # Caches that were used all the same would not get as far as this.
        poisoned = json.loads(json.dumps(saved.caches))
        poisoned["state"]["booked_until"] = 0.0
        engine, (totals_kwh, running), events = carry_on(
            replace(saved, caches=poisoned), other_weights(models)
        )
    plain, (plain_kwh, plain_running), plain_events = undisturbed(models)

    assert totals_kwh == pytest.approx(plain_kwh, abs=1e-6)
    assert running == plain_running and running[f"plug:{WASHER}"]
    assert not [it for it in events if isinstance(it, Suggested) and it not in plain_events]
    assert engine.plugged_in() == plain.plugged_in()
    hours, plain_hours = engine.hours().kwh, plain.hours().kwh
    assert sum(hours.values()) == pytest.approx(sum(plain_hours.values()), abs=0.02)
    for key, status in plain.appliances().items():
        own, expected = announced(events, key), announced(plain_events, key)
        gained_kwh, expected_kwh = (it.totals_kwh()[key] - plain_kwh[key] for it in (engine, plain))
        assert engine.appliance(key).plug == status.plug
        if status.plug:
            assert [it.type for it in own] == [it.type for it in expected]
            assert [it.at for it in own] == pytest.approx(
                [it.at for it in expected], abs=240, rel=0
            )
            assert [it.run.energy_kwh for it in own] == pytest.approx(
                [it.run.energy_kwh for it in expected], abs=0.005
            )
            assert hours[key] == pytest.approx(plain_hours[key], abs=1e-6)
            assert len(engine.runs(key)) == len(plain.runs(key))
        else:
            assert gained_kwh == pytest.approx(expected_kwh, rel=0.1) and gained_kwh > 0.1
            assert len(own) == pytest.approx(len(expected), rel=0.15, abs=1)


def test_what_the_mains_missed_while_it_was_failing_is_booked_once_it_works(models):
    home, _, after = home_and_readings()
    failures, mended = [], bisect_left(after, (after[0][0] + 9 * HOUR,))
    engine = Engine.restore(
        saved_midway(models), home, models, lambda part, _: failures.append(part)
    )
    with patch.object(type(engine._state.mains), "search", side_effect=ZeroDivisionError):
        engine.feed(after[:mended])
        assert all(
            (it.power_w is None) == (engine.appliance(key).plug is None)
            for key, it in engine.live().items()
            if key in engine.appliance_ids()
        )
    engine.feed(after[mended:])

    plain = undisturbed(models)[0]
    assert failures == [Part.MAINS] and not engine.failed_parts()
    for key, kwh in plain.hours().kwh.items():
        if key in engine.appliance_ids():
            assert engine.hours().kwh[key][-72:].sum() == pytest.approx(kwh[-72:].sum(), rel=0.1)
    assert sum(engine.hours().kwh.values()) == pytest.approx(
        sum(plain.hours().kwh.values()), abs=0.02
    )


def test_each_model_has_an_id_of_its_own_and_says_what_it_was_trained_on(models):
    origins, others = models.origins, other_weights(models).origins
    assert len({it.id for it in origins.values()}) == len(origins) > 4
    assert all(len(it.trained_on) > 20 for it in origins.values())
    assert origins["mains_network"].id != others["mains_network"].id
    assert origins["plug_forest"].id == others["plug_forest"].id


def test_the_stored_schema_has_only_grown_and_is_documented():
    """A field that is renamed, retyped or dropped needs a new format and a migration."""
    current = schema(Facts, Evidence, Journal, Backup)
    for released in ("2", "2-taught"):
        path = ROOT / "tests/integration/stores" / released / "schema.json"
        for name, fields in json.loads(path.read_text()).items():
            assert fields.items() <= current[name].items(), name
    manual = (ROOT / "docs/how-it-works/store.md").read_text()
    assert [it for fields in current.values() for it in fields if f"`{it}`" not in manual] == []
