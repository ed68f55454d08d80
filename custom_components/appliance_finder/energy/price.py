"""The price of electricity, from the Energy settings."""

import math
from dataclasses import dataclass
from typing import Self

from homeassistant.components.energy.data import EnergyManager, async_get_manager
from homeassistant.core import HomeAssistant

from ..engine import UNITS, Role


@dataclass(frozen=True, slots=True)
class Price:
    """Follows the settings as they change."""

    hass: HomeAssistant
    manager: EnergyManager

    @classmethod
    async def async_load(cls, hass: HomeAssistant) -> Self:
        """Load the settings."""
        return cls(hass, await async_get_manager(hass))

    def per_kwh(self) -> float | None:
        """Return the price now. With a meter for each tariff, it is their mean."""
        prices = []
        for source in self.manager.data["energy_sources"] if self.manager.data else ():
            if source["type"] != "grid":
                continue
            if (fixed := source.get("number_energy_price")) is not None:
                prices.append(fixed)
            elif (price := self._read(source.get("entity_energy_price"))) is not None:
                prices.append(price)
        return sum(prices) / len(prices) if prices else None

    def _read(self, entity_id: str | None) -> float | None:
        state = self.hass.states.get(entity_id) if entity_id else None
        if state is None:
            return None
        unit = str(state.attributes.get("unit_of_measurement")).rpartition("/")[2]
        try:
            price = float(state.state) / UNITS[Role.COUNTER].get(unit, 1.0)
        except ValueError:
            return None
        return price if math.isfinite(price) else None
