"""Shows what is lost without each of the rules around the models."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import islice
from pathlib import Path
from statistics import mean
from typing import Any
from unittest.mock import patch

import numpy as np

from custom_components.appliance_finder.engine import (
    DAY_S,
    MINUTE_S,
    Engine,
    Floats,
    Models,
    Recall,
)
from custom_components.appliance_finder.engine.mains import (
    discovery,
    judging,
    settler,
    solver,
)
from custom_components.appliance_finder.engine.mains.catalogue import Catalogue, Load
from custom_components.appliance_finder.engine.mains.spans import energy_f1
from custom_components.appliance_finder.engine.mains.track import Share
from finder_tools.record import Record
from finder_tools.replay import merge
from finder_tools.table import print_table

from ...train.mains.homes import START, SimulatedHome, simulated_home

HOMES = 30
# No model and no rule was made with homes of this seed in view.
SEED = 7919


def _without(owner: object, name: str, stand_in: Any) -> AbstractContextManager[Any]:
    return patch.object(owner, name, stand_in)


def _rules() -> Iterator[tuple[str, AbstractContextManager[Any]]]:
    """Yield each rule's name, and what switches it off."""
    yield "Nothing", nullcontext()
    yield "Telling the network each kind's level", _without(Load, "learn_level", lambda _: None)
    yield "A second opinion on the kinds", _without(solver.Solver, "sharpened", lambda *it: it[-1])
    yield "Plain uses overrule the follower", _without(Share, "with_uses", lambda *it: it[0])
    yield "A cluster waits for a network", _without(discovery, "_is_awaited", lambda *_: False)
    yield "Clusters that go together are one", _without(discovery, "_go_together", lambda *_: False)
    yield "Bands of power are tried", _without(discovery, "BANDS", 0)
    yield "A flat use is no microwave's", _without(Catalogue, "rules_out", lambda *_: False)
    yield "A new microwave is sought boldly", _without(solver, "SEEKING_BOLDNESS", {})
    yield "A second one is less likely", _without(judging, "SECOND_ODDS", 1.0)
    yield "A network's claim names a cluster", _without(judging, "CLAIM_ODDS", 0.0)
    yield (
        "Clouds and plugs are no evidence",
        _without(settler.Settler, "is_evidence", lambda *_: True),
    )


def print_ablation(data: Path, models: Models) -> None:
    """Print the scores of new simulated homes, with one rule switched off at a time."""
    homes = list(new_homes(data, SEED, HOMES))
    rows = []
    for name, switched_off in _rules():
        with switched_off:
            scores, cards = zip(*(_score(it, models) for it in homes), strict=True)
        real, right = np.array([card for home in cards for card in home]).T
        rows.append((name, f"{mean(scores):.3f}", real.sum(), (~real).sum(), right.sum()))
    print_table(
        f"{HOMES} new simulated homes, without one rule at a time",
        ("Left out", "Whole-home F1", "Real cards", "False cards", "Of the right kind"),
        rows,
    )


def new_homes(data: Path, seed: int, count: int) -> Iterator[SimulatedHome]:
    """Yield homes that are simulated throughout, so that all their appliances are labelled."""
    rng = np.random.default_rng(seed)
    made = (simulated_home(rng, data) for _ in range(10 * count))
    return islice((it for it in made if it.complete_kinds is None and it.appliances), count)


def _score(home: SimulatedHome, models: Models) -> tuple[float, list[tuple[bool, bool]]]:
    """Return a home's whole-home F1, and whether each card is real and of the right kind."""
    truths_w = np.array([it.means_w(MINUTE_S) for it in home.appliances])
    found_w, cards = np.zeros_like(truths_w), []
    for kind, power_w in _cards(home, models, truths_w.shape[1]):
        shared = np.minimum(truths_w, power_w).sum(1)
        found_w[owner := shared.argmax()] += power_w
        is_real = bool(shared[owner] > power_w.sum() / 2)
        cards.append((is_real, is_real and kind == home.appliances[owner].kind))
    return energy_f1(found_w, truths_w), cards


def _cards(home: SimulatedHome, models: Models, minutes: int) -> list[tuple[str, Floats]]:
    """Return each card's likeliest kind and its power, when the home's days are read as history."""
    engine, readings, record = Engine(home.home, models), merge(home.readings), Record(START)
    engine.advance(START)
    engine.command(Recall({}, readings[-1][0] + DAY_S))
    for event in (*engine.feed(readings), *engine.conclude()):
        record.take(event)
    return [
        (it.kind, np.concatenate(list(record.minutes_w([it.id], range(minutes)))))
        for it in engine.suggestions()
        if it.id.startswith("mains:")
    ]
