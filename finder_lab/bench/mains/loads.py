"""Scores the mains' suggestions, how soon they come, live starts, and whether the parts add up."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median

import numpy as np

from custom_components.appliance_finder.engine import DAY_S, MINUTE_S, UNKNOWN, WS_PER_KWH, Models
from custom_components.appliance_finder.engine.mains.steps.clustering import PAPER
from finder_tools.replay import Replayed, merge, replay
from finder_tools.table import print_table

from .mixed import START, MixedHome, mixed_homes, recorded
from .rules import MAINS, METERED, finds, uses_in
from .truth import ON_OFF, PULSED, REAL_SHARE, Card, Starts, Truth, cards, live_starts

DAYS = 21
# The paper's rule needs months.
PAPER_DAYS = 75


@dataclass(frozen=True, slots=True)
class Street:
    """A set of mixed homes."""

    name: str
    unseen: bool
    simulated: int
    seeds: range
    runs_paper: bool = False


STREETS = (
    Street("unseen recordings", True, 0, range(100, 106)),
    Street("unseen recordings, 2 simulated", True, 2, range(200, 206), runs_paper=True),
    Street("training recordings, 2 simulated", False, 2, range(300, 304)),
)


@dataclass(frozen=True, slots=True)
class Outcome:
    """What became of one home."""

    cards: list[Card]
    on_off: list[Starts]
    pulsed: list[Starts]
    # How many times each on/off or pulsed load had run when it was found, if it was.
    waits: dict[str, int | None]
    paper_waits: dict[str, int]
    parts_error: float


def print_loads(data: Path, models: Models) -> None:
    """Print the scores of loads in mixed homes."""
    outcomes = {
        street.name: [
            _play(home, models, street.runs_paper)
            for home in mixed_homes(
                recorded(data, street.unseen),
                street.seeds,
                PAPER_DAYS if street.runs_paper else DAYS,
                street.simulated,
            )
        ]
        for street in STREETS
    }
    print_table(
        f"Suggestions from the mains in {DAYS} days (target: 90% real)",
        (
            "Homes mixed from",
            "Homes",
            "Cards",
            "Real",
            "Second cards",
            "Kind right",
            "Not sure",
            "Wrong",
        ),
        (_cards_row(name, street) for name, street in outcomes.items()),
    )
    print_table(
        "Operations before an on/off load is found (target: half the paper's, and at most 20)",
        ("Homes mixed from", "Rule", "Days", "Loads", "Found", "Median", "Mean"),
        (row for name, street in outcomes.items() for row in _wait_rows(name, street)),
    )
    print_table(
        "Live starts over 500 W after a week (target for on/off: 90%, 75%, under 30 s)",
        ("Homes mixed from", "Loads", "Runs", "Precision", "Recall", "Recall by load", "Delay"),
        (
            _live_row(name, loads, [it for home in street for it in getattr(home, loads)])
            for name, street in outcomes.items()
            for loads in ("on_off", "pulsed")
        ),
    )
    worst = max(home.parts_error for street in outcomes.values() for home in street)
    print_table(
        "Appliances, always on and other, against the integral of the mains",
        ("Worst home", "Target"),
        [(f"{worst:.4%}", "0.1%")],
    )


def _play(home: MixedHome, models: Models, runs_paper: bool) -> Outcome:
    end = START + DAYS * DAY_S
    early = MixedHome(
        home.mains.between(START, end),
        {kind: trace.between(START, end) for kind, trace in home.appliances.items()},
    )
    replayed = replay(METERED, merge({MAINS: early.mains}), models)
    truth = Truth.of(early)
    found = cards(truth, replayed)
    waits: dict[str, int | None] = {kind: None for kind in ON_OFF + PULSED if kind in truth.runs}
    for card in sorted(found, key=lambda card: -card.at):
        if card.real and card.owner in waits:
            waits[card.owner] = truth.operations_before(card.owner, card.at)
    return Outcome(
        cards=found,
        on_off=live_starts(truth, replayed, ON_OFF),
        pulsed=live_starts(truth, replayed, PULSED),
        waits=waits,
        paper_waits=_paper_waits(home) if runs_paper else {},
        parts_error=_parts_error(early, replayed),
    )


def _paper_waits(home: MixedHome) -> dict[str, int]:
    truth = Truth.of(home)
    waits: dict[str, int] = {}
    for find in finds(PAPER, uses_in(home.mains)):
        edges = np.arange(START, home.mains.times[-1], MINUTE_S, dtype=np.float64)
        kind, share = truth.owner(np.sum([use.means_w(edges) for use in find.uses], axis=0))
        if share >= REAL_SHARE and kind in ON_OFF + PULSED:
            waits.setdefault(kind, truth.operations_before(kind, find.at))
    return waits


def _parts_error(home: MixedHome, replayed: Replayed) -> float:
    mains = home.mains
    true_kwh = float(mains.values[:-1] @ np.diff(mains.times)) / WS_PER_KWH
    # From what each appliance booked, before the ledger has had a chance to trim it.
    named_kwh = sum(it.power_w.sum() for it in replayed.appliances) * MINUTE_S / WS_PER_KWH
    return float(abs((named_kwh + replayed.always_on_kwh + replayed.other_kwh) / true_kwh - 1))


def _cards_row(name: str, street: Sequence[Outcome]) -> tuple[object, ...]:
    found = [card for home in street for card in home.cards]
    real = [card for card in found if card.real]
    owners = sum(len({card.owner for card in home.cards if card.real}) for home in street)
    right = sum(card.kind == card.owner for card in real)
    unsure = sum(card.kind == UNKNOWN for card in real)
    return (
        name,
        len(street),
        len(found),
        f"{len(real) / len(found):.0%}",
        len(real) - owners,
        right,
        unsure,
        len(real) - right - unsure,
    )


def _wait_rows(name: str, street: Sequence[Outcome]) -> list[tuple[object, ...]]:
    loads = sum(len(home.waits) for home in street)
    both = [(home, kind) for home in street for kind in home.paper_waits if home.waits[kind]]
    waits = {
        ("shipped", DAYS): [n for home in street for n in home.waits.values() if n is not None],
        ("paper's", PAPER_DAYS): [n for home in street for n in home.paper_waits.values()],
        ("shipped, found by both", DAYS): [home.waits[kind] or 0 for home, kind in both],
        ("paper's, found by both", PAPER_DAYS): [home.paper_waits[kind] for home, kind in both],
    }
    return [
        (name, *rule, loads, len(counts), f"{median(counts):.0f}", f"{mean(counts):.0f}")
        for rule, counts in waits.items()
        if counts
    ]


def _live_row(name: str, loads: str, scores: Sequence[Starts]) -> tuple[object, ...]:
    delays_s = [delay_s for score in scores for delay_s in score.delays_s]
    runs = sum(score.runs for score in scores)
    return (
        name,
        loads.replace("_", "/"),
        runs,
        f"{len(delays_s) / max(sum(score.announced for score in scores), 1):.0%}",
        f"{len(delays_s) / runs:.0%}",
        f"{mean(len(score.delays_s) / score.runs for score in scores if score.runs):.0%}",
        f"{median(delays_s):.0f} s" if delays_s else "",
    )
