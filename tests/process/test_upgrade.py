"""A real Home Assistant that was set up on the first release is upgraded, and nothing changes."""

import io
import re
import subprocess
import tarfile
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest

from finder_tools.demo.client import wait_for
from finder_tools.simulate.home import simulated_home
from tests.process.real import DOMAIN, at_midday, heard, instance

FIRST_RELEASE = "9f8e149"
ROOT = Path(__file__).parents[2]
KETTLE = "sensor.worktop_plug_power"
NOT_AN_APPLIANCES_ENERGY = re.compile(":(cost_of_|house$|always_on$)")


async def what_the_user_has(hass):
    client = hass.client
    registry = await client.command("config/entity_registry/list")
    entities = {it["entity_id"]: it["unique_id"] for it in registry if it["platform"] == DOMAIN}
    devices = await client.command("config/device_registry/list")
    listed = await client.command("recorder/list_statistic_ids")
    names = {it["statistic_id"]: it["name"] for it in listed if it["source"] == DOMAIN}
    found = await client.command(
        "recorder/statistics_during_period",
        start_time=datetime.fromtimestamp(0, UTC).isoformat(),
        statistic_ids=[*names] or ["none:none"],
        period="hour",
        types=["change"],
    )
    states = await client.states()
    return {
        "entities": entities,
        "devices": {it["id"]: it["name"] for it in devices},
        "statistics": names,
        "hours": {(key, it["start"]): it["change"] for key, rows in found.items() for it in rows},
        "states": {it: states[it]["state"] for it in entities if it in states},
        "cards": {it["context"]["title_placeholders"]["name"] for it in await client.cards(DOMAIN)},
    }


@pytest.mark.process
async def test_an_upgrade_changes_nothing_for_the_user(tmp_path, socket_enabled):
    archive = ["git", "archive", FIRST_RELEASE, f"custom_components/{DOMAIN}"]
    with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(archive, cwd=ROOT))) as tar:
        tar.extractall(tmp_path / "released", filter="data")
    zone, start = at_midday()
    home, traces = simulated_home(start + 4 * 86400, 6)
    (folder := tmp_path / "config").mkdir()
    hass = instance(folder, replace(home, time_zone=zone), traces, ["event.kettle_activity"])
    installed = folder / "custom_components" / DOMAIN

    def install(root):
        installed.unlink()
        installed.symlink_to(root / "custom_components" / DOMAIN)

    async def all_shown():
        has = await what_the_user_has(hass)
        is_ready = "unavailable" not in has["states"].values() and has["cards"]
        of_appliances = {key for key, _ in has["hours"] if not NOT_AN_APPLIANCES_ENERGY.search(key)}
        return has if is_ready and len(of_appliances) == 4 else None

    async def add(kind):
        for card in await hass.client.cards(DOMAIN):
            if kind.replace("_", " ") in card["context"]["title_placeholders"]["name"].lower():
                return await hass.client.submit(card["flow_id"], {"kind": kind})
        return None

    install(tmp_path / "released")
    async with hass:
        await hass.add_integration()
        for kind in ("washing_machine", "dishwasher", "shower", "kettle"):
            await wait_for(f"the {kind}", lambda kind=kind: add(kind))
        before = await wait_for("the statistics", all_shown)
        await hass.stop()
        assert not list(folder.glob(".storage/*.format1"))

        install(ROOT)
        await hass.start()
        await wait_for("the appliances", all_shown)

        async def same_cards():
            has = await what_the_user_has(hass)
            return has if has["cards"] >= before["cards"] else None

        after = await wait_for("the cards", same_cards)
        assert list(folder.glob(".storage/*.format1"))
        # Later releases add entities and statistics, and must keep every one that was there.
        assert after["entities"].items() >= before["entities"].items()
        assert after["devices"] == before["devices"]
        assert after["statistics"].items() >= before["statistics"].items()
        assert {key: after["hours"][key] for key in before["hours"]} == pytest.approx(
            before["hours"], abs=1e-5
        )
        for entity_id, state in before["states"].items():
            if entity_id.endswith("_energy"):
                assert float(state) <= float(after["states"][entity_id]) < float(state) + 0.1
            elif not entity_id.endswith("_power"):
                assert after["states"][entity_id] == state, entity_id
        repairs = await hass.client.command("repairs/list_issues")
        assert [it for it in repairs["issues"] if it["domain"] == DOMAIN] == []
        assert heard(hass) == []

        async def started():
            return [what for _, what, _ in heard(hass)] == ["started"]

        await hass.set_value(KETTLE, 2400)
        await wait_for("the kettle's event", started)
        assert hass.errors() == []
