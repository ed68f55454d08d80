"""Times each path that a user meets, inside a real Home Assistant."""

import asyncio
import subprocess
import sys
import time
from collections.abc import Awaitable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from homeassistant.components.recorder.history import get_significant_states
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant
from homeassistant.helpers.recorder import get_instance
from homeassistant.util.dt import utc_from_timestamp

from custom_components.appliance_finder.engine import DAY_S, HOUR_S, MINUTE_S, Role
from finder_tools.demo.instance import DOMAIN

from .rows import Row
from .scene import Scene, running
from .stalls import time_with_stalls

_RUN_S = 300.0
_ten_days = partial(running, span_s=10 * DAY_S, plugs=20, phases=1, plug_s=10, mains_s=1)


class _Timer:
    """Collects a row for each piece of work."""

    def __init__(self) -> None:
        self.rows: list[Row] = []

    async def __call__[T](self, measure: str, work: Awaitable[T]) -> T:
        result, row = await time_with_stalls(measure, work)
        self.rows.append(row)
        return result


async def _measure(data: Path, span_s: float, **size: int) -> list[Row]:
    async with running(data, span_s, plug_s=1, mains_s=1, checkout=None, **size) as scene:
        river_mb = await asyncio.to_thread(_river_mb)
        hass, timed, process = scene.hass, _Timer(), psutil.Process()
        # Home Assistant has chores of its own for a while after it starts.
        await asyncio.sleep(MINUTE_S)
        before = process.memory_info().rss
        entry = await timed(f"Set-up, with {span_s / HOUR_S:.0f} h of history", scene.add_finder())
        for plug in scene.plugs[1:]:
            await scene.confirm(entry, plug)
        # Let Home Assistant store its registries first.
        await asyncio.sleep(20)
        await timed("A confirmation, stored", scene.confirm(entry, scene.plugs[0]))
        await timed("Saving", entry.runtime_data.async_work(lambda worker: None))
        await _time_panel(scene, entry, timed)
        action = hass.services.async_call(DOMAIN, "add_to_energy_dashboard", blocking=True)
        await timed("Adding to the Energy dashboard", action)
        await hass.config_entries.async_unload(entry.entry_id)

        async def start() -> None:
            await hass.config_entries.async_setup(entry.entry_id)
            await entry.runtime_data.ready.wait()

        await timed("Start-up", start())
        await timed("A minute of live readings", scene.cpu_per_reading_us(round(MINUTE_S)))
        # Watching for stalls takes more CPU than the readings do.
        ours_us = await scene.cpu_per_reading_us()
        added_mb = (process.memory_info().rss - before) / 1e6
        await hass.config_entries.async_unload(entry.entry_id)
        idle_us = await scene.cpu_per_reading_us()
        # The helpers come last, lest the garbage collector make the integration pay for them.
        for entity_id in scene.sensors:
            await scene.add("threshold", name="On", entity_id=entity_id, upper=5)
            left = {"method": "left", "unit_time": "h"}
            await scene.add("integration", name="Used", source=entity_id, **left)
        helpers_us = await scene.cpu_per_reading_us()
        ours_us, helpers_us = ours_us - idle_us, helpers_us - idle_us
        return [
            Row("CPU per live reading", ours_us, "µs", helpers_us, "integration and threshold"),
            *timed.rows,
            Row("Added memory", added_mb + river_mb, "MB"),
        ]


def _river_mb() -> float:
    """Return what loading river takes. This process had it before the integration was set up."""
    code = (
        "import numpy, psutil; rss = lambda: psutil.Process().memory_info().rss;"
        "before = rss(); import river.neighbors; print(rss() - before)"
    )
    return int(subprocess.check_output([sys.executable, "-c", code])) / 1e6


