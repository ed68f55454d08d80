"""Scores what was found in a mixed home against the appliances that it was mixed from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from custom_components.appliance_finder.engine import DAY_S, MINUTE_S, EventType, Floats
from custom_components.appliance_finder.engine.mains.steps.uses import LONGEST_PAUSE_S
from finder_tools.replay import Replayed
from finder_tools.trace import Trace

from .mixed import START, MixedHome

REAL_SHARE = 0.8
ABOVE_STANDBY_W = 20.0
SHORTEST_RUN_S = 15.0
# Kinds that switch once for each use, and those that a thermostat or a timer pulses.
ON_OFF = ("kettle", "toaster", "water_heater", "shower", "pump", "ev_charger", "air_conditioner")
PULSED = ("heater", "microwave", "coffee_machine", "oven", "stove")
LIVE_LEAST_W = 500.0
LIVE_FROM = START + 7 * DAY_S
# A pause shorter than this does not end a run.
PAUSES_S = {
    **dict.fromkeys(ON_OFF, 10.0),
    **dict.fromkeys(PULSED, LONGEST_PAUSE_S),
    **dict.fromkeys(("washing_machine", "dishwasher", "dryer"), 1800.0),
}


def true_runs(kind: str, trace: Trace) -> Floats:
    """Return the start and end of each run of an appliance that is measured alone."""
    hourly = trace.at(np.arange(trace.times[0], trace.times[-1], 3600.0))
    level_w = float(np.quantile(hourly, 0.1)) + ABOVE_STANDBY_W
    if kind in ON_OFF or kind in PULSED:
        level_w = max(level_w, float(np.quantile(trace.values, 0.98)) / 5)
    on = np.diff(np.concatenate([[0], trace.values > level_w, [0]]))
    times = np.append(trace.times, trace.times[-1])
    starts, ends = times[on > 0], times[on < 0]
    apart = np.append(True, starts[1:] - ends[:-1] > PAUSES_S.get(kind, MINUTE_S))[: len(starts)]
    runs = np.column_stack([starts[apart], ends[np.roll(apart, -1)]])
    lasting: Floats = runs[runs[:, 1] - runs[:, 0] >= SHORTEST_RUN_S]
    return lasting


@dataclass(frozen=True, slots=True)
class Truth:
    """A mixed home's appliances, by the minute."""

    home: MixedHome
    runs: dict[str, Floats]
    # Zero outside its runs.
    power_w: dict[str, Floats]

    @classmethod
    def of(cls, home: MixedHome) -> Truth:
        """Work out each appliance's runs and power."""
        minutes = int((home.mains.times[-1] - START) // MINUTE_S) + 1
        runs = {kind: true_runs(kind, trace) for kind, trace in home.appliances.items()}
        power_w = {}
        for kind, trace in home.appliances.items():
            running = np.zeros(minutes, bool)
            for start, end in (runs[kind] - START) // MINUTE_S:
                running[int(start) : int(end) + 1] = True
            power_w[kind] = np.where(
                running, np.maximum(trace.means(START, MINUTE_S, minutes), 1), 0
            )
        return cls(home, runs, power_w)

    def owner(self, power_w: Floats) -> tuple[str, float]:
        """Return the appliance that explains most of some power, and the share that is in its runs.

        Choosing by power keeps an appliance that is nearly always running from owning everything.
        """
        count = len(power_w)
        kind = max(self.power_w, key=lambda k: np.minimum(self.power_w[k][:count], power_w).sum())
        running = self.power_w[kind][:count] > 0
        return kind, float(power_w[running].sum() / max(power_w.sum(), 1e-9))

    def operations_before(self, kind: str, time: float) -> int:
        """Return how many times an appliance had run."""
        return int((self.runs[kind][:, 1] <= time).sum())

    def is_large(self, kind: str) -> bool:
        """Return whether an appliance counts for the live score."""
        middles = self.runs[kind][:, 0] + SHORTEST_RUN_S / 2
        return bool(
            len(middles) and np.median(self.home.appliances[kind].at(middles)) > LIVE_LEAST_W
        )


@dataclass(frozen=True, slots=True)
class Card:
    """One suggestion, and what it really was."""

    key: str
    kind: str
    owner: str
    share: float
    at: float

    @property
    def real(self) -> bool:
        """Return whether its energy falls in the runs of one appliance."""
        return self.share >= REAL_SHARE


def cards(truth: Truth, replayed: Replayed) -> list[Card]:
    """Return every suggestion that the mains made."""
    return [
        Card(it.key, it.kind, *truth.owner(it.power_w), it.suggested_at)
        for it in replayed.appliances
    ]


@dataclass(frozen=True, slots=True)
class Starts:
    """One appliance's live starts after the first week."""

    kind: str
    runs: int
    announced: int
    delays_s: list[float]


def live_starts(truth: Truth, replayed: Replayed, kinds: Sequence[str]) -> list[Starts]:
    """Score `started`. One outside a run, or a second in one run, counts as false."""
    found = cards(truth, replayed)
    scores = []
    for kind in (kind for kind in kinds if kind in truth.runs and truth.is_large(kind)):
        keys = {card.key for card in found if card.owner == kind}
        times = np.array(
            [
                event.at
                for event in replayed.events
                if event.appliance in keys and event.type is EventType.STARTED
                if event.at >= LIVE_FROM
            ]
        )
        runs = truth.runs[kind][truth.runs[kind][:, 0] >= LIVE_FROM]
        firsts = [
            times[(times >= start) & (times <= end + SHORTEST_RUN_S)][:1] - start
            for start, end in runs
        ]
        scores.append(Starts(kind, len(runs), len(times), [float(d[0]) for d in firsts if len(d)]))
    return scores
