"""Fields that several forms share."""

from collections.abc import Mapping
from typing import Any

import probatio
from homeassistant.const import CONF_NAME, Platform
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import selector

from ..const import CONF_AREA, CONF_DOOR, CONF_KIND
from ..finder import Finder


def choice(
    options: Mapping[str, str],
    mode: selector.SelectSelectorMode = selector.SelectSelectorMode.DROPDOWN,
) -> selector.SelectSelector:
    """Return a list of things that the user has named."""
    listed = [selector.SelectOptionDict(value=key, label=label) for key, label in options.items()]
    return selector.SelectSelector(selector.SelectSelectorConfig(options=listed, mode=mode))


def unanswered(key: str) -> probatio.Required:
    """Return a required field that opens empty. Home Assistant would choose its first option."""
    return probatio.Required(key, description={"suggested_value": ""})


def kind_field(finder: Finder, likeliest: list[str]) -> dict[Any, Any]:
    """Return the field for a kind: the likeliest first and chosen, then the rest by name."""
    rest = sorted((kind for kind in finder.kinds if kind not in likeliest), key=finder.words.kind)
    config = selector.SelectSelectorConfig(
        options=[*likeliest, *rest],
        mode=selector.SelectSelectorMode.DROPDOWN,
        translation_key=CONF_KIND,
    )
    key = probatio.Required(CONF_KIND, default=likeliest[0]) if likeliest else unanswered(CONF_KIND)
    return {key: selector.SelectSelector(config)}


def door_field(finder: Finder, entity_id: str | None) -> dict[Any, Any]:
    """Return the field for a door sensor. Contact sensors come in many classes, and in none."""
    own = er.async_entries_for_config_entry(er.async_get(finder.hass), finder.entry.entry_id)
    config = selector.EntitySelectorConfig(
        domain=Platform.BINARY_SENSOR, exclude_entities=[it.entity_id for it in own]
    )
    key = probatio.Optional(CONF_DOOR, description={"suggested_value": entity_id})
    return {key: selector.EntitySelector(config)}


def appliance_fields(finder: Finder, likeliest: list[str], area: str | None) -> dict[Any, Any]:
    """Return the fields that describe a new appliance."""
    return kind_field(finder, likeliest) | {
        probatio.Optional(CONF_NAME): selector.TextSelector(),
        probatio.Optional(
            CONF_AREA, description={"suggested_value": area}
        ): selector.AreaSelector(),
    }
