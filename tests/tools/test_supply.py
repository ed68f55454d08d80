"""`replay` checks a download's supply against its readings."""

import json

import numpy as np
import pytest

from finder_tools.cli import main
from finder_tools.download import as_download
from finder_tools.trace import Trace
from tests.engine.sensors.signals import DAY, signals

START = 1772409600.0
SUN = {name: it[: DAY + 1] for name, it in signals(solar=True, seed=3).items()}


@pytest.mark.parametrize(
    ("sensors", "options", "note"),
    [
        ({"grid": SUN["grid"], "plug": SUN["solar"]}, [], "Took sensor.plug for solar"),
        (
            {"grid": SUN["grid"], "roof": -SUN["solar"]},
            ["--solar", "sensor.roof"],
            "Turned the sign of sensor.roof round",
        ),
        (
            {"grid": SUN["house"]} | {f"l{it}": SUN[f"house{it}"] for it in (1, 2, 3)},
            [],
            "Took sensor.l2 for a phase",
        ),
    ],
    ids=["panels on a plug", "negative solar", "phases that no option names"],
)
def test_the_house_has_its_true_energy_and_no_false_plug(tmp_path, capsys, sensors, options, note):
    times = START + 300.0 * np.arange(DAY + 1)
    traces = {f"sensor.{name}": Trace(times, it.round()) for name, it in sensors.items()}
    path = tmp_path / "history.csv"
    path.write_text(as_download(traces))
    assert main(["replay", str(path), "--json", "--mains", "sensor.grid", *options]) == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["total_kwh"] == pytest.approx(SUN["house"][:-1].sum() / 12e3, rel=0.01)
    assert json.loads(out)["plugs"] == []
    assert note in err
