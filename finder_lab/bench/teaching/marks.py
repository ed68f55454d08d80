"""`bench teaching`: scores what marks, and saying which kinds a home has, do for the mains."""

import math
import time
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median

import numpy as np

from custom_components.appliance_finder.engine import (
    BIN_S,
    DAY_S,
    MINUTE_S,
    Engine,
    Floats,
    MarkNew,
    Models,
)
from custom_components.appliance_finder.engine.mains.spans import (
    LONGEST_RUN_BINS,
    energy_f1,
    shape_of,
)
from finder_tools.marks import Marker
from finder_tools.table import print_table

from ..mains.real import (
    LABELLED,
    LEAST_KWH,
    WITH_PHASES,
    Channels,
    Played,
    first_days,
    kwh,
    models_for,
    replay_home,
    scored_from,
)

DAYS, TIMED_DAYS, MARKS = 14, 28, 3
# A channel counts if a tenth of its working minutes are above this. A fridge's always counts.
LEAST_W, WORKING_W = 100.0, 30.0
WEAK = 0.5
# Each edge of a mark is up to this far inside its run, or this far outside plus a share of the run.
INSIDE_S, OUTSIDE_S, OUTSIDE_SHARE = 30.0, 120.0, 0.1
# A wrong mark calls a run this. No home here has a channel of it.
WRONG_KIND = "hair_dryer"
# A wrong --has names those of these that have no channel in the home.
MAY_LACK = ("kettle", "dryer", "water_heater", "ev_charger", "heat_pump", "shower")


@dataclass(frozen=True, slots=True)
class Row:
    """One channel's Energy F1."""

    home: str
    kind: str
    untaught: float
    marked: float
    with_has: float
    # The most that any other channel lost when one of its runs was marked as something else, and
    # what it lost itself then, and to a wrong --has.
    others_lost: float
    own_lost: float
    lost_to_has: float


def print_marks(data: Path, models: Models) -> None:
    """Print the scores."""
    rows = list[Row]()
    for name in LABELLED:
        rows += _home(name, first_days(data, name, DAYS), models_for(name, models))
    figures = ("untaught", "marked", "with_has", "own_lost", "others_lost", "lost_to_has")
    print_table(
        "Energy F1, and what a wrong mark on this channel or a wrong --has takes from it",
        ("Home", "Kind", "Untaught", "Marked", "--has", "Its loss", "Others' loss", "Wrong --has"),
        [(it.home, it.kind, *(f"{getattr(it, name):.2f}" for name in figures)) for it in rows],
    )
    weak = [it for it in rows if it.untaught < WEAK]

    def means(some: Sequence[Row], name: str) -> list[str]:
        return [f"{mean(getattr(it, each) for it in some):.2f}" for each in ("untaught", name)]

    def worst(losses: Iterable[float]) -> tuple[str, str]:
        return "", f"{max(losses):.2f}"

    by_mark = (max(it.own_lost, it.others_lost) for it in rows)
    print_table(
        "Teaching",
        ("Score", "Untaught", "Taught", "Target"),
        [
            (f"Three marks, {len(rows)} channels", *means(rows, "marked"), "0.75"),
            (f"Three marks, the {len(weak)} under {WEAK}", *means(weak, "marked"), "0.60"),
            (f"--has, the {len(weak)} under {WEAK}", *means(weak, "with_has"), "0.45"),
            ("Most lost to a wrong mark", *worst(by_mark), "0.05"),
            ("Most lost to a wrong --has", *worst(it.lost_to_has for it in rows), "0.05"),
        ],
    )
    _print_speed(replay_home(first_days(data, WITH_PHASES, TIMED_DAYS), models).engine)


def _home(name: str, channels: Channels, models: Models) -> list[Row]:
    replayed = replay_home(channels, models)
    played, engine = Played.of(channels, replayed), replayed.engine
    marks = {it: found for it in scored_kinds(played, models) if (found := loose(played, it))}
    has, wrong = (
        Played.of(channels, replay_home(channels, models, has=kinds))
        for kinds in (list(marks), [it for it in MAY_LACK if it not in channels])
    )
    # The copies then start with the month drawn.
    engine.timeline(0, engine.now, 1)
    before, rows = taught(engine, played, marks, []), []
    for kind, own in marks.items():
        slip = taught(engine, played, marks, [MarkNew(WRONG_KIND, own[0].start, own[0].end)])
        lost = {it: max(before[it] - slip[it], 0) for it in marks}
        untaught, marked = played.f1(kind), taught(engine, played, [kind], own)[kind]
        own_lost, to_has = lost.pop(kind), max(untaught - wrong.f1(kind), 0)
        others_lost = max(lost.values(), default=0)
        rows.append(Row(name, kind, untaught, marked, has.f1(kind), others_lost, own_lost, to_has))
    return rows


