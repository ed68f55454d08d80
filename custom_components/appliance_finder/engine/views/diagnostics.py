"""A summary for bug reports. It has no names, and nothing on when the home is in use."""

from typing import Any

from ..codec import encode
from ..loads import Loads
from ..suggestions import list_suggestions
from ..units import DAY_S


def diagnostics(loads: Loads) -> dict[str, Any]:
    """Describe the sensors, suggestions and appliances."""
    state = loads.state
    # Ids can hold entity ids, so sensors go by number.
    numbers = {sensor.id: number for number, sensor in enumerate(loads.home.sensors)}
    return {
        "days_seen": (state.now - state.began) / DAY_S if state.began else 0,
        "models": encode(loads.models.origins),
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
            for it in list_suggestions(loads)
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
