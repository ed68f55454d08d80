"""`bench lent`: scores an appliance that is followed in the mains after its plug is taken away."""

from pathlib import Path
from statistics import mean, median

import numpy as np

from custom_components.appliance_finder.engine import BIN_S, MINUTE_S, EventType, Models
from custom_components.appliance_finder.engine.mains.spans import RUN_SHAPES, run_mask
from custom_components.appliance_finder.engine.state import plug_load
from custom_components.appliance_finder.models import load_models
from finder_tools.replay import Replayed
from finder_tools.table import print_table
from finder_tools.trace import Trace

from ..recordings import house
from .mains.real import SCORED_KINDS, Played, models_for, replay_home, scored_from
from .runs.marked import judge, marked_runs

# redd5 is too short to lend a plug in.
HOMES = ("kelly2012", "redd1", "redd2")
# Channels of kinds that the network has no name for. They are not part of the mean.
UNNAMED = {"kelly2012": ("toaster",), "redd2": ("stove",)}
PROGRAMMES = ("washing_machine", "dishwasher")
LATEST_S = 20 * MINUTE_S
# The one home with a mains and marked runs. The network was trained on it.
MARKED_HOME = "refit2"


def main(data: Path) -> None:
    """Print the scores of lent plugs."""
    models = load_models()
    _print_energy(data, models)
    _print_finishes(data, models)


def _print_energy(data: Path, models: Models) -> None:
    rows, pairs = [], []
    for name in HOMES:
        channels, unseen = house(data, name), models_for(name, models)
        untaught = replay_home(channels, unseen)
        for kind in (*(k for k in SCORED_KINDS if k in channels), *UNNAMED.get(name, ())):
            replayed = replay_home(channels, unseen, (kind,))
            pair = [Played.of(channels, it).f1(kind) for it in (untaught, replayed)]
            if kind in SCORED_KINDS:
                pairs.append(pair)
            rows.append(
                (name, kind, *(f"{score:.2f}" for score in pair), _expected(replayed, kind))
            )
    print_table(
        "Energy F1 after a lent plug is taken away",
        ("Home", "Kind", "Never lent", "Lent", "As foretold to the user"),
        rows,
    )
    print_table(
        "Mean over the named kinds",
        ("Never lent", "Lent", "Trial network (quoted, not run here)", "Target"),
        [(*(f"{mean(scores):.3f}" for scores in zip(*pairs, strict=True)), "0.62", "0.78")],
    )


def _expected(replayed: Replayed, plug: str) -> str:
    quality = replayed.engine.follow_quality(plug_load(plug))
    return "too early" if quality is None else f"{quality:.2f}"


def _print_finishes(data: Path, models: Models) -> None:
    channels, marked = house(data, MARKED_HOME), marked_runs(data)
    replayed = replay_home(channels, models, PROGRAMMES)
    taken, rows = scored_from(channels["mains"]), []
    for kind in PROGRAMMES:
        key = replayed.engine.owner(plug_load(kind))
        finishes = [
            event
            for event in replayed.events
            if event.appliance == key and event.type is EventType.FINISHED and event.at > taken
        ]
        runs = [run for run in marked[f"{MARKED_HOME}-{kind}.parquet"] if run.start > taken]
        outcomes = [judge(run, [event.at for event in finishes], LATEST_S) for run in runs]
        lateness = [it.late_s for it in outcomes if it.right and it.late_s is not None]
        real = _real(channels[kind], kind, [(event.run.start, event.run.end) for event in finishes])
        rows.append(
            (
                kind,
                f"{Played.of(channels, replayed).f1(kind):.2f}",
                f"{len(lateness) / len(runs):.0%} of {len(runs)}",
                f"{real / max(len(finishes), 1):.0%} of {len(finishes)}",
                f"{median(lateness) / MINUTE_S:.0f} min" if lateness else "",
            )
        )
    print_table(
        f"Followed in {MARKED_HOME} after two weeks on plugs. The network was trained on it",
        ("Kind", "Energy F1", "One finish, in time", "Finishes that are real", "Median lateness"),
        [*rows, ("target", "", "80%", "90%", "")],
    )


def _real(plug: Trace, kind: str, announced: list[tuple[float, float]]) -> int:
    """Count the announced runs during most of which the appliance really was running."""
    start = plug.times[0]
    power_w = plug.means(start, BIN_S, int((plug.times[-1] - start) / BIN_S))
    running = run_mask(power_w.astype(np.float32), RUN_SHAPES[kind])
    bins = ((np.array(announced).reshape(-1, 2) - start) // BIN_S).astype(int)
    return sum(int(running[first:last].sum() > (last - first) / 2) for first, last in bins)
