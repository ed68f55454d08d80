"""What the tracker promises the rest of the engine, whatever it is fed."""

import json
from itertools import pairwise

import numpy as np
import pytest

from custom_components.appliance_finder.engine import RunStyle, Settled, decode, encode
from custom_components.appliance_finder.engine.reports import CURVE_POINTS, Noticed
from custom_components.appliance_finder.engine.runs.tracker import RunTracker

POWERS_W = [None, 0, 0, 0, 3, 12, 25, 90, 300, 2000]
HOLDS_S = [0, 1, 5, 20, 60, 200, 900, 5000, 40_000]


def play(seed, model, *, restore):
    """Feed random readings and styles. Return the reports, the energy and the largest state."""
    rng, tracker, out = np.random.default_rng(seed), RunTracker("load"), []
    now, total_kwh, largest = 0.0, 0.0, 0
    for _ in range(400):
        if rng.random() < 0.03:
            tracker.set_style(list(RunStyle)[rng.integers(len(RunStyle))], (0.0, 30.0), now)
        power_w, hold_s = rng.choice(POWERS_W), float(rng.choice(HOLDS_S))
        tracker.update(now, power_w, out)
        end = now + hold_s
        while (now := max(tracker.deadline, now + 5)) <= end:
            tracker.wake(now, model, out)
        now, total_kwh = end, total_kwh + (power_w or 0) * hold_s / 3.6e6
        if restore:
            stored = json.dumps(encode(tracker))
            tracker, largest = decode(RunTracker, json.loads(stored)), max(largest, len(stored))
    tracker.close(now, out)
    assert tracker.current(now) is None
    return out, total_kwh, largest


@pytest.mark.parametrize("seed", range(8))
def test_reports_are_orderly_and_survive_a_restart_at_any_moment(models, seed):
    out, total_kwh, largest = play(seed, models.run_endings, restore=True)
    assert out == play(seed, models.run_endings, restore=False)[0]
    assert largest < 10_000

    starts = [report.type == "started" for report in out if isinstance(report, Noticed)]
    assert starts[0]
    assert all(first != second for first, second in pairwise(starts))

    runs = [report.run for report in out if isinstance(report, Settled)]
    assert all(first.end <= second.start for first, second in pairwise(runs))
    assert all(run.duration_s > 0 and 0 < len(run.curve_w) <= CURVE_POINTS for run in runs)
    assert 0.8 * total_kwh < sum(run.energy_kwh for run in runs) <= total_kwh * 1.0001
