"""Actions that add and correct appliances, and one that answers a question."""

from collections.abc import Callable, Coroutine
from typing import Any

import probatio
from homeassistant.const import ATTR_DEVICE_ID, ATTR_NAME
from homeassistant.core import (
    HomeAssistant,
    ServiceCall,
    ServiceResponse,
    SupportsResponse,
    callback,
)
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.service import async_register_admin_service
from homeassistant.util import dt as dt_util

from .const import CONF_KIND, DOMAIN
from .energy import cheapest
from .energy.dashboard import async_add_to_energy_dashboard
from .engine import MarkNew, MarkRun, RejectRun
from .finder import Finder, get_finder

_OTHER_DEVICE_ID = "other_device_id"
_PROGRAMME = "programme"
_TIME, _START, _END = "time", "start", "end"
_DEVICE = {probatio.Required(ATTR_DEVICE_ID): cv.string}


def _appliance(finder: Finder, device_id: str) -> str:
    for key in finder.subentries():
        if (device := finder.device(key)) and device.id == device_id:
            return key
    raise ServiceValidationError(translation_domain=DOMAIN, translation_key="unknown_appliance")


def _time(call: ServiceCall) -> float | None:
    return dt_util.as_utc(call.data[_TIME]).timestamp() if _TIME in call.data else None


async def _add_sure(call: ServiceCall) -> None:
    await get_finder(call.hass).appliances.async_add_sure()


async def _add_to_energy_dashboard(call: ServiceCall) -> None:
    await async_add_to_energy_dashboard(get_finder(call.hass))


async def _change_kind(call: ServiceCall) -> None:
    finder = get_finder(call.hass)
    key = _appliance(finder, call.data[ATTR_DEVICE_ID])
    await finder.appliances.async_change_kind(key, call.data[CONF_KIND])


async def _merge(call: ServiceCall) -> None:
    finder = get_finder(call.hass)
    key, other = (_appliance(finder, call.data[it]) for it in (ATTR_DEVICE_ID, _OTHER_DEVICE_ID))
    await finder.appliances.async_merge(key, other)


async def _reject_run(call: ServiceCall) -> None:
    finder = get_finder(call.hass)
    key = _appliance(finder, call.data[ATTR_DEVICE_ID])
    await finder.async_command(RejectRun(key, _time(call)))


async def _mark(call: ServiceCall) -> None:
    finder = get_finder(call.hass)
    start, end = (dt_util.as_utc(call.data[it]).timestamp() for it in (_START, _END))
    if (ATTR_DEVICE_ID in call.data) == (CONF_KIND in call.data):
        raise ServiceValidationError(translation_domain=DOMAIN, translation_key="device_or_kind")
    if CONF_KIND in call.data:
        command = MarkNew(call.data[CONF_KIND], start, end)
        await finder.appliances.async_add(command, call.data.get(ATTR_NAME), None)
    else:
        key = _appliance(finder, call.data[ATTR_DEVICE_ID])
        await finder.async_command(MarkRun(key, start, end))


async def _unmark(call: ServiceCall) -> None:
    finder = get_finder(call.hass)
    await finder.appliances.async_unmark(_appliance(finder, call.data[ATTR_DEVICE_ID]), _time(call))


async def _name_programme(call: ServiceCall) -> None:
    finder = get_finder(call.hass)
    key = _appliance(finder, call.data[ATTR_DEVICE_ID])
    programme = str(call.data[_PROGRAMME]) if _PROGRAMME in call.data else None
    await finder.appliances.async_name_programme(key, programme, call.data[ATTR_NAME])


async def _forget(call: ServiceCall) -> None:
    finder = get_finder(call.hass)
    await finder.appliances.async_forget(_appliance(finder, call.data[ATTR_DEVICE_ID]))


async def _find_cheapest_start(call: ServiceCall) -> ServiceResponse:
    finder = get_finder(call.hass)
    key = _appliance(finder, call.data[ATTR_DEVICE_ID])
    return await cheapest.async_cheapest_start(finder, key, call.data)


_ACTIONS: dict[str, tuple[Callable[[ServiceCall], Coroutine[Any, Any, None]], dict[Any, Any]]] = {
    "add_sure": (_add_sure, {}),
    "add_to_energy_dashboard": (_add_to_energy_dashboard, {}),
    "change_kind": (_change_kind, _DEVICE | {probatio.Required(CONF_KIND): cv.string}),
    "merge": (_merge, _DEVICE | {probatio.Required(_OTHER_DEVICE_ID): cv.string}),
    "reject_run": (_reject_run, {**_DEVICE, probatio.Optional(_TIME): cv.datetime}),
    "mark": (
        _mark,
        {
            **{probatio.Required(it): cv.datetime for it in (_START, _END)},
            **{probatio.Optional(it): cv.string for it in (ATTR_DEVICE_ID, CONF_KIND, ATTR_NAME)},
        },
    ),
    "unmark": (_unmark, {**_DEVICE, probatio.Optional(_TIME): cv.datetime}),
    "name_programme": (
        _name_programme,
        {
            **_DEVICE,
            probatio.Optional(_PROGRAMME): cv.positive_int,
            probatio.Required(ATTR_NAME): cv.string,
        },
    ),
    "forget": (_forget, _DEVICE),
}


@callback
def async_setup_services(hass: HomeAssistant) -> None:
    """Register the actions. Those that change the configuration are for admins."""
    for name, (handler, fields) in _ACTIONS.items():
        async_register_admin_service(hass, DOMAIN, name, handler, probatio.Schema(fields))
    hass.services.async_register(
        DOMAIN,
        "find_cheapest_start",
        _find_cheapest_start,
        probatio.Schema(_DEVICE | cheapest.FIELDS),
        SupportsResponse.ONLY,
    )
