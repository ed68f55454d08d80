import numpy as np
import pytest

from custom_components.appliance_finder.engine import DAY_S, Engine, Home, Role, Sensor
from finder_tools.replay import merge
from finder_tools.simulate import household, small
from finder_tools.trace import Trace

START = 20_000 * DAY_S


class House:
    """An engine with some plugs, whose time is counted in days."""

    start = START

    def __init__(self, models, *sensors):
        sensors = (Sensor(each, Role.PLUG) if isinstance(each, str) else each for each in sensors)
        self.home, self.models = Home(tuple(sensors)), models
        self.engine = Engine(self.home, models)
        self.engine.advance(START)
        self.now = START

    @staticmethod
    def appliance(kind, seed=0, days=30):
        maker = (household.MAKERS | small.MAKERS)[kind]
        return maker(np.random.default_rng(seed), START, days)

    @staticmethod
    def steps(*pairs):
        """Make a trace from hours and watts."""
        hours, power_w = np.array(pairs, dtype=float).T
        return Trace(START + 3600 * hours, power_w)

    def live(self, days, **traces):
        """Let days pass. A sensor that is not given a trace reads 0."""
        end = self.now + days * DAY_S
        traces = {sensor.id: self.steps((0, 0)) for sensor in self.home.sensors} | traces
        self.engine.feed(merge({key: it.between(self.now, end) for key, it in traces.items()}))
        self.engine.advance(end)
        self.now = end

    def restart(self):
        self.engine = Engine.restore(self.engine.save(), self.home, self.models)

    def verdict(self, plug):
        return self.engine.verdict(plug)

    def habits(self, plug):
        return self.engine.habits(plug)

    def chance(self, plug, kind):
        return sum(it.probability for it in self.verdict(plug).candidates if it.kind == kind)

    def cards(self):
        return self.engine.suggestions()


@pytest.fixture
def house(models):
    return lambda *sensors, models=models: House(models, *sensors)
