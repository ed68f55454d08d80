"""What each released version stored still opens, whole. The stores are of simulated homes."""

import base64
import csv
import gzip
import json
import shutil
import zlib
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from homeassistant.helpers import entity_registry as er
from pytest_homeassistant_custom_component.common import MockConfigEntry

from custom_components.appliance_finder.engine import (
    Announcement,
    Booked,
    Home,
    Role,
    Sensor,
    encode,
)
from custom_components.appliance_finder.store.store import Store
from custom_components.appliance_finder.worker import Worker
from finder_tools.replay import merge
from finder_tools.trace import Trace
from tests.integration.house import DAY, DOMAIN, HOUR, MINUTE

STORES = Path(__file__).parent / "stores"
BUSY = STORES / "1-busy"
DISHWASHER, KILN = "plug:sensor.sink_plug_power", "plug:sensor.shed_plug_power"
WASHER, KETTLE = "plug:sensor.utility_plug_power", "plug:sensor.worktop_plug_power"
SHOWER = "mains:1771057110"


def read(folder, name, part="facts"):
    data = json.loads(gzip.decompress(next(folder.glob(f"*.{name}.json.gz")).read_bytes()))["data"]
    return data.get(part, data)


def array(packed):
    return np.frombuffer(zlib.decompress(base64.b64decode(packed["zlib"])), packed["dtype"])


def holds(now, then):
    """Whether some facts are as they were, but for the fields that have been added since."""
    if isinstance(then, dict):
        return all(holds(now[key], it) for key, it in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then, strict=True))
    return now == then


def assert_are_kept(facts, snapshot):
    for name in ("began", "lent", "followed", "stays"):
        assert facts[name] == snapshot[name]
    for key, old in snapshot["appliances"].items():
        for name in ("kind", "loads", "confirmed_at", "plug"):
            assert facts["appliances"][key][name] == old[name]
        for name in {"programmes", "lights_of", "older_cost"} & old.keys():
            assert holds(facts["appliances"][key][name], old[name])
    for name in {"has", "state_loads"} & snapshot.keys():
        assert holds(facts[name], snapshot[name])
    for load, old in snapshot.get("mains_loads", {}).items():
        assert not old.get("marks") or holds(facts["mains_loads"][load]["marks"], old["marks"])
    for load, runs in snapshot["runs"].items():
        kept = [{name: run[name] for name in runs[0]} for run in facts["runs"][load]]
        assert kept == runs
    for name, kwh in snapshot["ledger"]["accounts"].items():
        assert array(facts["ledger"]["accounts"][name])[:-1].tolist() == array(kwh)[:-1].tolist()


@pytest.mark.parametrize("folder", sorted(STORES.iterdir()), ids=lambda it: f"format {it.name}")
async def test_a_released_store_opens_whole(house, folder):
    stored, snapshot = json.loads((folder / "entry.json").read_text()), read(folder, "snapshot")
    shutil.copytree(folder, house.hass.config.path(".storage"), dirs_exist_ok=True)
    house.freezer.move_to(datetime.fromtimestamp(snapshot["now"] + 5, UTC))
    last = snapshot.get("sensor_facts") or snapshot["sources"]
    for entity_id in (*stored["data"]["mains"], *stored["data"]["plug"]):
        house.attributes[entity_id] = {"unit_of_measurement": "W"}
        house.set(entity_id, last[entity_id]["value"])
    for entity_id, level in read(folder, "snapshot", "today").get("levels", {}).items():
        house.hass.states.async_set(entity_id, "on" if level else "off")
    MockConfigEntry(
        domain=DOMAIN,
        entry_id="stored",
        unique_id="home",
        data=stored["data"],
        subentries_data=stored["subentries"],
    ).add_to_hass(house.hass)

    def entity(platform, unique_id):
        return er.async_get(house.hass).async_get_entity_id(platform, DOMAIN, unique_id)

    # The second start is from the store that the first has written.
    for _ in range(2):
        await house.start()
        finder, journal = house.entry.runtime_data, read(folder, "journal")
        assert house.repairs() == {}
        assert sum(total > 0 for total in journal["totals_kwh"].values()) >= 5
        for key, total_kwh in journal["totals_kwh"].items():
            assert house.number(entity("sensor", f"{key}_energy")) == pytest.approx(
                total_kwh, abs=0.005
            )
        assert finder.names() == {it["unique_id"]: it["title"] for it in stored["subentries"]}
        for key, told in (journal.get("told") or journal["announced"]).items():
            assert house.state(entity("event", f"{key}_activity")) == "unknown"
            assert finder.live[key].running == bool(told["open"])
        assert house.state(entity("event", "home_suggestion")) == "unknown"
        owned = {load for it in snapshot["appliances"].values() for load in it["loads"]}
        assert {it.id for it in finder.view.suggestions} >= snapshot["suggested_at"].keys() - owned

        facts = await finder.async_read(lambda engine: engine.save().facts)
        assert_are_kept(facts, snapshot)
        for key, cost in stored.get("costs", {}).items():
            assert finder.view.costs[key].total == pytest.approx(cost, abs=0.005)
        await house.stop()


