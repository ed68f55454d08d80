"""Notices a mains sensor that has frozen, and tells the plugs' checks what the house draws."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..source import Source
from ..units import HOUR_S, MINUTE_S, WS_PER_KWH, Time


@dataclass(frozen=True, slots=True)
class SupplyRule:
    """When a mains sensor's silence cannot be a steady load."""

    # Below this a meter may well stand still: solar or a battery can hold it there.
    least_w: float = 100.0
    usual_interval_s: float = MINUTE_S
    # It has missed this many uses of plugs. One below `whole_w` counts in part, since some meters
    # report only large changes.
    missed_uses: float = 2.0
    whole_w: float = 300.0
    least_use_w: float = 50.0
    witnessed_s: float = 30 * MINUTE_S
    witnessed_readings: float = 10.0
    # With no plug to show it up, it must be silent for much longer than is its habit.
    alone_s: float = 2 * HOUR_S
    alone_readings: float = 100.0
    alone_kwh: float = 3.0
    uses_kept: int = 16
    bins_kept: int = 3


RULE = SupplyRule()


@dataclass(frozen=True, slots=True)
class Use:
    """A time in which a plug drew power without a break."""

    start: Time
    end: Time
    power_w: float


@dataclass(slots=True)
class Supply:
    """The house's recent power, the plugs' recent uses, and the sensors that are frozen."""

    # At the ends of the last bins, oldest first. None is unknown.
    recent_w: list[float | None] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)
    # The reading that each frozen sensor stands at.
    frozen: dict[str, float | None] = field(default_factory=dict)

    def add_bin(self, house_w: float | None) -> None:
        """Take what the house draws at the end of a bin."""
        self.recent_w = [*self.recent_w[1 - RULE.bins_kept :], house_w]

    def add_use(self, use: Use) -> None:
        """Take a use that the mains should have shown."""
        if use.power_w >= RULE.least_use_w and use.end - use.start >= MINUTE_S:
            self.uses = [*self.uses[1 - RULE.uses_kept :], use]

    def thaw(self, sensor: str, value: float | None) -> float | None:
        """Take a frozen sensor's reading, and return it if it is new. A restart repeats the old."""
        if value is None or value == self.frozen[sensor]:
            return None
        del self.frozen[sensor]
        return value

    def find_frozen(self, now: float, mains: Mapping[str, Source]) -> list[str]:
        """Return the mains sensors that have just proved to be frozen."""
        self.frozen = {key: value for key, value in self.frozen.items() if key in mains}
        live = {key: it for key, it in mains.items() if it.value and key not in self.frozen}
        missed = bool(live) and self._missed_uses(now, list(mains.values()))
        found = [key for key, source in live.items() if missed or _is_long_silent(now, source)]
        self.frozen |= {key: mains[key].value for key in found}
        return found

    def _missed_uses(self, now: float, mains: list[Source]) -> bool:
        """Return whether plugs have gone on and off while no phase moved."""
        since = max(source.since for source in mains)
        interval_s = max(source.interval_s or RULE.usual_interval_s for source in mains)
        if now - since < max(RULE.witnessed_s, RULE.witnessed_readings * interval_s):
            return False
        if abs(sum(source.value or 0.0 for source in mains)) < RULE.least_w:
            return False
        uses = (it for it in self.uses if it.start > since and it.end - it.start > 2 * interval_s)
        return sum(min(use.power_w / RULE.whole_w, 1.0) for use in uses) >= RULE.missed_uses


def _is_long_silent(now: float, source: Source) -> bool:
    silent_s = now - source.since
    return (
        source.interval_s is not None
        and silent_s >= max(RULE.alone_s, RULE.alone_readings * source.interval_s)
        and abs(source.value or 0.0) * silent_s >= RULE.alone_kwh * WS_PER_KWH
    )
