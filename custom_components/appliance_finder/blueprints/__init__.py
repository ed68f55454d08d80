"""Gives the user the blueprints. HACS delivers only the integration's own folder."""

import hashlib
from pathlib import Path

from homeassistant.components.automation.helpers import async_get_blueprints
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant
from homeassistant.util.file import WriteError, write_utf8_file
from homeassistant.util.yaml import load_yaml_dict

from ..const import DOMAIN, LOGGER

_FOLDER = Path(__file__).parent
# In the entry's options: those that the user has had, which do not come back once deleted.
_DELIVERED = "blueprints"


async def async_deliver_blueprints(hass: HomeAssistant, entry: ConfigEntry) -> None:
    """Put them among the user's blueprints, in the home's language.

    Call this once Home Assistant has started, which adds its own examples only to a new folder.
    """
    in_german = hass.config.language in ("de", "gsw")
    target = Path(hass.config.path("blueprints", "automation", DOMAIN))
    given = entry.options.get(_DELIVERED, [])
    try:
        names = await hass.async_add_executor_job(_deliver, target, given, in_german)
    except (OSError, WriteError) as error:
        LOGGER.warning("The blueprints could not be put in %s: %s", target, error)
    else:
        hass.config_entries.async_update_entry(entry, options=entry.options | {_DELIVERED: names})
        # Otherwise the editor would offer an updated one's old inputs until the next restart.
        await async_get_blueprints(hass).async_reset_cache()


def _deliver(target: Path, given: list[str], in_german: bool) -> list[str]:
    """Write those that are new or outdated, and return the names of all."""
    blueprints = sorted((_FOLDER / "en").glob("*.yaml"))
    translations = load_yaml_dict(_FOLDER / "de.yaml") if in_german else {}
    for blueprint in blueprints:
        text = blueprint.read_text(encoding="utf-8")
        for english, translated in translations.items():
            text = text.replace(english, translated)
        copy, text = target / blueprint.name, _stamped(text)
        before = copy.read_text(encoding="utf-8", errors="replace") if copy.exists() else None
        is_outdated = before and before != text and before == _stamped(before.partition("\n")[2])
        if is_outdated or (before is None and blueprint.name not in given):
            target.mkdir(parents=True, exist_ok=True)
            write_utf8_file(str(copy), text)
    return [it.name for it in blueprints]


def _stamped(text: str) -> str:
    """Return a blueprint under a line that tells whether it has been edited since."""
    digest = hashlib.sha256(text.encode()).hexdigest()[:12]
    return f"# Appliance Finder updates this file until you edit it. Checksum: {digest}\n{text}"
