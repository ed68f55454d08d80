"""The facts: what the user has said and been told, and what was measured.

They open in every later release, so no field here may be renamed or change its meaning without a
migration. docs/how-it-works/store.md describes each one.
"""

import math
from dataclasses import dataclass, field

from .announcer import Announcer
from .costs.tariff import Tariff
from .home import Role
from .insights.rises import Insight
from .ledger import Ledger
from .plugs.profile import NO_IDEA, Change, Visit
from .reports import Run, Verdict
from .runs.programmes import Programmes
from .runs.warnings import Warnings
from .states.load import StateLoad
from .units import BIN_S, Time


@dataclass(slots=True)
class Appliance:
    """Something that the user has confirmed."""

    kind: str
    loads: list[str]
    confirmed_at: Time
    # Energy since the confirmation, without the past or corrections to it.
    counted_kwh: float = 0.0
    # What it had counted when some was taken back. Its sensor waits there, and does not fall.
    highest_kwh: float = 0.0
    # Tells this count from that of an appliance which had its place before. It never moves.
    count_began: float | None = None
    # The plug that it is on, or was last on.
    plug: str | None = None
    # The last run that was announced, which may not have settled yet, and one that the user
    # rejected before it had.
    last_run: Run | None = None
    rejected: Run | None = None
    watched_since: Time | None = None
    # From this hour on, its statistics may know of energy that the ledger has missed.
    unchecked_since: Time | None = None
    announcer: Announcer = field(default_factory=Announcer)
    warnings: Warnings = field(default_factory=Warnings)
    programmes: Programmes = field(default_factory=Programmes)
    # How many of its runs are no longer kept.
    older_runs: int = 0
    # Since when it has waited to be emptied, and when it last was.
    waiting_since: Time | None = None
    emptied_at: Time = -math.inf
    # What it cost in the hours that can no longer be revised, and where those end.
    older_cost: float = 0.0
    costed_until: float = -math.inf
    # The id of the area whose lights join it as they are learnt, or WHOLE_HOME.
    lights_of: str | None = None
    # Its loads, by what they are known as in the exports that they came from.
    origins: dict[str, str] = field(default_factory=dict)

    def all_origins(self) -> dict[str, str]:
        """Return its loads, by each name that tells one from those of any other appliance."""
        began = self.count_began or self.confirmed_at
        return {f"{load}@{began:.0f}": load for load in self.loads} | self.origins


@dataclass(frozen=True, slots=True)
class SensorFacts:
    """What a sensor was last used for, and its last reading."""

    role: Role | None
    value: float | None
    since: Time


@dataclass(frozen=True, slots=True)
class PlugFacts:
    """What is on a plug, and what the user has been asked and has answered about it."""

    load: str
    question: str | None = None
    change: Change | None = None
    verdict: Verdict = NO_IDEA
    answered_at: Time = -math.inf
    ruled_out: tuple[str, ...] = ()
    visits: tuple[Visit, ...] = ()
    # The starts of the days in the evidence that show its present load.
    days: tuple[Time, ...] = ()
    open_run: Run | None = None


@dataclass(frozen=True, slots=True)
class Taught:
    """The days in the evidence that are known to be one load's, each as its plug and its start."""

    days: tuple[tuple[str, Time], ...]
    last_use: Time
    learnt_until: Time


@dataclass(frozen=True, slots=True)
class Block:
    """One use of a load, as the mains showed it."""

    start: Time
    power_w: float
    # When each pulse starts and ends, in seconds after the first one starts.
    edges_s: tuple[int, ...]
    reactive_var: float | None = None
    surge_w: float = 0.0
    # Which of the load's settings it was.
    mode: int = 0


