"""A day's outline keeps the energy and the switchings, in bounded memory."""

import numpy as np
import pytest

from finder_tools.engine.plugs.edim import on_off_times
from finder_tools.engine.plugs.sketch import Sketch

START = 1_700_000_000


def sketched(readings):
    sketch = Sketch()
    for second, power_w in readings:
        sketch.update(START + second, power_w)
    return sketch


def test_a_restless_day_is_kept_in_few_steps_with_its_energy():
    power_w = np.random.default_rng(0).uniform(50, 400, 86400)
    sketch = sketched(enumerate(power_w.tolist()))
    assert len(sketch.lengths_s) < 1700
    assert sketch.signal(START + 86400).used_ws[-1] == pytest.approx(power_w.sum(), rel=1e-4)


def test_a_switch_off_is_kept_when_it_is_the_last_of_too_many_readings():
    restless = [(second, 100.0 + 50 * (second % 2)) for second in range(2000)]
    sketch = sketched([*restless, (2000, 0.0)])
    assert on_off_times(sketch.signal(START + 50_000)).ends == pytest.approx([2000], abs=60)


def test_flicker_is_averaged():
    sketch = sketched((second, 2.0 * (second % 2)) for second in range(3000))
    assert sketch.signal(START + 3000).power_w == pytest.approx(np.ones(10))


def test_a_plug_that_keeps_dropping_out_is_bounded_too():
    sketch = sketched((second, None if second % 2 else 40.0) for second in range(86400))
    assert len(sketch.lengths_s) < 1700


def test_unavailable_time_is_left_out():
    signal = sketched([(0, 40.0), (100, None), (700, 40.0)]).signal(START + 1000)
    assert (signal.seen_s, signal.used_ws[-1]) == (400, 16_000)


def test_a_value_holds_into_the_next_day():
    sketch = sketched([(0, 40.0)])
    sketch.clear(START + 500)
    assert sketch.signal(START + 600).used_ws[-1] == 4000
