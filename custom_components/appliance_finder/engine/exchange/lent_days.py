"""Puts another installation's days of lent loads into the evidence."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ..evidence import MAINS_DAYS, MainsDay
from ..mains.loan import FIRST_FIT_BINS
from ..mains.signal.series import BINS_PER_DAY
from ..state import State
from ..states.log import area
from ..units import BIN_S, DAY_S, Floats32, floor_to
from .contents import ExampleDay, Export, as_floats


def put_lent_days(state: State, export: Export, ours: Mapping[str, str]) -> set[str]:
    """Keep the days of some loads, given our id for each. Return those of ours that got any.

    They are moved to before all that is known here, so that none of their energy is booked.
    """
    unknown = np.full(BINS_PER_DAY, np.nan, np.float32)
    days = {it.start: MainsDay(it.start, as_floats(it.rest_w), unknown) for it in export.lent_days}
    for load in (it for it in export.loads() if it.id in ours):
        lent = (it for it in export.lent_days if load.id in it.lent_w)
        rows_w = {it.start: as_floats(it.lent_w[load.id]) for it in lent}
        if sum(np.isfinite(it).sum() for it in rows_w.values()) < FIRST_FIT_BINS:
            # It had only just been named, or there was no mains. Its plug still shows its habits.
            rows_w |= _in_bins(load.days)
        for start, row_w in rows_w.items():
            days.setdefault(start, MainsDay(start, unknown, unknown)).lent_w[ours[load.id]] = row_w
    wanted = [it for it in days.values() if it.lent_w]
    known = (it.start for it in state.evidence.mains_until(state.now))
    until = floor_to(min([state.now - MAINS_DAYS * DAY_S, *known]), DAY_S) - DAY_S
    by_s = max([0.0, *(it.end - until for it in wanted)])
    for day in wanted:
        day.start -= by_s
        if day.start > 0:
            state.evidence.add_mains_day(day)
    return {load for day in wanted if day.start > 0 for load in day.lent_w}


def _in_bins(examples: Sequence[ExampleDay]) -> dict[float, Floats32]:
    rows_w: dict[float, Floats32] = {}
    for start, row_w in (it for example in examples for it in _days(example)):
        rows_w[start] = np.fmax(rows_w.get(start, row_w), row_w)
    return rows_w


def _days(example: ExampleDay) -> Iterator[tuple[float, Floats32]]:
    """Yield an example's mean power in the bins of the two days on which it lies."""
    times, power_w = example.curve().readings()
    for start in (floor_to(example.day, DAY_S) + it * DAY_S for it in (0, 1)):
        edges = start + BIN_S * np.arange(BINS_PER_DAY + 1, dtype=np.float64)
        seen_s = np.diff(area(times, np.isfinite(power_w) * 1.0, edges))
        means_w = np.diff(area(times, np.nan_to_num(power_w), edges)) / BIN_S
        if (seen := seen_s > BIN_S - 1).any():
            yield start, np.where(seen, means_w.round(), np.nan).astype(np.float32)
