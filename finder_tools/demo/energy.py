"""Gives a home the energy counters and the Energy settings that go with its power sensors."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from custom_components.appliance_finder.engine import (
    WS_PER_KWH,
    Floats,
    Home,
    Role,
    Sensor,
    floor_to,
)

from ..trace import Trace

PRICE_PER_KWH = 0.27
_EVERY_S = 60.0


@dataclass(frozen=True, slots=True)
class Metered:
    """A home with its counters, and the energy sources to save in the Energy settings."""

    home: Home
    traces: dict[str, Trace]
    sources: list[dict[str, object]]


def with_counters(home: Home, traces: Mapping[str, Trace]) -> Metered:
    """Add a counter for each way in which energy flows through the grid, solar and battery."""
    sensors, all_traces = list(home.sensors), dict(traces)
    start = floor_to(min(trace.times[0] for trace in traces.values()), _EVERY_S)
    count = int((max(trace.times[-1] for trace in traces.values()) - start) // _EVERY_S) + 1

    def power_w(role: Role) -> Floats:
        means = (traces[it.id].means(start, _EVERY_S, count) for it in home.with_role(role))
        return sum(means, np.zeros(count))

    def counter(name: str, role: Role, flow_w: Floats) -> str:
        entity_id = f"sensor.{name}_energy"
        kwh = np.append(0, np.cumsum(np.maximum(flow_w, 0))) * _EVERY_S / WS_PER_KWH
        sensors.append(Sensor(entity_id, Role.COUNTER, parent=home.with_role(role)[0].id))
        all_traces[entity_id] = Trace(start + _EVERY_S * np.arange(count + 1), kwh.round(3))
        return entity_id

    sources: list[dict[str, object]] = []
    if home.with_role(Role.MAINS):
        grid_w = power_w(Role.MAINS) - power_w(Role.EXPORT)
        exported = counter("grid_export", Role.MAINS, -grid_w) if grid_w.min() < 0 else None
        sources.append(
            {
                "type": "grid",
                "stat_energy_from": counter("grid_import", Role.MAINS, grid_w),
                "stat_energy_to": exported,
                "number_energy_price": PRICE_PER_KWH,
                "cost_adjustment_day": 0,
            }
        )
    if home.with_role(Role.SOLAR):
        made = counter("solar_yield", Role.SOLAR, power_w(Role.SOLAR))
        sources.append({"type": "solar", "stat_energy_from": made})
    if home.with_role(Role.BATTERY):
        given = counter("battery_discharge", Role.BATTERY, power_w(Role.BATTERY))
        taken = counter("battery_charge", Role.BATTERY, -power_w(Role.BATTERY))
        sources.append({"type": "battery", "stat_energy_from": given, "stat_energy_to": taken})
    return Metered(replace(home, sensors=tuple(sensors)), all_traces, sources)
