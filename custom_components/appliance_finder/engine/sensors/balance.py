"""The sum that gives the house's power, in terms that a person can check."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..home import Home, Role


@dataclass(frozen=True, slots=True)
class Balance:
    """Grid + solar + battery = house. A term is None if nothing measures it at the moment."""

    # Negative while exporting.
    grid_w: float | None
    solar_w: float | None
    # Negative while charging.
    battery_w: float | None
    house_w: float | None


def balance(home: Home, values: Mapping[str, float | None]) -> Balance | None:
    """Return the sum of the sensors' values, or None for a home without a mains."""
    if not (mains := home.with_role(Role.MAINS)):
        return None

    def total_w(role: Role) -> float | None:
        sensors = home.with_role(role)
        return sum(values.get(it.id) or 0.0 for it in sensors) if sensors else None

    # Solar or a battery that is unavailable is asleep, but the grid must be known.
    solar_w, battery_w = total_w(Role.SOLAR), total_w(Role.BATTERY)
    if any(values.get(it.id) is None for it in home.with_role(Role.MAINS, Role.EXPORT)):
        return Balance(None, solar_w, battery_w, None)
    grid_w = total_w(Role.MAINS) or 0.0
    if any(it.whole_house for it in mains):
        return Balance(None, None, None, grid_w)
    if (export_w := total_w(Role.EXPORT)) is not None:
        # A mains sensor that goes negative has already counted the export.
        grid_w = max(grid_w, 0.0) - export_w
    return Balance(grid_w, solar_w, battery_w, grid_w + (solar_w or 0.0) + (battery_w or 0.0))
