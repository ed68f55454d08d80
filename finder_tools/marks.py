"""Plays a user who points at stretches of the mains, and says what each was."""

from argparse import ArgumentTypeError
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, tzinfo

from custom_components.appliance_finder.engine import (
    MINUTE_S,
    UNKNOWN,
    ChangeKind,
    CommandError,
    Engine,
    MarkNew,
    MarkRun,
)

from .roles import pair

# A mark is made once the mains has shown what came after it.
_AFTER_S = 5 * MINUTE_S


@dataclass(frozen=True, slots=True)
class Said:
    """A --mark as it was typed. A time without a zone is in the home's."""

    kind: str
    start: datetime
    end: datetime

    @classmethod
    def parse(cls, text: str) -> Said:
        """Read KIND=START/END."""
        kind, stretch = pair(text)
        try:
            start, end = map(datetime.fromisoformat, stretch.split("/"))
        except ValueError:
            example = "oven=2026-01-05T18:05/2026-01-05T18:50"
            raise ArgumentTypeError(f"expected a mark like {example}, found {text!r}") from None
        return cls(kind, start, end)

    def in_zone(self, zone: tzinfo) -> MarkNew:
        """Return it with its times in seconds."""
        start, end = (it.replace(tzinfo=it.tzinfo or zone) for it in (self.start, self.end))
        return MarkNew(self.kind, start.timestamp(), end.timestamp())


class Marker:
    """Makes each mark once it has passed. Marks of one kind are one appliance."""

    def __init__(self, marks: Iterable[MarkNew]) -> None:
        """Take the marks, in any order."""
        self._waiting = sorted(marks, key=lambda it: it.end, reverse=True)
        self.appliances: dict[str, str] = {}
        # The marks that the engine did not take, and its reasons.
        self.refused: list[tuple[MarkNew, str]] = []

    def mark(self, engine: Engine, until: float) -> None:
        """Make the marks that have passed by a time."""
        while self._waiting and self._waiting[-1].end + _AFTER_S <= until:
            mark = self._waiting.pop()
            try:
                key = self.appliances.get(mark.kind) or self._existing(engine, mark)
                made = engine.command(MarkRun(key, mark.start, mark.end) if key else mark)
            except CommandError as error:
                self.refused.append((mark, error.reason))
            else:
                self.appliances[mark.kind] = key or str(made)

    def _existing(self, engine: Engine, mark: MarkNew) -> str | None:
        """Return the appliance of a mark's kind, or name a nameless one that has the run."""
        counted_as = engine.selection(mark.start, mark.end).appliances
        kinds = {key: it.kind for key, it in engine.appliances().items() if not it.plug}
        own = (it for it in (*counted_as, *kinds) if kinds.get(it) == mark.kind)
        nameless = (it for it in counted_as if kinds.get(it) == UNKNOWN)
        if (key := next(own, None) or next(nameless, None)) and kinds[key] != mark.kind:
            engine.command(ChangeKind(key, mark.kind))
        return key
