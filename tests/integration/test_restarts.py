"""Reloads, crashes, and broken files."""

import errno
import gzip
import json
import shutil
from pathlib import Path
from unittest.mock import patch

import pytest
from homeassistant.helpers.recorder import get_instance
from sqlalchemy.exc import SQLAlchemyError

from custom_components.appliance_finder import models
from tests.integration.house import DAY, HOUR, MINUTE, PLUG, House, heard

ENERGY = "sensor.kettle_energy"
ACTIVITY = "event.kettle_activity"


def stores(house):
    return Path(house.hass.config.path(".storage"))


def store(house, name):
    return next(stores(house).glob(f"appliance_finder.*.{name}.json.gz"))


@pytest.mark.parametrize("ends_meanwhile", [False, True])
@pytest.mark.parametrize("stop", [House.stop, House.crash], ids=["reload", "crash"])
async def test_a_run_that_spans_a_stop_is_announced_once(house, stop, ends_meanwhile):
    await house.with_kettle()
    calls = await house.automation(ACTIVITY)
    await house.run(PLUG, 2000, 180)
    await house.wait(20 * MINUTE)
    house.set(PLUG, 2000)
    await house.wait(90)
    await stop(house)
    if ends_meanwhile:
        await house.run(PLUG, 2000, 90)
        await house.wait(5 * MINUTE)
        await house.start()
    else:
        await house.start()
        assert house.state("binary_sensor.kettle_running") == "on"
        await house.run(PLUG, 2000, 89)
    await house.wait(20 * MINUTE)

    assert heard(calls) == ["started", "finished"] * 2
    assert house.number(ENERGY) == 0.2


async def test_whole_runs_during_a_stop_are_counted_but_not_announced(house):
    await house.with_kettle()
    calls = await house.automation(ACTIVITY)
    await house.stop()
    await house.run(PLUG, 2000, 180)
    await house.wait(DAY)
    await house.start()
    assert heard(calls) == []
    assert house.number(ENERGY) == 0.1


async def test_a_stop_of_over_a_month_invents_nothing_for_the_time_that_is_not_read(house):
    await house.with_kettle()
    await house.run(PLUG, 2000, 180, then=2000.5)
    await house.stop()
    await house.wait(HOUR)
    house.set(PLUG, 0)
    await house.wait(32 * DAY)
    await house.start()
    assert house.number(ENERGY) == pytest.approx(0.1, abs=0.002)


async def test_a_run_that_began_during_a_stop_is_announced_while_it_lasts(house):
    await house.with_kettle()
    calls = await house.automation(ACTIVITY)
    await house.stop()
    house.set(PLUG, 2000)
    await house.wait(MINUTE)
    await house.start()
    await house.run(PLUG, 2000, 119)
    await house.wait(MINUTE)
    assert heard(calls) == ["started", "finished"]
    assert calls[1].data["duration_s"] == 180


async def test_a_confirmation_outlives_a_crash_before_its_subentry_is_stored(house):
    await house.with_kettle()
    await house.crash()
    house.hass.config_entries.async_remove_subentry(house.entry, *house.entry.subentries)
    await house.start()
    assert house.number(ENERGY) == 0


async def test_without_a_recorder_it_works_live_and_invents_nothing(house_without_recorder):
    house = house_without_recorder
    await house.with_kettle()
    assert list(house.repairs()) == ["no_recorder"]
    house.set(PLUG, 2000)
    await house.wait(180)
    await house.stop()
    await house.wait(HOUR)
    house.set(PLUG, 0)
    await house.start()
    assert house.number(ENERGY) == 0.1


async def test_a_merge_outlives_a_crash_before_the_other_subentry_is_removed(house):
    house.sensor("sensor.spare_power")
    await house.with_kettle()
    await house.add_by_hand("sensor.spare_power", "kettle")
    keep, other = (house.device(name).id for name in ("Kettle", "Kettle 2"))
    _, subentry = house.entry.subentries.values()
    await house.act("merge", device_id=keep, other_device_id=other)
    await house.crash()
    house.hass.config_entries.async_add_subentry(house.entry, subentry)
    await house.start()
    assert [it.title for it in house.entry.subentries.values()] == ["Kettle"]


