"""Sensors that are added later, with their history, give what they would have from the start."""

from bisect import bisect_left
from dataclasses import replace

import pytest

from custom_components.appliance_finder.engine import Engine, Role
from finder_tools.replay import merge
from finder_tools.simulate.home import simulated_home
from tests.engine.saving import through_json

START, DAY = 1772409600.0, 86400
ADDED, END = START + 3.8 * DAY, START + 5 * DAY


@pytest.mark.parametrize("with_mains", [False, True])
def test_the_books_are_the_same_as_if_they_had_always_been_there(models, with_mains):
    home, traces = simulated_home(START, 5)
    plugs = home.with_role(Role.PLUG)
    home = home if with_mains else replace(home, sensors=plugs)
    readings = merge({it.id: traces[it.id] for it in home.sensors})
    cut = bisect_left(readings, (ADDED,))
    before, after = [*readings[:cut], (ADDED, "", None)], [*readings[cut:], (END, "", None)]
    always = Engine(home, models)
    always.feed(before + after)

    later = Engine(replace(home, sensors=plugs[:2]), models)
    past = later.for_newcomers(home)
    later.feed(before)
    past.feed(before)
    later.configure(home, past)
    later = Engine.restore(through_json(later.save()), home, models)
    later.feed({sensor: (ADDED, sensor, value) for _, sensor, value in before}.values())
    later.feed(after)

    def books(engine):
        return {account: kwh.sum() for account, kwh in engine._state.ledger.accounts.items()}

    assert books(later) == pytest.approx(books(always), rel=0.01)
    assert {it.id for it in later.suggestions()} == {it.id for it in always.suggestions()}
    assert len(later.suggestions()) >= len(plugs)
