"""A part that fails is logged once, raises a repair, loses no reading and stops no other part."""

from unittest.mock import patch

import pytest

from tests.integration.house import DAY, HOUR, MAINS, MINUTE, PLUG, heard
from tests.integration.test_changing_sensors import metered_boil, total_kwh
from tests.integration.test_energy_dashboard import bars

PACKAGE = "custom_components.appliance_finder"
TRACKER = f"{PACKAGE}.engine.runs.tracker.RunTracker.update"
DOOR = f"{PACKAGE}.engine.engine.Engine.feed"
OTHER_PARTS = [
    f"{PACKAGE}.engine.mains.mains.Mains.search",
    f"{PACKAGE}.engine.plugs.profile.describe",
    f"{PACKAGE}.engine.report_handler.rejoin",
    f"{PACKAGE}.engine.queries.list_suggestions",
    f"{PACKAGE}.engine.ledger.Ledger.book",
]


@pytest.fixture
async def home(house):
    house.expects_failures = True
    house.sensor(MAINS)
    house.sensor(PLUG)
    await house.install(mains=[MAINS], plug=[PLUG])
    await house.add_by_hand(PLUG, "kettle")
    return house


def errors(caplog):
    return [it for it in caplog.records if it.levelname == "ERROR"]


def name(target):
    return target.rpartition(".")[2]


@pytest.mark.parametrize(
    ("target", "in_history"),
    [*((it, True) for it in (TRACKER, DOOR, *OTHER_PARTS)), (TRACKER, False), (DOOR, False)],
    ids=lambda it: name(it) if isinstance(it, str) else "from history on" if it else "live",
)
async def test_a_part_that_keeps_failing_costs_no_energy(home, caplog, target, in_history):
    calls = await home.automation("event.kettle_activity")
    if in_history:
        await home.stop()
        await metered_boil(home, 1)
    with patch(target, side_effect=ZeroDivisionError):
        await (home.start() if in_history else metered_boil(home, 1))
        await metered_boil(home, 3)
        assert "part_failed" in home.repairs()
        if target in OTHER_PARTS:
            assert heard(calls)[-2:] == ["started", "finished"]
            assert home.number("sensor.kettle_energy") == 0.4
    await home.wait(6 * HOUR)
    calls.clear()
    await metered_boil(home, 11)

    assert len(errors(caplog)) == 1
    assert heard(calls) == ["started", "finished"]
    assert await bars(home, "Kettle") == {1: 0.2, 3: 0.2, 11: 0.2}
    assert home.number("sensor.kettle_energy") == 0.6
    assert await total_kwh(home) == pytest.approx(0.6 + 1.11, abs=0.02)
    await home.wait(DAY)
    assert "part_failed" not in home.repairs()


async def test_a_run_finishes_although_the_reading_that_ends_it_fails(home):
    calls = await home.automation("event.kettle_activity")
    home.set(PLUG, 2000)
    await home.wait(3 * MINUTE)
    with patch(TRACKER, side_effect=ZeroDivisionError):
        home.set(PLUG, 0)
        await home.wait(1)
    await home.wait(2 * MINUTE)
    assert heard(calls) == ["started", "finished"]
    assert calls[1].data["energy_kwh"] == pytest.approx(0.1, abs=0.002)


async def test_an_appliance_that_cannot_be_described_at_a_start_is_not_deleted(home):
    await home.stop()
    with patch(f"{PACKAGE}.engine.status.appliance_status", side_effect=ZeroDivisionError):
        await home.start()
        assert "part_failed" in home.repairs()
    await metered_boil(home, 1)
    assert home.number("sensor.kettle_energy") == 0.2
