"""An integration whose sensors play prepared readings. It runs inside the demo's Home Assistant."""

import time
from pathlib import Path

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers.recorder import get_instance

from .past import RecordPast
from .script import DOMAIN, Script, read_script
from .switched import async_play_switched


async def async_setup_entry(hass: HomeAssistant, entry: ConfigEntry[Script]) -> bool:
    """Record the past, then start the sensors."""
    script = await hass.async_add_executor_job(read_script, Path(hass.config.path(DOMAIN)))
    entry.runtime_data = script
    recorder = get_instance(hass)
    recorder.queue_task(RecordPast(script.parts, script.earlier, time.time()))
    await hass.config_entries.async_forward_entry_setups(entry, [Platform.SENSOR])
    entry.async_on_unload(
        async_play_switched(hass, [it for it in script.parts if not it.is_sensor])
    )
    return True


async def async_unload_entry(hass: HomeAssistant, entry: ConfigEntry[Script]) -> bool:
    """Stop playing. The entities stay, for whoever wants to set their states."""
    return True
