"""What one installation was taught goes to another, with other ids and none of its days."""

import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from custom_components.appliance_finder.engine import (
    EXAMPLES,
    EXPORT,
    LARGEST_FILE_BYTES,
    LIGHTS,
    CommandError,
    Confirm,
    Engine,
    Entity,
    Forget,
    Has,
    Home,
    Label,
    MarkNew,
    MarkRun,
    Merge,
    NamePlug,
    NameProgramme,
    Role,
    Sensor,
    StateEntity,
    Surroundings,
    encode,
)
from custom_components.appliance_finder.engine.codec import schema
from custom_components.appliance_finder.engine.mains.spans import energy_f1
from finder_tools.replay import merge
from finder_tools.trace import Trace
from tests.engine.mains.homes import at, load, metered, uses
from tests.engine.mains.network.appliances import made
from tests.engine.saving import through_json
from tests.test_project import ROOT

# The first installation has the days before MOVED, and the second those from there on.
MOVED, DAYS = 4, 8
PRESS = uses(750, 900, DAYS, (10,), seed=4)
PLUGS = {
    "washer": made("washing_machine", DAYS, seed=3),
    "kettle": made("kettle", DAYS),
    "kiln": load(uses(1400, 2400, DAYS, (3, 15), seed=5)),
    "tv": load(uses(90, 7000, DAYS, (20,), seed=6)),
}
KINDS = {"washer": "washing_machine", "kettle": "kettle", "kiln": "heater"}
TRUTH = PLUGS | {
    "shower": load(uses(8500, 400, DAYS)),
    "press": load(PRESS),
    "lamp": load(uses(30, 3000, DAYS, (1, 5, 13, 22), seed=2)),
}


class Installation:
    """An engine, with what Home Assistant would know around it."""

    def __init__(self, models, prefix, plugs, first, last, *, has_mains=True):
        self.prefix, self.names, self.first = prefix, {}, first
        self.plugs = {f"{prefix}{name}": name for name in plugs}
        sensors = [Sensor(it, Role.PLUG) for it in self.plugs]
        sensors += [Sensor("mains", Role.MAINS)] * has_mains
        lights = (StateEntity(f"{prefix}lamp", "light"),) * has_mains
        self.engine = Engine(Home(tuple(sensors), states=lights), models)
        self.entities = {key: Entity(f"sensor.{it}") for key, it in self.plugs.items()}
        self.entities[f"{prefix}lamp"] = Entity("light.lamp")
        self.live(first, last)

    def live(self, first, last):
        lamp = Trace(TRUTH["lamp"].times, 1.0 * (TRUTH["lamp"].values > 0))
        traces = {key: PLUGS[it] for key, it in self.plugs.items()}
        traces |= {"mains": mains(), f"{self.prefix}lamp": lamp}
        span = at(first, 0), at(last, 0)
        self.engine.feed(merge({key: it.between(*span) for key, it in traces.items()}))
        self.engine.advance(span[1])

    def add(self, name, command):
        self.names[self.engine.command(command)] = name

    def key(self, name):
        return next(key for key, it in self.names.items() if it == name)

    def status(self, name):
        return self.engine.appliance(self.key(name))

    def export(self, **ignored):
        labels = {key: Label(name) for key, name in self.names.items()}
        titles = {key: title for title, key in ignored.items()}
        return EXPORT.write(self.engine.export(labels, titles, Surroundings(self.entities)))

    def take_in(self, text):
        contents = EXPORT.read(text.encode())
        imported = self.engine.take_in(contents, Surroundings(self.entities), self.names)
        self.names |= {key: it.name for key, it in imported.added.items()}
        return imported

    def known(self):
        return encode(self.engine.save())

    def copy(self, *, has_caches=True):
        other, saved = object.__new__(Installation), through_json(self.engine.save())
        other.__dict__ = self.__dict__ | {"names": dict(self.names)}
        saved = saved if has_caches else replace(saved, caches=None)
        other.engine = Engine.restore(saved, self.engine.home, self.engine.models)
        return other

    def f1(self, name, first):
        """Return how well an appliance's hours agree with the truth, from a day on."""
        hours = self.engine.hours()
        wanted = (hours.starts >= at(first, 0)) & (hours.starts < self.engine.now - 3 * 3600)
        truth_kwh = TRUTH[name].means(hours.starts[0], 3600, len(hours.starts)) / 1000
        return energy_f1(hours.kwh[self.key(name)][wanted], truth_kwh[wanted])


@cache
def mains():
    return metered(DAYS, *TRUTH.values(), every_s=30)


def around(block):
    return block[0] - 100, block[0] + block[1] + 100


@pytest.fixture(scope="module")
def old(models):
    old = Installation(models, "old_", PLUGS, 0, 0.1)
    for name, kind in KINDS.items():
        old.add(name, NamePlug(f"old_{name}", kind))
    old.live(0.1, MOVED)
    shower = next(it for it in old.engine.suggestions() if it.kind == "shower")
    old.add("shower", Confirm(shower.id, "shower"))
    old.add("lamp", Confirm(LIGHTS, "lamp"))
    old.add("press", MarkNew("iron", *around(PRESS[0])))
    old.engine.command(MarkRun(old.key("press"), *around(PRESS[1])))
    old.engine.command(Has({"dryer": False, "oven": True}))
    old.engine.command(NameProgramme(old.key("washer"), "1", "Wool"))
    return old


