"""Finds what the Energy sensors last showed, which a store from a backup does not know."""

from collections.abc import Mapping
from typing import Any, cast

from homeassistant.components.recorder import history
from homeassistant.components.recorder.statistics import statistics_during_period
from homeassistant.const import UnitOfEnergy
from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.recorder import get_instance
from homeassistant.util.dt import utc_from_timestamp
from homeassistant.util.unit_conversion import EnergyConverter

from ..const import DOMAIN
from ..engine import ALWAYS_ON, OTHER, ApplianceStatus
from ..sources.history import has_recorder

KWH_UNITS = {EnergyConverter.UNIT_CLASS: str(UnitOfEnergy.KILO_WATT_HOUR)}


async def async_recorded_totals(
    hass: HomeAssistant, appliances: Mapping[str, ApplianceStatus], since: float | None
) -> dict[str, float]:
    """Return the last total of each sensor that has been recorded since the store was written."""
    registry = er.async_get(hass)
    keys = {
        entity_id: key
        for key in (*appliances, ALWAYS_ON, OTHER)
        if (entity_id := registry.async_get_entity_id("sensor", DOMAIN, f"{key}_energy"))
    }
    if not has_recorder(hass) or not keys:
        return {}
    found = await get_instance(hass).async_add_executor_job(_last_kwh, hass, [*keys], since or 0.0)
    began = {key: it.count_began or 0.0 for key, it in appliances.items()}
    # An earlier one was that of another appliance with the same entity id.
    return {keys[it]: kwh for it, (at, kwh) in found.items() if at >= began.get(keys[it], 0.0)}


def _last_kwh(
    hass: HomeAssistant, entities: list[str], since: float
) -> dict[str, tuple[float, float]]:
    """Return each one's last total and its time. Statistics outlast the states."""
    start, found = utc_from_timestamp(since), {}
    hours = statistics_during_period(hass, start, None, {*entities}, "hour", KWH_UNITS, {"state"})
    for entity_id, rows in hours.items():
        if (kwh := rows[-1].get("state")) is not None:
            found[entity_id] = rows[-1]["start"], kwh
    for entity_id, states in history.get_significant_states(
        hass, start, None, entities, include_start_time_state=False, compressed_state_format=True
    ).items():
        for state in reversed(cast(list[dict[str, Any]], states)):
            unit = state["a"].get("unit_of_measurement")
            if state["s"] not in ("unavailable", "unknown") and unit in EnergyConverter.VALID_UNITS:
                kwh = EnergyConverter.convert(float(state["s"]), unit, UnitOfEnergy.KILO_WATT_HOUR)
                found[entity_id] = state["lu"], kwh
                break
    return found
