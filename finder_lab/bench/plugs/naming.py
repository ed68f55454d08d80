"""Scores the naming of appliances that the models have never seen, through the engine."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from custom_components.appliance_finder.engine import (
    DAY_S,
    HOUR_S,
    REVIEW_S,
    Candidate,
    Engine,
    Home,
    Models,
    Role,
    Sensor,
    Suggested,
    Verdict,
)
from custom_components.appliance_finder.engine.plugs.chances import OTHER
from custom_components.appliance_finder.engine.plugs.profile import QUIET_S
from custom_components.appliance_finder.models import load_models
from finder_tools.replay import merge
from finder_tools.simulate.odd import ODD_PROGRAMMES, odd_machine
from finder_tools.table import print_table
from finder_tools.trace import Trace

from ...train.plugs.samples import first_days
from ...train.plugs.variety import on_change
from ..papers import acsf2
from ..papers.edim import paper_features, paper_forest
from ..weeks import HOUSEHOLD, START, Fold, Week, scored

PLUG = "plug"
HOME = Home((Sensor(PLUG, Role.PLUG),))
FRIDGE_CYCLES = 3
ODD_MACHINES, ODD_RUNS = 10, 4
# The plugs of one home, which are scored apart.
OTHER_HOME = "eco5-"
THRESHOLDS = (0.65, 0.7, 0.75, 0.8, 0.9)
PAPER_SURE = 0.7

type Labelled = Week | acsf2.Hour
type Verdicts = dict[Week, Verdict]


@dataclass(frozen=True, slots=True)
class Watched:
    """What the engine made of one plug: at the end, and when it first asked the user."""

    verdict: Verdict
    suggested: Verdict | None
    suggested_at: float | None


def report(data: Path, every: list[Week], fitted: list[Fold], kinds_out: list[Fold]) -> None:
    """Print the scores beside EDIM's forest."""
    held_out = [fold for fold, _ in fitted]
    # An appliance's name gives the models that lack it, and its kind those that lack its kind.
    models = {name: each for fold, each in (*fitted, *kinds_out) for name in fold}
    apart = [week for week in every if week.appliance.startswith(OTHER_HOME)]
    tested = scored([week for week in every if week not in apart])

    def run(cut: Callable[[Week], Trace], among: Iterable[Week] = tested) -> Verdicts:
        return {week: watch(cut(week), models[week.appliance]).verdict for week in among}

    watched = {week: watch(week.trace(), models[week.appliance]) for week in tested}
    unknown = {week: watch(week.trace(), models[week.kind]) for week in tested}
    ours, left_out = (
        {week: it.verdict for week, it in each.items()} for each in (watched, unknown)
    )
    cuts: list[Callable[[Week], Trace]] = [
        lambda week: week.trace().polled(60).changes(),
        lambda week: on_change(week.trace(), 5),
    ]
    household = [week for week in tested if week.kind in HOUSEHOLD]
    paper = _paper_verdicts(every, held_out, [Week.trace, *cuts])
    columns = [
        _scores(*({week: each[week] for week in tested} for each in paper)),
        _scores(ours, *map(run, cuts)),
    ]
    early = _right(run(_first_run, household))
    print_table(
        f"{len(tested)} unseen appliances of {len({week.kind for week in tested})} kinds",
        ["Score", "EDIM forest", "Ours", "Target"],
        [
            *(
                [name, columns[0][name], columns[1][name], target]
                for name, target in TARGETS.items()
            ),
            ["Household kinds after the first run", "", early, "85%"],
            ["A sure name with its kind left out", "", _sure_of(left_out), "at most 10%"],
        ],
    )
    _print_thresholds(ours, left_out)
    _print_kinds(ours, left_out)
    _print_suggestions(watched, unknown)
    oddities = [week for week in every if week.kind == OTHER]
    _print_collections(data, run(Week.trace, apart), run(Week.trace, oddities))
    _print_machines()


TARGETS = {
    "Plug kind": "84%",
    "Household kinds": "95%",
    "Other kinds": "",
    "Top three": "95%",
    "Right when sure": "97%",
    "Sure of": "65%",
    "Plug kind, polled every 60 s": "at most 5 points less",
    "Plug kind, only changes over 5 W": "at most 5 points less",
}


