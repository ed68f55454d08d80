"""Shares the house out by day, month or year, given running totals at the periods' edges."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from enum import StrEnum

import numpy as np

from ..costs.prices import Spent
from ..costs.schedule import ratio
from ..reports import ALWAYS_ON, HOUSE, OTHER
from ..units import Floats

# Totals have a row for each time, and these columns.
KWH, ESTIMATED_KWH, COST, PRICED_KWH = COLUMNS = range(4)


class Span(StrEnum):
    """What is shown at once."""

    MONTH = "month"
    YEAR = "year"
    YEARS = "years"


@dataclass(frozen=True, slots=True)
class LongView:
    """Energy and cost in each of a row of periods, by appliance, always-on and other."""

    starts: list[float]
    kwh: dict[str, list[float]]
    estimated_kwh: dict[str, list[float]]
    # What the energy that has a price cost, and whether more than a trace of it has none.
    costs: dict[str, list[float | None]]
    unpriced: dict[str, list[bool]]
    has_earlier: bool
    # Since when the whole house is known, if any of what is shown is from before that.
    house_since: float | None


def midnight(day: date, zone: tzinfo) -> float:
    """Return when a local day begins."""
    return datetime.combine(day, time(), zone).timestamp()


def month_edges(first: float, now: float, zone: tzinfo) -> list[float]:
    """Return the start of each local month from one time's to another's, and the last one's end."""
    since, until = (_month_number(it, zone) for it in (first, now))
    return [midnight(_month(it), zone) for it in range(since, until + 2)]


def edges(span: Span, back: int, first: float, now: float, zone: tzinfo) -> list[float]:
    """Return the edges of a month's days, of a year's months, or of all years since a time.

    `back` counts months or years from the present one, and stops at that of the first time.
    """
    since, until = (_month_number(it, zone) for it in (min(first, now), now))
    if span is Span.MONTH:
        start, end = (_month(max(until - back, since) + it) for it in (0, 1))
        days = [start + timedelta(it) for it in range((end - start).days + 1)]
    elif span is Span.YEAR:
        days = [_month(12 * max(until // 12 - back, since // 12) + it) for it in range(13)]
    else:
        days = [_month(12 * it) for it in range(since // 12, until // 12 + 2)]
    return [midnight(it, zone) for it in days]


def share_out(
    times: list[float], totals: Mapping[str, Floats], first: float, house_since: float | None
) -> LongView:
    """Return the view. The totals have a row for each edge, and a last one for `house_since`.

    Other is what the rest leaves of the house, so it follows each merge and each deletion.
    """
    parts = {key: np.diff(it[:-1], axis=0) for key, it in totals.items()}
    is_before = np.array(times)[:, None] < (house_since or 0.0)
    if HOUSE in parts:
        other = parts.pop(HOUSE)
        for key in parts:
            other -= np.diff(np.where(is_before, totals[key][-1], totals[key][:-1]), axis=0)
        priced_kwh = other[:, PRICED_KWH].clip(0, other[:, KWH].clip(0))
        other[:, COST] *= np.nan_to_num(ratio(priced_kwh, other[:, PRICED_KWH]))
        other[:, PRICED_KWH], other[:, ESTIMATED_KWH] = priced_kwh, 0
        parts[OTHER] = other
    if ALWAYS_ON in parts:
        parts[ALWAYS_ON][:, ESTIMATED_KWH] = parts[ALWAYS_ON][:, KWH]

    def column(index: int) -> dict[str, list[float]]:
        return {key: it[:, index].clip(0).round(3).tolist() for key, it in parts.items()}

    spent = {key: list(map(_spent, it.tolist())) for key, it in parts.items()}
    is_partly_before = house_since and max(first, times[0]) < house_since
    return LongView(
        starts=times[:-1],
        kwh=column(KWH),
        estimated_kwh=column(ESTIMATED_KWH),
        costs={key: [it.cost if it.priced_kwh else None for it in spent[key]] for key in parts},
        unpriced={key: [it.whole is None for it in spent[key]] for key in parts},
        has_earlier=first < times[0],
        house_since=house_since if is_partly_before else None,
    )


def _spent(row: list[float]) -> Spent:
    priced_kwh, unpriced_kwh = round(row[PRICED_KWH], 4), round(row[KWH] - row[PRICED_KWH], 3)
    return Spent(round(row[COST], 5), priced_kwh, unpriced_kwh, (), ())


def _month_number(moment: float, zone: tzinfo) -> int:
    local = datetime.fromtimestamp(moment, zone)
    return 12 * local.year + local.month - 1


def _month(number: int) -> date:
    return date(number // 12, number % 12 + 1, 1)
