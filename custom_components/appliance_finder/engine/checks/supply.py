"""Notices a mains or solar that spikes or freezes, and tells the plugs' checks what is drawn."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..source import Source
from ..units import HOUR_S, MINUTE_S, WS_PER_KWH, Time
from .findings import Sightings
from .spikes import RULE as SPIKE_RULE
from .spikes import Peak, spike_wait_s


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
    # An inverter may stand at its limit for hours, but the sun is not that high for this long.
    solar_s: float = 11 * HOUR_S
    least_solar_w: float = 20.0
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
    # The size of each reading that is in doubt, and when each sensor has sent a false one.
    held_w: dict[str, float] = field(default_factory=dict)
    spikes: dict[str, Sightings] = field(default_factory=dict)
    peak: Peak = field(default_factory=Peak)

    def doubts(self, now: float, sensor: str, value: float | None) -> bool:
        """Take a reading, and return whether it is too high to be believed by itself."""
        size_w = abs(value or 0.0)
        if (held_w := self.held_w.pop(sensor, None)) and size_w < held_w / 2:
            self.spikes.setdefault(sensor, Sightings()).add(now)
            held_w = None
        if size_w < SPIKE_RULE.supply_w / SPIKE_RULE.over_peak:
            return False
        if held_w is None and self.peak.is_far_over_supply(size_w, now):
            self.held_w[sensor] = size_w
            return True
        self.peak.believe(size_w, now)
        return False

    def have_stood(self, now: float, sources: Mapping[str, Source]) -> list[str]:
        """Return the sensors whose doubted reading has lasted long enough to be judged again."""
        self.held_w = {key: it for key, it in self.held_w.items() if key in sources}
        return [
            key
            for key in self.held_w
            if now - sources[key].since >= spike_wait_s(sources[key].pace)
        ]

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

    def find_frozen(
        self, now: float, mains: Mapping[str, Source], solar: Mapping[str, Source]
    ) -> list[str]:
        """Return the sensors that have just proved to be frozen."""
        sources = {**mains, **solar}
        self.frozen = {key: value for key, value in self.frozen.items() if key in sources}
        live = {key: it for key, it in mains.items() if it.value and key not in self.frozen}
        missed = bool(live) and self._missed_uses(now, list(mains.values()))
        found = [key for key, source in live.items() if missed or _is_long_silent(now, source)]
        found += [
            key for key, it in solar.items() if key not in self.frozen and _never_sets(now, it)
        ]
        self.frozen |= {key: sources[key].value for key in found}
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


def _never_sets(now: float, solar: Source) -> bool:
    return (solar.value or 0.0) >= RULE.least_solar_w and now - solar.since >= RULE.solar_s


def _is_long_silent(now: float, source: Source) -> bool:
    silent_s = now - source.since
    return (
        source.interval_s is not None
        and silent_s >= max(RULE.alone_s, RULE.alone_readings * source.interval_s)
        and abs(source.value or 0.0) * silent_s >= RULE.alone_kwh * WS_PER_KWH
    )
