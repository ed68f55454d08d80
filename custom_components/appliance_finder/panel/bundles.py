"""Gives browsers the panel and the dashboard card."""

import hashlib
from pathlib import Path

from homeassistant.components import frontend, panel_custom
from homeassistant.components.http import StaticPathConfig
from homeassistant.core import HomeAssistant

from ..const import DOMAIN, PANEL_PATH
from ..finder import FinderEntry

_FOLDER = Path(__file__).parents[1] / "frontend"
_PANEL, _CARD = "appliance-finder.js", "appliance-finder-card.js"


async def async_serve_bundles(hass: HomeAssistant) -> None:
    """Serve the code, which needs no login and holds nothing about the home.

    Every page loads the card, so that nobody has to add it as a resource.
    """
    await hass.http.async_register_static_paths(
        [StaticPathConfig(f"/{DOMAIN}/{it}", str(_FOLDER / it), True) for it in (_PANEL, _CARD)]
    )
    if frontend.DOMAIN in hass.config.components:
        frontend.add_extra_js_url(hass, await hass.async_add_executor_job(_url, _CARD))


async def async_show_panel(hass: HomeAssistant, entry: FinderEntry) -> None:
    """Show the panel to admins for as long as the entry is loaded."""
    await panel_custom.async_register_panel(
        hass,
        frontend_url_path=PANEL_PATH,
        webcomponent_name="appliance-finder-panel",
        sidebar_title="Appliance Finder",
        sidebar_icon="mdi:home-search-outline",
        module_url=await hass.async_add_executor_job(_url, _PANEL),
        require_admin=True,
    )
    entry.async_on_unload(lambda: frontend.async_remove_panel(hass, PANEL_PATH))


def _url(name: str) -> str:
    """Browsers keep a bundle for a month, so its address changes with it."""
    try:
        fingerprint = hashlib.sha256((_FOLDER / name).read_bytes()).hexdigest()[:12]
    except OSError:
        # The entities work without it.
        fingerprint = "missing"
    return f"/{DOMAIN}/{name}?v={fingerprint}"
