"""Scores the events of every card in whole simulated homes, the large loads' among them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from custom_components.appliance_finder.engine import DAY_S, MINUTE_S, EventType, Models
from custom_components.appliance_finder.engine.mains.spans import (
    RUN_SHAPES,
    energy_f1,
    run_mask,
    spans,
)
from custom_components.appliance_finder.engine.units import BIN_S
from finder_tools.replay import merge, replay
from finder_tools.table import print_table

from ...train.mains.homes import START, SimulatedHome
from .ablation import new_homes

HOMES, SEED = 30, 104_729
# A start counts if it is announced during its run, or this soon after a short one.
LATE_S = 2 * MINUTE_S
WARNINGS = (EventType.OVERDUE, EventType.RUNNING_LONG)


def print_events(data: Path, models: Models) -> None:
    """Print, by kind, how many runs were announced, and how many warnings no fault had caused."""
    counts = defaultdict[str, Counter[str]](Counter)
    for home in new_homes(data, SEED, HOMES):
        for kind, own in counted(home, models):
            counts[kind].update(own)
    print_table(
        f"Events in {HOMES} new simulated homes, from when each card was offered",
        ("Kind", "Cards", "Days", "Runs", "Announced", "Starts that are real", *WARNINGS),
        [_row(kind, counts[kind]) for kind in RUN_SHAPES if counts[kind]["runs"]],
    )


def _row(kind: str, it: Counter[str]) -> tuple[object, ...]:
    shares = it["announced"] / it["runs"], it["real"] / max(it["starts"], 1)
    seen = it["cards"], round(it["minutes"] * MINUTE_S / DAY_S), it["runs"]
    return kind, *seen, *(f"{share:.0%}" for share in shares), *(it[type_] for type_ in WARNINGS)


def counted(home: SimulatedHome, models: Models) -> Iterator[tuple[str, dict[str, int]]]:
    """Yield the kind and the counts of each appliance that has a card, or several."""
    replayed = replay(home.home, merge(home.readings), models)
    truths_w = np.array([it.means_w(MINUTE_S) for it in home.appliances])
    cards = defaultdict(list)
    for card in (it for it in replayed.appliances if it.source == "mains" and not it.entity):
        power_w = np.resize(card.power_w, truths_w.shape[1])
        # By overlap alone, a heat pump that never stops would own every card.
        owner = int(np.argmax([energy_f1(power_w, it) for it in truths_w]))
        if np.minimum(truths_w[owner], power_w).sum() > power_w.sum() / 2:
            cards[owner].append(card)
    for owner, own in cards.items():
        if (shape := RUN_SHAPES.get(kind := home.appliances[owner].kind)) is None:
            continue
        since, keys = min(it.suggested_at for it in own), {it.key for it in own}
        events = [it for it in replayed.events if it.appliance in keys]
        running = run_mask(home.appliances[owner].means_w(BIN_S).astype(np.float32), shape)
        runs = START + BIN_S * np.reshape(spans(running, 0), (-1, 2))
        starts = np.array([it.at for it in events if it.type is EventType.STARTED])
        inside = (runs[:, :1] <= starts) & (starts <= runs[:, 1:] + LATE_S)
        later = runs[:, 0] >= since
        yield (
            kind,
            Counter(it.type for it in events if it.type in WARNINGS)
            | Counter(
                cards=len(own),
                minutes=round((START - since) / MINUTE_S) + truths_w.shape[1],
                runs=int(later.sum()),
                announced=int(inside[later].any(1).sum()),
                starts=len(starts),
                real=int(inside.any(0).sum()),
            ),
        )
