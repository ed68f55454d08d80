"""A plug's power that spikes, drops to zero or sticks, and honest ones that look the same."""

import numpy as np
import pytest

from custom_components.appliance_finder.engine import DAY_S, HOUR_S, MINUTE_S
from finder_lab.recordings import plug_recordings
from finder_tools.trace import Trace
from tests.engine.checks.devices import (
    counted,
    cycling,
    daily,
    faults,
    on_plug,
    polled,
    runs_kwh,
    sticking,
    with_readings,
)
from tests.engine.mains.homes import ONE_RUN, START, at, kwh, load, metered, said


@pytest.mark.parametrize(
    ("spike_w", "every_s", "hours"),
    [
        (11_000, 10, (3, 28, 53)),
        (6553.5, 60, (2, 44, 60)),
        (21_000, 2, (20.5, 44.5)),
        (3276.7, 30, (50, 60)),
    ],
)
def test_a_spike_is_no_run_and_no_energy(models, spike_w, every_s, hours):
    tv = daily(3, (180, 95), hour=19)
    plug = polled(tv, 3, every_s, noise=0.04)
    plug.values[np.searchsorted(plug.times, START + HOUR_S * np.array(hours))] = spike_w
    found, replayed = on_plug(models, "tv", plug=plug)
    assert said(replayed.events) == ONE_RUN * 3
    assert runs_kwh(found) == pytest.approx([0.285] * 3, rel=0.01)
    assert found.energy_kwh == pytest.approx(0.855, rel=0.01)
    assert faults(replayed) == {("false_readings", "plug")}


@pytest.mark.parametrize(("every_s", "spike_s"), [(2, 60), (300, 300)])
def test_a_spike_that_stands_until_a_slow_poll_is_left_out(models, every_s, spike_s):
    plug = polled(daily(1, (180, 95)), 1, every_s, noise=0.2).changes()
    plug = with_readings(plug, [at(0, 15), at(0, 15) + spike_s], [9000, 0])
    found, replayed = on_plug(models, "tv", plug=with_readings(plug, at(0, 20), np.nan))
    assert said(replayed.events) == ONE_RUN
    assert found.energy_kwh == pytest.approx(0.285, rel=0.1)


@pytest.mark.parametrize("noise", [0, 0.01])
def test_a_load_that_really_is_that_large_loses_nothing(models, noise):
    shower = daily(2, (6, 9500))
    found, replayed = on_plug(models, "heater", plug=polled(shower, 2, 10, noise=noise))
    assert [it.start for it in found.runs] == pytest.approx(shower.times[1::2], abs=11)
    assert runs_kwh(found) == pytest.approx([0.95] * 2, rel=0.005)
    assert found.energy_kwh == pytest.approx(1.9, rel=0.005)
    assert not faults(replayed)


@pytest.mark.parametrize(
    ("period_s", "every_s", "standby_w", "power_w"),
    [
        (300, 60, 1, 90),
        (180, 30, 0, 45),
        (600, 120, 0, 140),
        (420, 45, 2, 70),
        (None, 60, 1, 90),
        # These creep up on a poll, and then come just after it.
        (300.25, 60, 1, 90),
        (300.25, 60, 0, 90),
    ],
)
def test_false_zeros_cut_no_run_after_a_day(models, period_s, every_s, standby_w, power_w):
    fridge, rng = cycling(2, power_w), np.random.default_rng(0)
    zeros = np.arange(START + 22, at(2, 0), period_s or 400)
    zeros += rng.uniform(0, 1 if period_s else 300, len(zeros))
    plug = with_readings(polled(fridge, 2, every_s, standby_w), zeros, 0 * zeros)
    found, replayed = on_plug(models, "fridge", plug=plug)
    starts = [it for it in fridge.times[1::2] if it > at(1, 0)]
    runs = [it for it in found.runs if it.start > starts[0] - MINUTE_S]
    assert [it.start for it in runs] == pytest.approx(starts, abs=2 * every_s)
    mean_kwh = np.mean([it.energy_kwh for it in runs])
    assert mean_kwh == pytest.approx(power_w * 1260 / 3.6e6, rel=0.03)
    assert faults(replayed) == {("false_readings", "plug")}


