"""Puts the panel in the sidebar."""

import hashlib
from pathlib import Path

from homeassistant.components import frontend, panel_custom
from homeassistant.components.http import StaticPathConfig
from homeassistant.core import HomeAssistant

from ..const import DOMAIN, PANEL_PATH
from ..finder import FinderEntry

_BUNDLE = Path(__file__).parents[1] / "frontend" / "appliance-finder.js"
_URL = f"/{DOMAIN}/{_BUNDLE.name}"


async def async_serve_bundle(hass: HomeAssistant) -> None:
    """Serve the panel's code, which needs no login and holds nothing about the home."""
    await hass.http.async_register_static_paths([StaticPathConfig(_URL, str(_BUNDLE), True)])


async def async_show_panel(hass: HomeAssistant, entry: FinderEntry) -> None:
    """Show the panel to admins for as long as the entry is loaded."""
    await panel_custom.async_register_panel(
        hass,
        frontend_url_path=PANEL_PATH,
        webcomponent_name="appliance-finder-panel",
        sidebar_title="Appliance Finder",
        sidebar_icon="mdi:home-search-outline",
        # Browsers keep the bundle for a month, so its address changes with it.
        module_url=f"{_URL}?v={await hass.async_add_executor_job(_fingerprint)}",
        require_admin=True,
    )
    entry.async_on_unload(lambda: frontend.async_remove_panel(hass, PANEL_PATH))


def _fingerprint() -> str:
    try:
        return hashlib.sha256(_BUNDLE.read_bytes()).hexdigest()[:12]
    except OSError:
        # The entities work without the panel.
        return "missing"
