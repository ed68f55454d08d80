"""Hourly energy for every load, kept for as long as it can be revised."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from .reports import ALWAYS_ON, HOUSE, OTHER, Booked, Moved, Run, Solved
from .runs.curves import used_by_hours_ws, used_ws
from .units import BIN_S, BINS_PER_HOUR, HOUR_S, QUARTER_S, WS_PER_KWH, Floats, Floats32, floor_to

# Thirty days, and the one in progress.
HOURS = 31 * 24
QUARTERS = 4
_QUARTER_BINS = BINS_PER_HOUR // QUARTERS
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


def spread(kwh: Floats, timing: Floats) -> Floats:
    """Divide each hour's energy among its quarters as a row of `timing` does, or else evenly."""
    weights = timing.reshape(-1, QUARTERS).clip(0) + 1e-12
    quarters: Floats = weights * (kwh / (weights @ np.ones(QUARTERS)))[:, None]
    return quarters.ravel()


def split_quarters(
    hours: Split, timing: Mapping[str, Floats], appliances: Mapping[str, Sequence[str]]
) -> dict[str, Floats]:
    """Return the parts by quarter, given each account's energy by quarter."""
    nothing = np.zeros(QUARTERS * len(hours.total))

    def timed(*names: str) -> Floats:
        return sum((timing[name].ravel() for name in names if name in timing), nothing)

    parts = {key: spread(hours.appliances[key], timed(*own)) for key, own in appliances.items()}
    parts[ALWAYS_ON] = spread(hours.always_on, timed(ALWAYS_ON))
    total = spread(hours.total, np.maximum(timed(HOUSE), timed(PLUGS)))
    return parts | {OTHER: spread(hours.other, total - sum(parts.values()))}


