"""Scores how the engine tells known appliances apart, and notices swaps and moves."""

from collections import Counter
from collections.abc import Callable, Hashable
from pathlib import Path

import numpy as np
from river.base import DriftDetector
from river.drift import ADWIN, PageHinkley
from river.forest import AMFClassifier

from custom_components.appliance_finder.engine import (
    DAY_S,
    HOUR_S,
    Engine,
    Home,
    Models,
    NamePlug,
    Role,
    Sensor,
    Suggestion,
)
from custom_components.appliance_finder.engine.plugs.features import Activity
from custom_components.appliance_finder.engine.plugs.known import Known
from custom_components.appliance_finder.engine.plugs.learner import Learner
from custom_components.appliance_finder.engine.plugs.profile import Change, Day
from finder_tools.replay import merge
from finder_tools.table import print_table
from finder_tools.trace import Trace

from ...train.plugs.folds import folds, without
from ...train.plugs.likeness import fit_likeness
from ...train.plugs.samples import SEED, Subject
from ..weeks import START, Fold, Week, end_to_end, longest_recordings

AMONG = 12
HOMES_A_FOLD = 60
LEARNT_DAYS = 3
WATCHED_DAYS = 14
# river's detectors, set for a few days of likeness. Page-Hinkley's is the best of 15 settings here.
DETECTORS: dict[str, Callable[[], DriftDetector]] = {
    "PageHinkley": lambda: PageHinkley(min_instances=2, delta=1, threshold=6, mode="down"),
    "ADWIN": lambda: ADWIN(clock=1, min_window_length=1, grace_period=1),
}


def report(data: Path, training: list[Subject], held_out: list[Fold]) -> None:
    """Print the scores. Each appliance is cut from a single recording, with at least two days."""
    every = [week for week in longest_recordings(data, WATCHED_DAYS) if len(week.days) > 1]
    moves: Counter[str] = Counter()
    swaps: Counter[str] = Counter()
    drifts: list[tuple[list[float], list[float]]] = []
    alarms = days = 0
    for fold, models in held_out:
        used = [
            w for w in every if w.appliance in fold and w.described[0].activity is Activity.USED
        ]
        moves += _moves(used, models)
        long = [week for week in used if len(week.days) >= 2 * LEARNT_DAYS]
        for old, new in zip(long, long[1:] + long[:1], strict=True):
            swaps[_swap(old, new, models)] += 1
            drifts.append(_likenesses(old, new, models))
            question = _first_question(old.kind, old.days, models)
            alarms += question is not None
            days += len(old.days) - LEARNT_DAYS
    baseline, ours = _among(every, training)
    print_table(
        "Telling appliances apart",
        ["Score", "Result", "Target"],
        [
            [f"Recognised among {AMONG} after one day", ours, "95%"],
            ["The same, by river's AMFClassifier", baseline, ""],
            *(
                [f"Moved after one day: {name}", f"{n} of {moves.total()}", ""]
                for name, n in moves.most_common()
            ),
            *(
                [f"Swapped after three days: {name}", f"{n} of {swaps.total()}", ""]
                for name, n in swaps.most_common()
            ),
            ["Not swapped, but asked about", f"{alarms} of {swaps.total()}, in {days} days", ""],
        ],
    )
    print_table(
        "river's drift detectors on the same days",
        ["Detector", "Swaps not noticed", "Not swapped, but flagged"],
        [
            [
                name,
                sum(not _drifts(new_detector(), swapped) for swapped, _ in drifts),
                sum(_drifts(new_detector(), same) for _, same in drifts),
            ]
            for name, new_detector in DETECTORS.items()
        ],
    )


def _likenesses(old: Week, new: Week, models: Models) -> tuple[list[float], list[float]]:
    """Return how like the appliance's first days each next one is, with a swap and without."""
    known, model, first = Known(old.kind), models.plug_forest, []
    own, other = ([day.heard_by(models.plug_network) for day in it.described] for it in (old, new))
    for day in own[:LEARNT_DAYS]:
        if known.examples:
            first.append(known.likeness(model, day))
        known.learn(day)
    return (
        first + [known.likeness(model, day) for day in other[-LEARNT_DAYS:]],
        first + [known.likeness(model, day) for day in own[LEARNT_DAYS:]],
    )


