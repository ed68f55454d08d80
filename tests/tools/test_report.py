import json
import re

import pytest

from custom_components.appliance_finder.engine import DAY_S
from finder_tools.cli import main
from finder_tools.download import as_download
from finder_tools.simulate.home import simulated_appliances


@pytest.fixture
def download(tmp_path):
    path = tmp_path / "<b>history.csv"
    path.write_text(as_download({"sensor.plug": simulated_appliances(20_000 * DAY_S, 3)["kettle"]}))
    return path


def test_the_report_holds_what_replay_prints_and_names_stay_text(download, tmp_path, capsys):
    assert main(["replay", str(download), "--json", "--report", str(tmp_path / "out.html")]) == 0

    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    report = json.loads(re.search('"application/json">(.*?)</script>', page)[1])
    (printed,) = json.loads(capsys.readouterr().out)["appliances"]
    (shown,) = report["overview"]["appliances"]
    assert shown["kind"] == printed["kind"]
    daily_kwh = report["overview"]["daily"]["kwh"][shown["id"]]
    assert sum(daily_kwh) == pytest.approx(printed["energy_kwh"], abs=0.005)
    assert report["source"] == download.name
    assert download.name not in page


def test_the_report_does_not_overwrite_the_download(download):
    before = download.read_bytes()

    assert main(["replay", str(download), "--report", str(download)]) == 1
    assert download.read_bytes() == before
