"""Writes traces as Home Assistant's History page does."""

import math
from datetime import UTC, datetime


def download(traces):
    rows = ["entity_id,state,last_changed"]
    for entity, trace in traces.items():
        for time, value in zip(trace.times.tolist(), trace.values.tolist(), strict=True):
            moment = datetime.fromtimestamp(time, UTC).isoformat(timespec="milliseconds")
            state = "unavailable" if math.isnan(value) else repr(value)
            rows.append(f"{entity},{state},{moment.replace('+00:00', 'Z')}")
    return "\n".join(rows) + "\n"
