"""What comes out of the engine."""

from dataclasses import dataclass

from .insights.rises import Insight
from .reports import Amended, Booked, EventType, Moved, Run, Settled, Solved


@dataclass(frozen=True, slots=True)
class Announcement:
    """Something for a confirmed appliance's event entity to say."""

    appliance: str
    type: EventType
    at: float
    run: Run
    # Whoever passes it on fills this in, since prices may come after the readings.
    cost: float | None = None


@dataclass(frozen=True, slots=True)
class Suggested:
    """There is something new to ask the user."""

    id: str
    at: float


@dataclass(frozen=True, slots=True)
class Spotted:
    """A suggestion has started, and the user asked to be told."""

    id: str
    at: float


# The engine keeps a month. The last five let a caller keep all of it, at full detail.
type Event = (
    Announcement | Suggested | Spotted | Insight | Booked | Solved | Moved | Settled | Amended
)
