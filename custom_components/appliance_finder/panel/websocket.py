"""The panel's websocket commands. Every one is for admins only."""

from functools import partial
from typing import Any

import probatio
from homeassistant.components.websocket_api import async_register_command
from homeassistant.components.websocket_api.connection import ActiveConnection
from homeassistant.components.websocket_api.decorators import (
    async_response,
    require_admin,
    websocket_command,
)
from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers import area_registry as ar

from ..const import DOMAIN
from ..energy.dashboard import async_add_to_energy_dashboard
from ..energy.double_counting import async_answer
from ..engine import Confirm, KeepLabel, RejectRun
from ..exchange import async_example_runs, async_export, async_import
from ..finder import Finder, get_finder
from . import long_view
from .feed import Feed
from .timeline import ACTIONS, Action


async def _add(finder: Finder, message: dict[str, Any], *, unsure: bool = False) -> dict[str, str]:
    area = ar.async_get(finder.hass).async_get_area(message.get("area", ""))
    command = Confirm(message["suggestion"], message["kind"], unsure=unsure)
    key = await finder.appliances.async_add(command, message.get("name"), area.id if area else None)
    return {"id": key, "name": finder.names()[key]}


async def _ignore(finder: Finder, message: dict[str, Any]) -> None:
    for suggestion in finder.view.suggestions:
        if suggestion.id == message["suggestion"]:
            return await finder.cards.async_ignore(suggestion.id, finder.cards.title(suggestion))
    raise ServiceValidationError(translation_domain=DOMAIN, translation_key="unknown_suggestion")


_SUGGESTION = {probatio.Required("suggestion"): str}
_APPLIANCE = {probatio.Required("appliance"): str}
_KIND = {probatio.Required("kind"): str}
_DETAILS = {probatio.Optional("name"): str, probatio.Optional("area"): str}
_ACTIONS: dict[str, tuple[dict[Any, Any], Action]] = {
    **ACTIONS,
    **long_view.ACTIONS,
    "add": (_SUGGESTION | _KIND | _DETAILS, _add),
    "confirm": (_SUGGESTION | _KIND | _DETAILS, partial(_add, unsure=True)),
    "add_sure": ({}, lambda finder, _: finder.appliances.async_add_sure()),
    "ignore": (_SUGGESTION, _ignore),
    "bring_back": (_SUGGESTION, lambda finder, it: finder.cards.async_bring_back(it["suggestion"])),
    "keep": (_SUGGESTION, lambda finder, it: finder.async_command(KeepLabel(it["suggestion"]))),
    "merge": (
        _APPLIANCE | {probatio.Required("other"): str},
        lambda finder, it: finder.appliances.async_merge(it["appliance"], it["other"]),
    ),
    "change_kind": (
        _APPLIANCE | _KIND,
        lambda finder, it: finder.appliances.async_change_kind(it["appliance"], it["kind"]),
    ),
    "reject_run": (
        {**_APPLIANCE, probatio.Required("time"): probatio.Coerce(float)},
        lambda finder, it: finder.async_command(RejectRun(it["appliance"], it["time"])),
    ),
    "name_programme": (
        _APPLIANCE | {probatio.Required("programme"): str, probatio.Required("name"): str},
        lambda finder, it: finder.appliances.async_name_programme(
            it["appliance"], it["programme"], it["name"]
        ),
    ),
    "forget": (_APPLIANCE, lambda finder, it: finder.appliances.async_forget(it["appliance"])),
    "export": ({}, lambda finder, _: async_export(finder)),
    "import": (
        {probatio.Required("file_id"): str},
        lambda finder, it: async_import(finder, it["file_id"]),
    ),
    "example_runs": (_APPLIANCE, lambda finder, it: async_example_runs(finder, it["appliance"])),
    "add_to_energy_dashboard": ({}, lambda finder, _: async_add_to_energy_dashboard(finder)),
    "set_meter": (
        _APPLIANCE | {probatio.Required("meter"): str},
        lambda finder, it: async_answer(finder, it["appliance"], it["meter"]),
    ),
}


@callback
def async_setup_websocket(hass: HomeAssistant) -> None:
    """Register the commands."""
    async_register_command(hass, _subscribe)
    for name, (fields, action) in _ACTIONS.items():
        _async_register(hass, name, fields, action)


@callback
def _async_register(hass: HomeAssistant, name: str, fields: dict[Any, Any], action: Action) -> None:
    @require_admin
    @websocket_command({probatio.Required("type"): f"{DOMAIN}/{name}", **fields})
    @async_response
    async def handle(
        hass: HomeAssistant, connection: ActiveConnection, message: dict[str, Any]
    ) -> None:
        connection.send_result(message["id"], await action(get_finder(hass), message))

    async_register_command(hass, handle)


@require_admin
@websocket_command({probatio.Required("type"): f"{DOMAIN}/subscribe"})
@callback
def _subscribe(hass: HomeAssistant, connection: ActiveConnection, message: dict[str, Any]) -> None:
    feed = Feed(get_finder(hass), lambda event: connection.send_event(message["id"], event))
    connection.subscriptions[message["id"]] = feed.async_stop
    connection.send_result(message["id"])
    feed.async_start()
