import math

import numpy as np
import pytest

from custom_components.appliance_finder.engine.mains.offers import LOG_PEAK, Case
from custom_components.appliance_finder.engine.mains.sightings import Column
from custom_components.appliance_finder.engine.mains.slow.network import Memory


def test_training_finds_the_peak_power_among_the_features():
    run = np.ones((1, len(Column)))
    run[0, Column.PEAK_W] = 4980
    features = Case(None, run, (), 1, 0, 10, Memory()).features()
    assert features[LOG_PEAK] == pytest.approx(math.log(5000))
