"""Ids, devices and updates, for every entity."""

import asyncio
from collections.abc import Callable, Iterable
from typing import Any

from homeassistant.core import callback
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.device_registry import DeviceEntryType, DeviceInfo
from homeassistant.helpers.entity import Entity, EntityDescription
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .const import DOMAIN, HOME_ID, PANEL_PATH
from .engine import ApplianceStatus, LiveStatus
from .finder import Finder


class FinderEntity(Entity):
    """Shows something about an appliance or the home, and is written only when that changes."""

    _attr_has_entity_name = True
    _attr_should_poll = False

    def __init__(self, finder: Finder, key: str, description: EntityDescription) -> None:
        """`key` is the id of the appliance, or of whatever else it describes."""
        self.finder = finder
        self.key = key
        self.entity_description = description
        self._attr_unique_id = f"{key}_{description.key}"
        self._shown: tuple[Any, ...] = ()
        if subentry := finder.subentries().get(key):
            self._attr_device_info = DeviceInfo(identifiers={(DOMAIN, key)}, name=subentry.title)
        else:
            self._attr_device_info = DeviceInfo(
                identifiers={(DOMAIN, HOME_ID)},
                name=finder.entry.title,
                entry_type=DeviceEntryType.SERVICE,
                configuration_url=f"homeassistant://{PANEL_PATH}",
            )

    @property
    def live(self) -> LiveStatus:
        """Return its power, and whether it is running."""
        return self.finder.live.get(self.key) or LiveStatus()

    @property
    def status(self) -> ApplianceStatus | None:
        """Return what changes slowly about its appliance, once history has been read."""
        return self.finder.view.appliances.get(self.key)

    def read(self) -> tuple[Any, ...]:
        """Set the entity's attributes from the finder, and return those that can change."""
        return ()

    async def async_added_to_hass(self) -> None:
        """Follow the finder."""
        self._shown = self.read()
        self.async_on_remove(self.finder.async_listen(self.key, self.async_show))

    @callback
    def async_show(self) -> None:
        """Write the state if it has changed."""
        if (shown := self.read()) != self._shown:
            self._shown = shown
            self.async_write_ha_state()


async def async_keep_entities(
    finder: Finder,
    platform: str,
    add_entities: AddConfigEntryEntitiesCallback,
    wanted: Callable[[], Iterable[tuple[str, EntityDescription]]],
    make: Callable[[Finder, str, Any], FinderEntity],
) -> None:
    """Add and remove a platform's entities as appliances and plugs come and go."""
    registry, present = er.async_get(finder.hass), set[str]()

    def add(key: str, description: EntityDescription) -> None:
        subentry = finder.subentries().get(key)
        present.add(f"{key}_{description.key}")
        entity = make(finder, key, description)
        add_entities([entity], config_subentry_id=subentry.subentry_id if subentry else None)

    @callback
    def sync() -> None:
        now = {f"{key}_{description.key}": (key, description) for key, description in wanted()}
        for unique_id in present - now.keys():
            present.remove(unique_id)
            if entity_id := registry.async_get_entity_id(platform, DOMAIN, unique_id):
                registry.async_remove(entity_id)
        for unique_id, found in now.items():
            if unique_id not in present:
                add(*found)

    async def entry_changed(*_: object) -> None:
        sync()

    for found in list(wanted()):
        add(*found)
        # A large home has hundreds, which would hold up the event loop.
        await asyncio.sleep(0)
    # Take out those of a plug that was removed while the integration was not running.
    entries = er.async_entries_for_config_entry(registry, finder.entry.entry_id)
    present.update(entry.unique_id for entry in entries if entry.domain == platform)
    sync()
    finder.entry.async_on_unload(finder.async_listen(None, sync))
    finder.entry.async_on_unload(finder.entry.add_update_listener(entry_changed))
