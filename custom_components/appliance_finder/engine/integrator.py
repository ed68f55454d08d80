"""Turns a sensor's readings into energy, by the left rule."""

from dataclasses import dataclass, field

from .units import BIN_S, WS_PER_KWH


@dataclass(slots=True)
class Integrator:
    """Averages a step function into bins, which wait here until they are booked."""

    power_w: float = 0.0
    since: float = 0.0
    bin_ws: float = 0.0
    closed_ws: float = 0.0
    bins_w: list[float] = field(default_factory=list)
    available: bool = False
    # How many of the waiting bins it was available for.
    seen_bins: int = 0

    def update(self, time: float, power_w: float | None) -> None:
        """Take a reading. Nothing is counted while it is unavailable."""
        self.bin_ws += self.power_w * (time - self.since)
        self.power_w, self.available = power_w or 0.0, power_w is not None
        self.since = time

    def close_bin(self, end: float) -> None:
        """End the open bin."""
        bin_ws = self.bin_ws + self.power_w * (end - self.since)
        self.bins_w.append(bin_ws / BIN_S)
        self.seen_bins += self.available
        self.closed_ws += bin_ws
        self.bin_ws = 0.0
        self.since = end

    def total_kwh(self, now: float) -> float:
        """Return all that it has ever measured."""
        return (self.closed_ws + self._open_ws(now)) / WS_PER_KWH

    def unbooked_kwh(self, now: float) -> float:
        """Return the energy that the ledger has not seen yet."""
        return (sum(self.bins_w) * BIN_S + self._open_ws(now)) / WS_PER_KWH

    def _open_ws(self, now: float) -> float:
        return self.bin_ws + self.power_w * (now - self.since)
