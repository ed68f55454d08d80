"""Says what kinds a load that switches on and off may be, from the table's usual blocks."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean, median
from typing import Self

from ..kinds import Kind, KindTable, RunStyle
from ..reports import UNKNOWN, Candidate, Verdict
from ..units import DAY_S, HOUR_S, MINUTE_S
from .signature import PULSED_SHARE
from .uses import Use

# Outside a kind's usual range, its likelihood falls off over about 10% in power and 30% in time.
POWER_EDGE = 0.1
TIME_EDGE = 0.25
# The likelihood of a load that is none of the kinds: a little under that of the vaguest kind.
UNKNOWN_DENSITY = 0.04
PROGRAMME_DENSITY = 0.1
# Uses this close together are cycles of a room's or a tank's thermostat.
CYCLE_GAP_S = 20 * MINUTE_S
# The odds on a kind whose manner of running is doubtful, or wrong.
DOUBTFUL = 0.4
WRONG = 0.12
# A kind that switches itself does so at least this often.
CYCLES_PER_DAY = 3.0
# What people switch by hand rests longer than this while they sleep, and is not on for long.
SLEEP_S = 5 * HOUR_S
BY_HAND = ("cooking", "housework")
MOST_BY_HAND_S = 1.5 * HOUR_S
# Nobody does the same chore more often than this, day after day.
CHORES_PER_DAY = 0.8
SURE = 0.85


@dataclass(frozen=True, slots=True)
class _Habits:
    """How a load is used."""

    power_w: float
    # The lengths that the table's blocks might be: whole spells, and time on within them.
    lengths_s: list[float]
    pulsed: bool
    uses_per_day: float
    on_per_day_s: float
    round_the_clock: bool

    @classmethod
    def of(cls, uses: Sequence[Use]) -> Self:
        spells: list[list[Use]] = []
        for use in sorted(uses, key=lambda use: use.start):
            if spells and use.start - spells[-1][-1].end <= min(CYCLE_GAP_S, 3 * use.on_s):
                spells[-1].append(use)
            else:
                spells.append([use])
        days = (spells[-1][-1].end - spells[0][0].start) / DAY_S + 1
        clock_s = sorted(use.start % DAY_S for use in uses)
        rest_s = max(b - a for a, b in pairwise([*clock_s, clock_s[0] + DAY_S]))
        pulsed = sum(len(spell) > 1 or spell[0].pulses > 1 for spell in spells)
        return cls(
            power_w=median(use.power_w for use in uses),
            lengths_s=[spell[-1].end - spell[0].start for spell in spells]
            + [use.on_s / use.pulses for use in uses[: len(spells)]],
            pulsed=pulsed >= PULSED_SHARE * len(spells),
            uses_per_day=len(uses) / days,
            on_per_day_s=sum(use.on_s for use in uses) / days,
            round_the_clock=rest_s < SLEEP_S,
        )


def name_load(uses: Sequence[Use], table: KindTable, odds: Mapping[str, float]) -> Verdict:
    """Return the verdict on a load. `odds` is any other evidence for or against a kind."""
    habits = _Habits.of(uses)
    weights = {
        name: _likelihood(kind, habits) * odds.get(name, 1.0) for name, kind in table.kinds.items()
    }
    for name, kind_odds in odds.items():
        # A programme has no one block, so the other evidence is all that there is.
        if table.kinds[name].block_w is None:
            weights[name] = PROGRAMME_DENSITY * max(kind_odds - 1, 0.0) ** 2
    weights[UNKNOWN] = UNKNOWN_DENSITY
    total = sum(weights.values())
    best = sorted(weights, key=weights.__getitem__, reverse=True)[:3]
    candidates = tuple(Candidate(name, weights[name] / total) for name in best)
    sure = best[0] != UNKNOWN and candidates[0].probability >= SURE
    family = table.kinds[best[0]].family
    of_family = sum(w for name, w in weights.items() if table.kinds[name].family == family)
    knows_family = not sure and best[0] != UNKNOWN and of_family / total >= SURE
    return Verdict(candidates, sure, family if knows_family else None, ready=True)


def _likelihood(kind: Kind, habits: _Habits) -> float:
    if kind.block_w is None or kind.block_s is None:
        return 0.0
    times = [_density(length_s, kind.block_s, TIME_EDGE) for length_s in habits.lengths_s]
    # A narrow range that holds only some of the uses must not win by its narrowness.
    held = fmean(times) / max(max(times), 1e-300)
    return (
        _density(habits.power_w, kind.block_w, POWER_EDGE)
        * fmean(times)
        * held
        * _manner(kind, habits)
    )


def _density(value: float, usual: tuple[float, float], edge: float) -> float:
    """Return a density over the logarithm that is flat in the usual range, with soft edges."""
    low, high = usual
    outside = max(math.log(low / value), math.log(value / high), 0.0)
    width = math.log(high / low) + edge * math.sqrt(math.tau)
    return math.exp(-((outside / edge) ** 2) / 2) / width


def _manner(kind: Kind, habits: _Habits) -> float:
    cycles = habits.uses_per_day >= CYCLES_PER_DAY
    if kind.family == "cooling":
        return float(cycles and habits.round_the_clock)
    if kind.runs is RunStyle.CYCLING:
        return 1.0 if cycles else DOUBTFUL
    odds = DOUBTFUL if kind.family == "housework" and habits.uses_per_day > CHORES_PER_DAY else 1.0
    if kind.family in BY_HAND and (habits.round_the_clock or habits.on_per_day_s > MOST_BY_HAND_S):
        odds *= WRONG * DOUBTFUL
    if kind.runs is RunStyle.PULSED:
        return odds * (1.0 if habits.pulsed else DOUBTFUL)
    return odds * (WRONG if habits.pulsed else 1.0)
