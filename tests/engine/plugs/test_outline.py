"""A day's outline keeps the energy and the switchings, in bounded memory."""

import numpy as np
import pytest

from custom_components.appliance_finder.engine.plugs.edim import on_off_times
from custom_components.appliance_finder.engine.plugs.outline import Outline

START = 1_700_000_000


def sketched(readings):
    outline = Outline()
    for second, power_w in readings:
        outline.update(START + second, power_w)
    return outline


def test_a_restless_day_is_kept_in_few_steps_with_its_energy():
    power_w = np.random.default_rng(0).uniform(50, 400, 86400)
    outline = sketched(enumerate(power_w.tolist()))
    assert len(outline.lengths_s) < 1700
    assert outline.signal(START + 86400).used_ws[-1] == pytest.approx(power_w.sum(), rel=1e-4)


def test_a_switch_off_is_kept_when_it_is_the_last_of_too_many_readings():
    restless = [(second, 100.0 + 50 * (second % 2)) for second in range(2000)]
    outline = sketched([*restless, (2000, 0.0)])
    assert on_off_times(outline.signal(START + 50_000)).ends == pytest.approx([2000], abs=60)


def test_flicker_is_averaged():
    outline = sketched((second, 2.0 * (second % 2)) for second in range(3000))
    assert outline.signal(START + 3000).power_w == pytest.approx(np.ones(10))


def test_a_plug_that_keeps_dropping_out_is_bounded_too():
    outline = sketched((second, None if second % 2 else 40.0) for second in range(86400))
    assert len(outline.lengths_s) < 1700


def test_unavailable_time_is_left_out():
    signal = sketched([(0, 40.0), (100, None), (700, 40.0)]).signal(START + 1000)
    assert (signal.seen_s, signal.used_ws[-1]) == (400, 16_000)


def test_a_value_holds_into_the_next_day():
    outline = sketched([(0, 40.0)])
    outline.clear(START + 500)
    assert outline.signal(START + 600).used_ws[-1] == 4000
