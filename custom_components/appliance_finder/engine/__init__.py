"""All the logic. It imports no Home Assistant, reads no clock and does no I/O.

The integration uses only the names below. `Engine` is the door, for reading as well as writing.
"""

from .announcer import Announced
from .codec import ShapeError, decode, encode
from .commands import (
    Adopt,
    Await,
    ChangeKind,
    Command,
    CommandError,
    Confirm,
    Demonstrate,
    Emptied,
    Forget,
    Has,
    KeepLabel,
    MarkNew,
    MarkRun,
    Merge,
    NamePlug,
    NameProgramme,
    RaiseHours,
    RaiseTotals,
    Recall,
    RejectRun,
    Resume,
    TeachLoad,
    Unmark,
)
from .costs.bill import Costs
from .costs.cheapest import Slot
from .costs.meters import Meter
from .costs.prices import Prices, Spent
from .costs.schedule import Schedule
from .costs.supply import FLOWS, measures_supply
from .costs.tariff import LATE_S, SetTariff
from .engine import Engine
from .events import Announcement, Event, Spotted, Suggested
from .evidence import MainsDay, PlugDay
from .exchange.contents import EXPORT, Entity, Label, Surroundings
from .exchange.examples import EXAMPLES, Examples
from .exchange.files import LARGEST_FILE_BYTES, LONGEST_TEXT
from .exchange.importer import Imported
from .failures import Part
from .gaps import SHORTEST_GAP_S
from .guided import ROUNDS, Unseen
from .home import CHOSEN_ROLES, HOUSE_ROLES, UNITS, Home, Reading, Role, Sensor, StateEntity
from .insights.rises import Insight, InsightType
from .kinds import Kind, KindTable, Models, RunStyle
from .long_view.earlier import Hourly, hourly_prices, lowest_draw_w, plug_kwh, without_inner
from .long_view.hours import Kept
from .long_view.periods import LongView, Span, edges, midnight, month_edges, share_out
from .mains.steps import Switching
from .periodic import REVIEW_S, WARN_S
from .reports import (
    ALWAYS_ON,
    HOUSE,
    OTHER,
    UNKNOWN,
    Amended,
    Booked,
    Candidate,
    EventType,
    Fault,
    Moved,
    Run,
    Settled,
    Solved,
    Verdict,
)
from .runs.phases import Phase
from .runs.remaining import is_regular
from .saving import Saved, unknown_fields
from .sensors.balance import Balance, balance
from .sensors.choice import Choice, Question, Topic, changed_roles
from .sensors.inventory import Inventory, Meaning, PowerSensor, Stated, Supply
from .sensors.means import LOOK_BACK_S, MEAN_S, Means
from .sensors.review import Review, propose, review, settle_supply, work_out
from .sensors.setup import Setup, answer, answer_behind
from .state import is_plug_load, plug_load
from .states.levels import ATTRIBUTES, DOMAINS, level_of
from .states.load import LIGHTS
from .status import ApplianceStatus, LiveStatus, ProgrammeStatus
from .suggestions import Suggestion
from .teaching import LONGEST_MARK_S
from .typical import Typical
from .units import BIN_S, DAY_S, HOUR_S, MINUTE_S, WS_PER_KWH, Floats, floor_to
from .views.behind import may_be_behind
from .views.energy import Hours
from .views.insights import InsightView

__all__ = [
    "ALWAYS_ON",
    "ATTRIBUTES",
    "BIN_S",
    "CHOSEN_ROLES",
    "DAY_S",
    "DOMAINS",
    "EXAMPLES",
    "EXPORT",
    "FLOWS",
    "HOUR_S",
    "HOUSE",
    "HOUSE_ROLES",
    "LARGEST_FILE_BYTES",
    "LATE_S",
    "LIGHTS",
    "LONGEST_MARK_S",
    "LONGEST_TEXT",
    "LOOK_BACK_S",
    "MEAN_S",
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
    "Amended",
    "Announced",
    "Announcement",
    "ApplianceStatus",
    "Await",
    "Balance",
    "Booked",
    "Candidate",
    "ChangeKind",
    "Choice",
    "Command",
    "CommandError",
    "Confirm",
    "Costs",
    "Demonstrate",
    "Emptied",
    "Engine",
    "Entity",
    "Event",
    "EventType",
    "Examples",
    "Fault",
    "Floats",
    "Forget",
    "Has",
    "Home",
    "Hourly",
    "Hours",
    "Imported",
    "Insight",
    "InsightType",
    "InsightView",
    "Inventory",
    "KeepLabel",
    "Kept",
    "Kind",
    "KindTable",
    "Label",
    "LiveStatus",
    "LongView",
    "MainsDay",
    "MarkNew",
    "MarkRun",
    "Meaning",
    "Means",
    "Merge",
    "Meter",
    "Models",
    "Moved",
    "NamePlug",
    "NameProgramme",
    "Part",
    "Phase",
    "PlugDay",
    "PowerSensor",
    "Prices",
    "ProgrammeStatus",
    "Question",
    "RaiseHours",
    "RaiseTotals",
    "Reading",
    "Recall",
    "RejectRun",
    "Resume",
    "Review",
    "Role",
    "Run",
    "RunStyle",
    "Saved",
    "Schedule",
    "Sensor",
    "SetTariff",
    "Settled",
    "Setup",
    "ShapeError",
    "Slot",
    "Solved",
    "Span",
    "Spent",
    "Spotted",
    "StateEntity",
    "Stated",
    "Suggested",
    "Suggestion",
    "Supply",
    "Surroundings",
    "Switching",
    "TeachLoad",
    "Topic",
    "Typical",
    "Unmark",
    "Unseen",
    "Verdict",
    "answer",
    "answer_behind",
    "balance",
    "changed_roles",
    "decode",
    "edges",
    "encode",
    "floor_to",
    "hourly_prices",
    "is_plug_load",
    "is_regular",
    "level_of",
    "lowest_draw_w",
    "may_be_behind",
    "measures_supply",
    "midnight",
    "month_edges",
    "plug_kwh",
    "plug_load",
    "propose",
    "review",
    "settle_supply",
    "share_out",
    "unknown_fields",
    "without_inner",
    "work_out",
]
