"""Which lights, thermostats and the like are watched, and how their states are read."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from typing import Any

from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er

from ..engine import DOMAINS, StateEntity, level_of
from .survey import Survey

_POWERCALC = "powercalc"
# An entity with one of these stands for others.
_GROUP_ATTRIBUTES = ("entity_id", "group_entities", "is_hue_group", "is_deconz_group")
# An estimate below this is standby, which is part of always-on.
_STANDBY_W = 2.0


def watched(
    hass: HomeAssistant, survey: Survey, supply: Collection[str]
) -> Iterator[tuple[str, StateEntity]]:
    """Yield each entity whose power only the mains can show, after its entity id.

    `supply` has the entity ids of the sensors that measure the whole house.
    """
    registry, derived = er.async_get(hass), survey.catalogue.groups["derived"]
    measured = {
        it.device_id
        for it in survey.sensors.values()
        if it.device_class == "power" and it.platform not in derived and it.entity_id not in supply
    } - {None}
    # The registry also knows of those that have not loaded yet.
    known = (it.entity_id for it in registry.entities.values() if it.domain in DOMAINS)
    ids: dict[str, str] = {}
    on_device: defaultdict[str | None, list[str]] = defaultdict(list)
    for entity_id in sorted({*known, *hass.states.async_entity_ids(DOMAINS)}):
        entry, state = registry.async_get(entity_id), hass.states.get(entity_id)
        if entry and (entry.disabled or entry.entity_category or entry.device_id in measured):
            continue
        is_group = state and any(map(state.attributes.get, _GROUP_ATTRIBUTES))
        if is_group or (entry and entry.platform == "group"):
            continue
        ids[entity_id] = entry.id if entry else entity_id
        on_device[entry.device_id if entry else None].append(entity_id)
        area = er.async_get_effective_area_id(hass, entry) if entry else None
        name = state.name if state else entity_id
        yield entity_id, StateEntity(ids[entity_id], entity_id.partition(".")[0], name, area or "")
    for sensor in survey.sensors.values():
        if sensor.platform == _POWERCALC and sensor.device_class == "power":
            state = hass.states.get(sensor.entity_id)
            named = state.attributes.get("source_entity") if state else None
            # It names its source only while it is available, but shares that one's device.
            beside = on_device[sensor.device_id] if sensor.device_id else []
            if source := ids.get(str(named or (beside[0] if len(beside) == 1 else ""))):
                yield sensor.entity_id, StateEntity(sensor.id, "sensor", estimates=source)


def level_reader(entity: StateEntity) -> Callable[[str, Mapping[str, Any]], float | None]:
    """Return a function that turns a state and its attributes into a value for the engine."""
    return _read_estimate if entity.estimates else partial(level_of, entity.domain)


def _read_estimate(state: str, attributes: Mapping[str, Any]) -> float | None:
    try:
        power_w = round(float(state), 1)
    except ValueError:
        return None
    return power_w if power_w >= _STANDBY_W else 0.0
