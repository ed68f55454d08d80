"""The dashboard card in a real browser, for an admin and for someone who is not."""

import re
import time
from functools import partial

import numpy as np
import pytest
from playwright.async_api import expect

from custom_components.appliance_finder.engine import DAY_S, MINUTE_S, Home, Role, Sensor
from finder_tools.demo.client import wait_for
from finder_tools.demo.instance import PASSWORD, Instance
from finder_tools.trace import Trace
from tests.browser.chromium import MARKUP, log_in, open_page
from tests.integration.laundry import COTTON
from tests.process.real import PYTHON, add_by_hand

pytestmark = [pytest.mark.browser, pytest.mark.usefixtures("socket_enabled")]

NAMES = {"washing_machine": MARKUP, "dryer": "Dryer", "fridge": "Fridge"}
BOARD = "family-board"
PHONE = {"width": 360, "height": 740}


def played(steps, starts):
    seconds, power_w = np.array([*steps, (1, 0)], float).T
    offsets = np.cumsum(seconds) - seconds
    times = np.concatenate([[starts[0] - DAY_S / 4], *(it + offsets for it in starts)])
    return Trace(times, np.append(0, np.tile(power_w, len(starts))))


def utility_room():
    """A washer that is half way through its third wash, a dryer at rest and a fridge at work."""
    now = time.time()
    washes = now - 40 * MINUTE_S - np.array([1, 0.5, 0]) * DAY_S
    traces = {
        "sensor.washing_machine_plug": played(COTTON, washes),
        "sensor.dryer_plug": played([(3600, 2000)], washes[:1]),
        "sensor.fridge_plug": played([(1800, 90)], np.arange(now - DAY_S - 600, now, 5400)),
    }
    return Home(tuple(Sensor(it, Role.PLUG, it.partition(".")[2]) for it in traces)), traces


async def move_in(hass):
    """Add the appliances, an empty dashboard, and a user who is no admin."""
    command = hass.client.command
    await hass.add_integration()
    for kind, name in NAMES.items():
        plug = f"sensor.{kind}_plug"
        await wait_for(name, partial(add_by_hand, hass, plug, kind, name))
    await command("lovelace/dashboards/create", url_path=BOARD, title="Family")
    await command("lovelace/config/save", url_path=BOARD, config={"views": [{"cards": []}]})
    made = await command("config/auth/create", name="Kim", group_ids=["system-users"])
    login = {"user_id": made["user"]["id"], "username": "kim", "password": PASSWORD}
    await command("config/auth_provider/homeassistant/create", **login)


async def name_the_programme(page):
    await page.get_by_role("link", name=MARKUP).click()
    await page.get_by_role("button", name="Name the programme: Programme 1").click()
    await page.get_by_label("Name", exact=True).fill("Cotton")
    await page.keyboard.press("Enter")
    await expect(page.locator("af-runs")).to_contain_text("Cotton")


async def export_and_import(page):
    await page.locator("af-app nav").get_by_role("link", name="Appliances").click()
    async with page.expect_download() as download:
        await page.get_by_role("button", name="Export").click()
    await page.get_by_role("button", name="Import…").click()
    await page.get_by_label("File").set_input_files(await (await download.value).path())
    await page.locator("af-dialog").get_by_role("button", name="Import").click()
    await expect(page.locator("af-exchange")).to_contain_text(f"Already here: {len(NAMES)}.")


async def add_the_card(page, url):
    await page.goto(f"{url}/{BOARD}/0?edit=1")
    await page.get_by_role("button", name="Add card").click()
    await page.get_by_role("tab", name="By card").click()
    await page.locator("hui-card-picker input").fill("Appliance Finder")
    await page.locator("hui-card-picker .card", has_text="Appliance Finder").click()
    editor = page.locator("hui-dialog-edit-card")
    await editor.get_by_role("textbox", name="Title").fill("Laundry")
    await expect(editor.get_by_role("heading", name="Laundry")).to_be_visible()
    await editor.get_by_role("button", name="Save").click()
    await expect(editor.get_by_role("button", name="Save")).to_have_count(0)


async def test_an_admin_adds_it_and_anyone_can_use_it(tmp_path):
    async with Instance(tmp_path, *utility_room(), python=PYTHON) as hass:
        await move_in(hass)
        async with open_page(hass.url, tmp_path) as (page, problems):
            await log_in(page, f"{hass.url}/appliance-finder#appliances")
            await name_the_programme(page)
            await export_and_import(page)
            await add_the_card(page, hass.url)
            assert problems == []

        settings = {"viewport": PHONE, "locale": "de-DE"}
        async with open_page(hass.url, tmp_path, **settings) as (page, problems):
            await log_in(page, f"{hass.url}/{BOARD}/0", "kim")
            card = page.locator("appliance-finder-card")
            await expect(card.get_by_role("listitem")).to_contain_text([MARKUP])
            await expect(card).to_contain_text(re.compile(r"Cotton · Waschen\s*Fertig gegen \d"))
            assert 0.4 < float(await card.get_by_role("progressbar").get_attribute("value")) < 0.7
            await expect(card.get_by_role("listitem")).to_have_count(1)

            # A real finish would take minutes.
            waits = {"state": "on", "attributes": {"waiting_since": "2026-03-02T12:00:00+00:00"}}
            path = "/api/states/binary_sensor.dryer_needs_emptying"
            await hass.client.request("POST", path, json=waits)
            await expect(card.get_by_role("listitem")).to_contain_text(["2. März", MARKUP])
            await card.get_by_role("button", name="Ausgeräumt: Dryer").click()

            async def pressed():
                states = await hass.client.states()
                return states["button.dryer_mark_as_emptied"]["state"] != "unknown"

            await wait_for("the press", pressed)
            assert problems == []
        assert hass.errors() == []
