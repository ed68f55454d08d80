"""The real homes, their replays, and Energy F1."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from custom_components.appliance_finder.engine import (
    DAY_S,
    MINUTE_S,
    Floats,
    Home,
    Models,
    Role,
    Sensor,
)
from custom_components.appliance_finder.engine.mains.spans import energy_f1
from custom_components.appliance_finder.models import load_arrays
from finder_tools.replay import Replayed, merge, replay
from finder_tools.trace import Trace

from ...network.mains import HELD_OUT_HOME, HELD_OUT_WEIGHTS
from ...recordings import house

type Channels = Mapping[str, Trace]

# No model that `models_for` gives was trained on any of these homes.
LABELLED = ("kelly2012", "redd1", "redd2", "redd5", "ukdale1_60s", "umass")
EVERY_CIRCUIT = ("redd1", "redd2", "redd5", "umass")
TEXAS = tuple(f"pecan{n}" for n in (26, 28, 29, 36, 41, 74, 76, 112, 113, 149, 155, 159, 190))
WITH_PHASES = "shelly_january"
UNSEEN_HOMES = (*LABELLED, *TEXAS, WITH_PHASES, "ukdale1")
SCORED_KINDS = ("fridge", "kettle", "microwave", "dishwasher", "washing_machine")
PLAYED_DAYS, UNSCORED_DAYS = 60, 14
LEAST_KWH = 0.1
PHASES = ("mains_l1", "mains_l2", "mains_l3")


def models_for(home: str, models: Models) -> Models:
    """Return the models to score a home's small kinds with: for one, weights that never saw it."""
    if not home.startswith((HELD_OUT_HOME, "kelly2012")):
        return models
    return replace(models, mains_network=load_arrays(HELD_OUT_WEIGHTS))


def first_days(data: Path, name: str, days: float = PLAYED_DAYS) -> dict[str, Trace]:
    """Read the part of a home that is played."""
    channels = house(data, name)
    start, end = channels["mains"].times[[0, -1]]
    end = min(end + 1, start + days * DAY_S)
    return {key: trace.between(start, end) for key, trace in channels.items()}


def scored_from(mains: Trace) -> float:
    """Return when scoring starts: after two weeks, or half-way if that is sooner."""
    length_s = mains.times[-1] - mains.times[0]
    return float(mains.times[0] + min(UNSCORED_DAYS * DAY_S, length_s / 2))


def replay_home(
    channels: Channels, models: Models, lent: tuple[str, ...] = (), has: Sequence[str] = ()
) -> Replayed:
    """Replay a home's supply. The `lent` channels are named plugs until scoring starts."""
    grid = [phase for phase in PHASES if phase in channels] or ["mains"]
    sensors = [Sensor(key, Role.MAINS) for key in grid]
    if "solar" in channels:
        sensors.append(Sensor("solar", Role.SOLAR))
    if "mains_reactive" in channels:
        sensors.append(Sensor("mains_reactive", Role.REACTIVE, parent="mains"))
    traces = {sensor.id: channels[sensor.id] for sensor in sensors}
    taken = scored_from(channels["mains"])
    for kind in lent:
        plug = channels[kind].between(channels["mains"].times[0], taken)
        traces[kind] = Trace(np.append(plug.times, taken), np.append(plug.values, np.nan))
        sensors.append(Sensor(kind, Role.PLUG))
    return replay(
        Home(tuple(sensors)), merge(traces), models, {kind: kind for kind in lent}, has=has
    )


@dataclass(frozen=True, slots=True)
class Found:
    """A card, or one of the network's outputs."""

    kind: str
    # Whether the user is shown the kind's name.
    named: bool
    # One-minute means.
    power_w: Floats


@dataclass(frozen=True, slots=True)
class Played:
    """What was found in a home, beside what its channels measured."""

    channels: Channels
    start: float
    minutes: int
    found: list[Found]
    total_kwh: float
    other_kwh: float

    @classmethod
    def of(cls, channels: Channels, replayed: Replayed) -> Played:
        """Sum up a replay."""
        found = [Found(it.kind, it.named, it.power_w) for it in replayed.appliances]
        totals_kwh = replayed.total_kwh, replayed.other_kwh
        return cls(channels, replayed.start, replayed.minutes, found, *totals_kwh)

    @property
    def scored(self) -> slice:
        """Return the minutes that are scored."""
        return slice(int((scored_from(self.channels["mains"]) - self.start) // MINUTE_S), None)

    def truth_w(self, channel: str) -> Floats:
        """Return a channel's scored minutes."""
        return self.channels[channel].means(self.start, MINUTE_S, self.minutes)[self.scored]

    def f1(self, kind: str) -> float:
        """Return the Energy F1 of a kind's appliances together, or of the best one of them."""
        found_w = [it.power_w[self.scored] for it in self.found if it.kind == kind]
        truth_w = self.truth_w(kind)
        return max(energy_f1(it, truth_w) for it in (*found_w, sum(found_w, 0 * truth_w)))

    def scores(self) -> dict[str, float]:
        """Return the Energy F1 of each of the scored kinds that was in use."""
        return {
            kind: self.f1(kind)
            for kind in SCORED_KINDS
            if kind in self.channels and kwh(self.truth_w(kind)) > LEAST_KWH
        }

    def whole_home_f1(self) -> float:
        """Return the Energy F1 of all cards, each given to the circuit that it overlaps most."""
        drawn_w = [self.truth_w(key) for key in self.channels if key != "mains"]
        circuits_w = np.array([(it - np.quantile(it, 0.05)).clip(0) for it in drawn_w])
        cards_w = np.zeros_like(circuits_w)
        for power_w in (it.power_w[self.scored] for it in self.found):
            cards_w[np.minimum(circuits_w, power_w).sum(1).argmax()] += power_w
        return energy_f1(cards_w, circuits_w)


def kwh(minutes_w: Floats) -> float:
    """Return the energy of some one-minute means."""
    return float(minutes_w.sum()) / 60_000
