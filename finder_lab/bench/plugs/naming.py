"""Scores the naming of appliances that the models have never seen, through the engine."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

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
from custom_components.appliance_finder.engine.plugs.judge import SURE
from custom_components.appliance_finder.engine.plugs.profile import QUIET_S
from finder_tools.replay import merge
from finder_tools.table import print_table
from finder_tools.trace import Trace

from ...train.plugs.samples import first_days
from ...train.plugs.variety import on_change
from ..papers.edim import paper_features, paper_forest
from ..weeks import HOUSEHOLD, START, Fold, Week, scored

PLUG = "plug"
HOME = Home((Sensor(PLUG, Role.PLUG),))
FRIDGE_CYCLES = 3

type Verdicts = dict[Week, Verdict]


@dataclass(frozen=True, slots=True)
class Watched:
    """What the engine made of one plug: at the end, and when it first asked the user."""

    verdict: Verdict
    suggested: Verdict | None
    suggested_at: float | None


def report(every: list[Week], fitted: list[Fold]) -> None:
    """Print the scores beside EDIM's forest."""
    held_out = [fold for fold, _ in fitted]
    models = {name: each for fold, each in fitted for name in fold}
    tested = scored(every)

    def run(cut: Callable[[Week], Trace], among: Iterable[Week] = tested) -> Verdicts:
        return {week: watch(cut(week), models[week.appliance]).verdict for week in among}

    watched = {week: watch(week.trace(), models[week.appliance]) for week in tested}
    ours = {week: each.verdict for week, each in watched.items()}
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
        ],
    )
    _print_kinds(ours)
    _print_suggestions(watched)


TARGETS = {
    "Plug kind": "80%",
    "Household kinds": "95%",
    "Other kinds": "",
    "Top three": "95%",
    "Right when sure": "93%",
    "Sure of": "70%",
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
                found[week] = Verdict(tuple(best), sure=best[0].probability >= SURE)
    return verdicts


def _right(verdicts: Verdicts, among: int = 1) -> str:
    hits = [
        week.kind in [each.kind for each in verdict.candidates[:among]]
        for week, verdict in verdicts.items()
    ]
    return f"{np.mean(hits):.1%}" if hits else ""


def _scores(verdicts: Verdicts, polled: Verdicts, sparse: Verdicts) -> dict[str, str]:
    sure = {week: each for week, each in verdicts.items() if each.sure}
    figures = (
        _right(verdicts),
        _right({week: each for week, each in verdicts.items() if week.kind in HOUSEHOLD}),
        _right({week: each for week, each in verdicts.items() if week.kind not in HOUSEHOLD}),
        _right(verdicts, 3),
        _right(sure),
        f"{len(sure) / len(verdicts):.1%}",
        _right(polled),
        _right(sparse),
    )
    return dict(zip(TARGETS, figures, strict=True))


def _print_kinds(verdicts: Verdicts) -> None:
    rows = []
    for kind in sorted({week.kind for week in verdicts}):
        said = Counter(
            each.candidates[0].kind for week, each in verdicts.items() if week.kind == kind
        )
        mistakes = ", ".join(f"{other} {n}" for other, n in said.most_common() if other != kind)
        rows.append([kind, f"{said[kind]} of {said.total()}", mistakes])
    print_table("By kind", ["Kind", "Right", "Taken for"], rows)


def _print_suggestions(watched: dict[Week, Watched]) -> None:
    rows = []
    for name, household in (("Household", True), ("Other", False)):
        group = {
            week: each for week, each in watched.items() if (week.kind in HOUSEHOLD) == household
        }
        asked = {week: each.suggested for week, each in group.items() if each.suggested}
        waits_s = [
            each.suggested_at - START - (week.described[0].first_use - week.described[0].start)
            for week, each in group.items()
            if each.suggested_at
        ]
        sure = {week: each for week, each in asked.items() if each.sure}
        rows.append(
            [
                name,
                f"{len(asked)} of {len(group)}",
                _right(asked),
                _right(sure),
                f"{np.median(waits_s) / HOUR_S:.1f} h",
            ]
        )
    print_table(
        "At the moment of the suggestion",
        ["Kinds", "Suggested", "Right", "Right when sure", "Median wait from first use"],
        rows,
    )
