"""Gives the user the blueprints. HACS delivers only the integration's own folder."""

import hashlib
from pathlib import Path

from homeassistant.core import HomeAssistant
from homeassistant.util.file import WriteError, write_utf8_file

from ..const import DOMAIN, LOGGER

_FOLDER = Path(__file__).parent


async def async_deliver_blueprints(hass: HomeAssistant) -> None:
    """Put them among the user's blueprints, in the home's language.

    Call this once Home Assistant has started, which adds its own examples only to a new folder.
    """
    language = "de" if hass.config.language in ("de", "gsw") else "en"
    target = Path(hass.config.path("blueprints", "automation", DOMAIN))
    try:
        await hass.async_add_executor_job(_deliver, _FOLDER / language, target)
    except (OSError, WriteError) as error:
        LOGGER.warning("The blueprints could not be put in %s: %s", target, error)


def _deliver(source: Path, target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    for blueprint in source.glob("*.yaml"):
        copy, text = target / blueprint.name, _stamped(blueprint.read_text(encoding="utf-8"))
        before = copy.read_text(encoding="utf-8", errors="replace") if copy.exists() else None
        if before is None or (before != text and before == _stamped(before.partition("\n")[2])):
            write_utf8_file(str(copy), text)


def _stamped(text: str) -> str:
    """Return a blueprint under a line that tells whether it has been edited since."""
    digest = hashlib.sha256(text.encode()).hexdigest()[:12]
    return f"# Appliance Finder updates this file until you edit it. Checksum: {digest}\n{text}"
