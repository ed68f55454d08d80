"""`appliance-finder replay`, from the command line."""

import csv
import json
import re
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from custom_components.appliance_finder.engine import Home, Role, Sensor
from finder_lab.recordings import plug_recordings
from finder_tools.cli import main
from finder_tools.download import MAX_BYTES, as_download
from finder_tools.replay import merge, replay
from finder_tools.simulate.home import MAINS, simulated_home

START = 1772409600.0
HEADER = "entity_id,state,last_changed\n"
KETTLE = HEADER + (
    "sensor.plug,0,2026-03-02T00:00:00.000Z\n"
    "sensor.plug,2000.5,2026-03-02T06:00:00.000Z\n"
    "sensor.plug,0,2026-03-02T06:03:00.000Z\n"
    "sensor.plug,unavailable,2026-03-02T07:00:00.000Z\n"
)
NAMED = ("--kind", "sensor.plug=kettle")


@pytest.fixture
def run(tmp_path, capsys):
    def run(content, *options):
        path = tmp_path / "history.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        status = main(["replay", str(path), "--json", *map(str, options)])
        out, err = capsys.readouterr()
        return json.loads(out) if status == 0 else err

    return run


def test_marks_of_one_kind_are_one_appliance_which_is_found_again(run, tmp_path):
    rows = [
        (f"{hour:02}:{minute:02}", 100 + 750 * (hour % 3 == 2 and minute < 15))
        for hour in range(14)
        for minute in range(60)
    ]
    mains = HEADER + "".join(
        f"sensor.grid,{w + i % 2},2026-03-02T{at}:00Z\n" for i, (at, w) in enumerate(rows)
    )
    options = ("--mains", "sensor.grid", "--time-zone", "Europe/Berlin", "--has", "oven")
    marks = (
        "--mark=iron=2026-03-02T01:58Z/2026-03-02T02:18Z",
        "--mark=iron=2026-03-02T06:01/2026-03-02T06:17",
    )
    (iron,) = run(mains, *options, *marks, "--report", tmp_path / "r.html")["appliances"]
    data = re.search('"application/json">(.*?)</script>', (tmp_path / "r.html").read_text())[1]
    month = json.loads(data)["month"]["timeline"]
    (band_w,) = month["bands_w"].values()

    assert (iron["id"], iron["source"], len(iron["runs"])) == ("iron", "mains", 4)
    assert iron["energy_kwh"] == pytest.approx(0.75, rel=0.15)
    assert sum(band_w) * month["step_s"] / 3.6e6 == pytest.approx(iron["energy_kwh"], rel=0.02)
    assert "outside" in run(mains, *options, "--mark=iron=2026-04-02T02:00/2026-04-02T03:00")
    assert "must end" in run(mains, *options, "--mark=iron=2026-03-02T04:00/2026-03-02T03:00")
    assert "not one of the kinds" in run(mains, *options, "--has", "teapot")
    assert "need --mains" in run(KETTLE, "--has", "oven")


def test_a_named_kettle_gives_the_documented_json_and_power(run, tmp_path):
    result = run(KETTLE, *NAMED, "--power", tmp_path / "power.csv")
    (plug,), (kettle,) = result["plugs"], result["appliances"]
    (boil,) = kettle.pop("runs")
    assert (result["total_kwh"], result["always_on_kwh"], result["other_kwh"]) == (0.100025, 0, 0)
    assert (plug["entity"], plug["kind"], len(plug["candidates"])) == ("sensor.plug", "kettle", 3)
    assert kettle == {
        "id": "kettle",
        "kind": "kettle",
        "source": "plug",
        "entity": "sensor.plug",
        "suggested_at": "2026-03-02T00:00:00+00:00",
        "energy_kwh": 0.100025,
    }
    assert (boil["start"], boil["end"]) == (
        "2026-03-02T06:00:00+00:00",
        "2026-03-02T06:03:00+00:00",
    )
    assert boil["start"] <= boil["start_announced"] < boil["end"] <= boil["end_announced"]
    assert result["events"] == [
        {"appliance": "kettle", "type": "started", "time": boil["start_announced"]},
        {"appliance": "kettle", "type": "finished", "time": boil["end_announced"]},
    ]
    rows = list(csv.reader((tmp_path / "power.csv").open()))
    assert rows[0] == ["time", "kettle"]
    assert [row for row in rows[1:] if float(row[1])] == [
        [f"2026-03-02T06:0{minute}:00+00:00", "2000.5"] for minute in range(3)
    ]


