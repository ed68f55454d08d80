"""The websocket commands behind the months and years, and the appliances' pasts."""

from typing import Any

import probatio
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers import config_validation as cv

from ..const import DOMAIN
from ..energy.long_view import async_long_view
from ..engine import Span, encode
from ..finder import Finder
from ..sources.history import has_recorder
from .timeline import Action


def _check(finder: Finder, appliance: str | None = None) -> None:
    for reason, is_met in (
        ("no_statistics", has_recorder(finder.hass)),
        ("reading_history", finder.ready.is_set()),
        ("unknown_appliance", appliance is None or appliance in finder.view.appliances),
    ):
        if not is_met:
            raise ServiceValidationError(translation_domain=DOMAIN, translation_key=reason)


async def _long_view(finder: Finder, message: dict[str, Any]) -> object:
    _check(finder, only := message.get("appliance"))
    return encode(await async_long_view(finder, message["span"], message["back"], only))


async def _trend(finder: Finder, message: dict[str, Any]) -> object:
    _check(finder)
    return await finder.trend.async_read()


async def _give_past(finder: Finder, message: dict[str, Any]) -> None:
    _check(finder)
    await finder.pasts.async_give(message["plug"], message["since"])


async def _take_past_back(finder: Finder, message: dict[str, Any]) -> None:
    _check(finder)
    await finder.pasts.async_take_back(message["plug"])


_PLUG = {probatio.Required("plug"): str}
ACTIONS: dict[str, tuple[dict[Any, Any], Action]] = {
    "long_view": (
        {
            probatio.Required("span"): probatio.Coerce(Span),
            probatio.Optional("back", default=0): cv.positive_int,
            probatio.Optional("appliance"): str,
        },
        _long_view,
    ),
    "trend": ({}, _trend),
    "give_past": ({**_PLUG, probatio.Required("since"): cv.date}, _give_past),
    "take_past_back": (_PLUG, _take_past_back),
}
