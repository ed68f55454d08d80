"""Finds which of the user's entries on the Energy dashboard already counts an appliance."""

from collections.abc import Iterator
from typing import Self

from homeassistant.components.energy.data import DeviceConsumption
from homeassistant.const import CONF_SOURCE
from homeassistant.helpers import entity_registry as er

from ..engine import Role
from ..finder import Finder
from ..sources.identity import entity_id_of
from ..sources.survey import Survey
from .statistic_ids import async_listed, is_ours


class Upstream:
    """The user's own entries, at one moment."""

    def __init__(self, finder: Finder, survey: Survey, entries: list[DeviceConsumption]) -> None:
        """Work out `of_plug`: the entry that counts each plug, where there is one."""
        self._hass = finder.hass
        self._survey, self._entries = survey, entries
        self.of_plug = {
            it.id: counting
            for it in finder.sources.home.with_role(Role.PLUG)
            if (counting := next(self._counting(finder.sources.entity_ids[it.id]), None))
        }

    @classmethod
    async def async_read(cls, finder: Finder) -> Self:
        """Look at the Energy settings and the home's sensors."""
        theirs = [it for it in await async_listed(finder.hass) if not is_ours(it)]
        return cls(finder, await Survey.async_take(finder.hass), theirs)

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
