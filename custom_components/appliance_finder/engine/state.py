"""Everything that the engine knows: the facts, the evidence, and the caches."""

from dataclasses import dataclass, field

from .checks.findings import Correction
from .checks.plug import PlugCheck
from .checks.supply import Supply
from .codec import stored_fields
from .evidence import Evidence
from .facts import Appliance, Facts
from .integrator import Integrator
from .mains.mains import Mains
from .plugs.recogniser import Recogniser
from .runs.tracker import RunTracker
from .source import Source


@dataclass(slots=True)
class Plug:
    """A plug or sub-meter, and the load that it feeds."""

    load: str
    tracker: RunTracker
    energy: Integrator = field(default_factory=Integrator)
    check: PlugCheck = field(default_factory=PlugCheck)
    # They wait here until the bins are booked.
    corrections: list[Correction] = field(default_factory=list)
    # The id that the newcomer will get, while the plug seems to feed something else.
    question: str | None = None


@dataclass(slots=True)
class State(Facts):
    """The facts, with the caches below. Those may change freely: see rebuild.py."""

    booked_until: float = 0.0
    # Readings before this time are history: only a finish that the user is owed is announced.
    quiet_until: float = 0.0
    # When the user has lately been switching things on and off to teach them.
    demonstrations: list[tuple[float, float]] = field(default_factory=list)
    sources: dict[str, Source] = field(default_factory=dict)
    plugs: dict[str, Plug] = field(default_factory=dict)
    recogniser: Recogniser = field(default_factory=Recogniser)
    mains: Mains | None = None
    supply: Supply = field(default_factory=Supply)
    # Whether nothing has been seen for so long that time can pass without any work.
    paused: bool = False
    # It is stored apart.
    evidence: Evidence = field(init=False, default_factory=Evidence)

    @classmethod
    def of(cls, facts: Facts) -> State:
        """Return a state with these facts, and with neither caches nor evidence."""
        return cls(**{name: getattr(facts, name) for name in stored_fields(Facts)})

    def plug_power_w(self, sensor: str) -> float | None:
        """Return what a plug draws, unless it is unavailable."""
        energy = self.plugs[sensor].energy
        return energy.power_w if energy.available else None

    def owner(self, load: str) -> str | None:
        """Return the id of the appliance that a load is part of."""
        return next((key for key, it in self.appliances.items() if load in it.loads), None)

    def plug_of(self, load: str) -> str | None:
        """Return the plug that a load is on, even if that is unavailable."""
        # Most loads are named for their plug, and this is asked of each one every second.
        if (own := self.plugs.get(sensor := load.partition(":")[2])) and own.load == load:
            return sensor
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
