"""An appliance that loses its plug carries on from the mains, as the same appliance."""

import numpy as np
import pytest

from custom_components.appliance_finder.engine import (
    Announcement,
    Engine,
    Home,
    NamePlug,
    Role,
    Sensor,
)
from finder_tools.replay import merge
from finder_tools.trace import Trace

START, DAY, HOUR = 1772409600.0, 86400, 3600
MAINS, PLUG = Sensor("mains", Role.MAINS), Sensor("plug", Role.PLUG)
# 1.5 kW for twenty minutes, every four hours.
RUN_KWH = 0.5


class Lender:
    def __init__(self, models):
        self.engine = Engine(Home((MAINS, PLUG)), models)
        self.key = self.engine.command(NamePlug("plug", "heater"))
        self.now = START

    def live(self, hours, plug=lambda heater_w: heater_w):
        times = self.now + np.arange(0, hours * HOUR, 10.0)
        self.now += hours * HOUR
        heater_w = 1500.0 * ((times - HOUR) % (4 * HOUR) < 1200)
        mains_w = 200 + heater_w + np.arange(len(times)) % 2
        traces = {"mains": Trace(times, mains_w), "plug": Trace(times, plug(heater_w))}
        events = self.engine.feed(merge(traces))
        return [it.type for it in events if isinstance(it, Announcement)]

    @property
    def plug(self):
        return self.engine.appliance(self.key).plug

    @property
    def ledger_kwh(self):
        return self.engine.hours().kwh[self.key].sum()

    @property
    def sensor_kwh(self):
        return self.engine.totals_kwh()[self.key]


def gone(heater_w):
    return heater_w * np.nan


def test_after_six_hours_the_mains_fills_in_and_the_plug_takes_back(models):
    home = Lender(models)
    home.live(72)
    assert home.live(4, gone) == []
    assert (home.plug, home.engine.live()[home.key].power_w) == ("plug", None)
    home.live(4, gone)
    assert (home.plug, home.engine.live()[home.key].power_w) == (None, 0)

    assert home.live(16, gone) == ["started", "finished"] * 4
    assert home.ledger_kwh == pytest.approx(24 * RUN_KWH, rel=0.01)
    # The sensor does not jump for the run that was filled in.
    assert 22 * RUN_KWH * 0.99 < home.sensor_kwh < 23 * RUN_KWH * 1.01

    assert home.live(24) == ["started", "finished"] * 6
    assert home.plug == "plug"
    assert home.ledger_kwh == pytest.approx(30 * RUN_KWH, rel=0.01)
    assert home.engine.suggestions() == []


@pytest.mark.parametrize("how", ["removed", "moved"])
def test_a_plug_that_is_removed_or_moved_hands_over_at_once(models, how):
    home = Lender(models)
    home.live(72)
    if how == "removed":
        home.engine.configure(Home((MAINS,)))
    else:
        home.engine.command(NamePlug("plug", "lamp"))
    assert home.live(24, np.zeros_like) == ["started", "finished"] * 6
    assert home.plug is None
    assert home.sensor_kwh == pytest.approx(24 * RUN_KWH, rel=0.01)
