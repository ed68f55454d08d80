"""A user's whole journey in a real browser, and the report."""

import re
import time
from collections import defaultdict
from dataclasses import replace
from datetime import datetime

import pytest
from playwright.async_api import expect

from custom_components.appliance_finder.engine import DAY_S
from finder_tools.demo.client import wait_for
from finder_tools.demo.instance import DOMAIN, Instance
from finder_tools.replay import merge, replay
from finder_tools.report import write_report
from finder_tools.simulate.home import MAINS, simulated_appliances, simulated_home
from tests.browser.chromium import MARKUP, log_in, open_page
from tests.process.real import PYTHON, at_midday

pytestmark = [pytest.mark.browser, pytest.mark.usefixtures("socket_enabled")]

# Once one of Home Assistant's charts has gone back before a time: its start, and its series.
BARS = """([chart, before]) => {
    const points = series => series.data.map(point => point.value ?? point);
    const times = (chart.data ?? []).flatMap(points).map(([time]) => time);
    return times.length && Math.max(...times) < before && [
        Math.min(...times),
        chart.data.map(series => [series.name, points(series).map(([, kwh]) => kwh)]),
    ];
}"""
# Where the timeline's plot begins on the page, its width, and the times that it shows.
PLOT = "it => [it.getBoundingClientRect().left + it.area.left, it.area.width, it.view]"


def tab(page, name):
    return page.locator("af-app nav").get_by_role("link", name=name)


async def add_the_integration(page, url):
    await log_in(page, f"{url}/config/integrations/dashboard/add?domain=appliance_finder")
    await page.get_by_role("button", name="OK", exact=True).click()
    await expect(page.locator("step-flow-form").get_by_text("Utility plug").first).to_be_visible()
    await page.get_by_role("button", name="Submit").click()
    await page.get_by_role("link", name="Open Appliance Finder").click()
    await expect(tab(page, "Now")).to_be_visible()


async def confirm_on_a_card(page, hass):
    async def five_cards():
        return len(await hass.client.cards(DOMAIN)) >= 5

    await wait_for("the cards", five_cards)
    await page.goto(f"{hass.url}/config/integrations/dashboard")
    card = page.locator("ha-config-flow-card", has_text="Washing machine on Utility plug")
    await card.get_by_role("button", name="Add").click()
    await page.get_by_role("button", name="Submit").click()
    await expect(page.get_by_text("Washing machine has been added.")).to_be_visible()
    await page.locator("dialog-data-entry-flow").get_by_role("button", name="Close").last.click()


async def confirm_in_the_panel_by_keyboard(page):
    await page.locator("ha-sidebar").get_by_role("link", name="Appliance Finder").click()
    # The focus stays where it was put while the data was still on its way.
    await tab(page, "Suggestions").focus()
    await expect(page.get_by_role("heading", name="Right now")).to_be_visible()
    await page.keyboard.press("Enter")
    dryer = page.get_by_role("article", name="on Garage plug")
    await expect(dryer.get_by_role("img", name="A typical run")).to_be_visible()
    await expect(page.get_by_role("article", name="on Utility plug")).to_have_count(0)
    await dryer.get_by_role("button", name="Add or correct").press("Enter")
    await expect(page.get_by_label("Kind", exact=True)).to_be_focused()
    await page.keyboard.press("Tab")
    await page.keyboard.type(MARKUP)
    await page.keyboard.press("Enter")
    await expect(dryer).to_have_count(0)


async def find_the_device(page):
    await tab(page, "Appliances").click()
    await page.get_by_role("link", name=MARKUP).click()
    await expect(page.get_by_role("heading", name=MARKUP)).to_be_visible()
    await expect(page.locator("af-app img")).to_have_count(0)
    await page.get_by_role("button", name="Merge…").click()
    await expect(page.get_by_label("It is the same as")).to_have_value("")
    await page.go_back()
    await expect(page.locator("af-dialog")).to_have_count(0)
    await page.go_forward()
    await page.get_by_role("link", name="device page").click()
    await expect(
        page.locator("ha-config-device-page").get_by_text("Last run energy")
    ).to_be_visible()
    await page.go_back()


async def read_the_energy_dashboard(page, client):
    """Return each series' hourly bars, going back six days."""
    await tab(page, "Now").click()
    await page.get_by_role("button", name="Add to Energy dashboard").click()
    link = page.get_by_role("link", name="Open Energy dashboard")
    await expect(link).to_be_visible()

    # The dashboard does not notice statistics that are written while it is open.
    async def both_recorded():
        return len(await recorded_kwh(client)) == 2

    await wait_for("the statistics", both_recorded)
    await link.click()
    chart = await page.locator(
        "hui-energy-devices-detail-graph-card ha-chart-base"
    ).element_handle()
    bars, before_ms = defaultdict(list), (time.time() + DAY_S) * 1000
    for _ in range(6):
        shown = await page.wait_for_function(BARS, arg=[chart, before_ms])
        before_ms, series = await shown.json_value()
        for name, kwh in series:
            bars[name] += kwh
        await page.locator("hui-energy-period-selector").get_by_label("Previous").last.click()
    return bars


async def read_the_years(page, hass, first_year):
    """Return the kWh that the panel gives the washer over all years."""
    await page.goto(f"{hass.url}/appliance-finder#appliances")
    await page.get_by_role("link", name="Washing machine").click()
    card = page.locator("section", has=page.get_by_role("heading", name="Months and years"))
    await card.get_by_role("button", name="All", exact=True).click()
    # This year's total is shown until that of all years has come.
    shown = re.compile(rf"^{first_year}[\d\s–]* · .*\skWh")
    await expect(card.locator("header p")).to_have_text(shown)
    return float(re.search(r"([\d.]+)\skWh", await card.locator("header p").inner_text())[1])


