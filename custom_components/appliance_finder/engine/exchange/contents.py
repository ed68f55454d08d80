"""What an export holds. Like the facts, it opens in every later release.

docs/how-it-works/export.md describes each field.
"""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Self

import numpy as np

from ..evidence import Curve
from ..facts import Block, MainsLoad
from ..mains.catalogue import Catalogue, kind_load
from ..mains.signal.series import BINS_PER_DAY
from ..mains.steps.uses import MODE_MARK
from ..reports import Run
from ..state import is_plug_load
from ..states.levels import LEVELS
from ..states.load import LIGHTS, StateLoad, is_state_load
from ..units import DAY_S, Floats32
from .files import FileFormat

UNKNOWN_W = -1
# Far more than any home has, so that no file can keep the engine busy for long.
_MOST_LOADS, _MOST_EXAMPLES, _MOST_LENT_DAYS = 2000, 1000, 300


def as_whole(values: Floats32) -> tuple[int, ...]:
    """Return powers as a file has them."""
    return tuple(np.nan_to_num(values.clip(0).round(), nan=UNKNOWN_W).astype(int).tolist())


def as_floats(values: tuple[int, ...]) -> Floats32:
    """Return a file's powers, with NaN for unknown."""
    found = np.array(values, np.float32)
    return np.where(found < 0, np.float32(np.nan), found)


@dataclass(frozen=True, slots=True)
class Entity:
    """The ways in which another installation can know a plug, a light or a door."""

    entity_id: str
    name: str = ""
    # Its integration, and what that calls it.
    hardware: str = ""


@dataclass(frozen=True, slots=True)
class Surroundings:
    """What an installation calls its entities and its areas, by their ids."""

    entities: dict[str, Entity] = field(default_factory=dict)
    areas: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Label:
    """What the user has said of an appliance that the engine has no use for."""

    name: str
    area: str | None = None
    door: str | None = None
    # The meters of the Energy dashboard that do not include it.
    not_behind: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class ExampleDay:
    """A day on a plug that is known to be one load's."""

    day: float
    start: float
    lengths_s: tuple[int, ...]
    levels_dw: tuple[int, ...]
    power_factor: float | None = None

    @classmethod
    def of(cls, day: float, curve: Curve) -> Self:
        """Return a curve as a file has it, without any long silence before or after its day."""
        times = curve.readings()[0].clip(day - DAY_S, day + 2 * DAY_S).round()
        lengths_s = np.diff(times).astype(np.float32)
        steps = as_whole(lengths_s[lengths_s > 0]), as_whole(curve.levels_dw[lengths_s > 0])
        factor = curve.power_factor
        return cls(day, float(times[0]), *steps, factor if factor and factor > 0 else None)

    def curve(self) -> Curve:
        """Return it as the evidence has it."""
        lengths_s, levels_dw = as_floats(self.lengths_s), as_floats(self.levels_dw)
        return Curve(self.start, lengths_s, levels_dw, self.power_factor)

    @property
    def is_sound(self) -> bool:
        """Return whether it has a level for each of its steps, and they lie around its day."""
        end = self.start + sum(self.lengths_s)
        is_near = self.day - DAY_S - 1 <= self.start and end <= self.day + 2 * DAY_S + 1
        return (
            is_near and 0 < len(self.lengths_s) == len(self.levels_dw) and 0 not in self.lengths_s
        )


@dataclass(frozen=True, slots=True)
class LentDay:
    """A day from midnight UTC, in bins: each lent load, and what the plugs left of the mains."""

    start: float
    rest_w: tuple[int, ...]
    lent_w: dict[str, tuple[int, ...]]

    @property
    def is_sound(self) -> bool:
        """Return whether it is a whole day."""
        rows = self.rest_w, *self.lent_w.values()
        return self.start % DAY_S == 0 and all(len(it) == BINS_PER_DAY for it in rows)