@pytest.mark.parametrize("taught_last", [False, True])
async def test_nothing_is_invented_for_a_power_cut(house, taught_last):
    await house.with_kettle()
    await house.run(PLUG, 2000, 180, then=2000.5)
    if taught_last:
        await house.act("change_kind", device_id=house.device("Kettle").id, kind="heater")
    await house.recorded()
    recorder = get_instance(house.hass)
    recorder.set_enable(False)
    await house.crash()
    await house.wait(HOUR)
    await house.restart_recorder(crashed=True)
    recorder.set_enable(True)
    house.set(PLUG, 0)
    await house.start()
    assert house.number(ENERGY) == pytest.approx(0.1, abs=0.002)


async def test_what_is_read_after_a_crash_outlives_the_next_crash(house):
    await house.with_kettle()
    await house.run(PLUG, 2000, 180)
    await house.wait(20 * MINUTE)
    await house.crash()
    await house.start()
    await house.wait(MINUTE)
    await house.crash()
    await house.forget_history()
    await house.start()
    assert house.number("sensor.kettle_last_run_energy") == pytest.approx(0.1, abs=0.002)


async def test_a_broken_database_costs_only_the_history(house):
    house.expects_failures = True
    await house.with_kettle()
    await house.run(PLUG, 2000, 180, then=2000.5)
    await house.stop()
    await house.wait(HOUR)
    house.set(PLUG, 0)
    with patch(
        "homeassistant.components.recorder.history.get_significant_states",
        side_effect=SQLAlchemyError("database disk image is malformed"),
    ):
        await house.start()
    assert house.number(ENERGY) == pytest.approx(0.1, abs=0.002)


def packed(stored):
    return gzip.compress(json.dumps(stored).encode())


@pytest.mark.parametrize("name", ["snapshot", "journal"])
@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\0" * 100,
        packed({"version": 1, "data": {}})[:-9],
        packed([1, 2]),
        packed({"data": {}}),
        packed({"version": 1, "data": None}),
        packed({"version": 1, "data": {"appliances": [], "told": 3}}),
    ],
    ids=["empty", "zeros", "cut short", "a list", "no version", "no data", "wrong shape"],
)
async def test_an_unreadable_store_is_kept_and_the_appliance_carries_on(house, name, content):
    await house.with_kettle()
    await house.run(PLUG, 2000, 180)
    await house.stop()
    store(house, name).write_bytes(content)
    await house.start()

    assert list(house.repairs()) == ["store_unreadable"]
    assert next(stores(house).glob("*.unreadable")).read_bytes() == content
    await house.wait(MINUTE)
    await house.run(PLUG, 2000, 180)
    await house.wait(MINUTE)
    assert house.number(ENERGY) == 0.2


async def test_an_unreadable_store_that_cannot_be_set_aside_is_left_alone(house):
    await house.with_kettle()
    await house.stop()
    store(house, "snapshot").write_bytes(b"broken")
    with patch("pathlib.Path.rename", side_effect=PermissionError):
        await house.start()
    assert list(house.repairs()) == ["store_unreadable"]
    await house.stop()
    assert store(house, "snapshot").read_bytes() == b"broken"


async def test_a_store_from_a_newer_version_is_left_alone(house):
    await house.with_kettle()
    await house.stop()
    content = packed({"version": 99, "data": "from the future"})
    store(house, "snapshot").write_bytes(content)
    await house.start()
    await house.run(PLUG, 2000, 180)
    await house.wait(7 * HOUR)

    assert list(house.repairs()) == ["store_newer"]
    assert house.number(ENERGY) == 0.1
    await house.stop()
    assert store(house, "snapshot").read_bytes() == content


