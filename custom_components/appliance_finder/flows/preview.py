"""The live sum under the set-up form: grid, solar, battery and house."""

import math
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

import probatio
from homeassistant.components import websocket_api
from homeassistant.const import STATE_UNAVAILABLE
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.event import async_track_state_change_event
from homeassistant.util.hass_dict import HassKey

from ..const import DOMAIN
from ..engine import HOUSE_ROLES, Role, balance
from ..sources.sensors import Readers, Sources
from ..words import Words

_ICON = "mdi:home-lightning-bolt"
# For each open form, what gives the sources that its fields would choose.
PREVIEWS: HassKey[dict[str, Callable[[Mapping[str, Any]], Awaitable[Sources]]]] = HassKey(
    f"{DOMAIN}_previews"
)


@callback
def async_setup_preview(hass: HomeAssistant) -> None:
    """Register the command that Home Assistant's forms ask for."""
    websocket_api.async_register_command(hass, _start_preview)


@websocket_api.require_admin
@websocket_api.websocket_command(
    {
        probatio.Required("type"): f"{DOMAIN}/start_preview",
        probatio.Required("flow_id"): str,
        probatio.Required("flow_type"): str,
        probatio.Required("user_input"): dict,
    }
)
@websocket_api.async_response
async def _start_preview(
    hass: HomeAssistant, connection: websocket_api.ActiveConnection, msg: dict[str, Any]
) -> None:
    if (choose := hass.data.get(PREVIEWS, {}).get(msg["flow_id"])) is None:
        connection.send_error(msg["id"], websocket_api.ERR_NOT_FOUND, "The form has been closed")
        return
    # Closing the connection meanwhile takes this away, and then nothing may be left listening.
    connection.subscriptions[msg["id"]] = lambda: None
    sources, words = await choose(msg["user_input"]), await Words.async_load(hass)
    if msg["id"] not in connection.subscriptions:
        return
    readers = _summed(sources)

    @callback
    def send(*_: object) -> None:
        name, power_w = _sum(hass, sources, readers, words)
        attributes = {"friendly_name": name, "unit_of_measurement": "W", "icon": _ICON}
        state = STATE_UNAVAILABLE if power_w is None else str(round(power_w))
        connection.send_event(msg["id"], {"state": state, "attributes": attributes})

    connection.subscriptions[msg["id"]] = async_track_state_change_event(hass, [*readers], send)
    connection.send_result(msg["id"])
    send()


async def async_say_sum(hass: HomeAssistant, sources: Sources) -> str:
    """Return the sum as a sentence, or nothing while it is not known."""
    words = await Words.async_load(hass)
    name, power_w = _sum(hass, sources, _summed(sources), words)
    if power_w is None or not sources.home.sensors:
        return ""
    return words.say("sum_now", terms=name, power=round(power_w))


def _summed(sources: Sources) -> Readers:
    home = sources.home
    roles = HOUSE_ROLES if home.with_role(Role.MAINS) else (Role.PLUG,)
    summed = {it.id for it in home.with_role(*roles) if it.parent is None}
    return {entity: it for entity, it in sources.readers().items() if it[0] in summed}


def _sum(
    hass: HomeAssistant, sources: Sources, readers: Readers, words: Words
) -> tuple[str, float | None]:
    """Return the terms in words, and what they come to."""
    values = {}
    for entity_id, (sensor, read) in readers.items():
        state = hass.states.get(entity_id)
        value = read(state.state, state.attributes) if state else None
        values[sensor] = value if value is not None and math.isfinite(value) else None
    if (found := balance(sources.home, values)) is None:
        return words.say("sum_plugs"), sum(it or 0.0 for it in values.values())
    if found.grid_w is None:
        return words.say("sum_house"), found.house_w
    terms = words.say("sum_grid", power=round(found.grid_w)).replace("-", "−")
    for term, power_w in (("solar", found.solar_w), ("battery", found.battery_w)):
        if power_w is not None:
            sign = "−" if round(power_w) < 0 else "+"
            terms += f" {sign} {words.say(f'sum_{term}', power=abs(round(power_w)))}"
    return words.say("sum_equals", terms=terms), found.house_w
