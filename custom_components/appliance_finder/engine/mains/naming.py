"""Says what kinds a load that switches on and off may be, from the table's usual blocks."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean, median
from typing import Self

from ..kinds import Kind, KindTable, RunStyle
from ..reports import UNKNOWN, Candidate, Verdict
from ..units import DAY_S, HOUR_S, MINUTE_S, WS_PER_KWH
from .magnetron import sags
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
# A boil takes this much, from a large mug to a full jug. Only part of the table's block does.
BOIL_KWH, BOIL_ODDS = (0.05, 0.22), 1.5
# The odds on a microwave if the load plainly sags as a magnetron does, or plainly does not.
SAG_ODDS = {True: 5.0, None: 1.0, False: DOUBTFUL}
# A starting motor overshoots by this share of its power. A meter catches that only now and then.
SURGE, SURGING_SHARE = 0.25, 0.15
# Cooking that takes longer than this is held at its heat by a thermostat, which rests only briefly.
SLOW_COOKING_S = 4 * MINUTE_S
SURE = 0.85


@dataclass(frozen=True, slots=True)
class _Habits:
    """How a load is used."""

    power_w: float
    # The lengths that the table's blocks might be: whole spells, and time on within them.
    lengths_s: list[float]
    # Whether it pauses within a spell, and whether it does so within a use.
    pulsed: bool
    pulsed_briefly: bool
    use_kwh: float
    surges: bool
    sags: bool | None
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
        surging = sum(use.on.surge_w > SURGE * use.power_w for use in uses)
        return cls(
            power_w=median(use.power_w for use in uses),
            lengths_s=[spell[-1].end - spell[0].start for spell in spells]
            + [use.on_s / use.pulses for use in uses[: len(spells)]],
            pulsed=pulsed >= PULSED_SHARE * len(spells),
            pulsed_briefly=sum(use.pulses > 1 for use in uses) >= PULSED_SHARE * len(uses),
            use_kwh=median(use.energy_ws for use in uses) / WS_PER_KWH,
            surges=surging >= max(2, SURGING_SHARE * len(uses)),
            sags=sags(uses),
            uses_per_day=len(uses) / days,
            on_per_day_s=sum(use.on_s for use in uses) / days,
            round_the_clock=rest_s < SLEEP_S,
        )


def name_load(uses: Sequence[Use], table: KindTable, odds: Mapping[str, float]) -> Verdict:
    """Return the verdict on a load. `odds` is any other evidence for or against a kind."""
    habits = _Habits.of(uses)
    weights = {
        name: _likelihood(kind, habits) * _workings(name, kind, habits) * odds.get(name, 1.0)
        for name, kind in table.kinds.items()
    }
    for name, kind_odds in odds.items():
        # A programme has no one block, so the other evidence is all that there is.
        if table.kinds[name].block_w is None:
            weights[name] = PROGRAMME_DENSITY * max(kind_odds - 1, 0.0) ** 2
    weights[UNKNOWN] = UNKNOWN_DENSITY
    total = sum(weights.values())
    candidates = _candidates({name: weight / total for name, weight in weights.items()})
    best = candidates[0].kind
    sure = best != UNKNOWN and candidates[0].probability >= SURE
    family = table.kinds[best].family
    of_family = sum(w for name, w in weights.items() if table.kinds[name].family == family)
    knows_family = not sure and best != UNKNOWN and of_family / total >= SURE
    return Verdict(candidates, sure, family if knows_family else None, ready=True)


def best_guess(verdict: Verdict) -> str:
    """Return the likeliest kind that has a name, even if `unknown` comes first."""
    return next(it.kind for it in verdict.candidates if it.kind != UNKNOWN)


def _candidates(chances: Mapping[str, float]) -> tuple[Candidate, ...]:
    """Return the three likeliest. `unknown` leads if neither of the best two is the best bet."""
    ranked = [Candidate(it, chances[it]) for it in sorted(chances, key=lambda it: -chances[it])]
    first, second, *_ = (candidate for candidate in ranked if candidate.kind != UNKNOWN)
    neither = 1 - first.probability - second.probability
    if neither > first.probability:
        return Candidate(UNKNOWN, neither), first, second
    return tuple(ranked[:3])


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


def _workings(name: str, kind: Kind, habits: _Habits) -> float:
    """Return the odds on a kind, by what is inside it."""
    has_motor = kind.runs is RunStyle.CYCLING or name == "vacuum"
    odds = WRONG if habits.surges and not has_motor else 1.0
    if name == "microwave":
        return odds * SAG_ODDS[habits.sags]
    if name == "kettle":
        return odds * (BOIL_ODDS if BOIL_KWH[0] <= habits.use_kwh <= BOIL_KWH[1] else WRONG)
    cooks_slowly = kind.family == "cooking" and kind.block_s and kind.block_s[0] >= SLOW_COOKING_S
    return odds * (DOUBTFUL if cooks_slowly and not habits.pulsed_briefly else 1.0)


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
    by_hand = kind.family in BY_HAND or (kind.family == "water" and kind.runs is RunStyle.BURST)
    if by_hand and (habits.round_the_clock or habits.on_per_day_s > MOST_BY_HAND_S):
        odds *= WRONG * DOUBTFUL
    if kind.runs is RunStyle.PULSED:
        return odds * (1.0 if habits.pulsed else DOUBTFUL)
    return odds * (WRONG if habits.pulsed else 1.0)