@pytest.mark.parametrize(("off_s", "every_s"), [(30, 5), (60, 60), (100, 30)])
def test_a_thermostat_that_pulses_by_the_clock_is_believed(models, off_s, every_s):
    heater = load([(start, 300 - off_s, 1200) for start in np.arange(at(0, 1), at(0, 20), 300)])
    found, replayed = on_plug(models, "heater", plug=(plug := polled(heater, 1, every_s)))
    assert found.energy_kwh == pytest.approx(kwh(plug, 1))
    assert not faults(replayed)


@pytest.mark.parametrize(
    ("power_w", "every_s", "counter_s", "step_kwh", "noise", "late_min"),
    [
        (800, 30, 60, 0.01, 0.01, 10),
        (2000, 10, 300, 0.001, 0.01, 30),
        (350, 60, 10, 0.01, 0.02, 15),
        (1500, 10, 30, 0.1, 0, 25),
    ],
)
def test_power_that_sticks_ends_when_the_counter_does(
    models, power_w, every_s, counter_s, step_kwh, noise, late_min
):
    heater = daily(3, (120, power_w))
    plug = sticking(polled(heater, 3, every_s, noise=noise))
    counter = counted(heater, 3, counter_s, step_kwh)
    found, replayed = on_plug(models, "heater", plug=plug, counter=counter)
    assert said(replayed.events) == ONE_RUN * 3
    late_s = np.array([finished for _, finished in found.announced]) - heater.times[2::2]
    assert 0 < late_s.min() <= late_s.max() < late_min * MINUTE_S
    assert runs_kwh(found) == pytest.approx([power_w / 500] * 3, abs=0.02 + step_kwh)
    assert found.energy_kwh == pytest.approx(kwh(heater, 3), abs=0.02 + step_kwh)
    assert faults(replayed) == {("stuck_power", "plug")}


@pytest.mark.parametrize("counter_s", [None, 300])
def test_power_that_sticks_ends_when_the_mains_falls_below_it_and_then_sooner(models, counter_s):
    heater = load([(at(0, hour), 2 * HOUR_S, 1400) for hour in (3.02, 9.03, 15.05)])
    plug, mains = sticking(polled(heater, 1, 30)), metered(1, heater, every_s=30)
    counter = {"counter": counted(heater, 1, counter_s)} if counter_s else {}
    found, replayed = on_plug(models, "heater", plug=plug, mains=mains, **counter)
    assert runs_kwh(found) == pytest.approx([2.8] * 3, rel=0.02)
    assert found.energy_kwh == pytest.approx(8.4, rel=0.02)
    late_s = np.array([finished for _, finished in found.announced]) - heater.times[2::2]
    assert max(late_s[1:]) < 7 * MINUTE_S < 15 * MINUTE_S < late_s[0]
    assert faults(replayed) == {("stuck_power", "plug")}


@pytest.mark.parametrize(("counter_s", "step_kwh"), [(60, 0.01), (3600, 0.01), (60, 1.0)])
def test_a_steady_load_is_not_stuck_however_coarse_its_counter(models, counter_s, step_kwh):
    heater = daily(3, (300, 1000))
    counter = counted(heater, 3, counter_s, step_kwh)
    found, replayed = on_plug(models, "heater", plug=heater, counter=counter)
    assert runs_kwh(found) == pytest.approx([5] * 3, abs=0.02)
    assert not faults(replayed)


def test_a_counter_that_dies_takes_no_run_with_it(models):
    heater = daily(3, (120, 1000))
    counter = counted(heater, 3).between(START, heater.times[3] + HOUR_S)
    found, _ = on_plug(models, "heater", plug=polled(heater, 3, 30), counter=counter)
    assert runs_kwh(found) == pytest.approx([2] * 3, rel=0.01)


def test_real_plugs_with_true_counters_are_left_alone(data, models):
    for index, recording in enumerate(plug_recordings(data)[::23]):
        trace = recording.trace()
        trace = trace.between(trace.times[0], trace.times[0] + DAY_S - MINUTE_S)
        trace = Trace(trace.times - trace.times[0] + START + 20, trace.values)
        counter = counted(trace, 1, *[(60, 0.01), (300, 0.001), (10, 0.001)][index % 3])
        found, replayed = on_plug(models, recording.kind, plug=trace, counter=counter)
        assert found.energy_kwh == pytest.approx(counter.values[-1], abs=0.02)
        assert not faults(replayed)
