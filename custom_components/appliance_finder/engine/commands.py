"""What the user, or whoever runs the engine for them, can tell it."""

from dataclasses import dataclass

from .announcer import Announced
from .costs.tariff import SetTariff
from .mains.steps import Switching
from .states.load import WHOLE_HOME


class CommandError(ValueError):
    """A command that cannot be carried out. Nothing has changed."""

    def __init__(self, reason: str) -> None:
        """The reason is a key that the caller can translate."""
        super().__init__(reason)
        self.reason = reason


@dataclass(frozen=True, slots=True)
class Confirm:
    """Make a suggestion an appliance, with the same id."""

    suggestion: str
    kind: str
    # For the suggestion LIGHTS: only those of the area with this id, which is empty for no area.
    lights_of: str = WHOLE_HOME
    # Whether it may also be a load that is still being watched.
    unsure: bool = False


@dataclass(frozen=True, slots=True)
class NamePlug:
    """Say what a plug feeds. An appliance that was on it carries on from the mains."""

    plug: str
    kind: str


@dataclass(frozen=True, slots=True)
class TeachLoad:
    """Make an appliance of what the user switched on and off, even if it is like another."""

    pairs: tuple[tuple[Switching, Switching], ...]
    kind: str


@dataclass(frozen=True, slots=True)
class MarkNew:
    """Make an appliance of what ran in the mains from about one time until about another."""

    kind: str
    start: float
    end: float


@dataclass(frozen=True, slots=True)
class MarkRun:
    """Say that what ran in the mains from about one time until about another was this appliance."""

    appliance: str
    start: float
    end: float


@dataclass(frozen=True, slots=True)
class Unmark:
    """Take back the mark at a time, or else the latest that was made.

    An appliance that was made by marking goes with its last mark.
    """

    appliance: str
    time: float | None = None


@dataclass(frozen=True, slots=True)
class Has:
    """Say of some kinds that the home has one, or has none. None takes that back."""

    kinds: dict[str, bool | None]


@dataclass(frozen=True, slots=True)
class Await:
    """Ask to be told, once, when a suggestion next starts. Or else take that back."""

    suggestion: str
    wanted: bool = True


@dataclass(frozen=True, slots=True)
class Demonstrate:
    """Say that the user has been switching something to teach it, and will for some time more.

    That is no use of an appliance, so nothing is announced for it.
    """

    since: float
    more_s: float


@dataclass(frozen=True, slots=True)
class KeepLabel:
    """Answer that a plug which seems to feed something else does not."""

    suggestion: str


@dataclass(frozen=True, slots=True)
class ChangeKind:
    """Correct an appliance's kind."""

    appliance: str
    kind: str


@dataclass(frozen=True, slots=True)
class Merge:
    """Say that another appliance, or a suggestion, is really this one."""

    appliance: str
    other: str


@dataclass(frozen=True, slots=True)
class RejectRun:
    """Say that the run under way at a time, or else the last one, was not this appliance."""

    appliance: str
    time: float | None = None


@dataclass(frozen=True, slots=True)
class NameProgramme:
    """Name one of an appliance's programmes. A blank name takes its name away."""

    appliance: str
    programme: str
    name: str


@dataclass(frozen=True, slots=True)
class Emptied:
    """Say that an appliance has been emptied, or that its door was opened.

    It also counts between the end of a run and the announcement of its finish.
    """

    appliance: str


@dataclass(frozen=True, slots=True)
class Forget:
    """Delete an appliance and what it taught. Its energy goes to "other"."""

    appliance: str


@dataclass(frozen=True, slots=True)
class Adopt:
    """Bring back an appliance that was confirmed with a store that has been lost.

    It goes between Recall and the history. `backup` is from Engine.backups(), if there is one.
    """

    appliance: str
    kind: str
    plug: str | None
    backup: object = None


@dataclass(frozen=True, slots=True)
class Recall:
    """Before reading history again: say what was announced, and where history ends."""

    announced: dict[str, Announced]
    quiet_until: float


@dataclass(frozen=True, slots=True)
class Resume:
    """After reading history: announce the runs that began in it and are still going."""


@dataclass(frozen=True, slots=True)
class RaiseTotals:
    """After reading history again: say what totals were shown, so that none falls."""

    totals_kwh: dict[str, float]


@dataclass(frozen=True, slots=True)
class RaiseHours:
    """Say what an appliance's statistics hold by hour, so that none which it missed is lost."""

    appliance: str
    kwh: dict[float, float]


type Command = (
    Confirm
    | NamePlug
    | TeachLoad
    | MarkNew
    | MarkRun
    | Unmark
    | Has
    | Await
    | Demonstrate
    | KeepLabel
    | ChangeKind
    | Merge
    | RejectRun
    | NameProgramme
    | Emptied
    | Forget
    | Adopt
    | Recall
    | Resume
    | RaiseTotals
    | RaiseHours
    | SetTariff
)