def watch(trace: Trace, models: Models) -> Watched:
    """Feed one plug to an engine, for a user who answers nothing."""
    engine, readings = Engine(HOME, models), merge({PLUG: trace})
    bounds = np.arange(START, trace.times[-1], REVIEW_S)
    done = 0
    for bound, until in zip(bounds.tolist(), np.searchsorted(trace.times, bounds), strict=True):
        events = engine.feed(readings[done:until]) + engine.advance(bound)
        done = until
        if any(isinstance(event, Suggested) for event in events):
            break
    asked = engine.suggestions()
    engine.feed(readings[done:])
    engine.conclude()
    verdict = engine.verdict(PLUG)
    return Watched(verdict, *((asked[0].verdict, asked[0].suggested_at) if asked else (None, None)))


def _first_run(week: Week) -> Trace:
    """Cut a week a quarter of an hour after its first real run. A door lamp is not one."""
    trace = week.trace()
    days = first_days(trace)
    starts, ends = (
        np.concatenate([getattr(day.spans, name) for day in days]) for name in ("starts", "ends")
    )
    peaks_w = np.concatenate([day.uses[:, 2] for day in days])
    if week.kind == "fridge":
        end = ends[FRIDGE_CYCLES - 1] if len(ends) >= FRIDGE_CYCLES else ends[-1]
    else:
        last = int(np.argmax(peaks_w >= peaks_w.max() / 4))
        while last + 1 < len(ends) and starts[last + 1] - ends[last] < QUIET_S:
            last += 1
        end = ends[last]
    cut = trace.between(START, end + REVIEW_S)
    return Trace(np.append(cut.times, end + REVIEW_S), np.append(cut.values, np.nan))


def _paper_verdicts(
    every: list[Week], held_out: list[set[str]], cuts: list[Callable[[Week], Trace]]
) -> list[Verdicts]:
    """Score EDIM's forest on the same folds, with its votes averaged over the days."""

    def rows(week: Week, trace: Trace) -> list[np.ndarray]:
        starts = START + DAY_S * np.arange(len(week.days))
        days = [(trace.between(start, start + DAY_S), start) for start in starts]
        return [paper_features(*day) for day in days if not np.isnan(day[0].values).all()]

    described = [{week: rows(week, cut(week)) for week in every} for cut in cuts]
    verdicts: list[Verdicts] = [{} for _ in cuts]
    for fold in held_out:
        learnt = [
            (row, week.kind)
            for week, days in described[0].items()
            if week.appliance not in fold
            for row in days
        ]
        trained = paper_forest().fit(*zip(*learnt, strict=True))
        for week in (week for week in every if week.appliance in fold):
            for days, found in zip(described, verdicts, strict=True):
                shares = trained.predict_proba(days[week]).mean(axis=0)
                best = [Candidate(trained.classes_[i], shares[i]) for i in np.argsort(-shares)[:3]]
                found[week] = Verdict(tuple(best), sure=best[0].probability >= PAPER_SURE)
    return verdicts


def _right[T: Labelled](verdicts: Mapping[T, Verdict], among: int = 1) -> str:
    hits = [
        it.kind in [each.kind for each in verdict.candidates[:among]]
        for it, verdict in verdicts.items()
    ]
    return f"{np.mean(hits):.1%}" if hits else ""


def _sure[T: Labelled](verdicts: Mapping[T, Verdict]) -> dict[T, Verdict]:
    return {it: verdict for it, verdict in verdicts.items() if verdict.sure}


def _sure_of[T: Labelled](verdicts: Mapping[T, Verdict]) -> str:
    return f"{len(_sure(verdicts)) / len(verdicts):.1%}"


def _scores(verdicts: Verdicts, polled: Verdicts, sparse: Verdicts) -> dict[str, str]:
    figures = (
        _right(verdicts),
        _right({week: each for week, each in verdicts.items() if week.kind in HOUSEHOLD}),
        _right({week: each for week, each in verdicts.items() if week.kind not in HOUSEHOLD}),
        _right(verdicts, 3),
        _right(_sure(verdicts)),
        _sure_of(verdicts),
        _right(polled),
        _right(sparse),
    )
    return dict(zip(TARGETS, figures, strict=True))