def _drifts(detector: DriftDetector, likenesses: list[float]) -> bool:
    for likeness in likenesses:
        detector.update(likeness)
        if detector.drift_detected:
            return True
    return False


def _among(every: list[Week], training: list[Subject]) -> list[str]:
    """Teach both classifiers a day each of twelve appliances, and show another."""
    rng, hits = np.random.default_rng(SEED), []
    for fold in folds({week.appliance: week.kind for week in every}, 5):
        model = fit_likeness(without(training, fold))
        unseen = [week for week in every if week.appliance in fold]
        for _ in range(HOMES_A_FOLD):
            known, later, trees = {}, {}, AMFClassifier(seed=SEED)
            for week in (unseen[index] for index in rng.choice(len(unseen), AMONG, replace=False)):
                first, second = sorted(rng.choice(len(week.days), 2, replace=False))
                known[week.appliance] = Known(week.kind)
                known[week.appliance].learn(week.described[first])
                trees.learn_one(_named(week.described[first]), week.appliance)
                later[week.appliance] = week.described[second]
            learner = Learner()
            learner.learn(known, model)
            hits += [
                (trees.predict_one(_named(day)) == name, learner.identify(known, [day]) == name)
                for name, day in later.items()
            ]
    return [f"{share:.1%}" for share in np.mean(hits, axis=0)]


def _named(day: Day) -> dict[Hashable, float]:
    return dict(enumerate(day.features.tolist()))


def _moves(home: list[Week], models: Models) -> Counter[str]:
    """Name each appliance on a plug, and after a day move them all to plugs that were empty."""
    traces = {week.appliance: end_to_end(week.days[1:2]) for week in home if len(week.days) > 2}
    home = [week for week in home if week.appliance in traces]
    traces |= {f"new {week.appliance}": end_to_end(week.days[2:5], START + DAY_S) for week in home}
    engine = Engine(Home(tuple(Sensor(plug, Role.PLUG) for plug in traces)), models)
    engine.advance(START)
    ids = {
        f"new {week.appliance}": engine.command(NamePlug(week.appliance, week.kind))
        for week in home
    }
    asked = _questions(engine, traces, 1 + LEARNT_DAYS)
    return Counter(
        "not recognised"
        if plug not in asked
        else "recognised"
        if asked[plug][0].moved == key
        else "taken for another"
        for plug, key in ids.items()
    )


def _swap(old: Week, new: Week, models: Models) -> str:
    change = _first_question(old.kind, old.days[:LEARNT_DAYS] + new.days[-LEARNT_DAYS:], models)
    if change is None:
        return "not noticed within three days"
    first = new.described[-LEARNT_DAYS]
    began = START + LEARNT_DAYS * DAY_S + first.first_use - first.start
    return (
        "noticed, to the hour"
        if abs(change.since - began) <= HOUR_S
        else "noticed, at another time"
    )


def _first_question(kind: str, days: tuple[Trace, ...], models: Models) -> Change | None:
    engine = Engine(Home((Sensor("plug", Role.PLUG),)), models)
    engine.advance(START)
    engine.command(NamePlug("plug", kind))
    asked = _questions(engine, {"plug": end_to_end(days)}, len(days))
    return asked["plug"][1] if asked else None


def _questions(
    engine: Engine, traces: dict[str, Trace], days: int
) -> dict[str, tuple[Suggestion, Change]]:
    """Return the first question that is raised about each plug, until the last day is over."""
    readings = merge(traces)
    times = np.array([reading[0] for reading in readings])
    asked: dict[str, tuple[Suggestion, Change]] = {}
    for hour in np.arange(START, START + days * DAY_S + HOUR_S, HOUR_S).tolist():
        first, last = np.searchsorted(times, [hour, hour + HOUR_S])
        engine.feed(readings[first:last])
        engine.advance(hour + HOUR_S)
        for each in engine.suggestions():
            if each.plug and (change := engine.change(each.plug)):
                asked.setdefault(each.plug, (each, change))
    return asked
