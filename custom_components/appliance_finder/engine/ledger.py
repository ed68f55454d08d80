"""Hourly energy for every load, kept for as long as it can be revised."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from .reports import ALWAYS_ON, HOUSE, Booked, Moved, Run
from .units import BIN_S, BINS_PER_HOUR, HOUR_S, WS_PER_KWH, Floats, floor_to

# Thirty days, and the one in progress.
HOURS = 31 * 24
# The sum of the plugs, which is all that is known of a house with no mains sensor.
PLUGS = "plugs"


@dataclass(frozen=True, slots=True)
class Split:
    """Energy shared out so that the parts add up to the total, in kWh per period."""

    total: Floats
    always_on: Floats
    other: Floats
    appliances: dict[str, Floats]


def split(
    accounts: Mapping[str, Floats], appliances: Mapping[str, Sequence[str]], periods: int
) -> Split:
    """Share the house out among appliances, given as their loads, always-on and other."""

    def energy(*names: str) -> Floats:
        present = (accounts[name] for name in names if name in accounts)
        return np.maximum(sum(present, np.zeros(periods)), 0)

    parts = {name: energy(*loads) for name, loads in appliances.items()}
    named = sum(parts.values(), np.zeros(periods))
    # Plugs are exact, so where they exceed the mains it is the mains that missed something.
    total = np.maximum.reduce([energy(HOUSE), energy(PLUGS), named])
    always_on = np.minimum(energy(ALWAYS_ON), total - named)
    return Split(total, always_on, total - named - always_on, parts)


def _overlap_s(starts: Floats, start: float, end: float) -> Floats:
    return np.clip(end - starts, 0, HOUR_S) - np.clip(min(start, end) - starts, 0, HOUR_S)


def _run_kwh(starts: Floats, run: Run, since: float = 0, until: float = np.inf) -> Floats:
    inside_s = _overlap_s(starts, max(run.start, since), min(run.end, until))
    return run.energy_kwh * inside_s / max(run.duration_s, 1e-9)


@dataclass(slots=True)
class Ledger:
    """One array of kWh per account. The last element is the hour in progress."""

    start: float = 0.0
    accounts: dict[str, Floats] = field(default_factory=dict)

    def hour_starts(self) -> Floats:
        """Return when each element's hour begins."""
        return self.start + HOUR_S * np.arange(HOURS)

    def advance(self, now: float) -> None:
        """Make room for the hour that holds now, dropping old hours and empty accounts."""
        start = floor_to(now, HOUR_S) - (HOURS - 1) * HOUR_S
        shift = min(round((start - self.start) / HOUR_S), HOURS)
        self.start = start
        self.accounts = {
            name: np.concatenate([kwh[shift:], np.zeros(shift)])
            for name, kwh in self.accounts.items()
            if kwh[shift:].any()
        }

    def book(self, booked: Booked) -> None:
        """Add power to an account, each bin in its own hour."""
        first = round((booked.start - self.start) / BIN_S)
        power_w = booked.power_w[max(-first, 0) : HOURS * BINS_PER_HOUR - first]
        hours = (max(first, 0) + np.arange(len(power_w))) // BINS_PER_HOUR
        np.add.at(self.account(booked.load), hours, power_w * (BIN_S / WS_PER_KWH))

    def move(self, moved: Moved, runs: Sequence[Run]) -> None:
        """Move energy between accounts. The load's runs divide an hour that is only part moved."""
        starts = self.hour_starts()
        by_time = _overlap_s(starts, moved.since, moved.until) / HOUR_S
        ran = sum((_run_kwh(starts, run) for run in runs), np.zeros(HOURS))
        taken = sum((_run_kwh(starts, r, moved.since, moved.until) for r in runs), np.zeros(HOURS))
        kwh = self.account(moved.load) * np.divide(taken, ran, out=by_time, where=ran > 0)
        self.account(moved.load)[:] -= kwh
        self.account(moved.to)[:] += kwh

    def take(self, load: str, run: Run) -> None:
        """Take a run's energy from its load, which leaves it to "other"."""
        kwh = self.account(load)
        kwh -= np.clip(kwh, 0, _run_kwh(self.hour_starts(), run))

    def split(self, appliances: Mapping[str, Sequence[str]], hours: slice = slice(None)) -> Split:
        """Share out some of the hours."""
        accounts = {name: kwh[hours] for name, kwh in self.accounts.items()}
        return split(accounts, appliances, len(range(HOURS)[hours]))

    def account(self, name: str) -> Floats:
        """Return an account, opening it if need be."""
        if name not in self.accounts:
            self.accounts[name] = np.zeros(HOURS)
        return self.accounts[name]
