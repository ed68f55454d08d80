"""Times the integration inside a real Home Assistant, which listens on loopback alone."""

import asyncio
import gc
import logging
import os
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import psutil
from aiohttp import ClientSession
from homeassistant import bootstrap, runner
from homeassistant.auth.const import GROUP_ID_ADMIN
from homeassistant.components.recorder.history import get_significant_states
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant
from homeassistant.helpers.recorder import get_instance
from homeassistant.util.dt import utc_from_timestamp

from custom_components.appliance_finder.engine import DAY_S, HOUR_S, Home, Role
from finder_tools.demo.folder import HOST, SENSORS_DOMAIN, write_folder, write_storage
from finder_tools.demo.instance import DOMAIN, free_port
from finder_tools.trace import Trace

from .homes import built_home
from .rows import Row
from .stalls import time_with_stalls

_LIVE_S = 60
_ATTRIBUTES = {"device_class": "power", "unit_of_measurement": "W", "state_class": "measurement"}


class _Scene:
    """A running Home Assistant, and a home whose history it has recorded."""

    def __init__(self, hass: HomeAssistant, home: Home, traces: dict[str, Trace]) -> None:
        self.hass, self.home, self.traces = hass, home, traces
        self.plugs = [sensor.id for sensor in home.with_role(Role.PLUG)]

    async def add(self, domain: str, **answers: Any) -> ConfigEntry:
        flows = self.hass.config_entries.flow
        form = await flows.async_init(domain, context={"source": "user"})
        return (await flows.async_configure(form["flow_id"], answers))["result"]

    async def add_finder(self) -> ConfigEntry:
        mains = [sensor.id for sensor in self.home.with_role(Role.MAINS)]
        entry = await self.add(DOMAIN, plug=self.plugs, mains=mains)
        await entry.runtime_data.ready.wait()
        began = await entry.runtime_data.async_read(lambda engine: engine.began)
        if began > min(trace.times[0] for trace in self.traces.values()) + 1:
            raise ChildProcessError("the history was not read")
        return entry

    async def confirm(self, entry: ConfigEntry, plug: str) -> None:
        finder, flows = entry.runtime_data, self.hass.config_entries.subentries
        sensor = next(key for key, it in finder.sources.entity_ids.items() if it == plug)
        verdict = await finder.async_read(lambda it: it.verdict(sensor))
        step = await flows.async_init((entry.entry_id, "appliance"), context={"source": "user"})
        if step["type"] == "menu":
            step = await flows.async_configure(step["flow_id"], {"next_step_id": "plug"})
        answers = {"plug": sensor, "kind": verdict.candidates[0].kind}
        await flows.async_configure(step["flow_id"], answers)

    async def cpu_per_reading_us(self) -> float:
        """Play the last minute of history again, live, and return the whole process's CPU."""
        times = np.arange(-_LIVE_S, 0.0)
        values = {key: it.at(it.times[-1] + times).tolist() for key, it in self.traces.items()}
        await asyncio.sleep(2)
        began = time.process_time()
        for second in range(_LIVE_S):
            for entity_id, powers_w in values.items():
                self.hass.states.async_set(entity_id, str(powers_w[second]), _ATTRIBUTES)
            await asyncio.sleep(1)
        return (time.process_time() - began) * 1e6 / (_LIVE_S * len(values))

    async def open_panel(self) -> Callable[[], Awaitable[None]]:
        """Return a function that asks what the panel asks when it opens."""
        auth, url = self.hass.auth, f"http://{HOST}:{self.hass.http.server_port}"
        user = await auth.async_create_user("Bench", group_ids=[GROUP_ID_ADMIN])
        token = auth.async_create_access_token(await auth.async_create_refresh_token(user, url))

        async def ask() -> None:
            async with ClientSession(url) as session, session.ws_connect("/api/websocket") as ws:
                await ws.send_json({"type": "auth", "access_token": token})
                await ws.send_json({"id": 1, "type": f"{DOMAIN}/subscribe"})
                while '"home":' not in (await ws.receive_str())[:200]:
                    pass

        return ask


