"""Lists the appliances on the Energy dashboard, so that nothing there is counted twice."""

from collections.abc import Iterator

from homeassistant.components.energy.data import DeviceConsumption, async_get_manager
from homeassistant.const import CONF_SOURCE
from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers import entity_registry as er

from .backfill import has_recorder
from .const import DOMAIN
from .engine.home import Role
from .finder import Finder
from .follower import async_follow
from .sources import entity_id_of
from .statistics import absorbed_ids, statistic_id
from .survey import Survey


async def async_add_to_energy_dashboard(finder: Finder) -> None:
    """Add every appliance that is not there yet, after the user's own entries."""
    if not has_recorder(finder.hass):
        raise ServiceValidationError(translation_domain=DOMAIN, translation_key="no_recorder")
    await finder.ready.wait()
    await _async_revise(finder, await async_unlisted(finder))
    finder.async_refresh()


async def async_unlisted(finder: Finder) -> list[str]:
    """Return the appliances that the dashboard has neither as a statistic nor as a sensor."""
    listed = {it["stat_consumption"] for it in await _async_entries(finder.hass)}
    return [key for key in finder.view.appliances if listed.isdisjoint(_own_ids(finder, key))]


@callback
def async_keep_energy_dashboard(finder: Finder) -> None:
    """Keep the entries that were added right, as appliances are merged, deleted and moved."""

    revised_for: object = None

    async def revise_dashboard() -> None:
        nonlocal revised_for
        entries = await _async_entries(finder.hass)
        places = {key: (it.plug, it.loads) for key, it in finder.view.appliances.items()}
        # Revising looks at every entity in the home, so it waits for a reason.
        if (
            finder.ready.is_set()
            and any(map(_is_ours, entries))
            and (entries, places) != revised_for
        ):
            revised_for = entries, places
            await _async_revise(finder, [])

    finder.entry.async_on_unload(async_follow(finder, revise_dashboard))


async def _async_entries(hass: HomeAssistant) -> list[DeviceConsumption]:
    preferences = (await async_get_manager(hass)).data
    return preferences["device_consumption"] if preferences else []


def _is_ours(entry: DeviceConsumption) -> bool:
    return entry["stat_consumption"].startswith(f"{DOMAIN}:")


def _own_ids(finder: Finder, key: str) -> set[str | None]:
    sensor = er.async_get(finder.hass).async_get_entity_id("sensor", DOMAIN, f"{key}_energy")
    return {statistic_id(key), sensor}


async def _async_revise(finder: Finder, to_add: list[str]) -> None:
    survey, manager = await Survey.async_take(finder.hass), await async_get_manager(finder.hass)
    before, appliances = await _async_entries(finder.hass), finder.view.appliances
    owners = {old: key for key, it in appliances.items() for old in absorbed_ids(key, it.loads)}
    owners |= {statistic_id(key): key for key in appliances}
    entries = [*before, *(DeviceConsumption(stat_consumption=statistic_id(it)) for it in to_add)]
    asked_for = {it["stat_consumption"] for it in entries}
    meters = _Meters(finder, survey, [it for it in before if not _is_ours(it)])
    after: dict[str, DeviceConsumption] = {}
    for entry in entries:
        statistic = entry["stat_consumption"]
        if not _is_ours(entry):
            after[statistic] = entry
        elif key := owners.get(statistic):
            own = statistic_id(key)
            if statistic == own:
                after[own] = meters.place(entry, appliances[key].plug)
            elif asked_for.isdisjoint(_own_ids(finder, key)):
                # It takes the place of the appliance that was merged into it.
                after[own] = meters.place({"stat_consumption": own}, appliances[key].plug)
    gone = asked_for - after.keys()

    def dangles(entry: DeviceConsumption) -> bool:
        upstream = entry.get("included_in_stat")
        return upstream not in after if _is_ours(entry) else upstream in gone

    revised = [_outside(it) if dangles(it) else it for it in after.values()]
    if revised != before:
        await manager.async_update({"device_consumption": revised})  # type: ignore[typeddict-item]


def _outside(entry: DeviceConsumption) -> DeviceConsumption:
    entry = entry.copy()
    entry.pop("included_in_stat", None)
    return entry


class _Meters:
    """Finds the user's entry that already counts a plug."""

    def __init__(self, finder: Finder, survey: Survey, entries: list[DeviceConsumption]) -> None:
        self._hass, self._survey, self._entries = finder.hass, survey, entries
        plugs = {
            it.id: finder.sources.entity_ids[it.id]
            for it in finder.sources.home.with_role(Role.PLUG)
        }
        self._by_plug = {plug: next(self._counting(power), None) for plug, power in plugs.items()}

    def place(self, entry: DeviceConsumption, plug: str | None) -> DeviceConsumption:
        """Return an appliance's entry, inside that of its plug if the dashboard has one.

        One that has left its plug stays inside, or its days there would count twice. The
        dashboard shows it in full all the same, and never takes the plug below zero.
        """
        upstream = self._by_plug.get(plug or "")
        return {**entry, "included_in_stat": upstream} if upstream else entry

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
