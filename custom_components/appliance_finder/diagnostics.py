"""A summary for bug reports. It has no names, and nothing on when the home is in use."""

from typing import Any

from homeassistant.core import HomeAssistant

from .engine import Engine
from .finder import FinderEntry


async def async_get_config_entry_diagnostics(
    hass: HomeAssistant, entry: FinderEntry
) -> dict[str, Any]:
    """Describe the sensors, suggestions and appliances."""
    finder = entry.runtime_data
    return await finder.async_read(Engine.diagnostics) | {
        "history_read": finder.progress,
        "faults": sorted(fault for fault, _ in finder.view.faults),
        "failed_parts": sorted(finder.view.failed_parts),
        "store_problems": sorted(finder.view.store_problems),
    }
