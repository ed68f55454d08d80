"""Everything that the engine knows. All of it is stored."""

from dataclasses import dataclass, field

from .announcer import Announcer
from .integrator import Counter, Integrator
from .ledger import Ledger
from .mains.mains import Mains
from .plugs.recogniser import Recogniser
from .reports import Run
from .runs.tracker import RunTracker
from .runs.warnings import Warnings
from .source import Source


@dataclass(slots=True)
class Plug:
    """A plug or sub-meter, and the load that it feeds."""

    load: str
    tracker: RunTracker
    energy: Integrator = field(default_factory=Integrator)
    counter: Counter | None = None
    # The id that the newcomer will get, while the plug seems to feed something else.
    question: str | None = None


@dataclass(slots=True)
class Appliance:
    """Something that the user has confirmed."""

    kind: str
    loads: list[str]
    confirmed_at: float
    # Energy since the confirmation, without the past or corrections to it.
    counted_kwh: float = 0.0
    # The plug that it is on, or was last on.
    plug: str | None = None
    # The last run that was announced, which may not have settled yet, and one that the user
    # rejected before it had.
    last_run: Run | None = None
    rejected: Run | None = None
    watched_since: float | None = None
    announcer: Announcer = field(default_factory=Announcer)
    warnings: Warnings = field(default_factory=Warnings)


@dataclass(slots=True)
class State:
    """The whole of the engine's memory. Plugs and sources are keyed by sensor id."""

    now: float = 0.0
    began: float | None = None
    booked_until: float = 0.0
    # Readings before this time are history: only a finish that the user is owed is announced.
    quiet_until: float = 0.0
    sources: dict[str, Source] = field(default_factory=dict)
    plugs: dict[str, Plug] = field(default_factory=dict)
    recogniser: Recogniser = field(default_factory=Recogniser)
    mains: Mains | None = None
    appliances: dict[str, Appliance] = field(default_factory=dict)
    # Plug loads that the mains is learning from, and those that it has taken over.
    lent: list[str] = field(default_factory=list)
    followed: list[str] = field(default_factory=list)
    # The plugs that each load has been on, and since when, in order.
    stays: dict[str, list[tuple[float, str]]] = field(default_factory=dict)
    runs: dict[str, list[Run]] = field(default_factory=dict)
    suggested_at: dict[str, float] = field(default_factory=dict)
    ledger: Ledger = field(default_factory=Ledger)
    always_on_kwh: float = 0.0
    other_kwh: float = 0.0

    def owner(self, load: str) -> str | None:
        """Return the id of the appliance that a load is part of."""
        return next((key for key, it in self.appliances.items() if load in it.loads), None)

    def plug_of(self, load: str) -> str | None:
        """Return the plug that a load is on, even if that is unavailable."""
        return next((key for key, plug in self.plugs.items() if plug.load == load), None)

    def plug_asking(self, suggestion: str) -> str | None:
        """Return the plug that a suggestion asks about, if it is about a change."""
        return next((key for key, plug in self.plugs.items() if plug.question == suggestion), None)

    def appliances_by_load(self) -> dict[str, Appliance]:
        """Return the appliance that each confirmed load is part of."""
        return {load: it for it in self.appliances.values() for load in it.loads}

    def kinds_by_load(self) -> dict[str, str]:
        """Return the kind that the user gave each confirmed load."""
        return {load: it.kind for load, it in self.appliances_by_load().items()}

    def loads_by_appliance(self) -> dict[str, list[str]]:
        """Return each appliance's loads, as the ledger wants them."""
        return {key: appliance.loads for key, appliance in self.appliances.items()}


def plug_load(sensor: str, since: float | None = None) -> str:
    """Return the id of the first load on a plug, or of one that arrived later."""
    return f"plug:{sensor}" if since is None else f"plug:{sensor}:{since:.0f}"


def is_plug_load(load: str) -> bool:
    """Return whether a load was first seen on a plug."""
    return load.startswith("plug:")