def test_the_end_of_the_file_settles_a_run_but_announces_nothing(run):
    cut = KETTLE.replace("0,2026-03-02T06:03", "1999,2026-03-02T06:03").rsplit("sensor", 1)[0]
    (boil,) = run(cut, *NAMED)["appliances"][0]["runs"]
    assert (boil["end"], boil["end_announced"]) == ("2026-03-02T06:03:00+00:00", None)


def test_kilowatts_give_the_same_result(run):
    in_kw = KETTLE.replace("2000.5", "2.0005")
    assert run(in_kw, *NAMED, "--unit", "sensor.plug=kW") == run(KETTLE, *NAMED)


HOURLY = "".join(f"sensor.plug,{hour}.25,2026-03-01T{hour}:00:00.000Z\n" for hour in range(10, 24))
SPARSE = HEADER + "".join(
    f"sensor.plug_{n},5,{year}-03-02T00:00:00Z\n" for n in range(100) for year in (2022, 2026)
)
RESAVED = {
    "Excel's separator line": "sep=;\n" + KETTLE.replace(",", ";"),
    "a title": "My export, from 2026-03-02\n\n" + KETTLE,
    "comments": "# kitchen\n" + KETTLE + "# sensor.plug, unplugged\n",
    "a header in words": KETTLE.replace(HEADER, "Entity Id,State,Last changed\n"),
    "a total": KETTLE + "Total,2000.5,\n",
    "a true minus sign": KETTLE.replace("plug,0,2026-03-02T00", "plug,\u22120.0,2026-03-02T00"),
    "two files pasted together": KETTLE + KETTLE,
    "byte-order mark": "\ufeff" + KETTLE,
    "CRLF": KETTLE.replace("\n", "\r\n"),
    "semicolons": KETTLE.replace(",", ";"),
    "decimal commas": KETTLE.replace(",", ";").replace("2000.5", "2000,5"),
    "quoted decimal commas": KETTLE.replace("2000.5", '"2000,5"'),
    "tabs": KETTLE.replace(",", "\t"),
    "empty rows": KETTLE.replace("\nsensor", "\n,,\n\nsensor"),
    "more columns": KETTLE.replace("changed", "changed,temperature").replace("Z\n", "Z,\n"),
    "newest first": HEADER + "".join(reversed(KETTLE.splitlines(keepends=True)[1:])),
    "another zone": KETTLE.replace("T06:", "T07:")
    .replace(":00.000Z\ns", ":00.000+01:00\ns")
    .replace("T00:", "T01:"),
    "hourly rows first": KETTLE.replace(HEADER, HEADER + HOURLY),
}