@pytest.fixture(scope="module")
def file(old):
    return old.export(Telly="plug:old_tv")


@pytest.fixture(scope="module")
def untaught(models):
    """The kiln has lost its plug, and the kettle's has another name."""
    new = Installation(models, "new_", ["washer", "kettle", "tv"], MOVED, DAYS - 1)
    new.entities["new_kettle"] = Entity("sensor.socket_7")
    return new


@pytest.fixture(scope="module")
def taught(untaught, file):
    new = untaught.copy()
    return new, new.take_in(file)


def test_every_appliance_comes_with_its_name_its_kind_and_what_was_said(old, taught):
    new, imported = taught

    kinds = [{name: it.status(name).kind for name in it.names.values()} for it in (old, new)]
    assert kinds[0] == kinds[1]
    assert new.status("washer").plug == "new_washer"
    assert new.status("lamp").entities == ("new_lamp",)
    assert {new.names[it] for it in imported.unplaced} == {"kettle", "kiln"}
    assert "Wool" in [it.name for it in new.status("washer").programmes]
    assert imported.ignored == {"plug:new_tv": "Telly"}
    assert new.engine.save().facts["has"] == {"dryer": False, "oven": True}
    assert len(new.engine.lessons().marks[new.key("press")]) == 2
    assert not [it for it in new.engine.suggestions() if it.kind == "shower"]


def test_the_days_that_it_had_already_seen_are_shared_out_again(taught):
    new, _ = taught
    for name in ("washer", "shower", "press", "lamp", "kiln"):
        assert new.f1(name, MOVED) > 0.85, name
    hours = new.engine.hours()
    assert not sum(hours.kwh.values())[hours.starts < at(MOVED, 0)].any()


@pytest.mark.parametrize("has_caches", [True, False])
def test_they_are_followed_from_then_on_also_without_their_plug(taught, has_caches):
    new = taught[0].copy(has_caches=has_caches)
    new.live(DAYS - 1, DAYS)
    for name in ("washer", "shower", "press", "lamp", "kiln"):
        assert new.f1(name, DAYS - 1) > 0.85, name


def test_it_asks_at_once_about_a_plug_that_is_like_an_appliances_examples(taught):
    new = taught[0].copy()

    (question,) = (it for it in new.engine.suggestions() if it.is_question)
    assert (question.plug, question.moved) == ("new_kettle", new.key("kettle"))

    new.engine.command(Merge(new.key("kettle"), question.id))
    assert new.f1("kettle", MOVED) > 0.95


def test_what_has_lost_its_plug_is_not_also_suggested_from_the_mains(models, file):
    new = Installation(models, "new_", ["washer", "kiln"], MOVED, DAYS - 1)
    assert "kettle" in [it.kind for it in new.engine.suggestions()]

    new.take_in(file)
    new.live(DAYS - 1, DAYS - 0.5)

    assert "kettle" not in [it.kind for it in new.engine.suggestions()]
    assert new.f1("kettle", MOVED) > 0.8


def test_importing_again_changes_nothing_whatever_has_been_renamed(old, file, taught):
    for installation in (taught[0].copy(), old.copy()):
        installation.names = dict.fromkeys(installation.names, "renamed")
        before = installation.known()
        # The second file has been there and back.
        for text in (file, taught[0].export()):
            imported = installation.take_in(text)
            assert (imported.added, imported.known) == ({}, len(old.names))
        assert installation.known() == before


def test_appliances_that_are_here_already_keep_what_they_are_and_come_only_once(untaught, file):
    new = untaught.copy()
    shower = next(it for it in new.engine.suggestions() if it.kind == "shower")
    new.add("Upstairs", Confirm(shower.id, "water_heater"))
    new.add("Tea", NamePlug("new_kettle", "kettle"))
    new.add("Spinner", NamePlug("new_washer", "dryer"))
    new.add("press", MarkNew("iron", *around(PRESS[MOVED])))
    new.engine.command(Has({"dryer": True}))
    before = new.engine.appliances()

    imported = new.take_in(file)

    assert {it.name for it in imported.added.values()} == {"washer", "kiln", "lamp"}
    for key, it in before.items():
        now = new.engine.appliance(key)
        assert (now.kind, now.plug, now.loads) == (it.kind, it.plug, it.loads)
    assert len(new.engine.lessons().marks[new.key("press")]) == 3
    assert new.engine.save().facts["has"] == {"dryer": True, "oven": True}


def test_what_was_deleted_comes_back(old, file):
    same = old.copy()
    for name in ("washer", "press", "lamp"):
        same.engine.command(Forget(key := same.key(name)))
        del same.names[key]

    assert len(same.take_in(file).added) == 3
    for name in ("washer", "press", "lamp"):
        assert same.f1(name, 1) > 0.85, name


