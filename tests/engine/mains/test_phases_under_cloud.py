"""Phases that report at one instant make steps with the same time, which are still two steps."""

import numpy as np
import pytest

from custom_components.appliance_finder.engine import HOUR_S, Role
from finder_tools.trace import Trace
from tests.engine.mains.homes import at, home_of, play


@pytest.mark.parametrize("seed", range(6))
def test_three_phases_under_cloud_give_the_total(models, seed):
    rng = np.random.default_rng(seed)
    times = at(0, 9) + np.arange(0, 6 * HOUR_S + 1, 10)

    def levels(hold, low_w, high_w):
        return np.repeat(rng.uniform(low_w, high_w, len(times)), hold)[: len(times)]

    sun_w = 2500 + np.convolve(levels(1, -450, 450), np.ones(6) / 6, mode="same")
    used_w = [levels(hold, 100, 400) + levels(1, -8, 8) for hold in (41, 67, 89)]
    phases = {f"l{n}": Trace(times, (it - sun_w / 3).round()) for n, it in enumerate(used_w)}
    home = home_of(solar=Role.SOLAR, **dict.fromkeys(phases, Role.MAINS))
    replayed = play(models, home, solar=Trace(times[::3] + 3, sun_w[::3].round()), **phases)
    assert replayed.total_kwh == pytest.approx(sum(used_w).mean() * 6 / 1000, rel=0.05)
