import numpy as np
import pytest

from custom_components.appliance_finder.engine import ALWAYS_ON, Booked, Moved, Run
from custom_components.appliance_finder.engine.ledger import HOURS, Ledger
from custom_components.appliance_finder.engine.reports import HOUSE

NOON = 1772452800.0


def ledger_with(**watts):
    """A ledger at three o'clock, with steady loads since noon."""
    ledger = Ledger()
    ledger.advance(NOON + 3 * 3600)
    for account, power_w in watts.items():
        ledger.book(Booked(account, NOON, np.full(360, float(power_w))))
    return ledger


def last_hours(kwh):
    return pytest.approx(kwh[-4:-1].tolist())


def test_other_is_what_is_left_and_gets_a_deleted_appliances_energy():
    ledger = ledger_with(**{HOUSE: 1000, ALWAYS_ON: 100, "a": 300})
    assert last_hours(ledger.split({"heater": ["a"]}).other) == [0.6] * 3
    assert last_hours(ledger.split({}).other) == [0.9] * 3


def test_other_is_zero_when_the_plugs_exceed_the_mains():
    split = ledger_with(**{HOUSE: 200, ALWAYS_ON: 100, "a": 300}).split({"heater": ["a"]})
    assert last_hours(split.total) == [0.3] * 3
    assert not split.other.any() and not split.always_on.any()


def test_a_move_divides_its_first_hour_by_the_runs_in_it():
    ledger = ledger_with(a=1000)
    runs = [Run(NOON + 3600, NOON + 3900, 0.9), Run(NOON + 5400, NOON + 7200, 0.1)]
    ledger.move(Moved("a", "b", NOON + 5400, np.inf), runs)
    assert last_hours(ledger.accounts["a"]) == [1, 0.9, 0]
    assert last_hours(ledger.accounts["b"]) == [0, 0.1, 1]


def test_a_rejected_run_is_taken_from_its_own_hours():
    ledger = ledger_with(a=1000)
    ledger.take("a", Run(NOON + 1800, NOON + 5400, 0.5))
    assert last_hours(ledger.accounts["a"]) == [0.75, 0.75, 1]


def test_old_hours_and_empty_accounts_are_dropped():
    ledger = ledger_with(a=1000)
    ledger.advance(NOON + HOURS * 3600)
    assert ledger.accounts["a"].sum() == pytest.approx(2)
    ledger.book(Booked("a", NOON, np.full(120, 1000.0)))
    assert ledger.accounts["a"].sum() == pytest.approx(2)
    ledger.advance(NOON + (HOURS + 2) * 3600)
    assert ledger.accounts == {}
