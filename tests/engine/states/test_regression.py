"""Each entity's power is worked out from the bins of the mains, and no decoy is taken."""

import numpy as np
import pytest

from custom_components.appliance_finder.engine import BIN_S, DAY_S, level_of
from custom_components.appliance_finder.engine.states.learning import learn
from custom_components.appliance_finder.engine.states.levels import LEVELS, UNDIMMED
from custom_components.appliance_finder.engine.states.log import Log
from finder_tools.simulate.switched import PAIR, switched_devices
from finder_tools.trace import Trace
from tests.engine.mains.homes import START, load, uses

DAYS = 10
BINS = round(DAYS * DAY_S / BIN_S)


def certain(levels, *drawn_w, seed=0):
    """Return what is learnt in a house with a fridge, a kettle and some noise."""
    house = load(uses(90, 900, DAYS, range(1, 24), seed)), load(uses(2000, 180, DAYS, (7, 12, 19)))
    mains_w = np.random.default_rng(seed).normal(150, 1.5, BINS)
    mains_w += sum(it.means(START, BIN_S, BINS) for it in (*house, *drawn_w))
    logs = {key: Log.of(it.times, it.values) for key, it in levels.items()}
    domains = {key: key.partition(".")[0] for key in logs}
    found = learn(logs, domains, mains_w.round().astype(np.float32), START, 5.0)
    return {it.entities[0]: it for it in found if it.is_certain}


def on(trace):
    return Trace(trace.times, 1.0 * (trace.values > 0)).changes()


@pytest.mark.parametrize("hard", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_every_device_is_learnt_and_no_group_copy_or_idle_switch(seed, hard):
    devices = switched_devices(np.random.default_rng(seed), START, DAYS, hard=hard)
    found = certain(devices.levels, devices.total_w(), seed=seed)

    assert found.keys() == devices.power_w.keys()
    assert found[PAIR[0]].entities == PAIR
    for entity, drawn_w in devices.power_w.items():
        levels = devices.levels[entity].values
        learnt_w = np.interp(levels, LEVELS, found[entity].levels_w) * (levels > 0)
        assert (
            np.abs(learnt_w - drawn_w.values).sum() < (0.2 if hard else 0.06) * drawn_w.values.sum()
        )


def test_a_switch_is_no_load_if_its_power_does_not_last():
    blocks = uses(1500, 7200, DAYS, (9, 15), seed=1)
    heating = load([(start, 600, power_w) for start, _, power_w in blocks])

    assert not certain({"switch.iron": on(load(blocks))}, heating)


def test_a_switch_is_no_load_if_a_slow_plug_has_its_power():
    lamp = load(uses(60, 3600, DAYS, (9, 15), seed=1))
    plug = Trace(lamp.times + 60, -lamp.values)

    assert certain({"switch.lamp": on(lamp)}, lamp)
    assert not certain({"switch.lamp": on(lamp)}, lamp, plug)


def test_a_light_that_was_learnt_without_its_brightness_draws_less_when_dimmed():
    lamp = load(uses(40, 3600, DAYS, (9, 15), seed=1))
    levels = Trace(on(lamp).times, on(lamp).values * UNDIMMED)

    learnt_w = certain({"light.lamp": levels}, lamp)["light.lamp"].levels_w

    assert np.interp([0.5, 1, UNDIMMED], LEVELS, learnt_w) == pytest.approx([20, 40, 40], abs=2)


@pytest.mark.parametrize(
    ("domain", "state", "attributes", "level"),
    [
        ("light", "on", {"brightness": 255}, 1),
        ("light", "on", {"brightness": 1}, 0.04),
        ("light", "on", {"brightness": None}, UNDIMMED),
        ("light", "on", {"brightness": "nan"}, UNDIMMED),
        ("light", "on", {"brightness": 1e308}, 1),
        ("light", "unavailable", {}, None),
        ("fan", "on", {"percentage": "40"}, 0.4),
        ("media_player", "paused", {}, 1),
        ("media_player", "standby", {}, 0),
        ("climate", "heat", {"hvac_action": "idle"}, 0),
        ("climate", "auto", {"hvac_action": "cooling"}, 2),
        ("climate", "heat", {}, 1),
        ("humidifier", "on", {"action": "idle"}, 0),
        ("vacuum", "docked", {}, 0),
    ],
)
def test_a_state_gives_a_level(domain, state, attributes, level):
    assert level_of(domain, state, attributes) == level
