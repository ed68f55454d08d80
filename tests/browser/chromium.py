"""Chromium, kept to the one address under test."""

import re
import shutil
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright, expect

from finder_tools.demo.client import PATIENCE_S
from finder_tools.demo.instance import PASSWORD, USERNAME

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# Home Assistant would fetch these from the internet on the browser's behalf.
PROXIED = re.compile(r"/api/(brands/(?!integration/appliance_finder/)|map_tiles)")
# The pictures in its own cards' previews.
SAMPLES = "https://demo.home-assistant.io/stub_config/"
BLANK = '<svg xmlns="http://www.w3.org/2000/svg"/>'
MARKUP = "<img src=x onerror=alert(1)>"
PATIENCE_MS = PATIENCE_S * 1000
# Home Assistant's own pages log errors of theirs, when a request outlives the page that made it.
OURS = re.compile("appliance_finder/|file://")


@asynccontextmanager
async def open_page(origin, folder, **settings):
    """Yield a page, and a list that collects whatever goes wrong in it.

    The folder gets a screenshot of where it ended.
    """
    path = shutil.which("chromium") or shutil.which("google-chrome")
    assert path, "install Chromium"
    problems = []

    async def guard(route):
        url = route.request.url
        if not url.startswith((origin, SAMPLES)):
            problems.append(f"asked for {url}")
            await route.abort()
        elif PROXIED.search(url) or url.startswith(SAMPLES):
            await route.fulfill(content_type="image/svg+xml", body=BLANK)
        else:
            await route.continue_()

    async def alerted(dialog):
        problems.append(f"a script showed {dialog.message}")
        await dialog.dismiss()

    def logged(message):
        if message.type == "error" and OURS.search(f"{message.location['url']} {message.text}"):
            problems.append(message.text)

    def raised(error):
        if OURS.search(error.stack or ""):
            problems.append(error.stack)

    expect.set_options(timeout=PATIENCE_MS)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=path, args=FLAGS, timeout=PATIENCE_MS
        )
        defaults = {"viewport": {"width": 1280, "height": 900}, "locale": "en-GB"}
        context = await browser.new_context(service_workers="block", **defaults | settings)
        context.set_default_timeout(PATIENCE_MS)
        await context.route("**/*", guard)
        page = await context.new_page()
        page.on("console", logged)
        page.on("pageerror", raised)
        page.on("dialog", alerted)
        try:
            yield page, problems
        finally:
            await page.screenshot(path=folder / "last.png")
            await browser.close()


async def log_in(page, url, username=USERNAME):
    await page.goto(url)
    await page.fill("input[name=username]", username)
    await page.fill("input[name=password]", PASSWORD)
    await page.keyboard.press("Enter")
    await page.locator("home-assistant-main").wait_for(state="attached")
