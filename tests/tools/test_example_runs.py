"""`train` reads the example runs that users download."""

from unittest.mock import patch

import numpy as np
import pytest

from custom_components.appliance_finder.engine import EXAMPLES, Engine, Home, NamePlug, Role, Sensor
from finder_lab.examples import contributed
from finder_lab.train.mains.recorded import recorded_uses
from finder_lab.train.plugs import samples
from finder_tools.replay import merge
from tests.engine.mains.homes import START, at, kwh
from tests.engine.mains.network.appliances import made

DAYS = 3
TRUTH = {kind: made(kind, DAYS, seed=1) for kind in ("dishwasher", "fridge", "kettle")}


@pytest.fixture(scope="module")
def folder(models, tmp_path_factory):
    """A folder of recordings that has nothing but three downloads."""
    data = tmp_path_factory.mktemp("data")
    (data / "plugs").mkdir()
    (data / "plugs" / "index.csv").touch()
    (data / "examples").mkdir()
    engine = Engine(Home(tuple(Sensor(it, Role.PLUG) for it in TRUTH)), models)
    engine.feed(merge({key: it.between(START, at(DAYS, 0)) for key, it in TRUTH.items()}))
    for kind in TRUTH:
        examples = engine.example_runs(engine.command(NamePlug(kind, kind)))
        (data / "examples" / f"{kind}.json").write_text(EXAMPLES.write(examples))
    return data


def test_a_fridge_is_laid_out_as_it_ran(folder):
    trace = next(it for it in contributed(folder / "examples") if it.kind == "fridge").trace()
    assert np.all(np.diff(trace.times) > 0)
    mean_w = trace.means(trace.times[0], 7 * 86400, 1)[0]
    assert mean_w * DAYS * 0.024 == pytest.approx(kwh(TRUTH["fridge"], DAYS), rel=0.1)


def test_the_plug_models_are_trained_on_them(folder):
    made_up = dict.fromkeys(("SIMULATED_APPLIANCES", "ODD_APPLIANCES", "POWER_STRIPS"), 0)
    with patch.multiple(samples, ALTERED_DAYS=2, **made_up):
        subjects = samples.subjects(folder)
    assert [it.kind for it in subjects] == list(TRUTH)
    assert all(len(it.recorded[0]) >= 6 for it in subjects)


def test_the_mains_networks_are_trained_on_them(folder):
    groups = recorded_uses(folder)
    assert groups.keys() == TRUTH.keys()
    for kind in ("dishwasher", "kettle"):
        (uses,) = groups[kind]
        assert max(it.max() for it in uses) == pytest.approx(TRUTH[kind].values.max(), rel=0.1)


def test_a_bad_file_is_named(tmp_path):
    (tmp_path / "bad.json").write_text('{"format": "appliance_finder.examples", "version": 9}')
    with pytest.raises(OSError, match=r"bad\.json: it is from a newer release"):
        contributed(tmp_path)