async def mark_a_run(page, hass, shower):
    """Drag across a shower, see its band, and take the mark back."""
    await page.goto(f"{hass.url}/appliance-finder#timeline")
    chart = page.locator("af-timeline-chart")
    await expect(chart.get_by_role("img")).to_be_visible()
    x0, width, (start, end) = await chart.evaluate(PLOT)
    on = shower.times[(shower.values > 0) & (shower.times > start)][0]
    off = shower.times[(shower.values == 0) & (shower.times > on)][0]
    y = (await chart.bounding_box())["y"] + 100
    for time_, act in ((on - 150, page.mouse.down), (off + 150, page.mouse.up)):
        await page.mouse.move(x0 + width * (time_ - start) / (end - start), y)
        await act()
    await page.get_by_role("button", name="A new appliance").click()
    await page.get_by_label("Kind", exact=True).select_option("shower")
    await page.get_by_label("Name", exact=True).fill("Upstairs")
    await page.keyboard.press("Enter")
    band = page.locator("af-timeline .legend").get_by_text("Upstairs")
    await expect(band).to_be_visible()
    await expect(page.get_by_role("button", name="Yes").first).to_be_visible()
    await page.get_by_role("button", name="Undo").click()
    await expect(band).to_have_count(0)


async def lose_the_meter(page, hass):
    await page.goto(f"{hass.url}/appliance-finder#learning")
    await hass.set_value(MAINS, 4321)
    await expect(page.locator("af-balance")).to_contain_text("4,321")
    await hass.set_value(MAINS, None)
    await expect(page.locator("af-balance")).to_contain_text("Unavailable")
    await tab(page, "Now").click()
    always_on = page.locator("af-running li", has_text="Always on")
    await expect(always_on).to_contain_text("Unavailable")


async def recorded_kwh(client):
    """Return each appliance's hours, since the dashboard draws a negative one as zero."""
    listed = (await client.command("energy/get_prefs"))["device_consumption"]
    hours = await client.command(
        "recorder/statistics_during_period",
        start_time="2000-01-01T00:00:00Z",
        statistic_ids=[it["stat_consumption"] for it in listed],
        period="hour",
    )
    return [[hour["change"] for hour in rows] for rows in hours.values()]


async def test_from_adding_the_integration_to_the_energy_dashboard(tmp_path):
    zone, start = at_midday()
    home, traces = simulated_home(start, 11)
    async with (
        Instance(tmp_path, replace(home, time_zone=zone), traces, python=PYTHON) as hass,
        open_page(hass.url, tmp_path, timezone_id=zone.key) as (page, problems),
    ):
        await add_the_integration(page, hass.url)
        await confirm_on_a_card(page, hass)
        await confirm_in_the_panel_by_keyboard(page)
        await find_the_device(page)
        bars = await read_the_energy_dashboard(page, hass.client)
        years_kwh = await read_the_years(page, hass, datetime.fromtimestamp(start, zone).year)
        await mark_a_run(page, hass, simulated_appliances(start, 11)["shower"])
        await lose_the_meter(page, hass)

        assert sum(bars["Washing machine"]) > 1
        assert any(
            years_kwh == pytest.approx(sum(it), rel=0.02) for it in await recorded_kwh(hass.client)
        )
        assert sum(bars[MARKUP]) > 0.5
        assert min(kwh for series in bars.values() for kwh in series) >= 0
        assert min(map(min, await recorded_kwh(hass.client))) >= 0
        assert problems == []
        assert hass.errors() == []


@pytest.mark.parametrize(
    ("locale", "appliances", "kettle"),
    [("en-GB", "Appliances", "Kettle"), ("de-DE", "Geräte", "Wasserkocher")],
)
async def test_the_report_stands_alone_on_a_phone_and_names_stay_text(
    tmp_path, models, locale, appliances, kettle
):
    home, traces = simulated_home(20_000 * DAY_S, 4)
    name = f"</script>{MARKUP}"
    plugs = tuple(replace(it, name=name) for it in home.sensors if it.id != MAINS)
    result = replay(
        replace(home, sensors=plugs), merge({it.id: traces[it.id] for it in plugs}), models
    )
    path = tmp_path / "report.html"
    write_report(result, name, path)

    phone = {"width": 360, "height": 740}
    async with open_page(path.as_uri(), tmp_path, locale=locale, viewport=phone) as (
        page,
        problems,
    ):
        await page.goto(path.as_uri())
        chart = page.locator("af-energy af-chart")
        await chart.get_by_role("img").press("ArrowRight")
        await expect(chart.locator("[aria-live]")).to_contain_text(f"{kettle}: ")
        await expect(page.locator("af-totals li", has_text=kettle)).to_contain_text("kWh")
        # There is no earlier week, and the button keeps the focus all the same.
        earlier = page.locator("af-energy button.icon").first
        await earlier.press("Enter")
        await expect(earlier).to_be_focused()
        await tab(page, appliances).click()
        await page.get_by_role("link", name=kettle).click()

        await expect(page.locator("af-appliance").get_by_text(name).first).to_be_visible()
        await expect(page.locator("img, af-appliance button")).to_have_count(0)
        assert await page.evaluate("document.documentElement.scrollWidth") == phone["width"]
        assert problems == []
