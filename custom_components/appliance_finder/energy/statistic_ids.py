"""What the statistics are called, and which of them the Energy dashboard lists.

An entry there has one upstream device for all time. So what an appliance used on a second listed
plug is a statistic of its own, a part, for as long as the dashboard lists that.
"""

from functools import lru_cache

from homeassistant.components.energy.data import DeviceConsumption, async_get_manager
from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er
from homeassistant.util import slugify

from ..const import DOMAIN
from ..engine import ApplianceStatus


@lru_cache(4096)
def statistic_id(key: str) -> str:
    """Return the id of an appliance's statistic."""
    return f"{DOMAIN}:{slugify(key)}"


def part_id(key: str, plug: str) -> str:
    """Return the id of the statistic for what an appliance used on one plug."""
    return statistic_id(f"part {plug} of {key}")


def past_id(load: str) -> str:
    """Return the id of the statistic for what a load used before it was measured here."""
    return statistic_id(f"past of {load}")


def cost_id(statistic: str) -> str:
    """Return the id of the statistic for what another one's energy cost."""
    return statistic.replace(":", ":cost_of_")


def possible_cost_ids(key: str, status: ApplianceStatus) -> set[str]:
    """Return all the statistics that can hold an appliance's cost."""
    return {cost_id(statistic_id(it)) for it in (key, *status.loads)}


def possible_ids(key: str, status: ApplianceStatus) -> set[str]:
    """Return all the statistics that can be an appliance's. Its loads may have been appliances."""
    keys = {key, *status.loads}
    return {*map(statistic_id, keys), *(part_id(it, plug) for it in keys for plug in status.plugs)}


def energy_sensor(hass: HomeAssistant, key: str) -> str:
    """Return the entity id of an appliance's Energy sensor, or "" if it has none."""
    return er.async_get(hass).async_get_entity_id("sensor", DOMAIN, f"{key}_energy") or ""


def is_ours(entry: DeviceConsumption) -> bool:
    """Return whether an entry on the dashboard is one of these statistics."""
    return entry["stat_consumption"].startswith(f"{DOMAIN}:")


async def async_listed(hass: HomeAssistant) -> list[DeviceConsumption]:
    """Return the dashboard's individual devices."""
    preferences = (await async_get_manager(hass)).data
    return preferences["device_consumption"] if preferences else []


async def async_save_listed(hass: HomeAssistant, entries: list[DeviceConsumption]) -> None:
    """Replace the dashboard's individual devices, unless they are the same."""
    if entries != await async_listed(hass):
        manager = await async_get_manager(hass)
        await manager.async_update({"device_consumption": entries})  # type: ignore[typeddict-item]
