"""A summary for bug reports. It has no names, and nothing on when the home is in use."""

from typing import Any

from homeassistant.core import HomeAssistant

from .engine.codec import encode
from .engine.engine import Engine
from .engine.units import DAY_S
from .finder import FinderEntry


async def async_get_config_entry_diagnostics(
    hass: HomeAssistant, entry: FinderEntry
) -> dict[str, Any]:
    """Describe the sensors, suggestions and appliances."""
    finder = entry.runtime_data
    # Ids can hold entity ids, so sensors go by number.
    numbers = {sensor.id: number for number, sensor in enumerate(finder.sources.home.sensors)}

    def describe(engine: Engine) -> dict[str, Any]:
        state, loads = engine.state, engine.loads
        return {
            "days_seen": (state.now - state.began) / DAY_S if state.began else 0,
            "sensors": [
                {
                    "number": numbers.get(sensor.id),
                    "role": sensor.role,
                    "parent": numbers.get(sensor.parent or ""),
                    "available": state.sources[sensor.id].value is not None,
                    "interval_s": state.sources[sensor.id].interval_s,
                }
                for sensor in loads.home.sensors
            ],
            "suggestions": [
                {
                    "plug": numbers.get(it.plug or ""),
                    "verdict": encode(it.verdict),
                    "is_question": it.is_question,
                    "typical": encode(it.typical),
                }
                for it in engine.suggestions()
            ],
            "appliances": [
                {
                    "kind": it.kind,
                    "plug": numbers.get(it.plug or ""),
                    "followed_in_mains": not any(map(loads.plug, it.loads)),
                    "verdicts": [encode(loads.verdict(load)) for load in it.loads],
                    "runs": [
                        {"duration_s": run.duration_s, "kwh": run.energy_kwh, "w": run.curve_w}
                        for run in loads.runs(it.loads)[-5:]
                    ],
                }
                for it in state.appliances.values()
            ],
        }

    return await finder.async_read(describe) | {
        "history_read": finder.progress,
        "faults": sorted(fault for fault, _ in finder.view.faults),
        "store_problems": sorted(finder.view.store_problems),
    }
