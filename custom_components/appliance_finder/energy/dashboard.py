"""Lists the appliances on the Energy dashboard, so that nothing there is counted twice."""

import time

from homeassistant.components.energy.data import DeviceConsumption, async_get_manager
from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers import entity_registry as er

from ..const import CONF_NOT_BEHIND, DOMAIN
from ..engine import HOUR_S, ApplianceStatus, plug_load
from ..finder import Finder
from ..follower import async_follow
from ..issues import async_sync_dashboard_issues
from ..sources.history import has_recorder
from .double_counting import async_listed_twice, async_meter_questions
from .statistic_ids import (
    async_listed,
    async_save_listed,
    energy_sensor,
    is_ours,
    part_id,
    past_id,
    statistic_id,
)
from .statistics import Statistics
from .upstream import Upstream

type _Entries = dict[str, DeviceConsumption]


async def async_add_to_energy_dashboard(finder: Finder) -> None:
    """Add every appliance that is not there yet, after the user's own entries."""
    if not has_recorder(finder.hass):
        raise ServiceValidationError(translation_domain=DOMAIN, translation_key="no_recorder")
    await finder.ready.wait()
    await _async_revise(
        finder, [_entry(statistic_id(it), None) for it in await async_unlisted(finder)]
    )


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
    mended_for: object = None
    asked_for: object = None

    async def keep_dashboard() -> None:
        nonlocal revised_for, mended_for
        if not finder.ready.is_set():
            return
        entries, appliances = await async_listed(finder.hass), finder.view.appliances
        places = {key: (it.plugs, it.loads) for key, it in appliances.items()}
        # Revising looks at every entity in the home, so it waits for a reason.
        if any(map(is_ours, entries)) and (entries, places, finder.pasts.changes) != revised_for:
            revised_for = entries, places, finder.pasts.changes
            await _async_revise(finder, [])
        # Second, because what is listed decides which statistic gets what.
        await statistics.async_write(appliances)
        if places != mended_for:
            mended_for = places
            await finder.pasts.async_mend()

    async def ask_user() -> None:
        nonlocal asked_for
        if not finder.ready.is_set():
            return
        names = finder.names()
        answers = [it.data.get(CONF_NOT_BEHIND) for it in finder.subentries().values()]
        # The recorder adds an hour to the meters' statistics shortly after it has ended.
        reasons = await async_listed(finder.hass), names, answers, time.time() // (HOUR_S / 2)
        if reasons != asked_for:
            asked_for = reasons
            behind = [it.appliance for it in await async_meter_questions(finder)]
            async_sync_dashboard_issues(finder, behind, list(await async_listed_twice(finder)))

    finder.entry.async_on_unload(async_follow(finder, keep_dashboard))
    finder.entry.async_on_unload(async_follow(finder, ask_user))


async def async_follow_energy_settings(hass: HomeAssistant) -> None:
    """Act on a change to the Energy settings at once. Their listeners cannot be taken off again."""

    async def changed() -> None:
        for entry in hass.config_entries.async_loaded_entries(DOMAIN):
            entry.runtime_data.async_refresh()

    (await async_get_manager(hass)).async_listen_updates(changed)


async def async_clear_energy_dashboard(hass: HomeAssistant) -> None:
    """Take the appliances' statistics and the integration's sensors off it. No past is deleted."""
    registry, entries = er.async_get(hass), await async_listed(hass)
    gone = {it["stat_consumption"] for it in entries if is_ours(it)}
    for listed in entries:
        if (sensor := registry.async_get(listed["stat_consumption"])) and sensor.platform == DOMAIN:
            gone.add(sensor.entity_id)
    kept = (it for it in entries if it["stat_consumption"] not in gone)
    await async_save_listed(
        hass, [_inside(it, None) if it.get("included_in_stat") in gone else it for it in kept]
    )


def _own_ids(finder: Finder, key: str) -> set[str]:
    return {statistic_id(key), energy_sensor(finder.hass, key)}


async def _async_revise(finder: Finder, new: list[DeviceConsumption]) -> None:
    of_plug = (await Upstream.async_read(finder)).of_plug
    pasts = {it.statistic for it in await finder.pasts.async_list() if it.given}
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
            after |= _placed(key, appliances[key], asked_for, of_plug, pasts)
    gone = asked_for.keys() - after.keys()

    def dangles(entry: DeviceConsumption) -> bool:
        upstream = entry.get("included_in_stat")
        return upstream not in after if is_ours(entry) else upstream in gone

    revised = [_inside(it, None) if dangles(it) else it for it in after.values()]
    await async_save_listed(finder.hass, revised)


def _placed(
    key: str, status: ApplianceStatus, listed: _Entries, of_plug: dict[str, str], pasts: set[str]
) -> _Entries:
    """Return an appliance's entry inside that of its plug, and a part for each other listed plug.

    One that has left its plug stays inside, or its days there would count twice. The dashboard
    shows it in full all the same, and never takes the plug below zero. Its past has an entry too.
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
        if plug_load(plug) in status.loads and (past := past_id(plug_load(plug))) in pasts:
            entries[past] = entry(past, upstream or first)
    return entries


def _entry(statistic: str, upstream: str | None) -> DeviceConsumption:
    return _inside(DeviceConsumption(stat_consumption=statistic), upstream)


def _inside(entry: DeviceConsumption, upstream: str | None) -> DeviceConsumption:
    entry = entry.copy()
    entry.pop("included_in_stat", None)
    return {**entry, "included_in_stat": upstream} if upstream else entry