async def _time_panel(scene: Scene, entry: ConfigEntry, timed: _Timer) -> None:
    """Time the costs, the panel and, with a mains, the timeline and a mark on it."""

    def price(engine: Any) -> object:
        prices = engine.prices()
        return [engine.costs(key, prices) for key in engine.appliance_ids()]

    await timed("Working out every cost", entry.runtime_data.async_read(price))
    async with scene.browser() as browser:
        await timed("Opening the panel or the card", browser.subscribe())
        await timed("Showing the year", browser.ask("long_view", span="year"))
        if not scene.home.with_role(Role.MAINS):
            return
        now = time.time()
        timeline = partial(browser.ask, "timeline", end=now, points=1000)
        await timed("Opening the timeline", timeline(start=now - DAY_S))
        await timed("Showing all its days", timeline(start=now - 30 * DAY_S))
        await timed("Listing what is unexplained", browser.ask("lessons"))
        stretch = _largest_run(scene)
        await timed("Selecting a run", browser.ask("selection", **stretch))
        await timed("Marking it", browser.ask("mark_new", kind="oven", **stretch))


def _largest_run(scene: Scene) -> dict[str, float]:
    """Return the five minutes in which what the plugs leave stands out most."""
    start = min(it.times[0] for it in scene.sensors.values())
    count = int((max(it.times[-1] for it in scene.sensors.values()) - HOUR_S - start) / _RUN_S)
    left_w = np.sum(
        [
            it.means(start, _RUN_S, count) * (-1 if key in scene.plugs else 1)
            for key, it in scene.sensors.items()
        ],
        axis=0,
    )
    at = 1 + int(np.argmax(left_w[1:-1] - np.maximum(left_w[:-2], left_w[2:])))
    return {"start": start + at * _RUN_S, "end": start + (at + 1) * _RUN_S}


def small_home(data: Path) -> list[Row]:
    """Measure three plugs."""
    return asyncio.run(_measure(data, DAY_S, plugs=3, phases=0))


def large_home(data: Path) -> list[Row]:
    """Measure a hundred plugs, three phases and five hundred lights."""
    return asyncio.run(_measure(data, 3 * HOUR_S, plugs=100, phases=3, lights=500))


def _time_reading_history(hass: HomeAssistant, entities: list[str]) -> Row:
    """Time a day of history, read as the integration does and through the recorder's own API."""
    read = sys.modules[f"custom_components.{DOMAIN}.sources.history"]._read
    readers = {it: (it, lambda state, _: state) for it in entities}
    starts = np.arange(time.time() - 2 * DAY_S, time.time() - DAY_S, HOUR_S).tolist()
    began = time.thread_time()
    rows = sum(len(read(hass, readers, it, it + HOUR_S).times) for it in starts)
    between = time.thread_time()
    for it in starts:
        span = utc_from_timestamp(it), utc_from_timestamp(it + HOUR_S)
        get_significant_states(
            hass, *span, entities, None, False, False, compressed_state_format=True
        )
    ours_us, api_us = (1e6 * it / rows for it in (between - began, time.thread_time() - between))
    return Row("Reading history, per row", ours_us, "µs", api_us, "the history API")


def back_fill(data: Path) -> list[Row]:
    """Measure a new install beside ten days of history."""

    async def measure() -> list[Row]:
        async with _ten_days(data) as scene:
            hass, timed = scene.hass, _Timer()
            entry = await timed("Back-fill", scene.add_finder())
            action = hass.services.async_call(DOMAIN, "add_sure", blocking=True)
            await timed("Adding the sure ones", action)
            await _time_panel(scene, entry, timed)
            reading = partial(_time_reading_history, hass, list(scene.traces))
            return [*timed.rows, await get_instance(hass).async_add_executor_job(reading)]

    return asyncio.run(measure())


def back_fill_of(data: Path, checkout: Path) -> list[Row]:
    """Measure another release on the same history."""

    async def measure() -> list[Row]:
        async with _ten_days(data, checkout=checkout) as scene:
            return [
                (await time_with_stalls("The other release's back-fill", scene.add_finder()))[1]
            ]

    return asyncio.run(measure())