def scored_kinds(played: Played, models: Models) -> list[str]:
    """Return the channels that are labelled with a kind, large enough, and in use."""

    def counts(kind: str) -> bool:
        truth_w = played.truth_w(kind)
        working_w = truth_w[truth_w > WORKING_W]
        if kwh(truth_w) <= LEAST_KWH or not len(working_w):
            return False
        return kind == "fridge" or bool(np.quantile(working_w, 0.9) > LEAST_W)

    return [it for it in played.channels if it in models.table.kinds and counts(it)]


def loose(played: Played, kind: str) -> list[MarkNew]:
    """Return marks on some runs from before the scoring. Large runs are likelier to be seen."""
    mains, shape, rng = played.channels["mains"], shape_of(kind), np.random.default_rng(1)
    count = int((scored_from(mains) - played.start) / BIN_S)
    power_w = played.channels[kind].means(played.start, BIN_S, count)
    work_w = (power_w - np.quantile(power_w, 0.05)).clip(0).astype(np.float32)
    seen = np.isfinite(mains.at(played.start + BIN_S * np.arange(count)))
    runs = [
        (first, last)
        for first, last in shape.spans(work_w > WORKING_W)
        if shape.fits(work_w[first:last]) and seen[first:last].all()
        if last - first <= LONGEST_RUN_BINS
    ]
    if not runs:
        return []
    sizes = np.array([work_w[first:last].sum() for first, last in runs], np.float64)
    marks = []
    for at in rng.choice(len(runs), min(MARKS, len(runs)), replace=False, p=sizes / sizes.sum()):
        start, end = played.start + BIN_S * np.array(runs[at])
        early_s, late_s = rng.uniform(-INSIDE_S, OUTSIDE_S + OUTSIDE_SHARE * (end - start), 2)
        marks.append(MarkNew(kind, start - early_s, max(end + late_s, start - early_s + 1)))
    return marks


def taught(
    engine: Engine, played: Played, kinds: Iterable[str], marks: Sequence[MarkNew]
) -> dict[str, float]:
    """Return some channels' Energy F1, once a copy of the engine has redrawn its month."""
    engine = deepcopy(engine, {id(engine.models): engine.models})
    Marker(marks).mark(engine, math.inf)
    start = played.start + MINUTE_S * played.scored.start
    count = len(played.truth_w("mains"))
    drawn = engine.timeline(start, start + MINUTE_S * count - 1, count)
    bands_w = {key: _padded(it, count) for key, it in drawn.bands_w.items()}
    owners = {key: it.kind for key, it in engine.appliances().items()}
    return {it: _f1(bands_w, owners, it, played.truth_w(it)) for it in kinds}


def _padded(power_w: Sequence[int], count: int) -> Floats:
    return np.pad(np.array(power_w[:count], np.float64), (0, max(count - len(power_w), 0)))


def _f1(
    bands_w: Mapping[str, Floats], owners: Mapping[str, str], kind: str, truth_w: Floats
) -> float:
    found_w = [it for key, it in bands_w.items() if owners.get(key) == kind]
    return max(energy_f1(it, truth_w) for it in (*found_w, sum(found_w, 0 * truth_w)))


def _print_speed(engine: Engine) -> None:
    def seconds(since: float) -> str:
        return f"{time.process_time() - since:.3f}"

    began = time.process_time()
    month = engine.timeline(0, engine.now, 1000)
    rows = [("The first timeline request after a start", seconds(began), "")]
    took_s = []
    for phase in (None, 0, 1, 2):
        began = time.process_time()
        engine.timeline(0, engine.now, 1000, phase)
        took_s.append(time.process_time() - began)
    rows.append(("A timeline request for the whole month", f"{median(took_s):.3f}", "0.1"))
    peak = month.start + month.step_s * int(np.argmax([it or 0 for it in month.total_w]))
    began = time.process_time()
    engine.command(MarkNew("other", peak, peak + month.step_s))
    rows.append(("The month redrawn after a mark", seconds(began), "3"))
    days = (month.last - month.first) / DAY_S
    print_table(
        f"Seconds of CPU, for {days:.0f} days of three phases", ("", "Took", "Target"), rows
    )