@pytest.mark.parametrize("content", RESAVED.values(), ids=RESAVED)
def test_a_file_as_people_have_it_gives_the_same_result(run, content):
    assert run(content, *NAMED) == run(KETTLE, *NAMED)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", (), "row 1: expected the header"),
        (KETTLE.replace("state", "value"), (), "row 1: expected the header"),
        ("Title\n" + KETTLE + ",5,2026-03-02T08:00:00Z", (), "row 7: expected an entity"),
        (KETTLE + "sensor.plug;5;2026-03-02T08:00:00Z", (), "row 6: expected an entity"),
        (KETTLE + "x" * 100_000, (), "row 6: it is far too long"),
        (KETTLE.replace("2026-", "0001-"), (), "row 2: the year"),
        (KETTLE.replace("2026-03-02", "9999-12-31"), (), "row 2: the year"),
        (KETTLE.replace("sensor.plug", "sensor.plug_voltage"), (), "no power sensor .* a voltage"),
        (SPARSE, (), "1461 days are too many for 100 plugs"),
        (HEADER, (), "no numeric readings"),
        (HEADER + HOURLY, (), "only hourly means"),
        (KETTLE.encode("utf-16"), (), "not UTF-8"),
        (KETTLE.replace("2026-03-02T06:00:00.000Z", "02/03/2026 06:00"), (), "row 3: the time"),
        (KETTLE.replace("Z", ""), (), "row 2: .* has no zone"),
        (KETTLE.replace("2000.5", "2000.5 W"), (), "row 3: .* not a plain number"),
        (KETTLE.replace("2000.5", '"2,000"'), (), "row 3: .* decimals or thousands"),
        (KETTLE.replace("2000.5", "2000,5"), (), "row 3: expected an entity"),
        (KETTLE + "sensor.plug,5", (), "row 6: expected an entity"),
        (KETTLE.replace("2026-03-02T07", "2062-03-02T07"), (), "row 5: .* five years"),
        (KETTLE, ("--mains", "sensor.typo"), "no readings of sensor.typo"),
        (KETTLE, ("--solar", "sensor.plug"), "need --mains"),
        (KETTLE, ("--unit", "sensor.plug=V"), "must be one of"),
        (KETTLE, ("--kind", "sensor.plug=teapot"), "teapot is not one of"),
    ],
    ids=lambda it: str(it)[-30:],
)
def test_a_file_that_cannot_be_read_gets_one_line_with_the_cause(run, content, options, message):
    (line,) = run(content, *options).splitlines()
    assert re.search(message, line)


def test_a_huge_file_is_refused_unread_and_the_input_is_never_overwritten(run, tmp_path, capsys):
    assert "overwrite" in run(KETTLE, "--power", tmp_path / "history.csv")
    with (tmp_path / "history.csv").open("r+b") as file:
        assert file.read() == KETTLE.encode()
        file.truncate(MAX_BYTES + 1)
    assert main(["replay", str(tmp_path / "history.csv")]) == 1
    assert "over 1 GiB" in capsys.readouterr().err


def test_a_whole_home_adds_up_and_its_announcements_use_no_hindsight(run):
    def announced(result, before):
        times = (
            (appliance["kind"], run[key])
            for appliance in result["appliances"]
            if appliance["source"] == "plug"
            for run in appliance["runs"]
            for key in ("start_announced", "end_announced")
        )
        return {it for it in times if it[1] and datetime.fromisoformat(it[1]).timestamp() < before}

    traces = simulated_home(START, 6)[1]
    whole = run(as_download(traces), "--mains", MAINS)
    parts = [whole["always_on_kwh"], whole["other_kwh"]]
    parts += [appliance["energy_kwh"] for appliance in whole["appliances"]]
    assert sum(parts) == pytest.approx(whole["total_kwh"], rel=1e-6)
    assert whole["total_kwh"] == pytest.approx(
        traces[MAINS].means(START, 3600, 144).sum() / 1000, rel=0.001
    )
    cut = START + 4.3 * 86400
    part = run(
        as_download({k: it.between(START, cut) for k, it in traces.items()}), "--mains", MAINS
    )
    assert announced(part, cut - 60) == announced(whole, cut - 60) != set()


def test_a_real_plugs_energy_is_the_integral_of_its_readings(data, models):
    for recording in plug_recordings(data)[::20]:
        trace = recording.trace()
        trace = trace.between(trace.times[0], trace.times[0] + 3 * 86400)
        home = Home((Sensor("plug", Role.PLUG),))
        result = replay(home, merge({"plug": trace}), models, {"plug": recording.kind})
        integral_kwh = np.nansum(trace.values[:-1] * np.diff(trace.times)) / 3.6e6
        measured_kwh = sum(appliance.energy_kwh for appliance in result.appliances)
        assert measured_kwh == pytest.approx(integral_kwh, rel=1e-6)


