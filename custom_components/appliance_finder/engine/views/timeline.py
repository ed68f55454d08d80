"""The mains over time, shared out among the appliances, and the patterns that none explains."""

import math
from collections import Counter
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from ..commands import CommandError
from ..loads import Loads
from ..mains.discovery import DURATION_FACTOR, is_worth_clustering
from ..mains.drawn import DRAWN_BINS
from ..mains.mains import Mains
from ..mains.sightings import phase_shares
from ..mains.signal.series import BINS_PER_DAY, bin_at
from ..mains.signal.stretch import Signal, Stretch
from ..mains.steps.uses import Use, load_of, same_power
from ..runs.curves import used_ws
from ..suggestions import verdicts_to_ask
from ..teaching import markable, marks_of, searching_mains
from ..units import BIN_S, DAY_S, Floats32

# The band of the plugs that have none of their own.
PLUGS = "plugs"
MOST_PATTERNS, LEAST_USES, LEAST_SHARE = 4, 3, 0.005
# The hours of the day, in quarters from 23:00.
PARTS_OF_DAY = ("night", "morning", "afternoon", "evening")


@dataclass(frozen=True, slots=True)
class Pattern:
    """Uses of one power and about one length, which no appliance has."""

    power_w: float
    duration_s: float
    count: int
    # Its share of the home's energy, and of the days.
    share: float
    day_share: float
    # When it mostly happens, if it has a usual time.
    part_of_day: str | None
    # The start and end of a typical one.
    example: tuple[float, float]


@dataclass(frozen=True, slots=True)
class Timeline:
    """Mean whole watts, in equal steps from `start` on."""

    start: float
    step_s: float
    # None is unknown.
    total_w: list[int | None]
    # By appliance, and for PLUGS. Together they never exceed the total.
    bands_w: dict[str, list[int]]
    # The time that there is evidence of, and how far that has been shared out.
    first: float
    last: float
    settled: float
    # The name of each phase, if there are any.
    phases: list[str]


@dataclass(frozen=True, slots=True)
class Lessons:
    """What the user has marked, and what it would help most to be told."""

    # For each appliance that can be marked, the start and end of its marks.
    marks: dict[str, list[tuple[float, float]]]
    patterns: list[Pattern]


def timeline(loads: Loads, start: float, end: float, points: int, phase: int | None) -> Timeline:
    """Return a period of the house, or of one phase, in at most about so many points."""
    mains = searching_mains(loads)
    signal, shown = mains.settler.solver.signal, _shown(mains)
    if not (math.isfinite(start) and math.isfinite(end)):
        raise CommandError("bad_stretch")
    first = min(max(bin_at(start), shown.start), shown.stop - 1)
    last = min(max(bin_at(end) + 1, first + 1), shown.stop)
    step = math.ceil((last - first) / points)
    # Steps that are counted from the epoch keep their values while the view moves.
    first, last = first // step * step, -(-last // step) * step
    stretch, bands_w = signal.read(first, last), _in_mains_w(loads, mains, first, last)
    if phase is not None and 0 <= phase < len(signal.phases):
        total_w, known = stretch.phases_w[phase], mains.settler.catalogue.loads
        for load, power_w in bands_w.items():
            shares = phase_shares(known[load].sightings)
            power_w *= 0 if shares is None or len(shares) <= phase else shares[phase]
    else:
        total_w = stretch.mains_w + stretch.plugs_w
        for load, power_w in _on_plugs_w(loads, signal, stretch).items():
            bands_w[load] = bands_w.get(load, 0) + power_w
    seen = np.isfinite(total_w)
    counts, room_w = seen.reshape(-1, step).sum(1), np.nan_to_num(total_w).clip(0)

    def means_w(power_w: Floats32) -> list[int]:
        sums_w = np.where(seen, power_w, 0).reshape(-1, step).sum(1)
        return list((sums_w / counts.clip(1)).round().astype(int).tolist())

    by_owner: dict[str, Floats32] = {}
    for load, power_w in bands_w.items():
        key, kept_w = loads.state.owner(load) or PLUGS, np.minimum(power_w, room_w)
        by_owner[key], room_w = by_owner.get(key, 0) + kept_w, room_w - kept_w
    names = {it.id: it.name or it.id for it in loads.home.sensors}
    return Timeline(
        start=first * BIN_S,
        step_s=step * BIN_S,
        total_w=[it if count else None for it, count in zip(means_w(total_w), counts, strict=True)],
        bands_w={key: means_w(it) for key, it in by_owner.items() if it.any()},
        first=shown.start * BIN_S,
        last=shown.stop * BIN_S,
        settled=mains.settler.settled * BIN_S,
        phases=[names[it] for it in signal.phases],
    )


def lessons(loads: Loads) -> Lessons:
    """Return the marks, and the largest patterns that no appliance has."""
    state = loads.state
    marks = {
        key: [(it.start, it.end) for load in own for it in marks_of(loads, load)]
        for key in state.appliances
        if (own := markable(loads, key))
    }
    return Lessons(marks, _patterns(loads, searching_mains(loads)))


