"""A real Home Assistant that has only what HACS copies: the integration's committed folder."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from aiohttp import ClientSession

from custom_components.appliance_finder.engine import DAY_S, Home, Role, Sensor
from finder_tools.demo.client import wait_for
from finder_tools.demo.instance import DOMAIN, Instance
from finder_tools.simulate.home import simulated_appliances
from tests.process.real import PYTHON, at_midday

ROOT = Path(__file__).parents[2]
FOLDER = f"custom_components/{DOMAIN}"
PLUG = "sensor.worktop_plug_power"
# These are installed for development, and a user's Home Assistant has none of them.
ABSENT = ("finder_tools", "finder_lab", "sklearn", "torch", "pandas", "pyarrow", "pytest")


def download(config):
    """Replace the link to the checkout with a copy of the files that git would publish."""
    (config / FOLDER).unlink()
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", FOLDER]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0")[:-1]:
        (config / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, config / name, follow_symlinks=False)


@pytest.mark.process
async def test_it_finds_an_appliance_and_brings_its_panel_and_blueprints(
    tmp_path, monkeypatch, socket_enabled
):
    config, absent = tmp_path / "config", tmp_path / "absent"
    for folder in (config, absent):
        folder.mkdir()
    for name in ABSENT:
        (absent / f"{name}.py").write_text(f"raise ModuleNotFoundError(name={name!r})")
    monkeypatch.setenv("PYTHONPATH", str(absent))
    zone, start = at_midday()
    home = Home((Sensor(PLUG, Role.PLUG, "Worktop plug"),), zone)
    hass = Instance(
        config, home, {PLUG: simulated_appliances(start + 7 * DAY_S, 3)["kettle"]}, python=PYTHON
    )
    download(config)

    async with hass:
        client = hass.client
        await hass.add_integration()
        (card,) = await wait_for("a card", lambda: client.cards(DOMAIN))
        assert card["context"]["title_placeholders"]["name"] == "Kettle on Worktop plug"
        assert (await client.submit(card["flow_id"]))["reason"] == "added"

        panel = (await client.command("get_panels"))["appliance-finder"]
        address = hass.url + panel["config"]["_panel_custom"]["module_url"]
        async with ClientSession() as session, session.get(address) as response:
            assert "appliance-finder-panel" in await response.text()

        listed = await client.command("blueprint/list", domain="automation")
        ours = [path for path in listed if path.startswith(f"{DOMAIN}/")]
        # Home Assistant's own examples are still there.
        assert len(listed) > len(ours) == 3
        inputs = {"appliances": ["event.kettle_activity"]}
        timed = {"appliance": "0" * 32, "price_sensor": "sensor.price"}
        automations = [
            {"use_blueprint": {"path": path, "input": timed if "cheapest" in path else inputs}}
            for path in ours
        ]
        (config / "automations.yaml").write_text(json.dumps(automations))
        await client.call("automation", "reload")
        states = await client.states()
        assert [it["state"] for key, it in states.items() if "automation." in key] == ["on"] * 3

        issues = (await client.command("repairs/list_issues"))["issues"]
        assert [it["issue_id"] for it in issues if it["domain"] == DOMAIN] == []
        assert hass.errors() == []
