import numpy as np
import pytest

from custom_components.appliance_finder.engine import DAY_S
from finder_tools.simulate.home import (
    MAINS,
    PHASES,
    PLUG_KINDS,
    SOLAR,
    all_electric_home,
    simulated_appliances,
    simulated_home,
)

START = 20_000 * DAY_S


def test_the_mains_holds_every_appliance_and_a_standing_draw():
    _, traces = simulated_home(START, 4)
    parts_w = sum(
        it.means(START, 4 * DAY_S, 1)[0] for it in simulated_appliances(START, 4).values()
    )

    assert traces[MAINS].means(START, 4 * DAY_S, 1)[0] - parts_w == pytest.approx(70, abs=5)


def test_a_seed_gives_the_same_home_again_and_another_seed_a_new_one():
    first, again, other = (simulated_home(START, 2, seed)[1][MAINS] for seed in (1, 1, 2))

    assert np.array_equal(first.values, again.values)
    assert not np.array_equal(first.values, other.values)


def test_no_plug_is_named_for_what_it_feeds(models):
    home, _ = simulated_home(START, 1)
    words = {word for kind in models.table.kinds.values() for word in kind.words}

    assert {sensor.id for sensor in home.sensors} == {MAINS, *PLUG_KINDS}
    assert not words & {word for sensor in home.sensors for word in sensor.name.lower().split()}


def test_the_all_electric_home_adds_large_loads_and_sun_to_the_same_home():
    plain, (home, traces) = simulated_home(START, 2)[1], all_electric_home(START, 2)
    house_w = sum(traces[it].means(START, 600, 288) for it in (*PHASES, SOLAR))
    added_w = house_w - plain[MAINS].means(START, 600, 288)

    assert {sensor.id for sensor in home.sensors} == traces.keys() == {*PHASES, SOLAR, *PLUG_KINDS}
    assert added_w.min() > -5
    assert added_w.mean() > 300
    assert traces[SOLAR].values.max() > 500
