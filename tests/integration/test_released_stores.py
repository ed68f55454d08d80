"""What each released version stored still opens, whole. The stores are of the simulated home."""

import gzip
import json
import shutil
from pathlib import Path

import pytest
from homeassistant.helpers import entity_registry as er
from pytest_homeassistant_custom_component.common import MockConfigEntry

from tests.integration.house import DOMAIN, HOUR

STORES = [Path(__file__).parent / "stores" / "1"]


def read(folder, name):
    return json.loads(gzip.decompress(next(folder.glob(f"*.{name}.json.gz")).read_bytes()))["data"]


@pytest.mark.parametrize("folder", STORES, ids=lambda folder: f"format {folder.name}")
async def test_a_released_store_opens_whole(house, folder):
    stored = json.loads((folder / "entry.json").read_text())
    shutil.copytree(folder, house.hass.config.path(".storage"), dirs_exist_ok=True)
    for entity_id in (*stored["data"]["mains"], *stored["data"]["plug"]):
        house.hass.states.async_set(entity_id, "0", {"unit_of_measurement": "W"})
    MockConfigEntry(
        domain=DOMAIN,
        entry_id="stored",
        unique_id="home",
        data=stored["data"],
        subentries_data=stored["subentries"],
    ).add_to_hass(house.hass)
    await house.start()

    assert house.repairs() == {}
    totals_kwh = read(folder, "journal")["totals_kwh"]
    assert sum(total > 0 for total in totals_kwh.values()) >= 5
    for key, total_kwh in totals_kwh.items():
        entity_id = er.async_get(house.hass).async_get_entity_id("sensor", DOMAIN, f"{key}_energy")
        assert house.number(entity_id) == pytest.approx(total_kwh, abs=0.002)

    def learnt(engine):
        state = engine.state
        return state.began, {load: len(runs) for load, runs in state.runs.items()}, state.followed

    snapshot, finder = read(folder, "snapshot"), house.entry.runtime_data
    runs = {load: len(runs) for load, runs in snapshot["runs"].items()}
    assert await finder.async_read(learnt) == (snapshot["began"], runs, snapshot["followed"])
    await house.wait(4 * HOUR)
    assert len(finder.view.appliances) == len(stored["subentries"])
