"""Plays a simulated home through the engine, and notes each load that comes up to be judged."""

from dataclasses import dataclass, field

import numpy as np

from custom_components.appliance_finder.engine import (
    DAY_S,
    WS_PER_KWH,
    Engine,
    Floats,
    Models,
    Recall,
)
from custom_components.appliance_finder.engine.mains.catalogue import Catalogue
from custom_components.appliance_finder.engine.mains.offers import MIXED, Case, Judge
from custom_components.appliance_finder.engine.mains.sightings import Column
from custom_components.appliance_finder.engine.mains.solver import Labelled, Period, Solver
from custom_components.appliance_finder.engine.mains.track import Share
from finder_tools.replay import merge

from .homes import GRID_S, START, SimulatedHome

# A load is an appliance if their energies in its runs agree this well: the lesser over the greater.
AGREEMENT = 0.5
# The oracle offers a load from this many runs on, and is never so sure that it is not asked again.
OFFERED_RUNS, ORACLE_CHANCE = 3, 0.8


@dataclass
class Oracle(Judge):
    """Stands in for the judge, answers with the truth, and keeps each question."""

    home: SimulatedHome
    # Without this it offers only clusters, as happens where a network misses a kind.
    offers_kinds: bool
    features: list[Floats] = field(default_factory=list)
    truths: list[str] = field(default_factory=list)
    _met: set[tuple[str | None, int, int]] = field(default_factory=set)

    def __post_init__(self) -> None:
        self._used_kwh = np.array(
            [np.append(0, it.power_w.cumsum()) * GRID_S / WS_PER_KWH for it in self.home.appliances]
        )

    def chances(self, case: Case) -> dict[str, float]:
        """Return what a load really is."""
        truth, complete = self._truth(case.sightings), self.home.complete_kinds
        # A load that is offered is judged more often than one that is not, which must not show.
        level = round(20 * np.log1p(np.median(case.sightings[:, Column.LEVEL_W]))) * (not case.kind)
        key = (
            case.kind,
            level,
            int(case.sightings[-1, Column.START] // (DAY_S / (2 if case.kind else 1))),
        )
        if key not in self._met and (truth != MIXED or complete is None or case.kind in complete):
            self._met.add(key)
            self.features.append(case.features())
            self.truths.append(truth)
        chance = ORACLE_CHANCE * (len(case.sightings) >= OFFERED_RUNS and truth != MIXED)
        chance *= self.offers_kinds or not case.kind
        return {"fridge": 0.0, "kettle": 0.0, truth: chance, MIXED: 1 - chance}

    def _truth(self, sightings: Floats) -> str:
        appliances = self.home.appliances
        if not appliances:
            return MIXED
        start, length_s, found_kwh = sightings[:, : Column.ENERGY_KWH + 1].T
        edges = ((np.array([start, start + length_s]) - START) / GRID_S).astype(np.intp)
        true_kwh = np.diff(self._used_kwh[:, edges.clip(0, self._used_kwh.shape[1] - 1)], axis=1)[
            :, 0
        ]
        kinds = np.array([it.kind for it in appliances])
        # A card for two fridges, or for two rings of a hob, has the right name.
        for kind in ("fridge", "stove"):
            true_kwh = np.vstack([true_kwh, true_kwh[kinds == kind].sum(0)])
            kinds = np.append(kinds, kind)
        agreement = np.minimum(true_kwh, found_kwh).sum(1) / np.maximum(true_kwh, found_kwh).sum(1)
        return str(kinds[agreement.argmax()]) if agreement.max() >= AGREEMENT else MIXED


class Unsharpened(Solver):
    """Leaves a kind's share as it was before it was offered, which would give the answer away."""

    def sharpened(
        self, period: Period, catalogue: Catalogue, id_: str, labelled: Labelled, share: Share
    ) -> Share:
        """Return the share as it is."""
        return share


def cases(
    home: SimulatedHome, models: Models, *, offers_kinds: bool
) -> tuple[list[Floats], list[str]]:
    """Return the features of each load that was judged, and what it really was."""
    engine, oracle, readings = (
        Engine(home.home, models),
        Oracle(home, offers_kinds),
        merge(home.readings),
    )
    engine.advance(START)
    engine.command(Recall({}, readings[-1][0] + DAY_S))
    if mains := engine._state.mains:
        settler, solver = mains.settler, mains.settler.solver
        settler.judge = oracle
        settler.solver = Unsharpened(solver.signal, solver.network, solver.follower, solver.slow)
    engine.feed(readings)
    return oracle.features, oracle.truths
