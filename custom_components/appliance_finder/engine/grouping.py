"""Keeps each appliance's runs in their programmes, as runs come, go and are joined."""

from collections.abc import Callable
from dataclasses import replace

from .facts import Appliance
from .loads import Loads
from .reports import Run
from .runs.rules import LAUNDRY
from .views.estimates import Estimates


def finished_runs(loads: Loads, appliance: Appliance) -> list[Run]:
    """Return its settled runs, and after them one that has finished but not settled."""
    runs, last = loads.runs(appliance.loads), appliance.last_run
    is_new = last and last.start >= max((run.end for run in runs), default=last.start)
    return [*runs, last] if last and is_new else runs


def with_programme(loads: Loads, appliance: Appliance, load: str, run: Run) -> Run:
    """Return a run that has just finished with its programme. The mains is too rough for that."""
    style = loads.style(appliance.kind)
    if style not in LAUNDRY or not loads.plug(load):
        return run
    return appliance.programmes.place(style, run, finished_runs(loads, appliance))


def regroup(loads: Loads, appliance: Appliance) -> None:
    """Give a programme to each settled run that a plug measured and that has none."""
    state, style = loads.state, loads.style(appliance.kind)
    if style not in LAUNDRY:
        return
    estimated = Estimates.of(state, appliance.loads).runs
    for load in appliance.loads:
        runs = state.runs.get(load, [])
        for index, run in enumerate(runs):
            if run not in estimated and run.programme is None:
                runs[index] = appliance.programmes.place(style, run, loads.runs(appliance.loads))
    appliance.programmes.drop_unused(finished_runs(loads, appliance))


def relabel(loads: Loads, appliance: Appliance, new_id: Callable[[str], str | None]) -> None:
    """Give its runs the ids that their programmes have elsewhere, or none."""
    for load in appliance.loads:
        loads.state.runs[load] = [
            replace(run, programme=run.programme and new_id(run.programme))
            for run in loads.state.runs.get(load, ())
        ]


def count_older(appliance: Appliance, run: Run) -> None:
    """Go on counting a run that is no longer kept."""
    appliance.older_runs += 1
    if programme := appliance.programmes.get(run.programme):
        programme.older_runs += 1