def _print_thresholds(verdicts: Verdicts, left_out: Verdicts) -> None:
    def sure_at(least: float, found: Verdicts) -> Verdicts:
        return {
            week: replace(it, sure=first.kind != OTHER and first.probability >= least)
            for week, it in found.items()
            for first in it.candidates[:1]
        }

    rows = [
        [least, _sure_of(known), _right(_sure(known)), _sure_of(sure_at(least, left_out))]
        for least in THRESHOLDS
        for known in [sure_at(least, verdicts)]
    ]
    header = ["Sure at", "Sure of", "Right when sure", "A sure name with its kind left out"]
    print_table("Other thresholds", header, rows)


def _print_kinds(verdicts: Verdicts, left_out: Verdicts) -> None:
    def said(kind: str, found: Verdicts) -> Counter[str]:
        return Counter(it.candidates[0].kind for week, it in found.items() if week.kind == kind)

    def mistakes(kind: str, found: Verdicts) -> str:
        return ", ".join(f"{it} {n}" for it, n in said(kind, found).most_common() if it != kind)

    rows = [
        [
            kind,
            f"{said(kind, verdicts)[kind]} of {said(kind, verdicts).total()}",
            said(kind, _sure(verdicts)).total(),
            mistakes(kind, verdicts),
            mistakes(kind, _sure(left_out)),
        ]
        for kind in sorted({week.kind for week in verdicts})
    ]
    print_table("By kind", ["Kind", "Right", "Sure", "Taken for", "Left out: sure it is"], rows)


def _print_suggestions(watched: dict[Week, Watched], unknown: dict[Week, Watched]) -> None:
    groups = {
        "All": watched,
        "Household": {week: it for week, it in watched.items() if week.kind in HOUSEHOLD},
        "Other": {week: it for week, it in watched.items() if week.kind not in HOUSEHOLD},
        "Left out of training": unknown,
    }
    rows = []
    for name, group in groups.items():
        asked = {week: each.suggested for week, each in group.items() if each.suggested}
        waits_s = [
            each.suggested_at - START - (week.described[0].first_use - week.described[0].start)
            for week, each in group.items()
            if each.suggested_at
        ]
        rows.append(
            [
                name,
                f"{len(asked)} of {len(group)}",
                _right(asked),
                len(_sure(asked)),
                _right(_sure(asked)),
                f"{np.median(waits_s) / HOUR_S:.1f} h",
            ]
        )
    print_table(
        "At the moment of the suggestion",
        ["Kinds", "Suggested", "Right", "Sure", "Right when sure", "Median wait from first use"],
        rows,
    )


def _print_collections(data: Path, other_home: Verdicts, oddities: Verdicts) -> None:
    """Score what was never trained on at all. ACS-F2 goes to the shipped models."""
    shipped = load_models()
    hours = {hour: acsf2.verdict(hour, shipped) for hour in acsf2.hours(data)}
    known = {hour: it for hour, it in hours.items() if hour.kind in shipped.table.kinds}

    def row[T: Labelled](name: str, verdicts: Mapping[T, Verdict]) -> list[object]:
        return [name, len(verdicts), _right(verdicts), _sure_of(verdicts), _right(_sure(verdicts))]

    print_table(
        "Other collections, and appliances of no kind",
        ["Recordings", "Count", "Plug kind", "Sure of", "Right when sure"],
        [
            row(f"{OTHER_HOME}*", other_home),
            row("ACS-F2, kinds that we have", known),
            row("ACS-F2, fans and shavers", {it: hours[it] for it in hours.keys() - known.keys()}),
            row("tracebase's oddities", oddities),
        ],
    )


def _print_machines() -> None:
    """Score the shipped models on a simulator that they were not trained on."""
    shipped, rows = load_models(), []
    for name, (kind, _) in ODD_PROGRAMMES.items():
        traces = (odd_machine([name], seed, START, ODD_RUNS)[0] for seed in range(ODD_MACHINES))
        verdicts = [watch(trace, shipped).verdict for trace in traces]
        said = Counter((it.candidates[0].kind == kind, it.sure) for it in verdicts)
        rows.append(
            [name, said[True, True], said[True, False], said[False, False], said[False, True]]
        )
    print_table(
        f"{ODD_MACHINES} simulated machines of each odd programme, after {ODD_RUNS} runs",
        ["Programme", "Right and sure", "Right, not sure", "Wrong, not sure", "Wrong and sure"],
        rows,
    )