@pytest.mark.parametrize("unit", [(), ("--unit", "sensor.outside=°F")])
def test_a_temperature_is_no_plug(run, unit):
    outside = (
        "sensor.outside,41,2026-03-02T00:00:00.000Z\nsensor.outside,52,2026-03-02T06:00:00.000Z\n"
    )
    result = run(KETTLE + outside, *NAMED, "--temperature", "sensor.outside", *unit)
    assert [plug["entity"] for plug in result["plugs"]] == ["sensor.plug"]
    assert result["total_kwh"] == 0.100025


def prices(*values):
    """A price that changes on the hour, from the kettle's midnight on."""
    hours = enumerate(values)
    return "".join(f"sensor.price,{it},2026-03-02T{hour:02}:00:00.000Z\n" for hour, it in hours)


def test_a_price_gives_the_appliance_its_run_its_event_and_the_report_one_cost(run, tmp_path):
    options = "--price", "sensor.price", "--unit", "sensor.price=EUR/MWh"
    report = tmp_path / "report.html"
    result = run(KETTLE + prices(*[600] * 6, -50, 600), *NAMED, *options, "--report", report)
    (kettle,) = result["appliances"]
    data = json.loads(re.search(r'application/json">(.*?)</script>', report.read_text())[1])
    (shown,) = data["overview"]["costs"]["runs"].values()
    costs = [it["cost"] for it in (kettle, *kettle["runs"], result["events"][-1])]
    costs += [result["total_cost"], kettle["from"]["grid"]["cost"], *shown]
    costs += [data["totals"]["costs"]["plug:sensor.plug"]]
    assert costs == pytest.approx([-0.005] * 7, abs=1e-5)
    assert (len(result["plugs"]), data["currency"]) == (1, "EUR")


def test_a_run_without_a_price_has_no_cost(run):
    result = run(KETTLE + prices(0.3, "unavailable"), *NAMED, "--price", "sensor.price")
    (kettle,) = result["appliances"]
    assert (kettle["cost"], kettle["runs"][0]["cost"], result["total_cost"]) == (None, None, None)


def test_prices_reach_back_further_than_the_ledger(run):
    later = "sensor.price,0.9,2026-03-20T00:00:00Z\nsensor.plug,0,2026-04-12T00:00:00Z\n"
    (kettle,) = run(KETTLE + prices(0.3) + later, *NAMED, "--price", "sensor.price")["appliances"]
    assert [kettle["cost"], kettle["runs"][0]["cost"]] == pytest.approx([0.03] * 2, abs=1e-4)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--price", "sensor.absent"), "no readings of sensor.absent, which --price names"),
        (("--export-price", "sensor.price"), "--export-price needs --price"),
        (("--price", "sensor.price", "--unit", "sensor.price=W"), "must be like EUR/kWh"),
    ],
)
def test_a_wrong_price_option_is_refused(run, options, message):
    assert message in run(KETTLE + prices(0.3), *options)


def test_a_thermostat_is_learnt_from_the_column_that_the_download_has_for_it(run):
    rows = ["entity_id,state,last_changed,current_temperature,hvac_action"]
    for half_hour in range(72):
        moment, heats = START + 1800 * half_hour + 100, half_hour % 3 == 1
        time, action = datetime.fromtimestamp(moment, UTC), "heating" if heats else "idle"
        rows.append(f"climate.hall,heat,{time.isoformat()},19.5,{action}")
        rows.append(f"switch.idle,{'on' if half_hour % 5 else 'off'},{time + timedelta(minutes=9)}")
        rows += [
            f"sensor.mains,{100 + 1500 * heats + at % 2},{time + timedelta(minutes=at)},,"
            for at in range(30)
        ]

    result = run("\n".join(rows), "--mains", "sensor.mains")

    (found,) = (it for it in result["appliances"] if it["source"] == "state")
    assert (found["entity"], result["plugs"]) == ("climate.hall", [])
    assert found["energy_kwh"] == pytest.approx(18, rel=0.01)
