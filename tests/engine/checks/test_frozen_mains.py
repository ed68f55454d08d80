"""A mains or solar sensor that stands still, or spikes."""

import numpy as np
import pytest

from custom_components.appliance_finder.engine import Role
from custom_components.appliance_finder.engine.reports import HOUSE
from finder_tools.trace import Trace
from tests.engine.checks.devices import cycling, faults, polled, with_readings
from tests.engine.mains.homes import NOTHING, START, at, home_of, kwh, load, metered, play, uses

DAYS = 2
SINCE, UNTIL = at(0, 12.3), at(1, 20)
KETTLE = load(uses(2000, 200, DAYS, hours=(7, 10, 16, 19)))


def frozen(trace, power_w):
    keep = (trace.times < SINCE) | (trace.times >= UNTIL)
    return with_readings(Trace(trace.times[keep], trace.values[keep]), SINCE, power_w)


def kwh_outside(trace):
    return kwh(frozen(trace, 0), DAYS)


@pytest.mark.parametrize(
    ("power_w", "truth"), [(8500, KETTLE), (150, KETTLE), (400, cycling(DAYS)), (3000, NOTHING)]
)
def test_a_frozen_mains_is_unknown_from_when_it_froze(models, power_w, truth):
    mains = metered(DAYS, truth, every_s=60)
    plug = polled(truth, DAYS, 30)
    home = home_of(mains=Role.MAINS, plug=Role.PLUG)
    # Home Assistant restarts, and the sensor comes back with the same value.
    stuck = with_readings(frozen(mains, power_w), [at(1, 11), at(1, 11.1)], [np.nan, power_w])
    replayed = play(models, home, mains=stuck, plug=plug)
    known_kwh = kwh_outside(mains) + kwh(plug, DAYS) - kwh_outside(plug)
    assert replayed.total_kwh == pytest.approx(known_kwh, abs=0.15)
    assert faults(replayed) == {("frozen_mains", "mains")}
    assert not replayed.engine.faults()
    ledger = replayed.engine._state.ledger
    starts = ledger.hour_starts()
    unseen = starts[(ledger.seen_s[HOUSE] == 0) & (starts >= START) & (starts < at(DAYS, 0))]
    assert unseen.tolist() == np.arange(at(0, 13), UNTIL, 3600).tolist()


def test_one_frozen_phase_is_named(models):
    phases = {f"l{n}": metered(DAYS, every_s=60, seed=n) for n in (1, 2, 3)}
    whole_kwh = sum(map(kwh_outside, phases.values()))
    phases["l2"] = frozen(phases["l2"], 2800)
    replayed = play(models, home_of(**dict.fromkeys(phases, Role.MAINS)), **phases)
    assert replayed.total_kwh == pytest.approx(whole_kwh, abs=0.6)
    assert faults(replayed) == {("frozen_mains", "l2")}


def test_a_grid_that_a_battery_holds_still_is_not_frozen(models):
    house = metered(DAYS, KETTLE, every_s=60)
    grid = frozen(house, 20)
    battery = Trace(house.times, house.values - grid.at(house.times))
    home = home_of(mains=Role.MAINS, battery=Role.BATTERY, plug=Role.PLUG)
    replayed = play(models, home, mains=grid, battery=battery, plug=KETTLE)
    assert replayed.total_kwh == pytest.approx(kwh(house, DAYS), rel=0.01)
    assert not faults(replayed)


@pytest.mark.parametrize(("spike_w", "every_s"), [(32_767, 60), (-21_000, 30)])
def test_a_spike_in_the_mains_is_no_energy(models, spike_w, every_s):
    true = metered(1, every_s=every_s).polled(every_s)
    mains = Trace(true.times, true.values.copy())
    mains.values[np.searchsorted(mains.times, [at(0, 3), at(0, 9), at(0, 15)])] = spike_w
    replayed = play(models, mains=mains)
    assert replayed.total_kwh == pytest.approx(kwh(true, 1), abs=0.003)
    assert faults(replayed) == {("false_readings", "mains")}


def test_a_load_that_really_is_that_large_is_doubted_only_at_first(models):
    car = load([(at(0, hour), 1800, 22_000) for hour in (3, 9, 15)])
    mains = with_readings(Trace(car.times, car.values + 200), at(1, 0), 201)
    replayed = play(models, mains=mains)
    assert replayed.total_kwh == pytest.approx(kwh(mains, 1) - 22 * 90 / 3600, abs=0.01)
    assert not faults(replayed)


@pytest.mark.parametrize("is_frozen", [True, False], ids=["frozen", "at its limit"])
def test_solar_that_shines_all_night_is_taken_back(models, is_frozen):
    house, sun = metered(1, every_s=60, floor_w=900), load([(at(0, 1), 8 * 3600, 800)])
    grid = Trace(house.times, house.values - sun.at(house.times))
    solar = Trace(sun.times[:-1], sun.values[:-1]) if is_frozen else sun
    replayed = play(models, home_of(mains=Role.MAINS, solar=Role.SOLAR), mains=grid, solar=solar)
    assert replayed.total_kwh == pytest.approx(kwh(grid if is_frozen else house, 1), rel=0.01)
    assert faults(replayed) == ({("frozen_mains", "solar")} if is_frozen else set())
