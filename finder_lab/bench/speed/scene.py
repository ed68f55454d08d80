"""A real Home Assistant for the benchmark, which listens on loopback alone."""

import asyncio
import gc
import json
import logging
import os
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from aiohttp import ClientSession, ClientWebSocketResponse
from homeassistant import bootstrap, runner
from homeassistant.auth.const import GROUP_ID_ADMIN
from homeassistant.components.energy.data import async_get_manager
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant
from homeassistant.helpers.recorder import get_instance

from custom_components.appliance_finder.engine import Home, Role
from finder_tools.demo.folder import HOST, SENSORS_DOMAIN, write_folder, write_storage
from finder_tools.demo.instance import DOMAIN, free_port
from finder_tools.trace import Trace

from .homes import built_home

# Both the integration and Home Assistant have work that comes round this often.
LIVE_S = 300
_ATTRIBUTES = {"device_class": "power", "unit_of_measurement": "W", "state_class": "measurement"}


class Scene:
    """A running Home Assistant, and a home whose history it has recorded."""

    def __init__(self, hass: HomeAssistant, home: Home, traces: dict[str, Trace]) -> None:
        self.hass, self.home, self.traces = hass, home, traces
        self.sensors = {sensor.id: traces[sensor.id] for sensor in home.sensors}
        self.plugs = [sensor.id for sensor in home.with_role(Role.PLUG)]

    async def add(self, domain: str, **answers: Any) -> ConfigEntry:
        flows = self.hass.config_entries.flow
        form = await flows.async_init(domain, context={"source": "user"})
        return (await flows.async_configure(form["flow_id"], answers))["result"]

    async def add_finder(self) -> ConfigEntry:
        mains = [sensor.id for sensor in self.home.with_role(Role.MAINS)]
        entry = await self.add(DOMAIN, plug=self.plugs, mains=mains)
        await entry.runtime_data.ready.wait()
        began = await entry.runtime_data.async_read(_began)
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

    async def cpu_per_reading_us(self, span_s: int = LIVE_S) -> float:
        """Play the last minutes again, switch a light each second, and return the CPU taken."""
        times = np.arange(-span_s, 0.0)
        values = {key: it.at(it.times[-1] + times).tolist() for key, it in self.sensors.items()}
        await asyncio.sleep(2)
        began = self._cpu_s()
        for second in range(span_s):
            for entity_id, powers_w in values.items():
                self.hass.states.async_set(entity_id, str(powers_w[second]), _ATTRIBUTES)
            for light in self.home.states[second : second + 1]:
                is_on = self.hass.states.is_state(light.id, "on")
                self.hass.states.async_set(light.id, "off" if is_on else "on")
            await asyncio.sleep(1)
        return (self._cpu_s() - began) * 1e6 / (span_s * len(values))

    def _cpu_s(self) -> float:
        """Return the process's CPU time without the recorder's, whose chores outweigh all else."""
        recorder = time.pthread_getcpuclockid(get_instance(self.hass).ident or 0)
        return time.process_time() - time.clock_gettime(recorder)

    @asynccontextmanager
    async def browser(self) -> AsyncIterator[Browser]:
        """Connect as an admin."""
        auth, url = self.hass.auth, f"http://{HOST}:{self.hass.http.server_port}"
        user = await auth.async_create_user("Bench", group_ids=[GROUP_ID_ADMIN])
        token = auth.async_create_access_token(await auth.async_create_refresh_token(user, url))
        async with ClientSession(url) as session, session.ws_connect("/api/websocket") as socket:
            await socket.send_json({"type": "auth", "access_token": token})
            yield Browser(socket)


def _began(engine: Any) -> Any:
    # The first release has it in the engine's state.
    return engine.began if hasattr(engine, "began") else engine.state.began


class Browser:
    """Asks what the panel and the card ask."""

    def __init__(self, socket: ClientWebSocketResponse[bool]) -> None:
        self._socket, self._ids = socket, count(1)

    async def ask(self, name: str, **fields: object) -> Any:
        """Send a command, and return its result."""
        await self._socket.send_json({"id": next(self._ids), "type": f"{DOMAIN}/{name}", **fields})
        answer = json.loads(await self._receive('"type":"result"'))
        if not answer["success"]:
            raise ChildProcessError(f"{name} failed: {answer['error']}")
        return answer["result"]

    async def subscribe(self) -> None:
        """Wait for all that the panel shows when it opens."""
        await self.ask("subscribe")
        await self._receive('"home":')

    async def _receive(self, mark: str) -> str:
        while mark not in (text := await self._socket.receive_str())[:200]:
            pass
        return str(text)


@asynccontextmanager
async def running(
    data: Path, span_s: float, checkout: Path | None = None, **size: Any
) -> AsyncIterator[Scene]:
    """Start it with some history and a price. With a checkout, it loads that one's integration."""
    home, traces = built_home(data, time.time() - span_s, span_s, **size)
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        write_folder(Path(folder), "Benchmark", home, traces)
        if checkout:
            (link := Path("custom_components", DOMAIN)).unlink()
            link.symlink_to(checkout / link)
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
            if not await hass.config_entries.async_unload(SENSORS_DOMAIN):
                raise ChildProcessError("the demo's sensors did not stop")
            await hass.services.async_call("recorder", "disable", blocking=True)
            prices: Any = {"energy_sources": [{"type": "grid", "number_energy_price": 0.3}]}
            await (await async_get_manager(hass)).async_update(prices)
            gc.collect()
            yield Scene(hass, home, traces)
        finally:
            await hass.async_stop()
