"""All the logic. It imports no Home Assistant, reads no clock and does no I/O.

The integration uses only the names below. `Engine` is the door, for reading as well as writing.
"""

from .announcer import Announced
from .codec import ShapeError, decode, encode
from .commands import (
    Adopt,
    ChangeKind,
    Command,
    CommandError,
    Confirm,
    Demonstrate,
    Forget,
    KeepLabel,
    Merge,
    NamePlug,
    RaiseHours,
    RaiseTotals,
    Recall,
    RejectRun,
    Resume,
    TeachLoad,
)
from .engine import Engine
from .events import Announcement, Event, Suggested
from .evidence import MainsDay, PlugDay
from .failures import Part
from .gaps import SHORTEST_GAP_S
from .guided import ROUNDS, Unseen
from .home import CHOSEN_ROLES, HOUSE_ROLES, UNITS, Home, Reading, Role, Sensor
from .kinds import Kind, KindTable, Models, RunStyle
from .mains.steps import Switching
from .periodic import REVIEW_S, WARN_S
from .reports import (
    ALWAYS_ON,
    OTHER,
    UNKNOWN,
    Booked,
    Candidate,
    EventType,
    Fault,
    Moved,
    Run,
    Settled,
    Verdict,
)
from .runs.remaining import is_regular
from .saving import Saved, unknown_fields
from .sensors.balance import Balance, balance
from .status import ApplianceStatus, LiveStatus
from .suggestions import Suggestion
from .typical import Typical
from .units import BIN_S, DAY_S, HOUR_S, MINUTE_S, WS_PER_KWH, Floats, floor_to
from .views.behind import may_be_behind
from .views.energy import Hours

__all__ = [
    "ALWAYS_ON",
    "BIN_S",
    "CHOSEN_ROLES",
    "DAY_S",
    "HOUR_S",
    "HOUSE_ROLES",
    "MINUTE_S",
    "OTHER",
    "REVIEW_S",
    "ROUNDS",
    "SHORTEST_GAP_S",
    "UNITS",
    "UNKNOWN",
    "WARN_S",
    "WS_PER_KWH",
    "Adopt",
    "Announced",
    "Announcement",
    "ApplianceStatus",
    "Balance",
    "Booked",
    "Candidate",
    "ChangeKind",
    "Command",
    "CommandError",
    "Confirm",
    "Demonstrate",
    "Engine",
    "Event",
    "EventType",
    "Fault",
    "Floats",
    "Forget",
    "Home",
    "Hours",
    "KeepLabel",
    "Kind",
    "KindTable",
    "LiveStatus",
    "MainsDay",
    "Merge",
    "Models",
    "Moved",
    "NamePlug",
    "Part",
    "PlugDay",
    "RaiseHours",
    "RaiseTotals",
    "Reading",
    "Recall",
    "RejectRun",
    "Resume",
    "Role",
    "Run",
    "RunStyle",
    "Saved",
    "Sensor",
    "Settled",
    "ShapeError",
    "Suggested",
    "Suggestion",
    "Switching",
    "TeachLoad",
    "Typical",
    "Unseen",
    "Verdict",
    "balance",
    "decode",
    "encode",
    "floor_to",
    "is_regular",
    "may_be_behind",
    "unknown_fields",
]
