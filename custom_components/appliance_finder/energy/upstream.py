"""Finds which of the user's entries on the Energy dashboard already counts an appliance."""

from collections.abc import Iterator

import numpy as np
from homeassistant.components.energy.data import DeviceConsumption
from homeassistant.const import CONF_SOURCE
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.recorder import get_instance

from ..engine import Role, is_behind
from ..finder import Finder
from ..sources.identity import entity_id_of
from ..sources.survey import Survey
from .statistics import recorded_hours


class Upstream:
    """The user's own entries, at one moment."""

    def __init__(self, finder: Finder, survey: Survey, entries: list[DeviceConsumption]) -> None:
        """Work out `of_plug`: the entry that counts each plug, where there is one."""
        self._finder, self._hass = finder, finder.hass
        self._survey, self._entries = survey, entries
        self.of_plug = {
            it.id: counting
            for it in finder.sources.home.with_role(Role.PLUG)
            if (counting := next(self._counting(finder.sources.entity_ids[it.id]), None))
        }

    async def async_by_energy(self, keys: list[str]) -> dict[str, str]:
        """Return the entry that each appliance in the mains is behind, where the hours show it.

        Only a meter that is no plug can be: what the plugs measure is taken out of the mains.
        """
        meters = {it["stat_consumption"] for it in self._entries} - set(self.of_plug.values())
        if not meters or not keys:
            return {}
        hours = await self._finder.async_read(lambda engine: engine.hours())

        def match() -> dict[str, str]:
            kwh = {}
            for meter in sorted(meters):
                rows = recorded_hours(self._hass, meter, hours.starts[0])
                kwh[meter] = np.array([rows.get(it, [np.nan])[0] for it in hours.starts.tolist()])
            # Of meters that are one behind another, the innermost is written last.
            return {
                key: meter
                for meter in sorted(kwh, key=lambda it: -np.nansum(kwh[it]))
                for key in keys
                if key in hours.kwh and is_behind(hours.kwh[key], kwh[meter])
            }

        return await get_instance(self._hass).async_add_executor_job(match)

    def _counting(self, power: str) -> Iterator[str]:
        """Yield the listed statistics that include a power sensor, the surest first."""
        survey = self._survey
        listed = [it["stat_consumption"] for it in self._entries]
        yield from (it["stat_consumption"] for it in self._entries if it.get("stat_rate") == power)
        own = {power, self._counter(power)}
        yield from (it for it in listed if not own.isdisjoint(self._made_from(it)))
        # A strip may count all its outlets together.
        device_id = survey.sensors[power].device_id if power in survey.sensors else None
        siblings = {it.entity_id for it in survey.by_device.get(device_id or "", ())}
        taken = {self._counter(it) for it in siblings if survey.sensors[it].device_class == "power"}
        for entry in self._entries:
            origin = self._made_from(entry["stat_consumption"])[-1]
            shared = origin in siblings - taken and survey.sensors[origin].device_class == "energy"
            if shared and "stat_rate" not in entry:
                yield entry["stat_consumption"]

    def _counter(self, power: str) -> str | None:
        found = self._survey.companion(power, Role.COUNTER)
        return found[1] if found else None

    def _made_from(self, entity_id: str) -> list[str]:
        """Return a sensor, and the ones behind it if it is an integral or a utility meter."""
        hass, chain = self._hass, [entity_id]
        while True:
            state, entry = hass.states.get(chain[-1]), er.async_get(hass).async_get(chain[-1])
            helper = (
                hass.config_entries.async_get_entry(entry.config_entry_id or "") if entry else None
            )
            source = (helper.options.get(CONF_SOURCE) if helper else None) or (
                state.attributes.get(CONF_SOURCE) if state else None
            )
            origin = entity_id_of(hass, source) if isinstance(source, str) else None
            if origin is None or origin in chain:
                return chain
            chain.append(origin)
