"""The training of the model that says when a run is over, and the scores that it is given."""

import numpy as np
import pytest

from custom_components.appliance_finder.engine.runs.over import log_odds
from finder_lab.bench.runs.hindsight import mark
from finder_lab.bench.runs.marked import START
from finder_lab.bench.runs.programmes import grouped_share
from finder_lab.train.runs.lessons import lesson
from finder_lab.train.runs.trees import export, grow
from finder_tools.simulate.laundry import MACHINES, varied_machine
from finder_tools.simulate.odd import odd_machine
from finder_tools.trace import Trace


@pytest.fixture(scope="module")
def lessons(models):
    return [
        lesson(models.table.kinds[kind].runs, *varied_machine(kind, seed, START, 3))
        for kind in MACHINES
        for seed in range(4)
    ]


def test_the_numpy_trees_agree_with_scikit_learn(lessons):
    fitted = grow(lessons, trees=10)
    weights, rows = export(fitted, lessons[0].names), np.vstack([it.rows for it in lessons])[::9]
    ours = [log_odds(weights, row) for row in rows]
    assert ours == pytest.approx(fitted.decision_function(rows), abs=1e-5)
    assert len(set(ours)) > 2


def test_the_shipped_model_was_trained_on_todays_signs(models, lessons):
    assert tuple(models.run_endings["signs"].tolist()) == lessons[0].names


@pytest.mark.parametrize("kind", MACHINES)
def test_a_simulated_plug_reads_idle_after_the_last_run(kind):
    assert all(varied_machine(kind, seed, START, 1)[0].values[-1] < 30 for seed in range(20))


def test_runs_are_marked_with_hindsight_where_they_ended():
    trace, runs = odd_machine(["quick"], 1, START, 3)
    ends = [run.end for run in mark("washing_machine", trace)]
    assert ends == pytest.approx([run.end for run in runs], abs=90)


def test_a_dryers_last_pulses_of_heat_are_marked_as_work_and_its_tumbles_are_not():
    minutes, power_w = np.array(
        [(0, 0), (90, 2500), (120, 0), (122, 2500), (124, 0), (130, 200), (130.3, 0)]
    ).T
    (run,) = mark("dryer", Trace(START + 60 * minutes, power_w))
    assert run.end == START + 124 * 60


@pytest.mark.parametrize(
    ("found", "share"),
    [("1122", 1), ("1111", 0.5), ("1234", 0.5), ("1112", 0.75), (["1", None, "2", "2"], 0.75)],
)
def test_runs_are_grouped_rightly_only_one_programme_to_a_group(found, share):
    assert grouped_share("aabb", found) == share
