"""Downloads as people make them: whole devices, other units, several files, long periods."""

import json
import tracemalloc

import numpy as np
import pytest

from custom_components.appliance_finder.engine import BIN_S, DAY_S, HOUR_S, Booked, Moved
from finder_lab.recordings import house, plug_recordings
from finder_tools.cli import main
from finder_tools.download import as_download
from finder_tools.quantities import is_small_for_plug, not_power
from finder_tools.record import Record
from finder_tools.replay import merge, stream
from finder_tools.simulate.heavy import from_blocks
from finder_tools.trace import Trace

START = 1772409600.0
TIMES = START + np.arange(7, DAY_S, 60)
RNG = np.random.default_rng(0)
USES = from_blocks([(START + hour * HOUR_S, 1800, 1870) for hour in (3, 9, 20)], START, 1000)
POWER_W = USES.at(TIMES) + (USES.at(TIMES) > 0) * RNG.integers(-9, 9, len(TIMES))
HEATER = Trace(TIMES, POWER_W)
GRID = Trace(TIMES, POWER_W + RNG.integers(140, 160, len(TIMES)))
NAMED = ("--kind", "sensor.heater_power=heater")


def about(middle, spread):
    return Trace(TIMES, RNG.normal(middle, spread, len(TIMES)).round(2))


def in_kw(trace, decimals=3):
    return Trace(trace.times, (trace.values / 1000).round(decimals))


@pytest.fixture
def run(tmp_path, capsys):
    def run(files, *options):
        paths = [tmp_path / f"history{n}.csv" for n in range(len(files))]
        for path, content in zip(paths, files, strict=True):
            path.write_text(content if isinstance(content, str) else as_download(content))
        status = main(["replay", *map(str, paths), "--json", *options])
        out, err = capsys.readouterr()
        return json.loads(out) if status == 0 else None, err

    return run


def test_only_the_power_of_a_whole_device_is_taken_and_the_rest_is_named(run):
    counted_kwh = (np.cumsum(POWER_W) / 60_000).round(2)
    others = {
        "sensor.heater_voltage": about(231, 2),
        "sensor.heater_current": Trace(TIMES, (POWER_W / 230).round(3)),
        "sensor.heater_energy_today": Trace(TIMES, counted_kwh),
        "sensor.heater_apparent_power": Trace(TIMES, POWER_W * 1.1),
        "sensor.heater_power_factor": about(97, 1),
        "sensor.heater_device_temperature": about(34, 3),
        "sensor.heater_natezenie": Trace(TIMES, (POWER_W / 230).round(2)),
        "sensor.hall_illuminance_2": Trace(TIMES, POWER_W / 4),
        "sensor.a": about(119, 1),
        "sensor.b": Trace(TIMES, counted_kwh + 812),
        "sensor.c": about(50, 0.03),
        "sensor.d": about(-67, 4),
        "number.heater_timer": about(600, 300),
    }
    texts = {
        "sensor.heater_last_seen": ["2026-03-02T04:00:00+00:00"],
        "sensor.heater_firmware": ["1.2", "1.2.3"],
        "switch.heater": ["on", "off"],
        "light.hall": ["on"],
        "climate.hall": ["heat"],
    }
    rows = "".join(
        f"{entity},{state},2026-03-01T1{n}:30:00.000Z\n"
        for entity, states in texts.items()
        for n, state in enumerate(states)
    )
    result, notes = run([as_download({"sensor.heater_power": HEATER} | others) + rows], *NAMED)
    assert result == run([{"sensor.heater_power": HEATER}], *NAMED)[0]
    assert result["total_kwh"] == pytest.approx(3 * 1.87 / 2, rel=0.01)
    assert all(f"Left out {entity}:" in notes for entity in others | texts)


@pytest.mark.parametrize(
    "name", ["current_consumption", "energy_monitor_power", "heater_energy", "bike_battery", "a"]
)
def test_a_load_is_a_plug_whatever_it_is_called(name):
    assert not_power({f"sensor.{name}": HEATER}, [f"sensor.{name}"]) == {}


def test_a_steady_load_that_looks_like_a_voltage_can_be_named(run):
    files = [{"sensor.server": about(230, 2)}]
    assert "--plug" in run(files)[1]
    assert run(files, "--plug", "sensor.server")[0]["total_kwh"] == pytest.approx(5.52, abs=0.01)


def test_no_real_plug_is_left_out_or_doubted(data):
    for recording in plug_recordings(data)[::3]:
        trace = recording.trace()
        assert not_power({"sensor.plug": trace}, ["sensor.plug"]) == {}
        assert not is_small_for_plug(trace)


