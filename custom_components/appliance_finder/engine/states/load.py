"""What is kept of a load that follows a state. It is a fact, and opens in every later release."""

import math
from dataclasses import dataclass

import numpy as np

from ..units import Floats, Time
from .levels import LEVELS
from .modulation import Modulation

# The id of the one suggestion that stands for all the lights that have not been added.
LIGHTS = "lights"
# In place of an area's id, which cannot be this.
WHOLE_HOME = "*"


@dataclass(frozen=True, slots=True)
class StateLoad:
    """A load whose power is a function of an entity's level."""

    # The others always switch with the first.
    entities: tuple[str, ...]
    # Its power at each of LEVELS, and its mean power while it is on.
    levels_w: tuple[float, ...]
    usual_w: float
    # A sensor that estimates its watts, which is followed in place of the entity.
    estimate: str | None = None
    modulation: Modulation | None = None
    # Before this it drew something else, as when a bulb has been changed.
    since: Time = -math.inf
    # The start and end of each run that the user rejected.
    rejected: tuple[tuple[Time, Time], ...] = ()
    # From when until when a plug has measured it, so that the mains had none of its power.
    plugged: tuple[tuple[Time, Time], ...] = ()

    @property
    def is_on_plug(self) -> bool:
        """Return whether a plug measures it now."""
        return bool(self.plugged) and self.plugged[-1][1] == math.inf

    @property
    def entity(self) -> str:
        """Return the entity that it stands for."""
        return self.entities[0]

    @property
    def followed(self) -> str:
        """Return the entity whose readings give its power."""
        return self.estimate or self.entities[0]

    def power_w(self, levels: Floats) -> Floats:
        """Return its power at some levels. One that is unknown counts as off."""
        power_w = levels if self.estimate else np.interp(levels, LEVELS, self.levels_w)
        return np.where(levels > 0, power_w, 0.0).round(1)


def state_load(entity: str) -> str:
    """Return the id of the load that follows an entity."""
    return f"state:{entity}"


def is_state_load(load: str) -> bool:
    """Return whether a load follows a state."""
    return load.startswith("state:")
