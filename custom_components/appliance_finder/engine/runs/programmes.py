"""Groups a washer's, dishwasher's or dryer's runs into programmes.

Each run keeps the id of its programme, so a programme's count, length and shape come from its runs.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..kinds import RunStyle
from ..reports import Run
from ..units import Floats
from .likeness import traits, unlikeness

# A programme is known by this many of its latest runs, so that it follows the seasons.
_TELLING_RUNS = 8


@dataclass(slots=True)
class Programme:
    """A group of like runs."""

    id: str
    name: str | None = None
    # How many of its runs are no longer kept.
    older_runs: int = 0
    # A run from when it was named, by which it is known however seldom it is used.
    example: Run | None = None

    def latest(self, runs: Sequence[Run]) -> list[Run]:
        """Return those of an appliance's runs that show what it is like."""
        own = [run for run in runs if run.programme == self.id and run.curve_w]
        return own[-_TELLING_RUNS:] or ([self.example] if self.example else [])


@dataclass(slots=True)
class Programmes:
    """One appliance's programmes."""

    known: list[Programme] = field(default_factory=list)
    # No id is given twice.
    last_id: int = 0

    def get(self, key: str | None) -> Programme | None:
        """Return the programme with that id."""
        return next((it for it in self.known if it.id == key), None)

    def match(self, style: RunStyle, run: Run, runs: Sequence[Run]) -> str | None:
        """Return the programme that a whole run is most like, if it is like any."""
        if not run.curve_w:
            return None
        own = traits(style, run)
        found = [
            (unlikeness(own, _usual_traits(style, latest), len(latest)), it.id)
            for it in self.known
            if (latest := it.latest(runs))
        ]
        least, key = min(found, default=(np.inf, None))
        return key if least <= 1 else None

    def place(self, style: RunStyle, run: Run, runs: Sequence[Run]) -> Run:
        """Return a run with its programme, which is a new one if it is like no other."""
        if not run.curve_w or self.get(run.programme):
            return run
        return replace(run, programme=self.match(style, run, runs) or self.add(Programme("")))

    def add(self, programme: Programme) -> str:
        """Take on a programme under a new id, and return that."""
        self.last_id += 1
        key = str(self.last_id)
        example = programme.example and replace(programme.example, programme=key)
        self.known.append(replace(programme, id=key, example=example))
        return key

    def drop_unused(self, runs: Sequence[Run]) -> None:
        """Forget the programmes that have neither a name nor any of these runs."""
        used = {run.programme for run in runs}
        self.known = [it for it in self.known if it.name or it.id in used]


def _usual_traits(style: RunStyle, runs: Sequence[Run]) -> Floats:
    usual: Floats = np.median([traits(style, run) for run in runs], axis=0)
    return usual
