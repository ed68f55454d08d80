"""Lists the appliances on the Energy dashboard, so that nothing there is counted twice."""

from homeassistant.components.energy.data import DeviceConsumption, async_get_manager
from homeassistant.core import callback
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers import entity_registry as er

from ..const import DOMAIN
from ..engine import ApplianceStatus
from ..finder import Finder
from ..follower import async_follow
from ..sources.history import has_recorder
from ..sources.survey import Survey
from .statistic_ids import async_listed, is_ours, part_id, statistic_id
from .statistics import Statistics
from .upstream import Upstream

type _Entries = dict[str, DeviceConsumption]


async def async_add_to_energy_dashboard(finder: Finder) -> None:
    """Add every appliance that is not there yet, after the user's own entries."""
    if not has_recorder(finder.hass):
        raise ServiceValidationError(translation_domain=DOMAIN, translation_key="no_recorder")
    await finder.ready.wait()
    keys, upstream = await async_unlisted(finder), await _async_upstream(finder)
    in_mains = [key for key in keys if not finder.view.appliances[key].plug]
    behind = await upstream.async_by_energy(in_mains)
    await _async_revise(finder, [_entry(statistic_id(key), behind.get(key)) for key in keys])


async def async_unlisted(finder: Finder) -> list[str]:
    """Return the appliances that the dashboard has neither as a statistic nor as a sensor."""
    listed = {it["stat_consumption"] for it in await async_listed(finder.hass)}
    return [key for key in finder.view.appliances if listed.isdisjoint(_own_ids(finder, key))]


@callback
def async_keep_energy_dashboard(finder: Finder) -> None:
    """Keep the entries and their statistics right, as appliances run, merge, go and move."""
    if not has_recorder(finder.hass):
        return
    statistics = Statistics(finder)
    revised_for: object = None

    async def keep_dashboard() -> None:
        nonlocal revised_for
        if not finder.ready.is_set():
            return
        entries, appliances = await async_listed(finder.hass), finder.view.appliances
        places = {key: (it.plugs, it.loads) for key, it in appliances.items()}
        # Revising looks at every entity in the home, so it waits for a reason.
        if any(map(is_ours, entries)) and (entries, places) != revised_for:
            revised_for = entries, places
            await _async_revise(finder, [])
        # Second, because what is listed decides which statistic gets what.
        if appliances:
            await statistics.async_write(appliances)

    finder.entry.async_on_unload(async_follow(finder, keep_dashboard))


def _own_ids(finder: Finder, key: str) -> set[str]:
    sensor = er.async_get(finder.hass).async_get_entity_id("sensor", DOMAIN, f"{key}_energy")
    return {statistic_id(key), *filter(None, [sensor])}


async def _async_upstream(finder: Finder) -> Upstream:
    theirs = [it for it in await async_listed(finder.hass) if not is_ours(it)]
    return Upstream(finder, await Survey.async_take(finder.hass), theirs)


async def _async_revise(finder: Finder, new: list[DeviceConsumption]) -> None:
    manager, of_plug = await async_get_manager(finder.hass), (await _async_upstream(finder)).of_plug
    before, appliances = await async_listed(finder.hass), finder.view.appliances
    asked_for = {it["stat_consumption"]: it for it in (*before, *new)}
    owners = {old: key for key, it in appliances.items() for old in map(statistic_id, it.loads)}
    owners |= {statistic_id(key): key for key in appliances}
    after: _Entries = {}
    for statistic, entry in asked_for.items():
        key = owners.get(statistic)
        if not is_ours(entry):
            after[statistic] = entry
        # An appliance that is not listed takes the place of one that was merged into it.
        elif key and (
            statistic == statistic_id(key) or not _own_ids(finder, key) & asked_for.keys()
        ):
            after |= _placed(key, appliances[key], asked_for, of_plug)
    gone = asked_for.keys() - after.keys()

    def dangles(entry: DeviceConsumption) -> bool:
        upstream = entry.get("included_in_stat")
        return upstream not in after if is_ours(entry) else upstream in gone

    revised = [_inside(it, None) if dangles(it) else it for it in after.values()]
    if revised != before:
        await manager.async_update({"device_consumption": revised})  # type: ignore[typeddict-item]
        # The statistics and the panel follow what is listed.
        finder.async_refresh()


def _placed(
    key: str, status: ApplianceStatus, listed: _Entries, of_plug: dict[str, str]
) -> _Entries:
    """Return an appliance's entry inside that of its plug, and a part for each other listed plug.

    One that has left its plug stays inside, or its days there would count twice. The dashboard
    shows it in full all the same, and never takes the plug below zero.
    """

    def entry(statistic: str, upstream: str | None) -> DeviceConsumption:
        return _inside(listed.get(statistic) or _entry(statistic, None), upstream)

    def now_inside(statistic: str) -> str | None:
        return listed[statistic].get("included_in_stat") if statistic in listed else None

    own = statistic_id(key)
    upstreams = {plug: of_plug[plug] for plug in status.plugs if plug in of_plug}
    first = now_inside(own)
    if first not in listed or (upstreams and len(status.plugs) == 1):
        first = next(iter(upstreams.values()), None)
    entries = {own: entry(own, first)}
    for plug in status.plugs:
        part = part_id(key, plug)
        # A plug that is no longer in use here can still be on the dashboard.
        upstream = upstreams.get(plug) or now_inside(part)
        if upstream in listed and upstream != first:
            entries[part] = entry(part, upstream)
    return entries


def _entry(statistic: str, upstream: str | None) -> DeviceConsumption:
    return _inside(DeviceConsumption(stat_consumption=statistic), upstream)


def _inside(entry: DeviceConsumption, upstream: str | None) -> DeviceConsumption:
    entry = entry.copy()
    entry.pop("included_in_stat", None)
    return {**entry, "included_in_stat": upstream} if upstream else entry
