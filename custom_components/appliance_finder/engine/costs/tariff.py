"""The prices that the home has had, and what its counters say of where its energy came from."""

import math
from dataclasses import dataclass, field, replace

from ..units import DAY_S, HOUR_S
from .meters import Meter, price_of, together
from .schedule import Schedule
from .supply import IS_COUNTED

IMPORT_PRICE, EXPORT_PRICE = "import_price", "export_price"
# The past that came with the first settings is read again if they are changed this soon.
_CORRECTED_WITHIN_S = HOUR_S
# A supplier's statistics may come this late. Older ones have only grown coarser.
LATE_S = 7 * DAY_S


@dataclass(frozen=True, slots=True)
class SetTariff:
    """Say what is known of the prices from `since` on. The latest hold until more is said."""

    at: float
    since: float
    # Stands for the user's settings. Other settings apply from when they are given.
    settings: str
    imports: tuple[Meter, ...]
    # With none, export earns nothing, so solar is free.
    exports: tuple[Meter, ...] = ()
    # By each of supply.FLOWS, its counters' statistics, for a home whose power sensors lack them.
    flows_kw: dict[str, list[Schedule]] = field(default_factory=dict)

    def schedules(self) -> dict[str, Schedule]:
        """Return the two prices, and what the counters say."""
        export_price = price_of(self.exports) if self.exports else Schedule.of((-math.inf, 0.0))
        prices = {IMPORT_PRICE: price_of(self.imports), EXPORT_PRICE: export_price}
        prices[IS_COUNTED] = Schedule.of((-math.inf, bool(self.flows_kw)))
        return prices | {name: together(it) for name, it in self.flows_kw.items()}


@dataclass(slots=True)
class Tariff:
    """A month of prices. It is a fact, because a fixed price has no other history."""

    schedules: dict[str, Schedule] = field(default_factory=dict)
    settings: str = ""
    # When the first settings were given, and from when the present ones apply.
    first_given: float | None = None
    applies_from: float = -math.inf

    def take(self, told: SetTariff, now: float) -> None:
        """Take in what is told. A past that it no longer knows of stays as it was."""
        if self.first_given is None and not told.imports:
            return
        new, since = told.schedules(), told.since
        if self.first_given is None:
            self.first_given = told.at
        elif told.settings != self.settings:
            self.applies_from = now
            if told.at - self.first_given < _CORRECTED_WITHIN_S and told.imports:
                self._put(new, since, self.first_given)
        else:
            since = max(since, now - LATE_S)
        self.settings = told.settings
        for name, old in self.schedules.items():
            past = old.with_part(Schedule(), now)
            new[name] = new.get(name, Schedule()).otherwise(past)
        self._put(new, max(since, self.applies_from), math.inf)

    def drop_before(self, time: float) -> None:
        """Forget what ended before a time."""
        self.schedules = {name: it.since(time) for name, it in self.schedules.items()}

    def moved_back(self, after: float, by_s: float) -> Tariff:
        """Return it as it is if the clock has been that far ahead since a time."""

        def moved(it: Schedule) -> Schedule:
            later = it.with_part(Schedule(), -math.inf, after + by_s)
            return it.with_part(Schedule(later.times - by_s, later.values), after)

        return replace(
            self,
            schedules={name: moved(it) for name, it in self.schedules.items()},
            applies_from=min(self.applies_from, max(self.applies_from - by_s, after)),
        )

    def _put(self, new: dict[str, Schedule], start: float, end: float) -> None:
        nothing, old = Schedule(), self.schedules
        self.schedules = {
            name: old.get(name, nothing)
            .with_part(new.get(name, nothing), start, end)
            .since(-math.inf)
            for name in old | new
        }
