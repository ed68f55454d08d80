"""Reads the panel's months and years from the recorder."""

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from homeassistant.core import HomeAssistant
from homeassistant.helpers.recorder import get_instance

from ..coordinator import Coordinator
from ..engine import (
    ALWAYS_ON,
    DAY_S,
    HOUR_S,
    HOUSE,
    HOUSE_ROLES,
    ApplianceStatus,
    Floats,
    Hourly,
    LongView,
    Role,
    Span,
    edges,
    lowest_draw_w,
    month_edges,
    share_out,
)
from ..sources.sensors import Sources
from .recorded import by_hour, extents, totals_at
from .statistic_ids import cost_id, past_id, possible_cost_ids, possible_ids, statistic_id


@dataclass(frozen=True, slots=True)
class _Ids:
    """The statistics that make up an appliance, always-on or the house."""

    energy: set[str]
    costs: set[str]
    # Those of the energy that hold estimates from the mains.
    estimates: set[str]

    @classmethod
    def of(cls, key: str, status: ApplianceStatus | None, *, is_estimated: bool) -> _Ids:
        if status is None:
            return cls({statistic_id(key)}, {cost_id(statistic_id(key))}, set())
        own, pasts = possible_ids(key, status), set(map(past_id, status.loads))
        costs = possible_cost_ids(key, status) | set(map(cost_id, pasts))
        return cls(own | pasts, costs, own if is_estimated else set())


async def async_long_view(
    coordinator: Coordinator, span: Span, back: int, only: str | None
) -> LongView:
    """Return a span of the whole home, or of only one appliance."""
    now, estimated = await coordinator.async_read(lambda it: (it.now, it.estimated()))
    statuses = coordinator.view.appliances
    ids = {
        key: _Ids.of(key, statuses.get(key), is_estimated=key in estimated)
        for key in ([only] if only else [*statuses, ALWAYS_ON, HOUSE])
    }
    hass, zone = coordinator.hass, coordinator.sources.home.time_zone

    def read() -> LongView:
        known = extents(hass, (it for own in ids.values() for it in own.energy | own.costs))
        first = min((start for start, _ in known.values()), default=now)
        house_since = known[statistic_id(HOUSE)][0] if statistic_id(HOUSE) in known else None
        times = edges(span, back, first, now, zone)
        rows = [_totals(hass, ids, set(known), it) for it in (*times, house_since or 0.0)]
        totals = {key: np.array([it[key] for it in rows]) for key in ids}
        return share_out(times, totals, first, house_since)

    return await get_instance(hass).async_add_executor_job(read)


def _totals(
    hass: HomeAssistant, ids: dict[str, _Ids], known: set[str], time: float
) -> dict[str, list[float]]:
    """Return the columns that share_out() wants, at one time."""
    totals = totals_at(hass, known, time)

    def added_up(statistics: set[str]) -> Floats:
        return sum((np.array(totals[it]) for it in statistics & known), np.zeros(2))

    return {
        key: [added_up(it.energy)[0], added_up(it.estimates)[0], *added_up(it.costs)]
        for key, it in ids.items()
    }


class Trend:
    """The home's lowest draw in each month, from the statistics of the mains."""

    def __init__(self, coordinator: Coordinator) -> None:
        """Read nothing until asked."""
        self._coordinator = coordinator
        # By the sensors, and then by the start of each month that is over.
        self._known: defaultdict[object, dict[float, float | None]] = defaultdict(dict)

    async def async_read(self) -> dict[str, list[float] | list[float | None]]:
        """Return the months from the first that shows it to the last."""
        hass, sources = self._coordinator.hass, self._coordinator.sources
        home, run = sources.home, get_instance(hass).async_add_executor_job
        mains = [sources.entity_ids.get(it.id, "") for it in home.with_role(Role.MAINS)]
        now = await self._coordinator.async_read(lambda it: it.now)
        first = min((it for it, _ in (await run(extents, hass, mains)).values()), default=math.inf)
        times = month_edges(first, now, home.time_zone) if first < now else []
        known = self._known[tuple(it.reading for it in home.with_role(*HOUSE_ROLES))]
        # A month at a time, so that the recorder's other readers get their turn.
        months = {
            start: known[start]
            if start in known
            else await run(_lowest_w, hass, sources, start, end)
            for start, end in pairwise(times)
        }
        known |= {it: months[it] for it in times[:-2]}
        shown = [start for start, power_w in months.items() if power_w is not None]
        starts = [it for it in months if shown and shown[0] <= it <= shown[-1]]
        return {"starts": starts, "lowest_w": [months[it] for it in starts]}


def _lowest_w(hass: HomeAssistant, sources: Sources, start: float, end: float) -> float | None:
    hours, start = 24 * round((end - start) / DAY_S), math.ceil(start / HOUR_S) * HOUR_S
    sensors = {}
    for it in sources.home.with_role(*HOUSE_ROLES):
        rows_w = by_hour(hass, sources.entity_ids.get(it.id), start, hours, "mean", "min", "max")
        sensors[it.id] = Hourly(*(-rows_w[[0, 2, 1]] if it.inverted else rows_w))
    return lowest_draw_w(sources.home, sensors)
