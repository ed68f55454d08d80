"""Keeps the loads' month for the timeline, so that drawing it need not solve it again."""

from collections.abc import Collection, Iterable, Mapping

from ..reports import Run
from .signal.series import BINS_PER_DAY, Series, bin_at
from .solver import Period
from .track import Share

DRAWN_BINS = 31 * BINS_PER_DAY


class Drawn:
    """What each offered load drew. It is only kept once asked for, and never stored."""

    def __init__(self) -> None:
        """Keep nothing yet."""
        self._loads: dict[str, Series] | None = None

    def read(
        self, offered: Collection[str], days: Iterable[tuple[Period, Mapping[str, Share]]]
    ) -> dict[str, Series]:
        """Return the month. The days are only solved the first time."""
        if self._loads is None:
            self._loads = {}
            for period, shares in days:
                self.add(period, shares, offered)
        return {id_: it for id_, it in self._loads.items() if id_ in offered}

    def add(self, period: Period, shares: Mapping[str, Share], offered: Collection[str]) -> None:
        """Take the shares of a period, in place of any that it had."""
        if self._loads is not None:
            nothing = Share.nothing(period.last - period.first)
            self._loads = {it: self._loads.get(it) or Series() for it in offered}
            for id_, drawn in self._loads.items():
                drawn.put(period.first, shares.get(id_, nothing).power_w + 0.5, DRAWN_BINS)

    def erase(self, id_: str, run: Run) -> None:
        """Take out a run that was not a load's."""
        if drawn := (self._loads or {}).get(id_):
            first, last = (max(bin_at(it) - drawn.start, 0) for it in (run.start, run.end))
            drawn.power_w[first:last] = 0
