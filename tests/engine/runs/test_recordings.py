"""The run-end score: what it counts as right, and what real appliances get."""

import pytest

from custom_components.appliance_finder.engine import DAY_S
from finder_lab.bench.runs.marked import ONE_PLUG, PLUG, judge, marked_recordings
from finder_tools.replay import merge, replay
from finder_tools.simulate.laundry.machine import MarkedRun


@pytest.mark.parametrize(
    ("finishes", "right"),
    [
        ([4881], True),
        ([6600], True),
        ([-10, 6100, 9700], True),
        ([], False),
        ([4879], False),
        ([6601], False),
        ([6100, 9500], False),
    ],
)
def test_a_run_is_right_with_exactly_one_timely_finish(finishes, right):
    run = MarkedRun(start=0, work_end=5000, end=6000, quiet_from=6000)
    assert judge(run, finishes).right is right


@pytest.mark.parametrize(
    ("at", "is_first", "early"),
    [(5600, False, True), (5800, False, False), (5000, True, False), (4600, True, True)],
)
def test_only_the_first_run_may_finish_before_its_drying(at, is_first, early):
    run = MarkedRun(start=0, work_end=5000, end=6000, quiet_from=6000)
    assert judge(run, [at], is_first=is_first).early is early


def test_real_machines_finish_once_and_on_time_in_their_first_days(data, models):
    right = []
    for recording in marked_recordings(data):
        start = recording.runs[0].start - 3600
        runs = [run for run in recording.runs if run.quiet_from < start + DAY_S]
        readings = merge({PLUG: recording.trace.between(start, start + 2 * DAY_S)})
        readings.append((start + 2 * DAY_S, "", None))
        events = replay(ONE_PLUG, readings, models, {PLUG: recording.kind}).events
        finishes = [event.at for event in events if event.type == "finished"]
        right += [judge(run, finishes).right for run in runs]
    assert sum(right) >= 0.9 * len(right) > 24