@dataclass(frozen=True, slots=True)
class ExportedLoad:
    """A load, and all that it is known by."""

    id: str
    # What tells it from every other load, in each installation that it has been in.
    origins: tuple[str, ...] = ()
    plug: str | None = None
    ruled_out: tuple[str, ...] = ()
    days: tuple[ExampleDay, ...] = ()
    mains: MainsLoad | None = None
    state: StateLoad | None = None

    @property
    def is_sound(self) -> bool:
        """Return whether it has what its sort of load needs, and nothing else."""
        mains, state = self.mains, self.state
        if len(self.days) > _MOST_EXAMPLES or (mains and not _is_sound(mains)):
            return False
        if is_plug_load(self.id):
            return state is None
        if self.days or self.plug:
            return False
        if is_state_load(self.id) and state:
            has_power = bool(state.estimate) or len(state.levels_w) == len(LEVELS)
            return has_power and bool(state.entities) and mains is None
        if mains is None or state:
            return self.id == LIGHTS and state is None
        if self.id in Catalogue().loads:
            return self.id == kind_load(mains.kind or "")
        return mains.kind is None and self.id.startswith(kind_load("")) and MODE_MARK not in self.id


def _is_sound(load: MainsLoad) -> bool:
    def is_use(block: Block) -> bool:
        edges_s = block.edges_s
        is_in_order = all(one <= other for one, other in pairwise(edges_s))
        has_pulses = len(edges_s) % 2 == 0 and sum(edges_s[1::2]) > sum(edges_s[::2])
        return block.power_w >= 1 and block.mode < _MOST_EXAMPLES and is_in_order and has_pulses

    blocks = (*load.examples, *load.rejected, *filter(None, [load.shown]))
    return (
        len(blocks) + len(load.marks) <= _MOST_EXAMPLES
        and all(map(is_use, blocks))
        and all(0 < len(it.curve_w) <= BINS_PER_DAY and min(it.curve_w) >= 0 for it in load.marks)
        and min(load.level_w, load.standby_w) >= 0
        and 0.1 < load.gain < 10
    )


@dataclass(frozen=True, slots=True)
class NamedProgramme:
    """The user's name for a programme, and a run of it."""

    name: str
    example: Run | None = None

    @property
    def is_sound(self) -> bool:
        """Return whether it has a name, and its run a length and a curve."""
        run = self.example
        is_run = run is None or (run.end > run.start and min(run.curve_w, default=-1) >= 0)
        return is_run and 0 < len(self.name) <= 255


@dataclass(frozen=True, slots=True)
class ExportedAppliance:
    """Something that the user has confirmed."""

    kind: str
    label: Label
    loads: tuple[ExportedLoad, ...]
    programmes: tuple[NamedProgramme, ...] = ()
    lights_of: str | None = None

    @property
    def is_sound(self) -> bool:
        """Return whether it is made of loads."""
        return bool(self.loads) and all(it.id != LIGHTS for it in self.loads)


@dataclass(frozen=True, slots=True)
class Ignored:
    """A suggestion that the user does not want."""

    title: str
    load: ExportedLoad


@dataclass(frozen=True, slots=True)
class Export:
    """All that the user has taught an installation."""

    appliances: tuple[ExportedAppliance, ...]
    ignored: tuple[Ignored, ...] = ()
    has: dict[str, bool] = field(default_factory=dict)
    surroundings: Surroundings = field(default_factory=Surroundings)
    lent_days: tuple[LentDay, ...] = ()

    def loads(self) -> list[ExportedLoad]:
        """Return every load, those of the appliances first."""
        owned = [load for it in self.appliances for load in it.loads]
        return owned + [it.load for it in self.ignored]

    @property
    def is_sound(self) -> bool:
        """Return whether each load comes once."""
        ids = [it.id for it in self.loads()]
        return len(set(ids)) == len(ids) <= _MOST_LOADS and len(self.lent_days) <= _MOST_LENT_DAYS


EXPORT = FileFormat("appliance_finder.export", 1, Export)
