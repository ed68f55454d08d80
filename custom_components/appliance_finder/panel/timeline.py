"""The websocket commands behind the timeline, and what is taught on it."""

from collections.abc import Awaitable, Callable
from typing import Any

import probatio

from ..engine import Await, Engine, Has, MarkNew, MarkRun, encode
from ..finder import Finder

type Action = Callable[[Finder, dict[str, Any]], Awaitable[object]]

_MOST_POINTS = 2000
_ANSWERS = {"yes": True, "no": False, "unsure": None}


async def _read(finder: Finder, view: Callable[[Engine], object]) -> object:
    return await finder.async_ask(lambda engine: encode(view(engine)))


async def _timeline(finder: Finder, message: dict[str, Any]) -> object:
    asked = message["start"], message["end"], message["points"], message.get("phase")
    return await _read(finder, lambda engine: engine.timeline(*asked))


async def _selection(finder: Finder, message: dict[str, Any]) -> object:
    return await _read(finder, lambda engine: engine.selection(message["start"], message["end"]))


async def _mark(finder: Finder, message: dict[str, Any]) -> dict[str, str]:
    key, stretch = message["appliance"], (message["start"], message["end"])
    await finder.async_command(MarkRun(key, *stretch))
    return {"id": key, "name": finder.names()[key]}


async def _mark_new(finder: Finder, message: dict[str, Any]) -> dict[str, str]:
    command = MarkNew(message["kind"], message["start"], message["end"])
    key = await finder.appliances.async_add(command, message.get("name"), None)
    return {"id": key, "name": finder.names()[key]}


_TIME = probatio.Coerce(float)
_STRETCH = {probatio.Required("start"): _TIME, probatio.Required("end"): _TIME}
_APPLIANCE = {probatio.Required("appliance"): str}
_KIND = {probatio.Required("kind"): str}
ACTIONS: dict[str, tuple[dict[Any, Any], Action]] = {
    "timeline": (
        {
            **_STRETCH,
            probatio.Required("points"): probatio.All(int, probatio.Range(1, _MOST_POINTS)),
            probatio.Optional("phase"): int,
        },
        _timeline,
    ),
    "lessons": ({}, lambda finder, _: _read(finder, Engine.lessons)),
    "selection": (_STRETCH, _selection),
    "mark": ({**_STRETCH, **_APPLIANCE}, _mark),
    "mark_new": ({**_STRETCH, **_KIND, probatio.Optional("name"): str}, _mark_new),
    "unmark": (
        {**_APPLIANCE, probatio.Required("time"): _TIME},
        lambda finder, it: finder.appliances.async_unmark(it["appliance"], it["time"]),
    ),
    "await": (
        {probatio.Required("suggestion"): str, probatio.Required("wanted"): bool},
        lambda finder, it: finder.async_command(Await(it["suggestion"], it["wanted"])),
    ),
    "has": (
        {**_KIND, probatio.Required("answer"): probatio.In(list(_ANSWERS))},
        lambda finder, it: finder.async_command(Has({it["kind"]: _ANSWERS[it["answer"]]})),
    ),
}