async def test_a_store_with_a_field_from_a_later_release_is_used_kept_and_opens_again(house):
    await house.with_kettle()
    await house.run(PLUG, 2000, 180)
    await house.wait(MINUTE)
    await house.stop()
    path = store(house, "snapshot")
    own, later = path.read_bytes(), json.loads(gzip.decompress(path.read_bytes()))
    next(iter(later["data"]["facts"]["appliances"].values()))["colour"] = "red"
    path.write_bytes(packed(later))
    written = path.read_bytes()
    await house.forget_history()
    await house.start()
    assert list(house.repairs()) == ["store_newer"]
    assert house.number("sensor.kettle_last_run_energy") == 0.1
    await house.stop()
    assert path.read_bytes() == written

    path.write_bytes(own)
    await house.start()
    assert house.repairs() == {}
    assert house.number(ENERGY) == 0.1


async def test_a_closed_day_is_written_once(house):
    await house.with_kettle()
    for _ in range(2):
        await house.run(PLUG, 2000, 180)
        await house.wait(DAY)

    def days():
        return {it: it.stat().st_ino for it in house.files() if ".plugs-" in it.name}

    written = days()
    await house.stop()
    await house.start()
    await house.wait(DAY)
    assert len(written) == 2
    assert days() == written


async def test_a_full_disk_raises_a_repair_and_keeps_the_last_good_copy(house):
    await house.with_kettle()
    calls = await house.automation(ACTIVITY)
    before = {path: path.read_bytes() for path in stores(house).iterdir()}
    with patch(
        "atomicwrites._proper_fsync", side_effect=OSError(errno.ENOSPC, "No space left on device")
    ):
        await house.run(PLUG, 2000, 180)
        await house.wait(7 * HOUR)
        assert list(house.repairs()) == ["store_unwritable"]
        assert heard(calls) == ["started", "finished"]
        assert {path: path.read_bytes() for path in stores(house).iterdir()} == before
    await house.wait(20 * MINUTE)
    assert house.repairs() == {}


@pytest.mark.parametrize("name", ["plug_forest.npz", "plug_network.npz", "mains_network.npz"])
async def test_a_missing_model_raises_a_repair_and_the_rest_works(house, tmp_path, name):
    folder = shutil.copytree(models.FOLDER, tmp_path / "models")
    (folder / name).unlink()
    house.sensor("sensor.mains_power")
    with patch(
        "custom_components.appliance_finder.finder.load_models",
        lambda read: models.load_models(folder, read),
    ):
        await house.with_kettle()
    house.set("sensor.mains_power", 2100)
    await house.run(PLUG, 2000, 180)
    await house.wait(4 * HOUR)
    assert house.repairs()["model_missing"].translation_placeholders["file"].startswith(name[:4])
    assert house.number(ENERGY) == 0.1


async def test_without_the_table_of_kinds_it_says_so(house):
    await house.with_kettle()
    await house.stop()
    with patch("custom_components.appliance_finder.finder.load_models", side_effect=OSError):
        assert not await house.hass.config_entries.async_setup(house.entry.entry_id)
    assert house.entry.error_reason_translation_key == "no_kinds"


async def test_without_the_panels_code_the_entities_work(house, tmp_path):
    house.sensor(PLUG)
    await house.install()
    await house.stop()
    with patch("custom_components.appliance_finder.panel.bundles._FOLDER", tmp_path):
        await house.start()
    await house.add_by_hand(PLUG, "kettle")
    assert house.number(ENERGY) == 0


async def test_unloading_leaves_nothing_running_and_removal_leaves_no_file(house):
    house.sensor(PLUG)
    await house.install()
    await house.stop()
    listeners = house.hass.bus.async_listeners()
    await house.start()
    await house.add_by_hand(PLUG, "kettle")
    await house.stop()
    written = store(house, "snapshot").read_bytes()
    await house.run(PLUG, 2000, 7 * HOUR)

    assert store(house, "snapshot").read_bytes() == written
    assert house.hass.bus.async_listeners().get("state_changed") == listeners.get("state_changed")
    await house.hass.config_entries.async_remove(house.entry.entry_id)
    assert not list(stores(house).glob("appliance_finder.*"))