def run_kwh(edges: Floats, run: Run) -> Floats:
    """Return what a run used between edges that include each full hour within it."""
    hours = np.floor(edges[:-1] / HOUR_S).astype(int) - int(edges[0] // HOUR_S)
    drawn = np.diff(used_ws(run, edges)) + 1e-9 * np.diff(edges.clip(run.start, run.end))
    exact = np.bincount(hours, np.diff(used_by_hours_ws(run, edges)))
    kwh: Floats = drawn * (exact / np.bincount(hours, drawn).clip(1e-18))[hours] / WS_PER_KWH
    return kwh


def _shifted[Row: (Floats, Floats32)](row: Row, hours: int) -> Row:
    """Return a row as a ledger that starts that many hours later would have it."""
    new = np.zeros_like(row[: abs(hours)])
    return np.concatenate([row[len(new) :], new] if hours >= 0 else [new, row[: HOURS - len(new)]])


def _overlap_s(starts: Floats, start: float, end: float) -> Floats:
    return np.clip(end - starts, 0, HOUR_S) - np.clip(min(start, end) - starts, 0, HOUR_S)


def _run_kwh(starts: Floats, run: Run) -> Floats:
    """Return what a run used in each hour."""
    used_ws: Floats = np.diff(used_by_hours_ws(run, np.append(starts, starts[-1] + HOUR_S)))
    return used_ws / WS_PER_KWH


def _share_inside(starts: Floats, run: Run, moved: Moved) -> Floats:
    """Return how much of a run's time in each hour is moved."""
    whole_s = _overlap_s(starts, run.start, run.end)
    inside_s = _overlap_s(starts, max(run.start, moved.since), min(run.end, moved.until))
    shares: Floats = inside_s / whole_s.clip(1e-9)
    return shares


@dataclass(slots=True)
class Ledger:
    """One array of kWh per account. The last element is the hour in progress."""

    start: float = 0.0
    accounts: dict[str, Floats] = field(default_factory=dict)
    # For how many seconds of each hour the house, and each load on a plug, was measured. Where
    # that is none, its energy is unknown and not zero.
    seen_s: dict[str, Floats] = field(default_factory=dict)
    # For prices, a row for each hour with the kWh of its quarters. They only divide the hour's
    # energy, so whatever corrects the hour alone leaves its cost right too.
    timing: dict[str, Floats32] = field(default_factory=dict)

    def hour_starts(self) -> Floats:
        """Return when each element's hour begins."""
        return self.start + HOUR_S * np.arange(HOURS)

    def advance(self, now: float) -> None:
        """Make room for the hour that holds now, dropping old hours and empty accounts."""
        start = floor_to(now, HOUR_S) - (HOURS - 1) * HOUR_S
        if shift := round((start - self.start) / HOUR_S):
            self.start = start
            self.accounts, self.seen_s = (
                {name: moved for name, row in rows.items() if (moved := _shifted(row, shift)).any()}
                for rows in (self.accounts, self.seen_s)
            )
            self.timing = {
                name: _shifted(it, shift)
                for name, it in self.timing.items()
                if name in self.accounts
            }

    def see(self, name: str, time: float, seconds: float) -> None:
        """Note that an account was measured, in the hour that holds a time."""
        if name not in self.seen_s:
            self.seen_s[name] = np.zeros(HOURS)
        self.seen_s[name][int((time - self.start) // HOUR_S)] += seconds

    def unsee(self, name: str, since: float) -> None:
        """Note that an account has not really been measured since a time."""
        before_s = _overlap_s(self.hour_starts(), -np.inf, since)
        if name in self.seen_s:
            self.seen_s[name] = np.minimum(self.seen_s[name], before_s)
        kwh = self.account(name)
        # Rounding may leave a trace of what was taken back.
        kwh[(before_s == 0) & (kwh < 1e-9)] = 0.0

    def seen(self, name: str) -> NDArray[np.bool_]:
        """Return the hours of which anything is known for an account."""
        nothing = np.zeros(HOURS)
        return (self.seen_s.get(name, nothing) > 0) | (self.accounts.get(name, nothing) > 0)

    def part(self, since: float, until: float, later_s: float = 0.0) -> Ledger:
        """Return the hours that begin in a period, as if they had come that much later."""
        starts = self.hour_starts()
        inside = (starts >= since) & (starts < until)
        accounts, seen_s = (
            {name: row * inside for name, row in rows.items()}
            for rows in (self.accounts, self.seen_s)
        )
        timing = {name: it * inside[:, None] for name, it in self.timing.items()}
        return Ledger(self.start + later_s, accounts, seen_s, timing)

    def add(self, other: Ledger) -> None:
        """Add the hours of another ledger, as far as they fit."""
        shift = round((self.start - other.start) / HOUR_S)
        for own, others in ((self.accounts, other.accounts), (self.seen_s, other.seen_s)):
            for name, row in others.items():
                own[name] = own.get(name, 0.0) + _shifted(row, shift)
        for name, quarters in other.timing.items():
            self._timing(name)[:] += _shifted(quarters, shift).ravel()

    def take_timing(self, other: Ledger) -> None:
        """Take the quarters of the hours that another ledger, with the same start, knows better."""
        for name in other.timing.keys() & self.accounts.keys():
            own, theirs = self._timing(name).reshape(-1, QUARTERS), other.timing[name]
            own_miss, their_miss = (np.abs(it.sum(1) - self.accounts[name]) for it in (own, theirs))
            own[their_miss < own_miss] = theirs[their_miss < own_miss]

    def book(self, booked: Booked) -> None:
        """Add power to an account, each bin in its own hour."""
        first = round((booked.start - self.start) / BIN_S)
        power_w = booked.power_w[max(-first, 0) : HOURS * BINS_PER_HOUR - first]
        first, kwh, timing = max(first, 0), self.account(booked.load), self._timing(booked.load)
        for at in (
            range(-(first % _QUARTER_BINS), len(power_w), _QUARTER_BINS) if len(power_w) else ()
        ):
            used_kwh = float(power_w[max(at, 0) : at + _QUARTER_BINS].sum()) * (BIN_S / WS_PER_KWH)
            kwh[(first + at) // BINS_PER_HOUR] += used_kwh
            timing[(first + at) // _QUARTER_BINS] += used_kwh

    def revise(self, solved: Solved) -> None:
        """Set an account's hours. One of which the evidence lacks a part can only rise."""
        bins = round((solved.start - self.start) / BIN_S) + np.arange(len(solved.power_w))
        known = np.isfinite(solved.power_w) & (bins >= 0) & (bins < HOURS * BINS_PER_HOUR)
        hours = bins[known] // BINS_PER_HOUR
        new_kwh = np.bincount(hours, solved.power_w[known], HOURS) * (BIN_S / WS_PER_KWH)
        known_s = np.bincount(hours, minlength=HOURS) * BIN_S
        whole = (known_s > 0) & (known_s >= self.seen_s.get(HOUSE, HOUR_S) - 2 * BIN_S)
        kwh = self.account(solved.load)
        quarters_w = np.bincount(
            bins[known] // _QUARTER_BINS, solved.power_w[known], HOURS * QUARTERS
        )
        is_set = (whole | (new_kwh > kwh)).repeat(QUARTERS)
        self._timing(solved.load)[is_set] = quarters_w[is_set] * (BIN_S / WS_PER_KWH)
        kwh[:] = np.where(whole, new_kwh, np.maximum(kwh, new_kwh))

    def move(self, moved: Moved, runs: Sequence[Run]) -> None:
        """Move energy between accounts. The load's runs divide an hour that is only part moved."""
        starts = self.hour_starts()
        by_time = _overlap_s(starts, moved.since, moved.until) / HOUR_S
        ran = sum((_run_kwh(starts, run) for run in runs), np.zeros(HOURS))
        taken = sum(
            (_run_kwh(starts, run) * _share_inside(starts, run, moved) for run in runs),
            np.zeros(HOURS),
        )
        kwh = self.account(moved.load) * np.divide(taken, ran, out=by_time, where=ran > 0)
        edges = self._quarter_edges()
        inside = np.diff(edges.clip(moved.since, max(moved.since, moved.until))) / QUARTER_S
        self._move_timing(moved.load, moved.to, spread(kwh, self._timing(moved.load) * inside))
        self.account(moved.load)[:] -= kwh
        self.account(moved.to)[:] += kwh
        if moved.load in self.seen_s:
            seen_s = self.seen_s[moved.load] * _overlap_s(starts, moved.since, moved.until) / HOUR_S
            self.seen_s[moved.to] = np.maximum(self.seen_s.get(moved.to, 0.0), seen_s)

    def take(self, load: str, run: Run) -> None:
        """Take a run's energy from its load, which leaves it to "other"."""
        kwh, wanted = self.account(load), _run_kwh(self.hour_starts(), run)
        taken = np.clip(kwh, 0, wanted)
        self._move_timing(load, None, run_kwh(self._quarter_edges(), run))
        # What one of its hours does not have was used in another.
        spare = np.maximum(kwh - taken, 0) * (wanted > 0)
        kwh -= taken + spare * min((wanted - taken).sum() / max(spare.sum(), 1e-12), 1)

    def split(self, appliances: Mapping[str, Sequence[str]], hours: slice = slice(None)) -> Split:
        """Share out some of the hours."""
        accounts = {name: kwh[hours] for name, kwh in self.accounts.items()}
        return split(accounts, appliances, len(range(HOURS)[hours]))

    def by_quarter(self, loads: Sequence[str]) -> Floats:
        """Return what some loads used together in each quarter of an hour."""
        kwh, timing = np.zeros(HOURS), np.zeros((HOURS, QUARTERS))
        for load in loads:
            kwh += self.accounts.get(load, 0.0)
            timing += self.timing.get(load, 0.0)
        return spread(kwh.clip(0), timing)

    def split_quarters(self, appliances: Mapping[str, Sequence[str]]) -> dict[str, Floats]:
        """Share out the quarters, by appliance, always-on and other."""
        timing = {name: it.astype(float) for name, it in self.timing.items()}
        return split_quarters(self.split(appliances), timing, appliances)

    def _quarter_edges(self) -> Floats:
        return self.start + QUARTER_S * np.arange(HOURS * QUARTERS + 1)

    def _timing(self, name: str) -> Floats32:
        """Return an account's quarters in one row, opening them if need be."""
        if name not in self.timing:
            self.timing[name] = np.zeros((HOURS, QUARTERS), np.float32)
        return self.timing[name].reshape(-1)

    def _move_timing(self, load: str, to: str | None, kwh: Floats) -> None:
        self._timing(load)[:] = (self._timing(load) - kwh).clip(0)
        if to:
            self._timing(to)[:] += kwh

    def account(self, name: str) -> Floats:
        """Return an account, opening it if need be."""
        if name not in self.accounts:
            self.accounts[name] = np.zeros(HOURS)
        return self.accounts[name]
