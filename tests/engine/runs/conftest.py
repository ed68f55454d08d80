"""A plug that a test can play power through, in minutes and watts."""

import pytest

from custom_components.appliance_finder.engine import (
    Announcement,
    Engine,
    Home,
    NamePlug,
    Role,
    Sensor,
)
from tests.engine.saving import through_json

HOME = Home((Sensor("plug", Role.PLUG),))
START = 1_800_000_000.0


class Plug:
    """Reports only on change, unless it is told to repeat itself or is polled."""

    def __init__(self, models, kind, standby_w=0.0, repeat_s=None, poll_s=None, restarts=False):
        self.engine = Engine(HOME, models)
        self.engine.advance(START)
        self.now = START
        self.standby_w = standby_w
        self.repeat_s, self.poll_s, self.restarts = repeat_s, poll_s, restarts
        self.events = []
        if kind:
            self.name(kind)
        self.idle(30)

    def name(self, kind):
        self.key = self.engine.command(NamePlug("plug", kind))

    def draw(self, minutes, power_w):
        """Hold a power, or be unavailable for None. Return the time at which that stops."""
        end = self.now + minutes * 60
        readings = [] if self.poll_s else [(self.now, "plug", power_w)]
        if every_s := self.poll_s or self.repeat_s:
            first = int(-(-self.now // every_s) * every_s)
            readings += [(time, "plug", power_w) for time in range(first, int(end), every_s)]
        events = self.engine.feed(readings) + self.engine.advance(end)
        self.events += [event for event in events if isinstance(event, Announcement)]
        self.now = end
        if self.restarts:
            saved = through_json(self.engine.save())
            self.engine = Engine.restore(saved, HOME, self.engine.models)
        return end

    def idle(self, minutes):
        return self.draw(minutes, self.standby_w)

    def pulse(self, minutes, on_s, on_w, off_s, off_w):
        for _ in range(round(minutes * 60 / (on_s + off_s))):
            self.draw(off_s / 60, off_w)
            self.draw(on_s / 60, on_w)
        return self.now

    def tumble(self, minutes):
        self.pulse(minutes, 25, 120, 15, 5)

    def wash(self, soak=0, heat=15, main=20):
        """Play a washing machine's programme, and return when its last spin ends."""
        self.tumble(4)
        self.draw(heat, 2050)
        self.tumble(main)
        self.draw(soak, 3)
        for _ in range(2):
            self.tumble(6)
            self.draw(2, 280)
            self.draw(1.25, 9)
        self.tumble(6)
        self.draw(2, 300)
        return self.draw(6, 520)

    def wash_dishes(self, circulating_w=70, wash=30):
        """Play a dishwasher's programme, and return when its last rinse has drained."""
        self.draw(8, 70)
        self.draw(14, 2100)
        self.draw(wash, circulating_w)
        self.draw(0.75, 35)
        self.draw(1.5, 8)
        self.draw(6, 70)
        self.draw(12, 2100)
        return self.draw(0.75, 35)

    def dry(self, heat_w=2400, minutes=45):
        """Play a dryer's programme, and return when it has cooled down."""
        self.draw(minutes, heat_w)
        return self.draw(8, 190)

    @property
    def said(self):
        return [event.type.value for event in self.events]

    def times(self, event_type):
        return [event.at for event in self.events if event.type == event_type]

    @property
    def runs(self):
        return self.engine.runs(self.key)

    @property
    def running(self):
        return self.engine.current(self.key) is not None

    @property
    def power_w(self):
        return self.engine.live()[self.key].power_w

    @property
    def energy_kwh(self):
        return self.engine.totals_kwh()[self.key]

    @property
    def status(self):
        return self.engine.appliance(self.key)

    @property
    def remaining_s(self):
        return self.status.remaining_s


@pytest.fixture
def plug(models):
    """Make a plug that feeds a kind of appliance, or None if the user has not said."""
    return lambda kind, **options: Plug(models, kind, **options)