def _shown(mains: Mains) -> range:
    first = mains.settler.solver.signal.first_bin(mains.now - DRAWN_BINS, mains.now)
    return range(first, max(mains.now, first + 1))


def _in_mains_w(loads: Loads, mains: Mains, first: int, last: int) -> dict[str, Floats32]:
    """Return the power of each load in the mains that is part of an appliance."""
    drawn, owned = mains.settler.month(mains.now), loads.state.appliances_by_load()
    return {it: np.nan_to_num(drawn[it].get(first, last)) for it in owned if it in drawn}


def _on_plugs_w(loads: Loads, signal: Signal, stretch: Stretch) -> dict[str, Floats32]:
    """Share out the plugs' sum. Only a lent plug's own bins are kept, so the rest go by runs."""
    first, last, left_w = stretch.start, stretch.end, stretch.plugs_w
    found_w, weights = dict[str, Floats32](), dict[str, Floats32]()
    if (explained := signal.evidence.explained).loads:
        # The stretch counts the loads that follow a state among the plugs.
        owned = sorted(explained.loads.keys() & loads.state.appliances_by_load())
        for load, power_w in explained.shares_w(first, last, owned):
            found_w[load] = np.nan_to_num(power_w).astype(np.float32)
        left_w = (left_w - np.nan_to_num(signal.remainder_w(first, last) - stretch.mains_w)).clip(0)
    for load in (it.load for it in loads.state.plugs.values()):
        lent_w, weight = signal.lent_w(load, first, last), np.zeros_like(left_w)
        found_w[load] = np.minimum(np.nan_to_num(lent_w), left_w)
        left_w = left_w - found_w[load]
        for run in filter(None, (*loads.runs([load]), loads.current(load))):
            bins = stretch.bins(bin_at(run.start), bin_at(run.end) + 1)
            edges = (first + bins.start + np.arange(len(weight[bins]) + 1)) * BIN_S
            weight[bins] += np.diff(used_ws(run, edges))
        weights[load] = weight * np.isnan(lent_w)
    total = sum(weights.values(), np.zeros_like(left_w))
    for load, weight in weights.items():
        found_w[load] += left_w * weight / total.clip(1e-6)
    return found_w | {PLUGS: left_w * (total == 0)}


def _patterns(loads: Loads, mains: Mains) -> list[Pattern]:
    shown = _shown(mains)
    stretch = mains.settler.solver.signal.read(shown.start, shown.stop)
    left_w = stretch.mains_w - sum(_in_mains_w(loads, mains, shown.start, shown.stop).values())
    house_ws = float(np.nansum(stretch.mains_w + stretch.plugs_w)) * BIN_S
    days = max(np.isfinite(left_w).sum() / BINS_PER_DAY, 1)
    # A suggestion has a card of its own.
    named = {*loads.state.appliances_by_load(), *verdicts_to_ask(loads)}

    def is_unexplained(use: Use) -> bool:
        if use.plugged or named & {load_of(use.load or ""), use.claimant}:
            return False
        bins = stretch.bins(bin_at(use.start), bin_at(use.end) + 1)
        return is_worth_clustering(use) and bool(left_w[bins].sum() * BIN_S >= use.energy_ws)

    uses, found = (
        list(filter(is_unexplained, mains.settler.catalogue.history.uses)),
        list[Pattern](),
    )
    while uses and len(found) < MOST_PATTERNS:
        power_w, on_s = np.array([(it.power_w, it.on_s) for it in uses]).T
        alike = np.asarray(same_power(power_w, power_w[:, None]))
        alike &= np.abs(np.log(on_s / on_s[:, None])) <= math.log(DURATION_FACTOR) / 2
        energies_ws = (alike @ (power_w * on_s)) * (alike.sum(1) >= LEAST_USES)
        if energies_ws.max() <= LEAST_SHARE * house_ws:
            break
        members = alike[energies_ws.argmax()]
        group = [use for use, is_in in zip(uses, members, strict=True) if is_in]
        found.append(_pattern(loads, group, energies_ws.max() / house_ws, days))
        uses = [use for use, is_in in zip(uses, members, strict=True) if not is_in]
    return found


def _pattern(loads: Loads, uses: list[Use], share: float, days: float) -> Pattern:
    typical = sorted(uses, key=lambda it: it.energy_ws)[len(uses) // 2]
    hours = (datetime.fromtimestamp(it.start, loads.home.time_zone).hour for it in uses)
    ((part, count),) = Counter(PARTS_OF_DAY[(it + 1) % 24 // 6] for it in hours).most_common(1)
    return Pattern(
        power_w=typical.power_w,
        duration_s=typical.end - typical.start,
        count=len(uses),
        share=share,
        day_share=min(len({it.start // DAY_S for it in uses}) / days, 1),
        part_of_day=part if count > 2 / 3 * len(uses) else None,
        example=(typical.start, typical.end),
    )