@dataclass(frozen=True, slots=True)
class Mark:
    """A stretch of the mains that the user said was one run of a load."""

    start: Time
    # Whole watts in each bin, above what else was on.
    curve_w: tuple[int, ...]
    # Whether it is of a kind that switches itself on and off all day.
    cycles: bool = False
    # The loads that had much of it when it was marked.
    found_by: tuple[str, ...] = ()
    # Whether the appliance was made by marking, and so goes with its last mark.
    is_first: bool = False

    @property
    def end(self) -> float:
        """Return when its last bin ends."""
        return self.start + BIN_S * len(self.curve_w)

    def overlaps(self, start: float, end: float) -> bool:
        """Return whether it shares any time with a period."""
        return self.start < end and start < self.end


@dataclass(frozen=True, slots=True)
class MainsLoad:
    """What a load is known by in the mains, in watts and seconds, whatever model looks for it."""

    # None for a load that is known only by its steps.
    kind: str | None = None
    # The step by which it switches off, or zero.
    level_w: float = 0.0
    examples: tuple[Block, ...] = ()
    rejected: tuple[Block, ...] = ()
    # What the user showed by switching it, which says nothing of how long it runs.
    shown: Block | None = None
    verdict: Verdict | None = None
    offered: bool = False
    # The share of its first uses that each other load had also taken.
    shared_with: dict[str, float] = field(default_factory=dict)
    # Whether its steps announce it, and not a network.
    by_steps: bool = False
    marks: tuple[Mark, ...] = ()
    # The rest is for a load that was lent a plug.
    standby_w: float = 0.0
    gain: float = 1.0
    has_twin: bool = False
    quality: float | None = None


@dataclass(slots=True)
class Gap:
    """A long time in which nothing was seen. It may be only the clock that has run ahead."""

    start: Time
    end: Time
    # Whether the clock was seen to jump across it.
    jumped: bool = False
    # The ledger as it was, if the gap is long enough to push hours out of it.
    ledger: Ledger | None = None


@dataclass(slots=True)
class Facts:
    """All the facts. Plugs and sensors are keyed by sensor id."""

    now: Time = 0.0
    began: Time | None = None
    appliances: dict[str, Appliance] = field(default_factory=dict)
    # Plug loads that the mains is learning from, and those that it has taken over.
    lent: list[str] = field(default_factory=list)
    followed: list[str] = field(default_factory=list)
    # The plugs that each load has been on, and since when, in order.
    stays: dict[str, list[tuple[Time, str]]] = field(default_factory=dict)
    # Since when each plug that is no longer in use has been out.
    absent: dict[str, Time] = field(default_factory=dict)
    runs: dict[str, list[Run]] = field(default_factory=dict)
    suggested_at: dict[str, Time] = field(default_factory=dict)
    ledger: Ledger = field(default_factory=Ledger)
    tariff: Tariff = field(default_factory=Tariff)
    insights: list[Insight] = field(default_factory=list)
    always_on_kwh: float = 0.0
    other_kwh: float = 0.0
    # Since when no sensor has been available.
    unseen_since: Time | None = None
    gap: Gap | None = None
    # The times that the clock showed while it was ahead. They never move.
    undone: list[tuple[float, float]] = field(default_factory=list)
    # Since when the mains has been measured, but not shared out.
    unshared_since: Time | None = None
    # The loads that follow a state, how far they are booked, and when they were last learnt.
    state_loads: dict[str, StateLoad] = field(default_factory=dict)
    states_booked_until: Time = 0.0
    states_learnt_at: Time = 0.0
    # The kinds that the user has said the home has, or lacks.
    has: dict[str, bool] = field(default_factory=dict)
    # The suggestions of whose next start the user wants to be told.
    awaited: list[str] = field(default_factory=list)

    # The caches work on the facts below, which are copied out of them for each save.
    sensor_facts: dict[str, SensorFacts] = field(default_factory=dict)
    plug_facts: dict[str, PlugFacts] = field(default_factory=dict)
    taught: dict[str, Taught] = field(default_factory=dict)
    mains_loads: dict[str, MainsLoad] = field(default_factory=dict)
    always_on_w: float | None = None
    # By account, the energy of the last minutes, which the ledger has not been given yet.
    unbooked_kwh: dict[str, float] = field(default_factory=dict)
