"""Reads what the sensors are to play, from the files that finder_tools.demo.folder writes."""

import json
import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

DOMAIN = "demo_home"


@dataclass(frozen=True, slots=True)
class Part:
    """One entity, with its past and future readings. NaN means unavailable."""

    entity_id: str
    device: str
    area: str
    device_class: str
    unit: str | None
    times: NDArray[np.float64]
    values: NDArray[np.float64]
    # What tells it from the others of its class on its device.
    name: str | None = None

    @property
    def is_counter(self) -> bool:
        """Return whether it counts energy."""
        return self.device_class == "energy"

    @property
    def is_sensor(self) -> bool:
        """Return whether its values are its states, and not just on and off."""
        return self.entity_id.startswith("sensor.")

    def state(self, value: float | None) -> tuple[str, dict[str, str | None]]:
        """Return the state and the attributes that show a value."""
        measures: dict[str, str | None] = {
            "device_class": self.device_class,
            "unit_of_measurement": self.unit,
        }
        attributes: dict[str, str | None] = (
            measures if self.is_sensor else {"friendly_name": self.device}
        )
        if value is None or math.isnan(value):
            return "unavailable", attributes
        if self.entity_id.startswith("climate."):
            return "heat", {**attributes, "hvac_action": "heating" if value else "idle"}
        return str(value) if self.is_sensor else "on" if value else "off", attributes

    def at(self, time: float) -> float | None:
        """Return the value that it holds at a time."""
        index = int(np.searchsorted(self.times, time, side="right"))
        return (
            float(self.values[index - 1]) if index and np.isfinite(self.values[index - 1]) else None
        )


@dataclass(frozen=True, slots=True)
class Script:
    """Every sensor, and the values that a caller has set instead."""

    parts: list[Part]
    held: dict[str, float | None]
    # Hourly statistics: see finder_tools.demo.earlier.
    earlier: dict[str, NDArray[np.float64]]


def read_script(folder: Path) -> Script:
    """Read the files."""
    described = json.loads((folder / "sensors.json").read_text(encoding="utf-8"))
    with np.load(folder / "readings.npz") as readings:
        columns = [readings[it["entity_id"]] for it in described]
    earlier = {}
    if (folder / "earlier.npz").exists():
        with np.load(folder / "earlier.npz") as statistics:
            earlier = dict(statistics)
    return Script(
        [Part(**it, times=c[0], values=c[1]) for it, c in zip(described, columns, strict=True)],
        json.loads((folder / "held.json").read_text(encoding="utf-8")),
        earlier,
    )
