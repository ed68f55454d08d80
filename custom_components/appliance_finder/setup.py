"""Sets the integration up, and takes it down."""

from functools import partial
from pathlib import Path

from homeassistant.const import Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.start import async_at_started
from homeassistant.helpers.storage import STORAGE_DIR
from homeassistant.helpers.typing import ConfigType

from .assist import Assist
from .blueprints import async_deliver_blueprints
from .cards import async_forget_ignored
from .const import DOMAIN
from .energy.dashboard import (
    async_clear_energy_dashboard,
    async_follow_energy_settings,
    async_keep_energy_dashboard,
)
from .finder import Finder, FinderEntry
from .panel.bundles import async_serve_bundles, async_show_panel
from .panel.websocket import async_setup_websocket
from .services import async_setup_services
from .store.store import Store

CONFIG_SCHEMA = cv.config_entry_only_config_schema(DOMAIN)
PLATFORMS = (Platform.BINARY_SENSOR, Platform.BUTTON, Platform.EVENT, Platform.SENSOR)


async def async_setup(hass: HomeAssistant, config: ConfigType) -> bool:
    """Register what does not depend on the entry."""
    async_setup_services(hass)
    async_setup_websocket(hass)
    await async_serve_bundles(hass)
    await async_follow_energy_settings(hass)
    return True


async def async_setup_entry(hass: HomeAssistant, entry: FinderEntry) -> bool:
    """Set the home up. History is read in the background, once Home Assistant has started."""
    entry.runtime_data = finder = await Finder.async_open(hass, entry)
    await hass.config_entries.async_forward_entry_setups(entry, PLATFORMS)
    await async_show_panel(hass, entry)
    async_keep_energy_dashboard(finder)
    entry.async_on_unload(async_at_started(hass, partial(async_deliver_blueprints, entry=entry)))
    await Assist(finder).async_start()
    finder.async_start()
    return True


async def async_unload_entry(hass: HomeAssistant, entry: FinderEntry) -> bool:
    """Store everything and stop."""
    await entry.runtime_data.async_stop()
    return await hass.config_entries.async_unload_platforms(entry, PLATFORMS)


async def async_remove_entry(hass: HomeAssistant, entry: FinderEntry) -> None:
    """Delete what was learnt, and what points to it. The statistics stay."""
    await async_clear_energy_dashboard(hass)
    await async_forget_ignored(hass)
    store = Store(Path(hass.config.path(STORAGE_DIR)), entry.entry_id)
    await hass.async_add_executor_job(store.remove)
