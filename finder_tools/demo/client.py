"""A small client for Home Assistant's REST and websocket APIs."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

from aiohttp import ClientSession

FLOWS = "/api/config/config_entries/flow"
_POLL_S = 0.25
# Only what will never happen takes this long, even on a crowded machine.
PATIENCE_S = 300


class RefusedError(OSError):
    """Home Assistant answered with an error."""


async def wait_for[T](what: str, ask: Callable[[], Awaitable[T | None]]) -> T:
    """Ask until the answer is not empty, and return it."""
    try:
        async with asyncio.timeout(PATIENCE_S):
            while not (answer := await ask()):
                await asyncio.sleep(_POLL_S)
    except TimeoutError:
        raise TimeoutError(f"waited {PATIENCE_S} s for {what}") from None
    return answer


@dataclass(frozen=True, slots=True)
class Client:
    """Keeps no connection open, so it outlasts a restart."""

    url: str
    token: str = ""

    async def request(self, method: str, path: str, **body: Any) -> Any:
        """Make a REST request, with a body given as `json` or as form `data`."""
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        async with (
            ClientSession(self.url, headers=headers) as session,
            session.request(method, path, **body) as response,
        ):
            if not response.ok:
                raise RefusedError(f"{path}: {response.status} {await response.text()}")
            return await response.json()

    async def command(self, name: str, /, **fields: Any) -> Any:
        """Send one websocket command, and return its result."""
        async with (
            ClientSession(self.url) as session,
            session.ws_connect("/api/websocket") as socket,
        ):
            await socket.receive_json()
            await socket.send_json({"type": "auth", "access_token": self.token})
            await socket.receive_json()
            await socket.send_json({"id": 1, "type": name, **fields})
            while (reply := await socket.receive_json())["type"] != "result":
                pass
        if not reply["success"]:
            raise RefusedError(f"{name}: {reply['error']['code']}: {reply['error']['message']}")
        return reply["result"]

    async def states(self) -> dict[str, Any]:
        """Return every entity's state object, by entity id."""
        return {it["entity_id"]: it for it in await self.request("GET", "/api/states")}

    async def call(self, domain: str, action: str, **data: Any) -> None:
        """Perform an action."""
        await self.request("POST", f"/api/services/{domain}/{action}", json=data)

    async def cards(self, domain: str) -> list[Any]:
        """Return an integration's Discovered cards."""
        flows = await self.command("config_entries/flow/progress")
        return [flow for flow in flows if flow["handler"] == domain]

    async def start_flow(self, domain: str) -> str:
        """Begin to add an integration, and return the flow's id."""
        return str((await self.request("POST", FLOWS, json={"handler": domain}))["flow_id"])

    async def submit(self, flow_id: str, changes: Mapping[str, Any] | None = None) -> Any:
        """Submit a flow's form as it is filled in, but for the changes. Return the next step."""
        form = await self.request("GET", f"{FLOWS}/{flow_id}")
        filled = _filled_in(form["data_schema"], changes or {})
        return await self.request("POST", f"{FLOWS}/{flow_id}", json=filled)


def _filled_in(fields: list[Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    values = {}
    for field in fields:
        shown = (field.get("description") or {}).get("suggested_value", field.get("default"))
        if "schema" in field:
            values[field["name"]] = _filled_in(field["schema"], changes)
        elif (value := changes.get(field["name"], shown)) is not None:
            values[field["name"]] = value
    return values
