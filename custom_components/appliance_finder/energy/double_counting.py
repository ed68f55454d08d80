"""Finds what the Energy dashboard may count twice and only the user can settle."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from homeassistant.components.energy.data import DeviceConsumption
from homeassistant.components.recorder.statistics import get_metadata
from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.recorder import get_instance

from ..const import CONF_NOT_BEHIND, DOMAIN
from ..engine import Hours, may_be_behind
from ..finder import Finder
from .recorded import recorded_hours
from .statistic_ids import async_listed, async_save_listed, energy_sensor, is_ours, statistic_id
from .upstream import Upstream

# The answer that an appliance is behind none of the meters. No statistic can have this id.
NO_METER = "none"


@dataclass(frozen=True, slots=True)
class MeterQuestion:
    """A listed appliance, and the listed meters that may include it."""

    appliance: str
    # Their names by statistic, the smallest meter first.
    meters: dict[str, str]


async def async_meter_questions(finder: Finder) -> list[MeterQuestion]:
    """Return a question for each appliance that may be behind a meter which has only energy.

    A meter with a power sensor is a plug, and what is behind that is known.
    """
    hass, appliances = finder.hass, finder.view.appliances
    listed = {it["stat_consumption"]: it for it in await async_listed(hass)}
    keys = [key for key in finder.subentries() if key in appliances and statistic_id(key) in listed]
    meters = {key for key, it in listed.items() if not is_ours(it) and not _is_own(hass, key)}
    if keys and meters:
        meters -= set((await Upstream.async_read(finder)).of_plug.values())
    unasked = {key: found for key in keys if (found := set(_unasked(finder, key, meters, listed)))}
    if not unasked:
        return []
    hours = await finder.async_read(lambda engine: engine.hours())
    estimated = {key for key in unasked if not appliances[key].plug}
    possible, recorded_names = await get_instance(hass).async_add_executor_job(
        _compare, hass, hours, unasked, estimated
    )

    def name(meter: str) -> str:
        state = hass.states.get(meter)
        return listed[meter].get("name") or (state.name if state else recorded_names[meter])

    return [
        MeterQuestion(key, {meter: name(meter) for meter in found})
        for key, found in possible.items()
        if found
    ]


async def async_answer(finder: Finder, key: str, meter: str) -> None:
    """Take the meter that an appliance is behind, or NO_METER. A stale answer changes nothing."""
    questions = {it.appliance: it.meters for it in await async_meter_questions(finder)}
    asked = questions.get(key, {})
    if meter in asked:
        entries = [it.copy() for it in await async_listed(finder.hass)]
        for entry in entries:
            if entry["stat_consumption"] == statistic_id(key):
                entry["included_in_stat"] = meter
        await async_save_listed(finder.hass, entries)
    elif meter == NO_METER and (subentry := finder.subentries().get(key)):
        ruled_out = sorted({*subentry.data.get(CONF_NOT_BEHIND, ()), *asked})
        data = {**subentry.data, CONF_NOT_BEHIND: ruled_out}
        finder.hass.config_entries.async_update_subentry(finder.entry, subentry, data=data)
    finder.async_refresh()


async def async_listed_twice(finder: Finder) -> dict[str, str]:
    """Return the Energy sensor of each appliance that is listed as a statistic and as a sensor."""
    listed = {it["stat_consumption"] for it in await async_listed(finder.hass)}
    sensors = {key: energy_sensor(finder.hass, key) for key in finder.subentries()}
    return {key: it for key, it in sensors.items() if it in listed and statistic_id(key) in listed}


async def async_keep_only_statistics(finder: Finder) -> None:
    """Take those Energy sensors off the dashboard. What was inside one goes in its statistic."""
    replaced = {it: statistic_id(key) for key, it in (await async_listed_twice(finder)).items()}
    entries = [it.copy() for it in await async_listed(finder.hass)]
    for entry in entries:
        if statistic := replaced.get(entry.get("included_in_stat", "")):
            entry["included_in_stat"] = statistic
            if statistic == entry["stat_consumption"]:
                del entry["included_in_stat"]
    kept = [it for it in entries if it["stat_consumption"] not in replaced]
    await async_save_listed(finder.hass, kept)


def _is_own(hass: HomeAssistant, statistic: str) -> bool:
    entry = er.async_get(hass).async_get(statistic)
    return entry is not None and entry.platform == DOMAIN


def _unasked(
    finder: Finder, key: str, meters: set[str], listed: Mapping[str, DeviceConsumption]
) -> Iterator[str]:
    """Yield the meters that the user has not ruled out, by an answer or by its upstream device."""
    subentry = finder.subentries().get(key)
    upstream = listed[statistic_id(key)].get("included_in_stat")
    for meter in meters - set(subentry.data.get(CONF_NOT_BEHIND, ())) if subentry else ():
        outer = [meter]
        while outer[-1] in listed and len(outer) <= len(listed):
            outer.append(listed[outer[-1]].get("included_in_stat", ""))
        if upstream is None or upstream in outer[1:]:
            yield meter


def _compare(
    hass: HomeAssistant, hours: Hours, unasked: dict[str, set[str]], estimated: set[str]
) -> tuple[dict[str, list[str]], dict[str, str]]:
    """Return the meters that each appliance may be behind, and the recorder's names for them."""
    meters, starts = set().union(*unasked.values()), hours.starts.tolist()
    kwh = {}
    for meter in sorted(meters):
        rows = recorded_hours(hass, meter, starts[0]) if starts else {}
        kwh[meter] = np.array([rows.get(start, np.nan) for start in starts])
    possible = {
        key: [
            meter
            for meter in sorted(kwh, key=lambda it: np.nansum(kwh[it]))
            if meter in unasked[key]
            and may_be_behind(hours.kwh[key], kwh[meter], estimated=key in estimated)
        ]
        for key in unasked
        if key in hours.kwh
    }
    names = {key: it["name"] for key, (_, it) in get_metadata(hass, statistic_ids=meters).items()}
    return possible, {meter: names.get(meter) or meter for meter in meters}
