"""The engine's clock, which runs steadily whatever the system's does."""

import time

# The system clock has jumped, or the machine was paused, if it moves this far at once.
JUMP_S = 10.0
# Ours runs this much faster or slower until they agree: too little to show in energy.
_SLEW = 0.002


class Clock:
    """Monotonic time, kept near the system's."""

    def __init__(self) -> None:
        """Start at the system's time."""
        self._checked = time.monotonic()
        self.base = time.time() - self._checked

    def now(self) -> float:
        """Return the time, as the engine knows it."""
        return time.monotonic() + self.base

    def error_s(self) -> float:
        """Return how far the system clock is ahead of this one."""
        return time.time() - self.now()

    def slew(self) -> None:
        """Move a little towards the system clock."""
        elapsed_s = time.monotonic() - self._checked
        self._checked += elapsed_s
        if elapsed_s > 0:
            self.base += max(-_SLEW * elapsed_s, min(self.error_s(), _SLEW * elapsed_s))


def system_time() -> float:
    """Return what the system clock says."""
    return time.time()


def booted_at() -> float:
    """Return when the machine started, by the system clock as it is now."""
    return time.time() - time.monotonic()
