"""Turns an entity's state into a level: 0 is off, 1 is fully on, and 2 to 4 are other modes."""

import math
from collections.abc import Mapping
from typing import Any

DOMAINS = (
    "light",
    "fan",
    "media_player",
    "climate",
    "water_heater",
    "humidifier",
    "vacuum",
    "switch",
)
# The attributes that matter.
ATTRIBUTES = ("brightness", "percentage", "hvac_action", "action")
COOLING, BLOWING = 2.0, 3.0
# On, at a setting that is not known. The recorder does not keep a light's brightness.
UNDIMMED = 4.0
# A load's power is known at these levels, of which the first is the dimmest that is still on.
LEVELS = (0.0, 0.25, 0.5, 0.75, 1.0, COOLING, BLOWING, UNDIMMED)

# Lights that follow the sun change by a percent at a time, which is not worth keeping.
_NOTCHES = 25
_DIMMED_BY = {"light": ("brightness", 255), "fan": ("percentage", 100)}
_UNKNOWN = frozenset({"", "unavailable", "unknown"})
_OFF = frozenset({"off", "standby"})
_CLIMATE = {"off": 0.0, "idle": 0.0, "fan": BLOWING, "fan_only": BLOWING} | dict.fromkeys(
    ("cool", "cooling", "dry", "drying"), COOLING
)


def level_of(domain: str, state: str, attributes: Mapping[str, Any]) -> float | None:
    """Return an entity's level, or None if its state is unknown."""
    if state in _UNKNOWN:
        return None
    if state in _OFF:
        return 0.0
    if domain in _DIMMED_BY:
        name, full = _DIMMED_BY[domain]
        return _dimmed(attributes.get(name), full)
    if domain == "climate":
        return _CLIMATE.get(str(attributes.get("hvac_action") or state), 1.0)
    if domain == "vacuum":
        return float(state in ("cleaning", "returning", "on"))
    return float(attributes.get("action") not in ("idle", "off"))


def _dimmed(setting: Any, full: int) -> float:
    try:
        share = float(setting) / full
    except TypeError, ValueError, OverflowError:
        return UNDIMMED
    return max(round(min(share, 1) * _NOTCHES), 1) / _NOTCHES if math.isfinite(share) else UNDIMMED
