"""A real Home Assistant process, with a home's sensors and their history."""

import asyncio
import socket
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from aiohttp import ClientError

from custom_components.appliance_finder.engine import CHOSEN_ROLES, Home

from ..trace import Trace
from .client import PATIENCE_S, Client, RefusedError, wait_for
from .earlier import earlier_statistics
from .energy import with_counters
from .folder import (
    HOST,
    INTEGRATION,
    SENSORS_DOMAIN,
    write_earlier,
    write_folder,
    write_held,
    write_storage,
)

DOMAIN = INTEGRATION.name
USERNAME = PASSWORD = "demo"
# Home Assistant reports these missing programs, which only cameras need, as errors.
_HARMLESS = ("ffmpeg", "turbojpeg")


class Instance:
    """Starts on entering an `async with` block, and never outlives it.

    Sensor ids are entity ids. Readings from before the first start become the recorder's history,
    and later ones are played as their time comes.
    """

    def __init__(
        self,
        folder: Path,
        home: Home,
        traces: Mapping[str, Trace],
        *,
        name: str = "Simulated home",
        port: int = 0,
        earlier_days: int = 0,
        python: Path | str = sys.executable,
    ) -> None:
        """Prepare an empty folder. Port 0 is any free port.

        The recorder gets made-up hourly statistics for `earlier_days` before the readings.
        """
        port = free_port(port)
        self.folder = folder
        self.url = f"http://{HOST}:{port}"
        self.client = Client(self.url)
        self._home, self._python = home, python
        self._held: dict[str, float | None] = {}
        self._process: subprocess.Popen[bytes] | None = None
        metered = with_counters(home, traces)
        self._energy_sources = metered.sources
        write_folder(folder, name, metered.home, metered.traces)
        if earlier_days:
            write_earlier(folder, earlier_statistics(metered, earlier_days, time.time()))
        write_storage(folder, port, name, python)

    async def __aenter__(self) -> Self:
        """Start it."""
        try:
            await self.start()
        except BaseException:
            await self.kill()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        """Stop it."""
        await self.stop()

    @property
    def is_running(self) -> bool:
        """Return whether the process is alive."""
        return self._process is not None and self._process.poll() is None

    async def start(self) -> None:
        """Start it, or start it again, and wait until it has finished starting."""
        command = [self._python, "-P", "-m", "homeassistant", "--skip-pip", "-c", self.folder]
        with (self.folder / "output.log").open("ab") as log:
            self._process = subprocess.Popen(
                command, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        is_new = not self.client.token
        if is_new:
            await wait_for("Home Assistant to answer", lambda: self._ask("/api/onboarding"))
            self.client = await self._onboard()
        await wait_for("Home Assistant to start", self._has_started)
        if is_new:
            await self.client.command("energy/save_prefs", energy_sources=self._energy_sources)
            await wait_for("Home Assistant to store the login", self._has_stored_token)

    async def stop(self) -> None:
        """Shut it down cleanly."""
        if process := self._process:
            process.terminate()
            try:
                await asyncio.to_thread(process.wait, PATIENCE_S)
            finally:
                await self.kill()

    async def kill(self) -> None:
        """End it with SIGKILL, as a power cut would."""
        if process := self._process:
            process.kill()
            process.wait()

    async def set_value(self, entity_id: str, value: float | None) -> None:
        """Hold a sensor at a value, also across restarts. None is unavailable."""
        self._held[entity_id] = value
        write_held(self.folder, self._held)
        if self.is_running:
            await self.client.call(SENSORS_DOMAIN, "hold", sensor=entity_id, value=value)

    async def add_integration(self, *, as_offered: bool = False) -> None:
        """Add Appliance Finder, with each sensor in its role, or else as the form is filled in."""
        roles = {role.value: [it.id for it in self._home.with_role(role)] for role in CHOSEN_ROLES}
        flow_id = await self.client.start_flow(DOMAIN)
        step = await self.client.submit(flow_id, None if as_offered else roles)
        if step["type"] != "create_entry":
            raise RefusedError(f"the integration was not added: {step.get('errors') or step}")

    def log(self) -> str:
        """Return all that it has logged, in every run."""
        return (self.folder / "output.log").read_text(encoding="utf-8", errors="replace")

    def errors(self) -> list[str]:
        """Return the errors and the blocking-call warnings in the log."""
        return [
            line
            for line in self.log().splitlines()
            if any(mark in line for mark in (" ERROR ", " CRITICAL ", "Detected "))
            and not any(word in line.lower() for word in _HARMLESS)
        ]

    async def _ask(self, path: str) -> object:
        """Return an answer, or None while it is too early for one."""
        if not self.is_running:
            last_words = " ".join(self.log().splitlines()[-1:])
            raise ChildProcessError(f"Home Assistant has stopped: {last_words}")
        try:
            return await self.client.request("GET", path)
        except ClientError, RefusedError:
            return None

    async def _has_started(self) -> bool:
        config = await self._ask("/api/config")
        return isinstance(config, dict) and config["state"] == "RUNNING"

    async def _has_stored_token(self) -> bool:
        """Tokens are written a second late, and a kill before that would lock the client out."""
        store = self.folder / ".storage" / "auth"
        return store.exists() and "long_lived_access_token" in store.read_text(encoding="utf-8")

    async def _onboard(self) -> Client:
        client_id = f"{self.url}/"
        user = {"name": "Demo", "username": USERNAME, "password": PASSWORD, "language": "en"}
        made = await self.client.request(
            "POST", "/api/onboarding/users", json={**user, "client_id": client_id}
        )
        form = {
            "grant_type": "authorization_code",
            "code": made["auth_code"],
            "client_id": client_id,
        }
        tokens = await self.client.request("POST", "/auth/token", data=form)
        # That token would expire in half an hour.
        lasting = await Client(self.url, tokens["access_token"]).command(
            "auth/long_lived_access_token", client_name="Demo", lifespan=365
        )
        return Client(self.url, lasting)


def free_port(port: int) -> int:
    """Fail here if the port is taken: Home Assistant would fall back to other settings."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((HOST, port))
        except OSError as error:
            raise OSError(f"port {port}: {error.strerror}; choose another with --port") from None
        return int(probe.getsockname()[1])
