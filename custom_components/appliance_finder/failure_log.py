"""Logs each part's failure once, and remembers it for a repair."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from .const import LOGGER
from .engine import DAY_S


class FailureLog:
    """The parts that have failed in the last day. The worker's thread may use it too."""

    def __init__(self) -> None:
        """Start with none."""
        self._failed_at: dict[str, float] = {}

    def note(self, part: str, error: Exception) -> None:
        """Take an exception, and log it unless that part has failed lately."""
        if part not in self.parts():
            LOGGER.error("The part '%s' has failed, and the rest carries on", part, exc_info=error)
        self._failed_at[part] = time.monotonic()

    @contextmanager
    def contained(self, part: str) -> Iterator[None]:
        """Note any exception in a block, and carry on after it."""
        try:
            yield
        except Exception as error:  # noqa: BLE001
            self.note(part, error)

    def parts(self) -> set[str]:
        """Return the parts that have failed lately."""
        now = time.monotonic()
        return {part for part, at in self._failed_at.copy().items() if now - at < DAY_S}