@asynccontextmanager
async def _scene(data: Path, span_s: float, **size: Any) -> AsyncIterator[_Scene]:
    home, traces = built_home(data, time.time() - span_s, span_s, **size)
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        write_folder(Path(folder), "Benchmark", home, traces)
        write_storage(Path(folder), free_port(0), "Benchmark", sys.executable)
        for noisy in ("haffmpeg", "homeassistant.components.camera"):
            logging.getLogger(noisy).setLevel(logging.CRITICAL)
        logging.disable(logging.WARNING)
        # The benchmark has imported the engine. Home Assistant must load all of it for itself.
        for name in [it for it in sys.modules if it.partition(".")[0] == "custom_components"]:
            del sys.modules[name]
        hass = await bootstrap.async_setup_hass(runner.RuntimeConfig(folder, skip_pip=True))
        if hass is None:
            raise ChildProcessError("Home Assistant did not start")
        try:
            await hass.async_start()
            await get_instance(hass).async_block_till_done()
            # From here on the benchmark sets the states, and the recorder's own work is left out.
            await hass.config_entries.async_unload(SENSORS_DOMAIN)
            await hass.services.async_call("recorder", "disable", blocking=True)
            gc.collect()
            yield _Scene(hass, home, traces)
        finally:
            await hass.async_stop()


async def _measure(data: Path, span_s: float, plugs: int, phases: int) -> list[Row]:
    async with _scene(data, span_s, plugs=plugs, phases=phases, plug_s=1, mains_s=1) as scene:
        hass, rows, process = scene.hass, [], psutil.Process()

        async def timed[T](measure: str, work: Awaitable[T]) -> T:
            result, row = await time_with_stalls(measure, work)
            rows.append(row)
            return result

        # Home Assistant has chores of its own for a while after it starts.
        await asyncio.sleep(_LIVE_S)
        helpers = []
        for entity_id in scene.traces:
            helpers.append(await scene.add("threshold", name="On", entity_id=entity_id, upper=5))
            left = {"method": "left", "unit_time": "h"}
            helpers.append(await scene.add("integration", name="Used", source=entity_id, **left))
        helpers_us = await scene.cpu_per_reading_us()
        for helper in helpers:
            await hass.config_entries.async_remove(helper.entry_id)

        before = process.memory_info().rss
        entry = await timed(f"Set-up, with {span_s / HOUR_S:.0f} h of history", scene.add_finder())
        for plug in scene.plugs[1:]:
            await scene.confirm(entry, plug)
        # Let Home Assistant store its registries first.
        await asyncio.sleep(20)
        await timed("A confirmation, stored", scene.confirm(entry, scene.plugs[0]))
        await timed("Saving", entry.runtime_data.async_work(lambda worker: None))
        await timed("Opening the panel", (await scene.open_panel())())
        action = hass.services.async_call(DOMAIN, "add_to_energy_dashboard", blocking=True)
        await timed("Adding to the Energy dashboard", action)
        await hass.config_entries.async_unload(entry.entry_id)

        async def start() -> None:
            await hass.config_entries.async_setup(entry.entry_id)
            await entry.runtime_data.ready.wait()

        await timed("Start-up", start())
        await timed("Live readings", scene.cpu_per_reading_us())
        ours_us = await scene.cpu_per_reading_us()
        added_mb = (process.memory_info().rss - before) / 1e6
        await hass.config_entries.async_unload(entry.entry_id)
        await asyncio.sleep(15)
        idle_us = await scene.cpu_per_reading_us()
        ours_us, helpers_us = ours_us - idle_us, helpers_us - idle_us
        return [
            Row("CPU per live reading", ours_us, "µs", helpers_us, "integration and threshold"),
            *rows,
            Row("Added memory", added_mb, "MB"),
        ]


def small_home(data: Path) -> list[Row]:
    """Measure three plugs."""
    return asyncio.run(_measure(data, DAY_S, plugs=3, phases=0))


def large_home(data: Path) -> list[Row]:
    """Measure a hundred plugs and three phases."""
    return asyncio.run(_measure(data, 3 * HOUR_S, plugs=100, phases=3))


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
        async with _scene(data, 10 * DAY_S, plugs=20, phases=1, plug_s=10, mains_s=1) as scene:
            _, filled = await time_with_stalls("Back-fill", scene.add_finder())
            action = scene.hass.services.async_call(DOMAIN, "add_sure", blocking=True)
            _, added = await time_with_stalls("Adding the sure ones", action)
            reading = partial(_time_reading_history, scene.hass, list(scene.traces))
            return [filled, added, await get_instance(scene.hass).async_add_executor_job(reading)]

    return asyncio.run(measure())