@pytest.mark.parametrize(
    ("traces", "options", "in_doubt"),
    [
        ({"grid": in_kw(GRID)}, ["--mains", "sensor.grid"], ["grid"]),
        ({"grid": in_kw(GRID)}, [], ["grid"]),
        ({"grid": in_kw(GRID), "plug": HEATER}, ["--mains", "sensor.grid"], ["grid"]),
        ({"grid": GRID, "plug": in_kw(HEATER, 2)}, ["--mains", "sensor.grid"], ["plug"]),
        (
            {"grid": in_kw(GRID), "sun": in_kw(HEATER)},
            ["--mains", "sensor.grid", "--solar", "sensor.sun"],
            ["grid", "sun"],
        ),
    ],
)
def test_kilowatts_are_refused_with_the_options_that_put_it_right(run, traces, options, in_doubt):
    files = [{f"sensor.{name}": trace for name, trace in traces.items()}]
    result, message = run(files, *options)
    advice = message.partition("give ")[2].partition(",")[0].split()
    assert result is None
    assert advice[1::2] == [f"sensor.{name}=kW" for name in in_doubt]
    used_w = GRID.values + (POWER_W if "sun" in traces else 0)
    total_kwh = run(files, *options, *advice)[0]["total_kwh"]
    assert total_kwh == pytest.approx(used_w.sum() / 60_000, rel=0.01)


def test_a_small_load_and_an_idle_phase_are_not_taken_for_kilowatts(run):
    lamp = Trace(TIMES, (POWER_W / 230).round(3))
    files = [{"sensor.l1": GRID, "sensor.l2": about(3, 0.2), "sensor.lamp": lamp}]
    files[0]["sensor.l1"] = Trace(TIMES, 150 + lamp.values)
    result, notes = run(files, "--mains", "sensor.l1", "--mains", "sensor.l2")
    assert (result["total_kwh"], notes) == (pytest.approx(0.153 * 24, rel=0.01), "")


def test_several_files_are_read_as_one(run):
    both = {"sensor.grid": GRID, "sensor.heater_power": HEATER}
    options = ("--mains", "sensor.grid", *NAMED)
    late, early = (
        {key: Trace(it.times[part], it.values[part]) for key, it in both.items()}
        for part in (slice(500, None), slice(900))
    )
    hourly = {"sensor.grid": Trace(START + HOUR_S * np.arange(8), np.full(8, 333.3))}
    whole = run([both], *options)[0]
    assert [it["type"] for it in whole["events"]] == ["started", "finished"] * 3
    assert run([{key: trace} for key, trace in both.items()], *options)[0] == whole
    assert run([hourly, late, early], *options)[0] == whole
    assert "history1.csv: row 1" in run([both, "nothing"], *options)[1]


def test_a_real_download_with_its_hourly_rows(run, data):
    traces = {f"sensor.{name}": trace for name, trace in house(data, "shelly_january").items()}
    grid = traces.pop("sensor.mains")
    cut = (grid.times[0] // HOUR_S + 6 * 24) * HOUR_S + 1234
    hours = np.arange(grid.times[0] // HOUR_S + 1, cut // HOUR_S + 1) * HOUR_S
    end = cut + 4 * DAY_S
    readings = {key: trace.between(cut, end) for key, trace in traces.items()}
    # Home Assistant has purged the first days, and gives their statistics in their place.
    download = {
        key: Trace(
            np.append(hours, readings[key].times),
            np.append(trace.means(hours[0], HOUR_S, len(hours)), readings[key].values),
        )
        for key, trace in traces.items()
    }
    options = [f"--mains=sensor.mains_l{n}" for n in (1, 2, 3)] + ["--solar=sensor.solar"]
    result, notes = run([download], *options)
    used_w = sum(it.means(cut, end - cut, 1)[0] for it in (grid, traces["sensor.solar"]))
    assert notes == f"Left out {4 * len(hours)} hourly means.\n"
    assert result["total_kwh"] == pytest.approx(used_w * 4 * 24 / 1000, rel=0.02)
    assert result["plugs"] == []
    assert result == run([readings], *options)[0]


def test_a_stream_has_the_same_readings_in_the_same_order():
    rng = np.random.default_rng(1)
    traces = {
        name: Trace(np.sort(rng.integers(0, 90_000, count)).astype(float), rng.random(count))
        for name, count in (("a", 150_000), ("b", 0), ("c", 70_000), ("d", 3))
    }
    assert list(stream(traces)) == merge(traces)


def test_a_long_steady_record_takes_little_memory_and_can_still_be_revised():
    record, day_w = Record(START), np.full(round(DAY_S / BIN_S), 50.0)
    tracemalloc.start()
    for day in range(1000):
        record.take(Booked("old", START + day * DAY_S, day_w))
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 1000 * day_w.nbytes / 20
    record.take(Booked("old", START + DAY_S / 2, day_w))
    record.take(Moved("old", "new", START + DAY_S, START + 20.5 * DAY_S))
    kwh = {load: hours.sum() for load, hours in record.hourly_kwh(24_000).items()}
    assert kwh == pytest.approx({"old": 1.2 * 981, "new": 1.2 * 20})
