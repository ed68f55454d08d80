"""What is known about each kind of appliance, and the models that come with it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

from numpy.typing import NDArray

USUAL_IDLE_W = (0.0, 30.0)


class RunStyle(StrEnum):
    """How a kind's runs go, and so how they end."""

    WASHER = "washer"
    DISHWASHER = "dishwasher"
    DRYER = "dryer"
    CYCLING = "cycling"  # switches itself on and off all day
    BURST = "burst"  # on, then off
    PULSED = "pulsed"  # a thermostat or a timer pulses it during one use
    SESSION = "session"  # stays on while somebody uses it
    STEADY = "steady"  # meant to stay on
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Kind:
    """One row of models/kinds.json."""

    family: str
    icon: str
    runs: RunStyle
    # The most that it draws between uses lies in this range: more with a lamp or a hot plate in it.
    idle_w: tuple[float, float] = USUAL_IDLE_W
    # Words that people put in the name of its plug.
    words: tuple[str, ...] = ()
    # Where it is usually found.
    rooms: tuple[str, ...] = ()
    # Kinds that it tends to run after, and with.
    follows: tuple[str, ...] = ()
    accompanies: tuple[str, ...] = ()
    # For a kind that shows in the mains as one block: the usual range of its power and duration.
    block_w: tuple[float, float] | None = None
    block_s: tuple[float, float] | None = None


@dataclass(frozen=True, slots=True)
class KindTable:
    """The whole of models/kinds.json."""

    kinds: dict[str, Kind]
    # Words that people put in the name of each room.
    rooms: dict[str, tuple[str, ...]]


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a model's weights come from. The id changes with any one of them."""

    id: str
    trained_on: str

    @classmethod
    def of(cls, weights: Mapping[str, NDArray[Any]]) -> Origin:
        """Read it off the weights."""
        digest = hashlib.sha256()
        for name in sorted(weights):
            digest.update(name.encode() + weights[name].tobytes())
        return cls(digest.hexdigest()[:12], str(weights.get("trained_on", "")))


@dataclass(frozen=True, eq=False)
class Models:
    """Everything that was learnt or written down before the engine met this home."""

    table: KindTable
    plug_forest: Mapping[str, NDArray[Any]]
    plug_network: Mapping[str, NDArray[Any]]
    run_endings: Mapping[str, NDArray[Any]]
    mains_network: Mapping[str, NDArray[Any]]
    mains_follower: Mapping[str, NDArray[Any]]
    mains_slow_loads: Mapping[str, NDArray[Any]]
    mains_offers: Mapping[str, NDArray[Any]]

    @cached_property
    def origins(self) -> dict[str, Origin]:
        """Return which weights each model has, and what they were trained on."""
        weights = {
            "plug_forest": self.plug_forest,
            "plug_network": self.plug_network,
            "run_endings": self.run_endings,
            "mains_network": self.mains_network,
            "mains_follower": self.mains_follower,
            "mains_slow_loads": self.mains_slow_loads,
            "mains_offers": self.mains_offers,
        }
        return {name: Origin.of(it) for name, it in weights.items() if it}
