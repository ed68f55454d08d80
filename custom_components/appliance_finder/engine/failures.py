"""Keeps a failure in one part of the engine from stopping the others."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum

from .units import DAY_S, MINUTE_S

# A part is rebuilt at once. If it fails again it waits this long, and then ever longer.
_FIRST_WAIT_S = 15 * MINUTE_S
_LONGER = 4


class Part(StrEnum):
    """What can fail on its own."""

    RUNS = "runs"
    NAMING = "naming"
    MAINS = "mains"
    RECORDS = "records"


type Reporter = Callable[[Part, Exception], None]


@dataclass(slots=True)
class _Failure:
    last_at: float
    # When to rebuild the part. Infinite once that has been done.
    retry_at: float
    wait_s: float = _FIRST_WAIT_S
    has_been_rebuilt: bool = False


@dataclass(slots=True)
class Failures:
    """The parts that have failed lately. With nobody to report to, a failure is simply raised."""

    report: Reporter | None = None
    # By part, and by the plug if it is one plug's.
    _recent: dict[tuple[Part, str], _Failure] = field(default_factory=dict)

    def note(self, part: Part, error: Exception, now: float, plug: str = "") -> None:
        """Take an exception. Only a part's first is reported, until it has worked for a day."""
        if self.report is None:
            raise error
        if part not in self.parts():
            self.report(part, error)
        failure = self._recent.setdefault((part, plug), _Failure(now, now))
        failure.last_at = now
        if failure.retry_at == math.inf:
            failure.retry_at = now + failure.wait_s
            failure.wait_s = min(failure.wait_s * _LONGER, DAY_S)

    @contextmanager
    def contained(self, part: Part, now: float, plug: str = "") -> Iterator[None]:
        """Note any exception in a block, and carry on after it."""
        try:
            yield
        except Exception as error:  # noqa: BLE001
            self.note(part, error, now, plug)

    def parts(self) -> set[Part]:
        """Return the parts that have failed lately."""
        return {part for part, _ in self._recent}

    def is_set_aside(self, part: Part, plug: str = "") -> bool:
        """Return whether a part has failed again, and waits to be rebuilt."""
        failure = self._recent.get((part, plug))
        return failure is not None and failure.has_been_rebuilt and failure.retry_at < math.inf

    @property
    def due(self) -> float:
        """Return when the next part is to be rebuilt."""
        return min([it.retry_at for it in self._recent.values()]) if self._recent else math.inf

    def take_due(self, now: float) -> list[tuple[Part, str]]:
        """Return the parts to rebuild now, and forget those that have worked for a day."""
        if not self._recent:
            return []
        due = [key for key, it in self._recent.items() if it.retry_at <= now]
        for key in due:
            failure = self._recent[key]
            failure.retry_at, failure.last_at, failure.has_been_rebuilt = math.inf, now, True
        self._recent = {
            key: it
            for key, it in self._recent.items()
            if it.retry_at != math.inf or now - it.last_at < DAY_S
        }
        return due