def test_nothing_is_lost_on_the_way_through_an_installation_that_has_none_of_the_sensors(
    models, untaught, file
):
    bare = Installation(models, "bare_", ["tv"], MOVED, MOVED + 0.1, has_mains=False)
    assert len(bare.take_in(file).added) == 6
    bare = bare.copy(has_caches=False)
    bare.live(MOVED + 0.1, MOVED + 1.5)
    new = untaught.copy()

    new.take_in(bare.export())
    new.live(DAYS - 1, DAYS)

    for name in ("shower", "press", "kiln"):
        assert new.f1(name, DAYS - 1) > 0.85, name
    asked = {new.names[it.moved] for it in new.engine.suggestions() if it.moved}
    assert asked == {"washer", "kettle"}


def test_a_plug_that_is_added_later_gets_its_appliance_from_the_next_import(untaught, file):
    new = untaught.copy()
    new.take_in(file)
    new.entities = new.entities | {"new_kettle": Entity("sensor.kettle")}

    assert not new.take_in(file).added
    assert new.status("kettle").plug == "new_kettle"
    assert new.f1("kettle", MOVED) > 0.95


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda text: b"", "file_unreadable"),
        (lambda text: text[:-100], "file_unreadable"),
        (lambda text: b"\x1f\x8b\x08\xff", "file_unreadable"),
        (lambda text: b"[" * 200_000, "file_unreadable"),
        (lambda text: b"[]", "file_of_other_kind"),
        (lambda text: text.replace(b".export", b".examples"), "file_of_other_kind"),
        (lambda text: text + b" " * LARGEST_FILE_BYTES, "file_too_large"),
        (lambda text: text.replace(b'"version":1', b'"version":2'), "file_too_new"),
        (lambda text: text.replace(b'"not_behind"', b'"colour"'), "file_too_new"),
        (lambda text: text.replace(b'"iron"', b'"robot"'), "file_too_new"),
        (lambda text: text.replace(b'"press"', b'"\\ud800"'), "file_unreadable"),
        (lambda text: text.replace(b'"gain":1.0', b'"gain":NaN'), "file_unreadable"),
    ],
)
def test_a_bad_file_is_refused_and_changes_nothing(models, file, change, reason):
    engine = Engine(Home(()), models)
    before = encode(engine.save())
    with pytest.raises(CommandError, match=reason):
        engine.take_in(EXPORT.read(change(file.encode())), Surroundings(), {})
    assert encode(engine.save()) == before


def test_a_file_that_an_editor_has_saved_is_still_read(file):
    saved = json.dumps(json.loads(file), indent=1).replace("\n", "\r\n")
    for encoding in ("utf-8-sig", "utf-16"):
        assert EXPORT.read(saved.encode(encoding)) == EXPORT.read(file.encode())


def places(value):
    """Yield each container and key in some JSON, but only the first few of a list."""
    keys = value if isinstance(value, dict) else range(min(len(value), 6))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def test_a_damaged_value_is_refused_or_does_no_harm(models, file, rounds=25):
    rng, small = np.random.default_rng(0), json.loads(file) | {"lent_days": []}
    blank = Installation(models, "new_", ["washer"], MOVED, MOVED + 0.1)
    wrong = [None, 0, -1, 1e300, 999_999, "", "house", "mains:kettle", [], {}, [0], True]
    for _ in range(rounds):
        damaged = json.loads(json.dumps(small))
        every = list(places(damaged))
        holder, key = every[rng.integers(len(every))]
        holder[key] = wrong[rng.integers(len(wrong))]
        try:
            EXPORT.read(json.dumps(damaged).encode())
        except CommandError:
            continue
        new = blank.copy()
        before = new.known()
        try:
            new.take_in(json.dumps(damaged))
        except CommandError:
            assert new.known() == before
        new.live(MOVED + 0.1, MOVED + 0.2)
        assert new.engine.overview() and EXPORT.read(new.export().encode())


def test_example_runs_are_watts_and_seconds_and_a_kind(old):
    washer, press = (old.engine.example_runs(old.key(it)) for it in ("washer", "press"))

    written = json.loads(EXAMPLES.write(washer))
    assert written.keys() == {"format", "version", "kind", "runs"}
    assert all(it.keys() == {"lengths_s", "power_w"} for it in written["runs"])
    assert EXAMPLES.read(EXAMPLES.write(washer).encode()) == washer
    drawn_kwh = [np.dot(it.lengths_s, it.power_w) / 3.6e6 for it in washer.runs]
    runs = sorted(old.engine.runs(old.key("washer")), key=lambda it: it.duration_s)
    assert drawn_kwh == pytest.approx([it.energy_kwh for it in runs], rel=0.03) and runs
    assert [np.median(it.power_w) for it in press.runs] == pytest.approx([750, 750], rel=0.03)
    with pytest.raises(CommandError, match="no_examples"):
        old.engine.example_runs(old.key("shower"))


def test_both_files_are_documented():
    manual = (ROOT / "docs/how-it-works/export.md").read_text()
    manual += (ROOT / "docs/how-it-works/store.md").read_text()
    fields = {it for own in schema(EXPORT.shape, EXAMPLES.shape).values() for it in own}
    assert [it for it in fields if f"`{it}`" not in manual] == []