@cache
def next_days():
    """The readings that came after the busy store, and what was really in its mains."""
    rows = {}
    text = gzip.decompress((BUSY / "next_days.csv.gz").read_bytes()).decode()
    for row in csv.DictReader(text.splitlines()):
        value = np.nan if row["state"] == "unavailable" else float(row["state"])
        time = datetime.fromisoformat(row["last_changed"]).timestamp()
        rows.setdefault(row["entity_id"], []).append((time, value))
    return {entity: Trace(*np.transpose(it)) for entity, it in rows.items()}


@pytest.fixture(scope="module")
def lived_on(models, tmp_path_factory):
    """The busy store's engine, and its events, after three more days."""
    folder = shutil.copytree(BUSY, tmp_path_factory.mktemp("store"), dirs_exist_ok=True)
    chosen = json.loads((BUSY / "entry.json").read_text())["data"]
    sensors = [Sensor(it, role) for role in (Role.MAINS, Role.PLUG) for it in chosen[role]]
    sensors.append(Sensor("sensor.worktop_plug_energy", Role.COUNTER, parent=chosen["plug"][2]))
    worker = Worker(Store(folder, "stored"), Home(tuple(sensors)), models)
    worker.load(expected=True)
    worker.open()
    engine, start, totals_kwh = worker.engine, worker.engine.now, worker.engine.totals_kwh()
    events = engine.feed(merge({it.id: next_days()[it.id] for it in sensors}))
    assert worker.failures.parts() == set()
    return engine, start, totals_kwh, events


@pytest.mark.parametrize(
    ("key", "truth"), [(DISHWASHER, "dishwasher"), (KILN, "kiln"), (SHOWER, "shower")]
)
def test_what_was_lent_a_plug_or_clustered_is_still_followed_in_the_mains(lived_on, key, truth):
    engine, start, _, events = lived_on
    bins = int((3 * DAY - 3 * HOUR) / 30)
    found_w, true_w = np.zeros(2 * bins), next_days()[f"truth.{truth}"].means(start, 30, bins)
    for event in events:
        if isinstance(event, Booked) and event.load == key:
            first = round((event.start - start) / 30)
            found_w[max(first, 0) :][: len(event.power_w[max(-first, 0) :])] += event.power_w[
                max(-first, 0) :
            ]
    shared_w = np.minimum(found_w[:bins], true_w).sum()
    assert 2 * shared_w / (found_w[:bins].sum() + true_w.sum()) > 0.8
    said = {it.type for it in events if isinstance(it, Announcement) and it.appliance == key}
    assert said & {"finished", "ran"}
    offered = [it for it in engine.suggestions() if it.plug is None]
    assert [it.kind for it in offered] == ["fridge"], encode(offered)


def test_the_runs_in_progress_finish_once(lived_on):
    _, start, _, events = lived_on
    said = [it for it in events if isinstance(it, Announcement)]
    for key in (WASHER, DISHWASHER):
        first, second, *_ = (it for it in said if it.appliance == key)
        assert (first.type, second.type) == ("finished", "started")
        assert first.run.start < start - 30 * MINUTE


def test_the_counter_still_corrects_and_the_question_still_stands(lived_on):
    engine, _, totals_kwh, _ = lived_on
    counter = next_days()["sensor.worktop_plug_energy"].values
    gained_kwh = engine.totals_kwh()[KETTLE] - totals_kwh[KETTLE]
    assert gained_kwh == pytest.approx(counter[-1] - counter[0], abs=0.015)
    (question,) = (it for it in engine.suggestions() if it.is_question)
    assert (question.id, question.kind) == ("plug:sensor.corner_plug_power:1772111196", "microwave")
